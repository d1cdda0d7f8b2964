"""A cache for values that depend on a contest's revision, a number that grows with every change."""

import threading
import time
from collections.abc import Callable, Hashable
from functools import lru_cache
from typing import Generic, TypeVar

T = TypeVar("T")


class _Entry(Generic[T]):
    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.held: tuple[T, int, float] | None = None  # with its revision, and until when it may be stale

    def usable(self, revision: int) -> bool:
        return self.held is not None and (self.held[1] >= revision or time.monotonic() < self.held[2])


class RevisionCache(Generic[T]):
    """`hold_s` says for how long a value may be served after a change: 0 for one that is cheap.

    Whatever decides who may see the value belongs in its key.
    """

    def __init__(self, hold_s: Callable[[T], float], most_keys: int = 256) -> None:
        self._hold_s = hold_s
        self._entry_of: Callable[[Hashable], _Entry[T]] = lru_cache(most_keys)(lambda _key: _Entry())
        self._finding = threading.Lock()

    def get(self, key: Hashable, revision: int, compute: Callable[[T | None], T]) -> T:
        """The value at this revision. If it must be renewed, `compute` is called with the previous one."""
        with self._finding:
            entry = self._entry_of(key)
        # While one thread renews a costly value, the others go on with the old one.
        must_wait = entry.held is None or not self._hold_s(entry.held[0])
        if not entry.usable(revision) and entry.lock.acquire(blocking=must_wait):
            try:
                if not entry.usable(revision):
                    value = compute(entry.held[0] if entry.held else None)
                    entry.held = value, revision, time.monotonic() + self._hold_s(value)
            finally:
                entry.lock.release()
        assert entry.held is not None
        return entry.held[0]
