"""Gathers what shows why a test failed. Nothing here can change a verdict."""

import io
import threading
from contextlib import nullcontext, suppress
from pathlib import Path
from typing import BinaryIO

from msgspec.structs import replace

from judge.checking import Ruling, TestData, Toolbox
from judge.checking.ruling import Span, content_size, open_content
from judge.checking.standard import compare
from judge.errors import ToolError
from judge.execution import Execution, Executor
from judge.grading.excerpts import excerpt, last_lines, with_longer_text, with_whole_file
from judge.grading.options import Options
from judge.grading.schedule import Cancellation
from judge.model import (
    MIB,
    Comparison,
    Content,
    Convention,
    Evidence,
    Excerpt,
    Problem,
    StandardChecker,
    TestCase,
    Verdict,
)

_COSTLY_FAILURES = 3  # this many of each group's first failures get a picture, longer text or a replay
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
        self,
        test: TestCase,
        data: TestData,
        ruling: Ruling,
        output: BinaryIO | None,
        stderr: str,
        whole_stderr: BinaryIO | None = None,
    ) -> Evidence | None:
        """`output` is None if all of it went to an interactor."""
        options, printed = self._options, stderr.encode()
        errors = last_lines(printed.splitlines(), len(printed)) if printed.strip() else None
        if ruling.verdict is Verdict.AC and not options.show_accepted:
            return Evidence(stderr=errors) if errors and options.keep_files else None
        checker = next(iter(test.checkers or self._problem.checkers), None)
        comparison = checker.comparison if output and isinstance(checker, StandardChecker) else None
        difference = ruling.difference if options.locate_difference else None
        picture = None
        is_for_page = options.pictures and self._is_early(test)
        if output and is_for_page and ruling.verdict in (Verdict.AC, Verdict.WA):
            with suppress(ToolError):  # `judge verify` reports a broken visualiser
                picture = draw(self._toolbox, self._problem, data.input, output, data.answer)
        keeps = options.keep_files and (options.show_accepted or self._is_early(test))

        def shown(file: BinaryIO, name: str, source: object = None, span: Span | None = None) -> Excerpt:
            part = with_longer_text(excerpt(file, span), file) if is_for_page else excerpt(file, span)
            part = part if comparison else replace(part, mark=None)  # other outputs may be right too
            return (
                with_whole_file(part, source if isinstance(source, Path) else file, name) if keeps else part
            )

        with open_content(data.input) as input, open_content(data.answer) as answer:
            is_example = keeps and not comparison and content_size(data.answer) > 0
            if output and is_example and ruling.verdict is Verdict.WA:
                difference = compare(StandardChecker(), output, answer).difference
            in_output, in_answer = difference or (None, None)
            right = shown(answer, "answer", test.answer, in_answer) if comparison or is_example else None
            if errors and is_for_page:
                errors = with_longer_text(errors, io.BytesIO(printed))
            if errors and keeps:
                errors = with_whole_file(errors, whole_stderr or io.BytesIO(printed), "stderr")
            return Evidence(
                input=shown(input, "input", test.input),
                output=shown(output, "output", span=in_output) if output else None,
                expected=right if comparison else None,
                stderr=errors,
                blanks_matter=comparison not in (None, Comparison.TOKENS),
                picture=picture,
                one_answer=right if output and not comparison else None,
                is_interactive=bool(test.interactor or self._problem.interactor),
            )

    def dialogue(
        self,
        executor: Executor,
        test: TestCase,
        data: TestData,
        judged: Execution,
        cancellation: Cancellation,
    ) -> Excerpt | None:
        """Plays the test again through a recorder, by default for about as long as it was busy before."""
        from tempfile import TemporaryFile

        from judge.grading.transcript import Transcript

        interactor = test.interactor or self._problem.interactor
        is_managed = interactor and interactor.convention is Convention.CMS  # its pipes cannot be tapped
        in_full = self._options.keep_files and self._options.show_accepted
        if is_managed or not (in_full or self._is_early(test)):
            return None
        limits, busy_s = judged.limits, judged.result.cpu_s + judged.result.starved_s
        wall_s = limits.wall_s if in_full else min(limits.wall_s, _REPLAY_S + 4 * busy_s)
        with TemporaryFile() if in_full else nullcontext() as whole:
            transcript = Transcript(whole)
            replay = executor.run(
                test, data, limits, wall_s=wall_s, on_start=cancellation.watch, make_pipe=transcript.make_pipe
            )
            with suppress(ToolError), replay:
                pass
            last = transcript.excerpt()
            return with_whole_file(last, whole, "dialogue") if whole else last

    def _is_early(self, test: TestCase) -> bool:
        """True for a group's first failures, in whatever order they were found."""
        index = self._order.get(test.name, -1)
        with self._lock:
            known = self._failures.setdefault(test.name.rpartition("/")[0], set())
            if sum(each < index for each in known) >= _COSTLY_FAILURES:
                return False
            known.add(index)
            return True
