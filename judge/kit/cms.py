"""Reads what a CMS checker or manager decided: a share of the points on stdout, and a message on stderr.

Problem setters do not use this module. It is in the kit so that exported packages get a copy of it.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from fractions import Fraction

from judge.kit.testlib import Decision, Fault, share_of

INPUT_FILE = "input.txt"  # where a validator or manager finds the input, besides standard input

_NUMBER = re.compile(r"\+?(\d{1,40}\.?\d{0,60}|\.\d{1,60})([eE](-\d{1,3}|\+?\d{1,2}))?|-0(\.0*)?", re.ASCII)
_FAILURE = re.compile(r"judge\W*fail", re.IGNORECASE)  # TPS's testlib says this, and still exits with 0
_ROUNDING = Fraction(1, 10**9)  # a share that is computed in floating point may just miss 1
_STOCK_MESSAGES = {
    "translate:success": "Output is correct",
    "translate:wrong": "Output isn't correct",
    "translate:partial": "Output is partially correct",
}


def read_share(printed: bytes, said: str) -> Decision | None:
    """None if the first line printed is not a number. Raises Fault if the problem itself is at fault."""
    line = printed.partition(b"\n")[0].decode(errors="replace").strip()
    if not _NUMBER.fullmatch(line):
        return None
    first, newline, rest = said.partition("\n")
    if _FAILURE.match(first):
        raise Fault(f"reports a fault of the problem: {rest.strip() or first}")
    message = _STOCK_MESSAGES.get(first.strip(), first) + newline + rest
    share = Fraction(line)
    if share == 0:
        return Decision(False, message.strip() or _STOCK_MESSAGES["translate:wrong"])
    return share_of(Fraction(1) if abs(share - 1) <= _ROUNDING else share, message)


def split_variables(words: Sequence[str]) -> tuple[dict[str, str], list[str]]:
    """Separates a validator's arguments from task-maker's environment variables, such as `TM_SUBTASK=1`."""
    variables = [word for word in words if re.match(r"TM_\w+=", word)]
    return dict(word.split("=", 1) for word in variables), [word for word in words if word not in variables]
