"""Builds the problem to stress from a package, the user's own programs, or a mix of the two."""

import shlex

from msgspec.structs import replace

from judge.authoring.stress.inputs import has_no_input, has_stress_function
from judge.config import Config
from judge.errors import UsageError
from judge.folders import cache_folder
from judge.model import Convention, Frozen, Group, Problem, Program, TestCase, Tool
from judge.packages.formats import format_of
from judge.packages.native.tools import only_defines

DEFAULT_GENERATOR_ARGS = "{seed}"


class StandIns(Frozen):
    """Programs that take the place of a package's."""

    generator: Program | None = None
    brute: Program | None = None
    validator: Program | None = None
    generator_args: str = DEFAULT_GENERATOR_ARGS


def stress_problem(problem: Problem | None, stand_ins: StandIns, config: Config) -> Problem:
    """Raises UsageError, saying what is missing, unless the result can be stressed."""
    if problem is None:
        if stand_ins.generator is None or stand_ins.brute is None:
            raise UsageError("give a problem before the submission, or else both --gen and --brute")
        root = Group("", (TestCase("", b""),))
        problem = Problem("judge stress", cache_folder(), "plain", root, limits=config.limits)
    if program := stand_ins.generator:
        problem = replace(problem, generator=_generator(program, stand_ins.generator_args))
    elif stand_ins.generator_args != DEFAULT_GENERATOR_ARGS:
        raise UsageError("--gen-args is for your own generator: give --gen too")
    if program := stand_ins.validator:
        convention = Convention.PYTHON if only_defines(program, "validate") else Convention.TESTLIB
        problem = replace(problem, validators=(Tool(program, convention),))
    if stand_ins.brute:
        problem = replace(problem, main_solution=stand_ins.brute)
    if obstacle := _obstacle(problem, has_generator=stand_ins.generator is not None):
        raise UsageError(obstacle)
    return problem


def _generator(program: Program, arguments: str) -> Tool:
    if only_defines(program, "stress"):
        return Tool(program, Convention.PYTHON)
    try:
        return Tool(program, Convention.TESTLIB, tuple(shlex.split(arguments)))
    except ValueError as error:
        raise UsageError(f"--gen-args: {str(error).lower()}") from None


def _obstacle(problem: Problem, *, has_generator: bool) -> str | None:
    name, last = problem.name, problem.tests()[-1]
    if problem.output_only:
        return f"{name} takes outputs, not programs, so there is nothing to stress"
    if not has_generator and has_no_input(problem):
        return None
    program_decides = format_of(problem).checks_without_answer and all(
        isinstance(each, Tool) for each in problem.checkers
    )
    if problem.main_solution is None and not (problem.interactor or last.interactor or program_decides):
        return f"{name} has no solution to answer new inputs: give a slow but right one with --brute"
    if not (has_generator or has_stress_function(problem) or problem.validators or last.validators):
        return (
            f"{name} has neither a generator with a `stress` function nor a validator, so no new input can "
            "be made: give a program that prints one with --gen"
        )
    return None
