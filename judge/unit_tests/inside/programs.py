"""Lets a test run the submission as a program, with `subprocess`. It starts on the student's side."""

import re
import subprocess
import sys
from collections.abc import Container
from os import fsdecode
from typing import Any

from .guard import Guard
from .importing import CannotCross

_STARTING = frozenset(("subprocess.Popen", "os.system", "os.fork", "os.posix_spawn", "os.exec"))
_REFUSAL = (
    'a test can start no program but the submission, with a list such as ["python3", "FILE.py"] and without '
    "a shell: the submission is in another sandbox"
)


def _refuse_others(event: str, arguments: object) -> None:
    if event in _STARTING:
        raise CannotCross(_REFUSAL)


def redirect_programs(guard: Guard | None, submitted: Container[str], modules: Container[str]) -> None:
    """Any other program could be one that compares with the expected values, so it must not start there."""
    sys.addaudithook(_refuse_others)

    def start(kind: type, args: Any, **options: Any) -> Any:
        program, *words = map(fsdecode, args if isinstance(args, list | tuple) else [args])
        target = next((word for word in words if not word.startswith("-")), "")
        is_python = re.fullmatch(r"(.*/)?python[\d.]*", program) and not options.get("shell")
        if not (guard and is_python and (target in modules or guard.files.name_of(target) in submitted)):
            raise CannotCross(_REFUSAL)
        if hasattr(options.get("stdin"), "read"):
            raise CannotCross(
                "a file cannot be the standard input of the submission: pass its text as `input`"
            )
        text = " ".join(("python", *words))
        return guard.noted(text, "start", tuple(words), tuple(options.items()))

    subprocess.Popen.__new__ = start  # type: ignore[assignment]
