"""Builds a submission's result, by giving the scorer each test's result from the schedule."""

from contextlib import closing, suppress
from fractions import Fraction
from functools import partial

from msgspec.structs import replace

from judge.checking import Toolbox
from judge.grading.custom_grader import run_grader
from judge.grading.options import Listener, Options, Progress, Stage
from judge.grading.schedule import Schedule
from judge.grading.scoring import Scorer
from judge.model import Problem, SubmissionResult, TestCase, TestResult, Verdict


class _Halt(Exception):
    """A test got JE, after which no score could be trusted."""


def tally(
    toolbox: Toolbox,
    problem: Problem,
    schedule: Schedule,
    blank: SubmissionResult,
    options: Options,
    listen: Listener,
) -> SubmissionResult:
    """Returns `blank`, a JE result, with the verdict, score and tests filled in. Closes the schedule."""
    tests, results = problem.tests(), schedule.results

    def result_of(test: TestCase) -> TestResult:
        if test.name not in results:
            result = schedule.result_of(test)
            listen(Progress(Stage.JUDGING, len(results), len(tests), result))
        return results[test.name]

    def counted(test: TestCase) -> TestResult:
        if result_of(test).verdict is Verdict.JE:
            raise _Halt
        return results[test.name]

    def skip(test: TestCase) -> None:
        timed_out = bool(results) and next(reversed(results.values())).verdict is Verdict.TLE
        if options.run_all and not (options.stop_at_timeout and timed_out):
            result_of(test)
        else:
            schedule.skip(test)

    scorer = Scorer(problem.root, counted, skip, partial(run_grader, toolbox))
    listen(Progress(Stage.JUDGING, 0, len(tests)))
    first = next((test for test in tests if test.name == options.first_test), None)
    with closing(schedule), suppress(_Halt):
        if first and counted(first).verdict is not Verdict.AC and not options.run_all:
            failure = results[first.name]  # the score is unknown, as the tests before it have not run
            return replace(blank, verdict=failure.verdict, max_score=Fraction(0), tests=(failure,))
        outcome = scorer.score()
        blank = replace(
            blank, verdict=outcome.verdict, score=outcome.score, groups=scorer.group_results(results)
        )
    judged = tuple(results[test.name] for test in tests if test.name in results)
    return replace(blank, tests=judged, not_run=len(tests) - len(judged))
