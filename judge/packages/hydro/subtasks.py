"""Hydro's subtasks: as config.yaml lists them, or as the names of the test files imply."""

import math
import re
from collections.abc import Collection, Iterator, Sequence
from fractions import Fraction

from msgspec.structs import replace

from judge.errors import PackageError
from judge.model import Aggregation, Content, Group, ScoreRule, TestCase
from judge.model.problem import MAX_SIZE_MIB, MAX_TIME_S
from judge.naming import natural_order
from judge.packages.findings import FULL_SCORE, Findings, summed
from judge.packages.hydro.settings import Case, Settings, Subtask
from judge.packages.site_data import Files, TestNames, greatest, with_limits

_AMOUNT = re.compile(r"([0-9]{1,15}(?:\.[0-9]{0,15})?) *([a-z]*)")
_TIME_UNITS = {"": 1000, "ms": 1000, "m": 1000, "s": 1, "us": 10**6, "u": 10**6}  # in a second
_MEMORY_UNITS = {"": 1024, "k": 1, "m": 1024, "g": 1 << 20}  # in KiB
_NO_FILE = (None, "", "/dev/null")
# The names of inputs, in the order in which Hydro tries them.
_INPUT_NAMES = (
    re.compile(
        r"(?P<stem>[\w.-]*?(?:(?P<subtask>\d*)[-_])?\d+)\.(?:in|IN|txt|TXT|in\.txt|IN\.TXT)", re.ASCII
    ),
    re.compile(r"(?P<stem>\D*)\.(?:in|IN)(?P<number>\d+)", re.ASCII),
    re.compile(r"(?P<stem>\D*(?P<subtask>\d+)[-_]\d+)\.(?:in|IN)", re.ASCII),
    re.compile(r"(?P<stem>\d+[-_].*)\.(?:in|IN)", re.ASCII),
)


def found_subtasks(files: Collection[str], listed: Sequence[Subtask]) -> list[Subtask]:
    """Those of `listed` that have an id keep their settings. `a2-1.in` is in subtask 2, and `a1.in` in 1."""
    subtasks = {each.id: each for each in listed if each.id}
    cases: dict[int, list[Case]] = {}
    for name in sorted(files, key=natural_order):
        for match in filter(None, (pattern.fullmatch(name) for pattern in _INPUT_NAMES)):
            parts = match.groupdict()
            answers = _answer_names(parts["stem"], parts.get("number"))
            if answer := next((each for each in answers if each != name and each in files), None):
                number = int(parts.get("subtask") or 1)
                subtasks.setdefault(number, Subtask(id=number, type="min" if parts.get("subtask") else "sum"))
                cases.setdefault(number, []).append(Case(name, answer))
                break
    return [replace(subtasks[number], cases=tuple(cases[number])) for number in sorted(cases)]


def _answer_names(stem: str, number: str | None) -> Iterator[str]:
    renamed = stem.replace("input", "output").replace("INPUT", "OUTPUT")
    for word in (f"ou{number}", f"out{number}") if number else ("out", "ans"):
        for suffix in (word, word.upper(), f"{word}.txt", f"{word.upper()}.TXT"):
            yield from (f"{stem}.{suffix}", f"{renamed}.{suffix}")
    if renamed != stem:
        yield f"{renamed}.txt"


