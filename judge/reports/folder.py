"""Writes a site into a folder that may hold other files, and never touches those."""

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

import msgspec

from judge.atomic_write import write_atomically
from judge.errors import UsageError
from judge.overwriting import refuse_overwrite
from judge.reports.environment import ASSETS

_MANIFEST = ".pages.json"
_IN_EVERY_SITE = ("index.html", "submissions.html", *(f"assets/{name}" for name in ASSETS))

# A function is called only when its page is written, so that a large site is never all in memory.
Page = bytes | Path | Callable[[], bytes]


class _Manifest(msgspec.Struct):
    pages: list[str]
    format: int = 1


def check_folder(folder: Path, names: Iterable[str] = _IN_EVERY_SITE) -> None:
    """Raises UsageError unless pages with these names may be written. Call it before any long work."""
    if folder.exists() and not folder.is_dir():
        raise UsageError(f"{folder}: is a file; give --out a folder")
    own = _own_pages(folder)
    refuse_overwrite("--out", [folder / name for name in sorted(names) if name not in own], lambda _: False)


def write_pages(folder: Path, pages: Mapping[str, Page]) -> None:
    """Replaces the pages of the last build, and removes those that are no longer wanted."""
    old = _own_pages(folder)
    check_folder(folder, pages)
    # The names are saved first, so that after an interruption the next build knows which files are its own.
    _save_manifest(folder, old | pages.keys())
    for name, content in pages.items():
        write_atomically(folder / name, content() if callable(content) else content)
    for name in old - pages.keys():
        path = folder / name
        if path.parent.resolve().is_relative_to(folder.resolve()) and path.is_file():
            path.unlink()
    _save_manifest(folder, set(pages))


def has_page(folder: Path, name: str) -> bool:
    """Whether the last build wrote this page, and it is still there."""
    return name in _own_pages(folder) and (folder / name).is_file()


def _own_pages(folder: Path) -> set[str]:
    try:
        return set(msgspec.json.decode((folder / _MANIFEST).read_bytes(), type=_Manifest).pages)
    except (OSError, ValueError, msgspec.DecodeError):
        return set()


def _save_manifest(folder: Path, names: set[str]) -> None:
    write_atomically(folder / _MANIFEST, msgspec.json.encode(_Manifest(sorted(names))))
