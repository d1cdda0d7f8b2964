"""Turns test results into the verdicts and scores of groups.

The scorer asks for one result at a time, in the order of the tests, and only for those that can change the
outcome. So the outcome does not depend on how many tests run at once.
"""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction

from judge.model import (
    Aggregation,
    Frozen,
    Group,
    GroupResult,
    ScoreRule,
    TestCase,
    TestResult,
    Verdict,
    VerdictRule,
)

_WORST_FIRST = (Verdict.JE, Verdict.RTE, Verdict.MLE, Verdict.TLE, Verdict.OLE, Verdict.WA)


class GroupScore(Frozen):
    verdict: Verdict
    score: Fraction
    blocked_by: str | None = None  # the failed group or test because of which this one was skipped
    has_credit: bool = False  # every test in it was accepted, or got a share of its points


class Scorer:
    def __init__(
        self,
        root: Group,
        result_of: Callable[[TestCase], TestResult],
        skip: Callable[[TestCase], object],
        run_grader: Callable[[Group, Sequence[GroupScore]], GroupScore],
    ) -> None:
        """Wherever a test appears in the tree, the scorer calls either `result_of` or `skip` with it."""
        self._root = root
        self._groups = {group.name: group for group in root.groups()}
        self._result_of, self._skip, self._run_grader = result_of, skip, run_grader
        self._outcomes: dict[int, GroupScore] = {}

    def score(self) -> GroupScore:
        return self._outcome(self._root)

    def group_results(self, results: Mapping[str, TestResult]) -> tuple[GroupResult, ...]:
        return tuple(
            group_result(group, self._outcomes[id(group)], results) for group in innermost(self._root)
        )

    def _outcome(self, group: Group) -> GroupScore:
        if id(group) not in self._outcomes:
            for name in group.depends_on:
                # A required group that was not selected for this run counts as passed.
                if name in self._groups and self._holds_up(needed := self._groups[name]):
                    self._pass_over(group, GroupScore(self._outcome(needed).verdict, Fraction(0), name))
                    break
            else:
                self._outcomes[id(group)] = self._walk(group)
        return self._outcomes[id(group)]

    def _holds_up(self, needed: Group) -> bool:
        """Whether groups that require `needed` are skipped. Partial credit passes a group that is worth 0."""
        outcome = self._outcome(needed)
        return outcome.verdict is not Verdict.AC and not (needed.max_score == 0 and outcome.has_credit)

    def _pass_over(self, node: TestCase | Group, outcome: GroupScore) -> None:
        if isinstance(node, TestCase):
            self._skip(node)
        elif id(node) not in self._outcomes:
            self._outcomes[id(node)] = outcome
            for child in node.children:
                self._pass_over(child, outcome)

    def _walk(self, group: Group) -> GroupScore:
        outcomes: list[GroupScore] = []
        children = iter(group.children)
        for child in children:
            if isinstance(child, TestCase):
                outcome = _test_outcome(child, self._result_of(child))
            else:
                outcome = self._outcome(child)
                if not child.counts:
                    continue
            outcomes.append(outcome)
            if outcome.verdict is not Verdict.AC and _is_settled(group, outcome):
                for rest in children:
                    self._pass_over(rest, GroupScore(outcome.verdict, Fraction(0), child.name))
        if group.grader is not None:
            return self._run_grader(group, outcomes)
        has_credit = all(each.has_credit or each.verdict is Verdict.AC for each in outcomes)
        score = _score(group, outcomes)
        score = score if group.decimals is None else round(score, group.decimals)
        return GroupScore(_verdict(group, outcomes), score, has_credit=has_credit)


def innermost(root: Group) -> list[Group]:
    """The groups that a result lists: those that hold tests themselves, or rescale the groups in them."""
    return [each for child in root.children if isinstance(child, Group) for each in _listed(child, top=True)]


def _listed(group: Group, *, top: bool = False) -> Iterator[Group]:
    inner = [child for child in group.children if isinstance(child, Group)]
    # After a custom grader has changed the scale, the inner scores say nothing about the points won.
    is_rescaled = group.grader is not None and group.max_score != sum(each.max_score or 0 for each in inner)
    # A grader of all the secret data combines the subtasks, which users still want to see.
    if inner and is_rescaled and group.max_score is not None and (len(inner) == 1 or not top):
        yield group
        return
    if len(inner) < len(group.children):
        yield group
    for child in inner:
        yield from _listed(child)


def group_result(group: Group, outcome: GroupScore, results: Mapping[str, TestResult]) -> GroupResult:
    names = {test.name for test in group.tests()}
    accepted = [results[name].verdict is Verdict.AC for name in names if name in results]
    return GroupResult(
        group.name,
        outcome.verdict,
        outcome.score,
        group.max_score,
        passed=sum(accepted),
        total=len(names),
        blocked_by=outcome.blocked_by,
        failed=accepted.count(False),
    )


def _test_outcome(test: TestCase, result: TestResult) -> GroupScore:
    if result.points is not None:
        bounded = test.score_rule is ScoreRule.BOUNDED  # a shared test may be worth less in this group
        return GroupScore(result.verdict, min(result.points, test.points) if bounded else result.points)
    if result.credit is not None:
        score = result.credit * test.points
        if test.score_rule is ScoreRule.WHOLE:
            score = Fraction(math.floor(score))
        return GroupScore(result.verdict, score, has_credit=result.credit > 0)
    return GroupScore(result.verdict, test.points if result.verdict is Verdict.AC else test.reject_points)


def _is_settled(group: Group, failure: GroupScore) -> bool:
    """Whether, after this failure, no later child can change the group's verdict or score."""
    if group.break_on_reject:
        return True
    if group.grader is not None or group.accept_if_any or group.verdict_rule is VerdictRule.WORST_ERROR:
        return False
    return group.aggregation is Aggregation.ALL or (
        group.aggregation in (Aggregation.MIN, Aggregation.PRODUCT)
        and failure.score == 0
        and not failure.has_credit
    )


def _verdict(group: Group, outcomes: Sequence[GroupScore]) -> Verdict:
    failures = [outcome.verdict for outcome in outcomes if outcome.verdict is not Verdict.AC]
    if not failures or group.verdict_rule is VerdictRule.ALWAYS_ACCEPT:
        return Verdict.AC
    if group.accept_if_any and len(failures) < len(outcomes):
        return Verdict.AC
    return (
        min(failures, key=_WORST_FIRST.index)
        if group.verdict_rule is VerdictRule.WORST_ERROR
        else failures[0]
    )


def _score(group: Group, outcomes: Sequence[GroupScore]) -> Fraction:
    scores = [outcome.score for outcome in outcomes] or [Fraction(0)]
    match group.aggregation:
        case Aggregation.ALL:
            passed = all(outcome.verdict is Verdict.AC for outcome in outcomes)
            return group.max_score if passed and group.max_score is not None else Fraction(0)
        case Aggregation.MIN:
            return min(scores)
        case Aggregation.MAX:
            return max(scores)
        case Aggregation.SUM:
            return sum(scores, Fraction())
        case Aggregation.PRODUCT:
            most = group.max_score or Fraction(0)
            return most and math.prod((score / most for score in scores), start=most)
        case Aggregation.AVERAGE:
            return sum(scores, Fraction()) / len(scores)
