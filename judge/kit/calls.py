"""Calls the function that a package's Python program defines, and returns its outcome as plain data."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from types import ModuleType
from typing import Any

from .canvas import Canvas
from .dialogue import Dialogue
from .grammar import INTEGER, REAL
from .outcome import NextPass, Partial, Rejected
from .reader import Reader
from .rng import Rng
from .strict import StrictReader

_MESSAGE_CHARACTERS = 4000  # a message may quote a token of any size, but a reply's size is limited
SCRIPT_ADVICE = "If it is an ordinary script, give it `convention: testlib` in problem.yaml"


class Misuse(Exception):
    """The program breaks a rule of the kit. The message is shown without the exception's name."""


def check(
    module: ModuleType, input: bytes, output: bytes, answer: bytes, args: Sequence[str] = ()
) -> dict[str, Any]:
    if hasattr(module, "own_check"):  # one of judge's own programs, which gives the outcome itself
        return dict(module.own_check(input, output, answer, args))
    contestant = Reader(output, "output")
    return _judge(_function(module, "check"), input, contestant, answer, contestant.expect_end)


def interact(module: ModuleType, input: bytes, solution: Dialogue, answer: bytes) -> dict[str, Any]:
    if hasattr(module, "own_interact"):
        return dict(module.own_interact(input, *solution.descriptors, answer))
    return _judge(_function(module, "interact"), input, solution, answer, lambda: None)


def validate(module: ModuleType, input: bytes, constraints: Mapping[str, Sequence[float]]) -> dict[str, Any]:
    reader = StrictReader(input, constraints)
    try:
        if _function(module, "validate")(reader) is not None:
            raise Misuse("validate() must return nothing: refuse an input with input.reject(message)")
        reader.expect_end()
    except Rejected as rejection:
        return {"valid": False, "message": rejection.message[:_MESSAGE_CHARACTERS]}
    return {"valid": True, "reached": reader.reached}


def generate(module: ModuleType, words: Sequence[str], seed: int) -> bytes:
    """Runs a generator line: the name of a function, then its arguments."""
    name, *arguments = words
    positional = [_literal(word) for word in arguments if not re.match(r"\w+=", word)]
    named = dict(word.split("=", 1) for word in arguments if re.match(r"\w+=", word))
    made = _function(module, name)(
        Rng(seed), *positional, **{key: _literal(word) for key, word in named.items()}
    )
    if made is None:
        raise Misuse(f"{name}() made nothing: it must yield the input's lines, or return its text")
    return (made if isinstance(made, str) else "".join(map(_line, made))).encode()


def draw(module: ModuleType, input: bytes, output: bytes, answer: bytes) -> bytes:
    """The picture as SVG; empty when the output is too malformed to draw."""
    try:
        picture = _function(module, "draw")(Reader(input, "input"), Reader(output), Reader(answer, "answer"))
    except Rejected:
        return b""
    return (picture.svg() if isinstance(picture, Canvas) else picture or "").encode()


def own(module: ModuleType, *blobs: bytes, function: str, **arguments: Any) -> Any:
    """Calls a function of one of judge's own programs, which returns plain data or bytes itself."""
    return _function(module, function)(*blobs, **arguments)


def _judge(
    function: Callable[..., Any], input: bytes, contestant: Reader, answer: bytes, finish: Callable[[], None]
) -> dict[str, Any]:
    try:
        outcome = function(Reader(input, "input"), contestant, Reader(answer, "answer"))
        if not (outcome is None or isinstance(outcome, (Partial, NextPass))):
            raise Misuse(
                f"{function.__name__}() returned {outcome!r:.40}: return nothing to accept, or a Partial, "
                "and reject with output.reject(message)"
            )
        # Partial credit may be for the first part of an output, with the rest left unread.
        if not isinstance(outcome, Partial) or outcome.credit == 1:
            finish()
    except Rejected as rejection:
        return {"rejected": rejection.source, "message": rejection.message[:_MESSAGE_CHARACTERS]}
    if isinstance(outcome, Partial):
        return {"credit": str(outcome.credit + 0), "message": str(outcome.message)[:_MESSAGE_CHARACTERS]}
    return {} if outcome is None else {"next_input": outcome.input, "memo": outcome.memo}


def _function(module: ModuleType, name: str) -> Callable[..., Any]:
    function: Callable[..., Any] | None = getattr(module, name.replace("-", "_"), None)
    if not callable(function):
        advice = f". {SCRIPT_ADVICE}" if name in ("check", "interact", "validate") else ""
        raise Misuse(f"it defines no function {name}(){advice}")
    return function


def _literal(word: str) -> int | float | str:
    if INTEGER.fullmatch(word.encode()):
        return int(word)
    return float(word) if REAL.fullmatch(word.encode()) and not word.isdigit() else word


def _line(values: object) -> str:
    if isinstance(values, Iterable) and not isinstance(values, str):
        return " ".join(map(str, values)) + "\n"
    return f"{values}\n"
