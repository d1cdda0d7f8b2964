"""The validator's reader, which checks every space and line break too."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from typing import NoReturn

from .grammar import quote
from .reader import Reader

_TOKEN = re.compile(rb"\S*")
_BLANK_NAMES = {b" ": "a space", b"\n": "the end of the line", b"\r": "a carriage return", b"\t": "a tab"}


class StrictReader(Reader):
    """Tokens on a line are one space apart, and each line is closed with `end_line`.

    A value read under a name that is among the problem's constraints must be within them.
    """

    # As in testlib: no plus sign, leading zero, exponent, bare point or negative zero.
    _REAL = re.compile(rb"(?!-0(?:\.0+)?$)-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?")
    _REAL_KIND = "a plain decimal number"

    def __init__(self, data: bytes | str, constraints: Mapping[str, Sequence[float]] | None = None) -> None:
        super().__init__(data, "input")
        self._position = self._token_start = self._line_start = 0
        self._constraints = constraints or {}
        self.reached: dict[str, tuple[float, float]] = {}  # the least and greatest value of each constraint

    def end_line(self) -> None:
        self._expect(b"\n")
        self._line_start = self._position

    def constrain(self, name: str, value: float) -> None:
        """Checks a computed value, such as a sum or a length, against the constraint `name`."""
        low, high = self._constraints[name]
        self.require(low <= value <= high, f"{name} must be from {low} to {high}, but is {value}")
        self._note(name, value, value)

    def line(self, name: str = "") -> str:
        """The rest of the line as it stands, even if empty. `end_line` must still follow."""
        end = self._data.find(b"\n", self._position)
        self._token_start, self._position = self._position, len(self._data) if end < 0 else end
        return self._data[self._token_start : self._position].decode(errors="replace")

    def at_end(self) -> bool:
        return self._position == len(self._data)

    def expect_end(self) -> None:
        if self._position != self._line_start:
            self.end_line()
        if not self.at_end():
            self._misplaced("the end of the input")

    def _token(self) -> bytes:
        if self._position != self._line_start:
            self._expect(b" ")
        match = _TOKEN.match(self._data, self._position)
        assert match
        if not match[0]:
            self._misplaced("a value")
        self._token_start, self._position = match.span()
        return match[0]

    def _split(self, count: int) -> tuple[list[bytes], int] | None:
        split = super()._split(count)
        if split is None:
            return None
        tokens, end = split
        lead = b"" if self._position == self._line_start else b" "
        return split if self._data[self._position : end] == lead + b" ".join(tokens) else None

    def _bounds(self, name: str, low: float | None, high: float | None) -> tuple[float | None, float | None]:
        if name not in self._constraints:
            return low, high
        least, greatest = self._constraints[name]
        return least if low is None else max(low, least), greatest if high is None else min(high, greatest)

    def _note(self, name: str, least: float, greatest: float) -> None:
        if name in self._constraints:
            low, high = self.reached.get(name, (least, greatest))
            self.reached[name] = (min(low, least), max(high, greatest))

    def _end_row(self) -> None:
        self.end_line()

    def _expect(self, blank: bytes) -> None:
        if not self._data.startswith(blank, self._position):
            self._misplaced(_BLANK_NAMES[blank])
        self._position += 1

    def _misplaced(self, wanted: str) -> NoReturn:
        self._token_start = self._position
        ahead = self._data[self._position : self._position + 64]
        if not ahead:
            found = "the end of the input"
        elif ahead[:1].isspace():
            found = _BLANK_NAMES.get(ahead[:1], "a blank")
        else:
            found = quote(ahead.split()[0])
        self._reject_here(f"expected {wanted}, found {found}")
