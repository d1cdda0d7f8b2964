"""Grades a Python module with a problem's unit tests."""

import re
import threading
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from io import BytesIO
from pathlib import PurePosixPath

from judge.checking import TestData, Toolbox, describe_ending
from judge.errors import ToolError
from judge.grading.attempt import first_cpu_s
from judge.grading.excerpts import excerpt, last_lines
from judge.grading.grader import STOP_VERDICTS
from judge.grading.schedule import Cancellation
from judge.grading.slots import Slots
from judge.languages import CompileError, Executable
from judge.model import (
    MIB,
    Content,
    Evidence,
    Excerpt,
    Limits,
    Problem,
    Program,
    Stop,
    TestCase,
    TestResult,
    UnitTests,
    Verdict,
    Visibility,
)
from judge.sandbox import require_fair_rejection
from judge.unit_tests.commands import LANGUAGE, Commands
from judge.unit_tests.session import Outcome, Session, Status

_VERDICTS = {
    Status.PASSED: Verdict.AC,
    Status.FAILED: Verdict.WA,
    Status.MISSING: Verdict.WA,
    Status.ERROR: Verdict.WA,
    Status.RAISED: Verdict.RTE,
    Status.GARBLED: Verdict.RTE,
    Status.ENDLESS: Verdict.TLE,
    Status.NO_MEMORY: Verdict.MLE,
    Status.TOO_LARGE: Verdict.OLE,
    Status.LIKELY_FAULT: Verdict.JE,
    Status.FAULT: Verdict.JE,
}
_SYNTAX_ERROR = re.compile(r"import \S+ raised (Syntax|Indentation|Tab)Error")
_CREDIT_DENOMINATOR = 10**6


