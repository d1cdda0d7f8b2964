"""Gathers what shows why a test failed. Nothing here can change a verdict."""

import threading
from contextlib import suppress
from typing import BinaryIO

from msgspec.structs import replace

from judge.checking import Ruling, TestData, Toolbox
from judge.checking.ruling import Span, open_content
from judge.errors import ToolError
from judge.execution import Execution, Executor
from judge.grading.excerpts import excerpt, last_lines
from judge.grading.options import Options
from judge.grading.schedule import Cancellation
from judge.model import (
    MIB,
    Comparison,
    Content,
    Evidence,
    Excerpt,
    Problem,
    StandardChecker,
    TestCase,
    Verdict,
)

_COSTLY_FAILURES = 3  # this many of each group's first failures get a picture or a replay
_MAX_PICTURE_BYTES = MIB
_REPLAY_S = 0.6


def draw(
    toolbox: Toolbox, problem: Problem, input: Content, output: Content | BinaryIO, answer: Content
) -> str | None:
    """The visualiser's SVG, if there is one. Raises ToolError if it fails."""
    if problem.visualiser is None:
        return None
    limits = replace(toolbox.config.checker_limits, output_mib=_MAX_PICTURE_BYTES // MIB)
    _, svg = toolbox.call(problem.visualiser, "visualiser", limits, "draw", input, output, answer)
    return svg.decode(errors="replace") or None


class EvidenceCollector:
    def __init__(self, toolbox: Toolbox, problem: Problem, options: Options) -> None:
        self._toolbox, self._problem, self._options = toolbox, problem, options
        self._order = {test.name: index for index, test in enumerate(problem.tests())}
        self._failures: dict[str, set[int]] = {}
        self._lock = threading.Lock()

    def evidence(
        self, test: TestCase, data: TestData, ruling: Ruling, output: BinaryIO | None, stderr: str
    ) -> Evidence | None:
        """`output` is None for an interactive test."""
        if ruling.verdict is Verdict.AC and not self._options.show_accepted:
            return None
        checker = (test.checkers or self._problem.checkers)[0]
        comparison = checker.comparison if output and isinstance(checker, StandardChecker) else None
        difference = ruling.difference if self._options.locate_difference else None
        in_output, in_answer = difference or (None, None)
        picture = None
        if (
            output
            and self._options.pictures
            and ruling.verdict in (Verdict.AC, Verdict.WA)
            and self._is_early(test)
        ):
            with suppress(ToolError):  # `judge verify` reports a broken visualiser
                picture = draw(self._toolbox, self._problem, data.input, output, data.answer)
        printed = stderr.encode()
        return Evidence(
            input=_excerpt_of(data.input),
            output=excerpt(output, in_output) if output else None,
            expected=_excerpt_of(data.answer, in_answer) if comparison else None,
            stderr=last_lines(printed.splitlines(), len(printed)) if printed.strip() else None,
            blanks_matter=comparison not in (None, Comparison.TOKENS),
            picture=picture,
        )

    def dialogue(
        self,
        executor: Executor,
        test: TestCase,
        data: TestData,
        judged: Execution,
        cancellation: Cancellation,
    ) -> Excerpt | None:
        """Plays the test again through a recorder, for about as long as it was busy the first time."""
        from judge.grading.transcript import Transcript

        if not self._is_early(test):
            return None
        transcript, limits = Transcript(), judged.limits
        wall_s = min(limits.wall_s, _REPLAY_S + 4 * (judged.result.cpu_s + judged.result.starved_s))
        replay = executor.run(
            test, data, limits, wall_s=wall_s, on_start=cancellation.watch, make_pipe=transcript.make_pipe
        )
        with suppress(ToolError), replay:
            pass
        return transcript.excerpt()

    def _is_early(self, test: TestCase) -> bool:
        """True for a group's first failures, in whatever order they were found."""
        index = self._order.get(test.name, -1)
        with self._lock:
            known = self._failures.setdefault(test.name.rpartition("/")[0], set())
            if sum(each < index for each in known) >= _COSTLY_FAILURES:
                return False
            known.add(index)
            return True


def _excerpt_of(content: Content, span: Span | None = None) -> Excerpt:
    with open_content(content) as file:
        return excerpt(file, span)
