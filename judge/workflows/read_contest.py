"""Reads the contest that a setter names."""

from pathlib import Path

from judge.contest_file import ContestFile, read_contest_file
from judge.errors import UsageError
from judge.workflows.session import Session


def read_contest(session: Session, path: Path) -> ContestFile:
    contest = read_contest_file(path, session.config)
    if not contest.problems:
        raise UsageError(f"{path} lists no problems; name them under `problems`, or in a problems.yaml")
    if elsewhere := [each.on_site for each in contest.problems if each.on_site]:
        raise UsageError(f"{path}: {elsewhere[0]} is in a site's archive; give its package's `path` instead")
    return contest
