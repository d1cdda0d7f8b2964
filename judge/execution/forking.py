"""Decides when a Python run may be forked from a started interpreter, and when a cold run must settle it."""

import re
import sys
from pathlib import PurePath

from judge.languages.executable import Executable
from judge.model import MIB, Limits, RunResult, Stop, read_content
from judge.sandbox import Command, Profile

# Importing these prints nothing, opens nothing, and keeps nothing that is true of one process only.
# `random` seeds itself again in a fork.
_PRELOADABLE = frozenset(
    b"""array bisect cmath collections copy dataclasses datetime decimal enum fractions functools heapq
    itertools json math operator random re statistics string struct typing""".split()
)
_HEAD_BYTES = 4096
_DOCSTRING = re.compile(rb'"""[^\\]*?"""|' + rb"'''[^\\]*?'''")
_IMPORT = re.compile(rb"import +([\w., ]+)|from +([\w.]+) +import\b[\w,* ]+")

_NEAR = 0.8  # a run is near a time limit from this share of it, up to the inverse
_NEAR_S = 0.05
_NEAR_BYTES = 4 * MIB


def preloads_for(executable: Executable) -> tuple[str, ...] | None:
    """The modules that the started interpreter may import for the program. None if it must start cold."""
    if not executable.language.warm_start or executable.language.compile:
        return None
    name = PurePath(executable.entry).stem
    if len(executable.carried) != 1 or name in (*sys.stdlib_module_names, "org"):  # `copy` tries `org`
        return ()  # one of its files may take the place of a standard module
    [source] = executable.carried.values()
    return tuple(sorted(each.decode() for each in _leading_imports(read_content(source)) & _PRELOADABLE))


def _leading_imports(source: bytes) -> set[bytes]:
    """What it imports before it does anything else, and so before it can change how imports behave."""
    names: set[bytes] = set()
    for line in _DOCSTRING.sub(b"", source[:_HEAD_BYTES], count=1).splitlines()[:-1]:
        for statement in filter(bytes.strip, line.partition(b"#")[0].rstrip().split(b"; ")):
            if not (match := _IMPORT.fullmatch(statement)):
                return names
            names.update(each.strip().partition(b" ")[0] for each in (match[1] or match[2]).split(b","))
    return names


def can_fork(command: Command, executable: Executable) -> bool:
    """Whether it is the plain command for a script. Other options and variables may act during start-up."""
    return (
        command.profile is Profile.SOLUTION
        and command.argv[:2] == (str(executable.toolchain.executable), "-B")
        and "".join(command.argv[2:3]).endswith(f"/{executable.entry}")
        and command.env.keys() <= {"PYTHONUTF8", "PYTHONHASHSEED"}
        and command.env.get("PYTHONHASHSEED", "").isdecimal()  # or else each run needs a seed of its own
        and command.stderr_copy is None  # a second run would add to it
    )


def needs_cold_run(result: RunResult, limits: Limits) -> bool:
    """Whether a forked run ended so that a small difference from a cold one could change its verdict."""
    if result.stop in (Stop.CANCELLED, Stop.OUTPUT) or result.cpu_s > limits.time_s / _NEAR + _NEAR_S:
        return False
    return (
        result.stop is not None
        or result.signal is not None
        or result.cpu_s > limits.time_s * _NEAR - _NEAR_S
        or result.wall_s > limits.wall_s * _NEAR
        or result.memory_bytes > limits.memory_mib * MIB - _NEAR_BYTES
    )
