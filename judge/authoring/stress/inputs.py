"""Where the inputs to try come from."""

import hashlib
import math
import random
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, partial
from itertools import count, islice, takewhile

from msgspec.structs import replace

from judge.authoring.stress.edits import vary
from judge.authoring.stress.runner import TrustedProgram
from judge.authoring.stress.trial import Jury
from judge.checking.ruling import content_size
from judge.languages.sources import detect_language
from judge.model import MIB, Convention, Generated, Problem, TestCase, Tool, read_content
from judge.packages.native.tools import defines
from judge.testdata import TestStore, clean_text, generate_input

MAX_SIZE = 200
_INPUTS_BEFORE_TESTS = 150
_MAX_TEST_BYTES = 4 * MIB
_SMALL_BYTES = 1024
_MAX_REMEMBERED = 50_000
_VARIED_TESTS = 20
_MAX_THINNING = 20
_GENERATOR_S = 10.0
_SEEDS = 1_000_003  # inputs for each --seed, before they overlap with the next one's

# Makes one input, in the thread that will try it. Returns the input, and the size asked for or else 0.
Maker = Callable[[], tuple[bytes, int]]


def has_stress_function(problem: Problem) -> bool:
    return problem.generator is not None and defines(problem.generator.program, "stress")


def has_no_input(problem: Problem) -> bool:
    """Whether every test is empty, which shows in a generator line's hash before it is run."""
    empty = hashlib.sha256().hexdigest()
    return all(
        problem.hashes.get(f"{test.name}.in") == empty
        if isinstance(test.input, Generated)
        else content_size(test.input) == 0
        for test in problem.tests()
    )


def size_at(index: int, rng: random.Random) -> int:
    """The size for the input at `index`. Sizes start at 1 and grow, but large inputs stay rare."""
    ceiling = min(MAX_SIZE, 1 + index // 8)
    return min(ceiling, math.floor(9 / (1 - rng.random()) ** 0.45 - 7.3))


class Inputs:
    """The generator's inputs and the problem's own tests or, with no generator, variations of those."""

    def __init__(self, jury: Jury, seed: int = 0) -> None:
        self._jury, self._seed = jury, seed
        problem, toolbox = jury.problem, jury.toolbox
        self.largest_size = MAX_SIZE  # lowered when the answers take too long
        self._store = TestStore(jury.judge.toolbox, problem)
        self._made: dict[tuple[int, int], bytes] = {}
        self._generate: Callable[[int, int], bytes] | None = None
        tool = problem.generator
        if tool and tool.convention is not Convention.PYTHON:
            program = replace(tool.program, language=detect_language(tool.program, toolbox.config))
            plain = Problem(problem.name, problem.folder, problem.format, problem.root)
            limits = replace(toolbox.config.generator_limits, time_s=_GENERATOR_S, output_mib=64)
            runner = TrustedProgram(toolbox, plain, TestCase("", b""), program, "generator", limits)
            self._generate = partial(_run_generator, runner, tool)
        elif tool and has_stress_function(problem):
            self._generate = lambda seed, size: generate_input(
                toolbox, Generated(tool, ("stress", str(size)), seed)
            )

    @property
    def has_generator(self) -> bool:
        return self._generate is not None

    @cached_property
    def has_input(self) -> bool:
        return self.has_generator or not has_no_input(self._jury.problem)

    def makers(self, large_tests_after_s: float, is_stale: Callable[[], bool]) -> Iterator[Maker]:
        """Fresh inputs, with the problem's small tests early among them and its other tests late."""
        if not self.has_input:
            yield partial(_given, b"")
            return
        fresh = takewhile(lambda _: not is_stale(), self.fresh())
        turning_point = time.monotonic() + large_tests_after_s
        if self.has_generator:
            yield from islice(fresh, _INPUTS_BEFORE_TESTS)
        yield from (partial(_given, input) for input in self._small_tests)
        yield from takewhile(lambda _: time.monotonic() < turning_point, fresh)
        yield from (partial(_given, input) for input in self._inputs_of(self._jury.problem.tests()))
        yield from fresh

    def fresh(self) -> Iterator[Maker]:
        return self._generated() if self.has_generator else self._variations()

    def _generated(self) -> Iterator[Maker]:
        """The smallest sizes soon run out of new inputs, so the more a size repeats, the less it is tried."""
        rng, seen, repeats = random.Random(self._seed), set[int](), Counter[int]()

        def make(seed: int, size: int) -> tuple[bytes, int]:
            input = self._make(seed, size)
            repeats[size] = min(repeats[size] + 1, _MAX_THINNING) if hash(input) in seen else 0
            seen.add(hash(input))
            return input, size

        for index in count():
            size = min(size_at(index, rng), self.largest_size)
            if index % (1 + repeats[size]) == 0:
                yield partial(make, self._seed * _SEEDS + index + 1, size)

    def _make(self, seed: int, size: int) -> bytes:
        assert self._generate is not None
        input = self._made.get((seed, size))
        if input is None:
            input = self._generate(seed, size)
            if len(input) <= _SMALL_BYTES and len(self._made) < _MAX_REMEMBERED:
                self._made[seed, size] = input
        return input

    def _variations(self) -> Iterator[Maker]:
        """Only a validator can tell whether a changed input still belongs to the problem."""
        rng = random.Random(self._seed)
        small = self._small_tests[:_VARIED_TESTS]
        small = small or sorted(self._inputs_of(self._jury.problem.tests()), key=len)[:1]
        while small and self._jury.can_validate:
            yield partial(_given, vary(small[int(len(small) * rng.random() ** 2)], rng))

    @cached_property
    def _small_tests(self) -> list[bytes]:
        """The inputs of the small tests that need no generating, smallest first."""
        tests = []
        for test in self._jury.problem.tests():
            if self._store.is_ready(test):
                data = self._store.data(test)
                size = content_size(data.input) + content_size(data.answer)
            else:
                size = _SMALL_BYTES if isinstance(test.input, Generated) else content_size(test.input)
            if size < _SMALL_BYTES:
                tests.append(test)
        return sorted(set(self._inputs_of(tests)), key=lambda input: (len(input), input))

    def _inputs_of(self, tests: Iterable[TestCase]) -> Iterator[bytes]:
        for test in tests:
            input = self._store.data(test).input if isinstance(test.input, Generated) else test.input
            if 0 < content_size(input) <= _MAX_TEST_BYTES:
                yield read_content(clean_text(input) if self._jury.problem.text_data else input)


def _given(input: bytes) -> tuple[bytes, int]:
    return input, 0


def _run_generator(runner: TrustedProgram, tool: Tool, seed: int, size: int) -> bytes:
    args = [word.replace("{seed}", str(seed)).replace("{size}", str(size)) for word in tool.args]
    input = read_content(clean_text(runner.output(b"", args, (seed, size))))
    return input if input.endswith(b"\n") or not input else input + b"\n"