class UnitTestGrader:
    """Runs all the tests when the first is asked for, since they share processes and fixtures."""

    compile_output = ""

    def __init__(
        self, toolbox: Toolbox, slots: Slots, problem: Problem, program: Program, limits: Limits
    ) -> None:
        assert problem.unit_tests
        self._toolbox, self._slots, self._limits = toolbox, slots, limits
        self._problem, self._suite = problem, problem.unit_tests
        self._executable = self._build(program)
        self._commands = Commands(toolbox.config, self._executable.toolchain, self._suite, problem.folder)
        # A submission can keep what one test gives it, and print that in a later one. So those that
        # students see the soonest come first.
        order, cases, chosen = (
            list(Visibility),
            self._suite.cases,
            {each.name: each for each in problem.tests()},
        )
        names = sorted(filter(chosen.get, cases), key=lambda name: order.index(cases[name].visibility))
        self._tests = [chosen[name] for name in names]
        self._lock = threading.Lock()
        self._results: dict[str, TestResult] | Exception | None = None

    def grade(self, test: TestCase, data: TestData, cancellation: Cancellation | None = None) -> TestResult:
        with self._lock:
            if self._results is None:
                try:
                    self._results = self._grade_all(cancellation or Cancellation())
                except Exception as error:
                    self._results = error
        if isinstance(self._results, Exception):
            raise self._results
        return self._results[test.name]

    def _build(self, program: Program) -> Executable:
        sources = as_modules(program, self._suite)
        entry = next(name for name in sources if name.endswith(".py"))
        # With a second file, a lone source keeps its name.
        named = Program(program.name, sources, {**program.support, ".module": b""}, LANGUAGE, entry)
        return self._toolbox.builder.build(named, hidden=(self._problem.folder,))

    def _grade_all(self, cancellation: Cancellation) -> dict[str, TestResult]:
        executable, time_s = self._executable, self._limits.time_s
        cpu_s = first_cpu_s(self._slots, time_s)
        with self._slots.take(alone=cpu_s == time_s):
            outcomes = list(self._run(executable, self._tests, cpu_s, cancellation))
            self._check_syntax([outcome for outcome, _ in outcomes])
        results = {}
        doubtful = [index for index, (outcome, _) in enumerate(outcomes) if _is_in_doubt(outcome)]
        reference = (
            self._reference_outcomes(self._tests[: doubtful[-1] + 1], cancellation) if doubtful else []
        )
        for index, (test, (outcome, was_first)) in enumerate(zip(self._tests, outcomes, strict=True)):
            if self._deserves_another_run(outcome, was_first=was_first):
                with self._slots.take(alone=outcome.cpu_s > time_s):
                    [(outcome, _)] = self._run(executable, [test], time_s, cancellation)
            results[test.name] = self._result(
                test, outcome, reference[index] if index < len(reference) else None
            )
        return results

    def _run(
        self, executable: Executable, tests: Sequence[TestCase], cpu_s: float, cancellation: Cancellation
    ) -> Iterator[tuple[Outcome, bool]]:
        """Each test's outcome, and whether it was the first in its process. A crash starts a new process."""
        files, limits, done = executable.files(), self._limits, 0
        while done < len(tests):
            cancellation.raise_if_cancelled()
            tester = self._commands.tester(
                [self._suite.cases[test.name].key for test in tests[done:]], files, limits
            )
            student = self._commands.student(files, limits)
            with Session(self._toolbox.sandbox, tester, student, cancellation.watch) as session:
                loading, first = session.load(limits, cpu_s), done
                if not session.is_alive:
                    yield from [(loading, True)] * (len(tests) - done)
                    return
                while session.is_alive and done < len(tests):
                    yield session.next_test(limits, cpu_s), done == first
                    done += 1

    def _deserves_another_run(self, outcome: Outcome, *, was_first: bool) -> bool:
        """It missed the time limit narrowly, or what an earlier test left behind may have ended it."""
        if outcome.ending is None:
            return outcome.cpu_s > self._limits.time_s
        return not was_first and outcome.ending.stop not in (Stop.CPU, Stop.WALL)

    def _reference_outcomes(self, tests: Sequence[TestCase], cancellation: Cancellation) -> list[Outcome]:
        if self._suite.reference is None:
            return []
        try:
            executable = self._build(self._suite.reference)
        except CompileError as error:
            raise ToolError(f"the solution {self._suite.reference.name} cannot be used: {error}") from None
        with self._slots.take():
            return [outcome for outcome, _ in self._run(executable, tests, self._limits.time_s, cancellation)]

    def _check_syntax(self, outcomes: Sequence[Outcome]) -> None:
        """Raises CompileError if the module cannot be imported for a syntax error."""
        said = {outcome.message for outcome in outcomes if _SYNTAX_ERROR.match(outcome.message)}
        for name in self._executable.sources:
            if any(PurePosixPath(name).stem in message for message in said):
                self._toolbox.builder.check_syntax(self._executable, name)

    def _result(self, test: TestCase, outcome: Outcome, reference: Outcome | None) -> TestResult:
        verdict, message = self._rule(outcome, reference)
        unit, credit = self._suite.cases[test.name], None
        if verdict is Verdict.JE:
            message = f"the test itself is at fault: {message}"
            message += f" ({outcome.assertion[0].rstrip(':')})" if len(outcome.assertion) > 1 else ""
        elif outcome.score is not None and unit.weight and verdict in (Verdict.AC, Verdict.WA, Verdict.RTE):
            share = Fraction(outcome.score).limit_denominator(_CREDIT_DENOMINATOR) / unit.weight
            credit = min(max(share, Fraction(0)), Fraction(1))
            if verdict is Verdict.AC and credit < 1:
                verdict, message = (
                    Verdict.WA,
                    f"the test gave {outcome.score:g} of {float(unit.weight):g} points",
                )
        if verdict is not Verdict.AC and outcome.ending:
            require_fair_rejection(outcome.ending, self._limits.memory_mib * MIB, has_own_stack=False)
        is_explained = verdict is not Verdict.AC and unit.failure_message is None
        return TestResult(
            test.name,
            verdict,
            round(outcome.cpu_s, 3),
            round(outcome.wall_s, 3),
            round(outcome.memory_bytes / MIB, 1),
            message,
            test.sample,
            credit,
            evidence=_evidence(outcome) if is_explained else None,
            public_message=message and (unit.failure_message or message),
            visibility=unit.visibility,
        )

    def _rule(self, outcome: Outcome, reference: Outcome | None) -> tuple[Verdict, str]:
        limits, ending, call = self._limits, outcome.ending, outcome.unfinished or "the submission"
        if reference and _is_in_doubt(outcome) and _is_in_doubt(reference):
            return Verdict.JE, f"with the accepted solution too, {reference.message or 'it waits too long'}"
        if ending:
            if ending.succeeded:
                return Verdict.RTE, f"{call} ended the program"
            verdict = STOP_VERDICTS.get(ending.stop, Verdict.RTE) if ending.stop else Verdict.RTE
            return verdict, f"{call} {describe_ending(ending, limits, self._executable.language, '')}"
        if outcome.cpu_s > limits.time_s:
            return Verdict.TLE, f"the submission ran for more than the time limit of {limits.time_s:g} s"
        if outcome.status is Status.TOO_LARGE:
            return Verdict.OLE, f"{call} gave more than can cross to the tests: {outcome.message}"
        if outcome.status is Status.GARBLED:
            return Verdict.RTE, f"{call} broke the connection to the tests"
        if reference and outcome.status is Status.LIKELY_FAULT:
            return Verdict.WA, outcome.message
        return _VERDICTS[outcome.status], outcome.message


