"""How the queue and its workers are doing, as data for the organisers' pages and for monitoring."""

from collections import Counter
from datetime import datetime, timedelta
from typing import Literal

from django.db.models import Count, DurationField, ExpressionWrapper, F, Min
from django.db.models.functions import Now
from django.utils import timezone

from judge.model import Frozen
from judge.server.models import Contest, Hack, Judgement, Submission, Worker
from judge.server.queue.jobs import REJUDGE_PRIORITY, Job, jobs_in, submission_of
from judge.server.queue.pools import LOST_AFTER_S, Pool, live_pools, missing_languages

# Above this ratio, a solution that uses three quarters of its limit on one machine
# may exceed it on another.
MAX_SPEED_RATIO = 4 / 3
_LISTED_JOBS = 100
_GONE_WORKERS_LISTED_FOR = timedelta(hours=1)

WorkerState = Literal["idle", "busy", "stopping", "stopped", "lost"]
JobKind = Literal["submission", "trial", "hack", "rejudge"]
Reason = Literal["", "no-worker", "no-language"]


class WorkerStatus(Frozen):
    worker: Worker
    state: WorkerState
    running: int
    seen_s_ago: float
    slowdown: float | None  # its calibration time divided by that of the fastest live worker

    @property
    def is_alive(self) -> bool:
        return self.state not in ("stopped", "lost")


class JobStatus(Frozen):
    kind: JobKind
    submission_id: int  # for a hack, that of its target
    user: str
    problem: str
    waited_s: float
    worker: str  # empty while it waits
    attempts: int
    reason: Reason  # why no worker can take it; empty if one can
    missing: tuple[str, ...]  # the languages that the best suited worker lacks


class QueueStatus(Frozen):
    waiting: int
    running: int
    blocked: int  # of those waiting, the ones that no worker can take
    oldest_wait_s: float  # not counting rejudges
    jobs: tuple[JobStatus, ...]  # the first few: running ones, then those next in turn
    workers: tuple[WorkerStatus, ...]
    speed_ratio: float  # the slowest live worker's calibration time divided by the fastest's

    @property
    def speeds_differ(self) -> bool:
        """Whether a verdict might depend on the worker."""
        return self.speed_ratio > MAX_SPEED_RATIO


def queue_status(listed_jobs: int = _LISTED_JOBS, contest: Contest | None = None) -> QueueStatus:
    """The counts are of the whole site. With `contest`, only that contest's jobs are listed."""
    pools, workers, now = live_pools(), worker_statuses(), timezone.now()
    by_needs: Counter[str] = Counter()
    listed: list[Job] = []
    oldest = now
    for pending, submission, since in zip(
        jobs_in("queued", "running"), ("submission", "target"), ("queued", "received"), strict=True
    ):
        waiting = pending.filter(state="queued")
        by_needs.update(dict(waiting.values_list("needs").annotate(Count("pk"))))
        urgent = waiting.filter(priority__lt=REJUDGE_PRIORITY)
        oldest = min(oldest, urgent.aggregate(since=Min(since, default=now))["since"])
        rows = pending.select_related("worker", f"{submission}__task", f"{submission}__user")
        rows = rows.filter(**{f"{submission}__contest": contest}) if contest else rows
        rows = rows.defer("input") if rows.model is Hack else rows.defer("submission__input")
        listed += rows.order_by("-state", "priority", "pk")[:listed_jobs]  # "running" sorts after "queued"
    listed.sort(key=lambda job: (job.state == "queued", job.priority))
    return QueueStatus(
        waiting=sum(by_needs.values()),
        running=sum(each.count() for each in jobs_in("running")),
        blocked=sum(count for needs, count in by_needs.items() if _obstacle(needs, pools)[0]),
        oldest_wait_s=(now - oldest).total_seconds(),
        jobs=tuple(_job_status(job, pools, now) for job in listed[:listed_jobs]),
        workers=workers,
        speed_ratio=max((each.slowdown or 1 for each in workers if each.is_alive), default=1),
    )


def worker_statuses() -> tuple[WorkerStatus, ...]:
    """Live workers first, then those that stopped or were lost in the last hour."""
    loads = Counter(pk for running in jobs_in("running") for pk in running.values_list("worker", flat=True))
    recent = Worker.objects.filter(heartbeat__gt=Now() - _GONE_WORKERS_LISTED_FOR).annotate(
        silence=ExpressionWrapper(Now() - F("heartbeat"), DurationField())
    )
    rows = [(row, max(0.0, row.silence.total_seconds())) for row in recent.order_by("name")]
    times_s = [row.calibration_s for row, silence_s in rows if not row.stopped and silence_s < LOST_AFTER_S]
    fastest_s = min(filter(None, times_s), default=None)
    statuses = (
        WorkerStatus(
            worker=row,
            state=_state(row, silence_s, loads[row.pk]),
            running=loads[row.pk],
            seen_s_ago=silence_s,
            slowdown=row.calibration_s / fastest_s if row.calibration_s and fastest_s else None,
        )
        for row, silence_s in rows
    )
    return tuple(sorted(statuses, key=lambda each: not each.is_alive))


def _state(worker: Worker, silence_s: float, running: int) -> WorkerState:
    if worker.stopped:
        return "stopped"
    if silence_s >= LOST_AFTER_S:
        return "lost"
    if worker.stopping:
        return "stopping"
    return "busy" if running else "idle"


def _obstacle(needs: str, pools: list[Pool]) -> tuple[Reason, tuple[str, ...]]:
    if not pools:
        return "no-worker", ()
    missing = missing_languages(needs, pools)
    return "no-language" if missing else "", missing


def _kind_of(job: Job) -> JobKind:
    if isinstance(job, Hack):
        return "hack"
    if job.rejudge_id:
        return "rejudge"
    return "trial" if job.submission.kind == Submission.Kind.TRIAL else "submission"


def _job_status(job: Job, pools: list[Pool], now: datetime) -> JobStatus:
    submission = submission_of(job)
    is_running = job.state == job.State.RUNNING
    reason, missing = ("", ()) if is_running else _obstacle(job.needs, pools)
    return JobStatus(
        kind=_kind_of(job),
        submission_id=submission.pk,
        user=(job.hacker if isinstance(job, Hack) else submission.user).username,
        problem=submission.task.name,
        waited_s=(now - (job.queued if isinstance(job, Judgement) else job.received)).total_seconds(),
        worker=job.worker.name if is_running and job.worker else "",
        attempts=job.attempt,
        reason=reason,
        missing=missing,
    )
