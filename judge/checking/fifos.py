"""The named pipes between a manager and a solution's processes.

Each program opens them itself, in the order and direction that its task chooses, so the judge does not know
which side writes to which. It only sees to it that nobody waits for a program that is no longer there.
"""

import os
import select
from contextlib import ExitStack, suppress
from pathlib import Path

_CHUNK_BYTES = 1 << 16


class Fifo:
    """The judge keeps a reading end open, so that no write ever fails. Its ends are closed with `stack`."""

    def __init__(self, stack: ExitStack, path: Path, *, hold_open: bool) -> None:
        """With `hold_open`, no reader sees the end of the data until `release` is called."""
        self.path = path
        self.discarded_bytes = 0  # sent after the reader had ended
        os.mkfifo(path)
        path.chmod(0o666)  # a run may have another user id; the folder around the pipe is private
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
                self.discarded_bytes += len(os.read(self._reader, _CHUNK_BYTES))

    def _open_writer(self) -> int:
        return os.open(self.path, os.O_WRONLY | os.O_NONBLOCK)


def _events(descriptor: int, wanted: int) -> int:
    poll = select.poll()
    poll.register(descriptor, wanted)
    return sum(events for _, events in poll.poll(0))
