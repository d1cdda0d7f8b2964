"""The interactor's end of its conversation with a solution."""

from __future__ import annotations

import os
import re
from contextlib import suppress
from typing import NoReturn

from .reader import Reader

_CHUNK_BYTES = 1 << 16
_MAX_LINE_BYTES = 64 << 20
_TOKEN_END = re.compile(rb"\S\s")
_LINE_END = re.compile(rb"\n")


class Dialogue(Reader):
    """Reads what the solution prints, waiting for it where need be, and sends it lines."""

    def __init__(self, read_fd: int, write_fd: int) -> None:
        super().__init__(b"")
        self.descriptors = read_fd, write_fd
        self._read_fd = read_fd
        self._write_fd = write_fd
        self._unfinished = b""  # what came after the last blank, so perhaps half a token

    def send(self, *values: object) -> None:
        """Sends one line, with a space between the values."""
        data = (" ".join(map(str, values)) + "\n").encode()
        # If the solution has exited, the next read reports it, and can say what was expected.
        with suppress(BrokenPipeError):
            while data:
                data = data[os.write(self._write_fd, data) :]

    def peek(self) -> str:
        if token := super().peek():
            return token
        self._receive(_TOKEN_END)
        return super().peek()

    def line(self, name: str = "") -> str:
        text = super().line(name)
        if self._position < len(self._data):
            return text
        self._position = self._token_start
        self._receive(_LINE_END)
        return super().line(name)

    def _token(self) -> bytes:
        if token := super()._token():
            return token
        self._receive(_TOKEN_END)
        return super()._token()

    def _receive(self, awaited: re.Pattern[bytes]) -> None:
        """Reads until `awaited` comes or the output is closed, in time linear in what was printed."""
        unread = bytearray(self._data[self._position :] + self._unfinished)
        while chunk := os.read(self._read_fd, _CHUNK_BYTES):
            searched = max(0, len(unread) - 1)
            unread += chunk
            if awaited.search(unread, searched):
                break
            if len(unread) > _MAX_LINE_BYTES:
                self.reject(f"the solution printed a line of over {_MAX_LINE_BYTES >> 20} MiB")
        self._data, self._position, self._unfinished = bytes(unread), 0, b""
        if chunk and not chunk[-1:].isspace():
            self._unfinished = chunk.rsplit(None, 1)[-1]
            self._data = self._data[: -len(self._unfinished)]

    def _reject_here(self, message: str) -> NoReturn:
        self.reject(message)
