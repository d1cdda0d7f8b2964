"""testlib's checkers and interactors: `PROGRAM input output answer`, with the message on stderr."""

import re
from collections.abc import Callable, Iterator
from fractions import Fraction

from msgspec.structs import replace

from judge.checking.conventions.adapter import CommandAdapter
from judge.checking.ruling import Bound, Ruling, TestData, Validation, as_message, read_file
from judge.checking.toolbox import Call, Toolbox
from judge.errors import ToolError
from judge.kit.testlib import Decision, Fault, read_decision
from judge.model import Constraints, Content, TestCase, Tool, Verdict
from judge.sandbox import Run

# Given this option, a validator logs whether the input reaches each end of each named value's range.
_LOG_OPTION, _LOG = "--testOverviewLogFileName", "overview.log"
_HITS = re.compile(r'^"(.+)":( min-value-hit)?( max-value-hit)?$', re.MULTILINE)
_END = r"(\?|-?\d{1,32}(?:\.\d{1,32})?)"
_RANGE = re.compile(rf'^constant-bounds "(.+)": {_END} {_END}$', re.MULTILINE)


class Testlib(CommandAdapter):
    interactor_output = "output"

    def call(self, data: TestData, output: bytes | None) -> Call:
        files = {"input": data.input, "answer": data.answer} | ({} if output is None else {"output": output})
        return Call(("input", "output", "answer"), files=files)

    def read_ruling(self, run: Run, tool: Tool, data: TestData, worth: Fraction, who: str) -> Ruling | None:
        said = (run.stderr or _printed(run)).decode(errors="replace")
        scales = tool.quitp_scale, tool.pc_scale
        return ruling_from(lambda: read_decision(run.result.exit_code, said, worth, *scales), who)

    def validate(
        self, toolbox: Toolbox, tool: Tool, input: Content, test: TestCase | None, constraints: Constraints
    ) -> Validation:
        args = (_LOG_OPTION, _LOG) if constraints and test and tool.program.mentions(_LOG_OPTION) else ()
        with self._run_validator(toolbox, replace(tool, args=tool.args + args), input, test) as run:
            log = (read_file(run, _LOG) or b"").decode(errors="replace")
            return replace(self._validation(run, tool), bounds=tuple(_logged_bounds(log)))


def ruling_from(decide: Callable[[], Decision | None], who: str) -> Ruling | None:
    try:
        decision = decide()
    except Fault as fault:
        raise ToolError(f"{who} {as_message(str(fault))}") from None
    if decision is None:
        return None
    verdict = Verdict.AC if decision.accepted else Verdict.WA
    return Ruling(verdict, as_message(decision.message), decision.credit, decision.points)


def _printed(run: Run) -> bytes:
    """testlib.pas writes its message to standard output."""
    try:
        return run.stdout.read(1 << 16)
    except ValueError:  # an interactor's went to the solution
        return b""


def _logged_bounds(log: str) -> Iterator[Bound]:
    ranges = {name: ends for name, *ends in _RANGE.findall(log)}
    for name, *hits in _HITS.findall(log):
        for side, end in enumerate(ranges.get(name, ("?", "?"))):
            value = None if end == "?" else float(end) if "." in end else int(end)
            yield Bound(name, side, value, bool(hits[side]))


ADAPTER = Testlib()
