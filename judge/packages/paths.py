"""Keeps an untrusted package's paths and links inside it. Nothing here reads a file's content."""

import os
import stat
from pathlib import Path
from typing import Annotated

from msgspec import Meta

from judge.errors import PackageError

MAX_ENTRIES = 200_000
MAX_DEPTH = 32

FileName = Annotated[str, Meta(pattern=r"^\w[\w.-]*$")]  # of a file in a solution's working folder

_ARCHIVE_SUFFIXES = (".zip", ".kpp")
_METADATA = frozenset({"__macosx", ".ds_store", "thumbs.db", "desktop.ini"})


def is_archive(path: Path) -> bool:
    return path.suffix.lower() in _ARCHIVE_SUFFIXES and path.is_file()


def is_metadata(name: str) -> bool:
    """Whether macOS or Windows made this file or folder, rather than a person."""
    return name.lower() in _METADATA or name.startswith("._")


def inside(root: Path, relative: str, *, start: Path | None = None) -> Path:
    """The path that a package names, from `start` (by default `root`). It need not exist.

    Raises PackageError if it leads out of `root`, or to anything but a file or a folder.
    """
    if "\0" in relative:
        raise PackageError(f"{relative!r} is not a path")
    path = (start or root) / relative.replace("\\", "/")
    if cause := _unsafe_target(os.path.realpath(root), str(path)):
        raise PackageError(f"{relative} {cause}")
    return path


def tree_faults(folder: Path, root: Path | None = None, *, skip_hidden: bool = True) -> list[str]:
    """One fault for each link below `folder` that leaves `root` (by default `folder`), FIFO or device.

    Once there are none, `folder` can be walked, links included, within MAX_ENTRIES and MAX_DEPTH. With
    `skip_hidden`, folders at its top such as `.git` are not looked into: reach their files through `inside`.
    """
    real_root = os.path.realpath(root or folder)
    faults: list[str] = []
    entries_left = MAX_ENTRIES
    pending: list[tuple[str, tuple[str, ...]]] = [(str(folder), (os.path.realpath(folder),))]
    while pending:
        current, real_ancestors = pending.pop()
        if len(real_ancestors) > MAX_DEPTH:
            return [*faults, f"{current}: folders nest more than {MAX_DEPTH} deep"]
        try:
            with os.scandir(current) as listing:
                entries = list(listing)
        except OSError as error:
            faults.append(f"{current}: {error.strerror}")
            continue
        entries_left -= len(entries)
        if entries_left < 0:
            return [*faults, f"{folder}: holds more than {MAX_ENTRIES:,} files"]
        for entry in entries:
            if entry.is_file(follow_symlinks=False):
                continue
            is_hidden = len(real_ancestors) == 1 and entry.name.startswith(".")
            if skip_hidden and is_hidden and entry.is_dir(follow_symlinks=False):
                continue
            if cause := _unsafe_target(real_root, entry.path):
                faults.append(f"{entry.path}: {cause}")
            elif entry.is_dir():
                real = os.path.realpath(entry.path)
                if real in real_ancestors:
                    faults.append(f"{entry.path}: links to a folder that holds it; remove the link")
                else:
                    pending.append((entry.path, (*real_ancestors, real)))
    return sorted(faults)


def check_tree(folder: Path, root: Path | None = None) -> None:
    """Raises PackageError with all of `tree_faults`."""
    if faults := tree_faults(folder, root):
        raise PackageError(faults)


def files_below(folder: Path) -> dict[str, Path]:
    """The files of a checked folder by relative name, in order, without hidden files and metadata."""
    found: dict[str, Path] = {}
    for entry in sorted(os.scandir(folder), key=lambda each: each.name):
        if entry.name.startswith(".") or entry.name == "__pycache__" or is_metadata(entry.name):
            continue
        path = folder / entry.name
        if entry.is_dir():
            found.update((f"{entry.name}/{name}", file) for name, file in files_below(path).items())
        elif entry.is_file():
            found[entry.name] = path
    return found


def _unsafe_target(real_root: str, path: str) -> str | None:
    real = Path(os.path.realpath(path))
    if not real.is_relative_to(real_root):
        return "leads out of the package; put a copy of the file inside it"
    try:
        mode = Path(path).stat().st_mode
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        return f"cannot be read: {error.strerror}"
    return None if stat.S_ISREG(mode) or stat.S_ISDIR(mode) else "is neither a file nor a folder; remove it"
