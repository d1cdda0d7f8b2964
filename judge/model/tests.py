"""Tests, and the tree of groups that turns their results into a score."""

from collections.abc import Callable, Iterator, Mapping
from enum import StrEnum
from fractions import Fraction

from msgspec.structs import replace

from judge.model.base import Frozen
from judge.model.program import Checker, Content, Program, Tool

# The least and greatest value of each named quantity of the input.
Constraints = Mapping[str, tuple[int | float, int | float]]


class Generated(Frozen):
    """An input that a generator makes."""

    generator: Tool
    args: tuple[str, ...]
    repeat: int = 0  # a Python generator's seed comes from `args` and this
    file: str | None = None  # the input is this file of the working folder, not standard output
    files: Mapping[str, Content] = {}  # put in the generator's working folder
    header: bytes = b""  # put before what the generator makes
    footer: bytes = b""
    # As in BAPCtools, the generator may write the input as STEM.in, and the answer as STEM.ans.
    stem: str | None = None
    needs_answer: bool = True  # False: the answer is empty unless the generator writes one
    seed: int = 0  # the number in `args` that grows by 1 for each new attempt after a crash
    attempts: int = 1
    # As in DMOJ, the generator reads `stdin`, and prints the answer on standard error.
    answers_on_stderr: bool = False
    stdin: Content = b""
    fixed_input: Content | None = None  # the test's input, where the generator is run only for its answer


class ScoreRule(StrEnum):
    """What becomes of a score that the checker or interactor gives a test."""

    BOUNDED = "bounded"  # it is at most the test's points, or a share of them
    STRICT = "strict"  # as BOUNDED, even for a test worth 0, and a score for a rejection is a judge error
    OPEN = "open"  # any number replaces the test's points
    REQUIRED = "required"  # as STRICT with no upper bound, and accepting without a number is a judge error
    WHOLE = "whole"  # as BOUNDED, and rounded down to a whole number
    IGNORED = "ignored"
    FORBIDDEN = "forbidden"  # it is a judge error


class TestCase(Frozen):
    name: str  # unique in the problem; a test in several groups has the same name in each, and runs once
    input: Content | Generated
    answer: Content | None = None  # None: the main solution supplies it
    sample: bool = False  # contestants may see its data
    points: Fraction = Fraction(0)  # its score in this group when accepted in full
    reject_points: Fraction = Fraction(0)
    checkers: tuple[Checker, ...] | None = None  # None: the problem's
    validators: tuple[Tool, ...] | None = None  # None: the problem's
    interactor: Tool | None = None  # None: the problem's
    constraints: Constraints = {}  # narrower than the problem's
    args: tuple[str, ...] = ()  # the submission's command-line arguments
    files: Mapping[str, Content] = {}  # put in the submission's working folder
    score_rule: ScoreRule = ScoreRule.BOUNDED
    # The test's limits, as shares of the problem's.
    time_share: float = 1.0
    memory_share: float = 1.0
    answered_by: Program | None = None  # supplies a missing answer in place of the main solution

    def sibling(self, name: str, input: Content) -> "TestCase":
        """A test of another input that is run and checked as this one is, and is worth nothing."""
        return TestCase(name, input, checkers=self.checkers, interactor=self.interactor, args=self.args)


class Aggregation(StrEnum):
    """How a group's score follows from those of its children."""

    ALL = "all"  # `max_score` if every child is accepted, else 0
    MIN = "min"
    SUM = "sum"
    AVERAGE = "average"
    MAX = "max"
    PRODUCT = "product"  # `max_score` times the share of it that each child earns


class VerdictRule(StrEnum):
    FIRST_ERROR = "first-error"
    WORST_ERROR = "worst-error"  # JE, RTE, MLE, TLE, OLE, WA
    ALWAYS_ACCEPT = "always-accept"


class Group(Frozen):
    name: str
    children: "tuple[TestCase | Group, ...]"
    max_score: Fraction | None = Fraction(0)  # None: unbounded
    aggregation: Aggregation = Aggregation.MIN
    depends_on: tuple[str, ...] = ()  # unless these groups are accepted, this one is skipped and scores 0
    verdict_rule: VerdictRule = VerdictRule.FIRST_ERROR
    accept_if_any: bool = False  # one accepted child makes the group accepted
    break_on_reject: bool = False  # children after the first rejected one do not count
    counts: bool = True  # False: judged and shown, but no part of its parent's verdict or score
    grader: Tool | None = None  # an ICPC grader, which replaces `aggregation` and `verdict_rule`
    decimals: int | None = None  # its score is rounded to this many places

    def tests(self) -> Iterator[TestCase]:
        """Every test below this group, in order; a shared test comes once for each of its groups."""
        for child in self.children:
            if isinstance(child, Group):
                yield from child.tests()
            else:
                yield child

    def with_tests(self, change: Callable[[TestCase], TestCase]) -> "Group":
        """A copy with `change` applied to every test below this group."""
        children = (
            each.with_tests(change) if isinstance(each, Group) else change(each) for each in self.children
        )
        return replace(self, children=tuple(children))

    def groups(self) -> "Iterator[Group]":
        """Every group below this one, parents first."""
        for child in self.children:
            if isinstance(child, Group):
                yield child
                yield from child.groups()
