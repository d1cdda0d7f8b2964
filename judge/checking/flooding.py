"""Decides whose fault it is when an interactor goes over one of its own limits.

A solution floods an interactor when it keeps sending without waiting for replies. Plain pipes do not show
how much was sent or read, so the test is played again, and this time the judge passes on all that is said.
If the interactor falls a full pipe behind, it is stopped, and its output stays open. A solution that takes
turns then waits, and whatever another still sends is its own doing.
"""

import os
import time
from collections.abc import Callable
from contextlib import ExitStack

from msgspec.structs import replace

from judge.checking.failure_messages import reports_no_memory
from judge.checking.pipes import Pipe, wait_for
from judge.checking.ruling import Ruling
from judge.checking.toolbox import Toolbox
from judge.model import MIB, Stop, Tool, Verdict
from judge.sandbox import Command, Run, Sandbox

FLOODED = Ruling(Verdict.OLE, "sent more than the interactor could handle, without waiting for its replies")
MAX_BURST_BYTES = 8 * MIB  # more than a long final answer needs
_MAX_UNREAD_REPLIES = 100  # a solution may leave a few closing lines unread
_MAX_QUERY_LINES = 4
PATIENT_WALL_FACTOR = 8  # on a busy machine, the solution must still get all of its CPU time
_TICK_MS = 4
_OVER_A_LIMIT = (Stop.CPU, Stop.WALL, Stop.MEMORY, Stop.OUTPUT)


def went_over_a_limit(toolbox: Toolbox, tool: Tool, role: str, run: Run) -> bool:
    language, stderr = toolbox.build(tool.program, role).language, run.stderr.decode(errors="replace")
    return run.result.stop in _OVER_A_LIMIT or reports_no_memory(language, stderr)


def is_flood(
    sandbox: Sandbox,
    interactor_command: Command,
    command: Command,
    unread_replies: int,
    on_start: Callable[[Run], None],
) -> bool:
    """`unread_replies` is how many of the interactor's lines the solution left unread the first time."""
    if _ends_unprompted(sandbox, interactor_command, on_start):
        return False
    with ExitStack() as stack:
        replay = _Replay(stack, sandbox, interactor_command, command)
        on_start(replay.solution)
        replay.play()
        stop = replay.solution.result.stop
        lines_read = replay.lines_read()
    # However fast each program runs, a solution that takes turns reads a reply for each of its queries.
    if 1 < replay.sent.lines_taken <= _MAX_QUERY_LINES * (lines_read + 1):
        return False
    if replay.sent_bytes > command.output_bytes or replay.undelivered_bytes > MAX_BURST_BYTES:
        return True
    if replay.is_left_waiting and not replay.undelivered_bytes:
        return False
    if stop is Stop.CPU and replay.undelivered_bytes:
        return True
    # An interactor that wrote more lines than it was sent tokens was not just replying.
    return _MAX_UNREAD_REPLIES < unread_replies <= replay.sent_tokens


def _ends_unprompted(sandbox: Sandbox, interactor_command: Command, on_start: Callable[[Run], None]) -> bool:
    """Whether the interactor ends when it is sent nothing, so that no flood is needed to explain it."""
    with ExitStack() as stack:
        silence, said = Pipe(stack), Pipe(stack)
        run = sandbox.start(interactor_command, stdin=silence.reader.fileno(), stdout=said.writer.fileno())
        on_start(stack.enter_context(run))
        return said.drain(run, until_waiting=True)


class _Replay:
    """The two programs, with the judge between them. It starts them when it is made."""

    def __init__(
        self, stack: ExitStack, sandbox: Sandbox, interactor_command: Command, command: Command
    ) -> None:
        self._command = command
        self._said, self._replies = Pipe(stack), Pipe(stack)  # from the interactor; to the solution
        self.sent, self._queries = Pipe(stack), Pipe(stack)  # from the solution; to the interactor
        for pipe in (self._replies, self._queries):
            os.set_blocking(pipe.writer.fileno(), False)

        def start(command: Command, stdin: Pipe, stdout: Pipe) -> Run:
            run = sandbox.start(command, stdin=stdin.reader.fileno(), stdout=stdout.writer.fileno())
            return stack.enter_context(run)

        self._interactor = start(interactor_command, self._queries, self._said)
        patient = replace(command, wall_s=command.wall_s * PATIENT_WALL_FACTOR)
        self.solution = start(patient, self._replies, self.sent)
        self._held = b""  # what the interactor said, for which the solution's pipe has no room yet
        self.sent_bytes = self.sent_tokens = self.undelivered_bytes = 0
        self.is_left_waiting = False

    def play(self) -> None:
        """Until the solution ends, sends more than its output limit, or is idle after its wall time."""
        deadline = time.monotonic() + self._command.wall_s
        sent, said, ended = self.sent.reader.fileno(), self._said.reader.fileno(), self.solution.fileno()
        while self.sent_bytes <= self._command.output_bytes and not self.is_left_waiting:
            is_idle = time.monotonic() > deadline and self.solution.is_waiting()
            ready = wait_for(ended, sent, *(() if self._held else (said,)), timeout_ms=_TICK_MS)
            if said in ready:
                self._held = self._said.take()
            self._held = self._held[self._replies.writer.write(self._held) or 0 :]
            if sent in ready:
                self._deliver(self.sent.take())
            elif ended in ready:
                break
            else:
                self.is_left_waiting = is_idle
        self.solution.kill()

    def lines_read(self) -> int:
        """How many of the interactor's lines the solution has read. Call it once that has ended."""
        self._replies.empty()
        return self._said.lines_taken - self._held.count(b"\n") - self._replies.lines_taken

    def _deliver(self, chunk: bytes) -> None:
        self.sent_bytes += len(chunk)
        if self.undelivered_bytes <= MAX_BURST_BYTES:  # counting is slow, and past this it decides nothing
            self.sent_tokens += len(chunk.split())
        if self.undelivered_bytes:
            self.undelivered_bytes += len(chunk)
        elif undelivered_bytes := len(chunk) - (self._queries.writer.write(chunk) or 0):
            self.undelivered_bytes = undelivered_bytes
            self._interactor.kill()
