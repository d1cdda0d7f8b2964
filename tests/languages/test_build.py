"""Compiling: the cache, the precompiled header, and what the machine's size must not change."""

import shutil
import uuid
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
from msgspec.structs import replace

from judge.errors import SandboxError
from judge.languages import Builder, CompileError
from judge.model import Limits, Program
from tests.conftest import write_files
from tests.pitfalls.harness import require_language
from tests.sandbox.conftest import Stage


def output_of(engine, executable):
    with engine.toolbox.sandbox.run(executable.command(Limits(time_s=20))) as run:
        return run.stdout.read().decode()


def test_a_build_is_reused_until_its_sources_or_flags_change(engine):
    build = engine.toolbox.builder.build
    source = f"// {uuid.uuid4()}\n".encode()
    source += b'#include <stdio.h>\n#include "n.h"\nint main() { printf("%d", N + M); }'

    def program(header=b"#define N 1", flag="-DM=10"):
        return Program("a", {"a.c": source, "n.h": header}, flags=(flag,))

    made = (build(program()).folder / "main").stat()
    assert (build(program()).folder / "main").stat().st_ctime_ns == made.st_ctime_ns
    assert output_of(engine, build(program(header=b"#define N 2"))) == "12"
    assert output_of(engine, build(program(flag="-DM=20"))) == "21"


def test_a_reused_build_speaks_of_each_authors_own_file(engine):
    for name in ("ann.c", "bob.c"):
        executable = engine.toolbox.builder.build(Program(name, {name: b"#warning hello\nint main() {}"}))
        assert executable.compile_output.startswith(f"{name}:1:")


@pytest.mark.parametrize("secret", ["problem/1.ans", "home/submitted.c"])
def test_a_compiler_cannot_read_answers_inside_a_folder_that_it_is_shown(
    engine, tmp_path, monkeypatch, secret
):
    """As when judge and its problems are kept in /usr/src/app."""
    shown = write_files(tmp_path / "shown", dict.fromkeys(("open.h", secret), "int main() {}"))
    monkeypatch.setenv("JUDGE_HOME", str(shown / "home"))
    language = replace(engine.config.languages["c"], readable=(str(shown),))
    builder = Builder(replace(engine.config, languages={"c": language}), engine.toolbox.sandbox)

    def include(name):
        builder.build(
            Program("a", {"a.c": f'#include "{shown / name}"'.encode()}), hidden=(shown / "problem",)
        )

    include("open.h")
    with pytest.raises(CompileError):
        include(secret)


def test_a_source_saved_as_utf_16(engine):
    source = "print('한')\r\n".encode("utf-16")
    assert output_of(engine, engine.toolbox.builder.build(Program("a", {"a.py": source}))) == "한\n"


@pytest.mark.parametrize(
    ("before", "claim", "precompiled"),
    [
        ("", "sizeof(std::pair<char, long>) == 16", True),
        ("#pragma pack(1)", "sizeof(std::pair<char, long>) == 9", False),
        ("#define _GLIBCXX_DEBUG", "sizeof(std::vector<int>) > 24", False),
    ],
)
def test_the_precompiled_header_never_changes_a_programs_meaning(engine, before, claim, precompiled):
    source = f"{before}\n#include <bits/stdc++.h>\nstatic_assert({claim});\nint main() {{}}"
    program = Program("a", {"a.cpp": source.encode()}, flags=("-H",))  # lists the headers that are read
    assert engine.toolbox.builder.build(program).compile_output.startswith("! ") == precompiled


