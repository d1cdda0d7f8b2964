"""Finds the tests among the names in a DMOJ problem's zip, where init.yml does not list them."""

import json
import subprocess
import sys
from itertools import repeat
from typing import Any

from judge.packages.dmoj.settings import Node

MAX_MATCH_S = 10

_NUMBERS = r".*?(?:(?:^|\W)(?P<batch>\d+)[^\d\s]+)?(?P<case>\d+)[^\d\s]*$"
# A regular expression can take for ever, and only a process can be stopped while it matches.
_MATCHER = """
import json, re, sys
patterns, names = json.load(sys.stdin)
found = [map(re.compile(pattern, re.IGNORECASE).match, names) for pattern in patterns]
json.dump([[match and match.groupdict() for match in matches] for matches in found], sys.stdout)
"""
_ROLES = {"in": "input_format", "out": "output_format"}


def matched_cases(root: Node, names: list[str]) -> list[dict[str, Any]]:
    """The list that `test_cases` would hold."""
    given = root.section("test_cases")
    patterns = [given.text(key, rf"^(?=.*?\.{role}|{role}){_NUMBERS}") for role, key in _ROLES.items()]
    entries: dict[str, dict[str, dict[str, str]]] = {}  # by batch, or else by case; then by case
    batches = set()
    for role, matches in zip(_ROLES, _match(root, patterns, names), strict=True):
        for name, match in zip(names, matches, strict=True):
            if match is None:
                continue
            case, batch = (_plain(match.get(key)) for key in ("case", "batch"))
            if case is None:
                raise given.fault(_ROLES[role], f"finds no group named case in {name}")
            batches.add(batch)
            entries.setdefault(case if batch is None else batch, {}).setdefault(case, {})[role] = name
    points = iter(given.words("case_points") or repeat(root.text("points", "1")))
    listed = []
    for key in sorted(entries, key=_order):
        cases = [entries[key][case] for case in sorted(entries[key], key=_order)]
        if (worth := next(points, None)) is None:
            raise given.fault("case_points", f"needs {len(entries)} numbers, one for each batch or lone test")
        listed.append({"points": worth, **({"batched": cases} if key in batches else cases[0])})
    return listed


def _match(root: Node, patterns: list[str], names: list[str]) -> list[list[dict[str, str | None] | None]]:
    command, request = (sys.executable, "-I", "-S", "-c", _MATCHER), json.dumps((patterns, names))
    try:
        run = subprocess.run(command, input=request, capture_output=True, text=True, timeout=MAX_MATCH_S)
    except subprocess.TimeoutExpired:
        raise root.fault(
            "test_cases", f"matching the names takes over {MAX_MATCH_S} s; list the tests"
        ) from None
    if run.returncode:
        cause = run.stderr.strip().rpartition("\n")[2]
        raise root.fault("test_cases", f"a format is not a regular expression ({cause})")
    found: list[list[dict[str, str | None] | None]] = json.loads(run.stdout)
    return found


def _plain(number: str | None) -> str | None:
    return number.lstrip("0") or "0" if number and number.isdigit() else number


def _order(key: str) -> tuple[int, str]:
    """Names come before numbers."""
    return len(key) * key.isdigit(), key
