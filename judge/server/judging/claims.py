"""A claim is one worker's right to do a job and to record its result.

Claiming a job raises its `attempt`, and every later write matches on that number. So if a paused worker's
job is given to another worker, the paused one can write nothing when it wakes.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from uuid import UUID

from django.utils import timezone

from judge.model import Frozen
from judge.server.models import (
    Changes,
    Contest,
    ExtraTest,
    Hack,
    Judgement,
    ProblemVersion,
    Submission,
    Task,
    Worker,
    changing,
)
from judge.server.models.rows import row_where, row_with_id, update_row
from judge.server.queue.jobs import Job, log_change, submission_of, unchanged


class Superseded(Exception):
    """The job is no longer this worker's: it was given to another, or cancelled."""


class Claim(Frozen):
    job: Job
    submission: Submission  # for a hack, its target
    task: Task
    version: ProblemVersion
    late_tests: frozenset[int]  # the ids of the extra tests that this job must leave out

    def write(self, **fields: object) -> bool:
        """Sets fields of the job. False if the claim no longer holds."""
        return update_row(type(self.job), unchanged(self.job), **fields)


def find_job(ticket: UUID) -> Job | None:
    """The waiting job that has this ticket, if there is one."""
    if judgement := row_where(Judgement, "ticket = %s", ticket.hex):
        judgement.submission = row_with_id(Submission, judgement.submission_id)
    job = judgement or Hack.objects.select_related("target").filter(ticket=ticket).first()
    return job if job and job.state == job.State.QUEUED else None


def claim(job: Job, worker: Worker) -> Claim:
    """Marks the job as running on the worker, or raises Superseded.

    It is safe to call again if the database's answer was lost.
    """
    submission = submission_of(job)
    with changing(submission.contest_id, submission.problem_id) as changes:
        if (task := row_where(Task, "id = %s", submission.task_id)) is None:
            raise Superseded  # its problem was deleted
        version = row_with_id(ProblemVersion, task.version_id)
        if late := _late_tests(changes.contest, job, version):
            version = _earlier_without(version, late) or version
        mine: dict[str, Any] = {
            "state": job.State.RUNNING,
            "attempt": job.attempt + 1,
            "worker_id": worker.pk,
        }
        started = {"version_id": version.pk, "started": timezone.now()} if isinstance(job, Judgement) else {}
        fields = mine | started
        waiting = unchanged(job) | {"state": job.State.QUEUED, "ticket": job.ticket}
        if not any(update_row(type(job), match, **fields) for match in (waiting, waiting | mine)):
            raise Superseded
        log_change(changes, job)
    for name, value in fields.items():
        setattr(job, name, value)
    return Claim(job, submission, task, version, late)


def _late_tests(contest: Contest, job: Job, version: ProblemVersion) -> frozenset[int]:
    """The ids of the tests from hacks made after the contest closed, if this job must leave them out.

    A scored submission is judged on them only in an organiser's rejudge.
    """
    closes = contest.closes
    if not version.extra_test_ids or isinstance(job, Hack) or not closes or job.submission.received >= closes:
        return frozenset()
    if job.rejudge and not job.rejudge.automatic:
        return frozenset()
    late = ExtraTest.objects.filter(pk__in=version.extra_test_ids, hack__received__gte=closes)
    return frozenset(late.values_list("pk", flat=True))


def _earlier_without(version: ProblemVersion, tests: frozenset[int]) -> ProblemVersion | None:
    """The version that differs only in lacking these tests, if there is one."""
    kept = [each for each in version.extra_test_ids if each not in tests]
    earlier = ProblemVersion.objects.filter(
        problem=version.problem_id, package=version.package_id, number__lt=version.number
    )
    return next((each for each in earlier.order_by("-number") if each.extra_test_ids == kept), None)


@contextmanager
def finishing(held: Claim, **fields: Any) -> Iterator[Changes]:
    """Writes the job's result, or raises Superseded. The `with` block runs in the same transaction."""
    with changing(held.submission.contest_id, held.submission.problem_id) as changes:
        if not held.write(ticket=None, pool="", **fields):
            raise Superseded
        log_change(changes, held.job)
        yield changes
