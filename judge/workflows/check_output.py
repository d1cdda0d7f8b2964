"""Runs only a problem's checker, for `judge check`."""

from pathlib import Path

from judge.api import make_options, read_given
from judge.model import Problem, TestResult
from judge.workflows.session import Session


def check_output(
    session: Session, problem: str, input: Path, output: Path, answer: Path | None, tolerance: float | None
) -> tuple[Problem, TestResult]:
    loaded, options = session.load(problem, needs_answers=False), make_options(tolerance=tolerance)
    files = read_given(input), read_given(output), answer and read_given(answer)
    return loaded, session.judge.check(loaded, *files, options)
