"""Checks that every reference solution gets its expected verdict and score."""

from judge.authoring.verify.report import Check, Findings, Row
from judge.authoring.verify.runs import Run, Runs, for_any_tests
from judge.authoring.verify.slips import unsorted_solutions
from judge.authoring.verify.subject import Subject
from judge.authoring.verify.timing import check_time_limit, retimed
from judge.authoring.wording import counted
from judge.grading import unmet_expectations
from judge.model import Verdict, round_score
from judge.packages.formats import format_of

_COMPILER_LINES = 6


def check_solutions(subject: Subject) -> tuple[list[Check], list[Row]]:
    """Returns the checks of the solutions and of the time limit, and a row of results for each solution."""
    findings, problem = Findings("solutions"), subject.problem
    findings.warnings += unsorted_solutions(subject)
    if not subject.can_judge or not problem.tests():
        return [findings.done("cannot be judged until the faults above are fixed", skipped=True)], []
    runner = Runs(subject)
    runs = [retimed(subject, runner.problem, run) for run in runner.run_all()]
    timing, badly_timed = check_time_limit(subject, runner.problem, runs, runner.derivation)
    rows = [Row(run.solution.program.name, run.result, _misses(subject, run), run.cached) for run in runs]
    for run, row in zip(runs, rows, strict=True):
        findings.faults += (f"{row.name} {miss}" for miss in row.misses)
        if not row.misses and _is_short_of_full_score(subject, run):
            findings.warnings.append(f"{row.name} scores only {round_score(run.result.score)}")
        limit_s = run.result.limits.time_s
        if any(test.verdict is not Verdict.TLE and test.time_s > limit_s for test in run.result.tests):
            findings.warnings.append(f"{row.name} gets its verdict only if given more than {limit_s:g} s")
        if run.key not in badly_timed and not _may_be_chance(run, row):
            subject.remember(run.key, run.result)
    for cause in sorted(set(runner.not_run.values())):
        names = sorted(name for name in runner.not_run if runner.not_run[name] == cause)
        findings.warnings.append(f"did not run {', '.join(names)}: {cause}")
    if not any(run.solution.is_accepted for run in runs):
        is_needed = format_of(problem).has_solutions and not problem.output_only
        findings.add("no accepted solution shows that the problem can be solved", is_fault=is_needed)
    summary = f"{sum(not row.misses for row in rows)} of {counted(len(rows), 'solution')} as expected"
    if not subject.is_whole:
        summary += " on the tests that can be used"
    if cached := sum(row.cached for row in rows):
        summary += f" ({cached} unchanged since the last run)"
    return [findings.done(summary), timing], rows


def _misses(subject: Subject, run: Run) -> tuple[str, ...]:
    result = run.result
    misses = unmet_expectations(run.solution if subject.is_whole else for_any_tests(run.solution), result)
    if misses and result.verdict is Verdict.CE:
        return ("\n".join([misses[0], *result.compile_output.splitlines()[:_COMPILER_LINES]]),)
    failures = [test for test in result.tests if test.verdict is not Verdict.AC and test.message]
    return tuple(
        next((f"{miss}: {test.message}" for test in failures if f" on {test.name}, but" in miss), miss)
        for miss in misses
    )


def _is_short_of_full_score(subject: Subject, run: Run) -> bool:
    result, solution = run.result, run.solution
    if not solution.is_accepted or not subject.is_whole or any(rule.score for rule in solution.expectations):
        return False
    return result.max_score is not None and round_score(result.score) < round_score(result.max_score)


def _may_be_chance(run: Run, row: Row) -> bool:
    """Whether a busy machine could have caused the fault. Such a result must not be cached."""
    verdicts = {run.result.verdict, *(test.verdict for test in run.result.tests)}
    expected = {verdict for rule in run.solution.expectations for verdict in rule.required}
    return Verdict.JE in verdicts or (bool(row.misses) and Verdict.TLE in verdicts | expected)
