"""Loads problems in order to show them, for `judge list` and `judge show`."""

from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace

from judge.errors import JudgeError, UsageError
from judge.model import Problem
from judge.packages import list_problems, load_problem
from judge.sandbox import Level
from judge.unit_tests.caution import isolated_loading
from judge.workflows.session import Session


def problems_at_hand(session: Session) -> Iterator[tuple[str, Path, Problem | UsageError]]:
    """Each problem's name and path, with the problem or the reason why it cannot be read."""
    config = session.config
    for name, path in list_problems().items():
        try:
            with isolated_loading():
                problem = load_problem(path, config, needs_answers=False)
            yield name, path.resolve(), problem
        except UsageError as error:
            yield name, path.resolve(), error


@isolated_loading()
def problem_to_show(session: Session, name: str, language: str, *, editorial: bool = False) -> Problem:
    """The problem, with the outputs of its samples if its main solution can be run in isolation.

    With `editorial`, the editorial stands in for the statement and the samples.
    """
    problem = session.load(name, needs_answers=False)
    if editorial:
        if not problem.editorials:
            raise UsageError(f"{name} has no editorial. A setter adds one as editorial.en.md.")
        problem = replace(problem, statements=problem.editorials, samples=())
    statement = problem.statement(language)
    if statement and language not in (statement.language, "en"):
        known = ", ".join(dict.fromkeys(each.language for each in problem.statements))
        kind = "editorial" if editorial else "statement"
        session.warn(f"there is no {kind} in '{language}', only in {known}")
    if not problem.unanswered_samples():
        return problem
    try:
        if session.quiet_judge.level is not Level.NONE:
            return session.with_sample_outputs(problem)
        cause = "the main solution would have to run without isolation"
    except JudgeError as error:
        cause = str(error)
    session.warn(f"the samples are shown without their outputs: {cause}")
    return problem
