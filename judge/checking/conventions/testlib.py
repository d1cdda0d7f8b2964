"""testlib's checkers and interactors: `PROGRAM input output answer`, with the message on stderr."""

import re
from fractions import Fraction

from judge.checking.conventions.adapter import CommandAdapter
from judge.checking.ruling import POINTS_ROUNDING, Ruling, TestData, as_message
from judge.checking.toolbox import Call
from judge.errors import ToolError
from judge.model import Tool, Verdict
from judge.sandbox import Run

_OK, _FAIL, _POINTS = 0, 3, 7
_REJECTIONS = (1, 2, 4, 8)  # wrong answer, wrong format, left-over output, early end
_PREFIX = re.compile(r"^(?:ok|wrong answer|wrong output format|unexpected eof|FAIL)\b ?", re.MULTILINE)
_PARTIAL = re.compile(r"^partially correct \((\d{1,3})\) ?(.*)", re.MULTILINE | re.DOTALL)
_POINTS_GIVEN = re.compile(r"^points (\d{1,20}(?:\.\d{1,40})?)(?:\s|$)(.*)", re.MULTILINE | re.DOTALL)
# How runtimes say that an error went uncaught. They exit with 1, which is also testlib's "wrong answer".
_CRASH = re.compile(
    r"^(?:Traceback \(most recent call last\)|Exception in thread |\w*SyntaxError: )", re.MULTILINE
)


class Testlib(CommandAdapter):
    interactor_output = "output"

    def call(self, data: TestData, output: bytes | None) -> Call:
        files = {"input": data.input, "answer": data.answer} | ({} if output is None else {"output": output})
        return Call(("input", "output", "answer"), files=files)

    def read_ruling(self, run: Run, tool: Tool, data: TestData, worth: Fraction, who: str) -> Ruling | None:
        code, said = run.result.exit_code, run.stderr.decode(errors="replace")
        prefix = _PREFIX.search(said)
        message = as_message(said[prefix.end() :] if prefix else said)
        # A partial result's exit code is its number, which can be any of the other codes.
        if not prefix and (partial := _PARTIAL.search(said)) and code == int(partial[1]):
            return _share(Fraction(int(partial[1]), 100), as_message(partial[2]), who)
        if code == _OK:
            return Ruling(Verdict.AC, message)
        if code in _REJECTIONS and (prefix or not _CRASH.search(said)):
            return Ruling(Verdict.WA, message)
        if code == _FAIL:
            raise ToolError(f"{who} reports a fault of the problem: {message}")
        if code == _POINTS and (given := _POINTS_GIVEN.search(said)):
            points, message = Fraction(given[1]), as_message(given[2])
            if tool.points_are_percent:
                return _share(points / 100, message, who)
            if worth:
                is_full = abs(points - worth) <= POINTS_ROUNDING
                return _share(Fraction(1) if is_full else points / worth, message, who)
            return Ruling(Verdict.AC if points else Verdict.WA, message, points=points)
        return None


def _share(credit: Fraction, message: str, who: str) -> Ruling:
    if credit > 1:
        raise ToolError(f"{who} gave {float(credit):.0%} of the test's points")
    if credit == 1:
        return Ruling(Verdict.AC, message)
    return Ruling(Verdict.WA, message or "partly right", credit=credit)


ADAPTER = Testlib()
