from fractions import Fraction

import pytest
from msgspec.structs import replace

from judge.grading import Judge
from judge.languages import read_program
from judge.model import Program, TimeRule
from judge.packages import load_problem
from tests.conftest import write_files

ECHO = {"echo.c": "#include <stdio.h>\nint main(){int c;while((c=getchar())!=EOF)putchar(c);}"}


def cases(**verdicts):
    """Tests that ECHO passes or fails."""
    files = {}
    for name, passes in verdicts.items():
        files |= {f"{name}.in": "1\n", f"{name}.ans": "1\n" if passes else "2\n"}
    return files


def with_checker(body, **files):
    checker = f"from judge.kit import *\ndef check(input, output, answer):\n    {body}\n"
    return {"problem.yaml": "", "checker.py": checker, **cases(a=True), **files}


def groups(result):
    return {group.name: (group.verdict, group.score, group.blocked_by) for group in result.groups}


GROUPS = """
    groups:
      - {name: first, points: 30, tests: [a.in, b.in, c.in]}
      - {name: second, points: 30, tests: [c.in]}
      - {name: third, points: 20, depends_on: first, tests: [d.in]}
      - {name: fourth, points: 20, depends_on: [third], tests: [e.in]}
    """


def test_groups_stop_when_settled_share_tests_and_wait_on_others(grade):
    result = grade({"problem.yaml": GROUPS, **cases(a=False, b=True, c=True, d=True, e=True)}, ECHO)
    assert (result.verdict, result.score, result.max_score) == ("WA", 30, 100)
    assert [test.name for test in result.tests] == ["first/a", "first/c"]
    assert groups(result) == {
        "first": ("WA", 0, None),
        "second": ("AC", 30, None),
        "third": ("WA", 0, "first"),
        "fourth": ("WA", 0, "third"),
    }


def test_running_every_test_changes_no_score(grade):
    problem = {"problem.yaml": GROUPS, **cases(a=False, b=True, c=True, d=True, e=True)}
    result = grade(problem, ECHO, run_all=True)
    assert (result.verdict, result.score, len(result.tests)) == ("WA", 30, 5)


def test_a_group_that_is_run_in_part_gives_no_points(grade):
    problem = {"problem.yaml": GROUPS, **cases(a=True, b=True, c=True, d=True, e=True)}
    one, whole = grade(problem, ECHO, tests="a"), grade(problem, ECHO, tests="third")
    assert (one.verdict, one.score, one.max_score, len(one.tests)) == ("AC", 0, 0, 1)
    assert (whole.score, whole.max_score) == (20, 20)


def test_scores_are_exact(grade):
    equal = cases(**{f"t{number}": number < 29 for number in range(100)})
    assert grade({"problem.yaml": "scoring: each", **equal}, ECHO).score == 29
    thirds = "groups:\n" + "".join(
        f"- {{name: {name}, points: 100/3, tests: [{name}.in]}}\n" for name in "abc"
    )
    result = grade({"problem.yaml": thirds, **cases(a=True, b=True, c=False)}, ECHO)
    assert (result.score, result.max_score) == (Fraction(200, 3), 100)
    assert result.to_json()["score"] == 66.67


@pytest.mark.parametrize("jobs", [1, 4])
def test_the_first_failure_in_test_order_counts_even_if_it_ends_last(tmp_path, jobs):
    source = "import time\nif input() == 'slow':\n    time.sleep(0.3)\nelse:\n    raise SystemExit(1)\n"
    files = {"1.in": "slow\n", "2.in": "x\n", "10.in": "x\n", "1.out": "1", "2.out": "1", "10.out": "1"}
    write_files(tmp_path, {**files, "sol.py": source})
    with Judge(jobs=jobs) as judge:
        result = judge.run(load_problem(tmp_path, judge.config), read_program(tmp_path / "sol.py"))
    assert [(test.name, test.verdict) for test in result.tests] == [("1", "WA")]


@pytest.mark.parametrize(
    ("body", "verdict", "score", "said"),
    [
        ("output.integer()", "AC", 100, ""),
        ("pass", "WA", 0, "expected the end of the output"),
        ("return Partial(1 / 3, 'a third')", "WA", Fraction(100, 3), "a third"),
        ("output.integer(); return Partial(1)", "AC", 100, ""),
        ("print('noise'); output.reject('no')", "WA", 0, "no"),
        ("answer.reject('the output is better')", "JE", 0, "the output is better"),
        ("input.integer(low=5)", "JE", 0, "own input"),
        ("return False", "JE", 0, "returned False"),
        ("return Partial(2)", "JE", 0, "from 0 to 1"),
        ("1 / 0", "JE", 0, "ZeroDivisionError: division by zero (checker.py, line 3)"),
        ("import os; os._exit(99)", "JE", 0, "exited with code 99"),
        ("def", "JE", 0, "SyntaxError"),
    ],
)
def test_what_a_python_checker_can_say(grade, body, verdict, score, said):
    result = grade(with_checker(body), ECHO)
    assert (result.verdict, result.score) == (verdict, score)
    assert said in result.tests[0].message


