"""Keeps options such as --html, --save and --out from destroying a user's files.

An option may replace only what judge itself wrote earlier, and never a file that the command reads.
"""

import json
import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

import msgspec

from judge.atomic_write import write_atomically
from judge.cache import digest, sha256
from judge.config import config_files
from judge.errors import UsageError
from judge.folders import data_folder

# Part of the icon in the head of every page, including the pages that earlier versions wrote.
_PAGE_MARK = b"M4 8.5l2.7 2.7L12 5.3"
_PAGE_HEAD_BYTES = 1 << 16


def refuse_overwrite(
    option: str, targets: Iterable[Path], is_own: Callable[[Path], bool], reads: object = ()
) -> None:
    """Raises UsageError if writing one of `targets` would lose something.

    `is_own` tells whether judge wrote a file. `reads` holds what the command reads: paths, or values that
    contain paths, such as a Problem. Files are compared by identity, so a link or another spelling of the
    path makes no difference. An empty file, such as one from `mktemp`, may be replaced unless it lies in a
    folder that is read.
    """
    existing = [target for target in targets if _identity(target) or _identity(real_path(target))]
    if not existing:
        return
    read: set[tuple[int, int] | None] = set()
    msgspec.to_builtins(
        (reads, config_files()),
        builtin_types=(bytes,),
        enc_hook=lambda value: read.add(_identity(value) if isinstance(value, Path) else None),
    )
    read.discard(None)
    for target in existing:
        real = real_path(target)
        if not real.is_file():
            cause = "this is not a regular file; choose"
        elif _identity(real) in read:
            cause = "writing here would overwrite a file that this command reads; choose"
        elif is_own(real) or (not real.stat().st_size and read.isdisjoint(map(_identity, real.parents))):
            continue
        else:
            cause = "judge did not write this file, so it will not overwrite it; move it, or choose"
        raise UsageError(f"{target}: {cause} another {option}")


def real_path(path: Path) -> Path:
    """Where a write to `path` ends up. Unlike `Path.resolve`, this accepts a loop of links."""
    return Path(os.path.realpath(path))


def _identity(path: Path) -> tuple[int, int] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_dev, status.st_ino


def check_page(path: Path | None, reads: object) -> None:
    """Checks the value of --html, if it was given."""
    refuse_overwrite("--html", [path] if path else [], _is_page, reads)


def _is_page(path: Path) -> bool:
    with suppress(OSError), path.open("rb") as file:
        head = file.read(_PAGE_HEAD_BYTES)
        return head.lstrip().startswith(b"<!doctype html>") and _PAGE_MARK in head
    return False


class Receipt:
    """The hashes of the files that judge wrote to one destination, kept in the data folder.

    Test data cannot carry a mark as a page does, so this is how judge recognises it later.
    """

    def __init__(self, destination: Path) -> None:
        self._path = data_folder() / "written" / f"{digest(os.fsencode(real_path(destination)))}.json"
        self.hashes: dict[str, str] = {}  # by real path
        with suppress(OSError, ValueError, TypeError):
            self.hashes = dict(json.loads(self._path.read_bytes()))

    def covers(self, path: Path) -> bool:
        """Whether the file is still as judge wrote it."""
        recorded = self.hashes.get(str(real_path(path)))
        return recorded is not None and recorded == sha256(path).hex()

    def add(self, paths: Iterable[Path]) -> None:
        self.hashes |= {str(real_path(path)): sha256(path).hex() for path in paths}
        with suppress(UsageError):  # without a receipt, the next overwrite is refused, and nothing is lost
            write_atomically(self._path, json.dumps(self.hashes).encode())
