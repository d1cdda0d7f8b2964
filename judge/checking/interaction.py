"""Runs a solution against an interactor, over plain pipes, with an outcome that no race can change.

If the interactor rejects what it was sent, that stands, however the solution ends. If it would need more
than a failed solution ever sent, the solution's failure stands. To tell the two apart, the judge keeps a
copy of the solution's end of its pipe, and holds back the end of a failed solution's output until the
interactor has ended or is waiting for more. It keeps both reading ends too, so that no write ever fails.
"""

import os
import select
from collections.abc import Callable
from contextlib import ExitStack
from fractions import Fraction

from msgspec.structs import replace

from judge.checking.conventions import adapter_for
from judge.checking.ruling import Ruling, TestData, read_file
from judge.checking.toolbox import Toolbox
from judge.checking.warm import is_readable
from judge.model import Frozen, RunResult, Tool, Verdict
from judge.sandbox import Command, Run

_ROLE = "interactor"
_POLL_MS = 3
_QUIET_POLLS = 4

# Makes the pipe on which one side speaks: "<" is the interactor, and ">" the solution.
PipeMaker = Callable[[str], tuple[int, int]]


class Conversation(Frozen):
    result: RunResult  # the solution's
    stderr: bytes
    ruling: Ruling
    overrides: bool  # the ruling stands even if the solution failed
    delay_s: float  # how long the solution may have waited for the interactor
    output: bytes | None  # what the interactor wrote for the checker, if its convention has such a file


def converse(
    toolbox: Toolbox,
    tool: Tool,
    data: TestData,
    worth: Fraction,
    command: Command,
    on_start: Callable[[Run], None],
    make_pipe: PipeMaker | None,
) -> Conversation:
    limits = toolbox.config.checker_limits
    limits = replace(limits, time_s=limits.time_s + command.cpu_s)  # it has as many queries to answer
    adapter = adapter_for(tool.convention)
    interactor_command, read_ruling = adapter.interactor(toolbox, tool, data, worth, limits)
    interactor_command = replace(interactor_command, wall_s=command.wall_s + limits.time_s)
    with ExitStack() as stack:
        replies, queries = (_Pipe(stack, make_pipe(side) if make_pipe else os.pipe()) for side in "<>")
        start = toolbox.sandbox.start
        interactor = stack.enter_context(
            start(interactor_command, stdin=queries.reader.fileno(), stdout=replies.writer.fileno())
        )
        solution = stack.enter_context(
            start(command, stdin=replies.reader.fileno(), stdout=queries.writer.fileno())
        )
        on_start(solution)
        replies.writer.close()  # an interactor may close its output to let the solution read to the end

        unprompted = True  # the interactor ended without being shown the solution's end
        if interactor.fileno() not in _wait_for(interactor.fileno(), solution.fileno()):
            unprompted = not solution.result.succeeded and replies.drain(interactor, until_waiting=True)
            queries.writer.close()
            replies.drain(interactor)
        ruling = read_ruling(interactor) if interactor.result.stop is None else None
        if ruling is None:
            raise toolbox.failure(tool.program, _ROLE, limits, interactor.result, interactor.stderr)
        overrides = unprompted and ruling.verdict is Verdict.WA and not ruling.credit
        if overrides:
            solution.kill()
        queries.drain(solution)
        name = adapter.interactor_output
        output = None if name is None else read_file(interactor, name) or b""
        delay_s = interactor.result.cpu_s + interactor.result.starved_s
        return Conversation(solution.wait(), solution.stderr, ruling, overrides, delay_s, output)


class _Pipe:
    def __init__(self, stack: ExitStack, ends: tuple[int, int]) -> None:
        self.reader = stack.enter_context(os.fdopen(ends[0], "rb", 0))
        self.writer = stack.enter_context(os.fdopen(ends[1], "wb", 0))

    def drain(self, speaker: Run, *, until_waiting: bool = False) -> bool:
        """Discards what `speaker` writes, so that it never blocks. True: it has ended."""
        quiet, watched = 0, [speaker.fileno(), self.reader.fileno()]
        while quiet < _QUIET_POLLS:
            ready = _wait_for(*watched, timeout_ms=_POLL_MS if until_waiting else None)
            if speaker.fileno() in ready:
                return True
            if ready and not self.reader.read(1 << 16):
                watched.pop()
            quiet = quiet + 1 if not ready and speaker.is_waiting() else 0
        return is_readable(speaker.fileno(), 0)


def _wait_for(*descriptors: int, timeout_ms: int | None = None) -> list[int]:
    poll = select.poll()
    for descriptor in descriptors:
        poll.register(descriptor, select.POLLIN)
    return [descriptor for descriptor, _ in poll.poll(timeout_ms)]
