"""The search for a failing input, and then for a simpler one."""

import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import islice

from judge.authoring.progress import Progress, silent
from judge.authoring.stress.edits import EDITS, Edit, parse, render
from judge.authoring.stress.inputs import Inputs, Maker
from judge.authoring.stress.runner import TooSlow
from judge.authoring.stress.trial import Jury, Trial
from judge.errors import ToolError
from judge.execution.waiting import awaited
from judge.grading import Judge, Options
from judge.grading.schedule import workers
from judge.grading.selection import apply_options
from judge.languages import detect_language
from judge.model import Frozen, Problem, Program, TestResult

_MAX_REPEATS = 1000  # in a row, after which the generator is taken to have nothing new
_SHARE_BEFORE_LARGE_TESTS = 0.6  # of the budget
_VALIDATED_INPUTS = 200
_SECOND_LOOK_INPUTS = 500
_SECOND_LOOK_S = 1.5
_SHOWN_INPUT_BYTES = 200


class Counterexample(Frozen):
    input: bytes
    result: TestResult

    @property
    def complexity(self) -> tuple[int, bytes]:
        return _complexity(self.input)


class StressResult(Frozen):
    counterexample: Counterexample | None
    tried: int  # different inputs, before any shrinking
    seconds: float  # that those took
    answer: bytes = b""  # to the counterexample
    first_size_bytes: int = 0  # of the failing input as it was found
    is_minimal: bool = False  # no edit of it both is valid and fails
    exhausted: bool = False  # the search ran out of new inputs, not of time
    unanswered: int = 0  # inputs that were passed over, as their answers took too long
    can_validate: bool = True
    has_generator: bool = True
    has_input: bool = True


def stress(
    judge: Judge,
    problem: Problem,
    program: Program,
    options: Options,
    *,
    budget_s: float,
    seed: int = 0,
    progress: Progress = silent,
) -> StressResult:
    """Searches for `budget_s`, and shrinks for at most half as long again.

    Raises CompileError for the program, and ToolError for the problem's own.
    """
    progress("Compiling", 0, 0)
    problem = apply_options(problem, options)
    limits = judge.limits(problem, detect_language(program, judge.config), options, debug=program.debug)
    jury = Jury(judge, problem)
    inputs = Inputs(jury, seed)
    search = Search(Trial(jury, program, limits), inputs, judge.slots.count, progress)
    start = time.monotonic()
    first = search.find(inputs.makers(budget_s * _SHARE_BEFORE_LARGE_TESTS, search.is_stale), budget_s)
    seconds, tried = time.monotonic() - start, search.tried
    if not tried and search.unanswered:
        raise ToolError("the generator or the solution that gives the answers was too slow on every input")
    best, is_minimal = search.simplify(first, budget_s / 2) if first else (None, False)
    return StressResult(
        best,
        tried,
        seconds,
        answer=_answer(jury, best.input) if best else b"",
        first_size_bytes=len(first.input) if first else 0,
        is_minimal=is_minimal,
        exhausted=first is None and seconds < budget_s,
        unanswered=search.unanswered,
        can_validate=jury.can_validate,
        has_generator=inputs.has_generator,
        has_input=inputs.has_input,
    )


