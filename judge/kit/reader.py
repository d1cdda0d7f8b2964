"""Reads tokens strictly, and says what is wrong and where."""

from __future__ import annotations

import json
import math
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NoReturn

from .grammar import BLANKS, BOM, INTEGER, REAL, quote
from .outcome import Rejected

_NEXT_TOKEN = re.compile(rb"\s*(\S*)")
_INTEGER_BYTES = b"0123456789-"
_BULK_TOKENS = 50_000


class Reader:
    """The tokens of an input, an output or an answer. Any run of blanks separates two tokens.

    `name` says what is being read, for messages. Bounds are inclusive, and None means no bound.
    """

    _REAL, _REAL_KIND = REAL, "a number"

    def __init__(self, data: bytes | str, source: str = "output") -> None:
        self._data = data.encode() if isinstance(data, str) else data
        self._source = source
        self._position = self._token_start = len(BOM) if self._data.startswith(BOM) else 0
        self._context: list[str] = []

    def integer(self, name: str = "", low: float | None = None, high: float | None = None) -> int:
        low, high = self._bounds(name, low, high)
        token = self._token()
        if INTEGER.fullmatch(token):
            value = int(token)
            if (low is None or low <= value) and (high is None or value <= high):
                self._note(name, value, value)
                return value
        self._unexpected(token, name, "an integer" + _range_text(low, high))

    def integers(
        self, count: int, name: str = "", low: float | None = None, high: float | None = None
    ) -> list[int]:
        """The next `count` integers, several times faster than one by one."""
        values: list[int] = []
        while len(values) < count:
            wanted = min(count - len(values), _BULK_TOKENS)
            # A bulk read cannot say which token is bad, so after a failure they are read one by one.
            values += self._bulk_integers(wanted, name, low, high) or [
                self.integer(name, low, high) for _ in range(wanted)
            ]
        return values

    def grid(
        self, rows: int, columns: int, name: str = "", low: float | None = None, high: float | None = None
    ) -> list[list[int]]:
        """`rows` lists of `columns` integers."""
        result = []
        for row in range(1, rows + 1):
            with self.within(f"row {row}"):
                result.append(self.integers(columns, name, low, high))
                self._end_row()
        return result

    def real(self, name: str = "", low: float | None = None, high: float | None = None) -> float:
        low, high = self._bounds(name, low, high)
        token = self._token()
        if self._REAL.fullmatch(token):
            value = float(token)
            if math.isfinite(value) and (low is None or low <= value) and (high is None or value <= high):
                self._note(name, value, value)
                return value
        self._unexpected(token, name, self._REAL_KIND + _range_text(low, high))

    def word(self, name: str = "", pattern: str | None = None) -> str:
        """The next token, which must match the regular expression `pattern` if that is given."""
        token = self._token()
        text = token.decode(errors="replace")
        if not token or (pattern is not None and not re.fullmatch(pattern, text)):
            self._unexpected(token, name, "a word" if pattern is None else f"a word of the form {pattern}")
        return text

    def keyword(self, *choices: str, ignore_case: bool = False) -> str:
        """One of `choices`, returned as it is spelled there."""
        token = self._token()
        for choice in choices:
            spelled = choice.encode()
            if token == spelled or (ignore_case and token.lower() == spelled.lower()):
                return choice
        self._unexpected(token, "", " or ".join(choices))

    def letters(self, length: int, alphabet: str, name: str = "") -> str:
        """One token of exactly `length` characters, each from the ASCII `alphabet`."""
        token = self._token()
        kind = f"{length} character{'s' * (length != 1)} from {alphabet}"
        if strays := token.translate(None, alphabet.encode()):
            self._token_start += token.index(strays[:1])
            self._unexpected(strays[:1], name, kind)
        if token and len(token) != length:
            self._reject_here(f"expected {_wanted(name, kind)}, found {len(token)}: {quote(token)}")
        if not token:
            self._unexpected(token, name, kind)
        return token.decode()

    def line(self, name: str = "") -> str:
        """The text from the next token to the end of its line, without trailing blanks."""
        token = self._token()
        if not token:
            self._unexpected(token, name, "a line of text")
        end = self._data.find(b"\n", self._position)
        self._position = len(self._data) if end < 0 else end
        return self._data[self._token_start : self._position].rstrip().decode(errors="replace")

    def peek(self) -> str:
        """The next token, left unread; empty at the end."""
        match = _NEXT_TOKEN.match(self._data, self._position)
        assert match
        return match[1].decode(errors="replace")

    def at_end(self) -> bool:
        return not self.peek()

    def expect_end(self) -> None:
        """Rejects anything left unread. It is called for you when your function returns."""
        if token := self._token():
            self._reject_here(f"expected the end of the {self._source}, found {quote(token)}")

    def reject(self, message: str) -> NoReturn:
        """Ends the check. Rejecting the output gives WA; rejecting the input or the answer gives JE."""
        raise Rejected(self._source, ": ".join([*self._context, message]))

    def require(self, condition: object, message: str) -> None:
        if not condition:
            self.reject(message)

    @contextmanager
    def within(self, place: str) -> Iterator[None]:
        """Starts this reader's messages with `place`, such as "case 3"."""
        self._context.append(place)
        try:
            yield
        finally:
            self._context.pop()

    def _token(self) -> bytes:
        """The next token; empty at the end."""
        match = _NEXT_TOKEN.match(self._data, self._position)
        assert match
        self._token_start, self._position = match.span(1)
        return match[1]

    def _split(self, count: int) -> tuple[list[bytes], int] | None:
        """The next `count` tokens and the offset after them, or None if they must be read one by one."""
        start, size = self._position, count * 8 + 64
        while True:
            chunk = self._data[start : start + size]
            tokens = chunk.split(None, count)
            if len(tokens) > count:
                rest = tokens.pop()
                return tokens, start + len(chunk[: -len(rest)].rstrip(BLANKS))
            if start + size >= len(self._data):
                return (tokens, start + len(chunk.rstrip(BLANKS))) if len(tokens) == count else None
            size *= 4

    def _bulk_integers(self, count: int, name: str, low: float | None, high: float | None) -> list[int]:
        """Reads `count` integers. If any is invalid, it consumes nothing and returns an empty list."""
        split = self._split(count)
        if split is None:
            return []
        tokens, end = split
        joined = b",".join(tokens)
        if len(joined.translate(None, _INTEGER_BYTES)) != count - 1 or b"-0" in joined:
            return []
        try:
            # For these characters JSON has the same grammar, and its parser is Python's fastest.
            values: list[int] = json.loads(f"[{joined.decode()}]")
        except ValueError:
            return []
        low, high = self._bounds(name, low, high)
        least, greatest = min(values), max(values)
        if (low is not None and least < low) or (high is not None and greatest > high):
            return []
        self._note(name, least, greatest)
        self._token_start, self._position = end - len(tokens[-1]), end
        return values

    def _bounds(self, name: str, low: float | None, high: float | None) -> tuple[float | None, float | None]:
        return low, high

    def _note(self, name: str, least: float, greatest: float) -> None:
        """Called with the range of the values just read, for StrictReader to record."""

    def _end_row(self) -> None:
        """Called after each row of a grid."""

    def _unexpected(self, token: bytes, name: str, kind: str) -> NoReturn:
        if token:
            self._reject_here(f"expected {_wanted(name, kind)}, found {quote(token)}")
        self.reject(f"expected {_wanted(name, kind)}, but the {self._source} has ended")

    def _reject_here(self, message: str) -> NoReturn:
        line = self._data.count(b"\n", 0, self._token_start) + 1
        column = self._token_start - self._data.rfind(b"\n", 0, self._token_start)
        self.reject(f"{message} (line {line}, column {column})")


def _wanted(name: str, kind: str) -> str:
    return f"{name}, {kind}" if name else kind


def _range_text(low: float | None, high: float | None) -> str:
    if low is not None and high is not None:
        return f" from {low} to {high}"
    if low is not None:
        return f" of at least {low}"
    return "" if high is None else f" of at most {high}"
