"""Runs each mutant on the tests. For a mutant that passes them all, searches for an input that it fails."""

import threading
from collections import Counter
from contextlib import suppress
from functools import partial
from itertools import takewhile
from typing import Any

from msgspec.structs import asdict, replace

from judge.authoring.editing import why_not_editable
from judge.authoring.mutants.mutations import Mutant, mutants_of
from judge.authoring.progress import Progress, in_parallel, silent
from judge.authoring.stress import Inputs, Jury, Search, StandIns, Trial, stress_problem
from judge.authoring.stress.inputs import has_no_input
from judge.authoring.stress.runner import TooSlow, WarmPython, is_python, keeps_to_streams
from judge.checking import TestData
from judge.checking.ruling import content_size
from judge.errors import ToolError, UsageError
from judge.grading import Judge
from judge.languages import CompileError, detect_language, with_included
from judge.model import Frozen, Problem, Program, TestCase, Verdict, read_content

# Most slow mutants loop for ever, so one that takes this much longer than the original is not waited for.
_SLOWDOWN = 10
_LEAST_TIME_S = 0.1
_CHEAP_S = 0.1
_SHRINK_S = 5.0
_BYTES_PER_SECOND = 20e6  # a rough cost of moving and checking a test's data


class Survivor(Frozen):
    """A mutant that passes every test. With an `input` on which it fails, it shows a hole in them."""

    line: int
    before: str
    after: str
    input: bytes | None = None
    verdict: Verdict | None = None
    message: str = ""


class MutantReport(Frozen):
    solution: str = ""
    total: int = 0
    killed: int = 0  # the mutants that fail one of the problem's tests
    survivors: tuple[Survivor, ...] = ()
    skipped: str = ""  # why nothing was measured
    not_stressed: str = ""  # why no input was sought for the survivors
    is_editable: bool = False  # `judge add` can fill the holes

    @property
    def exposed(self) -> tuple[Survivor, ...]:
        return tuple(each for each in self.survivors if each.input is not None)

    def to_json(self) -> dict[str, Any]:
        survivors = [
            asdict(each) | {"input": None if each.input is None else each.input.decode(errors="replace")}
            for each in self.survivors
        ]
        return {
            "solution": self.solution,
            "total": self.total,
            "killed": self.killed,
            "exposed": len(self.exposed),
            "survivors": survivors,
            "skipped": self.skipped,
            "not_stressed": self.not_stressed,
        }


def measure_strength(
    judge: Judge, problem: Problem, *, stress_s: float = 3.0, progress: Progress = silent
) -> MutantReport:
    """Searches for `stress_s` seconds for each survivor. Raises ToolError if a package's program fails."""
    original = _python_solution(judge, problem)
    if original is None:
        return MutantReport(skipped="there is no accepted solution in Python to make mistakes in")
    try:
        bench = _Bench(judge, problem, original)
        mutants = mutants_of(bench.source)
    except (CompileError, SyntaxError) as error:
        raise ToolError(f"the solution {original.name} does not compile: {error}") from None
    if failure := bench.time_tests(progress):
        return MutantReport(original.name, skipped=f"{original.name} itself fails the test {failure}")
    passes = in_parallel(bench.passes_tests, mutants, judge.slots.count, "Testing mutants", progress)
    alive = [mutant for mutant, passed in zip(mutants, passes, strict=True) if passed]
    report = MutantReport(original.name, len(mutants), len(mutants) - len(alive))
    if obstacle := _obstacle(problem):
        survivors = tuple(Survivor(each.line, each.before, each.after) for each in alive)
        return replace(report, survivors=survivors, not_stressed=obstacle)
    expose = partial(bench.expose, budget_s=stress_s)
    stressed = in_parallel(expose, alive, judge.slots.count, "Stressing survivors", progress)
    return replace(report, survivors=tuple(stressed), is_editable=why_not_editable(problem) is None)


def _obstacle(problem: Problem) -> str | None:
    try:
        if not stress_problem(problem, StandIns()).checkers:
            return f"{problem.name} has no solution to answer new inputs"
    except UsageError as error:
        return str(error).partition(": ")[0]  # the rest is advice for `judge stress`
    return f"{problem.name} has no input" if has_no_input(problem) else None


def _python_solution(judge: Judge, problem: Problem) -> Program | None:
    accepted = [each.program for each in problem.solutions if each.is_accepted]
    for program in filter(None, (problem.main_solution, *accepted)):
        try:
            language = detect_language(program, judge.config)
        except UsageError:
            continue
        if ".py" in judge.config.languages[language].extensions:
            return replace(program, language=language)
    return None


