"""Reads BAPCtools' generators.yaml, only to refuse a package whose tests have not all been generated."""

import re

from judge.packages.findings import Findings
from judge.packages.icpc.data import Folder
from judge.packages.icpc.fields import Fields
from judge.packages.icpc.package import Package

_CASE_KEYS = {"generate", "copy", "in"}


def check_generated(package: Package, data: Folder) -> None:
    path = package.folder / "generators" / "generators.yaml"
    # Mistakes in the file are not reported, since judge runs nothing from it.
    top = Fields.read(path, Findings()).raw("data")
    if not isinstance(top, dict):
        return
    # Samples may be for display alone, so only the secret tests are counted.
    described = _count(top["secret"]) if isinstance(top.get("secret"), dict) else 0
    present = sum(test.name.startswith("secret/") for test in data.tests())
    if present < described:
        package.findings.fault(
            path,
            f"describes at least {described} secret tests, but data/secret/ holds {present}; "
            "generators.yaml is not supported, so run `bt generate` first",
        )


def _count(node: object) -> int:
    """A lower bound on the tests that an entry makes."""
    if isinstance(node, str):
        return 1
    if not isinstance(node, dict):
        return 0
    if node.keys() & _CASE_KEYS:
        count = node.get("count")
        return int(count) if isinstance(count, str) and re.fullmatch("[0-9]{1,6}", count) else 1
    data = node.get("data")
    maps = data if isinstance(data, list) else [data]
    return sum(_count(child) for each in maps if isinstance(each, dict) for child in each.values())
