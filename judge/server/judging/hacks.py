"""Tries a hack, and turns a successful one into a test."""

from django.db.models import Q
from django.utils import timezone

from judge.checking import validate_input
from judge.errors import JudgeError
from judge.grading import Judge, Options
from judge.model import Frozen, Problem, Program, Verdict
from judge.server.judging.claims import Claim, finishing
from judge.server.judging.rejudging import judge_again, start_rejudge
from judge.server.models import (
    Change,
    Changes,
    ExtraTest,
    Hack,
    Judgement,
    ProblemVersion,
    Rejudge,
    Submission,
)
from judge.server.models import Problem as StoredProblem
from judge.testdata import clean_text


class HackResult(Frozen):
    state: Hack.State
    message: str = ""
    verdict: str = ""


def try_hack(judge: Judge, problem: Problem, target: Program, input: bytes) -> HackResult:
    if not problem.validators:
        raise JudgeError(f"{problem.name} has no validator, so no input of a hack can be trusted")
    with judge.slots.take():
        validation = validate_input(judge.toolbox, problem, clean_text(input) if problem.text_data else input)
    if not validation.valid:
        return HackResult(Hack.State.INVALID, validation.message)
    result = judge.run(problem, target, Options(input=input))
    if result.verdict in (Verdict.JE, Verdict.CE):  # the target compiled before, so CE is the judge's fault
        return HackResult(Hack.State.ERROR, result.cause, Verdict.JE)
    state = Hack.State.FAILED if result.verdict is Verdict.AC else Hack.State.SUCCEEDED
    return HackResult(state, result.cause, result.verdict)


def record_hack(held: Claim, outcome: HackResult) -> None:
    assert isinstance(held.job, Hack)
    message = outcome.message.replace("\0", "\N{SYMBOL FOR NULL}")  # PostgreSQL's text cannot hold it
    with finishing(
        held, state=outcome.state, verdict=outcome.verdict, message=message, finished=timezone.now()
    ) as changes:
        if outcome.state is Hack.State.SUCCEEDED and _add_test(changes, held.job, held.version):
            _rejudge(changes, held.job)


def _add_test(changes: Changes, hack: Hack, tried_on: ProblemVersion) -> bool:
    """Adds the hack's input as a test, in a new version. Returns False if the input is a test already."""
    problem = StoredProblem.objects.get(pk=hack.problem_id)
    same, end = problem.extra_tests.filter(input=hack.input), changes.contest.end
    if end and hack.received < end:  # a test from a hack after the end does not apply to everyone
        same = same.exclude(hack__received__gte=end)
    if same.exists():
        return False
    version = problem.latest
    version.pk, version._state.adding = None, True  # saves a copy
    version.number += 1
    version.test_count += 1
    if version.package_id != tried_on.package_id:
        version.refused_tests = None
    version.created = timezone.now()
    version.save()
    ExtraTest.objects.create(problem=problem, since_version=version.number, hack=hack, input=hack.input)
    problem.version = version
    problem.save(update_fields=["version"])
    changes.add(Change.PROBLEM, problem.pk)
    return True


def _rejudge(changes: Changes, hack: Hack) -> None:
    """Rejudges every result that the new test could lower, and those still being judged without it."""
    has_points = Q(state=Judgement.State.DONE) & (Q(verdict=Verdict.AC) | ~Q(score_text="0"))
    at_stake = Judgement.objects.filter(
        has_points | Q(state=Judgement.State.RUNNING), submission__problem=hack.problem_id
    )
    judge_again(at_stake.filter(rejudge__state=Rejudge.State.OPEN, rejudge__automatic=False))
    ids = at_stake.filter(current=True).values("submission")
    submissions = Submission.objects.filter(
        Q(pk__in=ids) | Q(pk=hack.target_id), kind=Submission.Kind.SOLUTION
    )
    end = changes.contest.end
    if end and hack.received >= end:  # only an organiser may change the final standings
        submissions = submissions.filter(received__gte=end)
    if submissions.exists():
        start_rejudge(changes.contest, submissions, author=None, reason=f"Hack {hack.pk}", hack=hack)
