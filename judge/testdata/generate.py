"""Runs generators for inputs, and the main solution for answers."""

import hashlib
from fractions import Fraction

from judge.checking import TestData, Toolbox
from judge.checking.ruling import read_file
from judge.errors import ToolError
from judge.execution.invocation import Invocation
from judge.languages import with_included
from judge.model import Content, Convention, Generated, Limits, Problem, TestCase, Verdict
from judge.sandbox import Run

_MAIN = "main solution"


def generate_input(toolbox: Toolbox, recipe: Generated) -> bytes:
    tool, limits = recipe.generator, toolbox.config.generator_limits
    if tool.convention is Convention.PYTHON:
        # This formula is part of the package format: committed hashes depend on it.
        line = f"{' '.join(recipe.args)}#{recipe.repeat}"
        seed = int.from_bytes(hashlib.sha256(line.encode()).digest()[:8])
        return toolbox.call(tool, "generator", limits, "generate", words=recipe.args, seed=seed)[1]
    with toolbox.run(tool, "generator", limits, recipe.args) as run:
        if not run.result.succeeded:
            raise toolbox.failure(tool.program, "generator", limits, run)
        made = run.stdout.read() if recipe.file is None else _named_output(run, recipe.file)
    if made is None:
        raise ToolError(f"the generator {tool.program.name} did not write the file {recipe.file}")
    return made


def _named_output(run: Run, name: str) -> bytes | None:
    """Polygon lets a generator pad the number of a file with zeros."""
    found = (read_file(run, padding + name) for padding in ("", "0", "00"))
    return next((content for content in found if content is not None), None)


def main_answer(toolbox: Toolbox, problem: Problem, input: Content, test: TestCase) -> bytes:
    """The main solution's output. It is empty where there is none, or no one output to speak of."""
    interactor = test.interactor or problem.interactor
    leaves_answer = interactor is None or interactor.convention is Convention.TESTLIB
    if problem.main_solution is None or not leaves_answer:
        return b""
    program = with_included(problem.main_solution, problem, toolbox.config)
    invocation = Invocation(problem, toolbox.build(program, _MAIN))
    # Whether it keeps to the problem's limits is a question for `judge verify`.
    tools, own = toolbox.config.generator_limits, problem.limits
    limits = Limits(
        max(tools.time_s, 2 * own.time_s), max(tools.memory_mib, own.memory_mib), tools.output_mib
    )
    command = invocation.command(test, input, limits)
    if interactor is not None:
        from judge.checking.interaction import converse

        conversation = converse(toolbox, interactor, TestData(input, b""), Fraction(0), command)
        if conversation.ruling.verdict is not Verdict.AC or not conversation.result.succeeded:
            raise ToolError(f"the {_MAIN} {program.name} fails: {conversation.ruling.message}")
        return conversation.output or b""
    with toolbox.sandbox.run(command, stdin=invocation.stdin(input)) as run:
        if not run.result.succeeded:
            raise toolbox.failure(program, _MAIN, limits, run)
        with invocation.output(run) as output:
            return output.read()
