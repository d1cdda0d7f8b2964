"""How the queue and its workers are doing, as data for the organisers' pages and for monitoring."""

from collections import Counter
from datetime import datetime, timedelta
from typing import Literal

from django.db.models import Count, DurationField, ExpressionWrapper, F, Min
from django.db.models.functions import Coalesce, Now
from django.utils import timezone

from judge.model import Frozen
from judge.server.judging.claims import submission_of
from judge.server.models import Hack, Job, Judgement, Worker
from judge.server.queue.jobs import QUEUED
from judge.server.queue.pools import LOST_AFTER_S, Pool, live_pools

# Past this, a solution that uses three quarters of its limit on one machine may exceed it on another.
MAX_SPEED_RATIO = 4 / 3
_LISTED_JOBS = 100
_GONE_WORKERS_LISTED_FOR = timedelta(hours=1)

WorkerState = Literal["idle", "busy", "stopping", "stopped", "lost"]
Reason = Literal["", "no-worker", "no-language"]


class WorkerStatus(Frozen):
    name: str
    host: str
    state: WorkerState
    slots: int
    running: int
    languages: tuple[str, ...]
    sandbox: str
    version: str
    seen_s_ago: float
    calibration_s: float | None
    slowdown: float | None  # its calibration time over that of the fastest live worker
    judged: int
    busy_s: float

    @property
    def is_alive(self) -> bool:
        return self.state not in ("stopped", "lost")


class JobStatus(Frozen):
    kind: str  # a Job.Kind
    submission_id: int  # of a hack: its target's
    user: str
    problem: str
    waited_s: float
    worker: str  # empty while it waits
    attempts: int
    reason: Reason  # why no worker can take it; empty if one can
    missing: tuple[str, ...]  # the languages that the best fitted worker lacks


class QueueStatus(Frozen):
    waiting: int
    running: int
    blocked: int  # of those waiting, the ones that no worker can take
    oldest_wait_s: float  # rejudges apart
    jobs: tuple[JobStatus, ...]  # the first few: running ones, then those next in turn
    workers: tuple[WorkerStatus, ...]
    speed_ratio: float  # the slowest live worker's calibration time over the fastest's

    @property
    def speeds_differ(self) -> bool:
        """Whether a verdict might depend on the worker."""
        return self.speed_ratio > MAX_SPEED_RATIO


def queue_status(listed_jobs: int = _LISTED_JOBS) -> QueueStatus:
    pools, workers, now = live_pools(), worker_statuses(), timezone.now()
    waiting = Job.objects.filter(QUEUED)
    by_needs: dict[str, int] = dict(waiting.values_list("needs").annotate(Count("pk")))
    live = waiting.exclude(kind=Job.Kind.REJUDGE)
    oldest = live.aggregate(since=Min(Coalesce("judgement__queued", "hack__received")))["since"]
    jobs = Job.objects.select_related(
        "user", "judgement__submission__problem", "judgement__worker", "hack__target__problem", "hack__worker"
    ).defer("hack__input", "judgement__submission__input")
    running = jobs.exclude(QUEUED)
    listed = [*running[:listed_jobs], *jobs.filter(QUEUED).order_by("priority", "pk")[:listed_jobs]]
    return QueueStatus(
        waiting=sum(by_needs.values()),
        running=running.count(),
        blocked=sum(count for needs, count in by_needs.items() if _obstacle(needs, pools)[0]),
        oldest_wait_s=(now - (oldest or now)).total_seconds(),
        jobs=tuple(_job_status(job, pools, now) for job in listed[:listed_jobs]),
        workers=workers,
        speed_ratio=max((each.slowdown or 1 for each in workers if each.is_alive), default=1),
    )


def worker_statuses() -> tuple[WorkerStatus, ...]:
    """Live workers first, then those that went lately."""
    loads = Counter(Judgement.objects.filter(state=Judgement.State.RUNNING).values_list("worker", flat=True))
    loads.update(Hack.objects.filter(state=Hack.State.RUNNING).values_list("worker", flat=True))
    recent = Worker.objects.filter(heartbeat__gt=Now() - _GONE_WORKERS_LISTED_FOR).annotate(
        silence=ExpressionWrapper(Now() - F("heartbeat"), DurationField())
    )
    rows = [(row, max(0.0, row.silence.total_seconds())) for row in recent.order_by("name")]
    times_s = [row.calibration_s for row, silence_s in rows if not row.stopped and silence_s < LOST_AFTER_S]
    fastest_s = min(filter(None, times_s), default=None)
    statuses = (
        WorkerStatus(
            name=row.name,
            host=row.host,
            state=_state(row, silence_s, loads[row.pk]),
            slots=row.slots,
            running=loads[row.pk],
            languages=tuple(row.languages),
            sandbox=row.sandbox,
            version=row.version,
            seen_s_ago=silence_s,
            calibration_s=row.calibration_s,
            slowdown=row.calibration_s / fastest_s if row.calibration_s and fastest_s else None,
            judged=row.judged,
            busy_s=row.busy_s,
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
    missing = min((tuple(sorted(set(needs.split()) - pool.languages)) for pool in pools), key=len)
    return "no-language" if missing else "", missing


def _job_status(job: Job, pools: list[Pool], now: datetime) -> JobStatus:
    work = job.work
    submission = submission_of(work)
    is_running = work.state == work.State.RUNNING
    reason, missing = ("", ()) if is_running else _obstacle(job.needs, pools)
    return JobStatus(
        kind=job.kind,
        submission_id=submission.pk,
        user=job.user.username,
        problem=submission.problem.name,
        waited_s=(now - (work.queued if isinstance(work, Judgement) else work.received)).total_seconds(),
        worker=work.worker.name if is_running and work.worker else "",
        attempts=work.attempt,
        reason=reason,
        missing=missing,
    )