def test_a_checker_stays_warm(tmp_path):
    counting = (
        "check.calls = getattr(check, 'calls', 0) + 1; output.word(); return Partial(1, str(check.calls))"
    )
    write_files(tmp_path, {**with_checker(counting, **cases(b=True, c=True)), **ECHO})
    with Judge(jobs=1) as judge:
        result = judge.run(load_problem(tmp_path, judge.config), read_program(tmp_path / "echo.c"))
    assert [test.message for test in result.tests] == ["1", "2", "3"]


def test_a_judge_error_in_a_later_group_is_not_passed_off_as_a_score(grade):
    spec = "groups:\n- {name: a, points: 50, tests: [a.in]}\n- {name: b, points: 50, tests: [b.in]}\n"
    body = "output.require(1 // input.integer() == 5, 'no')"
    result = grade(with_checker(body, **{"problem.yaml": spec, "b.in": "0\n"}), ECHO)
    assert (result.verdict, result.failure.name) == ("JE", "b/b")


@pytest.mark.parametrize(
    ("convention", "program", "verdict"),
    [
        ("icpc", "import sys; sys.exit(42 if input() == open(sys.argv[2]).read().strip() else 43)", "AC"),
        ("icpc", "import sys; sys.exit(0)", "JE"),
        ("testlib", "import sys; sys.exit(open(sys.argv[2]).read() != open(sys.argv[3]).read())", "AC"),
        ("testlib", "import sys; sys.exit('wrong answer too small')", "WA"),
        ("testlib", "raise ValueError", "JE"),
    ],
)
def test_a_native_problem_takes_other_conventions(grade, convention, program, verdict):
    spec = f"checker: {{path: other.py, convention: {convention}}}"
    assert grade({"problem.yaml": spec, "other.py": program, **cases(a=True)}, ECHO).verdict == verdict


def test_a_language_has_its_own_time_limit(grade):
    problem = {"problem.yaml": "time_limit: 1\ntime_limits: {python: 7}", **cases(a=True)}
    assert grade(problem, {"a.py": "print(1)"}).limits.time_s == 7
    assert grade(problem, ECHO).limits.time_s == 1
    assert grade(problem, {"a.py": "print(1)"}, time_s=3).limits.time_s == 3


def test_a_solution_sees_neither_answers_nor_the_package(grade, tmp_path):
    write_files(tmp_path, {"1.in": "\n", "1.out": "secret\n"})
    result = grade(tmp_path, {"peek.py": f"print(open({str(tmp_path / '1.out')!r}).read())"})
    assert result.verdict == "RTE"
    assert result.failure.evidence.output.size_bytes == 0


def test_a_compiler_does_not_see_a_package_that_lies_in_a_folder_that_it_is_shown(engine, tmp_path):
    write_files(tmp_path, {"open.h": "7", "problem/1.in": "", "problem/1.out": "7"})
    languages = engine.config.languages
    shown = {**languages, "c": replace(languages["c"], readable=(str(tmp_path),))}
    tmp_path.chmod(0o755)

    def printing(name):
        source = f'#include <stdio.h>\nint main() {{ printf("%d",\n#include "{tmp_path / name}"\n); }}'
        return Program("a.c", {"a.c": source.encode()})

    with Judge(replace(engine.config, languages=shown)) as judge:
        problem = load_problem(tmp_path / "problem", judge.config)
        verdicts = [judge.run(problem, printing(name)).verdict for name in ("open.h", "problem/1.out")]
    assert verdicts == ["AC", "CE"]


def test_the_fingerprint_follows_the_tests_and_not_the_statement(engine, tmp_path):
    def fingerprint(files):
        return engine.fingerprint(load_problem(write_files(tmp_path, files), engine.config), "c")

    first = fingerprint({"problem.yaml": "", **cases(a=True)})
    assert fingerprint({"statement.en.md": "Echo."}) == first
    assert fingerprint(cases(a=False)) != first


def test_a_derived_time_limit_is_measured_again_once_a_slower_solution_can_run(engine, tmp_path):
    files = {
        "problem.yaml": "name: Echo\nlimits: {time_multiplier: 5}",
        "submissions/accepted/echo.c": ECHO["echo.c"],
        "submissions/accepted/slow.py": "import time\nwhile time.process_time() < 0.25: pass\nprint(1)",
        **cases(**{"data/secret/a": True}),
    }
    problem = load_problem(write_files(tmp_path, files), engine.config)
    languages = engine.config.languages
    missing = replace(languages["python"], executable="no-such-python")
    with Judge(replace(engine.config, languages={**languages, "python": missing})) as without_python:
        assert without_python.limits(problem, "c").time_s == 1
    assert engine.limits(problem, "c").time_s == 2


