"""Checks that right solutions are well under the time limit, and too slow ones well over it."""

from msgspec.structs import replace

from judge.authoring.verify.report import Check, Findings
from judge.authoring.verify.runs import Run
from judge.authoring.verify.subject import Subject
from judge.grading import Options
from judge.model import Group, Problem, SubmissionResult, TestResult, Verdict

# The margins that the ICPC format asks for. Timing is noisy, so only a clear miss is a fault.
FAST_MARGIN, LEAST_FAST_MARGIN = 2.0, 1.5
SLOW_MARGIN, LEAST_SLOW_MARGIN = 1.5, 1.2


def retimed(subject: Subject, problem: Problem, run: Run) -> Run:
    """Runs the tests that came near the limit a second time, one by one, and keeps the better time."""
    result = run.result
    if run.cached or not _may_not_time_out(run):
        return run
    tests = {test.name: test for test in result.tests}
    for test in sorted(result.tests, key=lambda each: -each.time_s):
        if test.verdict is Verdict.TLE:
            continue
        if test.time_s * FAST_MARGIN <= result.limits.time_s:
            break
        again = _run_on(subject, problem, run, {test.name}, result.limits.time_s)
        time_s = min([test.time_s, *(each.time_s for each in again.tests if each.verdict is test.verdict)])
        tests[test.name] = replace(test, time_s=time_s)
        if time_s * FAST_MARGIN > result.limits.time_s:
            break
    return replace(run, result=replace(result, tests=tuple(tests.values())))


def check_time_limit(
    subject: Subject, problem: Problem, runs: list[Run], derivation: str
) -> tuple[Check, set[str]]:
    """Returns the check, and the cache keys of the runs that are too near the limit."""
    findings, at_fault = Findings("time limit"), set()
    findings.details += filter(None, [derivation])
    fast = [run for run in runs if run.result.tests and not _timeouts(run.result) and _may_not_time_out(run)]
    for limit_s in sorted({run.result.limits.time_s for run in fast}):
        alike = [run for run in fast if run.result.limits.time_s == limit_s]
        accepted = [run for run in alike if run.solution.is_accepted]
        slowest = max(accepted, key=lambda run: run.result.time_s, default=None)
        for run in alike:
            test = max(run.result.tests, key=lambda each: each.time_s)
            took = f"{run.solution.program.name} takes {test.time_s:.3f} s on {test.name}"
            product = f"{test.time_s:.3f} s × {FAST_MARGIN:g} = {test.time_s * FAST_MARGIN:.3f} s"
            if test.time_s * FAST_MARGIN > limit_s and not derivation:
                is_fault = run.solution.is_accepted and test.time_s * LEAST_FAST_MARGIN > limit_s
                findings.add(f"{took}, too near the limit: {product} > {limit_s:g} s", is_fault=is_fault)
                at_fault |= {run.key} if is_fault else set()
            elif run is slowest and test.time_s * FAST_MARGIN <= limit_s:
                findings.details.append(f"{took}: {product} ≤ {limit_s:g} s")
    slow = [run for run in runs if _must_time_out(run) and _timeouts(run.result)]
    for run in slow:
        if _check_slow(subject, problem, run, findings):
            at_fault.add(run.key)
    if not fast and not slow:
        return findings.done("no solution shows what the limit allows", skipped=True), at_fault
    sides = (
        "on both sides"
        if fast and slow
        else "below; no solution is meant to be too slow"
        if fast
        else "above"
    )
    limit = f"{problem.limits.time_s:g} s"
    return findings.claim(f"{limit} leaves a margin {sides}", limit), at_fault


def _check_slow(subject: Subject, problem: Problem, run: Run, findings: Findings) -> bool:
    name, limit_s = run.solution.program.name, run.result.limits.time_s
    wanted_s = limit_s * SLOW_MARGIN
    product = f"{limit_s:g} s × {SLOW_MARGIN:g} = {wanted_s:g} s"
    test = max(_timeouts(run.result), key=lambda each: each.time_s)
    # Run it again only if it was stopped between the limit and the margin, which leaves its time unknown.
    if limit_s <= test.time_s < wanted_s:
        key = subject.key("margin", run.key)
        test = subject.recall(key, TestResult) or _slowest_given_time(subject, problem, run, wanted_s) or test
        if test.verdict is Verdict.TLE or test.time_s >= limit_s * LEAST_SLOW_MARGIN:
            subject.remember(key, test)
    if test.verdict is Verdict.TLE:
        findings.details.append(f"{name} is still running on {test.name} after {product}")
        return False
    is_fault = test.time_s < limit_s * LEAST_SLOW_MARGIN
    message = f"{name} needs only {test.time_s:.2f} s on {test.name}, too near the limit: {product}"
    findings.add(message, is_fault=is_fault)
    return is_fault


def _slowest_given_time(subject: Subject, problem: Problem, run: Run, time_s: float) -> TestResult | None:
    subject.progress(f"Timing {run.solution.program.name}", 0, 0)
    in_time = {test.name for test in run.result.tests if test.verdict is not Verdict.TLE}
    result = _run_on(subject, problem, run, {test.name for test in problem.tests()} - in_time, time_s)
    slowest = max(result.tests, key=lambda each: (each.verdict is Verdict.TLE, each.time_s), default=None)
    return slowest and replace(slowest, evidence=None)


def _run_on(subject: Subject, problem: Problem, run: Run, names: set[str], time_s: float) -> SubmissionResult:
    root = Group("", tuple(test for test in problem.tests() if test.name in names), break_on_reject=True)
    options = Options(run_all=True, stop_at_timeout=True, time_s=time_s)
    return subject.judge.run(replace(problem, root=root), run.solution.program, options)


def _timeouts(result: SubmissionResult) -> list[TestResult]:
    return [test for test in result.tests if test.verdict is Verdict.TLE]


def _may_not_time_out(run: Run) -> bool:
    return any(rule.tests == "*" and Verdict.TLE not in rule.permitted for rule in run.solution.expectations)


def _must_time_out(run: Run) -> bool:
    rules = run.solution.expectations
    return any(Verdict.TLE in rule.required and rule.required <= {Verdict.TLE, Verdict.MLE} for rule in rules)
