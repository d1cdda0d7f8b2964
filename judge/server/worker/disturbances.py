"""Notices what could fail a correct submission, such as a paused or suspended machine."""

import threading
import time
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")

TICK_S = 0.2
_STALL_S = 1.0  # the least by which a wall limit exceeds the time limit


class Disturbances:
    """A thread that does nothing else must call `tick` every TICK_S, which finds when all stood still."""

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
        """Judges once more if a failure came with a disturbance."""
        before = self._counted()
        outcome = judge()
        return judge() if failed(outcome) and self._counted() > before else outcome

    def _counted(self) -> int:
        if self._ticked_s is not None:
            self.tick()  # after a pause, the judging thread may wake first
        return self._count
