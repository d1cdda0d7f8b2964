"""One run of a submission on one input, timed fairly."""

import io
from contextlib import ExitStack
from typing import TYPE_CHECKING, BinaryIO

from msgspec.structs import replace

from judge.checking import TestData, Toolbox
from judge.checking.ruling import content_size
from judge.errors import SandboxError
from judge.execution.invocation import Invocation
from judge.grading.schedule import Cancellation
from judge.grading.slots import Slots
from judge.model import MIB, Frozen, Limits, RunResult, Stop, TestCase, Tool
from judge.sandbox import Command

if TYPE_CHECKING:
    from judge.checking.interaction import Conversation

# Beside other runs a program is slower, as they share caches and cores. So it may overrun by this
# factor, and if it ends within that it is run again alone.
_NARROW_MISS = 1.5
_PATIENT_WALL_FACTOR = 4
_SIGNIFICANT_DELAY = 0.1  # of the wall time


class Attempt(Frozen):
    result: RunResult
    limits: Limits
    stderr: bytes
    output: BinaryIO
    conversation: "Conversation | None" = None

    @property
    def delay_s(self) -> float:
        """Wall time that was not the submission's doing."""
        return self.result.starved_s + (self.conversation.delay_s if self.conversation else 0)


class FairTimer:
    def __init__(self, toolbox: Toolbox, slots: Slots, invocation: Invocation, limits: Limits) -> None:
        self._toolbox, self._slots = toolbox, slots
        self.invocation = invocation
        self._limits = limits

    def run(
        self,
        test: TestCase,
        data: TestData,
        interactor: Tool | None,
        cancellation: Cancellation,
        stack: ExitStack,
    ) -> Attempt:
        """`stack` gets the attempt's files, and a slot for checking them."""
        room_mib = 2 * content_size(data.answer) // MIB + 1
        limits = replace(self._limits, output_mib=max(self._limits.output_mib, room_mib))
        command = self.invocation.command(test, data.input, limits)

        def attempt(command: Command, stack: ExitStack, *, alone: bool) -> Attempt:
            stack.enter_context(self._slots.take(alone=alone))
            cancellation.raise_if_cancelled()
            made = self._attempt(command, limits, test, data, interactor, cancellation, stack)
            cancellation.raise_if_cancelled()
            if made.result.stop is Stop.CANCELLED and not (made.conversation and made.conversation.overrides):
                raise SandboxError("judging was interrupted")
            return made

        with ExitStack() as first_stack:
            margin = _NARROW_MISS if self._slots.count > 1 else 1
            first = attempt(replace(command, cpu_s=limits.time_s * margin), first_stack, alone=False)
            if not _is_doubtful(first):
                stack.enter_context(first_stack.pop_all())
                return first
        patience_s = limits.wall_s * _PATIENT_WALL_FACTOR + (
            self._toolbox.config.checker_limits.time_s if interactor else 0
        )
        second = attempt(
            replace(command, wall_s=patience_s) if _was_held_up(first) else command, stack, alone=True
        )
        own_wall_s = second.result.wall_s - second.delay_s
        if _was_held_up(second) and own_wall_s < limits.wall_s * (1 - _SIGNIFICANT_DELAY):
            raise SandboxError("the machine is too busy to time this run; try again")
        if second.result.stop not in (Stop.CPU, Stop.CANCELLED) and own_wall_s > limits.wall_s:
            return replace(second, result=replace(second.result, stop=Stop.WALL))
        return second

    def _attempt(
        self,
        command: Command,
        limits: Limits,
        test: TestCase,
        data: TestData,
        interactor: Tool | None,
        cancellation: Cancellation,
        stack: ExitStack,
    ) -> Attempt:
        if interactor is not None:
            from judge.checking.interaction import converse

            talk = converse(self._toolbox, interactor, data, test.points, command, cancellation.watch)
            return Attempt(talk.result, limits, talk.stderr, io.BytesIO(talk.output or b""), talk)
        run = stack.enter_context(
            self._toolbox.sandbox.start(command, stdin=self.invocation.stdin(data.input))
        )
        cancellation.watch(run)
        return Attempt(run.wait(), limits, run.stderr, stack.enter_context(self.invocation.output(run)))


def _was_held_up(attempt: Attempt) -> bool:
    return attempt.result.stop is Stop.WALL and attempt.delay_s > attempt.result.wall_s * _SIGNIFICANT_DELAY


def _is_doubtful(attempt: Attempt) -> bool:
    result = attempt.result
    overran = result.cpu_s > attempt.limits.time_s
    if attempt.conversation and attempt.conversation.overrides:
        return overran  # what was rejected may have been sent only within the margin
    return _was_held_up(attempt) or (overran and result.stop is not Stop.CPU)