def test_a_solution_that_is_timed_on_some_tests_raises_a_derived_limit_by_those_alone(engine, tmp_path):
    slow = "import time\nwait = float(input())\nwhile time.process_time() < wait: pass\nprint(wait)"
    files = {"small.in": "0.25", "small.ans": "0.25", "large.in": "9.0", "large.ans": "9.0", "slow.py": slow}
    problem = load_problem(write_files(tmp_path, files), engine.config)
    rule = TimeRule((), 5, partly=((read_program(tmp_path / "slow.py"), ("small",)),))
    assert engine.limits(replace(problem, time_rule=rule), "c").time_s == 2


def giving_points(points, spec, **files):
    """A problem whose testlib checker gives every output these points."""
    return {
        "problem.yaml": f"checker: {{path: quitp.py, convention: testlib}}\n{spec}",
        "quitp.py": f"import sys; print('points {points}', file=sys.stderr); sys.exit(7)",
        **files,
    }


@pytest.mark.parametrize("points", ["33.3333333333", "33.333334"])
def test_a_checker_s_rounding_of_full_points_is_full_points(grade, points):
    result = grade(giving_points(points, "points: 100/3", **cases(a=True)), ECHO)
    assert (result.verdict, result.score) == ("AC", Fraction(100, 3))


def test_part_of_a_test_s_points_is_not_accepted_when_it_runs_alone(grade):
    assert grade(giving_points(40, "", **cases(a=True, b=True)), ECHO, tests="a").verdict == "WA"


@pytest.mark.parametrize(("points", "verdict"), [(40, "WA"), (100, "AC")])
def test_part_of_a_test_s_points_is_not_accepted_on_one_s_own_input(grade, points, verdict):
    result = grade(giving_points(points, "", **cases(a=True, b=True)), ECHO, input=b"5\n")
    assert (result.verdict, result.score, result.max_score) == (verdict, 0, 0)


def test_one_s_own_input_is_run_with_the_arguments_of_a_secret_test(grade):
    files = {
        "problem.yaml": "problem_format_version: 2025-09\nname: Echo\nlimits: {time_limit: 5}",
        "data/secret/test_group.yaml": "args: ['1']",
        **cases(**{"data/secret/a": True}),
    }
    assert grade(files, {"a.py": "import sys; print(sys.argv[1])"}, input=b"", answer=b"1").verdict == "AC"


def test_a_sample_that_a_group_lists_earns_the_checker_s_points_there(grade):
    spec = "groups: [{name: all, points: 100, tests: [samples/1.in]}]"
    result = grade(giving_points(100, spec, **cases(**{"samples/1": True})), ECHO)
    assert (result.verdict, result.score) == ("AC", 100)


def test_a_shared_test_gives_no_group_more_than_its_points(grade):
    spec = """
        checker: {path: score.py, convention: icpc}
        groups: [{name: cheap, points: 10, tests: [a.in]}, {name: dear, points: 90, tests: [a.in]}]
        """
    checker = "import sys; print(90, file=open(sys.argv[3] + 'score.txt', 'w'), flush=True); sys.exit(42)"
    result = grade({"problem.yaml": spec, "score.py": checker, **cases(a=True)}, ECHO)
    assert [group.score for group in result.groups] == [10, 90]


@pytest.mark.parametrize(("tests", "verdict"), [("sample", "WA"), ("sample/a", "WA"), ("*/[ac]", "AC")])
def test_samples_that_do_not_count_give_the_verdict_when_only_they_run(grade, tests, verdict):
    files = cases(**{"data/sample/a": False, "data/sample/b": True, "data/secret/c": True})
    spec = "problem_format_version: 2025-09\nname: Echo\ntype: scoring\nlimits: {time_limit: 1}"
    assert grade({"problem.yaml": spec, **files}, ECHO, tests=tests).verdict == verdict


def test_a_message_that_quotes_a_huge_token_is_no_judge_error(grade):
    problem = with_checker("output.reject('no such name: ' + output.word())")
    assert grade(problem, {"a.py": "print(chr(1) * 12_000_000)"}).verdict == "WA"


def test_threads_that_crowd_each_other_and_then_sleep_are_not_a_busy_machine(grade):
    source = """
        #include <pthread.h>
        #include <time.h>
        #include <unistd.h>
        pthread_barrier_t start;
        void *crowd(void *unused) {
            struct timespec used;
            pthread_barrier_wait(&start);
            do clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used); while (used.tv_nsec < 4000000);
            for (;;) pause();
        }
        int main(void) {
            pthread_t thread;
            pthread_barrier_init(&start, 0, 60);
            for (int i = 1; i < 60; i++) pthread_create(&thread, 0, crowd, 0);
            crowd(0);
        }
        """
    assert grade(cases(a=True), {"crowd.c": source}, time_s=0.35).verdict == "TLE"


@pytest.mark.parametrize(("second_sample", "score"), [("1", 50), ("0", 0)])
def test_partial_credit_on_the_samples_costs_no_more_than_itself(grade, second_sample, score):
    samples = {"samples/1.in": "1", "samples/2.in": second_sample}
    result = grade(with_checker("return Partial(input.integer() / 2)", **samples), ECHO)
    assert (result.verdict, result.score) == ("WA", score)
