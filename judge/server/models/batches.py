"""Cuts a long list of keys into pieces, since a query takes only so many parameters."""

from collections.abc import Iterator, Sequence
from typing import TypeVar

BATCH = 500

_T = TypeVar("_T")


def batches(items: Sequence[_T]) -> Iterator[Sequence[_T]]:
    return (items[start : start + BATCH] for start in range(0, len(items), BATCH))
