"""Keeps faults of the machine from being blamed on a program.

judge inherits resource limits (`ulimit`) from whatever starts it, and passes them on to every run. It
raises each soft limit to the hard limit. It cannot raise a hard limit, so a run that one may have spoilt
is a SandboxError, as is a run that was killed from outside.
"""

import os
import re
import resource
import signal
from contextlib import suppress
from functools import cache
from pathlib import Path

from msgspec.structs import replace

from judge.errors import SandboxError
from judge.model import MIB, RunResult, Stop
from judge.sandbox.command import Command, Profile

# The limits that can change what a program does, by their letter in `ulimit`.
_LIMITS = {
    "t": (resource.RLIMIT_CPU, "CPU time"),
    "f": (resource.RLIMIT_FSIZE, "the size of a file"),
    "n": (resource.RLIMIT_NOFILE, "open files"),
    "u": (resource.RLIMIT_NPROC, "processes"),
    "v": (resource.RLIMIT_AS, "address space"),
    "d": (resource.RLIMIT_DATA, "data memory"),
    "s": (resource.RLIMIT_STACK, "the stack"),
}
if hasattr(resource, "RLIMIT_SIGPENDING"):
    _LIMITS["i"] = (resource.RLIMIT_SIGPENDING, "pending signals")

# Every run is promised this many open files and pending signals.
_PROMISED = {"n": 128, "i": 64}
_PLENTY_OF_TASKS = 1024
# Shares of the hard limit on CPU time. The kernel kills by a count of clock ticks, which on a busy machine
# can be well ahead of the true time. judge counts on the first, and suspects the kernel from the second.
_CPU_SHARE, _SUSPECT_CPU_SHARE = 0.9, 0.5
_RUNTIME_RESERVE_BYTES = 512 * MIB

# When a limit hits a child process, the only sign is what its parent prints.
_FILE_TOO_LARGE = rb"File too large|File size limit exceeded|SIGXFSZ"
_NO_MEMORY = (
    rb"(?i:out ?of ?memory|memory ?(?:exhausted|error|allocation)|cannot allocate|bad_alloc|failed to map)"
)
_NO_THREAD = rb"(?:create|start|spawn).{0,20}thread|temporarily unavailable|Cannot fork"
_STACK_OVERFLOW = rb"Segmentation fault|SIGSEGV|overflowed its stack"
_CHILD_KILLED = (  # as gcc, its linker, clang, Go, rustc and the shell say it
    rb"(?m)^(?: += note: )?\S+: (?:fatal |internal compiler )?error: "
    rb"(?:(?:unable to execute command: )?Killed|ld terminated with signal 9)"
    rb"|^\S.*: signal: killed$|^error: linking .* \(SIGKILL\)$|^Killed$"
)


def raise_limits() -> dict[str, int]:
    """Raises this process's soft limits as far as it may, and returns the hard limits that remain."""
    remaining = {}
    for letter, (kind, _) in _LIMITS.items():
        soft, hard = resource.getrlimit(kind)
        # Each run sets its own stack limit. Here it would set the size of every thread's stack.
        if soft != hard and kind != resource.RLIMIT_STACK:
            with suppress(ValueError, OSError):
                resource.setrlimit(kind, (hard, hard))
        if hard != resource.RLIM_INFINITY:
            remaining[letter] = hard
    return remaining


def allows_cpu_s(cpu_s: float) -> bool:
    """Whether the hard limit on CPU time is safely above this."""
    hard = resource.getrlimit(resource.RLIMIT_CPU)[1]
    return hard == resource.RLIM_INFINITY or cpu_s <= hard * _CPU_SHARE


def limit_warnings() -> list[str]:
    """For `judge doctor`: the hard limits that can turn a verdict into a judge error."""
    enough = {**_PROMISED, "u": _PLENTY_OF_TASKS}
    return [
        f"judge was started under a hard limit on {_LIMITS[letter][1]}, so a run that the limit may have "
        f"affected is a judge error. {_advice(letter)}"
        for letter, hard in raise_limits().items()
        if hard < enough.get(letter, hard + 1)
    ]


def _limit_error(letter: str) -> SandboxError:
    return SandboxError(
        f"the program cannot be judged fairly, because judge was started under a hard limit on "
        f"{_LIMITS[letter][1]}. {_advice(letter)}"
    )


def _advice(letter: str) -> str:
    wanted = "a larger number" if letter in "nui" else "unlimited"
    return f"Start judge where `ulimit -H{letter}` prints {wanted}."


