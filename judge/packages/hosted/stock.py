"""Those of testlib's stock checkers that no standard checker equals, and Hydro's strict comparison."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence

_REAL = re.compile(rb"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?")
Comparer = Callable[[bytes, bytes], bool]  # gets the output and the answer


def own_check(name: str, input: bytes, output: bytes, answer: bytes, args: Sequence[str]) -> dict[str, str]:
    if _CHECKERS[name](output, answer):
        return {}
    return {"rejected": "output", "message": "the output differs from the answer"}


def _one_token(agree: Comparer) -> Comparer:
    """The output must be one token. The rest of the answer is not read."""

    def compare(output: bytes, answer: bytes) -> bool:
        found, expected = output.split(None, 1), answer.split(None, 1)
        if not expected:
            raise ValueError("the answer is empty")
        return len(found) == 1 and agree(found[0].rstrip(), expected[0].rstrip())

    return compare


def _near(absolute: float, relative: float) -> Comparer:
    def agree(found: bytes, expected: bytes) -> bool:
        allowed = max(absolute, relative * abs(float(expected))) + 1e-15
        return bool(_REAL.fullmatch(found)) and abs(float(found) - float(expected)) <= allowed

    return agree


def _lines(text: bytes) -> list[bytes]:
    return [line.rstrip(b"\r") for line in text.removesuffix(b"\n").split(b"\n")] if text else []


def _same_lines(output: bytes, answer: bytes) -> bool:
    """Only blanks may follow the answer's lines, and its empty last lines may be left out."""
    found, expected = _lines(output), _lines(answer)
    found += [b""] * (len(expected) - len(found))
    return found[: len(expected)] == expected and not b"".join(found[len(expected) :]).strip()


_CHECKERS: dict[str, Comparer] = {
    "acmp": _one_token(_near(1.5e-6, 0)),
    "rcmp": _one_token(_near(1.5e-6, 0)),
    "dcmp": _one_token(_near(1e-6, 1e-6)),
    "icmp": _one_token(bytes.__eq__),
    "yesno": _one_token(lambda found, expected: found.lower() == expected.lower()),
    "bcmp": bytes.__eq__,
    "fcmp": _same_lines,
    "uncmp": lambda output, answer: sorted(output.split()) == sorted(answer.split()),
    "strict": lambda output, answer: _lines(output) == _lines(answer),
}
