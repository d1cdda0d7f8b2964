"""Times a submission fairly: a run whose time is in doubt is repeated with nothing beside it."""

from contextlib import ExitStack

from msgspec.structs import replace

from judge.checking import TestData, Toolbox
from judge.errors import SandboxError
from judge.execution import Execution, Executor
from judge.grading.schedule import Cancellation
from judge.grading.slots import Slots
from judge.model import Limits, Stop, TestCase
from judge.sandbox import allows_cpu_s

# A program is slower beside other runs, as they share caches and cores. So it may pass the time limit by
# this factor, and if it ends within that it is run again alone.
_NARROW_MISS = 1.5
_PATIENT_WALL_FACTOR = 4  # a run that had to wait is repeated with this many times the wall time
_SIGNIFICANT_DELAY = 0.1  # as a share of the wall time


def first_cpu_s(slots: Slots, time_s: float) -> float:
    """Where to stop a first run. One that is given no more than the time limit must run alone."""
    return time_s * _NARROW_MISS if slots.count > 1 and allows_cpu_s(time_s * _NARROW_MISS) else time_s


class FairTimer:
    def __init__(self, toolbox: Toolbox, slots: Slots, executor: Executor) -> None:
        self._toolbox, self._slots = toolbox, slots
        self.executor = executor

    def run(
        self, test: TestCase, data: TestData, limits: Limits, cancellation: Cancellation, stack: ExitStack
    ) -> Execution:
        """Until the caller closes `stack`, the output stays open and a slot stays taken for checking it."""

        def attempt(stack: ExitStack, cpu_s: float, wall_s: float, *, alone: bool) -> Execution:
            stack.enter_context(self._slots.take(alone=alone))
            cancellation.raise_if_cancelled()
            made = stack.enter_context(
                self.executor.run(test, data, limits, cpu_s=cpu_s, wall_s=wall_s, on_start=cancellation.watch)
            )
            cancellation.raise_if_cancelled()
            if made.result.stop is Stop.CANCELLED and not (made.conversation and made.conversation.overrides):
                raise SandboxError("judging was interrupted")
            return made

        with ExitStack() as first_stack:
            cpu_s = first_cpu_s(self._slots, limits.time_s)
            first = attempt(first_stack, cpu_s, limits.wall_s, alone=cpu_s == limits.time_s)
            if not _is_doubtful(first):
                stack.enter_context(first_stack.pop_all())
                return first
        patience_s = limits.wall_s * _PATIENT_WALL_FACTOR + (
            self._toolbox.config.checker_limits.time_s if first.conversation else 0
        )
        second = attempt(
            stack, limits.time_s, patience_s if _was_held_up(first) else limits.wall_s, alone=True
        )
        own_wall_s = second.result.wall_s - second.delay_s
        if _was_held_up(second) and own_wall_s < limits.wall_s * (1 - _SIGNIFICANT_DELAY):
            raise SandboxError("the machine is too busy to time this run; try again")
        if second.result.stop not in (Stop.CPU, Stop.CANCELLED) and own_wall_s > limits.wall_s:
            return replace(second, result=replace(second.result, stop=Stop.WALL))
        return second


def _was_held_up(attempt: Execution) -> bool:
    return attempt.result.stop is Stop.WALL and attempt.delay_s > attempt.result.wall_s * _SIGNIFICANT_DELAY


def _is_doubtful(attempt: Execution) -> bool:
    result = attempt.result
    overran = result.cpu_s > attempt.limits.time_s
    if attempt.conversation and attempt.conversation.overrides:
        return overran  # what was rejected may have been sent only within the margin
    return _was_held_up(attempt) or (overran and result.stop is not Stop.CPU)
