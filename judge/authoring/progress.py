"""Runs long work in parallel, and reports its progress."""

from collections.abc import Callable, Sequence
from typing import TypeVar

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
        for result in pool.map(work, items):
            results.append(result)
            progress(label, len(results), len(items))
    return results
