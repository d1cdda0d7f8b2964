"""The statements and editorials, with constants filled in."""

import re
from pathlib import Path

from judge.model import Content, Markup, Statement, read_content
from judge.packages.findings import read_small, statement_files
from judge.packages.icpc.package import Package

_TEX_CONSTANT = re.compile(rb"\\constant\{([\w.]+)\}")
_TEX_TITLES = (
    re.compile(rb"^%%[ \t]*plainproblemname:(.+)", re.MULTILINE),
    re.compile(rb"^[ \t]*\\problemname\{(.{1,200})\}", re.MULTILINE),
)


def read_statements(package: Package) -> tuple[Statement, ...]:
    return _read(package, "problem", ("statement", "problem_statement", "."))


def read_editorials(package: Package) -> tuple[Statement, ...]:
    return _read(package, "solution", ("solution", "problem_statement"))


def _read(package: Package, stem: str, folders: tuple[str, ...]) -> tuple[Statement, ...]:
    statements = []
    for language, markup, path in statement_files(
        package.folder, stem, *map(package.folder.joinpath, folders)
    ):
        with package.findings.collecting():
            statements.append(Statement(language, markup, _content(package, path, markup), path.parent))
    return tuple(statements)


def titles_in(statements: tuple[Statement, ...]) -> dict[str, str]:
    """A legacy package may have its titles only there."""
    titles: dict[str, str] = {}
    for statement in statements:
        if statement.markup is Markup.LATEX:
            text = read_content(statement.content)
            for pattern in _TEX_TITLES:
                if found := pattern.search(text):
                    title = re.sub(r"\\([&%#_$])", r"\1", found[1].decode(errors="replace").strip())
                    titles.setdefault(statement.language, title)
    return titles


def _content(package: Package, path: Path, markup: Markup) -> Content:
    if markup is Markup.LATEX:
        return package.fill(package.fill(read_small(path), _TEX_CONSTANT))
    return package.fill(read_small(path)) if markup is Markup.MARKDOWN else path