def as_modules(program: Program, suite: UnitTests) -> dict[str, Content]:
    """The submitted files, under the names by which the tests import them. Raises CompileError."""
    files = dict(program.sources)
    wanted = suite.modules[0].replace(".", "/")
    if f"{wanted}.py" in files or any(name.startswith(f"{wanted}/") for name in files):
        return files
    code = [name for name in files if len(files) == 1 or name.lower().endswith((".py", ".py3"))]
    named = [name for name in code if f"/{name.lower()}".endswith(f"/{wanted.lower()}.py")]
    # Students often send the files that they were given, too.
    given = {PurePosixPath(name).name for name in (*suite.files, "conftest.py")}
    own = named or [name for name in code if len(code) == 1 or PurePosixPath(name).name not in given]
    if len(own) != 1:
        raise CompileError(
            f"the tests import {suite.modules[0]}, but none of {', '.join(files)} is named {wanted}.py"
        )
    folder = own[0][: -len(f"{wanted}.py")] if named else ""
    renamed: Mapping[str, Content] = {f"{wanted}.py": files.pop(own[0])}
    return {**renamed, **{name.removeprefix(folder): content for name, content in files.items()}}


def _is_in_doubt(outcome: Outcome) -> bool:
    """Whether the test may be wrong, and not the submission."""
    was_idle = outcome.ending is not None and outcome.ending.stop is Stop.WALL
    return was_idle or outcome.status in (Status.ERROR, Status.LIKELY_FAULT, Status.MISSING, Status.ENDLESS)


def _lines(lines: Sequence[str]) -> Excerpt | None:
    text = "\n".join(lines).encode()
    return last_lines(text.splitlines(), len(text)) if text.strip() else None


def _evidence(outcome: Outcome) -> Evidence:
    unfinished = [f"{outcome.unfinished} did not return"] if outcome.unfinished else []
    return Evidence(
        output=excerpt(BytesIO(outcome.stdout.encode())) if outcome.stdout else None,
        stderr=_lines([*outcome.stderr.splitlines(), *outcome.trace]),
        assertion=_lines([*filter(None, [outcome.description]), *outcome.assertion]),
        calls=_lines([*outcome.calls, *unfinished]),
    )
