"""Which of a contest's problems are ready, and what the others lack."""

from collections.abc import Sequence
from typing import Any

from judge.authoring.verify.report import Report
from judge.model import Frozen


class Readiness(Frozen):
    """One row of a contest's table."""

    label: str
    report: Report
    missing: tuple[str, ...]  # such as "editorial"
    untranslated: tuple[str, ...]  # the languages in which other problems have a statement, and this has none

    @property
    def is_ready(self) -> bool:
        """Only a fault or the lack of any statement keeps a problem from being used."""
        return not self.report.fault_count and "statement" not in self.missing

    def all_missing(self) -> list[str]:
        return [*self.missing, *(f"statement ({language})" for language in self.untranslated)]

    def to_json(self) -> dict[str, Any]:
        return {
            "label": self.label,
            "problem": self.report.problem,
            "ready": self.is_ready,
            "missing": self.all_missing(),
        }


def readiness(labels: Sequence[str], reports: Sequence[Report]) -> list[Readiness]:
    languages = sorted({language for report in reports for language in report.languages})
    return [
        Readiness(
            label,
            report,
            report.lacks,
            tuple(each for each in languages if report.languages and each not in report.languages),
        )
        for label, report in zip(labels, reports, strict=True)
    ]
