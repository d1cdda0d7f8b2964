"""The standard checkers. They stream both files, so an output of any size takes little memory."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from itertools import islice
from typing import BinaryIO

from judge.checking.numbers import within
from judge.checking.ruling import ACCEPTED, Ruling, Span
from judge.kit.grammar import BLANKS, BOM, quote
from judge.model import Comparison, Frozen, StandardChecker, Verdict

_SCANNED_BYTES = 200
_CHUNK_BYTES = 1 << 17
_LINE = re.compile(rb"[^\n]*\n|[^\n]+")
_FILLED_LINE = re.compile(rb"\S[^\r\n]*")
_RUN = re.compile(rb"\s+|\S+")


class _Cutting(Frozen):
    """How a file is split into units, which are the tokens or lines to compare."""

    split: Callable[[bytes], list[bytes]]
    unit: re.Pattern[bytes]  # finds the same units, with their places
    whole: Callable[[bytes], int]  # the length of the part of a chunk that holds only complete units
    is_line: bool = False


def _through_last_blank(chunk: bytes) -> int:
    return max(map(chunk.rfind, BLANKS)) + 1


def _through_last_line(chunk: bytes) -> int:
    return chunk.rfind(b"\n") + 1


def _before_last_run(chunk: bytes) -> int:
    return len(chunk.rstrip()) if chunk[-1:].isspace() else _through_last_blank(chunk)


_CUTTINGS = {
    Comparison.TOKENS: _Cutting(bytes.split, re.compile(rb"\S+"), _through_last_blank),
    Comparison.SPACED_TOKENS: _Cutting(_RUN.findall, _RUN, _before_last_run),
    Comparison.LINES: _Cutting(
        lambda text: [line.rstrip() for line in _LINE.findall(text)], _LINE, _through_last_line, True
    ),
    Comparison.LINE_TOKENS: _Cutting(
        lambda text: [b" ".join(line.split()) for line in _LINE.findall(text)],
        _LINE,
        _through_last_line,
        True,
    ),
    Comparison.FILLED_LINES: _Cutting(
        lambda text: [b" ".join(line.split()) for line in _FILLED_LINE.findall(text)],
        _FILLED_LINE,
        _through_last_line,
        True,
    ),
    Comparison.EXACT: _Cutting(
        lambda text: _LINE.findall(text.replace(b"\r\n", b"\n")), _LINE, _through_last_line, True
    ),
}


class _Units:
    """A file's units, a batch at a time. `rest` holds the units of this batch that are still to compare."""

    def __init__(self, file: BinaryIO, cutting: _Cutting, ignore_case: bool) -> None:
        file.seek(0)
        self._offset = file.seek(len(BOM) if file.read(len(BOM)) == BOM else 0)
        self._file, self._cutting, self._ignore_case = file, cutting, ignore_case
        self._texts = self._read()
        self._text, self._line, self._passed = b"", 1, 0
        self.rest: list[bytes] = []
        self.advance(0)

    def _read(self) -> Iterator[bytes]:
        pieces: list[bytes] = []
        while chunk := self._file.read(_CHUNK_BYTES):
            if whole := self._cutting.whole(chunk):
                yield b"".join([*pieces, chunk[:whole]])
                pieces = []
            pieces.append(chunk[whole:])
        yield b"".join(pieces)

    def advance(self, count: int) -> None:
        """Moves past `count` units. Afterwards `rest` is empty only at the end of the file."""
        del self.rest[:count]
        self._passed += count
        while not self.rest and (text := next(self._texts, None)) is not None:
            self._offset += len(self._text)
            self._line += self._text.count(b"\n")
            self._text, self._passed = text, 0
            self.rest = self._cutting.split(text.lower() if self._ignore_case else text)

    def skip_empty(self) -> None:
        while self.rest and not self.rest[0]:
            self.advance(next((index for index, unit in enumerate(self.rest) if unit), len(self.rest)))

    def next(self) -> tuple[bytes, int, int]:
        """The next unit as it is written, its offset and its line; at the end, an empty unit."""
        match = next(islice(self._cutting.unit.finditer(self._text), self._passed, None), None)
        start = match.start() if match else len(self._text)
        return (
            match[0] if match else b"",
            self._offset + start,
            self._line + self._text.count(b"\n", 0, start),
        )


def compare(checker: StandardChecker, output: BinaryIO, answer: BinaryIO) -> Ruling:
    if _identical(output, answer):
        return ACCEPTED
    cutting = _CUTTINGS[checker.comparison]
    found, expected = (_Units(file, cutting, checker.ignore_case) for file in (output, answer))
    while count := min(len(found.rest), len(expected.rest)):
        agreed = _agreeing(checker, found.rest[:count], expected.rest[:count])
        found.advance(agreed)
        expected.advance(agreed)
        if agreed < count:
            return _rejection(checker, found, expected)
    found.skip_empty()
    expected.skip_empty()
    return _rejection(checker, found, expected) if found.rest or expected.rest else ACCEPTED


