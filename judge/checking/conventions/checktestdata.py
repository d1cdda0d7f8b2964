"""Input validators in the Checktestdata language, which the program `pyctd` interprets."""

from fractions import Fraction

from judge.checking.conventions.adapter import CommandAdapter
from judge.checking.ruling import Ruling, TestData, Validation, as_message
from judge.checking.toolbox import Call
from judge.errors import ToolError
from judge.model import Tool
from judge.sandbox import Run

_INVALID_INPUT = 1


class Checktestdata(CommandAdapter):
    def call(self, data: TestData, output: bytes | None) -> Call:
        raise ToolError("a Checktestdata script can only validate inputs")

    def read_ruling(self, run: Run, tool: Tool, data: TestData, worth: Fraction, who: str) -> Ruling | None:
        return None

    def _validation(self, run: Run, tool: Tool) -> Validation:
        if run.result.exit_code not in (self.valid_exit_code, _INVALID_INPUT):
            raise ToolError(f"the validator {tool.program.name} has a mistake: {as_message(run.stderr)}")
        return super()._validation(run, tool)


ADAPTER = Checktestdata()
