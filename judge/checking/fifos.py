"""The named pipes between a manager and a solution's processes.

Each program opens them itself, in the order and direction that its task chooses, so the judge does not know
which side writes to which. It only sees to it that nobody waits for a program that is no longer there.
"""

import os
import select
from contextlib import ExitStack, suppress
from pathlib import Path

from judge.checking.pipes import wait_for

_CHUNK_BYTES = 1 << 16
_MOVES_A_TICK = 32


class Fifo:
    """The judge keeps a reading end open, so that no write ever fails. Its ends are closed with `stack`."""

    def __init__(self, stack: ExitStack, path: Path, *, hold_open: bool) -> None:
        """With `hold_open`, no reader sees the end of the data until `release` is called."""
        self.path = self.solution_path = _made(path)
        self.moved_bytes = 0  # taken out by the judge
        os.utime(path, (0, 0))  # the first write will change this
        self._reader = os.open(path, os.O_RDONLY | os.O_NONBLOCK)
        stack.callback(os.close, self._reader)
        self._held = stack.enter_context(ExitStack())
        if hold_open:
            self._held.callback(os.close, self._open_writer())

    def release(self) -> None:
        self._held.close()

    def tend(self, *, is_deserted: bool) -> None:
        """Call this every few milliseconds. `is_deserted` says that one of its two programs has ended."""
        events = _events(self._reader, select.POLLIN)
        has_closed = bool(events & select.POLLHUP)
        # Once all that was written has been read, a reader in `open` is waiting for the next writer.
        is_unread = has_closed and (events & select.POLLIN or not os.fstat(self._reader).st_mtime)
        if not (is_deserted or is_unread):
            return
        # A reader may be waiting in `open` for a writer that has gone. Any writer lets it through.
        writer = self._open_writer()
        try:
            is_full = not _events(writer, select.POLLOUT)
        finally:
            os.close(writer)
        if is_full and not has_closed:  # so the program that is left is the writer, and nobody will read
            with suppress(BlockingIOError):
                self.moved_bytes += len(os.read(self._reader, _CHUNK_BYTES))

    def _open_writer(self) -> int:
        return os.open(self.path, os.O_WRONLY | os.O_NONBLOCK)


class Relay:
    """Stands in for a Fifo that is held open. Each program has a pipe of its own, with the judge between."""

    def __init__(self, stack: ExitStack, path: Path) -> None:
        self.path, self.solution_path = _made(path), _made(path.with_suffix(".solution"))
        self._ends = [os.open(each, os.O_RDWR | os.O_NONBLOCK) for each in (self.path, self.solution_path)]
        for end in self._ends:
            stack.callback(os.close, end)
        self._source: int | None = None  # the end that is written to first
        self._held = b""
        self.moved_bytes = 0
        self.is_cut = False  # set it to discard what the solution sends

    @property
    def sent_bytes(self) -> int:
        """How much the solution has sent."""
        return self.moved_bytes if self._source == self._ends[1] else 0

    def release(self) -> None:
        """The pipes stay open, so that a manager that has been cut off waits for more."""

    def tend(self, *, is_deserted: bool) -> None:
        self._source = source = self._source or next(iter(wait_for(*self._ends, timeout_ms=0)), None)
        if source is None:
            return
        sink = self._ends[source == self._ends[0]]
        for _ in range(_MOVES_A_TICK):
            if self.is_cut and self.sent_bytes:
                self._held = b""
            if self._held and _events(sink, select.POLLOUT, timeout_ms=1):
                self._held = self._held[os.write(sink, self._held) :]
            elif not self._held and wait_for(source, timeout_ms=1):
                self._held = os.read(source, _CHUNK_BYTES)
                self.moved_bytes += len(self._held)
            else:
                return


def _made(path: Path) -> Path:
    os.mkfifo(path)
    path.chmod(0o666)  # a run may have another user id; the folder around the pipe is private
    return path


def _events(descriptor: int, wanted: int, timeout_ms: int = 0) -> int:
    poll = select.poll()
    poll.register(descriptor, wanted)
    return sum(events for _, events in poll.poll(timeout_ms))