def _identical(output: BinaryIO, answer: BinaryIO) -> bool:
    output.seek(0)
    answer.seek(0)
    while (chunk := output.read(_CHUNK_BYTES)) == answer.read(_CHUNK_BYTES):
        if not chunk:
            return True
    return False


def _agreeing(checker: StandardChecker, found: list[bytes], expected: list[bytes]) -> int:
    """How many units match before the first that does not."""
    if found == expected:
        return len(found)
    absolute, relative = checker.absolute_tolerance, checker.relative_tolerance
    tolerant = absolute is not None or relative is not None
    for index, (mine, theirs) in enumerate(zip(found, expected, strict=True)):
        if mine != theirs and not (tolerant and within(mine, theirs, absolute or 0, relative or 0)):
            return index
    return len(found)


def _rejection(checker: StandardChecker, found: _Units, expected: _Units) -> Ruling:
    (mine, my_offset, line), (theirs, their_offset, their_line) = found.next(), expected.next()
    spans: tuple[Span, Span] = (my_offset, my_offset + len(mine)), (their_offset, their_offset + len(theirs))
    if not mine:
        what = "the output is empty" if my_offset == 0 else "the output ends too soon"
        message = f"{what}: expected {quote(theirs.rstrip())} (line {their_line} of the answer)"
    elif not theirs:
        message = f"line {line}: expected the end of the output, found {_shown(mine)}"
    elif _CUTTINGS[checker.comparison].is_line:
        column = _common_length(found.rest[0], expected.rest[0])
        my_column = their_column = column
        if checker.comparison is Comparison.LINE_TOKENS:
            my_column, their_column = (_as_written(each, found.rest[0][:column]) for each in (mine, theirs))
        spans = (
            (my_offset + my_column, my_offset + my_column + 1),
            (their_offset + their_column, their_offset + their_column + 1),
        )
        mine, theirs = found.rest[0][column:], expected.rest[0][column:]
        message = f"line {line}, column {my_column + 1}: expected {_shown(theirs)}, found {_shown(mine)}"
    else:
        message = (
            f"line {line}: expected {_shown(theirs)}, found {_shown(mine)}{_near_miss(checker, mine, theirs)}"
        )
    return Ruling(Verdict.WA, message, difference=spans)


def _as_written(line: bytes, start: bytes) -> int:
    """The length in `line` of its `start`, which is given with single spaces between its tokens."""
    *whole, partial = start.split(b" ")
    rest = b"".join(line.split(None, len(whole))[len(whole) :])
    return len(line) - len(rest) + len(partial) if rest else len(line.rstrip())


def _common_length(first: bytes, second: bytes) -> int:
    low, high = 0, min(len(first), len(second))
    while low < high:
        middle = (low + high + 1) // 2
        low, high = (middle, high) if first[low:middle] == second[low:middle] else (low, middle - 1)
    return low


def _shown(text: bytes) -> str:
    if text.isspace():
        return "a line break" if text == b"\n" else quote(text.replace(b"\n", b"\\n").replace(b"\t", b"\\t"))
    return quote(text.rstrip(b"\r\n")) if text else "the end of the line"


def _near_miss(checker: StandardChecker, found: bytes, expected: bytes) -> str:
    if found.lower() == expected.lower():
        return " (only the letter case differs)"
    if found.isascii() != expected.isascii():
        text = (expected if found.isascii() else found)[:_SCANNED_BYTES].decode(errors="ignore")
        if name := next(filter(None, map(_look_alike_name, text)), None):
            return (
                f" (the answer has the character {name})"
                if found.isascii()
                else f" (the output has the character {name})"
            )
    if checker.absolute_tolerance is not None or checker.relative_tolerance is not None:
        return (
            " (outside the tolerance)"
            if within(found, found, 0, 0) and within(expected, expected, 0, 0)
            else ""
        )
    if within(found, expected, 0, 0):
        return " (the same number, written differently)"
    if b"." in expected and within(found, expected, 1e-4, 1e-4):
        return " (close, but this problem has no tolerance)"
    return ""


def _look_alike_name(character: str) -> str:
    """Names a character that comes with text pasted from a page, and passes for ASCII or for nothing."""
    passes = (
        unicodedata.category(character) in ("Zs", "Zl", "Cf", "Pd", "Pi", "Pf")
        or unicodedata.normalize("NFKC", character).isascii()
        or character == "\N{MINUS SIGN}"
    )
    return unicodedata.name(character, "") if passes and not character.isascii() else ""
