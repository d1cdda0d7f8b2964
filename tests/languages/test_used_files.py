"""A source gets the user's own headers and modules that it uses, and nothing else."""

import json
import subprocess
import sys

import pytest
from msgspec.structs import replace

from judge.api import read_submission
from judge.errors import UsageError
from judge.languages import paths_to_watch, read_program, with_used_files
from judge.languages.bundle import files_to_send
from judge.model import Verdict
from judge.packages import load_problem
from tests.conftest import require_tool, write_files
from tests.pitfalls.harness import SUM, require_language, said

PRINT_N = 'int main() { __builtin_printf("%d", N); }'
# The first file is the source. NUMBER stands in the one that is deepest among those that it uses.
CASES = {
    "c": {
        "round/a.c": f'#include <stdio.h>\n#include "../my lib/x.h"\n#include "string.h"\n{PRINT_N}',
        "round/string.h": "#include <string.h>\nint (*compare)(const char *, const char *) = strcmp;",
        "my lib/x.h": '#include "deep/y.c"\n#include <z.h>',
        "my lib/deep/y.c": "int y = 0;",
        "library/z.h": "#define N NUMBER + y",
    },
    "cpp": {
        "a.cpp": f'#include <cstring>\n#include <acl/all>\n#include "string.h"\n{PRINT_N}',
        "string.h": "struct String {};".encode("utf-16"),
        "library/acl/all": '#include "acl/n.hpp"',
        "library/acl/n.hpp": "const int N = NUMBER;",
    },
    "python": {
        "round/a.py": "import sys, helper as h\nprint(h.n)",
        "round/helper.py": "from pkg import (  # a comment\n  one,\n)\nn = one.n",
        "round/pkg/__init__.py": "",
        "round/pkg/one.py": "from .sub.two import n",
        "round/pkg/sub/two.py": "from shelf import *\nn = number.n",
        "library/shelf/__init__.py": "__all__ = ['number']",
        "library/shelf/number.py": "n = NUMBER",
    },
    "java": {
        "a.java": "class Sum { public static void main(String[] a) { System.out.print(Helper.n()); } }",
        "Helper.java": "import ann.*; class Helper { static int n() { return DSU.n; } }",
        "library/ann/DSU.java": "package ann; public class DSU { public static int n = NUMBER; }",
    },
    "rust": {
        "a.rs": 'mod util;\nfn main() { print!("{}", util::deep::N); }',
        "util.rs": "pub mod deep;",
        "util/deep.rs": "pub const N: i32 = NUMBER;",
    },
    "javascript": {"round/a.js": "console.log(require('../lib/n'))", "lib/n.js": "module.exports = NUMBER"},
    "pascal": {
        "a.pas": "uses {old,} Math, Helper; begin write(n) end.",
        "helper.pas": "unit helper; interface {$I n.inc} implementation end.",
        "n.inc": "const n = NUMBER;",
    },
    "ruby": {"a.rb": "require_relative 'x'\nputs N", "x.rb": "require 'n'", "library/n.rb": "N = NUMBER"},
    "php": {
        "a.php": "<?php require_once __DIR__ . '/x.php'; echo N;",
        "x.php": "<?php include('n.php');",
        "library/n.php": "<?php const N = NUMBER;",
    },
}
OTHERS = {"main.c": "?", "main.cpp": "?", "round/main.py": "?", "Main.java": "?", "old.pas": "?"}


def write_case(folder, language, number=3):
    files = {
        name: text if isinstance(text, bytes) else text.replace("NUMBER", str(number))
        for name, text in CASES[language].items()
    }
    write_files(folder, files | OTHERS | {"library/unused.h": "?"})
    return folder / next(iter(files))


def with_library(engine, folder):
    return replace(engine.config, library_folders=(str(folder / "library"),))


@pytest.mark.parametrize("language", CASES)
def test_the_used_files_are_taken_and_an_edit_is_noticed(engine, tmp_path, language):
    require_language(engine.config, language)
    problem = load_problem(write_files(tmp_path / "sum", SUM), engine.config)
    for number, verdict in ((3, Verdict.AC), (4, Verdict.WA)):
        source = write_case(tmp_path, language, number)
        program = read_submission(source, config=with_library(engine, tmp_path))
        taken = {path.resolve() for path in (*program.sources.values(), *program.support.values())}
        assert taken == {tmp_path.resolve() / name for name in CASES[language]}
        result = engine.run(problem, program)
        assert result.verdict is verdict, said(result)


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("a.cpp", '/*\n#include "x.h"\n*/ // #include "x.h"\nauto s = R"(\n#include "x.h"\n)";'),
        ("a.cpp", '#include <math.h>\n#include "/FOLDER/x.h"\n#include "answer"\n#include "a\0.h"'),
        ("a.py", '# import x\n"""\nimport x\n"""\ns = "import x"\nimport a\nfrom .. import x'),
        ("a.java", "class Xy { /* Other */ int[] A; }"),
    ],
)
def test_what_is_only_mentioned_is_not_taken(engine, tmp_path, name, source):
    beside = dict.fromkeys(("x.h", "math.h", "answer", "x.py", "Xy.java", "Other.java", "A.java"), "3")
    write_files(tmp_path, beside | {name: source.replace("/FOLDER", str(tmp_path))})
    assert read_submission(tmp_path / name, config=engine.config).support == {}


