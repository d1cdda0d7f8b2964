"""A problem's tree of groups as the flat list of subtasks that both versions of the format can score."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import groupby

from msgspec.structs import replace

from judge.authoring.export.bundle import Bundle
from judge.model import Aggregation, Frozen, Group, ScoreRule, TestCase

SAMPLE = "sample"


class Subtask(Frozen):
    name: str  # of the group that it is, or is part of
    tests: tuple[TestCase, ...]
    points: Fraction
    is_sum: bool = False  # each test has an equal share; else the worst test decides
    depends_on: tuple[str, ...] = ()


class Plan(Frozen):
    samples: tuple[TestCase, ...]
    subtasks: tuple[Subtask, ...]  # what goes in data/secret/
    sample_groups: frozenset[str]  # the groups that data/sample/ stands for
    is_scoring: bool

    def needed_by(self, subtask: Subtask) -> list[TestCase]:
        """The tests of other groups that must pass for `subtask` to score."""
        names, pending = set(), list(subtask.depends_on)
        while pending:
            if (name := pending.pop()) not in names:
                names.add(name)
                pending += (other for each in self.subtasks if each.name == name for other in each.depends_on)
        tests = [*self.samples] if names & self.sample_groups else []
        tests += (
            _all_or_nothing(test) if each.points else test
            for each in self.subtasks
            if each.name in names
            for test in each.tests
        )
        own = {test.name for test in subtask.tests}
        return list({test.name: test for test in tests if test.name not in own}.values())


def make_plan(bundle: Bundle, *, partial_credit: bool) -> Plan:
    problem, root = bundle.problem, bundle.problem.root
    shown = {sample.name for sample in problem.samples if sample.judged}
    samples = tuple(test for test in problem.tests() if test.name in shown)
    for group in (root, *root.groups()):
        if group.grader or group.max_score is None:
            raise bundle.refusal("a custom grader" if group.grader else "scores without an upper bound")
    subtasks = list(_flatten(bundle, root, ()))
    only_samples = [
        each for each in subtasks if not each.points and all(test.name in shown for test in each.tests)
    ]
    secret = [each for each in subtasks if each not in only_samples] or subtasks
    is_scoring = partial_credit or len(secret) > 1 or (secret[0].is_sum and len(secret[0].tests) > 1)
    if not is_scoring:
        unseen = tuple(test for test in secret[0].tests if test.name not in shown)
        secret = [replace(secret[0], tests=unseen or secret[0].tests, is_sum=False)]
    return Plan(samples, tuple(secret), frozenset(each.name for each in only_samples), is_scoring)


def _flatten(bundle: Bundle, group: Group, inherited: tuple[str, ...]) -> Iterator[Subtask]:
    depends_on = (*inherited, *group.depends_on)
    points = (group.max_score or Fraction(0)) * group.counts
    if group.aggregation in (Aggregation.ALL, Aggregation.MIN) or not points:
        is_strict = group.aggregation is Aggregation.ALL
        tests = {test.name: _all_or_nothing(test) if is_strict else test for test in group.tests()}
        yield Subtask(group.name, tuple(tests.values()), points, depends_on=depends_on)
        return
    if group.aggregation is not Aggregation.SUM:
        raise bundle.refusal(f"a group that is scored by the {group.aggregation} of its parts")
    # Tests of unequal worth become a subtask for each run of equal ones.
    for worth, run in groupby(
        group.children, lambda each: each.points if isinstance(each, TestCase) else None
    ):
        children = list(run)
        if worth is not None:
            alike = tuple(each for each in children if isinstance(each, TestCase))
            yield Subtask(group.name, alike, worth * len(alike), True, depends_on)
        for child in children:
            if isinstance(child, Group):
                yield from _flatten(bundle, child, depends_on)


def _all_or_nothing(test: TestCase) -> TestCase:
    """The test in a place where partial credit counts as failing it."""
    return replace(test, score_rule=ScoreRule.IGNORED)
