"""Runs a program for a person who is watching it: its input and output pass through as they come."""

import codecs
import io
import os
import queue
import select
import threading
import time
import tty
from collections.abc import Callable
from contextlib import ExitStack, suppress

from msgspec.structs import replace

from judge.execution.executor import Execution
from judge.execution.waiting import next_from
from judge.languages.executable import Executable, own_folders
from judge.model import Content, Limits, Stop
from judge.sandbox import Run, Sandbox

_PATIENCE_S = 7 * 86_400
_CHUNK_BYTES = 1 << 16
_KEPT_INPUT_BYTES = 64 << 20
_TICK_S = 0.1

Writer = Callable[[bytes], object]


def run_live(
    sandbox: Sandbox,
    executable: Executable,
    limits: Limits,
    input: Content | int,
    stdout: Writer,
    stderr: Writer,
    *,
    on_terminal: bool = False,
) -> tuple[Execution, Content]:
    """Returns the run, whose `output` is empty, and its input. A descriptor is read as the program runs.

    The wall time counts only from the end of the input. With `on_terminal`, the program prints to a terminal
    of its own, so it sends each line at once. It is never given the user's descriptors.
    """
    with ExitStack() as stack:

        def opened(ends: tuple[int, int]) -> tuple[io.FileIO, io.FileIO]:
            return stack.enter_context(io.FileIO(ends[0], "r")), stack.enter_context(io.FileIO(ends[1], "w"))

        printed, out = opened(os.openpty() if on_terminal else os.pipe())
        complaints, err = opened(os.pipe())
        if on_terminal:
            tty.setraw(out.fileno())
        stdin, feed = opened(os.pipe()) if isinstance(input, int) else (None, None)
        command = executable.as_carried().command(limits)
        command = replace(command, wall_s=_PATIENCE_S, hidden=own_folders(), stderr_copy=err.fileno())
        run = stack.enter_context(
            sandbox.start(command, stdin=stdin.fileno() if stdin else input, stdout=out.fileno())
        )
        relay = _Relay(run, limits, command.output_bytes)
        if stdin and feed and isinstance(input, int):
            # The thread may wait for the keyboard for ever, so it has a descriptor of its own.
            threading.Thread(target=relay.feed, args=(input, os.dup(feed.fileno())), daemon=True).start()
            stdin.close()
            feed.close()
        else:
            relay.end_input()
        reader = threading.Thread(target=relay.read, args=({printed: stdout, complaints: stderr},))
        reader.start()
        stack.callback(reader.join)
        stack.callback(run.kill)
        while piece := next_from(relay.pieces):
            piece[0](piece[1])
        result = run.wait()
        ended = Execution(replace(result, stop=relay.stop or result.stop), limits, run.stderr, io.BytesIO())
        return ended, bytes(relay.fed) if isinstance(input, int) else input


class _Relay:
    """Output is queued, so that a slow reader, such as a pager, cannot make the program seem idle."""

    def __init__(self, run: Run, limits: Limits, output_bytes: int) -> None:
        self._run, self._wall_s, self._room_bytes = run, limits.wall_s, output_bytes
        self._deadline = float("inf")
        self.pieces: queue.SimpleQueue[tuple[Writer, bytes] | None] = queue.SimpleQueue()
        self.fed = bytearray()  # the start of the input
        self.stop: Stop | None = None

    def end_input(self) -> None:
        self._deadline = time.monotonic() + self._wall_s

    def feed(self, source: int, sink: int) -> None:
        """Drops a BOM and the CR of each CRLF, as is done for a test's file."""
        start, held = codecs.BOM_UTF8, b""
        with suppress(OSError), io.BufferedWriter(io.FileIO(sink, "w")) as pipe:
            while chunk := os.read(source, _CHUNK_BYTES):
                text = (held + chunk.removeprefix(start)).replace(b"\r\n", b"\n")
                start, held = b"", b"\r" * text.endswith(b"\r")
                self.fed += text.removesuffix(held)[: _KEPT_INPUT_BYTES - len(self.fed)]
                pipe.write(text.removesuffix(held))
                pipe.flush()
            pipe.write(held)
        self.end_input()

    def read(self, writers: dict[io.FileIO, Writer]) -> None:
        try:
            while True:
                has_ended = bool(select.select([self._run], [], [], 0)[0])
                waited: list[io.FileIO | Run] = [*writers] if has_ended else [*writers, self._run]
                ready = select.select(waited, [], [], 0 if has_ended else _TICK_S)[0]
                if has_ended and not ready:
                    return
                for file in filter(ready.__contains__, writers):
                    self._take(writers[file], file.read(_CHUNK_BYTES))
                if not has_ended and time.monotonic() > self._deadline:
                    self._end(Stop.WALL)
        finally:
            self.pieces.put(None)

    def _take(self, writer: Writer, chunk: bytes) -> None:
        if self._room_bytes > 0:
            self.pieces.put((writer, chunk[: self._room_bytes]))
        self._room_bytes -= len(chunk)
        if self._room_bytes < 0:
            self._end(Stop.OUTPUT)

    def _end(self, stop: Stop) -> None:
        self.stop = self.stop or stop
        self._run.kill()