@pytest.mark.parametrize("name", ["sum/1.ans", "alias.h", "hard.h", "sum/solutions/accepted/n.c"])
def test_answers_stay_hidden(engine, tmp_path, name):
    write_files(tmp_path / "sum", SUM | {"solutions/accepted/n.c": "3"})
    (tmp_path / "alias.h").symlink_to("sum/1.ans")
    (tmp_path / "hard.h").hardlink_to(tmp_path / "sum/1.ans")
    write_files(tmp_path, {"a.c": f'int N =\n#include "{name}"\n;{PRINT_N}'})
    result = engine.run(load_problem(tmp_path / "sum", engine.config), read_submission(tmp_path / "a.c"))
    assert result.verdict is Verdict.CE
    assert "No such file" in result.compile_output


def test_a_handed_in_source_gets_nothing_from_outside_its_folder(engine, tmp_path):
    includes = ("own.h", "../bob/x.h", "link.h", "n.h")
    files = {"ann/a.c": "".join(f'#include "{each}"\n' for each in includes)}
    write_files(tmp_path, files | dict.fromkeys(("ann/own.h", "bob/x.h", "library/n.h"), ""))
    (tmp_path / "ann/link.h").symlink_to("../bob/x.h")
    program, config = read_program(tmp_path / "ann/a.c"), with_library(engine, tmp_path)
    assert len(with_used_files(program, config).support) == len(includes)
    assert list(with_used_files(program, config, within=tmp_path / "ann").support) == ["own.h"]


def test_a_header_that_is_still_missing_is_watched(engine, tmp_path):
    write_files(tmp_path, {"a.c": '#include "x.h"', "x.h": '#include "new.h"', "other.h": ""})
    watched = paths_to_watch(read_program(tmp_path / "a.c"), engine.config)
    assert [path.name for path in watched] == ["a.c", "x.h", "new.h", "x.c"]


def test_two_files_that_would_get_one_name_are_refused(engine, tmp_path):
    files = {"a.c": '#include "x.h"\n#include "y.h"', "x.h": "", "library/y.h": '#include "x.h"'}
    write_files(tmp_path, files | {"library/x.h": ""})
    with pytest.raises(UsageError, match=r"x\.h and .*library/x\.h.*rename one"):
        read_submission(tmp_path / "a.c", config=with_library(engine, tmp_path))


def test_a_syntax_error_in_a_module_is_a_compile_error(engine, tmp_path):
    write_files(tmp_path, {"a.py": "import helper", "helper.py": "def f(:"})
    problem = load_problem(write_files(tmp_path / "sum", SUM), engine.config)
    result = engine.run(problem, read_submission(tmp_path / "a.py"))
    assert result.verdict is Verdict.CE
    assert "helper.py" in result.compile_output


def test_a_run_reads_library_folders_and_records_what_it_took(cli, tmp_path):
    source = write_case(tmp_path, "python")
    write_files(tmp_path / "sum", SUM)
    home = write_files(tmp_path / "home", {"config.yaml": "library_folders: [../library]"})
    assert cli("run", "sum", source, "--json", env={"JUDGE_HOME": str(home)}).json["verdict"] == "AC"
    [record] = home.glob("records/*.json")
    assert {"a.py", "helper.py", "shelf/number.py"} <= json.loads(record.read_bytes())["sources"].keys()
    write_files(home, {"config.yaml": "library_folders: [../librray]"})
    refused = cli("run", "sum", source, env={"JUDGE_HOME": str(home)})
    assert refused.returncode == 2
    assert "config.yaml:1: library_folders: there is no folder" in refused.stderr


def output_elsewhere(folder, name, text, *flags):
    """What a bundle prints when it is built and run alone, without judge."""
    file = write_files(folder / "elsewhere", {name: text.encode()}) / name
    command = [sys.executable, "-I", file]
    if file.suffix != ".py":
        require_tool(compiler := "gcc" if file.suffix == ".c" else "g++")
        command = [file.with_suffix("")]
        subprocess.run([compiler, "-Werror", *flags, "-o", *command, file], check=True)
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout.strip()


@pytest.mark.parametrize("language", ["c", "cpp", "python"])
def test_a_bundle_works_elsewhere(cli, tmp_path, language):
    source = write_case(tmp_path, language)
    write_files(tmp_path, {"config.yaml": "library_folders: [library]"})
    done = cli("bundle", source)
    assert (done.returncode, done.stderr) == (0, "")
    assert output_elsewhere(tmp_path, source.name, done.stdout) == "3"


