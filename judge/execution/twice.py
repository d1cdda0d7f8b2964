"""Runs a solution twice for each test. Only what the first run hands over reaches the second."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Unpack

from msgspec.structs import replace

from judge.checking import TestData, Toolbox
from judge.execution.executor import Execution, ProcessExecutor, RunOptions
from judge.languages.executable import Executable
from judge.model import Limits, Problem, SecondRun, TestCase, Verdict

_HANDED_OVER = "intermediate.data"


class TwiceExecutor:
    """Each run has the limits to itself, and the greater time and memory are reported."""

    def __init__(self, toolbox: Toolbox, problem: Problem, executable: Executable) -> None:
        self._kind = problem.second_run
        first = replace(problem, output_file=_HANDED_OVER) if self._kind is SecondRun.BY_FILE else problem
        second = problem if self._kind is SecondRun.INTERACTIVE else replace(problem, interactor=None)
        self._first, self._second = (ProcessExecutor(toolbox, each, executable) for each in (first, second))

    @contextmanager
    def run(
        self, test: TestCase, data: TestData, limits: Limits, **options: Unpack[RunOptions]
    ) -> Iterator[Execution]:
        by_file = self._kind is SecondRun.BY_FILE
        if by_file:
            test = replace(test, args=("0", _HANDED_OVER))
        with self._first.run(test, data, limits, **options) as first:
            is_rejected = first.conversation and first.conversation.ruling.verdict is not Verdict.AC
            if is_rejected or not first.result.succeeded:
                yield first
                return
            handed_over = first.output.read()
        if by_file:
            test = replace(test, args=("1", _HANDED_OVER), files={**test.files, _HANDED_OVER: handed_over})
        data = replace(data, input=b"" if by_file else handed_over)
        with self._second.run(test, data, limits, **options) as second:
            cpu_s = max(first.result.cpu_s, second.result.cpu_s)
            memory_bytes = max(first.result.memory_bytes, second.result.memory_bytes)
            yield replace(second, result=replace(second.result, cpu_s=cpu_s, memory_bytes=memory_bytes))
