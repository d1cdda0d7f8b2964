"""The reference solutions in sol/, and what task-maker's `@check-` comments expect of them."""

import re
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from fractions import Fraction
from pathlib import Path

from judge.model import Expectation, Group, Program, Solution, Verdict
from judge.packages.findings import ACCEPTED, ANY_VERDICT, MUST_PASS
from judge.packages.olympiad import Task

_MAIN_STEMS = ("solution", "soluzione")
_CHECK = re.compile(r"@check-([a-z-]+):(.*)")
_FAILURES = {
    "wrong-answer": {Verdict.WA},
    "partial-score": {Verdict.WA},
    "time-limit-exceeded": {Verdict.TLE},
    "wall-time-limit-exceeded": {Verdict.TLE},
    "memory-limit-exceeded": {Verdict.MLE},
    "runtime-error": {Verdict.RTE},
    "zero": ANY_VERDICT - ACCEPTED,
}


def read_solutions(
    task: Task, root: Group, languages: Sequence[str] | None
) -> tuple[tuple[Solution, ...], Program | None]:
    """Those that declare a result, and the main one. Without comments, a main one must be accepted."""
    files = task.files("sol", needed=False)
    solutions: dict[Path, Solution] = {}
    for name, path in files.items():
        if "/" in name or not (task.language(path) or path.suffix == ".sh"):
            continue
        expectations = tuple(_expectations(task, path, root))
        if not expectations and path.stem in _MAIN_STEMS:
            expectations = (MUST_PASS,)
        if expectations and (program := task.solution(path, files, languages)):
            solutions[path] = Solution(program, expectations)
    main = task.find({path.name: path for path in solutions}, *_MAIN_STEMS)
    return tuple(solutions.values()), solutions[main].program if main else None


def _expectations(task: Task, path: Path, root: Group) -> Iterator[Expectation]:
    everything = [*root.groups()]
    for kind, rest in _CHECK.findall(task.text(path)):
        patterns = rest.removesuffix("*/").split()
        groups = [each for each in everything if any(fnmatchcase(each.name, pattern) for pattern in patterns)]
        if (patterns and not groups) or (kind != "accepted" and kind not in _FAILURES):
            task.findings.warn(path, f"@check-{kind} is not checked, as its kind or its subtasks are unknown")
        elif kind == "accepted" and groups == everything:
            yield MUST_PASS
        else:
            yield from (_expectation(kind, group) for group in groups)


def _expectation(kind: str, group: Group) -> Expectation:
    names = frozenset(test.name for test in group.tests())
    if kind == "accepted":
        return Expectation(ACCEPTED, tests=group.name, test_names=names)
    permitted = ACCEPTED | {Verdict.WA} if kind == "partial-score" else ANY_VERDICT
    score = (Fraction(0), Fraction(0)) if kind == "zero" else None
    return Expectation(permitted, frozenset(_FAILURES[kind]), score, tests=group.name, test_names=names)
