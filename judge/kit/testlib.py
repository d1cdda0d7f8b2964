"""Reads what a testlib checker or interactor decided, from its exit code and its standard error.

Problem setters do not use this module. It is in the kit so that exported packages get a copy of it.
"""

from __future__ import annotations

import re
from fractions import Fraction
from typing import NamedTuple

POINTS_ROUNDING = Fraction(1, 10**5)  # a checker prints a third of 100 as 33.333334

_FULL_MARKS = {"share": 1, "percent": 100, "out-of-200": 200}
_OK, _FAIL, _POINTS = 0, 3, 7
_PC_BASE = 50  # under the macro TESTSYS, testlib adds this to the exit code of `_pc(n)`
_REJECTIONS = (1, 2, 4, 8)  # wrong answer, wrong format, left-over output, early end
_REJECTED = "wrong answer|wrong output format|unexpected eof"
# How runtimes report an uncaught error. Their exit code, 1 or 2, is also one of testlib's rejections.
_CRASHED = (
    r"Traceback \(most recent call last\)|(?:Syntax|Indentation|Tab)Error: "  # Python
    r"|Exception in thread |Error: Could not find or load main class"  # Java and Kotlin
    r"|goroutine \d+ \[|    at .*:\d+:\d+\)?$|\S+\.rb:\d+:in "  # Go, JavaScript, Ruby
    r"|Runtime error \d+ at \$|An unhandled exception occurred at \$"  # Pascal
)
# A message may quote the contestant's output, so only the first line that fits each pattern counts.
_HEADING = re.compile(rf"^(?:(?:ok|{_REJECTED}|FAIL)\b|partially correct \((\d{{1,3}})\)) ?", re.MULTILINE)
_REJECTED_OR_CRASHED = re.compile(rf"^(?:{_REJECTED}|({_CRASHED}))", re.MULTILINE)
_POINTS_GIVEN = re.compile(r"^points (\d{1,20}(?:\.\d{1,40})?)(?:\s|$)", re.MULTILINE)


class Fault(Exception):
    """The program found a fault in the problem, or gave too many points. Its name goes before the message."""


class Decision(NamedTuple):
    accepted: bool
    message: str
    credit: Fraction | None = None  # the share of the test's points, if it is less than all
    points: Fraction | None = None  # the score itself, on a test that has no points of its own


def read_decision(
    code: int | None, said: str, worth: Fraction, quitp_scale: str, pc_scale: str
) -> Decision | None:
    """None if the program crashed, or did not end as testlib does.

    `worth` is the test's points. The scales are values of `judge.model.Scale`.
    """
    heading = _HEADING.search(said)
    message = said[heading.end() :] if heading else said
    # A partial result's exit code is its number, which can be any of the other codes.
    if heading and heading[1] and code in (int(heading[1]), int(heading[1]) + _PC_BASE):
        return _scaled(Fraction(heading[1]), pc_scale, worth, message)
    if code == _OK:
        return Decision(True, message)
    if code in _REJECTIONS:
        return None if has_crashed(said) else Decision(False, message)
    if code == _FAIL:
        raise Fault(f"reports a fault of the problem: {message.strip()}")
    if code == _POINTS and (given := _POINTS_GIVEN.search(said)):
        return _scaled(Fraction(given[1]), quitp_scale, worth, said[given.end() :])
    return None


def has_crashed(said: str) -> bool:
    """Whether a program's standard error shows an uncaught error, rather than a rejection."""
    ending = _REJECTED_OR_CRASHED.search(said)
    return bool(ending and ending[1])


def _scaled(number: Fraction, scale: str, worth: Fraction, message: str) -> Decision:
    if scale == "nothing":
        return share_of(Fraction(0), message)
    if scale == "share-or-percent":
        scale = "share" if number <= 1 else "percent"
    if scale != "points":
        return share_of(number / _FULL_MARKS[scale], message)
    if worth:
        return share_of(Fraction(1) if abs(number - worth) <= POINTS_ROUNDING else number / worth, message)
    return Decision(number > 0, message, points=number)


def share_of(credit: Fraction, message: str) -> Decision:
    if credit > 1:
        raise Fault(f"gave {float(credit):.0%} of the test's points")
    if credit == 1:
        return Decision(True, message)
    return Decision(False, message.strip() or "partly right", credit)
