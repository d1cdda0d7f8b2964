"""An online judge that needs no root. The names below are the public API: see docs/running.md."""

from importlib import import_module

TYPE_CHECKING = False  # importing `typing` for this would slow every command's start
if TYPE_CHECKING:
    from judge.api import Session, run
    from judge.errors import JudgeError, PackageError, UsageError
    from judge.model import GroupResult, SubmissionResult, TestResult, Verdict

__version__ = "0.1.0"
__all__ = [
    "GroupResult",
    "JudgeError",
    "PackageError",
    "Session",
    "SubmissionResult",
    "TestResult",
    "UsageError",
    "Verdict",
    "run",
]


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module 'judge' has no attribute '{name}'")
    module = "api" if name in ("run", "Session") else "errors" if name.endswith("Error") else "model"
    return getattr(import_module(f"judge.{module}"), name)