class Scoring:
    """Builds the groups. The problem's limits, in `most`, are the greatest of any test."""

    def __init__(
        self, settings: Settings, subtasks: Sequence[Subtask], files: Files, findings: Findings
    ) -> None:
        self._settings, self._files, self._findings = settings, files, findings
        self._subtasks = (
            sorted(subtasks, key=lambda each: each.id or 0) if all(each.id for each in subtasks) else subtasks
        )
        self._names = TestNames()
        spellings = {self._spelling(subtask, case) for subtask in subtasks for case in subtask.cases}
        self._limits = {(time, memory): (_seconds(time), _mebibytes(memory)) for time, memory in spellings}
        self.most = greatest(self._limits.values())

    def groups(self) -> list[Group]:
        ids = [each.id or number for number, each in enumerate(self._subtasks, 1)]
        scores = _shared(FULL_SCORE, [each.score for each in self._subtasks])
        groups = []
        for index, (subtask, score) in enumerate(zip(self._subtasks, scores, strict=True)):
            if ids[index] in ids[:index]:
                raise PackageError(f"two subtasks have the id {ids[index]}")
            if later := set(subtask.needs) & set(ids[index + 1 :]):
                raise PackageError(
                    f"subtask {ids[index]} depends on the later subtask {min(later)}, which is not supported"
                )
            needed = tuple(f"subtask{each}" for each in subtask.needs if each in ids[:index])
            name = "tests" if len(ids) == 1 else f"subtask{ids[index]}"
            groups.append(replace(self._group(name, subtask, score), depends_on=needed))
        return groups

    def _group(self, name: str, subtask: Subtask, score: Fraction) -> Group:
        if not subtask.cases:
            raise PackageError(f"{name} has no cases")
        given = [case.score for case in subtask.cases]
        points = (
            _shared(score, given)
            if subtask.type == "sum"
            else [Fraction(str(each)) if each else score for each in given]
        )
        if subtask.type == "min":
            points = [min(each, score) for each in points]
        tests = tuple(
            self._test(subtask, case, each) for case, each in zip(subtask.cases, points, strict=True)
        )
        if subtask.type == "sum":
            return summed(name, tests)
        if subtask.type == "max":
            return Group(name, tests, max(points), Aggregation.MAX, accept_if_any=True)
        return Group(name, tests, min(points))

    def _test(self, subtask: Subtask, case: Case, points: Fraction) -> TestCase:
        spelling = self._spelling(subtask, case)
        name = self._names.name(
            None if case.input in _NO_FILE else case.input, (case.input, case.output, spelling)
        )
        test = TestCase(
            name, self._file(case.input), self._file(case.output), points=points, score_rule=ScoreRule.WHOLE
        )
        return test if len(self._limits) == 1 else with_limits(test, self._limits[spelling], self.most)

    def _file(self, name: str | None) -> Content:
        if name is None or name in _NO_FILE:
            return b""
        return self._files.test_file(name, self._findings, self._files.folder)

    def _spelling(self, subtask: Subtask, case: Case) -> tuple[str, str]:
        settings = self._settings
        return (
            case.time or subtask.time or settings.time or "1s",
            case.memory or subtask.memory or settings.memory or "256m",
        )


def _shared(total: Fraction, given: Sequence[float | None]) -> list[Fraction]:
    """The parts with no score share what is left of `total` in whole points, and the last ones get more."""
    scores = [Fraction(str(each)) if each else None for each in given]
    count = sum(each is None for each in scores)
    base, extra = divmod(max(0, math.floor(total - sum(filter(None, scores), Fraction()))), count or 1)
    shares = iter([Fraction(base)] * (count - extra) + [Fraction(base + 1)] * extra)
    return [next(shares) if each is None else each for each in scores]


def _seconds(text: str) -> Fraction:
    found = _AMOUNT.fullmatch(text.lower())
    if (
        found
        and found[2] in _TIME_UNITS
        and 0.001 <= float(time := Fraction(found[1]) / _TIME_UNITS[found[2]]) <= MAX_TIME_S
    ):
        return time
    raise PackageError(f"time: expected a time such as 1s or 500ms, up to {MAX_TIME_S}s, found {text[:40]!r}")


def _mebibytes(text: str) -> Fraction:
    found = _AMOUNT.fullmatch(text.lower())
    unit = found and found[2] != "b" and _MEMORY_UNITS.get(re.sub("i?b$", "", found[2]))
    if found and unit and 0 < (size := Fraction(found[1]) * unit / 1024) <= MAX_SIZE_MIB:
        return size
    raise PackageError(f"memory: expected a size such as 256m or 1g, found {text[:40]!r}")
