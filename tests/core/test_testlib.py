"""Programs that follow testlib's convention, with or without its header."""

from fractions import Fraction

import pytest

from judge.errors import ToolError
from judge.kit.testlib import Decision, read_decision
from judge.packages import load_problem
from tests.conftest import write_files

ECHO = {"problem.yaml": "title: Echo", "1.in": "5\n", "1.ans": "5\n"}
RIGHT, WRONG = {"a.py": "print(input())"}, {"a.py": "print(4)"}
SAME_FILES = "open(sys.argv[2]).read() == open(sys.argv[3]).read()"


@pytest.mark.parametrize(
    ("code", "said", "decision"),
    [
        (0, "ok found:\npartially correct (0)", Decision(True, "found:\npartially correct (0)")),
        (1, "wrong answer \npartially correct (1)", Decision(False, "\npartially correct (1)")),
        (1, "wrong answer \nSyntaxError: x", Decision(False, "\nSyntaxError: x")),
        (0, "partially correct (0) \nok", Decision(False, "ok", Fraction(0))),
        (7, "points 5 half", Decision(False, "half", Fraction(1, 2))),
        (1, "ok so far\nTraceback (most recent call last):", None),
        (1, "Traceback (most recent call last):\nValueError:\nwrong answer", None),
        (1, '  File "main.py", line 2\nIndentationError: unexpected indent', None),
        (1, "TypeError: x is null\n    at main (/main.js:3:9)\n", None),
        (2, "panic: runtime error\n\ngoroutine 1 [running]:", None),
        (42, "", None),
    ],
)
def test_neither_a_crash_nor_quoted_output_is_read_as_a_decision(code, said, decision):
    assert read_decision(code, said, Fraction(10), False) == decision


@pytest.mark.parametrize(
    "files",
    [
        {"checker.py": f"import sys\nsys.exit(0 if {SAME_FILES} else 1)"},
        {"checker.py": f"import sys\ndef check():\n    return {SAME_FILES}\nsys.exit(not check())"},
        {
            "problem.yaml": "checker: check.c",
            "check.c": '#include "lib/first.h"\n'
            "int main(int n, char **v) { return first(v[2]) != first(v[3]); }",
            "lib/first.h": '#include "io.h"\nint first(char *name) { return fgetc(fopen(name, "r")); }',
            "lib/io.h": "#include <stdio.h>",
        },
        {
            "interactor.py": "import sys\nn = open(sys.argv[1]).read().strip()\n"
            "print(n, flush=True)\nsys.exit(input() != n)"
        },
    ],
    ids=["script", "script with a check function", "C with headers in a folder", "interactor"],
)
def test_a_plain_program_gets_file_names_and_answers_with_its_exit_code(grade, files):
    assert [grade(ECHO | files, solution).verdict for solution in (RIGHT, WRONG)] == ["AC", "WA"]


@pytest.mark.parametrize(
    "checker", ["def chekc(input, output, answer): pass  # sys.argv", "import judge.kit, sys\nsys.argv[3]"]
)
def test_a_checker_that_is_neither_a_function_nor_a_script_accepts_nothing(grade, checker):
    result = grade(ECHO | {"checker.py": checker}, WRONG)
    assert result.verdict == "JE" and "convention: testlib" in result.cause


def test_a_plain_generator_and_validator_need_no_settings(grade):
    problem = {
        "problem.yaml": "tests: [2 x 7]",
        "generator.py": "import sys\nprint(int(sys.argv[1]) + int(sys.argv[2]))",
        "validator.py": "import fileinput\nassert int(next(fileinput.input())) in (8, 9)",
        "solutions/accepted/main.py": RIGHT["a.py"],
    }
    assert [test.verdict for test in grade(problem, RIGHT).tests] == ["AC", "AC"]
    assert "the input is invalid" in grade(problem | {"problem.yaml": "tests: [2 x 8]"}, RIGHT).cause


def test_a_validator_is_told_each_group_of_a_test(engine, tmp_path):
    files = ECHO | {
        "problem.yaml": "groups: [{name: all, tests: [1.in]}, {name: tiny, points: 1, tests: [1.in]}]",
        "validator.py": """
            import sys
            if sys.argv[1:] != ["--testset", "tests", "--group", "all"]:
                sys.exit(f"{input()} is too large for {sys.argv[-1]}")
        """,
    }
    with pytest.raises(ToolError, match="5 is too large for tiny"):
        engine.generate(load_problem(write_files(tmp_path, files), engine.config))