ADD = {
    "a.c": '#include <stdio.h>\n#include "add.h"\nint main() { printf("%d", add(1, 2)); }',
    "add.h": "int add(int a, int b);",
    "add.c": '#include "add.h"\n#include "same.h"\nint add(int a, int b) { return same(a) + b; }',
    "same.h": "int same(int a);",
    "same.c": "int same(int a)\n{ if (a) { return a; } return 0; }",
}
INLINE = "static int add(int a, int b) { return a + b; }"


@pytest.mark.parametrize(
    ("changes", "compiled"),
    [
        ({}, ["a.c", "add.c", "same.c"]),
        ({"add.c": '#include "same.c"\n' + ADD["add.c"]}, ["a.c", "add.c"]),
        ({"a.c": '#include "add.c"\n' + ADD["a.c"]}, ["a.c", "same.c"]),
        ({"a.c": ADD["a.c"] + "\nint add(int x, int y) { return x + y; }"}, ["a.c"]),
        ({"add.h": INLINE, "add.c": '#include "add.h"\nint f() { return 1; }\nint main() {}'}, ["a.c"]),
        ({"add.h": INLINE, "add.c": "#error unfinished"}, ["a.c"]),
    ],
)
def test_the_source_of_a_header_is_compiled_unless_it_would_clash(engine, tmp_path, changes, compiled):
    program = read_submission(write_files(tmp_path, ADD | changes) / "a.c")
    assert list(program.sources) == compiled
    assert (
        engine.run(load_problem(write_files(tmp_path / "sum", SUM), engine.config), program).verdict == "AC"
    )
    sent = files_to_send(program, engine.config)
    assert engine.run(load_problem(tmp_path / "sum", engine.config), sent).verdict == "AC"


def test_a_bundle_ends_with_the_sources_of_its_headers(cli, tmp_path):
    bundled = cli("bundle", "a.c", "--json", cwd=write_files(tmp_path, ADD)).json
    assert (output_elsewhere(tmp_path, "a.c", bundled["source"]), bundled["missing"]) == ("3", [])


def test_a_bundle_keeps_the_meaning_of_conditions_and_guards(cli, tmp_path):
    main = """
        #ifdef LOCAL
        #include "once.h"
        #include "absent.h"
        #endif
        #include "guarded.h" // a comment
        #include "./guarded.h"
        #include "once.h"
        int N = once + guarded
        #include "plus.inc"
        #include "plus.inc"
        ;"""
    headers = {
        "once.h": b'#pragma once\r\n#include "guarded.h"\r\nconst int once = 1; // no line break follows',
        "guarded.h": '// why\n#ifndef G\n#define G\n#include "once.h"\nconst int guarded = 0;\n#endif // G',
        "plus.inc": "+ 1",
    }
    write_files(tmp_path, {"a.cpp": main + PRINT_N} | headers)
    done = cli("bundle", "a.cpp")
    assert "absent.h was not found" in done.stderr
    write_files(tmp_path, {"elsewhere/absent.h": ""})
    for flags in ((), ("-DLOCAL",)):
        assert output_elsewhere(tmp_path, "a.cpp", done.stdout, *flags) == "3"


def test_a_python_bundle_keeps_each_module_apart(cli, tmp_path):
    main = '''
        #!/usr/bin/env python3
        # coding: latin-1
        """\xe9"""
        from __future__ import annotations
        import helper
        n = 1
        print(n + helper.n + len(__doc__), helper.typed.__annotations__["x"] is int, helper.text)
        '''.replace("        ", "")[1:]
    helper = "n = 1\ntext = '''\\\\\"\"\"'''\ndef typed(x: int): pass\nif __name__ == '__main__': print('no')"
    write_files(tmp_path, {"a.py": main.encode("latin-1"), "helper.py": helper})
    assert output_elsewhere(tmp_path, "a.py", cli("bundle", "a.py").stdout) == '3 True \\"""'


@pytest.mark.parametrize(
    ("name", "says"),
    [
        ("a.c", "Start each header with #pragma once"),
        ("a.rs", "but not Rust"),
        (".", "not a folder"),
        ("b.c", "is empty"),
    ],
)
def test_what_cannot_be_bundled_is_refused(cli, tmp_path, name, says):
    write_files(
        tmp_path, {"a.c": '#include "x.h"', "x.h": '#include "x.h"\n#include "x.h"', "a.rs": "", "b.c": ""}
    )
    done = cli("bundle", name)
    assert (done.returncode, done.stdout) == (2, "")
    assert says in done.stderr


def test_a_package_s_checker_gets_the_unit_beside_it(engine, tmp_path):
    require_language(engine.config, "pascal")
    files = {
        "problem.yaml": "tests: [1.in]\nchecker: check.pas",
        "check.pas": "uses rules; begin halt(wrong) end.",
        "rules.pas": "unit rules; interface const wrong = 1; implementation end.",
    }
    problem = load_problem(write_files(tmp_path / "sum", SUM | files), engine.config)
    source = write_files(tmp_path, {"a.py": "print(3)"}) / "a.py"
    assert engine.run(problem, read_submission(source)).verdict is Verdict.WA
