"""Puts jobs into the queue. A job is a judgement or a hack.

A job and its entry in the queue are written in one transaction, so both are stored or neither is.
"""

import random
import time
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any
from uuid import uuid4

from django.db.models import Max, QuerySet

from judge.server.models import Change, Changes, Hack, Judgement, Package, Submission, changing
from judge.server.models.rows import execute, insert_row
from judge.server.queue import engine
from judge.server.queue.pools import Pool, live_pools

Job = Judgement | Hack

# A job's priority is the second at which it is due. One user's jobs fall due this far apart, so other
# people's jobs run between them, and yet no job waits for ever.
FAIR_SPACING_S = 20
REJUDGE_PRIORITY = 2**31 - 1  # the last that DBOS allows
_EPOCH_S = 1_700_000_000

# The priority of a user's last submission of a kind, unless it has been judged. Every submission asks this
# while it holds the contest's lock, and the ORM would take far longer.
_LAST_DUE = """
SELECT MAX(priority) FROM server_judgement WHERE current AND finished IS NULL AND submission_id = (
    SELECT id FROM server_submission WHERE user_id = %s AND kind = %s AND id < %s ORDER BY id DESC LIMIT 1
)
"""


def enqueue_judgement(submission: Submission) -> None:
    """Stores a new submission's first judgement. Call it in the transaction that stores the submission."""
    [last_due] = execute(_LAST_DUE, submission.user_id, submission.kind, submission.pk)
    _enqueue_new(Judgement(submission=submission), last_due)


def enqueue_hack(hack: Hack) -> Hack:
    """Stores a new hack. Call it in a transaction."""
    pending = Hack.objects.filter(hacker=hack.hacker_id, state__in=(Hack.State.QUEUED, Hack.State.RUNNING))
    _enqueue_new(hack, pending.aggregate(last=Max("priority"))["last"])
    return hack


def _enqueue_new(job: Job, last_due: int | None) -> None:
    submission, now = submission_of(job), max(1, int(time.time()) - _EPOCH_S)
    job.priority = now if last_due is None else max(now, last_due + FAIR_SPACING_S)
    job.needs = needs_of(submission.language, _tool_languages(submission.task.version.package_id))
    for name, value in new_entry(job.needs, job.priority, live_pools()).items():
        setattr(job, name, value)
    insert_row(job)


def enqueue_rejudged(rejudge_id: int, submissions: QuerySet[Submission], first: int | None = None) -> None:
    """Stores a judgement of each submission, to run after all other jobs. `first` is a submission's id.

    Making thousands of entries would hold the contest's lock too long, so `upkeep` makes them afterwards.
    """
    rows = set(submissions.values_list("pk", "language", "task__version__package"))
    judgements = [
        Judgement(
            submission_id=pk,
            rejudge_id=rejudge_id,
            current=False,
            needs=needs_of(language, _tool_languages(package)),
            priority=REJUDGE_PRIORITY,
        )
        for pk, language, package in sorted(rows, key=lambda row: (row[0] != first, row[0]))
    ]
    Judgement.objects.bulk_create(judgements, batch_size=500)


def requeue(job: Job, needs: str | None = None) -> bool:
    """Puts a job back in its old place in the order, with a new ticket.

    Returns False if the job has changed hands or ended since it was read.
    """
    needs, submission = needs or job.needs, submission_of(job)
    with changing(submission.contest_id, submission.problem_id) as changes:
        row = type(job).objects.filter(**unchanged(job), ticket=job.ticket)
        progress = {"stage": "", "progress": []} if isinstance(job, Judgement) else {}
        if not row.select_for_update(no_key=True).exists():
            return False
        row.update(
            state=job.State.QUEUED, needs=needs, **progress, **new_entry(needs, job.priority, live_pools())
        )
        log_change(changes, job)
    return True


def new_entry(needs: str, priority: int, pools: Sequence[Pool]) -> dict[str, Any]:
    """Adds an entry to the queue of a pool that can take the job, and returns the job's new fields.

    If no pool can, the job gets no ticket, and `upkeep` gives it one when a suitable worker starts.
    """
    pool = choose_pool(needs, pools)
    if pool is None:
        return {"ticket": None, "pool": ""}
    ticket = uuid4()
    engine.add_entry(ticket, pool.name, priority)
    return {"ticket": ticket, "pool": pool.name}


def choose_pool(needs: str, pools: Sequence[Pool]) -> Pool | None:
    """Picks at random among those that can take the job, in proportion to their slots."""
    able = [pool for pool in pools if pool.takes(needs)]
    return random.choices(able, [pool.slots for pool in able])[0] if able else None


def jobs_in(*states: str) -> list[QuerySet[Any]]:
    """One query for the judgements in these states, and one for the hacks."""
    return [table.objects.filter(state__in=states) for table in (Judgement, Hack)]


def unchanged(job: Job) -> dict[str, Any]:
    """The values that the job's row has for as long as the job neither ends nor changes hands."""
    return {"id": job.pk, "state": job.state, "attempt": job.attempt}


def submission_of(job: Job) -> Submission:
    return job.submission if isinstance(job, Judgement) else job.target


def log_change(changes: Changes, job: Job) -> None:
    if isinstance(job, Hack):
        changes.add(Change.HACK, job.pk)
    elif job.current:  # a rejudge changes nothing until it is applied
        changes.add(Change.JUDGEMENT, job.pk)


def needs_of(language: str, tools: Iterable[str]) -> str:
    """The `needs` field for a submission in `language`, whose package runs programs in `tools`."""
    return " ".join(sorted({language, *tools}))


@cache
def _tool_languages(sha256: str) -> tuple[str, ...]:
    return tuple(Package.objects.get(pk=sha256).languages)
