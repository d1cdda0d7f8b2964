"""Lists an untrusted package's files, and keeps its paths where they may lead (see links.py).

A package is loaded inside `checked_links`, which first finds its barred entries: links that may not be
followed, FIFOs and devices. A loader that needs a barred entry fails, and the others only get a warning.
"""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import Annotated

from msgspec import Meta, to_builtins

from judge.errors import PackageError
from judge.model import Frozen
from judge.packages.links import is_public, why_not_followed

MAX_ENTRIES = 200_000
MAX_DEPTH = 32

_FILE_NAME = r"^\w[\w.-]*$"
FileName = Annotated[str, Meta(pattern=_FILE_NAME)]  # of a file in a solution's working folder

NOT_SHOWN = "is not shown, as it links to a file that may be private; to show it, put a copy in its place"

_ARCHIVE_SUFFIXES = (".zip", ".kpp")
_METADATA = frozenset({"__macosx", ".ds_store", "thumbs.db", "desktop.ini"})
# Files that loaders look for by name or place. If one seemed absent, verdicts would change with no fault.
_FOUND_BY_NAME = re.compile(
    r"(output_validators?|graders?|include|samples|(?i:data/(sample|secret)))(/.*)?(?<!\.md)(?<!\.png)(?<!\.jpg)"
    r"|data(/\w+\.yaml)?|tests?|(checker|interactor)\.\w+|\.timelimit|domjudge-problem\.ini|info\.toml"
    r"|task\.yaml(\.orig)?|gen(/(GEN|cases\.gen|data|input\.(header|footer)))?|(subtasks|solutions)\.json"
    r"|check|cor|checker|sol|input|output|subtasks"
    r"|init\.yml|problem\.conf|require(/.*)?|testdata|(testdata/)?config\.(ya?ml|ini)"
    r"|problem\.(yaml|xml|json)|(?!attachments/|data/).*\.(?i:in|ans|out)"
)


class Survey(Frozen):
    """What is known of the links of the package that is being loaded."""

    barred: dict[Path, str]  # each with its cause
    warnings: list[str]


_survey: ContextVar[Survey | None] = ContextVar("survey", default=None)


def is_archive(path: Path) -> bool:
    return path.suffix.lower() in _ARCHIVE_SUFFIXES and path.is_file()


def is_file_name(name: str) -> bool:
    return re.fullmatch(_FILE_NAME, name) is not None


def plain_name(name: str | None) -> str | None:
    """The name that a package gives, if it is short and can be a file's."""
    return name if name and len(name) <= 101 and is_file_name(name) else None


def is_metadata(name: str) -> bool:
    """Whether macOS or Windows made this file or folder, rather than a person."""
    return name.lower() in _METADATA or name.startswith("._")


def is_found_by_name(path: Path, package: Path) -> bool:
    return _FOUND_BY_NAME.fullmatch(path.relative_to(package).as_posix()) is not None


def inside(root: Path, relative: str, *, start: Path | None = None) -> Path:
    """The path that a package names, starting from `start` (by default `root`). It need not exist.

    Raises PackageError if it leaves `root` other than by a link that may be followed.
    """
    if "\0" in relative:
        raise PackageError(f"{relative!r} is not a path")
    path = (start or root) / relative.replace("\\", "/")
    if not Path(os.path.normpath(path)).is_relative_to(root):
        raise PackageError(f"{relative} leads out of the package; put a copy of the file inside it")
    if cause := why_not_followed(path, root):
        raise PackageError(f"{relative} {cause}")
    return path


