"""A worker takes jobs from its pool's queue, writes a heartbeat, and does the queue's upkeep."""

import logging
import secrets
import socket
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import wraps
from typing import Any
from uuid import UUID

from dbos import DBOS
from dbos import error as dbos_errors
from django.db import connection, transaction
from django.db.models import Q
from django.db.models.functions import Now
from sqlalchemy.exc import OperationalError

from judge import __version__, cache
from judge.errors import JudgeError, UsageError
from judge.grading import Judge
from judge.model import MIB
from judge.server.models import ARCHIVE, Task, Worker
from judge.server.outages import OUTAGE, first_line, limit_idle_transactions
from judge.server.problems.difficulty import update_estimates
from judge.server.problems.versions import load_version
from judge.server.queue import engine, upkeep
from judge.server.queue.jobs import jobs_in
from judge.server.queue.pools import LOST_AFTER_S, live_workers, pool_name
from judge.server.ratings import update_ratings
from judge.server.tallies import catch_up_archive
from judge.server.worker.calibration import calibrate, find_languages
from judge.server.worker.disturbances import TICK_S
from judge.server.worker.progress import WRITE_EVERY_S
from judge.server.worker.runner import JobRunner

_POLL_S = 0.1
_RESERVED_S = 0.4  # a worker reserves the jobs that it would do in this time, to last it between polls
_MOST_RESERVED_A_SLOT = 8
_BEAT_S = min(2.0, LOST_AFTER_S / 6)
_UPKEEP_S = min(1.0, _BEAT_S)
_DELETE_ENTRIES_S = 5
_PREPARE_S = 10
_PREPARED_AT_ONCE, _ARCHIVE_PREPARED_AT_ONCE = 30, 5
_CATCH_UP_S = 30
_RATE_S = 10
_ESTIMATE_S = 60
_CALIBRATE_AND_TRIM_S = 600
_DRAIN_S = 24 * 3600

log = logging.getLogger(__name__)


def _has_jobs() -> bool:
    return any(pending.exists() for pending in jobs_in("queued", "running"))


def jobs_to_reserve(slots: int, jobs_a_second: float, has_backlog: bool) -> int:
    """Few, as a reserved job goes before any newcomer, and may wait here while another worker is idle."""
    step = (slots + 1) // 2  # the number is stored whenever it changes, so it moves in steps
    steps = max(int(jobs_a_second * _RESERVED_S / step), has_backlog)
    return min(steps * step, _MOST_RESERVED_A_SLOT * slots)


