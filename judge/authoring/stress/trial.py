"""Decides whether a program fails on one input."""

import ast
import io

from msgspec.structs import replace

from judge.authoring.stress.runner import (
    TooSlow,
    TrustedProgram,
    WarmPython,
    is_python,
    keeps_to_streams,
)
from judge.checking import TestData, check_output, validate_input
from judge.checking.validators import validators_of
from judge.grading import Judge, Options
from judge.grading.admission import admit
from judge.grading.grader import Grader
from judge.grading.selection import own_test
from judge.languages import with_included
from judge.model import (
    Checker,
    Convention,
    Limits,
    Problem,
    Program,
    TestCase,
    TestResult,
    Tool,
    Verdict,
    read_content,
)
from judge.testdata import main_answer

_LEAST_ANSWER_S = 2.0
_REMEMBERED_BYTES = 4096
_MAX_REMEMBERED = 50_000


class Jury:
    """Says which inputs are valid, and answers them. Safe to share between threads and trials."""

    def __init__(self, judge: Judge, problem: Problem) -> None:
        self.judge, self.problem = judge, problem
        self.toolbox = judge.toolbox.settled()
        last = problem.tests()[-1]
        self.test = replace(
            own_test(problem, b""), validators=None if problem.validators else last.validators
        )
        self.can_validate = bool(validators_of(problem, self.test))
        self.needs_answers = bool(last.interactor or problem.interactor) or any(
            map(_reads_answer, last.checkers or problem.checkers)
        )
        self._refusals: dict[bytes, str | None] = {}
        self._answers: dict[bytes, bytes] = {}
        self._main: TrustedProgram | None = None
        if problem.main_solution and not (last.interactor or problem.interactor):
            program = with_included(problem.main_solution, problem, judge.config)
            time_s = max(_LEAST_ANSWER_S, problem.limits.time_s)
            limits = replace(judge.config.generator_limits, time_s=time_s)
            self._main = TrustedProgram(self.toolbox, problem, self.test, program, "solution", limits)

    def refusal(self, input: bytes) -> str | None:
        """Why the input is invalid, if it is."""
        if input in self._refusals:
            return self._refusals[input]
        validation = validate_input(self.toolbox, self.problem, input, self.test)
        refusal = None if validation.valid else validation.message
        if len(input) <= _REMEMBERED_BYTES and len(self._refusals) < _MAX_REMEMBERED:
            self._refusals[input] = refusal
        return refusal

    def answer(self, input: bytes) -> bytes:
        """Raises TooSlow or ToolError."""
        if input in self._answers:
            return self._answers[input]
        # The first answer shows whether the warm interpreter suits this solution.
        answer = self._main.output(input) if self._main and self._answers else self.real_answer(input)
        if len(input) + len(answer) <= _REMEMBERED_BYTES and len(self._answers) < _MAX_REMEMBERED:
            self._answers[input] = answer
        return answer

    def real_answer(self, input: bytes) -> bytes:
        if self._main is None:
            return main_answer(self.toolbox, self.problem, input, self.test)
        answer = self._main.real_output(input)
        warm_answer = self._answers.get(input) or self._main.output(input)
        if warm_answer != answer and not self.accepts(self.test, TestData(input, answer), warm_answer):
            self._main.distrust()
            self._answers.clear()
        return answer

    def accepts(self, test: TestCase, data: TestData, output: bytes) -> bool:
        checkers = test.checkers or self.problem.checkers
        ruling = check_output(self.toolbox, checkers, data, io.BytesIO(output), test.points)
        return ruling.verdict is Verdict.AC


def _reads_answer(checker: Checker) -> bool:
    """False only for a plain Python checker that never names its third parameter."""
    if not isinstance(checker, Tool) or checker.convention is not Convention.PYTHON:
        return True
    try:
        [source] = checker.program.sources.values()
        tree = ast.parse(read_content(source))
        [check] = [each for each in tree.body if isinstance(each, ast.FunctionDef) and each.name == "check"]
        answer = check.args.args[2].arg
    except (SyntaxError, ValueError, IndexError):
        return True
    named = any(isinstance(node, ast.Name) and node.id == answer for node in ast.walk(check))
    return named or bool(check.decorator_list)


class Trial:
    """Tries one program on inputs that a Jury validates and answers. Safe to share between threads."""

    def __init__(self, jury: Jury, program: Program, limits: Limits, warm: WarmPython | None = None) -> None:
        """`warm` is an interpreter that has the program's other files, if any. Raises CompileError."""
        self.jury, self.limits = jury, limits
        judge, admitted = jury.judge, admit(jury.problem, program, jury.judge.config)
        executable = judge.toolbox.builder.build(admitted, hidden=(jury.problem.folder,))
        self._grader = Grader(jury.toolbox, judge.slots, jury.problem, executable, limits, Options())
        self._source: bytes | None = None
        self._warm = None
        if is_python(executable) and keeps_to_streams(jury.problem, jury.test) and not program.debug:
            self._source = (executable.folder / executable.entry).read_bytes()
            self._warm = warm or WarmPython(judge.toolbox, admitted, executable, limits)

    def failure(self, input: bytes) -> TestResult | None:
        """The verdict on a valid input, unless it is AC. A failure always comes from real judging.

        Raises TooSlow or ToolError if the jury has no answer.
        """
        data = TestData(input, self.jury.answer(input) if self.jury.needs_answers else b"")
        if self._warm is not None and self._passes_warm(data):
            return None
        result = self.grade(self.jury.test, data)
        is_disputed = result.verdict is Verdict.WA and self.jury.needs_answers
        if is_disputed and (answer := self.jury.real_answer(input)) != data.answer:
            result = self.grade(self.jury.test, TestData(input, answer))
        return None if result.verdict is Verdict.AC else result

    def grade(self, test: TestCase, data: TestData) -> TestResult:
        return self._grader.grade(test, data)

    def _passes_warm(self, data: TestData) -> bool:
        assert self._warm is not None and isinstance(data.input, bytes)
        try:
            # A fraction of the limit is ample for a small input, and a real run settles the rest.
            output = self._warm.output(data.input, self.limits.time_s / 4, source=self._source)
        except TooSlow:
            return False
        return output is not None and (
            (output == data.answer and output != b"") or self.jury.accepts(self.jury.test, data, output)
        )
