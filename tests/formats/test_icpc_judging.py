import shutil
import zipfile
from fractions import Fraction

import pytest

from judge.model import Program
from judge.packages import load_problem
from tests.formats.packages import DOUBLE, NEW, TIMED, doubles, output_validator, wrong_on

LEGACY_SCORING = {"problem.yaml": "type: scoring", ".timelimit": "5"}
SCORING = {"problem.yaml": NEW + TIMED + "type: scoring"}
ACCEPTS_DOUBLE = "sys.exit(42 if sys.stdin.read().split() == [str(2 * n)] else 43)"


def writing(name, value, exit_code=42):
    return output_validator(f"(feedback / '{name}').write_text(str({value}))\nsys.exit({exit_code})")


def test_a_legacy_package_with_a_derived_time_limit(bench):
    bench.load(
        {
            "problem.yaml": "validator_flags: float_absolute_tolerance 0.1",
            **doubles("sample", 1),
            **doubles("secret", 2),
            "input_validators/v.py": "import sys\nsys.exit(42 if input().isdigit() else 43)",
            "submissions/accepted/near.py": "print(2 * int(input()) + 0.1)",
            "submissions/wrong_answer/far.py": "print(2 * int(input()) + 0.2)",
            "submissions/run_time_error/crash.py": "raise SystemExit(3)",
            "submissions/compiler_error/typo.py": "# @EXPECTED_RESULTS@: COMPILER-ERROR\nprint(",
            "submissions/mixed/either.py": "# @EXPECTED_RESULTS@: CORRECT, WRONG-ANSWER\n" + wrong_on(2),
            "submissions/mixed/untrue.py": "# @EXPECTED_RESULTS@: TIMELIMIT\n" + DOUBLE,
        }
    )
    bench.engine.generate(bench.problem)
    assert list(bench.misses()) == ["mixed/untrue.py"]
    result = bench.run(DOUBLE)
    assert (result.verdict, result.score, result.limits.time_s % 1) == ("AC", 100, 0)


def test_a_solution_that_must_pass_some_tests_raises_the_limit_by_those_alone(bench):
    burn = "import time\nn = int(input())\nwhile time.process_time() < n / 10: pass\nprint(2 * n)"
    problem = bench.load(
        {
            "problem.yaml": NEW + "limits: {time_resolution: 0.01}",
            **doubles("secret/small", 3),
            **doubles("secret/large", 50),
            "submissions/accepted/a.py": DOUBLE,
            "submissions/time_limit_exceeded/slow.py": burn,
            "submissions/submissions.yaml": "time_limit_exceeded/slow.py: {secret/small: {permitted: [AC]}}",
        }
    )
    assert 0.5 < bench.engine.limits(problem, "python").time_s < 5


def test_every_legacy_output_validator_must_accept(bench):
    bench.load(
        {
            "problem.yaml": "validation: custom\nvalidator_flags: a",
            ".timelimit": "5",
            **doubles("secret", 2),
            "data/secret/testdata.yaml": "output_validator_flags: b",
            "output_validators/flags.py": output_validator("sys.exit(42 if args == ['a', 'b'] else 1)"),
            "output_validators/built/build": "#!/bin/sh\r\ncc -o run even.c\r\n",
            "output_validators/built/even.c": '#include <stdio.h>\nint main() { int n; scanf("%d", &n); '
            "return n % 2 ? 43 : 42; }",
        }
    )
    assert [bench.run(f"print({number})").verdict for number in (8, 7)] == ["AC", "WA"]


@pytest.mark.parametrize("script", [None, "#!/bin/sh\ncc -o run v.c\n"])
def test_a_validator_s_files_may_lie_loose_as_domjudge_takes_them(bench, script):
    bench.load(
        {
            "problem.yaml": TIMED + "validation: custom",
            **doubles("secret", 2),
            "output_validators/build": script,
            "output_validators/codes.h": "#include <stdio.h>\nenum { AC = 42, WA };",
            "output_validators/v.c": '#include "codes.h"\nint main() { return getchar() == 52 ? AC : WA; }',
        }
    )
    assert [bench.run(source).verdict for source in (DOUBLE, wrong_on(2))] == ["AC", "WA"]


