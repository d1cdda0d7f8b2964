"""Clips a file of any size to the few lines worth showing."""

import hashlib
import shutil
from collections.abc import Sequence
from contextlib import suppress
from io import BufferedReader
from pathlib import Path
from typing import BinaryIO, cast

from msgspec.structs import replace

from judge.cache import cached
from judge.checking.ruling import Span
from judge.errors import JudgeError
from judge.model import Excerpt
from judge.naming import storable

MAX_LINES = 24
MAX_COLUMNS = 160
BRIEF_LINES = 10  # a terminal shows this many
MAX_LONGER_BYTES = 32 << 10

_LINES_BEFORE_MARK = 3
_COLUMNS_BEFORE_MARK = 40
_WINDOW_BYTES = 1 << 18
_BRIEF_COLUMNS = 60
_KEY_DIGITS = 12


def excerpt(file: BinaryIO, span: Span | None = None) -> Excerpt:
    """The file's first lines, or those around `span` with it marked."""
    size = file.seek(0, 2)
    start, end = span or (0, 0)
    file.seek(0)
    first_line, begin = 1, max(0, start - _WINDOW_BYTES)
    while file.tell() < begin:
        first_line += file.read(min(_WINDOW_BYTES, begin - file.tell())).count(b"\n")
    *above, head = file.read(start - begin).split(b"\n")
    rest, *below = file.read(_WINDOW_BYTES).split(b"\n", MAX_LINES)
    whole = file.tell() == size

    context = above[1 if begin else 0 :][-_LINES_BEFORE_MARK:]
    first_line += len(above) - len(context)
    if whole and below and not below[-1]:
        below.pop()
    room = MAX_LINES - 1 - len(context)
    lead = head[-4 * MAX_COLUMNS :].decode(errors="replace")
    if len(lead) > 2 * _COLUMNS_BEFORE_MARK:
        lead = "…" + lead[-_COLUMNS_BEFORE_MARK:]
    line = _clipped(rest, lead)
    marked = len(rest[: min(end - start, 4 * MAX_COLUMNS)].decode(errors="replace"))
    lines = (*map(_clipped, context), line, *map(_clipped, below[:room])) if size else ()
    mark = (len(context), len(lead), min(len(lead) + marked, len(line))) if span and size else None
    return Excerpt(lines, size, first_line, not whole or len(below) > room, mark)


def with_longer_text(part: Excerpt, file: BinaryIO) -> Excerpt:
    """Adds the start of the file, if the excerpt leaves out some of its lines or columns."""
    if not (part.more or part.first_line > 1 or any("…" in line for line in part.lines)):
        return part
    file.seek(0)
    longer = file.read(MAX_LONGER_BYTES).decode(errors="replace")
    return replace(part, longer=longer, is_longer_cut=part.size_bytes > MAX_LONGER_BYTES)


def last_lines(lines: Sequence[bytes], size_bytes: int, lines_before: int = 0) -> Excerpt:
    """An excerpt of the last lines, for text whose end matters most, such as a traceback or a dialogue."""
    shown = lines[-MAX_LINES:]
    return Excerpt(tuple(map(_clipped, shown)), size_bytes, lines_before + len(lines) - len(shown) + 1)


def is_brief(part: Excerpt) -> bool:
    """Whether the excerpt holds all of its file, and is small enough for any terminal to show in full."""
    is_whole = part.first_line == 1 and not part.more and not any(line[:1] == "…" for line in part.lines)
    is_narrow = all(len(line) <= _BRIEF_COLUMNS for line in part.lines)
    return is_whole and is_narrow and len(part.lines) <= BRIEF_LINES


def with_whole_file(part: Excerpt, whole: Path | BinaryIO, name: str) -> Excerpt:
    """Unless the excerpt is brief, gives it the path of its file. An open file is copied to the cache."""
    if is_brief(part):
        return part
    if isinstance(whole, Path):
        return replace(part, path=storable(str(whole)))

    def write(folder: Path) -> None:
        whole.seek(0)
        with (folder / name).open("wb") as copy:
            shutil.copyfileobj(whole, copy)

    with suppress(JudgeError, OSError):  # a full disk must not change the verdict
        whole.seek(0)
        key = hashlib.file_digest(cast(BufferedReader, whole), "sha256").hexdigest()[:_KEY_DIGITS]
        path = cached(name, key, write) / name
        return replace(part, path=storable(str(path)), size_bytes=path.stat().st_size)
    return part


def _clipped(line: bytes, lead: str = "") -> str:
    text = lead + line[: 4 * MAX_COLUMNS + 4].removesuffix(b"\r").decode(errors="replace")
    return text if len(text) <= MAX_COLUMNS else text[:MAX_COLUMNS] + "…"