def barred_entries(
    folder: Path, root: Path, *, skip_hidden: bool = True, deep: bool = True
) -> dict[Path, str]:
    """The barred entries below `folder`, which lies in the package `root`, each with its cause.

    With `skip_hidden`, folders at the top such as `.git` are not searched; reach their files through
    `inside`. Raises PackageError if the folder holds too many files, or nests too deep.
    """
    barred = {}
    entries_left = MAX_ENTRIES
    pending = [(str(folder), 1)]
    while pending:
        current, depth = pending.pop()
        if depth > MAX_DEPTH:
            raise PackageError(f"{current}: folders nest more than {MAX_DEPTH} deep")
        try:
            with os.scandir(current) as listing:
                entries = list(listing)
        except OSError as error:
            raise PackageError(f"{current}: {error.strerror}") from None
        if (entries_left := entries_left - len(entries)) < 0:
            raise PackageError(f"{folder}: holds more than {MAX_ENTRIES:,} files")
        for entry in entries:
            if entry.is_file(follow_symlinks=False):
                continue
            is_folder = entry.is_dir(follow_symlinks=False)
            if not is_folder and (cause := why_not_followed(Path(entry.path), root)):
                barred[Path(entry.path)] = cause
            elif deep and entry.is_dir() and not (skip_hidden and depth == 1 and entry.name[0] == "."):
                pending.append((entry.path, depth + 1))
    return dict(sorted(barred.items()))


def check_tree(folder: Path, root: Path, *, skip_hidden: bool = True) -> None:
    """Raises PackageError if a folder of which every file is needed has any barred entry."""
    if barred := barred_entries(folder, root, skip_hidden=skip_hidden):
        raise PackageError(f"{path}: {cause}" for path, cause in barred.items())


@contextmanager
def checked_links(package: Path, *, deep: bool = True) -> Iterator[Survey]:
    """Within this block, the functions below know the package's barred entries."""
    barred = barred_entries(package, package, deep=deep) if package.is_dir() else {}
    survey = Survey(barred, [f"{path}: is skipped, as it {cause}" for path, cause in barred.items()])
    token = _survey.set(survey)
    try:
        # A loader would take a link to nothing, or a FIFO, for a file that the package does not have.
        unseen = (path for path in barred if not (os.path.isfile(path) or os.path.isdir(path)))  # noqa: PTH112, PTH113
        require_followed(*(path for path in unseen if is_found_by_name(path, package)))
        yield survey
    finally:
        _survey.reset(token)


def require_followed(*paths: Path) -> None:
    """Raises PackageError if any of the paths is barred, or lies below a barred link."""
    if barred := _barred():
        found = sorted({each for path in paths for each in (path, *path.parents) if each in barred})
        if found:
            raise PackageError(f"{path}: {barred[path]}" for path in found)


def is_followed(path: Path) -> bool:
    return not (barred := _barred()) or not any(each in barred for each in (path, *path.parents))


def is_whole(path: Path) -> bool:
    """Whether a program that judging can do without, such as a reference solution, has no barred file."""
    return is_followed(path) and not any(each.is_relative_to(path) for each in _barred())


def may_show(path: Path, package: Path) -> bool:
    """Whether a statement's file exists and may be shown. The user is warned of one that may not."""
    if not (is_followed(path) and path.is_file()):
        return False
    if not (allowed := is_public(path, package)) and (survey := _survey.get()):
        survey.warnings.append(f"{path}: {NOT_SHOWN}")
    return allowed


def files_below(folder: Path, needed: tuple[str, ...] = ("",)) -> dict[str, Path]:
    """A folder's files by their relative names, in order, without hidden files and metadata.

    A barred entry raises PackageError if its name ends in one of `needed`, and is otherwise left out.
    A missing folder has no files.
    """
    if not folder.is_dir():
        return {}
    found: dict[str, Path] = {}
    barred = _barred()
    if needed:
        require_followed(folder)
    for entry in sorted(os.scandir(folder), key=lambda each: each.name) if is_followed(folder) else ():
        if entry.name.startswith(".") or entry.name == "__pycache__" or is_metadata(entry.name):
            continue
        path = folder / entry.name
        if barred and path in barred:  # hashing a path is slow
            if entry.name.endswith(needed):
                require_followed(path)
        elif entry.is_dir():
            found.update((f"{entry.name}/{name}", file) for name, file in files_below(path, needed).items())
        elif entry.is_file():
            found[entry.name] = path
    return found


def files_of(value: object) -> set[Path]:
    """Every path that a problem, or a part of one, refers to."""
    found: set[Path] = set()
    to_builtins(
        value,
        builtin_types=(bytes,),
        enc_hook=lambda each: found.add(Path(os.path.normpath(each))) if isinstance(each, Path) else None,
    )
    return found


def _barred() -> dict[Path, str]:
    survey = _survey.get()
    return survey.barred if survey else {}
