"""Calls a DMOJ checker or interactive grader, and stands in for the parts of `dmoj` that those import."""

from __future__ import annotations

import math
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache
from importlib import import_module
from types import ModuleType, SimpleNamespace
from typing import Any

_builtin = import_module("dmoj_checkers")
_MAX_LINE_BYTES = 64 << 20
_MAX_NUMBER_LENGTH = 10_000
Outcome = dict[str, Any]


class WrongAnswer(BaseException):
    """Not an Exception, so that a grader's own `except Exception` lets it through."""


class Interactor:
    """An interactive grader's end of the conversation. Reading past its end raises OSError."""

    def __init__(self, read_fd: int, write_fd: int) -> None:
        self._queries, self._replies = open(read_fd, "rb"), open(write_fd, "wb")  # noqa: SIM115
        self._rest = b""  # of the line that tokens are being read from

    def read(self) -> bytes:
        return self._received(self._queries.read(_MAX_LINE_BYTES))

    def readln(self, strip_newline: bool = True) -> bytes:
        line = self._received(self._queries.readline(_MAX_LINE_BYTES))
        return line.rstrip() if strip_newline else line

    def readtoken(self, delim: bytes | None = None) -> bytes:
        token, self._rest, *_ = *(self._rest or self.readln()).split(delim, 1), b"", b""
        return token

    def readint(self, lo: float = -math.inf, hi: float = math.inf, delim: bytes | None = None) -> Any:
        return self._number(int, lo, hi, delim)

    def readfloat(self, lo: float = -math.inf, hi: float = math.inf, delim: bytes | None = None) -> Any:
        return self._number(float, lo, hi, delim)

    def write(self, val: object) -> None:
        self._replies.write(str(val).encode())
        self._replies.flush()

    def writeln(self, val: object) -> None:
        self.write(f"{val}\n")

    def close(self) -> None:
        self._replies.close()

    def _received(self, data: bytes) -> bytes:
        if not data:
            raise OSError("the output ends too soon")
        return data

    def _number(self, kind: Callable[[bytes], float], low: float, high: float, delim: bytes | None) -> float:
        token = self.readtoken(delim)
        with suppress(ValueError):
            if len(token) <= _MAX_NUMBER_LENGTH and low <= (value := kind(token)) <= high:
                return value
        raise WrongAnswer(
            f"expected a number from {low} to {high}, found {token[:40].decode(errors='replace')}"
        )


def own_check(
    settings: dict[str, Any], input: bytes, output: bytes, answer: bytes, args: Sequence[str]
) -> Outcome:
    """`args` are such as `point_value:5`."""
    told = {name: _number(value) for name, _, value in (word.partition(":") for word in args)}
    given = {"judge_input": input, "point_value": 1, **settings["options"], **told}
    check = _builtin.CHECKERS[settings["name"]] if settings["name"] else _packaged().check
    try:
        return _outcome(check(output, answer, **given), given["point_value"])
    except UnicodeDecodeError:
        return _outcome(False, 0, "the output is not UTF-8 text")


def own_interact(points: float, input: bytes, read_fd: int, write_fd: int, answer: bytes) -> Outcome:
    case = SimpleNamespace(points=points, input_data=lambda: input, output_data=lambda: answer)
    grader = _packaged().Grader()
    try:
        return _outcome(grader.interact(case, Interactor(read_fd, write_fd)), points)
    except (WrongAnswer, OSError) as error:
        return _outcome(False, 0, str(error))


def _number(text: str) -> float:
    return int(text) if text.isdigit() else float(text)


def _outcome(result: Any, worth: float, message: str = "") -> Outcome:
    passed, credit = bool(result), float(bool(result))
    if isinstance(result, _builtin.CheckerResult):
        passed, credit = result.passed, result.points / worth if worth else float(result.passed)
        message = "\n".join(filter(None, (result.feedback, result.extended_feedback)))
        if not 0 <= credit <= 1 + 1e-9:
            raise ValueError(f"it gave {result.points} points, but the test has {worth}")
    # A test that fails with its full points counts as wrong, and a wrong test cannot keep them all.
    if passed or 0 < credit < 1:
        return {"credit": str(min(credit, 1)), "passed": passed, "message": message}
    return {"rejected": "output", "message": message or "the output differs from the answer"}


@cache
def _packaged() -> ModuleType:
    result = {"CheckerResult": _builtin.CheckerResult}
    contents: dict[str, dict[str, Any]] = {
        "dmoj": {},
        "dmoj.error": {"InternalError": type("InternalError", (Exception,), {})},
        "dmoj.result": {**result, "Result": type("Result", (), {})},
        "dmoj.utils": {},
        "dmoj.utils.unicode": {"utf8bytes": _builtin.utf8bytes, "utf8text": _builtin.utf8text},
        "dmoj.graders": {},
        "dmoj.graders.interactive": {
            "InteractiveGrader": type("InteractiveGrader", (), {}),
            "Interactor": Interactor,
            "WrongAnswer": WrongAnswer,
        },
        "dmoj.checkers": {**result, "CheckerOutput": Any},
        **{f"dmoj.checkers.{name}": {"check": check} for name, check in _builtin.CHECKERS.items()},
        "dmoj.checkers._checker": {"standard": _builtin.CHECKERS["standard"]},
    }
    for name, members in contents.items():
        module = sys.modules[name] = ModuleType(name)
        module.__dict__.update(members, __path__=[])
        parent, _, child = name.rpartition(".")
        if parent:
            setattr(sys.modules[parent], child, module)
    return import_module("packaged")  # the package's own file
