"""Finds the problems that a contest file lists."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from judge.contest_file.keys import ProblemEntry
from judge.contest_file.model import ListedProblem
from judge.contest_file.values import ID_ADVICE
from judge.errors import UsageError
from judge.naming import ID_PATTERN
from judge.packages import find_problem, is_package
from judge.packages.finder import split_choice


def listed_problem(
    entry: ProblemEntry, earlier: Sequence[ListedProblem], folder: Path, *, for_site: bool
) -> ListedProblem:
    """`folder` is the contest file's. Raises UsageError."""
    path = _path_of(entry, folder, for_site)
    name = entry.id or entry.site or (path.stem if path.is_file() else path.name)
    if not re.fullmatch(ID_PATTERN, name):
        raise UsageError(f"'{name}' cannot be a problem's id; give it `id:`, and {ID_ADVICE}")
    if len(entry.label) > 8:
        raise UsageError(f"the label '{entry.label}' has more than 8 characters")
    if any(name == each.name for each in earlier):
        raise UsageError(f"'{name}' is listed twice")
    if entry.label and any(entry.label == each.label for each in earlier):
        raise UsageError(f"two problems have the label '{entry.label}'")
    return ListedProblem(name, entry.label, path, entry.color, entry.site, time_s=entry.time_limit)


def _path_of(entry: ProblemEntry, folder: Path, for_site: bool) -> Path:
    if not entry.site:
        return _find(entry.path or entry.id or (entry.name if isinstance(entry.name, str) else ""), folder)
    if entry.path:
        raise UsageError("give either `site` or `path`")
    if not for_site:
        raise UsageError(f"only the site has '{entry.site}'; this command needs the package's `path`")
    return Path()


def _find(given: str, folder: Path) -> Path:
    """Looks for a package beside the contest file, and then wherever `judge run` would look."""
    if not given:
        raise UsageError("give the problem's id or path")
    expanded = os.path.expanduser(given)  # noqa: PTH111 (Path.expanduser raises on an unknown user)
    for start in (folder, folder / "problems"):
        for path in (start / expanded, start / f"{given}.zip"):
            if is_package(path) if path.is_dir() else split_choice(path)[0].is_file():
                return find_problem(path).resolve()
    return find_problem(given).resolve()
