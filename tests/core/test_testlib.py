"""Programs that follow testlib's convention, with or without its header."""

from fractions import Fraction

import pytest

from judge.authoring.verify import verify
from judge.errors import ToolError
from judge.kit.testlib import Decision, read_decision
from judge.model import Scale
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
    assert read_decision(code, said, Fraction(10), Scale.POINTS, Scale.PERCENT) == decision


@pytest.mark.parametrize(
    ("scale", "number", "credit"),
    [
        (Scale.POINTS, 5, Fraction(1, 2)),
        (Scale.SHARE, 1, None),
        (Scale.PERCENT, 1, Fraction(1, 100)),
        (Scale.SHARE_OR_PERCENT, 1, None),
        (Scale.SHARE_OR_PERCENT, 2, Fraction(1, 50)),
        (Scale.OUT_OF_200, 100, Fraction(1, 2)),
        (Scale.OUT_OF_200, 200, None),
        (Scale.NOTHING, 100, 0),
    ],
)
def test_each_kind_of_partial_result_has_its_own_scale(scale, number, credit):
    from_quitp = read_decision(7, f"points {number} x", Fraction(10), scale, Scale.NOTHING)
    from_pc = read_decision(number, f"partially correct ({number}) x", Fraction(10), Scale.NOTHING, scale)
    assert from_quitp == from_pc == Decision(credit is None, "x", credit)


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


LOGS_BOUNDS = """
    import sys
    n, options = int(input()), dict(zip(sys.argv[1:], sys.argv[2:]))
    with open(options["--testOverviewLogFileName"], "w") as log:
        print('"N":' + " min-value-hit" * (n == 1) + " max-value-hit" * (n == MOST), file=log)
        print('constant-bounds "N": 1 MOST', file=log)
    sys.exit(0 if 1 <= n <= MOST else 3)
"""


@pytest.mark.parametrize(
    ("validator", "greatest", "faults", "warning"),
    [
        (LOGS_BOUNDS.replace("MOST", "9"), 9, [], ""),
        (LOGS_BOUNDS.replace("MOST", "9"), 8, ["no test in group small has N = 9"], ""),
        (LOGS_BOUNDS.replace("MOST", "100"), 9, [], "cannot tell whether a test in group small has N = 9"),
        ("int(input())", 9, [], "cannot tell whether a test in group small has N = 1"),
    ],
    ids=["reached", "missed", "a wider range", "no log"],
)
def test_verify_learns_of_bounds_from_the_overview_log(
    engine, tmp_path, validator, greatest, faults, warning
):
    group = f"{{name: small, points: 1, constraints: {{N: [1, 9]}}, tests: [fixed 1, fixed {greatest}]}}"
    files = {
        "problem.yaml": f"groups: [{group}]",
        "generator.py": "def fixed(rng, n): yield n",
        "validator.py": validator,
        "solutions/accepted/main.py": RIGHT["a.py"],
    }
    report = verify(engine, load_problem(write_files(tmp_path, files), engine.config))
    [bounds] = [check for check in report.checks if check.name == "bounds"]
    assert list(bounds.faults) == faults
    assert "".join(bounds.warnings[:1]).partition(":")[0] == warning


def test_a_checker_that_is_a_folder_may_hold_a_package(grade):
    files = {
        "problem.yaml": "checker: judging",
        "judging/check.py": "from parts.same import check",
        "judging/parts/__init__.py": "",
        "judging/parts/same.py": "def check(i, output, answer): output.keyword(answer.word())",
    }
    assert [grade(ECHO | files, solution).verdict for solution in (RIGHT, WRONG)] == ["AC", "WA"]
