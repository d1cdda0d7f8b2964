"""Which packages judge may write into, and how it records their hashes."""

import json
from collections.abc import Mapping

from judge.errors import UsageError
from judge.folders import bundled_folder, cache_folder
from judge.model import Problem
from judge.packages.formats import format_of


def why_not_editable(problem: Problem) -> str | None:
    if not format_of(problem).editable or problem.folder.is_relative_to(cache_folder()):
        return f"{problem.name} cannot be changed, as it is not a folder with judge's own problem.yaml"
    bundled = bundled_folder()
    if problem.folder.is_relative_to(bundled) and not (bundled / "pyproject.toml").exists():
        return f"{problem.name} is part of judge's installation: change a copy of your own"
    return None


def require_editable(problem: Problem) -> None:
    if reason := why_not_editable(problem):
        raise UsageError(reason)


def encode_hashes(hashes: Mapping[str, str]) -> bytes:
    return (json.dumps(hashes, indent=1) + "\n").encode()
