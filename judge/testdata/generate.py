"""Runs generators for inputs, and the main solution for answers."""

from fractions import Fraction

from msgspec.structs import replace

from judge.checking import TestData, Toolbox
from judge.checking.conventions import adapter_for
from judge.errors import ToolError
from judge.execution import executor_for
from judge.languages import with_included
from judge.model import Content, Generated, Limits, Problem, TestCase, Verdict

_MAIN = "main solution"


def generate_input(toolbox: Toolbox, recipe: Generated) -> bytes:
    return adapter_for(recipe.generator.convention).generate(toolbox, recipe)


def main_answer(toolbox: Toolbox, problem: Problem, input: Content, test: TestCase) -> bytes:
    """The main solution's output. Empty if there is no main solution, or the interactor writes no file."""
    interactor = test.interactor or problem.interactor
    leaves_answer = interactor is None or adapter_for(interactor.convention).interactor_output
    if problem.main_solution is None or not leaves_answer:
        return b""
    program = with_included(problem.main_solution, problem, toolbox.config)
    executor = executor_for(toolbox, problem, toolbox.build(program, _MAIN))
    # The limits are generous here. `judge verify` checks the solution against the problem's own.
    tools, own = toolbox.config.generator_limits, problem.limits
    limits = Limits(
        max(tools.time_s, 2 * own.time_s), max(tools.memory_mib, own.memory_mib), tools.output_mib
    )
    with executor.run(replace(test, points=Fraction(0)), TestData(input, b""), limits) as run:
        if run.conversation and run.conversation.ruling.verdict is not Verdict.AC:
            raise ToolError(f"the {_MAIN} {program.name} fails: {run.conversation.ruling.message}")
        if not run.result.succeeded:
            raise toolbox.failure(program, _MAIN, limits, run.result, run.stderr)
        return run.output.read()
