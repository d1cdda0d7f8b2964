"""Turns the bytes of a file into text. Files are read as UTF-8, and a byte order mark is dropped."""

import codecs
import re
from contextlib import suppress

from judge.errors import UsageError

_UTF16_MARKS = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}
_CODING_LINE = re.compile(rb"(?:[^\n]*\n)??[ \t\f]*#[^\n]*?coding[:=][ \t]*([-\w.]+)")  # as in Python


def decode(content: bytes, name: object, *, save_as: str = "UTF-8", encoding: str = "utf-8-sig") -> str:
    """Raises UsageError, with the file's `name` and the line, if the content is not UTF-8."""
    try:
        return content.decode(encoding)
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise UsageError(f"{name}:{line}: not UTF-8 text; save it as {save_as}") from None


def decode_lossy(content: bytes) -> str:
    """For text that is only shown or searched: bytes that are not UTF-8 become U+FFFD."""
    return content.decode("utf-8-sig", "replace")


def marked_encoding(content: bytes) -> str:
    """UTF-16 if a byte order mark says so, or else UTF-8. Decoding and encoding with it keep the mark."""
    return _UTF16_MARKS.get(content[:2], "utf-8")


def decode_source(content: bytes) -> str | None:
    """Source code in UTF-8, or in the encoding that its byte order mark or coding line names. Else None."""
    with suppress(ValueError):
        return content.decode(marked_encoding(content)).removeprefix("\ufeff")
    if declared := _CODING_LINE.match(content[:1024]):
        with suppress(ValueError, LookupError):
            return content.decode(declared[1].decode())
    return None
