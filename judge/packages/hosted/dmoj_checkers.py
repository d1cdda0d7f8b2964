"""DMOJ's built-in checkers. Each takes the output, the answer, and options by name."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any


class CheckerResult:
    def __init__(
        self, passed: bool, points: float, feedback: str | None = None, extended_feedback: str | None = None
    ) -> None:
        self.passed, self.points = passed, points
        self.feedback, self.extended_feedback = feedback, extended_feedback


def utf8bytes(text: Any) -> Any:
    return text.encode() if isinstance(text, str) else text


def utf8text(data: Any, errors: str = "strict") -> Any:
    return data.decode(errors=errors) if isinstance(data, bytes) else data


def _lines(text: bytes, *, keep_empty: bool = False) -> list[bytes]:
    return [line for line in re.split(b"[\r\n]", utf8bytes(text)) if line or keep_empty]


def _rows(text: bytes) -> list[list[bytes]]:
    return [line.split() for line in _lines(text)]


def _standard(output: bytes, answer: bytes, **_: Any) -> bool:
    return list(filter(None, _rows(output))) == list(filter(None, _rows(answer)))


def _identical(output: bytes, answer: bytes, **_: Any) -> bool | CheckerResult:
    if output != answer and _standard(output, answer):
        return CheckerResult(False, 0, "only the blanks differ, and this problem compares them too")
    return output == answer


def _rstripped(output: bytes, answer: bytes, filter_new_line: bool = False, **_: Any) -> bool:
    found, expected = (_lines(text, keep_empty=not filter_new_line) for text in (output, answer))
    return list(map(bytes.rstrip, found)) == list(map(bytes.rstrip, expected))


def _easy(output: bytes, answer: bytes, **_: Any) -> bool:
    found, expected = (Counter(b"".join(utf8bytes(text).lower().split())) for text in (output, answer))
    return found == expected


def _sorted(output: bytes, answer: bytes, split_on: str = "lines", **_: Any) -> bool:
    splitters: dict[str, Callable[[bytes], list[Any]]] = {"lines": _rows, "whitespace": bytes.split}
    return sorted(splitters[split_on](utf8bytes(output))) == sorted(splitters[split_on](utf8bytes(answer)))


def _floats(output: bytes, answer: bytes, precision: int = 6, error_mode: str = "default", **_: Any) -> bool:
    epsilon = 10 ** -int(precision)

    def is_relatively_near(value: float, target: float) -> bool:
        low, high = sorted((target * (1 - epsilon), target * (1 + epsilon)))
        return bool(low <= value <= high)

    rules: dict[str, Callable[[float, float], bool]] = {
        "absolute": lambda value, target: abs(value - target) <= epsilon,
        "relative": is_relatively_near,
        "default": lambda value, target: (
            abs(value - target) <= epsilon or (abs(target) >= epsilon and abs(1 - value / target) <= epsilon)
        ),
    }
    is_near = rules[error_mode]

    def agree(mine: bytes, theirs: bytes) -> bool:
        try:
            return is_near(float(mine), float(theirs))
        except ValueError:
            return mine == theirs

    found, expected = _rows(output), _rows(answer)
    return list(map(len, found)) == list(map(len, expected)) and all(
        map(lambda mine, theirs: all(map(agree, mine, theirs)), found, expected)
    )


def _linecount(output: bytes, answer: bytes, point_value: float = 1, **_: Any) -> bool | CheckerResult:
    found, expected = _lines(output), _lines(answer)
    if len(found) > len(expected) or not expected:
        return not found
    right = sum(line.strip() == expected[index].strip() for index, line in enumerate(found))
    return CheckerResult(right == len(expected), point_value * right / len(expected))


def _linematches(
    output: bytes,
    answer: bytes,
    point_value: float = 1,
    point_distribution: Sequence[int] = (1,),
    filler_lines_required: bool = True,
    **_: Any,
) -> bool | CheckerResult:
    found, expected = _lines(output), _lines(answer)
    if len(expected) != len(point_distribution) or not sum(point_distribution):
        raise ValueError("point_distribution needs a number for each line of the answer, and a sum above 0")
    if filler_lines_required and len(found) != len(expected):
        return False
    won = sum(point_distribution[n] for n, line in enumerate(found[: len(expected)]) if line == expected[n])
    return CheckerResult(won > 0, point_value * won / sum(point_distribution))


CHECKERS: dict[str, Callable[..., Any]] = {
    "standard": _standard,
    "identical": _identical,
    "rstripped": _rstripped,
    "easy": _easy,
    "sorted": _sorted,
    "unordered": partial(_sorted, split_on="whitespace"),
    "floats": _floats,
    "floatsabs": partial(_floats, error_mode="absolute"),
    "floatsrel": partial(_floats, error_mode="relative"),
    "linecount": _linecount,
    "linematches": _linematches,
}
