"""Hands stored jobs to the queue. Whatever is missed here, a worker's next sweep hands over."""

import logging
import random
import threading
import time
from collections import defaultdict
from collections.abc import Iterable, Sequence
from queue import SimpleQueue
from uuid import uuid4

from django.db import connection, transaction

from judge.server.models import Job
from judge.server.outages import first_line
from judge.server.queue import engine
from judge.server.queue.pools import Pool, live_pools

# In a burst, a web process hands over only this much, and keeps its CPU for acknowledging submissions.
_COURIER_BATCH = 4
_COURIER_PAUSE_S = 0.2

log = logging.getLogger(__name__)
_has_courier = threading.Event()
_outbox: SimpleQueue[Sequence[Job]] = SimpleQueue()


def start_courier() -> None:
    """For a web process: from now on, no request waits for the queue."""
    engine.client()
    if not _has_courier.is_set():
        _has_courier.set()
        threading.Thread(target=_carry, name="courier", daemon=True).start()


def dispatch_on_commit(jobs: Sequence[Job]) -> None:
    transaction.on_commit(lambda: _outbox.put(jobs) if _has_courier.is_set() else _try_dispatch(jobs))


def dispatch(jobs: Iterable[Job], pools: Sequence[Pool]) -> None:
    """Gives each job to one of the pools that can take it, if any, out of any queue that it was in."""
    sent = defaultdict(list)
    for job in jobs:
        able = [pool for pool in pools if pool.takes(job.needs)]
        if not able:
            continue
        [pool] = random.choices(able, [each.slots for each in able])
        ticket = job.ticket
        if job.pool:
            ticket = uuid4()
            if not Job.objects.filter(ticket=job.ticket).update(ticket=ticket, pool=""):
                continue
        engine.enqueue(ticket, pool.name, job.priority)
        sent[pool.name].append(ticket)
    for name, tickets in sent.items():
        Job.objects.filter(ticket__in=tickets).update(pool=name)


def _carry() -> None:
    while True:
        _carry_once()
        time.sleep(_COURIER_PAUSE_S)


def _carry_once() -> None:
    jobs = list(_outbox.get())
    while not _outbox.empty():
        jobs += _outbox.get()
    _try_dispatch(sorted(jobs, key=lambda job: job.priority)[:_COURIER_BATCH])


def _try_dispatch(jobs: Sequence[Job]) -> None:
    try:
        dispatch(jobs, live_pools())
    except Exception as error:  # the work is stored, so its sender must not be told that it failed
        log.warning("The queue did not take a job, which a worker will offer it again: %s", first_line(error))
        connection.close()