def test_an_ignored_sample_scores_nothing_but_still_breaks(bench):
    flags = {"data/testdata.yaml": "grader_flags: ignore_sample"}
    bench.load(LEGACY_SCORING | flags | doubles("sample", 1) | doubles("secret", 2, 3))
    assert [bench.outcome(source) for source in (DOUBLE, wrong_on(1))] == [("AC", 2), ("WA", 0)]


def test_samples_count_when_there_is_nothing_else(bench):
    flags = {"data/testdata.yaml": "grader_flags: ignore_sample"}
    bench.load({"problem.yaml": TIMED} | flags | doubles("sample", 1))
    assert bench.outcome(wrong_on(1)) == ("WA", 0)


def test_legacy_subtasks(bench):
    bench.load(
        {
            **LEGACY_SCORING,
            "data/testdata.yaml": "on_reject: continue\ngrader_flags: ignore_sample\nrange: 0 100",
            "data/secret/testdata.yaml": "grader_flags: accept_if_any_accepted",
            "data/secret/a/testdata.yaml": "on_reject: break\ngrader_flags: min\naccept_score: 30",
            "data/secret/b/testdata.yaml": "grader_flags: avg\naccept_score: 70",
            **doubles("sample", 1),
            **doubles("secret/a", 2, 3),
            **doubles("secret/b", 4, 5),
            "submissions/partially_accepted/some.py": wrong_on(4),
            "submissions/partially_accepted/all.py": DOUBLE,
        }
    )
    assert [group.max_score for group in bench.run(DOUBLE).groups[1:]] == [30, 70]
    assert bench.outcome(wrong_on(1)) == ("AC", 100)
    assert bench.outcome(wrong_on(3, 1)) == ("AC", 70)
    assert bench.outcome(wrong_on(4)) == ("AC", 65)
    assert bench.outcome("print(0)") == ("WA", 0)
    assert list(bench.misses()) == ["partially_accepted/all.py"]


def test_legacy_scores_from_the_validator_and_a_custom_grader(bench):
    bench.load(
        {
            **LEGACY_SCORING,
            "problem.yaml": "type: scoring\nvalidation: custom score",
            "output_validators/v.py": writing("score.txt", "input()"),
            "data/secret/testdata.yaml": "grading: custom\ngrader_flags: 0.5",
            "graders/product.py": "import math, sys\n"
            "print('AC', math.prod(map(float, sys.stdin.read().split()[1::2] + sys.argv[1:])))",
            **doubles("secret", 2, 3),
        }
    )
    assert (bench.outcome(DOUBLE), bench.problem.root.max_score) == (("AC", 12), None)


def test_groups_and_their_requirements(bench):
    bench.load(
        {
            **SCORING,
            "data/secret/a/test_group.yaml": "max_score: 20",
            "data/secret/b/test_group.yaml": "max_score: 30\nrequire_pass: [sample, secret/a]",
            "data/secret/c/test_group.yaml": "max_score: 50\nscore_aggregation: sum",
            **doubles("sample", 1),
            **doubles("secret/a", 2),
            **doubles("secret/b", 3),
            **doubles("secret/c/only-a-folder", 4, 5, 6),
            **{f"submissions/partial/{name}.py": wrong_on(4) for name in ("true", "score", "verdict")},
            "submissions/submissions.yaml": """
                partial/true.py:
                  score: [83, 84]
                  secret/{a,b}: {permitted: [AC]}
                  secret/c: {required: [WA], score: [33, 34]}
                  secret: {score: [83, 84]}
                partial/score.py: {secret/a: {score: 19}}
                partial/verdict.py: {"secret/{b,c}": {permitted: [AC]}}
            """,
        }
    )
    assert bench.outcome(DOUBLE) == ("AC", 100)
    assert bench.run(wrong_on(1)).score == 70
    assert bench.run(wrong_on(2)).score == 50
    assert bench.run(wrong_on(5)).score == 50 + Fraction(100, 3)
    assert list(bench.misses()) == ["partial/score.py", "partial/verdict.py"]


def test_29_of_100_equal_tests_score_29(bench):
    bench.load(SCORING | doubles("secret", *range(1, 101)))
    source = '#include <stdio.h>\nint main() { int n; scanf("%d", &n); printf("%d", n > 29 ? 0 : 2 * n); }'
    assert bench.run(source, "a.c").score == 29


