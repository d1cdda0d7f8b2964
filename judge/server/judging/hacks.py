"""Tries a hack, and turns a successful one into a test."""

from django.db.models import Q
from django.utils import timezone

from judge.checking import validate_input
from judge.errors import JudgeError
from judge.grading import Judge, Options
from judge.model import Frozen, Problem, Program, Verdict
from judge.server.judging.claims import Claim, finishing
from judge.server.judging.rejudging import add_rejudge, judge_again
from judge.server.models import (
    Change,
    Changes,
    ExtraTest,
    Hack,
    Judgement,
    ProblemVersion,
    Rejudge,
    Submission,
    Task,
    lock_problems,
    log_in_archive,
)
from judge.server.notices import notify_of_hack
from judge.server.problems.editing import archive_task
from judge.server.problems.versions import add_version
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
        if outcome.state is Hack.State.SUCCEEDED:
            notify_of_hack(held.job)
            _add_test(changes, held.job, held.version)


def _add_test(changes: Changes, hack: Hack, tried_on: ProblemVersion) -> None:
    """Adds the input as a test where the hack was made, and in the archive. No other contest gets it."""
    lock_problems([tried_on.problem_id])
    contest = changes.contest
    task = contest.tasks.select_related("version").get(pk=hack.task_id)
    if _has_input(task, hack):
        return
    test = ExtraTest.objects.create(problem_id=task.problem_id, hack=hack, input=hack.input)
    old_version_id = task.version_id
    _move(task, _with_test(task.version, test, tried_on), hack)
    changes.add(Change.TASK, task.pk)
    if contest.is_archive or not contest.public:
        return
    listed = archive_task(task.problem_id)
    if listed.version.package_id == task.version.package_id and not _has_input(listed, hack):
        is_same = listed.version_id == old_version_id
        _move(listed, task.version if is_same else _with_test(listed.version, test, tried_on), hack)
        log_in_archive(Change.TASK, [listed.pk])


def _has_input(task: Task, hack: Hack) -> bool:
    same = ExtraTest.objects.filter(pk__in=task.version.extra_test_ids, input=hack.input)
    closes = task.contest.closes
    if closes and hack.received < closes:  # a test from a hack after the end does not apply to everyone
        same = same.exclude(hack__received__gte=closes)
    return same.exists()


def _with_test(version: ProblemVersion, test: ExtraTest, tried_on: ProblemVersion) -> ProblemVersion:
    version.extra_test_ids = [*version.extra_test_ids, test.pk]
    version.test_count += 1
    if version.package_id != tried_on.package_id:
        version.refused_tests = None
    return add_version(version)


def _move(task: Task, version: ProblemVersion, hack: Hack) -> None:
    """Pins the version. Rejudges each result that its new test could lower, and those still being judged."""
    task.version = version
    task.save(update_fields=["version"])
    has_points = Q(state=Judgement.State.DONE) & (Q(verdict=Verdict.AC) | ~Q(score_text="0"))
    at_stake = Judgement.objects.filter(has_points | Q(state=Judgement.State.RUNNING), submission__task=task)
    judge_again(at_stake.filter(rejudge__state=Rejudge.State.OPEN, rejudge__automatic=False))
    ids = at_stake.filter(current=True).values("submission")
    submissions = task.submissions.filter(Q(pk__in=ids) | Q(pk=hack.target_id), kind=Submission.Kind.SOLUTION)
    closes = task.contest.closes
    if closes and hack.received >= closes:  # only an organiser may change the final standings
        submissions = submissions.filter(received__gte=closes)
    if submissions.exists():
        add_rejudge(task.contest, submissions, author=None, reason=f"Hack {hack.pk}", hack=hack)
