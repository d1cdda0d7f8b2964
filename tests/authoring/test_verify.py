"""Each check of `judge verify`, on a package that breaks it."""

import pytest

from judge.authoring.verify import verify
from judge.packages import load_problem
from tests.authoring.setting import CHECKER, DOUBLE, SOUND, YAML, burn, on
from tests.conftest import ROOT, write_files
from tests.formats.packages import NEW, TIMED, doubles, output_validator, polygon


@pytest.fixture
def verified(engine, tmp_path):
    def run(changes=None, base=SOUND, **options):
        files = {name: text for name, text in {**base, **(changes or {})}.items() if text is not None}
        folder = write_files(tmp_path / "double", files)
        return verify(engine, load_problem(folder, engine.config), **options)

    return run


def found(report, kind="faults"):
    return {check.name: "\n".join(getattr(check, kind)) for check in report.checks if getattr(check, kind)}


def yaml_with(old, new):
    assert old in YAML
    return {"problem.yaml": YAML.replace(old, new)}


def checker_with(body):
    return {"checker.py": f"def check(input, output, answer):\n    {body}\n"}


def test_a_sound_problem_has_no_findings_and_a_matrix(verified):
    report = verified({"checker.py": CHECKER, "solutions/wrong_answer/nine.py": on(9, "n = 0")})
    assert (found(report), found(report, "warnings")) == ({}, {})
    assert list(report.groups) == ["sample", "small", "large"]
    assert {row.name: (report.cells(row), row.result.score) for row in report.rows} == {
        "accepted/main.py": (["AC", "AC", "AC"], 100),
        "wrong_answer/nine.py": (["AC", "WA", "AC"], 60),
    }


