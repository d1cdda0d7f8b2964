"""The programs of CMS and TPS tasks.

A checker is called as `PROGRAM input answer output`, and prints the share of the points that the output
earns. A validator finds the input in input.txt. An interactor is a *manager*: see communication.py.
"""

from fractions import Fraction

from msgspec.structs import replace

from judge.checking.conventions.adapter import CommandAdapter
from judge.checking.conventions.testlib import ruling_from
from judge.checking.ruling import Ruling, TestData
from judge.checking.toolbox import Call, Toolbox
from judge.errors import ToolError
from judge.kit.cms import INPUT_FILE, read_share, split_variables
from judge.model import Content, TestCase, Tool
from judge.sandbox import Run

_MAX_LINE_BYTES = 1024


class Cms(CommandAdapter):
    def call(self, data: TestData, output: bytes | None) -> Call:
        if output is None:
            return Call((), data.input, {INPUT_FILE: data.input})
        files = {INPUT_FILE: data.input, "correct_output.txt": data.answer, "user_output.txt": output}
        return Call(tuple(files), files=files)

    def read_ruling(self, run: Run, tool: Tool, data: TestData, worth: Fraction, who: str) -> Ruling | None:
        if run.result.exit_code != 0:
            return None
        run.stdout.seek(0)
        printed, said = run.stdout.readline(_MAX_LINE_BYTES), run.stderr.decode(errors="replace")
        ruling = ruling_from(lambda: read_share(printed, said), who)
        if ruling is None:
            raise ToolError(f"{who} did not print a score from 0 to 1 on its first line")
        return replace(ruling, team_message=ruling.message.partition("\n")[0])  # as CMS shows it

    def _run_validator(self, toolbox: Toolbox, tool: Tool, input: Content, test: TestCase | None) -> Run:
        env, args = split_variables(tool.args)
        call = Call(
            (), input, {**toolbox.build(tool.program, "validator").files(), INPUT_FILE: input}, env=env
        )
        return toolbox.run(
            replace(tool, args=tuple(args)), "validator", toolbox.config.generator_limits, call
        )


ADAPTER = Cms()
