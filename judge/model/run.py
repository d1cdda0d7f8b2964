"""How one sandboxed run ended, apart from what that means for a verdict."""

from enum import StrEnum

from judge.model.base import Frozen


class Stop(StrEnum):
    """Why the sandbox ended a run, or found it over a limit once it had ended."""

    CPU = "cpu"
    WALL = "wall"
    MEMORY = "memory"
    OUTPUT = "output"
    THREADS = "threads"
    CANCELLED = "cancelled"


class Usage(Frozen):
    """What a run has used up to some moment. The fields are as in RunResult."""

    cpu_s: float = 0.0
    starved_s: float = 0.0
    memory_bytes: int = 0


class RunResult(Frozen):
    stop: Stop | None  # None: it ended by itself, within every limit
    exit_code: int | None  # None when a signal ended it
    signal: int | None
    cpu_s: float  # user plus system, over all threads and children
    wall_s: float
    starved_s: float  # time spent ready to run but waiting for a core
    memory_bytes: int  # peak resident memory plus the files that it wrote

    @property
    def succeeded(self) -> bool:
        return self.stop is None and self.exit_code == 0
