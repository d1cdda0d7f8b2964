"""Reads the contest that a setter names."""

from pathlib import Path

from msgspec.structs import replace

from judge.contest_file import ContestFile, read_contest_file
from judge.errors import UsageError
from judge.model import Problem
from judge.workflows.session import Session


def read_contest(session: Session, path: Path) -> ContestFile:
    contest = read_contest_file(path, session.config)
    if not contest.problems:
        raise UsageError(f"{path} lists no problems; name them under `problems`, or in a problems.yaml")
    if elsewhere := [each.on_site for each in contest.problems if each.on_site]:
        raise UsageError(f"{path}: {elsewhere[0]} is in a site's archive; give its package's `path` instead")
    return contest


def with_listed_limit(problem: Problem, time_s: float | None) -> Problem:
    """As in DOMjudge, the time limit in a contest's list applies to a package that states none."""
    if problem.time_rule is None or time_s is None:
        return problem
    return replace(problem, limits=replace(problem.limits, time_s=time_s), time_rule=None)
