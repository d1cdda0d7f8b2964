"""Runs generators for inputs, and the main solution for answers."""

import re
from fractions import Fraction

from msgspec.structs import replace

from judge.checking import TestData, Toolbox
from judge.checking.conventions import adapter_for
from judge.checking.ruling import read_file
from judge.checking.toolbox import Call
from judge.errors import ToolError
from judge.execution import executor_for
from judge.languages import with_included
from judge.model import Content, Generated, Limits, ManagerOutput, Problem, TestCase, Verdict, read_content

_MAIN = "main solution"
_ERROR_BYTES = 4096
_JUDGING_SETTINGS = re.compile(rb"\b(args|\w+_validator_(args|flags)|full_feedback)\W?\s*:")


def generate_input(toolbox: Toolbox, recipe: Generated) -> bytes:
    return generate_test(toolbox, recipe)[0]


def generate_test(toolbox: Toolbox, recipe: Generated) -> tuple[bytes, bytes | None]:
    """The input, and the answer if the generator settles that too."""
    if recipe.answers_on_stderr:
        return _both_streams(toolbox, recipe)
    if recipe.stem is None:
        made = adapter_for(recipe.generator.convention).generate(toolbox, recipe)
        return recipe.header + made + recipe.footer, None
    tool, limits = recipe.generator, toolbox.config.generator_limits
    for attempt in range(recipe.attempts):
        seed = str((recipe.seed + attempt) % 2**31)
        args = [word.replace(str(recipe.seed), seed) for word in recipe.args]
        with toolbox.run(tool, "generator", limits, Call(args)) as run:
            if not run.result.succeeded:
                error = toolbox.failure(tool.program, "generator", limits, run.result, run.stderr)
                continue
            input, answer, settings = (
                read_file(run, f"{recipe.stem}.{part}") for part in ("in", "ans", "yaml")
            )
            who = f"the generator {tool.program.name}"
            if _JUDGING_SETTINGS.search(settings or b""):
                cause = f"{who} writes arguments to {recipe.stem}.yaml, which is not supported"
                raise ToolError(f"{cause}; give them under the test's `yaml` key in generators.yaml")
            if input is None and not (input := run.stdout.read()):
                error = ToolError(f"{who} printed nothing, and did not write {recipe.stem}.in")
                continue
            return input, answer if answer is not None or recipe.needs_answer else b""
    raise error


def _both_streams(toolbox: Toolbox, recipe: Generated) -> tuple[bytes, bytes]:
    """A run keeps only the ends of its standard error, so a shell sends that to a file."""
    tool, limits = recipe.generator, toolbox.config.generator_limits
    command = toolbox.command(tool, "generator", limits, Call(recipe.args))
    command = replace(command, argv=("/bin/sh", "-c", 'exec "$@" 2>answer', "sh", *command.argv))
    with toolbox.sandbox.run(command, stdin=recipe.stdin) as run:
        answer = read_file(run, "answer") or b""
        if not run.result.succeeded:
            raise toolbox.failure(tool.program, "generator", limits, run.result, answer[-_ERROR_BYTES:])
        return run.stdout.read() if recipe.fixed_input is None else read_content(recipe.fixed_input), answer


def main_answer(toolbox: Toolbox, problem: Problem, input: Content, test: TestCase) -> bytes:
    """The main solution's output. Empty if there is no main solution, or the interactor writes no file."""
    interactor = test.interactor or problem.interactor
    leaves_answer = (
        interactor is None
        or adapter_for(interactor.convention).interactor_output
        or interactor.communication.output is not ManagerOutput.SHARE
    )
    solution = test.answered_by or problem.main_solution
    if solution is None and isinstance(test.input, Generated) and test.input.stem:
        raise ToolError("its generator wrote no answer, and there is no solution to make one")
    if solution is None or not leaves_answer:
        return b""
    program = with_included(solution, problem, toolbox.config)
    executor = executor_for(toolbox, problem, toolbox.build(program, _MAIN))
    # The limits are generous here. `judge verify` checks the solution against the problem's own.
    tools, own = toolbox.config.generator_limits, problem.limits
    limits = Limits(
        max(tools.time_s, 2 * own.time_s), max(tools.memory_mib, own.memory_mib), tools.output_mib
    )
    with executor.run(replace(test, points=Fraction(0)), TestData(input, b""), limits) as run:
        ruling = run.conversation.ruling if run.conversation else None
        if ruling and ruling.verdict is not Verdict.AC and not ruling.credit:
            raise ToolError(f"the {_MAIN} {program.name} fails: {ruling.message}")
        if not run.result.succeeded:
            raise toolbox.failure(program, _MAIN, limits, run.result, run.stderr)
        return run.output.read()
