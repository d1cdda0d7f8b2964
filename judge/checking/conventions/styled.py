"""The conventions that differ only in their arguments and replies. judge/kit/replies.py lists them."""

from collections.abc import Callable
from fractions import Fraction
from typing import BinaryIO

from msgspec.structs import replace

from judge.checking.conventions.adapter import CommandAdapter
from judge.checking.conventions.testlib import ruling_from
from judge.checking.ruling import Ruling, TestData, read_file
from judge.checking.toolbox import Call, Toolbox
from judge.kit.replies import Reply, Style
from judge.model import Limits, Tool
from judge.sandbox import Command, Run

_MAX_REPLY_BYTES = 1 << 16


class Styled(CommandAdapter):
    """An interactor's ruling is final: no checker runs after it."""

    def __init__(self, style: Style) -> None:
        self._style = style

    def call(self, data: TestData, output: bytes | None) -> Call:
        files = {"input": data.input, "answer": data.answer}
        return Call(files=files | ({} if output is None else {self._style.output_file: output}))

    def check(
        self, toolbox: Toolbox, tool: Tool, data: TestData, output: BinaryIO, worth: Fraction
    ) -> Ruling:
        called = replace(tool, args=self._style.arguments(tool.args, worth, interacts=False))
        return super().check(toolbox, called, data, output, worth)

    def interactor(
        self, toolbox: Toolbox, tool: Tool, data: TestData, worth: Fraction, limits: Limits
    ) -> tuple[Command, Callable[[Run], Ruling | None]]:
        called = replace(tool, args=self._style.arguments(tool.args, worth, interacts=True))
        command = toolbox.command(called, "interactor", limits, self.call(data, None))
        return command, lambda run: self._read(run, b"", tool, worth, f"the interactor {tool.program.name}")

    def read_ruling(self, run: Run, tool: Tool, data: TestData, worth: Fraction, who: str) -> Ruling | None:
        return self._read(run, run.stdout.read(_MAX_REPLY_BYTES), tool, worth, who)

    def _read(self, run: Run, stdout: bytes, tool: Tool, worth: Fraction, who: str) -> Ruling | None:
        if run.result.exit_code is None:
            return None
        reply = Reply(
            run.result.exit_code,
            stdout.decode(errors="replace"),
            run.stderr.decode(errors="replace"),
            lambda name: (read_file(run, name) or b"")[:_MAX_REPLY_BYTES].decode(errors="replace"),
            worth,
            (tool.quitp_scale, tool.pc_scale),
        )
        return ruling_from(lambda: self._style.decide(reply), who)
