"""What DBOS leaves to the site: noticing lost workers, and moving jobs between pools.

Every function here is safe to repeat, and to run on several workers at once.
"""

import logging
import time
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from django.db import transaction
from django.db.models import Count, QuerySet

from judge.server.queue import engine
from judge.server.queue.jobs import REJUDGE_PRIORITY, choose_pool, jobs_in, new_entry, requeue
from judge.server.queue.pools import Pool, live_pools, live_workers

_JOBS_A_ROUND = 200
_ENTRIES_A_TRANSACTION = 10
_DELETED_AT_ONCE = 2000
_FINISHED = ["SUCCESS", "ERROR", "CANCELLED", "MAX_RECOVERY_ATTEMPTS_EXCEEDED"]
# A worker that was only paused still reports on the entries that it held, so they are kept this long.
_KEEP_ABANDONED_S = 24 * 3600

log = logging.getLogger(__name__)


def take_back_from_lost_workers() -> None:
    """Queues again the jobs that they were running, and those that they had reserved."""
    for running in jobs_in("running"):
        for job in running.exclude(worker__in=live_workers()):
            if requeue(job):
                holder = job.worker.name if job.worker else "a worker"
                log.warning("Took %s %s back from %s, which is gone", job._meta.model_name, job.pk, holder)
    held = engine.entries(status="PENDING")
    alive = set(live_workers().values_list("name", flat=True))
    _cancel_tickets([entry.workflow_id for entry in held if entry.executor_id not in alive])


def enqueue_unticketed() -> None:
    """Makes entries for rejudges, for jobs that no pool could take before, and for those of a backup."""
    pools = live_pools()
    for waiting in jobs_in("queued"):
        unticketed = waiting.filter(ticket=None)
        ids = list(_first_for(pools, unticketed, _JOBS_A_ROUND).values_list("pk", flat=True))
        for start in range(0, len(ids), _ENTRIES_A_TRANSACTION):
            started_s = time.monotonic()
            with transaction.atomic():
                batch = unticketed.filter(pk__in=ids[start : start + _ENTRIES_A_TRANSACTION])
                rows = batch.select_for_update(skip_locked=True, no_key=True).order_by("priority", "pk")
                for pk, needs, priority in rows.values_list("pk", "needs", "priority"):
                    waiting.filter(pk=pk).update(**new_entry(needs, priority, pools))
            time.sleep(min(0.1, time.monotonic() - started_s))  # on SQLite, this lets other writers in


def move_from_dead_pools() -> None:
    pools = live_pools()
    for waiting in jobs_in("queued"):
        _move(waiting.exclude(pool__in=["", *(pool.name for pool in pools)]), pools, _JOBS_A_ROUND)


def relieve_busy_pools(name: str) -> None:
    """If the named pool has idle slots, it takes its share of the jobs that wait in other pools."""
    pools = {pool.name: pool for pool in live_pools()}
    own = pools.pop(name, None)
    if own is None or not pools:
        return
    loads: Counter[str] = Counter()
    for pending in jobs_in("queued", "running"):
        loads.update(dict(pending.values_list("pool").annotate(Count("pk"))))
    if loads[own.name] >= own.slots:
        return
    for other in pools.values():
        if (excess := loads[other.name] - other.slots) > 0:
            share = min(_JOBS_A_ROUND, max(1, excess * own.slots // (own.slots + other.slots)))
            for waiting in jobs_in("queued"):
                share -= _move(waiting.filter(pool=other.name), [own], share)


def has_backlog(name: str) -> bool:
    """Whether more jobs wait in the pool than it has slots. Rejudges do not count: they must stay last."""
    slots = sum(pool.slots for pool in live_pools() if pool.name == name)
    urgent = (waiting.filter(pool=name, priority__lt=REJUDGE_PRIORITY) for waiting in jobs_in("queued"))
    return sum(each[: slots + 1].count() for each in urgent) > slots


def delete_old_entries() -> None:
    """Deletes the finished entries, and those that a lost worker took long ago."""
    long_ago_ms = (time.time() - _KEEP_ABANDONED_S) * 1000
    old = [entry for entry in engine.entries(status="PENDING") if (entry.updated_at or 0) < long_ago_ms]
    old += engine.entries(status=_FINISHED, limit=_DELETED_AT_ONCE)
    if tickets := [entry.workflow_id for entry in old]:
        with transaction.atomic(), engine.client() as queue:
            _cancel_tickets(tickets)  # an entry may have failed before it could start its job
            queue.delete_workflows(tickets)


def _cancel_tickets(tickets: Sequence[str]) -> None:
    """A waiting job that has one of these tickets gets a new one from `enqueue_unticketed`."""
    for waiting in jobs_in("queued"):
        for pk in waiting.filter(ticket__in=tickets).values_list("pk", flat=True):
            waiting.filter(pk=pk, ticket__in=tickets).update(ticket=None, pool="")


def _move(jobs: QuerySet[Any], pools: Sequence[Pool], count: int) -> int:
    """Moves up to `count` of the jobs to these pools, keeping their priority. Returns how many it moved."""
    needs = dict(_first_for(pools, jobs, count).values_list("ticket", "needs"))
    if not needs:
        return 0
    with transaction.atomic(), engine.client() as queue:
        locked = jobs.filter(ticket__in=needs).select_for_update(skip_locked=True, no_key=True)
        tickets = {str(ticket): needs[ticket] for ticket in locked.values_list("ticket", flat=True)}
        moves = defaultdict(list)
        # An entry that a worker has already reserved stays with that worker.
        for entry in engine.entries(workflow_ids=list(tickets), status="ENQUEUED") if tickets else ():
            if pool := choose_pool(tickets[entry.workflow_id], pools):
                moves[pool.name].append(entry.workflow_id)
        for name, moved in moves.items():
            queue.resume_workflows(moved, queue_name=name)
            jobs.filter(ticket__in=moved).update(pool=name)
    return sum(map(len, moves.values()))


def _first_for(pools: Sequence[Pool], jobs: QuerySet[Any], count: int) -> QuerySet[Any]:
    """The first `count` of the jobs that one of the pools can take."""
    kinds: Iterable[str] = jobs.values_list("needs", flat=True).distinct()
    possible = [needs for needs in kinds if any(pool.takes(needs) for pool in pools)]
    return jobs.filter(needs__in=possible).order_by("priority", "pk")[:count]
