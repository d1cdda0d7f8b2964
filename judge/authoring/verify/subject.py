"""The problem under verification, with its tests made, and what all the checks work with."""

import shutil
from collections.abc import Callable, Sequence
from contextlib import suppress
from fractions import Fraction
from typing import TypeVar

import msgspec
from msgspec.structs import replace

from judge import cache
from judge.authoring.progress import Progress, in_parallel
from judge.cache import sha256
from judge.checking import TestData
from judge.checking.ruling import content_size
from judge.grading import Judge
from judge.model import Group, Problem, TestCase

T = TypeVar("T")
U = TypeVar("U")

_KIND = "verified"
_FILE = "value.json"
_VERSION = 1  # raise it when a check would now find something else


class Subject:
    """The problem under verification, with its test data and a cache of earlier findings."""

    def __init__(self, judge: Judge, problem: Problem, progress: Progress, *, fresh: bool) -> None:
        self.judge, self.toolbox = judge, judge.toolbox
        self.original = problem
        self.problem = problem  # broken parts are removed, so that the rest can still be checked
        self.data: dict[str, TestData] = {}
        self.hashes: dict[str, tuple[bytes, bytes]] = {}  # of each test's input and answer
        self.can_judge = True
        self.progress = progress
        self._fresh = fresh

    def keep(self, test: TestCase, data: TestData) -> None:
        self.data[test.name], self.hashes[test.name] = data, (sha256(data.input), sha256(data.answer))

    def with_data(self, test: TestCase) -> TestCase:
        """The test with its generated input and answer filled in."""
        return replace(test, input=self.data[test.name].input, answer=self.data[test.name].answer)

    def drop(self, names: set[str]) -> None:
        self.problem = self.with_tests(lambda test: None if test.name in names else test)

    @property
    def is_whole(self) -> bool:
        return len(self.problem.tests()) == len(self.original.tests())

    def with_tests(self, change: Callable[[TestCase], TestCase | None]) -> Problem:
        """A copy of the problem with `change` applied to each test.

        Where it returns None, the test is dropped.
        """

        def changed(group: Group) -> Group:
            children = (changed(each) if isinstance(each, Group) else change(each) for each in group.children)
            kept = (each for each in children if isinstance(each, TestCase) or (each and each.children))
            return replace(group, children=tuple(kept))

        return replace(self.problem, root=changed(self.problem.root))

    def small_tests(self, count: int) -> list[TestCase]:
        """Tests that are cheap to try things on, spread over the smaller half."""
        tests = sorted(self.problem.tests(), key=self.size)
        half = tests[: max(count, len(tests) // 2)]
        return (
            half if len(half) <= count else [half[n * (len(half) - 1) // (count - 1)] for n in range(count)]
        )

    def size(self, test: TestCase) -> int:
        data = self.data[test.name]
        return content_size(data.input) + content_size(data.answer)

    def each(
        self, label: str, work: Callable[[T], U], items: Sequence[T], *, in_slot: bool = True
    ) -> list[U]:
        """Calls `work` on the items in parallel.

        Pass `in_slot=False` if it takes one of the judge's slots itself.
        """

        def one(item: T) -> U:
            if not in_slot:
                return work(item)
            with self.judge.slots.take():
                return work(item)

        return in_parallel(one, items, self.judge.slots.count, label, self.progress)

    def key(self, *parts: object) -> str:
        return self.toolbox.builder.result_key(_VERSION, *parts)

    def recall(self, key: str, kind: type[T]) -> T | None:
        """Returns the value that an earlier verification stored under `key`, if any."""
        if entry := cache.find(_KIND, key):
            if not self._fresh:
                with suppress(OSError, msgspec.DecodeError):
                    stored = (entry / _FILE).read_bytes()
                    return msgspec.json.decode(stored, type=kind, dec_hook=lambda _, text: Fraction(text))
            shutil.rmtree(entry, ignore_errors=True)
        return None

    def remember(self, key: str, value: object) -> None:
        stored = msgspec.json.encode(value, enc_hook=str)
        cache.cached(_KIND, key, lambda folder: (folder / _FILE).write_bytes(stored))