def test_the_precompiled_header_is_not_forced_on_a_source_that_only_mentions_it(engine):
    source = b"// #include <bits/stdc++.h>\nint main() { std::vector<int> a; }"
    with pytest.raises(CompileError):
        engine.toolbox.builder.build(Program("a", {"a.cpp": source}))


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("a.java", "class A { public static void main(String[] a) { System.out.println(CORES); } }"),
        (
            "a.go",
            'package main\nimport ("fmt"; "runtime")\nfunc main() { fmt.Println(runtime.GOMAXPROCS(0)) }',
        ),
    ],
)
def test_a_runtime_sizes_itself_for_one_core_whatever_the_machine_has(engine, name, source):
    require_language(engine.config, name[2:])
    source = source.replace("CORES", "Runtime.getRuntime().availableProcessors()")
    assert output_of(engine, engine.toolbox.builder.build(Program(name, {name: source.encode()}))) == "1\n"


def test_a_program_built_with_sanitizers_may_leak(engine):
    source = b"int main() { *(char *volatile[]){__builtin_malloc(9)} = 0; }"
    executable = engine.toolbox.builder.build(Program("a", {"a.c": source}, flags=("-fsanitize=address",)))
    with engine.toolbox.sandbox.run(executable.command(Limits(time_s=20))) as run:
        assert run.result.succeeded, run.stderr


def test_a_compiler_that_is_killed_from_outside_does_not_give_ce(engine):
    source = b"constexpr int f(int n) { int s = 0; for (long i = 0; i < n; i++) s ^= i; return s; }"
    flags = ("-fconstexpr-loop-limit=9999999", "-fconstexpr-ops-limit=999999999", f"-DID={uuid.uuid4().hex}")
    program = Program("a", {"a.cpp": source + b"static_assert(f(1000000) >= 0);"}, flags=flags)

    def compilers():
        own = {child.pid for child in psutil.Process().children(recursive=True)}
        return [
            each
            for each in psutil.process_iter(["name"])
            if each.pid in own and each.info["name"] == "cc1plus"
        ]

    with ThreadPoolExecutor() as pool:
        building = pool.submit(engine.toolbox.builder.build, program)
        Stage.until(compilers)
        compilers()[0].kill()
        with pytest.raises(SandboxError, match="out of memory"):
            building.result()


@pytest.mark.parametrize("link", ["tools/my-gcc", "tools/bin/gcc"])
def test_a_compiler_may_be_a_link_in_any_folder(engine, tmp_path, link):
    link = tmp_path / link
    link.parent.mkdir(parents=True)
    link.symlink_to(shutil.which("gcc"))
    language = replace(engine.config.languages["c"], executable=str(link))
    builder = Builder(replace(engine.config, languages={"c": language}), engine.toolbox.sandbox)
    source = f'// {uuid.uuid4()}\nint main() {{ __builtin_printf("3"); }}'
    assert output_of(engine, builder.build(Program("a", {"a.c": source.encode()}))) == "3"


@pytest.mark.parametrize("command", [None, "/bin/false", "/bin/true"])
def test_java_shares_an_archive_of_classes_and_can_do_without(engine, command):
    require_language(engine.config, "java")
    java = engine.config.languages["java"]
    run = java.run.replace(" -cp ", " -Xlog:class+load:stdout -cp ")
    java = replace(java, run=run, prebuild=replace(java.prebuild, command=command or java.prebuild.command))
    builder = Builder(replace(engine.config, languages={"java": java}), engine.toolbox.sandbox)
    source = b'class A { public static void main(String[] a) { new java.util.Scanner("1").nextInt(); } }'
    loaded = output_of(engine, builder.build(Program("A.java", {"A.java": source})))
    assert " A source: " in loaded
    assert "java.lang.Object source: shared objects file" in loaded or command == "/bin/true"
    assert ("java.util.Scanner source: shared objects file" in loaded) == (command is None)


def test_java_joins_strings_without_spare_copies(engine):
    require_language(engine.config, "java")
    source = b"""class A { public static void main(String[] a) {
        String text = "x".repeat(55_000_000);
        System.out.print((text + "y").length() - text.length());
    } }"""
    executable = engine.toolbox.builder.build(Program("A.java", {"A.java": source}))
    with engine.toolbox.sandbox.run(executable.command(Limits(time_s=20, memory_mib=256))) as run:
        assert run.stdout.read() == b"1"
