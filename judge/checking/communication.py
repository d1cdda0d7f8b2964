"""Runs a communication task: a manager talks to each of the solution's processes over two named pipes.

When one program fails, the others see their pipes close, and often fail too. Which was first cannot be told
from the order of their reports. So where that decides the verdict, the test is played again with the pipes
held open. No program then learns of another's failure, and whatever each does is its own doing.
"""

import tempfile
import time
from collections.abc import Callable
from contextlib import ExitStack
from fractions import Fraction
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from judge.checking.conventions.cms import ADAPTER
from judge.checking.fifos import Fifo, Relay
from judge.checking.flooding import FLOODED, MAX_BURST_BYTES, PATIENT_WALL_FACTOR, went_over_a_limit
from judge.checking.interaction import Conversation
from judge.checking.pipes import wait_for
from judge.checking.ruling import ACCEPTED, Ruling, TestData
from judge.checking.toolbox import Toolbox
from judge.errors import ToolError
from judge.kit.cms import read_share
from judge.kit.testlib import Fault
from judge.model import MIB, ManagerOutput, RunResult, Stop, Tool, Verdict
from judge.sandbox import Command, Run

_ROLE = "manager"
_TOO_SLOW = (Stop.CPU, Stop.WALL)
_TICK_MS = 4
_GRACE_S = 0.5  # a program that ends this soon after another may have been the cause of that ending
_QUIET_TICKS = 25  # a replay has come to a standstill once every program sleeps for this many ticks
# The process opens its pipes only once it runs, because opening one waits for the manager.
_REDIRECTED = ("/bin/sh", "-c", 'exec >"$1" <"$0" && shift && exec "$@"')

_FifoMaker = Callable[[ExitStack, Path], Fifo | Relay]


def communicate(
    toolbox: Toolbox, tool: Tool, data: TestData, command: Command, on_start: Callable[[Run], None]
) -> Conversation:
    """`command` starts one of the solution's processes. Raises ToolError if the manager fails."""
    with ExitStack() as stack:

        def play_again(wall_s: float, make_fifo: _FifoMaker) -> _Play:
            repeated = replace(command, stderr_copy=None, wall_s=wall_s)
            return _Play(stack, toolbox, tool, data, repeated, on_start, make_fifo)

        play = decisive = _Play(stack, toolbox, tool, data, command, on_start, partial(Fifo, hold_open=False))
        play.to_the_end()
        stderr = (play.failed or play.processes[0]).stderr
        delay_s = play.manager.result.cpu_s + play.manager.result.starved_s
        has_no_ruling = play.manager_has_ended and play.ruling() is None
        if has_no_ruling and went_over_a_limit(toolbox, tool, _ROLE, play.manager):
            replay = play_again(command.wall_s * PATIENT_WALL_FACTOR, Relay)
            if replay.is_flood():
                return Conversation(play.total(), stderr, FLOODED, True, delay_s, None)
        manager_decides = not play.failed
        if play.manager_may_have_caused_failure():
            replay = play_again(command.wall_s, partial(Fifo, hold_open=True))
            replay.to_a_standstill()
            # If the solution neither fails nor hangs by itself, nothing excuses a manager without a ruling.
            fails_alone = replay.failed or play.total().stop is Stop.WALL
            manager_decides = replay.manager_has_ended or (not fails_alone and play.ruling() is None)
            decisive = replay if replay.manager_has_ended else play
        # Where the manager does not decide, the solution's failure is the verdict.
        ruling, output = decisive.require_ruling() if manager_decides else (ACCEPTED, None)
        return Conversation(play.total(), stderr, ruling, _is_rejection(ruling), delay_s, output)


def _is_rejection(ruling: Ruling) -> bool:
    return ruling.verdict is Verdict.WA and not ruling.credit


