"""testlib's checkers and interactors: `PROGRAM input output answer`, with the message on stderr."""

from fractions import Fraction

from judge.checking.conventions.adapter import CommandAdapter
from judge.checking.ruling import Ruling, TestData, as_message
from judge.checking.toolbox import Call
from judge.errors import ToolError
from judge.kit.testlib import Fault, read_decision
from judge.model import Tool, Verdict
from judge.sandbox import Run


class Testlib(CommandAdapter):
    interactor_output = "output"

    def call(self, data: TestData, output: bytes | None) -> Call:
        files = {"input": data.input, "answer": data.answer} | ({} if output is None else {"output": output})
        return Call(("input", "output", "answer"), files=files)

    def read_ruling(self, run: Run, tool: Tool, data: TestData, worth: Fraction, who: str) -> Ruling | None:
        said = run.stderr.decode(errors="replace")
        try:
            decision = read_decision(run.result.exit_code, said, worth, tool.points_are_percent)
        except Fault as fault:
            raise ToolError(f"{who} {as_message(str(fault))}") from None
        if decision is None:
            return None
        verdict = Verdict.AC if decision.accepted else Verdict.WA
        return Ruling(verdict, as_message(decision.message), decision.credit, decision.points)


ADAPTER = Testlib()