BROKEN = {
    "a program that does not compile": (
        {**yaml_with("time_limit", "checker: {path: c.c, convention: icpc}\ntime_limit"), "c.c": "int main("},
        "package",
        "the checker c.c does not compile",
    ),
    "an invalid sample": ({"samples/1.in": "3 \n"}, "inputs", "sample/1: the input is invalid"),
    "an input outside its group's bounds": (
        yaml_with("fixed 9", "fixed 9, fixed 10"),
        "inputs",
        'expected N, an integer from 1 to 9, found "10"',
    ),
    "a generator that fails": (yaml_with("fixed 9", "fixed 9, absent"), "inputs", "no function absent()"),
    "a duplicate": (
        yaml_with("fixed 100", "fixed 100, fixed 9 again"),
        "inputs",
        "small/02 has the same input as large/02",
    ),
    "an unreached bound": (
        yaml_with("fixed 100", "fixed 99"),
        "bounds",
        "no test has N = 100: the greatest is 99",
    ),
    "an unreached least value": (
        yaml_with("fixed 1,", "fixed 2,"),
        "bounds",
        "no test has N = 1: the least is 2",
    ),
    "a group's unreached bound": (
        yaml_with("fixed 9", "fixed 8"),
        "bounds",
        "no test in group small has N = 9",
    ),
    "a group's unenforced bound": (
        yaml_with("{N: [1, 9]}", "{M: [1, 9]}"),
        "bounds",
        'reads a value named "M"',
    ),
    "an unseeded generator": (
        {
            **yaml_with("fixed 100", "fixed 100, loose"),
            "generator.py": SOUND["generator.py"]
            + "import os\ndef loose(rng):\n    yield 50\n    yield os.urandom(9).hex()\n",
            "validator.py": SOUND["validator.py"]
            + "    if not input.at_end():\n        input.word('', r'\\w+')\n",
        },
        "generation",
        "large/02 (loose) is different when generated again",
    ),
    "a stale hash": (
        {"hashes.json": '{"large/01.in": "00"}'},
        "generation",
        "large/01.in differs from its recorded hash",
    ),
    "a sample whose shown output is wrong": (
        {"checker.py": CHECKER, "samples/1.ans": "7\n"},
        "statement",
        "the output shown for sample/1 is rejected: not the double",
    ),
    "an example typed into the statement": (
        {"statement.en.md": "## Sample input\n\n```\n3\n```\n\n## Sample output\n\n```\n5\n```\n"},
        "statement",
        'the text under "Sample output" is not that of any sample',
    ),
    "a validator that stops reading": (
        {
            "validator.py": SOUND["validator.py"]
            + "    while not input.at_end():\n        input.line()\n        input.end_line()\n"
        },
        "validator",
        "accepts an input with binary junk after its end",
    ),
    "a validator that crashes": (
        {"validator.py": "def validate(input):\n    input.constrain('N', int(input.line()))\n"},
        "validator",
        "ValueError",
    ),
    "a checker that accepts an empty output": (
        checker_with("output.at_end() or output.require(output.integer() == answer.integer(), 'no')"),
        "checker",
        "accepts an empty output",
    ),
    "a checker that ignores the rest": (
        {"checker.py": CHECKER + "    while not output.at_end():\n        output.word()\n"},
        "checker",
        "accepts an output with a word after its end",
    ),
    "a checker that crashes on words": (
        checker_with("output.require(int(output.word()) == answer.integer(), 'no')"),
        "checker",
        "with every token garbled",
    ),
    "a checker that crashes on a large number": (
        checker_with("output.require([0, *range(1, 201)][output.integer()] == answer.integer(), 'no')"),
        "checker",
        "IndexError",
    ),
    "a visualiser that crashes": (
        {"visualiser.py": "def draw(_, output, __):\n    return f'<svg>{int(output.peek())}</svg>'\n"},
        "visualiser",
        "on an empty output",
    ),
    "a visualiser that draws no SVG": (
        {"visualiser.py": "def draw(*_):\n    return '<svg>'\n"},
        "visualiser",
        "is not SVG",
    ),
    "an accepted solution that is wrong": (
        {"solutions/accepted/other.py": on(9, "n = 0")},
        "solutions",
        'accepted/other.py got WA on small/02, but may get only AC: line 1: expected "18", found "0"',
    ),
    "a wrong solution that passes": ({"solutions/wrong_answer/a.py": DOUBLE}, "solutions", "should get WA"),
    "a wrong solution that also crashes later": (
        {"solutions/wrong_answer/a.py": "n = int(input())\nprint(n // (n - 9))\n"},
        "solutions",
        "got RTE on small/02",
    ),
    "another score": (
        {"problem.yaml": YAML + "scores: {rejected/a.py: 40}\n", "solutions/rejected/a.py": on(9, "n = 0")},
        "solutions",
        "scored 60, but should score 40",
    ),
    "a solution that does not compile": ({"solutions/accepted/z.py": "print("}, "solutions", "z.py got CE"),
    "an accepted solution near the limit": (
        {**yaml_with("time_limit: 5", "time_limit: 0.6"), "solutions/accepted/slow.py": on(9, burn(0.44))},
        "time limit",
        "on small/02, too near the limit: 0.4",
    ),
    "a slow solution near the limit": (
        {
            **yaml_with("time_limit: 5", "time_limit: 0.6"),
            "solutions/time_limit_exceeded/a.py": on(9, burn(0.62)),
        },
        "time limit",
        "too near the limit: 0.6 s × 1.5 = 0.9 s",
    ),
}


@pytest.mark.parametrize("case", BROKEN)
def test_a_fault_is_found_by_its_check_and_by_no_other(verified, case):
    changes, check, message = BROKEN[case]
    faults = found(verified(changes))
    assert list(faults) == [check]
    assert message in faults[check]


def test_all_faults_come_at_once_and_a_broken_test_raises_no_false_ones(verified):
    report = verified(
        {
            **yaml_with("fixed 100", "fixed 101"),
            **checker_with("output.at_end() or output.require(output.integer() == answer.integer(), 'no')"),
            "solutions/accepted/other.py": on(9, "n = 0"),
            "solutions/wrong_answer/hundred.py": on(101, "n = 0"),
        }
    )
    assert list(found(report)) == ["inputs", "checker", "solutions"]
    assert "hundred.py" not in found(report)["solutions"]


def test_a_time_out_spares_the_rest_of_its_group_only(verified):
    slow = {"solutions/time_limit_exceeded/a.py": on(1, "while True: pass")}
    report = verified({**yaml_with("time_limit: 5", "time_limit: 0.4"), **slow})
    assert found(report) == {}
    assert [test.name for test in report.rows[1].result.tests] == ["sample/1", "small/01", "large/01"]
    assert (
        "a.py is still running on small/01 after 0.4 s × 1.5 = 0.6 s"
        in found(report, "details")["time limit"]
    )


