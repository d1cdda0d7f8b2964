"""Derives a time limit from the running times of a package's accepted solutions."""

import math
from collections.abc import Callable
from pathlib import Path

from judge import cache
from judge.errors import PackageError, ToolError, UsageError
from judge.grading.options import Listener, Progress, Stage
from judge.model import Program, SubmissionResult, TimeRule, Verdict


def derive_time_s(
    rule: TimeRule, key: str, run: Callable[[Program], SubmissionResult], listen: Listener
) -> float:
    """The solutions are timed once for each `key`. Raises ToolError."""

    def measure(folder: Path) -> None:
        times = []
        for done, solution in enumerate(rule.solutions):
            listen(Progress(Stage.TIMING, done, len(rule.solutions)))
            try:
                result = run(solution)
            except PackageError:
                raise
            except UsageError:  # its language is not installed
                continue
            if result.verdict is Verdict.JE:
                raise ToolError(result.failure.message if result.failure else result.message)
            times += [test.time_s for test in result.tests if test.verdict is not Verdict.TLE]
        if not times:
            raise ToolError("no accepted solution runs here to derive the time limit from: give --time-limit")
        (folder / "slowest").write_text(str(max(times)))

    slowest_s = float((cache.cached("limits", key, measure) / "slowest").read_text())
    return max(1, math.ceil(slowest_s * rule.multiplier / rule.resolution_s)) * rule.resolution_s