def test_a_test_shared_by_two_groups_costs_only_those_that_fail(bench):
    (bench.folder / "data/secret/second").mkdir(parents=True)
    for name in ("2.in", "2.ans"):
        (bench.folder / "data/secret/second" / name).symlink_to(f"../first/{name}")
    groups = {f"data/secret/{name}/test_group.yaml": "max_score: 50" for name in ("first", "second")}
    bench.load(SCORING | groups | doubles("secret/first", 1, 2))
    assert [group.score for group in bench.run(wrong_on(1)).groups] == [0, 50]


@pytest.mark.parametrize(
    ("group", "validator", "outcome"),
    [
        ("", writing("score_multiplier.txt", 0.25), ("AC", 25)),
        ("", writing("score.txt", "n"), ("AC", 5)),
        ("score_aggregation: min", writing("score.txt", "n"), ("AC", 2)),
        ("max_score: unbounded", writing("score.txt", "n * 100"), ("AC", 500)),
        ("", writing("score.txt", 51), ("JE", 0)),
        ("", writing("score.txt", -1), ("JE", 0)),
        ("", writing("score.txt", "'many'"), ("JE", 0)),
        ("", writing("score.txt", "n if n > 1 else 'ignored on a sample'"), ("AC", 5)),
        ("", writing("score.txt", 0, 43), ("JE", 0)),
        ("", writing("score_multiplier.txt", 0, 43), ("JE", 0)),
        ("", writing("score_multiplier.txt", 1.5), ("JE", 0)),
        ("max_score: 0", writing("score.txt", 1), ("JE", 0)),
        ("score_aggregation: pass-fail", writing("score.txt", 0, 43), ("JE", 0)),
        ("max_score: unbounded", writing("score.txt", 0, 43), ("JE", 0)),
        ("score_aggregation: pass-fail", writing("score.txt", 0), ("JE", 0)),
        ("max_score: unbounded", writing("score_multiplier.txt", 1), ("JE", 0)),
        ("max_score: unbounded", output_validator("sys.exit(42)"), ("JE", 0)),
    ],
)
def test_scores_from_the_validator(bench, group, validator, outcome):
    files = {"output_validator/v.py": validator, "data/secret/test_group.yaml": group}
    bench.load(SCORING | files | doubles("sample", 1) | doubles("secret", 2, 3))
    assert bench.outcome(DOUBLE) == outcome


@pytest.mark.parametrize("yaml", ["validation: custom", "type: scoring\nvalidation: custom score", NEW])
def test_a_score_beside_a_rejection_is_ignored_outside_the_scoring_of_2025_09(bench, yaml):
    files = {"problem.yaml": TIMED + yaml, "output_validators/v.py": writing("score.txt", 5, 43)}
    bench.load(files | doubles("secret", 2))
    assert bench.outcome(DOUBLE) == ("WA", 0)


def test_a_second_validator_does_not_erase_the_first_one_s_score(bench):
    files = {"output_validators/a.py": writing("score.txt", 5), "output_validators/b.py": "exit(42)"}
    bench.load(
        {"problem.yaml": TIMED + "type: scoring\nvalidation: custom score"} | files | doubles("secret", 2)
    )
    assert bench.outcome(DOUBLE) == ("AC", 5)


def test_a_subtask_that_a_grader_rescales_shows_its_own_points(bench):
    files = {
        "graders/g.py": "import sys\nv, s = input().split()\nprint(v, float(s) * int(sys.argv[1]) / 1000)"
    }
    for points in (40, 60):
        group = f"secret/g{points}"
        files[f"data/{group}/testdata.yaml"] = f"grading: custom\ngrader_flags: {points}\nrange: 0 {points}"
        files[f"data/{group}/in/testdata.yaml"] = (
            "grading: default\ngrader_flags: min\naccept_score: 1000\nrange: 0 1000"
        )
        files |= doubles(f"{group}/in", points)
    bench.load(LEGACY_SCORING | files)
    shown = [(group.name, group.score, group.max_score) for group in bench.run(wrong_on(60)).groups]
    assert shown == [("secret/g40", 40, 40), ("secret/g60", 0, 60)]