def test_only_a_changed_solution_runs_again(verified, tmp_path):
    def rerun(changes, **options):
        return [row.name for row in verified(files | changes, **options).rows if not row.cached]

    files = {**yaml_with("5", "4.5"), "solutions/wrong_answer/nine.py": on(9, "n = 0")}
    assert len(rerun({}, fresh=True)) == 2
    assert rerun({"statement.en.md": "Reworded."}) == []
    assert rerun({"solutions/wrong_answer/nine.py": on(9, f"n = 0  # {tmp_path}")}) == [
        "wrong_answer/nine.py"
    ]
    assert rerun({"solutions/accepted/main.py": f"{DOUBLE}# {tmp_path}"}) == ["accepted/main.py"]
    assert len(rerun({"checker.py": f"{CHECKER}# {tmp_path}"})) == 2


def test_an_interactor_that_trusts_the_solution(verified):
    interactor = """
        def interact(input, solution, answer):
            solution.send(input.integer())
            int(solution.word())
    """
    faults = found(verified({"interactor.py": interactor}))
    assert list(faults) == ["interactor"]
    assert "with a solution that prints words" in faults["interactor"]


ICPC = {
    "problem.yaml": NEW + TIMED,
    "statement/problem.en.md": "Double it.",
    **doubles("sample", 1),
    **doubles("secret", 1, 2),
    "input_validators/v.py": r"""
        import sys
        sys.exit(42 if sys.stdin.buffer.read() in [b"%d\n" % n for n in range(10)] else 43)
    """,
    "submissions/accepted/a.py": DOUBLE,
}


def test_icpc_examples_of_invalid_and_valid_data(verified):
    examples = {
        **doubles("invalid_output", 3, 4),
        **doubles("valid_output", 5, 6),
        "data/invalid_input/rightly.in": "10\n",
        "data/invalid_input/wrongly.in": "7\n",
        "data/invalid_output/3.out": "7\n",
        "data/invalid_output/4.out": "8\n",
        "data/valid_output/5.out": " 10\n",
        "data/valid_output/6.out": "13\n",
    }
    assert found(verified(examples, ICPC)) == {
        "examples": "the validator accepts invalid_input/wrongly\nthe checker accepts invalid_output/4\n"
        'the checker rejects valid_output/6: line 1: expected "12", found "13"'
    }


def test_a_checker_that_minds_blanks_and_a_sample_that_is_not_the_judged_one(verified):
    exact = output_validator("sys.exit(42 if sys.stdin.buffer.read() == b'%d\\n' % (2 * n) else 43)")
    faults = found(verified({"output_validator/v.py": exact, "data/sample/1.in.statement": "2\n"}, ICPC))
    assert list(faults) == ["statement", "checker"]
    assert "rejects a right output with no newline at the end" in faults["checker"]


def test_a_derived_limit_and_a_language_that_is_not_installed(verified):
    report = verified({"problem.yaml": NEW, "submissions/accepted/b.hs": "main = return ()"}, ICPC)
    assert found(report) == {}
    assert "× 2, rounded up, gives the limit of 1 s" in found(report, "details")["time limit"]
    assert "did not run accepted/b.hs" in found(report, "warnings")["solutions"]


def test_a_derived_limit_leaves_room_for_a_solution_that_must_pass_only_some_tests(verified):
    files = {
        "problem.yaml": NEW,
        "submissions/submissions.yaml": "rejected/slow.py: {secret/2: {permitted: [AC]}}",
        "submissions/rejected/slow.py": on(2, burn(0.52)).replace("2 * n", "n * n"),
    }
    report = verified(files, ICPC)
    assert "gives the limit of 2 s" in found(report, "details")["time limit"]


def test_a_required_verdict_is_sought_beyond_a_time_out(verified):
    legacy = {"problem.yaml": "name: Double", ".timelimit": "0.4", **doubles("secret", 3)}
    solution = "n = int(input())\nwhile n == 2: pass\nprint(2 * n // (n != 3))\n"
    assert found(verified({**legacy, "submissions/run_time_error/a.py": solution}, ICPC)) == {}


