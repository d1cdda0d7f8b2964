"""Decides whose fault it is when an interactor goes over one of its own limits.

A solution floods an interactor when it keeps sending without waiting for replies. Plain pipes do not show
how much was sent, so the test is played again, and this time the judge takes all that the solution sends.
If the interactor falls a full pipe behind, it is stopped, and its output stays open. A solution that takes
turns then waits, and whatever another still sends is its own doing.
"""

import os
from collections.abc import Callable
from contextlib import ExitStack

from judge.checking.pipes import Pipe, wait_for
from judge.model import MIB, Stop
from judge.sandbox import Command, Run, Sandbox

_MAX_BURST_BYTES = 8 * MIB  # more than a long final answer needs
_MAX_UNREAD_REPLIES = 100  # a solution may leave a few closing lines unread


def is_flood(
    sandbox: Sandbox,
    interactor_command: Command,
    command: Command,
    unread_replies: int,
    on_start: Callable[[Run], None],
) -> bool:
    """`unread_replies` is how many of the interactor's lines the solution left unread the first time."""
    with ExitStack() as stack:
        replies, sent, queries = Pipe(stack), Pipe(stack), Pipe(stack)
        os.set_blocking(queries.writer.fileno(), False)
        interactor = stack.enter_context(
            sandbox.start(interactor_command, stdin=queries.reader.fileno(), stdout=replies.writer.fileno())
        )
        solution = stack.enter_context(
            sandbox.start(command, stdin=replies.reader.fileno(), stdout=sent.writer.fileno())
        )
        on_start(solution)
        tokens = total_bytes = undelivered_bytes = 0
        while sent.reader.fileno() in wait_for(solution.fileno(), sent.reader.fileno()):
            chunk = sent.take()
            tokens, total_bytes = tokens + len(chunk.split()), total_bytes + len(chunk)
            if undelivered_bytes:
                undelivered_bytes += len(chunk)
            elif undelivered_bytes := len(chunk) - (queries.writer.write(chunk) or 0):
                interactor.kill()
            if total_bytes > command.output_bytes or undelivered_bytes > _MAX_BURST_BYTES:
                return True
        stop = solution.result.stop
    if stop is Stop.WALL and not undelivered_bytes:
        return False  # it was waiting for the interactor
    if stop is Stop.CPU and undelivered_bytes:
        return True
    # An interactor that wrote more lines than it was sent tokens was not just replying.
    return _MAX_UNREAD_REPLIES < unread_replies <= tokens
