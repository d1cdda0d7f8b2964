"""Waits for other threads in a way that Ctrl-C always ends.

Python acts on a signal only in the main thread. A wait with no timeout misses a signal that came just before
it, or that the kernel gave to another thread.
"""

from concurrent.futures import Future
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import TypeVar

T = TypeVar("T")

_WAKE_S = 0.1


def awaited(future: Future[T]) -> T:
    while not future.done():
        with suppress(TimeoutError):
            future.exception(_WAKE_S)
    return future.result()


def next_from(queue: SimpleQueue[T]) -> T:
    while True:
        with suppress(Empty):
            return queue.get(timeout=_WAKE_S)