class _Bench:
    """What all the mutants of one solution share. Safe to share between threads."""

    def __init__(self, judge: Judge, problem: Problem, original: Program) -> None:
        self._judge, self._original = judge, original
        self._jury = Jury(judge, problem)
        self._limits = judge.limits(problem, original.language or "")
        whole = with_included(original, problem, judge.config)
        executable = judge.toolbox.builder.build(whole)
        # If the problem supplies the main file, mutate the solution's file and not that one.
        own = [name for name in original.sources if name.lower().endswith(".py")]
        self._file = executable.entry if executable.entry in own else (own or list(original.sources))[0]
        self.source = read_content(original.sources[self._file])
        is_entry = read_content(executable.folder / executable.entry) == self.source
        suits = is_entry and is_python(executable)
        self._warm = WarmPython(judge.toolbox, whole, executable, self._limits) if suits else None
        store = judge.generate(problem)
        self._tests = [(test, store.data(test)) for test in problem.tests()]
        self._times_s: dict[str, float] = {}
        self._costs_s: dict[str, float] = {}
        self._kills = Counter[str]()
        self._inputs = Inputs(self._jury)
        self._exposing: list[bytes] = []
        self._lock = threading.Lock()

    def time_tests(self, progress: Progress) -> str | None:
        """Judges the original on every test. Gives the name of one that it fails, if any."""
        trial = self._trial(self.source)
        jobs = self._judge.slots.count
        results = in_parallel(lambda each: trial.grade(*each), self._tests, jobs, "Timing tests", progress)
        start_up_s = min(result.time_s for result in results)
        for (test, data), result in zip(self._tests, results, strict=True):
            moving_s = (content_size(data.input) + content_size(data.answer)) / _BYTES_PER_SECOND
            self._times_s[test.name] = result.time_s - start_up_s
            self._costs_s[test.name] = self._times_s[test.name] + moving_s
        if self._warm and not self.passes_tests(Mutant(0, "", "", self.source)):
            self._warm = None  # every mutant would fail in it too, and the tests would look perfect
        return next((result.name for result in results if result.verdict is not Verdict.AC), None)

    def passes_tests(self, mutant: Mutant) -> bool:
        """Tries quick tests first, and among those the ones that most mutants have failed."""

        def order(each: tuple[TestCase, TestData]) -> tuple[bool, int, float]:
            name = each[0].name
            return self._costs_s[name] > _CHEAP_S, -self._kills[name], self._costs_s[name]

        trial = None
        for test, data in sorted(self._tests, key=order):
            if self._warm and keeps_to_streams(self._jury.problem, test):
                passes = self._passes_warm(self._warm, mutant, test, data)
            else:
                trial = trial or self._trial(mutant.source)
                passes = _passes_judging(trial, test, data)
            if not passes:
                with self._lock:
                    self._kills[test.name] += 1
                return False
        return True

    def expose(self, mutant: Mutant, budget_s: float) -> Survivor:
        """Searches for an input that the mutant fails. Tries those found for other mutants first."""
        survivor = Survivor(mutant.line, mutant.before, mutant.after)
        trial = self._trial(mutant.source)
        for input in list(self._exposing):
            with suppress(TooSlow):
                if result := trial.failure(input):
                    return replace(survivor, input=input, verdict=result.verdict, message=result.message)
        search = Search(trial, self._inputs, 1)
        found = search.find(takewhile(lambda _: not search.is_stale(), self._inputs.fresh()), budget_s)
        if found is None:
            return survivor
        found, _ = search.simplify(found, _SHRINK_S)
        self._exposing.append(found.input)
        return replace(
            survivor, input=found.input, verdict=found.result.verdict, message=found.result.message
        )

    def _trial(self, source: bytes) -> Trial:
        program = replace(self._original, sources={**self._original.sources, self._file: source})
        return Trial(self._jury, program, self._limits, self._warm)

    def _passes_warm(self, warm: WarmPython, mutant: Mutant, test: TestCase, data: TestData) -> bool:
        time_s = min(self._limits.time_s, _LEAST_TIME_S + _SLOWDOWN * self._times_s[test.name])
        try:
            output = warm.output(read_content(data.input), time_s, source=mutant.source, args=test.args)
        except TooSlow:
            return False
        return output is not None and (
            output == read_content(data.answer) or self._jury.accepts(test, data, output)
        )


def _passes_judging(trial: Trial, test: TestCase, data: TestData) -> bool:
    try:
        return trial.grade(test, data).verdict is Verdict.AC
    except CompileError:
        return False
