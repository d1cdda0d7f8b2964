"""Keeps the two copies of a list, dict or set alike, for as long as both sides hold one.

So a change in place is seen on the other side, and a container that comes back is the same object.
"""

import sys
from collections.abc import Iterator
from itertools import chain, count
from operator import is_
from typing import Any

_LARGE = 1000  # items
_OWN_REFERENCES = 2  # the table's, and getrefcount's argument


def _contents(container: Any) -> list[Any]:
    return list(chain.from_iterable(container.items()) if isinstance(container, dict) else container)


class Containers:
    """The tester numbers its containers upwards from 1, and the student downwards from -1."""

    def __init__(self, direction: int) -> None:
        self._direction = direction
        self._fresh = count(direction, direction)
        self._numbers: dict[int, int] = {}  # by the container's id
        self._sent: dict[int, list[Any]] = {}  # the contents that the other side knows
        self.by_number: dict[int, Any] = {}

    def number_of(self, container: Any) -> int | None:
        return self._numbers.get(id(container))

    def add(self, container: Any, number: int | None = None) -> int:
        number = number or next(self._fresh)
        self.by_number[number], self._numbers[id(container)], self._sent[number] = container, number, []
        return number

    def take_contents(self, number: int) -> list[Any]:
        self._sent[number] = _contents(self.by_number[number])
        return self._sent[number]

    def fill(self, number: int, contents: list[Any]) -> None:
        container = self.by_number[number]
        if isinstance(container, dict):
            pairs = dict(zip(contents[::2], contents[1::2], strict=True))
            container.clear()
            container.update(pairs)
        else:
            container.clear()
            (container.update if isinstance(container, set) else container.extend)(contents)
        self.take_contents(number)

    def changed(self) -> Iterator[int]:
        for number, container in list(self.by_number.items()):
            before, now = self._sent[number], container if type(container) is list else _contents(container)
            if len(before) != len(now):
                yield number
            elif len(now) > _LARGE and type(now[0]) is type(before[0]) in (int, float, str):
                if now != before:  # ten times as fast as comparing identities
                    yield number
            elif not all(map(is_, before, now)):
                yield number

    def release_unused(self) -> list[int]:
        """Forgets those that this side no longer holds. The other side must then forget them too."""
        released = []
        for number in list(self.by_number):
            # The student keeps a large argument, which the test may well pass again.
            is_kept = self._direction < 0 < number and len(self._sent[number]) > _LARGE
            if not is_kept and sys.getrefcount(self.by_number[number]) <= _OWN_REFERENCES:
                self.forget(number)
                released.append(number)
        return released

    def forget(self, number: int) -> None:
        if number in self.by_number:
            del self._numbers[id(self.by_number.pop(number))], self._sent[number]
