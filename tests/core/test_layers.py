"""Imports run one way, in the order that the tables of docs/developing.md give."""

import ast
import re

import pytest

from tests.conftest import ROOT


def layers(heading):
    table = (
        (ROOT / "docs/developing.md").read_text().partition(f"| {heading} | Job |")[2].partition("\n\n")[0]
    )
    first_cells = [row.split("|")[1] for row in table.strip().splitlines()]
    return [name for cell in first_cells for name in re.findall(r"`(\w+)/?`", cell)]


def imported_parts(path, package):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.ImportFrom) and not node.level:
            names = [f"{node.module}.{alias.name}" for alias in node.names]
        else:
            names = [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
        inside = (name.removeprefix(f"{package}.") for name in names if name.startswith(f"{package}."))
        yield from (name.partition(".")[0] for name in inside)


@pytest.mark.parametrize(("package", "heading"), [("judge", "Part"), ("judge.server", "Part of `server/`")])
def test_each_part_imports_only_from_those_above_it(package, heading):
    order = ["__version__", *layers(heading), "__init__", "__main__"]
    folder, upward = ROOT / package.replace(".", "/"), []
    for path in folder.rglob("*.py"):
        part = path.relative_to(folder).parts[0].removesuffix(".py")
        assert part in order, f"add {part} to the table '{heading}' in docs/developing.md"
        allowed = ["kit"] if part == "kit" else order[: order.index(part) + 1]
        imported = imported_parts(path, package)
        upward += [f"{path.relative_to(ROOT)}: {other}" for other in imported if other not in allowed]
    assert upward == []
