"""Judges one output."""

from collections.abc import Sequence
from fractions import Fraction
from typing import BinaryIO

from judge.checking.conventions import adapter_for
from judge.checking.ruling import ACCEPTED, Ruling, TestData, open_content
from judge.checking.standard import compare
from judge.checking.toolbox import Toolbox
from judge.model import Checker, StandardChecker, Verdict


def check_output(
    toolbox: Toolbox, checkers: Sequence[Checker], data: TestData, output: BinaryIO, worth: Fraction
) -> Ruling:
    """The first rejection by any of `checkers`, or else an acceptance. `worth` is the test's points."""
    accepted = ACCEPTED
    for checker in checkers:
        if isinstance(checker, StandardChecker):
            with open_content(data.answer) as answer:
                ruling = compare(checker, output, answer)
        else:
            ruling = adapter_for(checker.convention).check(toolbox, checker, data, output, worth)
        if ruling.verdict is not Verdict.AC:
            return ruling
        if accepted.points is None and accepted.credit is None:  # a later checker must not erase a score
            accepted = ruling
    return accepted
