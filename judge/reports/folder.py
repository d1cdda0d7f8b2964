"""Writes a site into a folder that may hold other files, and never touches those."""

from collections.abc import Mapping
from pathlib import Path

import msgspec

from judge.atomic_write import write_atomically
from judge.errors import UsageError

_MANIFEST = ".pages.json"


class _Manifest(msgspec.Struct):
    pages: list[str]
    format: int = 1


def check_folder(folder: Path) -> None:
    """Refuses a folder that is no place for a site, before any long work is done for it."""
    _refuse_foreign(folder, {"index.html"} - _own_pages(folder))


def write_pages(folder: Path, pages: Mapping[str, bytes]) -> None:
    """Replaces the pages of the last build, and removes those that are no longer wanted."""
    old = _own_pages(folder)
    _refuse_foreign(folder, pages.keys() - old)
    # Listed before they are written, so that an interrupted build still knows its own files.
    _save_manifest(folder, old | pages.keys())
    for name, content in pages.items():
        write_atomically(folder / name, content)
    for name in old - pages.keys():
        path = folder / name
        if path.parent.resolve().is_relative_to(folder.resolve()) and path.is_file():
            path.unlink()
    _save_manifest(folder, set(pages))


def _refuse_foreign(folder: Path, names: set[str]) -> None:
    if folder.exists() and not folder.is_dir():
        raise UsageError(f"{folder}: is a file; give --out a folder")
    for name in sorted(names):
        if (folder / name).exists():
            raise UsageError(
                f"{folder / name}: judge did not write this file; move it, or choose another --out"
            )


def _own_pages(folder: Path) -> set[str]:
    try:
        return set(msgspec.json.decode((folder / _MANIFEST).read_bytes(), type=_Manifest).pages)
    except (OSError, ValueError, msgspec.DecodeError):
        return set()


def _save_manifest(folder: Path, names: set[str]) -> None:
    write_atomically(folder / _MANIFEST, msgspec.json.encode(_Manifest(sorted(names))))
