"""Clips a file of any size to the few lines worth showing."""

from collections.abc import Sequence
from typing import BinaryIO

from judge.checking.ruling import Span
from judge.model import Excerpt

MAX_LINES = 24
MAX_COLUMNS = 160

_LINES_BEFORE_MARK = 3
_COLUMNS_BEFORE_MARK = 40
_WINDOW_BYTES = 1 << 18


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


def last_lines(lines: Sequence[bytes], size_bytes: int, lines_before: int = 0) -> Excerpt:
    """An excerpt of the last lines, for text whose end matters most, such as a traceback or a dialogue."""
    shown = lines[-MAX_LINES:]
    return Excerpt(tuple(map(_clipped, shown)), size_bytes, lines_before + len(lines) - len(shown) + 1)


def _clipped(line: bytes, lead: str = "") -> str:
    text = lead + line[: 4 * MAX_COLUMNS + 4].removesuffix(b"\r").decode(errors="replace")
    return text if len(text) <= MAX_COLUMNS else text[:MAX_COLUMNS] + "…"
