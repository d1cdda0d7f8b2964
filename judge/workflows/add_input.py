"""Adds an input to a problem's tests, for `judge add`."""

from pathlib import Path

from judge.api import read_given, read_submission
from judge.authoring.add_test import AddedTest, add_test
from judge.model import Problem
from judge.packages.formats import PLAIN, format_of
from judge.packages.plain import answer_beside
from judge.workflows.choose_problem import choose_problem
from judge.workflows.session import Session


def problem_to_extend(session: Session, name: str) -> Problem:
    """`name` is a problem, or a source file, which stands for the tests that `judge run` finds for it."""
    is_source = session.config.is_code(name) and Path(name).is_file()
    problem = choose_problem(None if is_source else name, Path(name), session.config).problem
    session.warn(*problem.warnings)
    return problem


def add_input(
    session: Session, problem: Problem, input: Path, name: str | None, group: str | None, breaks: Path | None
) -> AddedTest:
    """The answer is the file beside `input`. Raises RefusedTest if the input may not become a test."""
    content, answer = read_given(input), answer_beside(input)
    victim = read_submission(breaks, config=session.config) if breaks else None
    session.update("Checking the input")
    added = add_test(session.judge, problem, content, answer, name=name, group=group, breaks=victim)
    if not problem.validators and format_of(problem) is not PLAIN:
        session.warn(f"{problem.name} has no validator, so nothing has checked that the input is valid")
    return added
