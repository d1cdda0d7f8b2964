"""Notices a tolerance so large that it is probably a typing slip, such as 1e6 for 1e-6."""

from itertools import pairwise

from judge.model import Checker, Problem, StandardChecker
from judge.packages.findings import is_number

_DOUBTFUL_ABSOLUTE = 10
_DOUBTFUL_RELATIVE = 1  # from here on, 0 passes for every number


def tolerance_doubt(absolute: float | None, relative: float | None) -> str | None:
    for value, least in ((relative, _DOUBTFUL_RELATIVE), (absolute, _DOUBTFUL_ABSOLUTE)):
        if value is not None and value >= least:
            hint = f"did you mean {1 / value:g}?" if value > 1 else "a usual one is 1e-6"
            return f"a tolerance of {value:g} accepts numbers that are far from the answer; {hint}"
    return None


def tolerance_doubts(problem: Problem) -> list[str]:
    """The warnings about the tolerances that a package sets, for all its tests or for some."""
    own = (checker for test in problem.root.tests() for checker in test.checkers or ())
    checkers = {id(each): each for each in (*problem.checkers, *own)}
    return sorted({f"{problem.folder}: {doubt}" for each in checkers.values() if (doubt := _doubt(each))})


def _doubt(checker: Checker) -> str | None:
    if isinstance(checker, StandardChecker):
        return tolerance_doubt(checker.absolute_tolerance, checker.relative_tolerance)
    # ICPC checker programs often take the default checker's flags.
    flags = {flag: float(value) for flag, value in pairwise(checker.args) if is_number(value)}
    both = flags.get("float_tolerance")
    return tolerance_doubt(flags.get("float_absolute_tolerance"), flags.get("float_relative_tolerance", both))
