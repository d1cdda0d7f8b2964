"""Programs that define a function, such as `check`, and are written with judge.kit."""

import hashlib
import json
from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any, BinaryIO

from msgspec.structs import replace

from judge.checking.ruling import ACCEPTED, Ruling, TestData, Validation, as_message, read_file
from judge.checking.toolbox import Toolbox
from judge.checking.warm import host_command
from judge.errors import ToolError
from judge.model import Constraints, Content, Generated, Limits, TestCase, Tool, Verdict
from judge.sandbox import Command, Run

# A credit is rounded to a fraction with at most this denominator, so that the float 1 / 3 becomes a third.
_CREDIT_DENOMINATOR = 10**9


class Python:
    interactor_output = None

    def check(
        self, toolbox: Toolbox, tool: Tool, data: TestData, output: BinaryIO, worth: Fraction
    ) -> Ruling:
        limits = toolbox.config.checker_limits
        reply, _ = toolbox.call(
            tool, "checker", limits, "check", data.input, output, data.answer, args=tool.args
        )
        return _ruling(reply, data, f"the checker {tool.program.name}")

    def validate(
        self, toolbox: Toolbox, tool: Tool, input: Content, test: TestCase | None, constraints: Constraints
    ) -> Validation:
        limits = toolbox.config.generator_limits
        reply, _ = toolbox.call(tool, "validator", limits, "validate", input, constraints=constraints)
        if not reply.get("valid"):
            return Validation(False, as_message(str(reply.get("message"))))
        reached = {name: (low, high) for name, (low, high) in reply["reached"].items()}
        return Validation(True, reached=reached, reports_values=True)

    def generate(self, toolbox: Toolbox, recipe: Generated) -> bytes:
        # This formula is part of the package format: committed hashes depend on it.
        line = f"{' '.join(recipe.args)}#{recipe.repeat}"
        seed = int.from_bytes(hashlib.sha256(line.encode()).digest()[:8])
        tool, limits = recipe.generator, toolbox.config.generator_limits
        _, made = toolbox.call(tool, "generator", limits, "generate", words=recipe.args, seed=seed)
        return made

    def interactor(
        self, toolbox: Toolbox, tool: Tool, data: TestData, worth: Fraction, limits: Limits
    ) -> tuple[Command, Callable[[Run], Ruling | None]]:
        executable = toolbox.build(tool.program, "interactor")

        def read_ruling(run: Run) -> Ruling | None:
            if not (run.result.succeeded and (reply := read_file(run, "reply"))):
                return None
            return _ruling(
                json.loads(executable.as_known(reply)), data, f"the interactor {tool.program.name}"
            )

        command = host_command(executable, limits, "interact")
        return replace(
            command, files={"input": data.input, "answer": data.answer}, keep_files=True
        ), read_ruling


def _ruling(reply: Mapping[str, Any], data: TestData, who: str) -> Ruling:
    message = as_message(str(reply.get("message", "")))
    if "error" in reply:
        raise ToolError(f"{who} failed: {as_message(str(reply['error']))}")
    if reply.get("rejected") == "output":
        return Ruling(Verdict.WA, message)
    if "rejected" in reply:
        raise ToolError(f"{who} found a fault in the problem's own {reply['rejected']}: {message}")
    if "credit" in reply:
        credit = Fraction(reply["credit"]).limit_denominator(_CREDIT_DENOMINATOR)
        if credit == 1:
            return Ruling(Verdict.AC, message)
        verdict = Verdict.AC if reply.get("passed") else Verdict.WA
        return Ruling(verdict, message or "partly right", credit=credit)
    if "next_input" in reply:
        answer = data.answer if reply["memo"] is None else reply["memo"].encode()
        return Ruling(Verdict.AC, next_pass=TestData(reply["next_input"].encode(), answer))
    return ACCEPTED


ADAPTER = Python()
