"""Nothing that is cached outlives a change to a file that it read."""

import json
import subprocess
import sys

import pytest
from msgspec.structs import replace

from judge.grading import Judge
from judge.model import Program, Verdict
from judge.packages import load_problem
from judge.sandbox import Level
from tests.conftest import write_files
from tests.pitfalls.harness import SUM, require_language

C_USER = '#include <stdio.h>\n#include "LIB/outer.h"\nint main() { printf("%d\\n", N); }'
C_LIBRARY = {"outer.h": '#include "deep/n.h"', "deep/n.h": "#define N NUMBER"}
RUST = (
    {"a.rs": '#[path = "LIB/n.rs"] mod n;\nfn main() { println!("{}", n::N); }'},
    {"n.rs": "pub const N: i32 = NUMBER;"},
)
JAVA_USER = "class A { public static void main(String[] a) { System.out.println(N.N); } }"
# By language: the program, its library, and the settings that lead it there.
CASES = {
    "c": ({"a.c": C_USER, "b.c": "int b;"}, C_LIBRARY, {}),
    "rust": (*RUST, {}),
    "java": (
        {"a.java": JAVA_USER},
        {"N.java": "class N { static final int N = NUMBER; }"},
        {"compile": "{executable} -J-XX:-UsePerfData -cp 'LIB' -d . {sources}"},
    ),
}


def program(files, library):
    return Program("a", {name: text.replace("LIB", str(library)).encode() for name, text in files.items()})


def write_library(library, files, number):
    write_files(library, {name: text.replace("NUMBER", str(number)) for name, text in files.items()})


def with_settings(config, identifier, **changes):
    language = replace(config.languages[identifier], **changes)
    return replace(config, languages={**config.languages, identifier: language})


@pytest.mark.parametrize(
    ("language", "level"), [*((each, Level.FULL) for each in CASES), ("c", Level.NONE), ("rust", Level.NONE)]
)
def test_an_edit_outside_the_program_is_noticed(engine, tmp_path, language, level):
    """At level none the folder is named in no setting, so only the compiler's own list can tell."""
    require_language(engine.config, language)
    files, library_files, settings = CASES[language]
    library = tmp_path / "my lib"
    settings = {key: value.replace("LIB", str(library)) for key, value in settings.items()}
    readable = () if level is Level.NONE else (str(library),)
    problem = load_problem(write_files(tmp_path / "sum", SUM), engine.config)
    with Judge(with_settings(engine.config, language, readable=readable, **settings), level) as judge:
        keys = []
        for number, verdict in ((3, Verdict.AC), (4, Verdict.WA)):
            write_library(library, library_files, number)
            judge.toolbox.builder.refresh()
            keys.append(judge.toolbox.builder.result_key(program(files, library)))
            assert judge.run(problem, program(files, library)).verdict is verdict
            judge.toolbox.builder.refresh()
            assert judge.toolbox.builder.result_key(program(files, library)) == keys[-1]
        assert keys[0] != keys[1]


def test_a_stored_compile_error_ends_when_a_header_that_it_read_is_mended(cli, tmp_path):
    library = tmp_path / "lib"
    write_files(tmp_path / "problems/sum", SUM)
    write_files(tmp_path, {"class/ann/sum.c": C_USER.replace("LIB", str(library))})
    for number, judged, score in (("unknown", 1, 0), (None, 0, 0), (3, 1, 100)):
        if number:
            write_library(library, C_LIBRARY, number)
        graded = cli("grade", "class", "--out", "out", "--sandbox", "none", "--json").json
        assert (graded["judged"], graded["rows"][0]["score"]) == (judged, score)


def test_an_edit_to_a_header_inside_a_precompiled_one_is_noticed(engine, tmp_path):
    library = tmp_path / "lib"
    prebuild = engine.config.languages["cpp"].prebuild
    prebuild = replace(prebuild, files={"bits/stdc++.h": f'#include "{library}/n.h"\n'})
    source = {"a.cpp": '#include <bits/stdc++.h>\nint main() { __builtin_printf("%d", n); }'}
    problem = load_problem(write_files(tmp_path / "sum", SUM), engine.config)
    with Judge(with_settings(engine.config, "cpp", prebuild=prebuild), Level.NONE) as judge:
        for number, verdict in ((3, Verdict.AC), (4, Verdict.WA)):
            write_library(library, {"n.h": "const int n = NUMBER;"}, number)
            assert judge.run(problem, program(source, library)).verdict is verdict


def test_generated_answers_follow_the_main_solutions_library(cli, tmp_path):
    library = tmp_path / "lib"
    files = {
        "config.yaml": json.dumps({"languages": {"c": {"readable": [str(library)]}}}),
        "sum/problem.yaml": "tests: [1.in]",
        "sum/1.in": "1 2\n",
        "sum/solutions/accepted/main.c": C_USER.replace("LIB", str(library)),
        "a.py": "print(3)",
    }
    write_files(tmp_path, files)
    for number, verdict in ((3, "AC"), (4, "WA")):
        write_library(library, C_LIBRARY, number)
        assert cli("run", "sum", "a.py", "--json").json["verdict"] == verdict


def test_a_grade_follows_the_interpreters_packages(cli, tmp_path):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / "env"], check=True)
    [packages] = tmp_path.glob("env/lib/*/site-packages")
    files = {
        "config.yaml": json.dumps(
            {"languages": {"python": {"executable": str(tmp_path / "env/bin/python")}}}
        ),
        "class/ann/sum.py": "from course.numbers import n\nprint(n)",
    }
    write_files(tmp_path, files | {f"problems/sum/{name}": text for name, text in SUM.items()})
    for module, score in (
        ({}, 0),
        ({"course/numbers.py": "n = 3"}, 100),
        ({"course/numbers.py": "n = 4"}, 0),
    ):
        write_files(packages, module)
        assert cli("grade", "class", "--out", "out", "--json").json["rows"][0]["score"] == score


def test_a_checker_that_is_kept_running_follows_its_library(engine, tmp_path):
    library = tmp_path / "lib"
    env = {**engine.config.languages["python"].env, "PYTHONPATH": str(library)}
    config = with_settings(engine.config, "python", readable=(str(library),), env=env)
    checker = "import rules\ndef check(_, out, __): out.require(out.integer() == rules.n, '')"
    problem = load_problem(write_files(tmp_path / "sum", SUM | {"checker.py": checker}), config)
    with Judge(config) as judge:
        for number, verdict in ((3, Verdict.AC), (4, Verdict.WA)):
            write_library(library, {"rules.py": "n = NUMBER"}, number)
            assert judge.run(problem, program({"a.py": "print(3)"}, library)).verdict is verdict