class Service:
    """A running worker. A process can have only one, because DBOS keeps global state."""

    def __init__(self, judge: Judge, name: str | None = None) -> None:
        host = socket.gethostname()
        self._judge = judge
        self.row = Worker(
            name=f"{(name or host)[:80]}-{secrets.token_hex(3)}",
            host=host,
            version=__version__,
            sandbox=judge.level.value,
            slots=judge.slots.count,
            languages=find_languages(judge),
            calibration_s=calibrate(judge),
        )
        self._pool = pool_name(self.row)
        self._runner = JobRunner(judge, self.row)
        self._job_threads = ThreadPoolExecutor(self.row.slots, "job")  # each keeps one connection
        self._in_hand: set[UUID] = set()  # the tickets of the running and the reserved jobs
        self._prepared: set[int] = set()
        self._done, self._counted_from_s = 0, time.monotonic()
        self._reserved: int | None = None
        self._ended = threading.Event()
        self._last_beat_s = time.monotonic()
        self._trust_heartbeats_from_s = 0.0

    def start(self) -> None:
        """Raises UsageError if the database does not answer. Once started, a worker waits for it instead."""
        try:
            self._start()
        except (*OUTAGE, OperationalError) as error:
            raise UsageError(f"cannot use the site's database: {first_line(error)}") from None

    def _start(self) -> None:
        limit_idle_transactions(engine.IDLE_TRANSACTION_S)
        connection.close()
        engine.migrate_queue()
        DBOS(config=engine.worker_config(self.row.name))

        @DBOS.workflow(name=engine.WORKFLOW)
        def run_job(ticket: str) -> None:
            self._run(UUID(ticket))

        self._reserve(0)
        DBOS.listen_queues([self._pool])
        self.row.heartbeat = Now()
        self.row.save()
        self._last_beat_s = time.monotonic()
        self._repeat(self._beat, _BEAT_S)
        self._repeat(self._runner.disturbances.tick, TICK_S)
        DBOS.launch()
        self._repeat(self._runner.progress.write, WRITE_EVERY_S)
        self._repeat(self._upkeep, _UPKEEP_S)
        self._repeat(self._if_oldest(upkeep.delete_old_entries), _DELETE_ENTRIES_S)
        self._repeat(self._prepare, _PREPARE_S)
        # Readers catch up too. Doing it here keeps a visitor from finding a long backlog.
        self._repeat(self._if_oldest(catch_up_archive), _CATCH_UP_S, at_once=False)
        self._repeat(self._if_oldest(update_ratings), _RATE_S)
        self._repeat(self._if_oldest(update_estimates), _ESTIMATE_S, at_once=False)
        self._repeat(self._maintain, _CALIBRATE_AND_TRIM_S, at_once=False)
        connection.close()

    def drain(self) -> None:
        """Stops taking jobs, and waits for the running ones to finish."""
        self._runner.stop()
        self._try_update(stopping=True)
        DBOS.destroy(workflow_completion_timeout_sec=_DRAIN_S)

    def leave(self) -> None:
        """Marks the worker as stopped, so that other workers take over its unfinished jobs at once."""
        self._ended.set()
        self._try_update(stopped=Now(), **self._runner.totals)

    def _try_update(self, **fields: Any) -> None:
        # If the database is down, skip this write. Other workers will see that the heartbeat has stopped.
        with suppress(*OUTAGE):
            self._update(**fields)
        connection.close()

    def _update(self, **fields: Any) -> None:
        Worker.objects.filter(pk=self.row.pk).update(**fields)

    def _reserve(self, count: int) -> None:
        """Sets how many jobs each worker of the pool reserves, so that it can start the next one at once."""
        if count != self._reserved:
            with transaction.atomic(), engine.client() as queue:
                limit = self.row.slots + count
                queue.register_queue(self._pool, worker_concurrency=limit, polling_interval_sec=_POLL_S)
            self._reserved = count

    def _run(self, ticket: UUID) -> None:
        """Uses a thread of ours. DBOS has one for each reserved job, and none may queue a job."""
        self._in_hand.add(ticket)
        try:
            self._job_threads.submit(self._runner.run, ticket).result()
        finally:
            self._in_hand.discard(ticket)
        self._done += 1
        if len(self._in_hand) < self.row.slots:
            with suppress(dbos_errors.DBOSException):  # raised while DBOS shuts down
                DBOS.wake_queue(self._pool)  # so that it fetches more now, and not at its next poll

    def _jobs_a_second(self) -> float:
        """Since the last call."""
        done, from_s = self._done, self._counted_from_s
        self._done, self._counted_from_s = 0, time.monotonic()
        return done / (self._counted_from_s - from_s)

    def _beat(self) -> None:
        self._update(heartbeat=Now(), **self._runner.totals)
        now_s = time.monotonic()
        if now_s - self._last_beat_s > 3 * _BEAT_S:
            # The database may have been down. If so, every worker looks lost until its next heartbeat.
            self._trust_heartbeats_from_s = now_s + 3 * _BEAT_S
        self._last_beat_s = now_s

    def _is_oldest(self) -> bool:
        """The oldest live worker does most of the upkeep, so its cost does not grow with more workers."""
        oldest = live_workers().filter(stopping=False).order_by("pk").values_list("pk", flat=True).first()
        return bool(oldest == self.row.pk)

    def _upkeep(self) -> None:
        has_jobs = _has_jobs()
        has_backlog = has_jobs and upkeep.has_backlog(self._pool)
        self._reserve(jobs_to_reserve(self.row.slots, self._jobs_a_second(), has_backlog))
        if not has_jobs:
            return
        upkeep.relieve_busy_pools(self._pool)
        if not self._is_oldest():
            return
        if self._trust_heartbeats_from_s < time.monotonic() < self._last_beat_s + 3 * _BEAT_S:
            upkeep.take_back_from_lost_workers()
        upkeep.move_from_dead_pools()
        upkeep.enqueue_unticketed()

    def _if_oldest(self, duty: Callable[[], object]) -> Callable[[], None]:
        @wraps(duty)
        def do() -> None:
            if self._is_oldest():
                duty()
            connection.close()

        return do

    def _prepare(self) -> None:
        """Derives time limits and makes a coming contest's tests early, so that no contestant waits."""
        untimed = Q(version__time_limit_pending=True)
        tasks = Task.objects.exclude(version__in=self._prepared).select_related("version")
        in_contests = tasks.filter(Q(contest__start__gt=Now()) | untimed).exclude(contest__slug=ARCHIVE)
        # The soonest contest comes first. An archive can be huge, so it gets a little idle time each round.
        due = list(in_contests.order_by("contest__start", "ordinal")[:_PREPARED_AT_ONCE])
        if not due and not _has_jobs():
            due = list(tasks.filter(untimed)[:_ARCHIVE_PREPARED_AT_ONCE])
        for task in due:
            try:
                self._judge.generate(load_version(self._judge, task.version, name=task.name))
            except JudgeError as error:
                if not self._ended.is_set():
                    log.warning("%s cannot be prepared: %s", task.name, error)
            self._prepared.add(task.version_id)
        connection.close()

    def _maintain(self) -> None:
        if not _has_jobs():
            self._update(calibration_s=calibrate(self._judge))
        cache.trim(self._judge.config.cache_limit_mib * MIB)
        connection.close()

    def _repeat(self, duty: Callable[[], None], every_s: float, *, at_once: bool = True) -> None:
        def loop() -> None:
            delay_s, is_failing = 0 if at_once else every_s, False
            while not self._ended.wait(delay_s):
                delay_s = every_s
                try:
                    duty()
                    is_failing = False
                except Exception as error:  # whatever went wrong, the duty must run again
                    if not is_failing:
                        is_outage = isinstance(error, OUTAGE)
                        log.warning("Will try again: %s", first_line(error), exc_info=not is_outage)
                    is_failing = True
                    connection.close()

        threading.Thread(target=loop, name=duty.__name__, daemon=True).start()
