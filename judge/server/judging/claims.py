"""A worker's hold on a judgement or hack.

Every change of hands raises `attempt` under the contest's lock, and every write names the attempt that it
belongs to. So a worker that was given up for dead, and wakes, finds that it can write nothing.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from uuid import UUID, uuid4

from django.db.models import QuerySet
from django.utils import timezone

from judge.model import Frozen
from judge.server.models import (
    Change,
    Changes,
    Contest,
    ExtraTest,
    Hack,
    Job,
    Judgement,
    ProblemVersion,
    Submission,
    Worker,
    changing,
)
from judge.server.queue.dispatching import dispatch_on_commit

Work = Judgement | Hack


class Superseded(Exception):
    """The work is no longer this worker's: it was taken over, or cancelled."""


class Claim(Frozen):
    work: Work
    submission: Submission  # of a hack: its target
    version: ProblemVersion
    late_tests: frozenset[int]  # the keys of the extra tests that this work must not meet

    def row(self) -> QuerySet[Any]:
        """The work's row, for as long as the claim holds."""
        return _held(self.work)


def find_job(ticket: UUID) -> Job | None:
    return Job.objects.select_related("judgement__submission", "hack__target").filter(ticket=ticket).first()


def submission_of(work: Work) -> Submission:
    return work.submission if isinstance(work, Judgement) else work.target


def claim(job: Job, worker: Worker) -> Claim:
    """Raises Superseded. May be repeated, if it is not known whether it went through."""
    work, submission = job.work, submission_of(job.work)
    with changing(submission.contest_id) as changes:
        versions = ProblemVersion.objects.select_related("problem").filter(problem=submission.problem_id)
        version = versions.latest("number")
        late = _late_tests(changes.contest, work) if version.number > 1 else {}
        if version.number in late.values():
            version = versions.exclude(number__in=late.values()).latest("number")
        fields: dict[str, Any] = {"state": work.State.RUNNING, "attempt": work.attempt + 1, "worker": worker}
        offered = type(work).objects.filter(pk=work.pk, job__ticket=job.ticket)
        waiting = offered.filter(state=work.State.QUEUED, attempt=work.attempt)
        extra = {"version": version, "started": timezone.now()} if isinstance(work, Judgement) else {}
        is_mine = waiting.update(**fields, **extra) or offered.filter(**fields).update(**fields, **extra)
        if is_mine:
            _log(changes, work)
    if not is_mine:
        if not work.is_pending:
            Job.objects.filter(ticket=job.ticket).delete()
        raise Superseded
    for name, value in (fields | extra).items():
        setattr(work, name, value)
    return Claim(work, submission, version, frozenset(late))


def _late_tests(contest: Contest, work: Work) -> dict[int, int]:
    """Hacks made after the end reach a scored submission only in an organiser's rejudge.

    Gives the number of the version that each such test began, by its key.
    """
    if isinstance(work, Hack) or contest.end is None or work.submission.received >= contest.end:
        return {}
    if work.rejudge and not work.rejudge.automatic:
        return {}
    late = ExtraTest.objects.filter(problem=work.submission.problem_id, hack__received__gte=contest.end)
    return dict(late.values_list("pk", "since_version"))


@contextmanager
def finishing(held: Claim, **fields: Any) -> Iterator[Changes]:
    """Writes the outcome, in one transaction with whatever follows from it. Raises Superseded."""
    with changing(held.submission.contest_id) as changes:
        if not held.row().update(**fields):
            raise Superseded
        _job_of(held.work).delete()
        _log(changes, held.work)
        yield changes


def release(work: Work, **job_fields: Any) -> bool:
    """Puts running work back on the queue, in its old place. False if it has moved on meanwhile."""
    with changing(submission_of(work).contest_id) as changes:
        progress = {"stage": "", "progress": []} if isinstance(work, Judgement) else {}
        if not _held(work).update(state=work.State.QUEUED, **progress):
            return False
        _job_of(work).update(ticket=uuid4(), pool="", **job_fields)
        _log(changes, work)
        dispatch_on_commit(list(_job_of(work)))
    return True


def _held(work: Work) -> QuerySet[Any]:
    return type(work).objects.filter(pk=work.pk, state=work.State.RUNNING, attempt=work.attempt)


def _job_of(work: Work) -> QuerySet[Job]:
    return Job.objects.filter(**{"judgement" if isinstance(work, Judgement) else "hack": work.pk})


def _log(changes: Changes, work: Work) -> None:
    if isinstance(work, Hack):
        changes.add(Change.HACK, work.pk)
    elif work.current:  # a rejudge changes nothing until it is applied
        changes.add(Change.JUDGEMENT, work.pk)