class _Play:
    """One playing of a test. It starts the programs when it is made."""

    def __init__(
        self,
        stack: ExitStack,
        toolbox: Toolbox,
        tool: Tool,
        data: TestData,
        command: Command,
        on_start: Callable[[Run], None],
        make_fifo: _FifoMaker,
    ) -> None:
        self._toolbox, self._tool, self._data = toolbox, tool, data
        self._command, self._on_start = command, on_start
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="judge-fifos-")))
        self._pairs = [
            [make_fifo(stack, folder / name) for name in (f"from{index}", f"to{index}")]
            for index in range(tool.communication.processes)
        ]
        limits = toolbox.config.checker_limits
        self._limits = replace(limits, time_s=limits.time_s + command.cpu_s)  # it has as much to answer
        fifos = {fifo.path.name: fifo.path for pair in self._pairs for fifo in pair}
        call = replace(ADAPTER.call(data, None), args=tuple(fifos))
        managing = toolbox.command(tool, _ROLE, self._limits, call)
        managing = replace(managing, wall_s=command.wall_s + self._limits.time_s, fifos=fifos)
        self.manager = stack.enter_context(toolbox.sandbox.start(managing, stdin=call.stdin))
        self.processes = [
            stack.enter_context(toolbox.sandbox.start(self._process_command(index)))
            for index in range(len(self._pairs))
        ]
        self._alive = [self.manager, *self.processes]
        on_start(self.manager)
        self.manager_has_ended = False  # by itself, or for going over a limit
        self.failed: Run | None = None  # the process whose failure stands for the solution's

    def to_the_end(self) -> None:
        """Plays until all have ended, or until the outcome is known and the rest have had time to end."""
        deadline = float("inf")
        while self._alive and time.monotonic() < deadline:
            if self._step() and (self.failed or (self.manager_has_ended and self._is_negative())):
                deadline = min(deadline, time.monotonic() + _GRACE_S)
        self._stop()

    def to_a_standstill(self) -> None:
        quiet = 0
        while not self.manager_has_ended and quiet < _QUIET_TICKS:
            quiet = quiet + 1 if self._is_still() else 0
        self._stop()

    def is_flood(self) -> bool:
        """Cuts the manager off halfway to a limit, and sees what is still sent to it.

        A manager that fails by itself then fails all the same, and a solution that takes turns waits.
        """
        relays = [fifo for pair in self._pairs for fifo in pair if isinstance(fifo, Relay)]
        quiet = given_bytes = excess_bytes = 0
        while not self.manager_has_ended and quiet < _QUIET_TICKS:
            quiet = quiet + 1 if self._is_still() else 0
            sent_bytes = sum(relay.sent_bytes for relay in relays)
            if not given_bytes and sent_bytes > MAX_BURST_BYTES and self._is_manager_halfway():
                given_bytes = sent_bytes
                for relay in relays:
                    relay.is_cut = True
            excess_bytes = given_bytes and sent_bytes - given_bytes
            if excess_bytes > MAX_BURST_BYTES:
                for run in self.processes:
                    run.kill()
        self._stop()
        ran_on = self.failed is not None and self.failed.result.stop is Stop.CPU
        return not self.manager_has_ended and excess_bytes > (0 if ran_on else MAX_BURST_BYTES)

    def manager_may_have_caused_failure(self) -> bool:
        if not (self.failed and self.manager_has_ended) or self.failed.result.stop is Stop.CANCELLED:
            return False
        ruling = self.ruling()
        return ruling is None or (_is_rejection(ruling) and self.failed.result.stop not in _TOO_SLOW)

    def ruling(self) -> Ruling | None:
        try:
            return self.require_ruling()[0]
        except ToolError:
            return None

    def require_ruling(self) -> tuple[Ruling, bytes | None]:
        """The manager's ruling, and its output if that is for the checker."""
        run, tool = self.manager, self._tool
        if not run.result.succeeded:
            raise self._toolbox.failure(tool.program, _ROLE, self._limits, run.result, run.stderr)
        if tool.communication.output is not ManagerOutput.SHARE:
            run.stdout.seek(0)
            printed = run.stdout.read()
            if tool.communication.output is ManagerOutput.FOR_CHECKER or not _is_share(printed):
                return ACCEPTED, printed
        ruling = ADAPTER.read_ruling(run, tool, self._data, Fraction(0), f"the {_ROLE} {tool.program.name}")
        assert ruling is not None
        return ruling, None

    def total(self) -> RunResult:
        """The processes' results as one. Their CPU times add up, and each has the memory limit to itself."""
        results = [run.result for run in self.processes]
        main = self.failed.result if self.failed else min(results, key=lambda each: each.succeeded)
        cpu_s = sum(each.cpu_s for each in results)
        return replace(
            main,
            stop=main.stop or (Stop.CPU if cpu_s > self._command.cpu_s else None),
            cpu_s=cpu_s,
            wall_s=max(each.wall_s for each in results),
            starved_s=sum(each.starved_s for each in results),  # each may have held up the others
            memory_bytes=max(each.memory_bytes for each in results),
        )

    def _process_command(self, index: int) -> Command:
        command, (sent, received) = self._command, self._pairs[index]
        names = received.path.name, sent.path.name
        uses_streams = self._tool.communication.uses_streams
        argv = (*_REDIRECTED, *names, *command.argv) if uses_streams else (*command.argv, *names)
        argv += (str(index),) if len(self._pairs) > 1 else ()
        return replace(
            command, argv=argv, fifos={each.path.name: each.solution_path for each in (sent, received)}
        )

    def _is_negative(self) -> bool:
        ruling = self.ruling()
        return ruling is None or _is_rejection(ruling)

    def _is_manager_halfway(self) -> bool:
        used, limits = self.manager.usage(), self._limits
        return max(used.cpu_s / limits.time_s, used.memory_bytes / (limits.memory_mib * MIB)) > 1 / 2

    def _moved_bytes(self) -> int:
        return sum(fifo.moved_bytes for pair in self._pairs for fifo in pair)

    def _is_still(self) -> bool:
        """Waits for one tick, and returns whether nothing has happened and every program sleeps."""
        before = self._moved_bytes()
        has_news = self._step() or self._moved_bytes() > before
        return not has_news and all(run.is_waiting() for run in self._alive)

    def _step(self) -> bool:
        """Waits for one tick, and returns whether a program has ended."""
        ready = wait_for(*(run.fileno() for run in self._alive), timeout_ms=_TICK_MS)
        for run in [run for run in self._alive if run.fileno() in ready]:
            self._alive.remove(run)
            if run is self.manager:
                self.manager_has_ended = True
            elif run.result.succeeded:
                for fifo in self._pairs[self.processes.index(run)]:
                    fifo.release()
            elif self.failed is None or (run.result.stop and not self.failed.result.stop):
                self.failed = run  # a limit is the likelier cause of an error in another process
        if ready and self._alive:
            self._on_start(self._alive[0])  # the caller cancels the test by killing the run that it knows
        for process, pair in zip(self.processes, self._pairs, strict=True):
            for fifo in pair:
                fifo.tend(is_deserted=self.manager_has_ended or process not in self._alive)
        return bool(ready)

    def _stop(self) -> None:
        for run in self._alive:
            run.kill()


def _is_share(printed: bytes) -> bool:
    try:
        return len(printed.split(None, 1)) == 1 and read_share(printed, "") is not None
    except Fault:
        return False
