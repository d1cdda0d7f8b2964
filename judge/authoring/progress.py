"""Runs long work in parallel, and reports its progress."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from judge.execution.waiting import awaited
from judge.grading.schedule import workers

T = TypeVar("T")
R = TypeVar("R")

# Called with a label for the work, the number of items done, and the total.
Progress = Callable[[str, int, int], None]


def silent(label: str, done: int, total: int) -> None:
    """The listener of a caller that wants only the result."""


def in_parallel(
    work: Callable[[T], R], items: Sequence[T], jobs: int, label: str, progress: Progress
) -> list[R]:
    results: list[R] = []
    progress(label, 0, len(items))
    with workers(jobs) as pool:
        for future in [pool.submit(work, item) for item in items]:
            results.append(awaited(future))
            progress(label, len(results), len(items))
    return results