class Search:
    def __init__(self, trial: Trial, inputs: Inputs, jobs: int, progress: Progress = silent) -> None:
        self._trial, self._jury, self._inputs = trial, trial.jury, inputs
        self._jobs, self._progress = jobs, progress
        self._seen: set[int] = set()
        self._lock = threading.Lock()
        self._repeats = self.tried = self.unanswered = 0

    def is_stale(self) -> bool:
        return self._repeats > _MAX_REPEATS

    def find(self, makers: Iterable[Maker], budget_s: float) -> Counterexample | None:
        start = time.monotonic()

        def attempts() -> Iterator[Callable[[], Counterexample | None]]:
            for maker in makers:
                label = f"Searching: {self.tried:,} inputs pass"
                self._progress(label, int(time.monotonic() - start), round(budget_s))
                yield partial(self._try_made, maker)

        return self._first(attempts(), start + budget_s)[1]

    def simplify(self, found: Counterexample, budget_s: float) -> tuple[Counterexample, bool]:
        """The simplest failure within reach, and whether every edit of it was tried."""
        deadline = time.monotonic() + budget_s
        best, is_minimal = self._shrink(found, deadline)
        # Edits can get stuck on a large input, so the generator is tried again for smaller ones.
        effort = 1 if self._jury.can_validate else 3
        makers = islice(self._inputs.fresh(), effort * _SECOND_LOOK_INPUTS + self.tried)
        while self._inputs.has_generator and time.monotonic() < deadline:
            attempts = (partial(self._try_made, maker, len(best.input)) for maker in makers)
            smaller = self._first(attempts, min(deadline, time.monotonic() + effort * _SECOND_LOOK_S))[1]
            if smaller is None:
                break
            best, is_minimal = self._shrink(smaller, deadline)
        return best, is_minimal

    def _shrink(self, best: Counterexample, deadline: float) -> tuple[Counterexample, bool]:
        if not self._jury.can_validate:
            return best, False
        while time.monotonic() < deadline:
            before = best
            for edit in EDITS:
                best = self._apply(edit, best, deadline)
                if len(best.input) < len(before.input) and edit is not EDITS[0]:
                    break  # the earlier edits gain more, and may work now
            if best is before:
                return best, time.monotonic() < deadline
        return best, False

    def _apply(self, edit: Edit, best: Counterexample, deadline: float) -> Counterexample:
        """Tries each result of one edit. After a success it goes on, as earlier ones just failed."""
        position = 0
        while True:
            self._progress(f"Shrinking: {len(best.input):,} bytes", 0, 0)
            candidates = islice(edit(parse(best.input)), position, None)
            attempts = (partial(self._try_edited, render(lines), best) for lines in candidates)
            index, simpler = self._first(attempts, deadline)
            if simpler is None:
                return best
            best, position = simpler, position + index

    def _try_made(self, maker: Maker, below_bytes: int | None = None) -> Counterexample | None:
        size = 0
        try:
            input, size = maker()
            if (below_bytes is not None and len(input) >= below_bytes) or not self._is_new(input):
                return None
            # Once a generator's first inputs have proved valid, only failing inputs are validated.
            is_trusted = size and self.tried >= _VALIDATED_INPUTS
            if not is_trusted and not self._is_valid(input, is_generated=size > 0):
                return None
            try:
                result = self._trial.failure(input)
            except ToolError as error:
                self._is_valid(input, is_generated=size > 0)
                raise ToolError(f"{error}\n{_shown(input)}") from None
            if result and not self._is_valid(input, is_generated=size > 0):
                return None
        except TooSlow:
            with self._lock:
                self.unanswered += 1
                if size:
                    self._inputs.largest_size = max(1, min(self._inputs.largest_size, size * 2 // 3))
            return None
        with self._lock:
            self.tried += 1
        return Counterexample(input, result) if result else None

    def _is_valid(self, input: bytes, *, is_generated: bool) -> bool:
        refusal = self._jury.refusal(input)
        if refusal is not None and is_generated:
            raise ToolError(f"the generator made an invalid input: {refusal}\n{_shown(input)}")
        return refusal is None

    def _try_edited(self, input: bytes, best: Counterexample) -> Counterexample | None:
        if _complexity(input) >= best.complexity or not self._is_new(input):
            return None
        # If the package's own programs fail on an edited input, it is invalid, whatever the validator said.
        with suppress(TooSlow, ToolError):
            if self._jury.refusal(input) is None and (result := self._trial.failure(input)):
                return Counterexample(input, result)
        return None

    def _is_new(self, input: bytes) -> bool:
        with self._lock:
            is_new = hash(input) not in self._seen
            self._seen.add(hash(input))
            self._repeats = 0 if is_new else self._repeats + 1
            return is_new

    def _first(
        self, attempts: Iterator[Callable[[], Counterexample | None]], deadline: float
    ) -> tuple[int, Counterexample | None]:
        """Runs attempts in order, several at once, until one succeeds. Gives the simplest, and its index."""
        numbered, taking, stop = enumerate(attempts), threading.Lock(), threading.Event()
        found: list[tuple[int, Counterexample]] = []

        def work() -> None:
            try:
                while not stop.is_set() and time.monotonic() < deadline:
                    with taking:
                        index, attempt = next(numbered, (0, None))
                    if attempt is None:
                        return
                    if counterexample := attempt():
                        found.append((index, counterexample))
                        return
            finally:
                stop.set()

        if self._jobs == 1:
            work()
        else:
            with workers(self._jobs) as pool:
                for future in [pool.submit(work) for _ in range(self._jobs)]:
                    awaited(future)
        return min(found, key=lambda each: each[1].complexity) if found else (0, None)


def _answer(jury: Jury, input: bytes) -> bytes:
    """Where the checker needs no answer, one that takes too long is simply not shown."""
    try:
        return jury.real_answer(input)
    except TooSlow:
        return jury.answer(input) if jury.needs_answers else b""


def _complexity(input: bytes) -> tuple[int, bytes]:
    return len(input), input


def _shown(input: bytes) -> str:
    text = input[:_SHOWN_INPUT_BYTES].decode(errors="replace").rstrip("\n")
    return f"The input was:\n{text}{'…' if len(input) > _SHOWN_INPUT_BYTES else ''}"
