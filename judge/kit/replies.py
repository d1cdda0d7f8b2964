"""Reads what a checker or interactor decided, in the conventions of DMOJ, Hydro, UOJ and HUSTOJ.

Problem setters do not use this module. It is in the kit so that exported packages get a copy of it.
"""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import NamedTuple

from .testlib import Decision, has_crashed, read_decision, share_of

SCORE_FILE, MESSAGE_FILE = "score", "message"
_POINTS = "{points}"  # as an argument, it stands for the test's points
_NOMINAL_POINTS = Fraction(100)  # what a program is told of a test that is worth nothing
_NUMBER = re.compile(r"\s*(\d{1,20}(?:\.\d{0,40})?)\s*")
_COCI_SHARE = re.compile(r"^partial (\d{1,20})/(0*[1-9]\d{0,20})$", re.MULTILINE)
# testlib's first words, with the exit code that goes with each. A partial result's code is its number.
_FIRST_WORDS = re.compile(r"\s*(?:(ok)\b|(FAIL)\b|(points) |partially correct \((\d{1,3})\))")


class Reply(NamedTuple):
    """How a program ended."""

    code: int
    stdout: str
    stderr: str
    read: Callable[[str], str]  # gives a file that it wrote, or ""
    worth: Fraction  # the test's points
    scales: Sequence[str]  # of testlib's `quitp` and `_pc`

    @property
    def message(self) -> str:
        return self.stdout.strip() or self.stderr


class Style(NamedTuple):
    """The program's folder holds the files `input` and `answer`. A checker's also holds `output_file`."""

    decide: Callable[[Reply], Decision | None]  # None: the program broke the convention
    checker_args: tuple[str, ...]
    interactor_args: tuple[str, ...] = ("input", "output", "answer")
    output_file: str = "output"

    def arguments(self, given: Sequence[str], worth: Fraction, *, interacts: bool) -> tuple[str, ...]:
        """The arguments that a package gives replace the convention's."""
        words = given or (self.interactor_args if interacts else self.checker_args)
        return tuple(f"{float(worth or _NOMINAL_POINTS):g}" if word == _POINTS else word for word in words)


def _dmoj(reply: Reply) -> Decision | None:
    return _hustoj(reply) if reply.code in (0, 1) else None


def _hustoj(reply: Reply) -> Decision | None:
    return None if reply.code and has_crashed(reply.stderr) else Decision(reply.code == 0, reply.message)


def _coci(reply: Reply) -> Decision | None:
    """testlib's exit codes. As always in DMOJ, a test with a partial score counts as passed."""
    if reply.code == 7 and (given := _COCI_SHARE.search(reply.stderr)):
        return share_of(Fraction(int(given[1]), int(given[2])), reply.message)._replace(accepted=True)
    decision = read_decision(reply.code, reply.stderr, reply.worth, *reply.scales)
    return decision and decision._replace(
        accepted=decision.accepted or reply.code == 7, message=decision.message or reply.stdout
    )


def _peg(reply: Reply) -> Decision | None:
    """Two lines in a row that are numbers give the share, whatever the exit code."""
    decision = _dmoj(reply)
    numbers = [_number(line) for line in reply.stdout.split("\n")]
    for index, whole in enumerate(numbers[1:] if decision else ()):
        if whole and (part := numbers[index]):
            return share_of(part / whole, "")._replace(accepted=True)
    return decision


def _lemon(reply: Reply) -> Decision | None:
    points = _number(reply.read(SCORE_FILE))
    if reply.code or points is None:
        return None
    return share_of(points / (reply.worth or _NOMINAL_POINTS), reply.read(MESSAGE_FILE))


def _syzoj(reply: Reply) -> Decision | None:
    percent = _number(reply.stdout)
    return None if reply.code or percent is None else share_of(percent / 100, reply.stderr)


def _uoj(reply: Reply) -> Decision | None:
    """The first words decide, since UOJ's own testlib has other exit codes."""
    words = _FIRST_WORDS.match(reply.stderr)
    if words is None and not reply.stderr.strip():
        return None
    code = 1 if words is None else 0 if words[1] else 3 if words[2] else 7 if words[3] else int(words[4])
    decision = read_decision(code, reply.stderr.lstrip(), reply.worth, *reply.scales)
    if decision and decision.credit and reply.scales[0] == "share":  # UOJ's scale has whole per cents
        return share_of(Fraction(math.floor(decision.credit * 100 + Fraction(1, 2)), 100), decision.message)
    return decision


def _number(text: str) -> Fraction | None:
    found = _NUMBER.fullmatch(text)
    return Fraction(found[1]) if found else None


_USUAL = ("input", "output", "answer")
# By the values of `judge.model.Convention`.
STYLES = {
    "dmoj": Style(_dmoj, _USUAL, ("input", "answer")),
    "coci": Style(_coci, _USUAL, ("input", "answer")),
    "peg": Style(_peg, ("answer", "output", "input"), ("input", "answer")),
    "hustoj": Style(_hustoj, ("input", "answer", "output"), ("input", "output")),
    "lemon": Style(_lemon, (*_USUAL, _POINTS, SCORE_FILE, MESSAGE_FILE)),
    "syzoj": Style(_syzoj, (), output_file="user_out"),
    "uoj": Style(_uoj, _USUAL, ("input", "/dev/stdin", "answer")),
}
