"""Runs a solution against an interactor over plain pipes, so that no race between them decides the verdict.

If the interactor rejects what it was sent, its ruling stands, however the solution ends. If it rejects only
because a failed solution sent nothing more, the solution's failure stands. To tell the two apart, the judge
keeps the solution's pipe open after a failure, until the interactor has ended or is waiting for more. The
judge also keeps the reading ends of both pipes open, so that no write ever fails.
"""

from collections.abc import Callable
from contextlib import ExitStack
from fractions import Fraction

from msgspec.structs import replace

from judge.checking.conventions import adapter_for
from judge.checking.flooding import FLOODED, is_flood, went_over_a_limit
from judge.checking.pipes import Pipe, wait_for
from judge.checking.ruling import Ruling, TestData, read_file
from judge.checking.toolbox import Toolbox
from judge.model import Frozen, RunResult, Tool, Verdict
from judge.sandbox import Command, Run

_ROLE = "interactor"

# Makes the pipe on which one side speaks: "<" is the interactor, and ">" the solution.
PipeMaker = Callable[[str], tuple[int, int]]


class Conversation(Frozen):
    """How a solution's run against an interactor ended."""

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
        replies, queries = (Pipe(stack, make_pipe(side) if make_pipe else None) for side in "<>")
        start = toolbox.sandbox.start
        interactor = stack.enter_context(
            start(interactor_command, stdin=queries.reader.fileno(), stdout=replies.writer.fileno())
        )
        solution = stack.enter_context(
            start(command, stdin=replies.reader.fileno(), stdout=queries.writer.fileno())
        )
        on_start(solution)
        replies.writer.close()  # an interactor may close its output to let the solution read to the end

        unprompted = True  # the interactor ended before it saw the end of the solution's output
        if interactor.fileno() not in wait_for(interactor.fileno(), solution.fileno()):
            unprompted = not solution.result.succeeded and replies.drain(interactor, until_waiting=True)
            queries.writer.close()
            replies.drain(interactor)
        ruling = read_ruling(interactor) if interactor.result.stop is None else None
        if ruling is None and went_over_a_limit(toolbox, tool, _ROLE, interactor):
            solution.kill()
            solution.wait()
            replies.empty()
            if is_flood(toolbox.sandbox, interactor_command, command, replies.lines_taken, on_start):
                ruling = FLOODED
        if ruling is None:
            raise toolbox.failure(tool.program, _ROLE, limits, interactor.result, interactor.stderr)
        overrides = ruling is FLOODED or (unprompted and ruling.verdict is Verdict.WA and not ruling.credit)
        if overrides:
            solution.kill()
        queries.drain(solution)
        name = adapter.interactor_output
        output = None if name is None else read_file(interactor, name) or b""
        delay_s = interactor.result.cpu_s + interactor.result.starved_s
        return Conversation(solution.wait(), solution.stderr, ruling, overrides, delay_s, output)
