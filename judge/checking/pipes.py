"""The pipes between a solution and an interactor."""

import os
import select
from contextlib import ExitStack

from judge.sandbox import Run

_CHUNK_BYTES = 1 << 16
_POLL_MS = 3
_QUIET_POLLS = 4  # a program counts as waiting for input once this many polls in a row find it asleep


class Pipe:
    """The judge's own copies of a pipe's two ends. They are closed with `stack`."""

    def __init__(self, stack: ExitStack, ends: tuple[int, int] | None = None) -> None:
        reader, writer = ends or os.pipe()
        self.reader = stack.enter_context(os.fdopen(reader, "rb", 0))
        self.writer = stack.enter_context(os.fdopen(writer, "wb", 0))
        self.lines_taken = 0  # by the judge, so that the other program never read them

    def take(self) -> bytes:
        chunk = self.reader.read(_CHUNK_BYTES)
        self.lines_taken += chunk.count(b"\n")
        return chunk

    def empty(self) -> None:
        """Discards what is in the pipe now."""
        while wait_for(self.reader.fileno(), timeout_ms=0) and self.take():
            pass

    def drain(self, speaker: Run, *, until_waiting: bool = False) -> bool:
        """Discards what `speaker` writes, so that it never blocks. Returns whether it has ended."""
        quiet, watched = 0, [speaker.fileno(), self.reader.fileno()]
        while quiet < _QUIET_POLLS:
            ready = wait_for(*watched, timeout_ms=_POLL_MS if until_waiting else None)
            if speaker.fileno() in ready:
                return True
            if ready and not self.take():
                watched.pop()
            quiet = quiet + 1 if not ready and speaker.is_waiting() else 0
        return bool(wait_for(speaker.fileno(), timeout_ms=0))


def wait_for(*descriptors: int, timeout_ms: int | None = None) -> list[int]:
    """Waits until some of the descriptors can be read, and returns those."""
    poll = select.poll()
    for descriptor in descriptors:
        poll.register(descriptor, select.POLLIN)
    return [descriptor for descriptor, _ in poll.poll(timeout_ms)]
