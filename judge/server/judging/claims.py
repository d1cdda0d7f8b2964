"""A claim is one worker's right to do a job and to record its result.

Claiming a job raises its `attempt`, and every later write matches on that number. So if a paused worker's
job is given to another worker, the paused one can write nothing when it wakes.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from django.utils import timezone

from judge.model import Frozen
from judge.server.models import (
    Changes,
    Contest,
    ExtraTest,
    Hack,
    Judgement,
    Problem,
    ProblemVersion,
    Submission,
    Worker,
    changing,
)
from judge.server.models.rows import row_where, row_with_id
from judge.server.queue.jobs import Job, log_change, submission_of, unchanged


class Superseded(Exception):
    """The job is no longer this worker's: it was given to another, or cancelled."""


class Claim(Frozen):
    job: Job
    submission: Submission  # for a hack, its target
    version: ProblemVersion
    late_tests: frozenset[int]  # the ids of the extra tests that this job must leave out

    def row(self) -> QuerySet[Any]:
        """Matches the job's row for as long as the claim holds."""
        return unchanged(self.job)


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
    with changing(submission.contest_id) as changes:
        problem = row_with_id(Problem, submission.problem_id)
        version = row_with_id(ProblemVersion, problem.version_id)
        late = _late_tests(changes.contest, job) if version.number > 1 else {}
        if version.number in late.values():
            version = problem.versions.exclude(number__in=late.values()).latest("number")
        version.problem = problem
        mine: dict[str, Any] = {"state": job.State.RUNNING, "attempt": job.attempt + 1, "worker": worker}
        started = {"version": version, "started": timezone.now()} if isinstance(job, Judgement) else {}
        fields = mine | started
        row = type(job).objects.filter(pk=job.pk, ticket=job.ticket)
        waiting = row.filter(state=job.State.QUEUED, attempt=job.attempt)
        if not (waiting.update(**fields) or row.filter(**mine).update(**fields)):
            raise Superseded
        log_change(changes, job)
    for name, value in fields.items():
        setattr(job, name, value)
    return Claim(job, submission, version, frozenset(late))


def _late_tests(contest: Contest, job: Job) -> dict[int, int]:
    """The tests from hacks made after the contest's end, if this job must leave them out.

    A scored submission is judged on them only in an organiser's rejudge. The result maps each test's id to
    the number of the version that added it.
    """
    if isinstance(job, Hack) or contest.end is None or job.submission.received >= contest.end:
        return {}
    if job.rejudge and not job.rejudge.automatic:
        return {}
    late = ExtraTest.objects.filter(problem=job.submission.problem_id, hack__received__gte=contest.end)
    return dict(late.values_list("pk", "since_version"))


@contextmanager
def finishing(held: Claim, **fields: Any) -> Iterator[Changes]:
    """Writes the job's result, or raises Superseded. The `with` block runs in the same transaction."""
    with changing(held.submission.contest_id) as changes:
        if not held.row().update(ticket=None, pool="", **fields):
            raise Superseded
        log_change(changes, held.job)
        yield changes