def test_domjudge_s_old_flat_layout(bench):
    bench.load(
        {"domjudge-problem.ini": "timelimit = 5", "1.in": "1", "1.out": "2", "b.in": "2", "b.out": "4"}
    )
    result = bench.run(wrong_on(2))
    assert ([test.verdict for test in result.tests], result.limits.time_s) == (["AC", "WA"], 5)


def test_an_interactive_problem(bench):
    bench.load(
        {
            "problem.yaml": NEW + TIMED + "type: interactive",
            "output_validator/inner/v.py": output_validator(
                "print(n, flush=True)\nsys.exit(42 if sys.stdin.readline().strip() == str(2 * n) else 43)"
            ),
            **doubles("secret", 2),
            "submissions/accepted/a.py": DOUBLE,
            "submissions/wrong_answer/then_crashes.py": "input()\nprint(1, flush=True)\ninput()",
            "submissions/run_time_error/afterwards.py": DOUBLE + "raise SystemExit(1)",
        }
    )
    assert bench.misses() == {}


def test_multi_pass_as_domjudge_writes_it(bench):
    again = "if n < 4:\n    (feedback / 'nextpass.in').write_text(input())\n    sys.exit(42)\n"
    bench.load(
        {
            "problem.yaml": "validation: custom multi-pass\nlimits: {validation_passes: 3}",
            "domjudge-problem.ini": "timelimit='5'",
            "output_validator/v.py": output_validator(again + ACCEPTS_DOUBLE),
            **doubles("secret", 1),
        }
    )
    assert [bench.run(source).verdict for source in (DOUBLE, wrong_on(4), "print(1)")] == ["AC", "WA", "JE"]


def test_included_files_constants_and_a_test_s_own_files(bench):
    bench.load(
        {
            "problem.yaml": NEW + TIMED + "constants: {factor: 2}",
            **doubles("secret", 3),
            "data/secret/3.yaml": "args: [number.txt]",
            "data/secret/3.files/number.txt": "3",
            "include/python3/library.py": "FACTOR = {{factor}}",
            "include/python3/factor.txt": "{{factor}}",
            "include/c/driver.c": '#include <stdio.h>\nint f(int);\nint main() { printf("%d", f(3)); }',
            "submissions/accepted/imports.py": "import library\nprint(library.FACTOR * int(input()))",
            "submissions/accepted/opens.py": "import sys\n"
            "print(int(open('factor.txt').read()) * int(open(sys.argv[1]).read()))",
            "submissions/accepted/function.c": "int f(int n) { return {{factor}} * n; }",
        }
    )
    assert bench.misses() == {}


def test_an_included_driver_starts_the_program(bench):
    driver = "from answer import double\nprint(double(int(input())))"
    bench.load({"problem.yaml": TIMED, "include/python3/main.py": driver, **doubles("secret", 3)})
    assert bench.run("def double(n):\n    return 2 * n").verdict == "AC"


def test_submit_answer_takes_outputs(bench):
    problem = bench.load(
        {"problem.yaml": NEW + TIMED + "type: [scoring, submit-answer]", **doubles("secret", 1, 2)}
    )
    assert bench.engine.run(problem, Program("outputs", {"1.out": b"2", "2.out": b"5"})).score == 50


def test_binary_test_data_reaches_the_solution_unchanged(bench):
    bench.load({"problem.yaml": TIMED, "data/secret/1.in": b"\xff\0\1\r\n", "data/secret/1.ans": "5"})
    assert bench.run("import sys\nprint(len(sys.stdin.buffer.read()))").verdict == "AC"


def test_a_zip_from_macos_has_the_same_tests_as_the_folder(bench, tmp_path):
    problem = bench.load({"problem.yaml": TIMED, **doubles("sample", 1), **doubles("secret", 2, 10)})
    path = shutil.make_archive(tmp_path / "Archive", "zip", tmp_path, "double")
    with zipfile.ZipFile(path, "a") as archive:
        for name in ("__MACOSX/double/data/secret/._2.in", "double/data/secret/.DS_Store"):
            archive.writestr(name, b"\0\5\26\7")
    bench.problem = load_problem(path, bench.engine.config)
    assert [test.name for test in bench.run(DOUBLE).tests] == [test.name for test in problem.tests()]
