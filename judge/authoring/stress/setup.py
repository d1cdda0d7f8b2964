"""Builds the problem to stress from a package, the user's own programs, or a mix of the two."""

import re
import shlex

from msgspec.structs import replace

from judge.authoring.stress.inputs import has_no_input, has_stress_function
from judge.config import Config
from judge.errors import UsageError
from judge.folders import cache_folder
from judge.grading.selection import with_checkers
from judge.model import Convention, Frozen, Group, Problem, Program, TestCase, Tool, read_content
from judge.packages.formats import format_of
from judge.packages.native.tools import only_defines
from judge.text import decode_lossy

DEFAULT_GENERATOR_ARGS = "{seed}"

_NO_TESTS = Group("", (TestCase("", b""),))
_CLOCK_SEED = re.compile(
    r"(?i)(?:seed|rand|rng|rnd|mt19937|engine|NewSource)[^;\n]{0,80}?"
    r"(?:\btime(?:_ns)? *\(|now\(\)|\bclock\(|currentTimeMillis|nanoTime)"
)
_READS_ARGUMENTS = re.compile(r"(?i)\barg[sv] *\[|registerGen|argparse|args\(\)")


class StandIns(Frozen):
    """Programs that take the place of a package's."""

    generator: Program | None = None
    brute: Program | None = None
    validator: Program | None = None
    generator_args: str = DEFAULT_GENERATOR_ARGS


def stress_problem(problem: Problem, stand_ins: StandIns, *, has_own_checker: bool = False) -> Problem:
    """Raises UsageError, saying what is missing, unless the result can be stressed.

    If nothing can tell a right output from a wrong one, the result has no checkers.
    """
    if not problem.tests():
        problem = replace(problem, root=_NO_TESTS)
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
    if problem.main_solution or problem.interactor or problem.tests()[-1].interactor:
        return problem
    checks_alone = has_own_checker or format_of(problem).checks_without_answer
    if checks_alone and all(isinstance(each, Tool) for each in problem.checkers):
        return problem
    return with_checkers(problem, lambda _: ())


def blank_problem(config: Config) -> Problem:
    """The problem for a search that the user's own programs describe in full."""
    return Problem("judge stress", cache_folder(), "plain", _NO_TESTS, limits=config.limits)


def is_seeded_by_clock(generator: Program) -> bool:
    """Whether the source seems to take its seed from the time, and never to read its arguments."""
    text = "\n".join(decode_lossy(read_content(each)) for each in generator.sources.values())
    return bool(_CLOCK_SEED.search(text)) and not _READS_ARGUMENTS.search(text)


def _generator(program: Program, arguments: str) -> Tool:
    if only_defines(program, "stress"):
        return Tool(program, Convention.PYTHON)
    try:
        return Tool(program, Convention.TESTLIB, tuple(shlex.split(arguments)))
    except ValueError as error:
        raise UsageError(f"--gen-args: {str(error).lower()}") from None


def _obstacle(problem: Problem, *, has_generator: bool) -> str | None:
    name, last = problem.name, problem.tests()[-1]
    if problem.unit_tests:
        return f"{name} is judged by unit tests, so there is no input to vary"
    if problem.output_only:
        return f"{name} takes outputs, not programs, so there is nothing to stress"
    if not has_generator and has_no_input(problem):
        return None
    if not (has_generator or has_stress_function(problem) or problem.validators or last.validators):
        return (
            f"{name} has neither a generator with a `stress` function nor a validator, so no new input can "
            "be made: give a program that prints one with --gen"
        )
    return None
