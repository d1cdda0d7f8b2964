"""Removes what Windows and DOS add to a text file: a BOM, CRLF line ends and an end-of-file byte."""

import codecs
import io
import os
import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import BinaryIO

from judge.cache import cached, digest
from judge.errors import PackageError
from judge.model import Content

UTF_16_BOMS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
UTF_16_ADVICE = "this is UTF-16, as PowerShell's `>` writes it; save it as UTF-8"

_SMALL_BYTES = 1 << 16
_CHUNK_BYTES = 1 << 18
_TAIL_BYTES = 1024  # old systems fill a file's last block with the end-of-file byte
_END_MARK = re.compile(rb"\x1a[\x1a\r\n]*\Z")
_CLEANED = "text"


def clean_text(content: Content) -> Content:
    """The text without those additions. Data with a NUL byte is binary, and stays as it is.

    A large file is never held in memory: it is returned itself, or as a cleaned copy in the cache.
    """
    if isinstance(content, bytes):
        return _clean_bytes(content, "the text")
    try:
        with content.open("rb", buffering=0) as file:
            if len(head := file.read(_SMALL_BYTES)) < _SMALL_BYTES:
                return _clean_bytes(head, content)
            start, end = _text_span(file, content)
            is_whole = (start, end) == (0, file.seek(0, os.SEEK_END))
            if (is_whole and not _holds(file, b"\r")) or _holds(file, b"\0"):
                return content

            def write(folder: Path) -> None:
                with (folder / _CLEANED).open("wb") as copy:
                    copy.writelines(_with_lf(file, start, end))

            return cached("cleaned", digest(content.absolute()), write) / _CLEANED
    except OSError as error:
        raise PackageError(f"{content}: {error.strerror}") from None


def with_whole_lines(content: Content) -> Content:
    """Takes what `clean_text` gave. Turns each CR that is left into LF, and ends the last line."""
    if isinstance(content, bytes):
        text = content.replace(b"\r", b"\n")
        return text + b"\n" if text and not text.endswith(b"\n") else text
    with content.open("rb", buffering=0) as file:
        file.seek(-1, os.SEEK_END)
        ending = b"" if file.read() in b"\r\n" else b"\n"
        if not (ending or _holds(file, b"\r")):
            return content

        def write(folder: Path) -> None:
            file.seek(0)
            with (folder / _CLEANED).open("wb") as copy:
                copy.writelines(
                    each.replace(b"\r", b"\n") for each in iter(partial(file.read, _CHUNK_BYTES), b"")
                )
                copy.write(ending)

        return cached("cleaned", digest("whole lines", content.absolute()), write) / _CLEANED


def _clean_bytes(text: bytes, name: Path | str) -> bytes:
    start, end = _text_span(io.BytesIO(text), name)
    return text if b"\0" in text else text[start:end].replace(b"\r\n", b"\n")


def _text_span(file: BinaryIO, name: Path | str) -> tuple[int, int]:
    """The offsets at which the text starts, after any BOM, and ends, before any end-of-file byte."""
    file.seek(0)
    head = file.read(len(codecs.BOM_UTF8))
    if head.startswith(UTF_16_BOMS):
        raise PackageError(f"{name}: {UTF_16_ADVICE}")
    size = file.seek(0, os.SEEK_END)
    file.seek(max(0, size - _TAIL_BYTES))
    mark = _END_MARK.search(file.read())
    return len(head) if head == codecs.BOM_UTF8 else 0, size - len(mark[0]) if mark else size


def _holds(file: BinaryIO, byte: bytes) -> bool:
    file.seek(0)
    return any(byte in chunk for chunk in iter(partial(file.read, _CHUNK_BYTES), b""))


def _with_lf(file: BinaryIO, start: int, end: int) -> Iterator[bytes]:
    file.seek(start)
    held = b""  # a CR that ends a chunk, since the next chunk may start with its LF
    while chunk := file.read(min(_CHUNK_BYTES, end - file.tell())):
        text = (held + chunk).replace(b"\r\n", b"\n")
        held = b"\r" if text.endswith(b"\r") else b""
        yield text.removesuffix(held)
    yield held
