"""What verifying a problem found."""

from collections.abc import Mapping
from typing import Any

from msgspec.structs import asdict

from judge.model import Frozen, SubmissionResult, Verdict
from judge.model.results import JSON_FORMAT


class Check(Frozen):
    name: str
    summary: str
    faults: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    details: tuple[str, ...] = ()  # extra lines, such as how a time margin was calculated
    skipped: bool = False

    @property
    def status(self) -> str:
        return "fault" if self.faults else "warning" if self.warnings else "skipped" if self.skipped else "ok"


class Findings:
    """Collects the faults and warnings of one check."""

    def __init__(self, name: str) -> None:
        self._name = name
        self.faults: list[str] = []
        self.warnings: list[str] = []
        self.details: list[str] = []

    def add(self, message: str, *, is_fault: bool) -> None:
        (self.faults if is_fault else self.warnings).append(message)

    def done(self, summary: str, *, skipped: bool = False) -> Check:
        faults, warnings = (tuple(dict.fromkeys(each)) for each in (self.faults, self.warnings))
        return Check(self._name, summary, faults, warnings, tuple(self.details), skipped)

    def claim(self, holds: str, otherwise: str) -> Check:
        """Ends the check. Its summary is `holds` if nothing was found, and `otherwise` if something was."""
        return self.done(otherwise if self.faults or self.warnings else holds)


class Row(Frozen):
    """One reference solution's row in the table of results."""

    name: str
    result: SubmissionResult
    misses: tuple[str, ...]  # how it differs from what the package expects
    cached: bool  # the result is that of an earlier verification

    @property
    def rejected_by(self) -> dict[str, Verdict]:
        """The verdict on each test that rejects the solution. A judge error rejects nothing."""
        failed = (test for test in self.result.tests if test.verdict not in (Verdict.AC, Verdict.JE))
        return {test.name: test.verdict for test in failed}


class Rejections(Frozen):
    """What one test does to the reference solutions."""

    name: str
    rejects: dict[str, Verdict]  # by the solutions' names
    not_run: list[str]  # the solutions that were spared this test after a time-out


class Report(Frozen):
    problem: str
    checks: tuple[Check, ...]
    title: str = ""
    groups: Mapping[str, tuple[str, ...]] = {}  # the names of each one's tests
    rows: tuple[Row, ...] = ()
    unreadable: bool = False
    tests: tuple[str, ...] = ()
    languages: tuple[str, ...] = ()  # of the statements
    lacks: tuple[str, ...] = ()  # the parts that a finished problem has, and this one has not

    @property
    def fault_count(self) -> int:
        return sum(len(check.faults) for check in self.checks)

    @property
    def warning_count(self) -> int:
        return sum(len(check.warnings) for check in self.checks)

    @property
    def as_expected(self) -> int:
        return sum(not row.misses for row in self.rows)

    def rejections(self) -> list[Rejections]:
        judged = [
            (row.name, row.rejected_by, {test.name for test in row.result.tests})
            for row in self.rows
            if row.result.tests
        ]
        return [
            Rejections(
                test,
                {name: verdicts[test] for name, verdicts, _ in judged if test in verdicts},
                [name for name, _, run in judged if test not in run],
            )
            for test in (self.tests if judged else ())
        ]

    def cells(self, row: Row) -> list[Verdict | None]:
        """The verdict of the first failing test in each group; None where no test was run."""
        verdicts = {test.name: test.verdict for test in row.result.tests}
        if not verdicts:
            return [row.result.verdict] * len(self.groups)
        found = [[verdicts[name] for name in tests if name in verdicts] for tests in self.groups.values()]
        return [min(each, key=lambda verdict: verdict is Verdict.AC, default=None) for each in found]

    def to_json(self) -> dict[str, Any]:
        checks = [
            {
                "name": check.name,
                "status": check.status,
                "summary": check.summary,
                "faults": check.faults,
                "warnings": check.warnings,
                "details": check.details,
            }
            for check in self.checks
        ]
        solutions = [
            {
                "name": row.name,
                "as_expected": not row.misses,
                "cached": row.cached,
                "rejected_by": row.rejected_by,
                **_result_json(row.result),
            }
            for row in self.rows
        ]
        tests = self.rejections()
        return {
            "problem": self.problem,
            "ok": not self.fault_count,
            "checks": checks,
            "solutions": solutions,
            "tests": [asdict(test) for test in tests],
            "tests_rejecting_nothing": [test.name for test in tests if not test.rejects],
        }


def reports_json(problems: list[dict[str, Any]]) -> dict[str, Any]:
    """What `judge verify --json` prints."""
    return {"format": JSON_FORMAT, "ok": all(each["ok"] for each in problems), "problems": problems}


def _result_json(result: SubmissionResult) -> dict[str, Any]:
    whole = result.to_json()
    keys = ("language", "verdict", "score", "max_score", "time_s", "time_limit_s", "memory_mib", "groups")
    return {key: whole[key] for key in keys}