def require_fair_rejection(result: RunResult, memory_bytes: int, *, has_own_stack: bool) -> None:
    """Raises SandboxError if a hard limit on memory may be why a solution is about to be rejected.

    Runtimes reserve far more address space than they use, so under a limit on that any crash is suspect.
    A wrong answer is suspect only if the limit leaves little room beyond the solution's `memory_bytes`.
    `has_own_stack` says that the solution ran on a stack to which the hard limit does not apply.
    """
    if result.stop in (Stop.CPU, Stop.MEMORY, Stop.OUTPUT):
        return
    hard, crashed = raise_limits(), result.stop is None and not result.succeeded
    hung = result.stop is Stop.WALL  # as Mono does when it is refused address space
    for letter in "vd":
        if letter in hard and (crashed or hung or hard[letter] < 2 * memory_bytes + _RUNTIME_RESERVE_BYTES):
            raise _limit_error(letter)
    could_overflow = "s" in hard and not has_own_stack and hard["s"] <= result.memory_bytes < memory_bytes
    if crashed and could_overflow and result.signal in (signal.SIGSEGV, signal.SIGBUS, signal.SIGABRT):
        raise _limit_error("s")


class MachineCheck:
    """Checks one run. Start `command`, whose limits are lowered so that the sandbox sees them reached."""

    def __init__(self, command: Command) -> None:
        self._asked = self.command = command
        self._hard = hard = raise_limits()
        for letter, promised in _PROMISED.items():
            if hard.get(letter, promised) < promised:
                raise _limit_error(letter)
        if "u" in hard and _free_tasks(hard["u"]) <= command.threads:
            raise _limit_error("u")
        self._forks = command.profile is not Profile.SOLUTION
        if "t" in hard and self._forks:  # the kernel would kill a child unseen
            self.command = replace(command, cpu_s=min(command.cpu_s, hard["t"] * _CPU_SHARE))
        if "f" in hard:
            output_bytes = min(command.output_bytes, max(hard["f"] - 1, 0))
            self.command = replace(self.command, output_bytes=output_bytes)
        self._memory_kills = _memory_kills() if self._forks else None

    def require_fair(self, result: RunResult, stderr: bytes, *, sent_kill: bool) -> None:
        """Raises SandboxError if the run's failure may be the machine's doing.

        `sent_kill` says whether the program itself was seen to send SIGKILL.
        """
        if result.succeeded:
            return
        if letter := self._limit_reached(result, stderr):
            raise _limit_error(letter)
        if result.stop is None and not sent_kill and self._was_killed(result, stderr):
            raise SandboxError(
                "the program was killed by a SIGKILL that judge did not send, perhaps because the machine "
                "ran out of memory. Try again, with fewer jobs at once."
            )

    def _limit_reached(self, result: RunResult, stderr: bytes) -> str | None:
        def reported(*patterns: bytes) -> bool:
            return result.stop is None and any(re.search(each, stderr) for each in patterns)

        asked, hard = self._asked, self._hard
        if self.command.cpu_s < asked.cpu_s and result.stop is Stop.CPU:
            return "t"
        was_killed = result.stop is None and result.signal in (signal.SIGKILL, signal.SIGXCPU)
        if "t" in hard and was_killed and result.cpu_s > hard["t"] * _SUSPECT_CPU_SHARE:
            return "t"
        if self.command.output_bytes < asked.output_bytes and (
            result.stop is Stop.OUTPUT or reported(_FILE_TOO_LARGE)
        ):
            return "f"
        if letter := next((each for each in "vd" if each in hard), None):
            was_refused = result.stop is Stop.MEMORY and result.memory_bytes <= asked.memory_bytes
            if was_refused or (result.stop is None and result.signal) or reported(_NO_MEMORY, _NO_THREAD):
                return letter
        if "u" in hard and _free_tasks(hard["u"]) < _PLENTY_OF_TASKS and reported(_NO_THREAD):
            return "u"
        if asked.profile is Profile.COMPILER and "s" in hard and reported(_STACK_OVERFLOW):
            return "s" if hard["s"] <= result.memory_bytes else None
        return None

    def _was_killed(self, result: RunResult, stderr: bytes) -> bool:
        if result.signal == signal.SIGKILL:
            return True
        return self._forks and (
            result.exit_code == 128 + signal.SIGKILL
            or re.search(_CHILD_KILLED, stderr) is not None
            or _memory_kills() != self._memory_kills
        )


def _memory_kills() -> bytes:
    """The kernel's count of the processes that it has killed for lack of memory. Empty except on Linux."""
    with suppress(OSError):
        return Path("/proc/vmstat").read_bytes().partition(b"\noom_kill ")[2].partition(b"\n")[0]
    return b""


def count_tasks() -> int:
    """At least the number of threads and processes that count against this user's `ulimit -u`."""
    with suppress(OSError):  # the whole machine's count is much quicker to get than the user's own
        return int(Path("/proc/loadavg").read_bytes().split()[3].partition(b"/")[2])
    return _count_own_tasks()


@cache
def _free_tasks(hard: int) -> int:
    """How many more threads and processes this user could start, when first asked."""
    free = hard - count_tasks()
    return free if free > _PLENTY_OF_TASKS else hard - _count_own_tasks()


def _count_own_tasks() -> int:
    import psutil

    found = (process.info for process in psutil.process_iter(["uids", "num_threads"]))
    own = (each for each in found if each["uids"] and each["uids"].real == os.getuid())
    return sum((each["num_threads"] or 1) if psutil.LINUX else 1 for each in own)
