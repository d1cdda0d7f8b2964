"""What to run, and under which limits."""

from collections.abc import Mapping
from enum import StrEnum
from pathlib import Path
from typing import BinaryIO

from judge.model import Frozen

UNLIMITED = 1 << 60  # larger limits are lowered to this, which leaves room to add to it in 64 bits


class Level(StrEnum):
    """How strongly runs are isolated, the strongest first. docs/sandbox.md compares them."""

    FULL = "full"
    LANDLOCK = "landlock"
    NONE = "none"


class Profile(StrEnum):
    """What kind of program a run is, which decides the system calls that it may make."""

    SOLUTION = "solution"  # one process with a bounded number of threads
    FORKING = "forking"  # may start processes; time and memory are totals over all of them
    COMPILER = "compiler"  # may also do what compilers and build scripts need, such as chmod


class Command(Frozen):
    """One run. It starts in an empty, private, writable folder, which is also its HOME and TMPDIR."""

    argv: tuple[str, ...]  # argv[0] is an absolute path, or relative to the working folder
    cpu_s: float
    wall_s: float
    memory_bytes: int  # the stack may grow to this too
    output_bytes: int  # caps standard output, and each file that the run writes
    profile: Profile = Profile.SOLUTION
    output_is_total: bool = False  # `output_bytes` also caps the sum of those and standard error
    threads: int = 64  # threads and processes alive at once
    env: Mapping[str, str] = {}  # added to a minimal environment; the judge's own is never passed on
    # Files and folders shown read-only, at the same path, besides the system's folders.
    readable: tuple[Path, ...] = ()
    # Paths that must stay out of view even where they lie inside a system or readable folder.
    hidden: tuple[Path, ...] = ()
    # Copied into the working folder first, by relative name, and not charged to the run. A copy of a
    # Path keeps its executable bit.
    files: Mapping[str, Path | bytes | BinaryIO] = {}
    folders: tuple[str, ...] = ()  # empty folders made in the working folder first
    # Named pipes that the run may open in either direction, by their names in the working folder.
    fifos: Mapping[str, Path] = {}
    start_in: str = "."  # the program's current folder: the working folder, or a folder given inside it
    read_only: bool = False  # the run cannot change its working folder; level `none` ignores this
    keep_files: bool = False  # whether the working folder can be read once the run has ended
    # A descriptor that gets standard error as it comes, until that passes `output_bytes`. The caller keeps
    # it open until the run has ended and, if it is a pipe, keeps reading it.
    stderr_copy: int | None = None
    # Allows `PYTHON -B SCRIPT ...` to be forked from an interpreter that has imported these modules.
    # `env` must not set HOME or TMPDIR. A fork aborts if it may end otherwise than a cold run would, so
    # repeat one that died of a signal without this.
    preloads: tuple[str, ...] | None = None
