"""Notices disturbances: events that could make a correct submission fail, such as a paused machine."""

import threading
import time
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")

TICK_S = 0.2
_STALL_S = 1.0  # a shorter pause is harmless, as a wall limit exceeds the time limit by at least this


class Disturbances:
    """Counts disturbances. A thread of its own must call `tick` every TICK_S: a late tick shows a pause."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._ticked_s: float | None = None
        self._count = 0

    def note(self) -> None:
        with self._lock:
            self._count += 1

    def tick(self) -> None:
        with self._lock:
            now_s = time.monotonic()
            if self._ticked_s is not None and now_s - self._ticked_s > _STALL_S:
                self._count += 1
            self._ticked_s = now_s

    def avoiding(self, judge: Callable[[], T], failed: Callable[[T], bool]) -> T:
        """Calls `judge`, and calls it once more if it failed and there was a disturbance meanwhile."""
        before = self._counted()
        outcome = judge()
        return judge() if failed(outcome) and self._counted() > before else outcome

    def _counted(self) -> int:
        if self._ticked_s is not None:
            self.tick()  # after a pause, the judging thread may wake first
        return self._count