def test_a_package_without_an_accepted_solution(verified):
    assert "no accepted solution" in found(verified({"submissions/accepted/a.py": None}, ICPC))["solutions"]


def test_a_polygon_package(verified):
    wrong = '<solution tag="wrong-answer"><source path="solutions/main.py" type="python.3"/></solution>'
    faults = found(verified(base=polygon(solutions=wrong)))
    assert list(faults) == ["checker", "solutions"]
    assert "UnicodeDecodeError" in faults["checker"]  # it reads the output as text


def test_a_crash_that_comes_just_after_the_limit_is_a_warning(verified):
    late = {"submissions/run_time_error/a.py": on(2, f"{burn(0.45)}\n    1 / 0")}
    report = verified({"problem.yaml": "name: Double", ".timelimit": "0.4", **late}, ICPC)
    assert found(report) == {}
    assert "only if given more than 0.4 s" in found(report, "warnings")["solutions"]


def test_an_output_only_problem_lends_its_accepted_outputs_to_the_checker(engine):
    report = verify(engine, load_problem(ROOT / "examples/output-only", engine.config))
    assert found(report) == {}
    assert [check.status for check in report.checks if check.name == "checker"] == ["ok"]


def test_a_folder_of_tests_only_gets_warnings(verified):
    report = verified(base={"1.in": "1\n", "1.out": "2\n"})
    assert found(report) == {}
    assert list(found(report, "warnings")) == ["statement", "validator", "solutions"]


BARE_ICPC = {"problem.yaml": "name: Double\n", "data/secret/1.in": "3\n", "data/secret/1.ans": "6\n"}


@pytest.mark.parametrize(
    ("base", "folder"),
    [
        (SOUND, "solutions"),
        (BARE_ICPC, "submissions"),
        (SOUND | yaml_with("time", "solutions: jury\ntime"), "jury"),
    ],
)
def test_a_source_in_no_verdicts_folder_gets_a_warning(verified, base, folder):
    files = {
        f"{folder}/accepted/main.py": DOUBLE,
        f"{folder}/forgotten.py": DOUBLE,
        f"{folder}/notes.txt": "x",
    }
    warnings = "\n".join(found(verified(files, base), "warnings").values())
    assert f"{folder}/forgotten.py is not judged, because it is in no verdict's folder" in warnings
    assert (warnings.count("forgotten.py"), "notes.txt" in warnings) == (1, False)


@pytest.mark.parametrize(
    ("base", "name", "text", "is_stray"),
    [
        (SOUND, "samples/1.in", b"3\r", True),
        (SOUND, "samples/1.in", b"3\r\n\n", True),
        (SOUND, "samples/1.in", b"3" + b" " * 70_000 + b"\r \n", True),
        (SOUND, "samples/1.in", b"3\r\n", False),
        (BARE_ICPC, "data/secret/1.in", b"3\r\n", True),
        (BARE_ICPC, "data/secret/1.in", b"\0\r\1", False),
    ],
    ids=["alone", "mixed line ends", "large file", "saved on Windows", "forbidden by the format", "binary"],
)
def test_a_stray_carriage_return_gets_a_warning(verified, base, name, text, is_stray):
    warnings = found(verified({name: text, "validator.py": None}, base), "warnings")
    assert ("stray carriage return" in warnings.get("inputs", "")) == is_stray


@pytest.mark.parametrize(
    ("tolerance", "answer", "said"),
    [
        ("1.0e-6", "0.5 5000000", "lets 5000001 pass for the integer 5000000"),
        ("{relative: 1.0e-6}", "1 " * 40_000 + "-1000000", "lets -999999 pass for the integer -1000000"),
        ("1.0e-6", "999999 5000000.0 0.5000000 x5000000", None),
        ("{absolute: 1.0e-6}", "5000000", None),
    ],
    ids=["large", "at the edge", "no large integer", "absolute"],
)
def test_a_tolerance_that_blurs_integers_gets_a_warning(verified, tolerance, answer, said):
    files = {"problem.yaml": f"tolerance: {tolerance}\ntests: [1.in]\n", "1.in": "1\n", "1.ans": answer}
    warning = found(verified(files, {}), "warnings").get("checker")
    assert said in warning if said else warning is None
