"""Derives a time limit from the running times of a package's reference solutions."""

from collections.abc import Callable
from pathlib import Path

from msgspec.structs import replace

from judge import cache
from judge.errors import PackageError, ToolError, UsageError
from judge.grading.options import Listener, Progress, Stage
from judge.model import Aggregation, Group, Problem, Program, SubmissionResult, TimeRule, Verdict

# Judges a solution on every test, under a generous limit.
PatientRun = Callable[[Problem, Program], SubmissionResult]


def derive_time_s(problem: Problem, rule: TimeRule, key: str, run: PatientRun, listen: Listener) -> float:
    """The solutions are timed once for each `key`. Raises ToolError."""

    def measure(folder: Path) -> None:
        trials = [*((problem, solution) for solution in rule.solutions), *partial_trials(problem, rule)]
        times = []
        for done, trial in enumerate(trials):
            listen(Progress(Stage.TIMING, done, len(trials)))
            times += running_times_s(run, *trial)
        if not times:
            raise ToolError("no accepted solution runs here to derive the time limit from: give --time-limit")
        (folder / "slowest").write_text(str(max(times)))

    return rule.limit_s(float((cache.cached("limits", key, measure) / "slowest").read_text()))


def partial_trials(problem: Problem, rule: TimeRule) -> list[tuple[Problem, Program]]:
    """Each solution of `rule.partly`, with the problem cut down to its tests."""
    trials = []
    for solution, names in rule.partly:
        wanted = set(names)
        tests = tuple(test for test in problem.tests() if test.name in wanted)
        trials.append((replace(problem, root=Group("", tests, aggregation=Aggregation.ALL)), solution))
    return trials


def running_times_s(run: PatientRun, problem: Problem, solution: Program) -> list[float]:
    """Empty if the solution's language is not installed. Raises ToolError."""
    try:
        result = run(problem, solution)
    except PackageError:
        raise
    except UsageError:
        return []
    if result.verdict is Verdict.JE:
        raise ToolError(result.cause)
    return [test.time_s for test in result.tests if test.verdict is not Verdict.TLE]
