"""Adds an input to a problem's tests, for `judge add`."""

from pathlib import Path

from judge.api import read_given, read_submission
from judge.authoring.add_test import AddedTest, add_test
from judge.model import Problem
from judge.workflows.session import Session


def add_input(
    session: Session, problem: Problem, input: Path, name: str | None, group: str | None, breaks: Path | None
) -> AddedTest:
    """A .ans file beside `input` is its answer. Raises RefusedTest if the input may not become a test."""
    content, beside = read_given(input), input.with_suffix(".ans")
    answer = beside if beside.is_file() else None
    victim = read_submission(breaks) if breaks else None
    session.update("Checking the input")
    added = add_test(session.judge, problem, content, answer, name=name, group=group, breaks=victim)
    if not problem.validators:
        session.warn(f"{problem.name} has no validator, so nothing has checked that the input is valid")
    return added
