"""Records the dialogue of an interactive test. It slows the exchange, so it is used only for replays."""

import os
import threading
from collections import deque
from contextlib import suppress
from typing import BinaryIO

from judge.grading.excerpts import MAX_COLUMNS, MAX_LINES, last_lines
from judge.model import Excerpt

_KEPT_LINE_BYTES = 8 * MAX_COLUMNS


class Transcript:
    def __init__(self, whole: BinaryIO | None = None) -> None:
        """Every line is also written to `whole`, uncut."""
        self._whole = whole
        self._lines: deque[bytes] = deque(maxlen=MAX_LINES)
        self._count = self._size_bytes = 0
        self._lock = threading.Lock()
        self._relays: list[threading.Thread] = []

    def make_pipe(self, speaker: str) -> tuple[int, int]:
        """A pipe with a relay in its middle."""
        (reader, sink), (source, writer) = os.pipe(), os.pipe()
        self._relays.append(threading.Thread(target=self._relay, args=(speaker.encode(), source, sink)))
        self._relays[-1].start()
        return reader, writer

    def excerpt(self) -> Excerpt:
        """Call it once the pipes are closed."""
        for relay in self._relays:
            relay.join()
        return last_lines(list(self._lines), self._size_bytes, self._count - len(self._lines))

    def _relay(self, speaker: bytes, source: int, sink: int) -> None:
        unfinished = b""
        with os.fdopen(source, "rb", 0) as incoming, os.fdopen(sink, "wb", 0) as outgoing:
            while chunk := incoming.read(1 << 16):
                kept = unfinished if self._whole else unfinished[:_KEPT_LINE_BYTES]
                *lines, unfinished = (kept + chunk).split(b"\n")
                self._note(speaker, lines, len(chunk))
                with suppress(BrokenPipeError):
                    outgoing.write(chunk)
        self._note(speaker, [unfinished] if unfinished else [], 0)

    def _note(self, speaker: bytes, lines: list[bytes], size_bytes: int) -> None:
        with self._lock:
            self._lines.extend(speaker + line for line in lines[-MAX_LINES:])
            if self._whole:
                with suppress(OSError):  # a full disk must not stop the relay
                    self._whole.writelines(speaker + line + b"\n" for line in lines)
            self._count += len(lines)
            self._size_bytes += size_bytes
