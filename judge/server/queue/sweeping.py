"""Mends what crashes leave behind. Every step is safe to repeat, and to run on several workers at once."""

import logging

from django.db.models import Count, QuerySet

from judge.server.judging.claims import Work, release
from judge.server.models import Hack, Job, Judgement, Worker
from judge.server.queue import engine
from judge.server.queue.dispatching import dispatch
from judge.server.queue.jobs import QUEUED, enqueue_hack, enqueue_judgement
from judge.server.queue.pools import Pool, live_pools, live_workers, pool_name

_BATCH = 200
_GLANCE = 16

log = logging.getLogger(__name__)


def take_back_from_lost_workers() -> None:
    alive = live_workers()
    orphans: list[Work] = [
        *Judgement.objects.filter(state=Judgement.State.RUNNING).exclude(worker__in=alive),
        *Hack.objects.filter(state=Hack.State.RUNNING).exclude(worker__in=alive),
    ]
    for work in orphans:
        if release(work):
            holder = work.worker.name if work.worker else "a worker"
            log.warning(
                "Took %s %s back from %s, which is gone", type(work).__name__.lower(), work.pk, holder
            )


def adopt_work_without_jobs() -> None:
    for judgement in Judgement.objects.filter(state=Judgement.State.QUEUED, job=None).order_by("pk")[:_BATCH]:
        enqueue_judgement(judgement)
    for hack in Hack.objects.filter(state=Hack.State.QUEUED, job=None).order_by("pk")[:_BATCH]:
        enqueue_hack(hack)


def dispatch_stranded_jobs() -> None:
    """Those that no queue has yet, and those in the queue of a pool that is gone."""
    pools = live_pools()
    stranded = Job.objects.exclude(pool__in=[pool.name for pool in pools])
    dispatch(_first_for(pools, stranded, _BATCH), pools)


def replace_void_tickets() -> None:
    """The next jobs' entries may be missing from the queue, or with a worker that died before its claim."""
    pools = live_pools()
    queued = Job.objects.filter(pool__in=[pool.name for pool in pools])
    # Most sweeps find nothing, so a glance comes first.
    if _with_void_tickets(_first_for(pools, queued, _GLANCE)):
        dispatch(_with_void_tickets(_first_for(pools, queued, _BATCH)), pools)


def _with_void_tickets(jobs: list[Job]) -> list[Job]:
    entries = engine.entries([job.ticket for job in jobs])
    alive = set(live_workers().values_list("name", flat=True))

    def will_run(job: Job) -> bool:
        entry = entries.get(job.ticket)
        if entry is None:
            return False
        if entry.status == "PENDING":
            return entry.executor_id in alive
        return entry.status == "ENQUEUED" and entry.queue_name == job.pool

    return [job for job in jobs if not will_run(job)]


def has_backlog(pool: str) -> bool:
    """Whether it has over two rounds of live work. Rejudges do not count, as they must stay behind."""
    slots = sum(each.slots for each in live_pools() if each.name == pool)
    return Job.objects.filter(pool=pool).exclude(kind=Job.Kind.REJUDGE)[2 * slots :].exists()


def relieve_busy_pools(worker: Worker) -> None:
    """If the worker's pool has idle slots, it takes its share of the jobs that wait in others."""
    pools = {pool.name: pool for pool in live_pools()}
    own = pools.pop(pool_name(worker), None)
    if own is None or not pools:
        return
    loads = dict(Job.objects.values_list("pool").annotate(Count("pk")))
    if loads.get(own.name, 0) >= own.slots:
        return
    for other in pools.values():
        if (excess := loads.get(other.name, 0) - other.slots) > 0:
            share = min(_BATCH, max(1, excess * own.slots // (own.slots + other.slots)))
            dispatch(_first_for([own], Job.objects.filter(pool=other.name), share), [own])


def _first_for(pools: list[Pool], jobs: QuerySet[Job], count: int) -> list[Job]:
    """The first of the waiting jobs that one of the pools can take."""
    kinds = jobs.values_list("needs", flat=True).distinct()
    possible = [needs for needs in kinds if any(pool.takes(needs) for pool in pools)]
    return list(jobs.filter(QUEUED, needs__in=possible).order_by("priority", "pk")[:count])
