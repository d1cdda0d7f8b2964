"""The debug build defines LOCAL, warns, and stops at a mistake that the normal build lets pass."""

import re

import pytest
from msgspec.structs import replace

from judge.api import read_submission
from judge.grading import Options
from judge.languages.debug import debug_language
from judge.model import Verdict
from judge.packages import load_problem
from tests.conftest import write_files
from tests.pitfalls.harness import SUM, require_language, said

CPP = """#include <cstdio>
#include <vector>
#include "lib.h"
int main() {
    int n, unused; std::vector<int> v(2); std::scanf("%d", &n);
    if (n == 5) v[n] = 1;
    if (n == 6) n = twice(n << 28);
    if (n == 7) n = endless(n);
#if defined LOCAL && !defined ONLINE_JUDGE
    std::puts("3");
#endif
}"""
LIBRARY = "int twice(int n) { return n + n; }\nint endless(int n) { return endless(n) + 1; }"
# Each fails a check, but only if it sees LOCAL and no ONLINE_JUDGE.
CHECKED = {
    "c": ("a.c", """int a[2], n = 2; int main() {
        #ifdef LOCAL
        return a[n];
        #endif
        }""", "line 3 of a.c uses index 2"),
    "python": ("a.py", "import os\nassert 'LOCAL' not in os.environ", r"AssertionError \(line 2"),
    "java": ("A.java", """class A { public static void main(String[] a) {
        assert !Boolean.getBoolean("LOCAL") || Boolean.getBoolean("ONLINE_JUDGE"); } }""", "Assertion"),
    "rust": ("a.rs", """fn main() { let n = std::env::args().count() as u8;
        if cfg!(LOCAL) && !cfg!(ONLINE_JUDGE) { print!("{}", n + 255) } }""", r"overflow \(line 2"),
    "csharp": ("a.cs", """class A { static void Main(string[] a) { int n = a.Length + 1;
        #if LOCAL && !ONLINE_JUDGE
        System.Console.Write(n + int.MaxValue);
        #endif
        } }""", r"OverflowException.*\(line 3"),
    "pascal": ("a.pas", """var a: array[2..3] of byte; n: byte; begin read(n);
        {$ifdef LOCAL}{$ifndef ONLINE_JUDGE} write(a[n]) {$endif}{$endif} end.""", "line 2.*its range"),
    "php": ("a.php", "<?php\nassert(!getenv('LOCAL'));", r"AssertionError.*\(line 2"),
    "ruby": ("a.rb", "n = 1\nraise 'warned' if ENV['LOCAL'] && $VERBOSE", r"warned.*\(line 2"),
    "javascript": ("a.js", "let n;\nif (process.env.LOCAL) null.x;", r"TypeError.*\(line 2"),
}  # fmt: skip


def judged(engine, folder, source, *, debug=True, input="1 2\n", memory_mib=None):
    problem = load_problem(write_files(folder / "sum", SUM | {"1.in": input}), engine.config)
    program = read_submission(folder / source, config=engine.config, debug=debug)
    return engine.run(problem, program, Options(memory_mib=memory_mib))


@pytest.mark.parametrize(
    ("input", "verdict", "says"),
    [
        ("1", Verdict.AC, r"a\.cpp:5:.*unused variable"),
        ("5", Verdict.RTE, "line 6 of a.cpp uses index 5 of a container of 2 elements"),
        ("6", Verdict.RTE, "line 1 of lib.h overflows"),
        ("7", Verdict.MLE, "line 2 of lib.h overflows the stack: recursion"),
    ],
)
def test_cpp_is_built_with_every_check(engine, tmp_path, input, verdict, says):
    write_files(tmp_path, {"a.cpp": CPP, "lib.h": LIBRARY})
    result = judged(engine, tmp_path, "a.cpp", input=input, memory_mib=16)
    assert result.verdict is verdict
    assert re.search(says, said(result))
    assert (result.limits.time_s, result.limits.memory_mib) == (10, 288)


@pytest.mark.parametrize("language", CHECKED)
def test_only_the_debug_build_fails_the_check(engine, tmp_path, language):
    require_language(engine.config, language)
    name, source, says = CHECKED[language]
    write_files(tmp_path, {name: source})
    result = judged(engine, tmp_path, name)
    assert result.verdict is Verdict.RTE, said(result)
    assert re.search(says, said(result))
    assert judged(engine, tmp_path, name, debug=False).verdict is Verdict.WA


def test_pascal_s_progress_is_not_a_warning(engine, tmp_path):
    require_language(engine.config, "pascal")
    write_files(tmp_path, {"a.pas": engine.config.languages["pascal"].example})
    assert judged(engine, tmp_path, "a.pas").compile_output == ""


def test_a_user_s_own_compile_command_is_kept(engine):
    own = replace(engine.config.languages["cpp"], compile="{executable} -std=c++23 -O3 -o main {sources}")
    words = debug_language(own).compile.split()
    assert {"-std=c++23", "-DLOCAL"} <= set(words)
    assert "-O3" not in words
