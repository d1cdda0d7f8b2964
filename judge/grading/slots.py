"""Limits how many programs one Judge runs at once. A slot is the right to run one."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager

_MAX_DEFAULT_JOBS = 16


def default_jobs() -> int:
    usable = os.sched_getaffinity(0) if hasattr(os, "sched_getaffinity") else range(os.cpu_count() or 1)
    return min(len(usable), _MAX_DEFAULT_JOBS)


class Slots:
    """A thread that holds a slot must not ask for another."""

    def __init__(self, count: int) -> None:
        self.count = count
        self._free = threading.Semaphore(count)
        # It is held while waiting, so that a thread that needs every slot gets its turn.
        self._queue = threading.Lock()

    @contextmanager
    def take(self, *, alone: bool = False) -> Iterator[None]:
        """Holds one slot or, for a run that must be timed undisturbed, all of them."""
        held = 0
        try:
            with self._queue:
                while held < (self.count if alone else 1):
                    self._free.acquire()
                    held += 1
            yield
        finally:
            if held:
                self._free.release(held)
