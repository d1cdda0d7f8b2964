"""Damages inputs and outputs on purpose, to see whether validators and checkers notice."""

import io
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import partial

from judge.authoring.verify.subject import Subject
from judge.checking import Ruling, check_output
from judge.errors import ToolError, UsageError
from judge.grading.outputs import match_outputs
from judge.model import TestCase, Verdict, read_content
from judge.testdata import main_answer

Change = Callable[[bytes], bytes]

JUNK = b"\xfe\x00\x1b\x80\xff?!"
_NUMBER = re.compile(rb"(?<!\S)-?\d+(?:\.\d+)?(?!\S)")


def without_last_token(text: bytes) -> bytes:
    tokens = text.split()
    return text.rstrip()[: -len(tokens[-1])].rstrip() + b"\n" if len(tokens) > 1 else text


def with_numbers(word: bytes, count: int = 0) -> Change:
    """Puts `word` in place of the first `count` numbers, or of all."""
    return lambda text: _NUMBER.sub(word, text, count)


def with_last_number(word: bytes) -> Change:
    def change(text: bytes) -> bytes:
        found = list(_NUMBER.finditer(text, max(0, len(text) - 4096)))
        return text[: found[-1].start()] + word + text[found[-1].end() :] if found else text

    return change


def variants(text: bytes, changes: Mapping[str, Change]) -> Iterator[tuple[str, bytes]]:
    """Yields the description and result of each change that alters this text."""
    for description, change in changes.items():
        if (changed := change(text)) != text:
            yield description, changed


def rule_on(subject: Subject, test: TestCase, output: bytes) -> Ruling:
    """Raises ToolError if the checker fails."""
    checkers = test.checkers or subject.problem.checkers
    return check_output(subject.toolbox, checkers, subject.data[test.name], io.BytesIO(output), test.points)


def right_output(subject: Subject, test: TestCase) -> tuple[bytes, Ruling] | None:
    """Finds an output that the checker accepts.

    The answer file may not be one, so a solution is tried too.
    """
    problem, data = subject.problem, subject.data[test.name]

    def from_a_solution() -> bytes:
        for solution in problem.solutions if problem.output_only else ():
            outputs = match_outputs(subject.original, solution.program)
            if solution.is_accepted and test.name in outputs:
                return read_content(outputs[test.name])
        return main_answer(subject.toolbox, problem, data.input, test)

    for make in (partial(read_content, data.answer), from_a_solution):
        with suppress(ToolError, UsageError):
            output = make()
            if (ruling := rule_on(subject, test, output)).verdict is Verdict.AC:
                return output, ruling
    return None
