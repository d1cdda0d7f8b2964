"""Compares a reference solution's result with what its package declares."""

from judge.grading.selection import matches
from judge.model import Expectation, Solution, SubmissionResult, Verdict, round_score


def unmet_expectations(solution: Solution, result: SubmissionResult) -> list[str]:
    """One sentence for each expectation that the result does not meet. Run all tests to find them all."""
    if result.verdict in (Verdict.CE, Verdict.JE):
        expected = any(result.verdict in rule.required | rule.overall for rule in solution.expectations)
        return [] if expected else [f"got {result.verdict}: {result.cause}"]
    return [miss for rule in solution.expectations for miss in _misses(rule, result)]


def _misses(rule: Expectation, result: SubmissionResult) -> list[str]:
    names = rule.test_names
    tests = [
        test
        for test in result.tests
        if (matches(test.name, rule.tests) if names is None else test.name in names)
    ]
    where = "" if rule.tests == "*" else f" in {rule.tests}"
    misses = []
    if stray := next((test for test in tests if test.verdict not in rule.permitted), None):
        misses.append(
            f"got {stray.verdict} on {stray.name}, but may get only {_listed(rule.permitted)}{where}"
        )
    if rule.required and not any(test.verdict in rule.required for test in tests):
        misses.append(f"should get {_listed(rule.required)} on some test{where}, but never did")
    if rule.message is not None and not any(rule.message in test.message for test in tests):
        misses.append(f"should get the message '{rule.message}'{where}, but never did")
    if rule.overall and result.verdict not in rule.overall:
        misses.append(f"got {result.verdict}, but should get {_listed(rule.overall)}")
    if rule.below_full_score and result.max_score is not None and result.score >= result.max_score:
        misses.append(f"scored the full {round_score(result.score)}, but should score less")
    if rule.score is not None:
        low, high = map(round_score, rule.score)
        scores = [round_score(group.score) for group in result.groups if group.name == rule.tests]
        score = scores[0] if scores else round_score(result.score)
        if not low <= score <= high:
            misses.append(
                f"scored {score}{where}, but should score {low if low == high else f'{low} to {high}'}"
            )
    return misses


def _listed(verdicts: frozenset[Verdict]) -> str:
    return " or ".join(verdict for verdict in Verdict if verdict in verdicts)
