"""One tester and one student, which run tests in turn until either process ends."""

import socket
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from enum import StrEnum

import msgspec
from msgspec.structs import replace

from judge.checking.pipes import wait_for
from judge.errors import SandboxError
from judge.model import Frozen, Limits, RunResult, Stop, Usage
from judge.sandbox import Command, Run, Sandbox

_POLL_MS = 20
_GRACE_S = 1.0
# The tests' own code may use this many times the time limit, and a little more to load its libraries.
_TESTER_FACTOR, _TESTER_EXTRA_S = 5, 2
_TAKING_PART = 0.02  # a student that used this share of the tester's time was being called all along


class Status(StrEnum):
    PASSED = "passed"
    FAILED = "failed"  # an assertion did not hold
    MISSING = "missing"  # the submission lacks a name
    RAISED = "raised"  # the submission raised an exception that the test did not expect
    NO_MEMORY = "no memory"
    ERROR = "error"  # the test's own code raised an exception, after it had used the submission
    LIKELY_FAULT = "likely fault"  # the test's own code failed, and the submission seems to have no part
    FAULT = "fault"  # the test is wrong, whatever the submission does
    ENDLESS = "endless"  # the two kept calling each other until the tester ran out of time
    TOO_LARGE = "too large"
    GARBLED = "garbled"
    GONE = "gone"  # the student's process has ended


class Outcome(Frozen):
    """The tester's report on one test, and what judge measured meanwhile."""

    status: Status
    message: str = ""
    description: str = ""  # the first line of the test's docstring
    assertion: tuple[str, ...] = ()
    calls: tuple[str, ...] = ()
    unfinished: str = ""  # the call that never returned
    trace: tuple[str, ...] = ()
    stdout: str = ""
    stderr: str = ""
    score: float | None = None  # what the test passed to `set_score`
    is_last: bool = False  # the session cannot go on
    ending: RunResult | None = None  # of the student's process, if it is gone
    cpu_s: float = 0.0
    wall_s: float = 0.0
    memory_bytes: int = 0


_STUCK = Outcome(Status.LIKELY_FAULT, "the test's own code did not finish in time", is_last=True)
_ENDLESS = Outcome(Status.ENDLESS, "the test was still using the submission when time ran out", is_last=True)


class Session(ExitStack):
    """Use it in `with`. Call `load` once, and then `next_test` for as long as `is_alive`."""

    def __init__(
        self, sandbox: Sandbox, tester: Command, student: Command, watch: Callable[[Run], None]
    ) -> None:
        super().__init__()
        with ExitStack() as held, ExitStack() as passed:
            self._control, theirs = socket.socketpair()
            held.enter_context(self._control).setblocking(True)
            ends = [passed.enter_context(each) for each in (*socket.socketpair(), theirs)]
            for end in ends:
                end.setblocking(True)
            start = sandbox.start
            self._tester = held.enter_context(start(tester, stdin=ends[0].fileno(), stdout=theirs.fileno()))
            self._student = held.enter_context(start(student, stdin=ends[1].fileno()))
            self._reports = held.enter_context(self._control.makefile("rb"))
            watch(self._student)
            self.push(held.pop_all())
        self._used = Usage(), Usage()  # by the student and the tester, before this test
        self.is_alive = True

    def load(self, limits: Limits, cpu_s: float) -> Outcome:
        """Waits until the tests have imported the submission, which may take as long as a test."""
        return self._await(limits, cpu_s)

    def next_test(self, limits: Limits, cpu_s: float) -> Outcome:
        """The student is stopped once it has used `cpu_s` on this test."""
        with suppress(OSError):  # a tester that has ended is noticed below
            self._control.sendall(b"\n")
        return self._await(limits, cpu_s)

    def _await(self, limits: Limits, cpu_s: float) -> Outcome:
        started, stop, stopped_at = time.monotonic(), None, 0.0
        student_before, tester_before = self._used
        while True:
            has_report = wait_for(self._control.fileno(), self._tester.fileno(), timeout_ms=_POLL_MS)
            student, tester = self._used = self._student.usage(), self._tester.usage()
            wall_s, used_s = time.monotonic() - started, student.cpu_s - student_before.cpu_s
            if has_report:
                outcome = self._read_report()
                break
            testing_s = tester.cpu_s - tester_before.cpu_s
            starved_s = (
                student.starved_s - student_before.starved_s + tester.starved_s - tester_before.starved_s
            )
            own_wall_s = wall_s - testing_s - starved_s
            if stop is None and (used_s > cpu_s or own_wall_s > limits.wall_s):
                stop, stopped_at = Stop.CPU if used_s > cpu_s else Stop.WALL, own_wall_s
                self._student.kill()  # the tester then says which call that was
            is_overdue = stop is not None and own_wall_s > stopped_at + _GRACE_S
            if is_overdue or testing_s > _TESTER_FACTOR * limits.time_s + _TESTER_EXTRA_S:
                outcome = _ENDLESS if not is_overdue and used_s > testing_s * _TAKING_PART else _STUCK
                break
        if outcome.status is Status.GONE or stop is Stop.CPU:
            ending = replace(self._ending(stop), cpu_s=used_s, wall_s=wall_s)
            outcome = replace(outcome, status=Status.GONE, ending=ending)
        self.is_alive = stop is None and not outcome.is_last
        return replace(outcome, cpu_s=used_s, wall_s=wall_s, memory_bytes=student.memory_bytes)

    def _read_report(self) -> Outcome:
        with suppress(OSError, msgspec.DecodeError):
            return msgspec.json.decode(self._reports.readline(), type=Outcome)
        wait_for(self._tester.fileno(), timeout_ms=int(_GRACE_S * 1000))
        if self._tester.result.stop is Stop.CANCELLED:
            raise SandboxError("judging was interrupted")
        said = self._tester.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        cause = "used too much memory" if self._tester.result.stop is Stop.MEMORY else "ended"
        message = f"the tests' own process {cause}{f': {said}' if said else ''}"
        return Outcome(Status.LIKELY_FAULT, message, is_last=True)

    def _ending(self, stop: Stop | None) -> RunResult:
        if not wait_for(self._student.fileno(), timeout_ms=int(_GRACE_S * 1000)):
            self._student.kill()  # it has closed the link, and lives on
            stop = stop or Stop.WALL
        result = self._student.result
        if result.stop is Stop.CANCELLED and stop is None:
            raise SandboxError("judging was interrupted")
        return replace(result, stop=stop or result.stop)
