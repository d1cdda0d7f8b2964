"""Programs that follow testlib's convention, with or without its header."""

from fractions import Fraction

import pytest

from judge.kit.testlib import Decision, read_decision


@pytest.mark.parametrize(
    ("code", "said", "decision"),
    [
        (0, "ok found:\npartially correct (0)", Decision(True, "found:\npartially correct (0)")),
        (1, "wrong answer \npartially correct (1)", Decision(False, "\npartially correct (1)")),
        (1, "wrong answer \nSyntaxError: x", Decision(False, "\nSyntaxError: x")),
        (0, "partially correct (0) \nok", Decision(False, "ok", Fraction(0))),
        (7, "points 5 half", Decision(False, "half", Fraction(1, 2))),
        (1, "ok so far\nTraceback (most recent call last):", None),
        (1, "Traceback (most recent call last):\nValueError:\nwrong answer", None),
        (1, '  File "main.py", line 2\nIndentationError: unexpected indent', None),
        (1, "TypeError: x is null\n    at main (/main.js:3:9)\n", None),
        (2, "panic: runtime error\n\ngoroutine 1 [running]:", None),
        (42, "", None),
    ],
)
def test_neither_a_crash_nor_quoted_output_is_read_as_a_decision(code, said, decision):
    assert read_decision(code, said, Fraction(10), False) == decision
