"""Puts work on the queue. The job is stored first, so whatever fails after that, a sweep finds it."""

import time
from collections.abc import Iterable
from functools import cache

from django.db import connection
from django.db.models import Q, QuerySet

from judge.server.models import Hack, Job, Judgement, Package, Submission
from judge.server.queue.dispatching import dispatch_on_commit

# A live job's priority is the second at which it is due. A user's jobs fall due this far apart, so a
# flood takes turns with everyone else's work, and yet no job waits for ever.
FAIR_SPACING_S = 20
REJUDGE_PRIORITY = 2**31 - 1  # the last that DBOS has
_EPOCH_S = 1_700_000_000
_DISPATCHED_WITH_A_REJUDGE = 20  # the rest are left to the sweeps, so that the organiser need not wait

QUEUED = Q(judgement__state=Judgement.State.QUEUED) | Q(hack__state=Hack.State.QUEUED)


def enqueue_judgement(judgement: Judgement) -> None:
    """Best called in the transaction that saves it."""
    submission = judgement.submission
    if not judgement.current:
        enqueue_rejudged(Judgement.objects.filter(pk=judgement.pk))
        return
    kind = Job.Kind.TRIAL if submission.kind == Submission.Kind.TRIAL else Job.Kind.SUBMISSION
    _enqueue_live(Job(kind=kind, judgement=judgement, user_id=submission.user_id), submission)


def enqueue_hack(hack: Hack) -> None:
    """Best called in the transaction that saves it."""
    _enqueue_live(Job(kind=Job.Kind.HACK, hack=hack, user_id=hack.hacker_id), hack.target)


def enqueue_rejudged(judgements: QuerySet[Judgement]) -> None:
    """They run in this order, after all live work."""
    rows = judgements.values_list(
        "pk", "submission__user", "submission__language", "submission__problem__version__package"
    )
    jobs = [
        Job(
            kind=Job.Kind.REJUDGE,
            judgement_id=pk,
            user_id=user,
            needs=needs_of(language, _tool_languages(package)),
            priority=REJUDGE_PRIORITY,
        )
        for pk, user, language, package in rows
    ]
    Job.objects.bulk_create(jobs, batch_size=1000, ignore_conflicts=True)
    dispatch_on_commit(jobs[:_DISPATCHED_WITH_A_REJUDGE])


def _enqueue_live(job: Job, submission: Submission) -> None:
    with connection.cursor() as cursor:  # building the query would cost more than running it
        cursor.execute(
            "SELECT MAX(priority) FROM server_job WHERE user_id = %s AND kind = %s", [job.user_id, job.kind]
        )
        [latest] = cursor.fetchone()
    now = max(1, int(time.time()) - _EPOCH_S)
    job.priority = now if latest is None else max(now, latest + FAIR_SPACING_S)
    job.needs = needs_of(submission.language, _tool_languages(submission.problem.latest.package_id))
    Job.objects.bulk_create([job], ignore_conflicts=True)  # a sweep may have been quicker
    dispatch_on_commit([job])


@cache
def _tool_languages(sha256: str) -> tuple[str, ...]:
    return tuple(Package.objects.get(pk=sha256).languages)


def needs_of(language: str, tools: Iterable[str]) -> str:
    """As `Job.needs` holds them."""
    return " ".join(sorted({language, *tools}))
