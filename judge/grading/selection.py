"""Applies a caller's options to a problem, giving the problem that is actually judged."""

from collections.abc import Callable, Iterator
from fnmatch import fnmatchcase
from fractions import Fraction
from functools import partial

from msgspec.structs import replace

from judge.errors import UsageError, suggestion
from judge.grading.options import Options
from judge.model import Aggregation, Checker, Comparison, Content, Group, Problem, StandardChecker, TestCase

_OWN_INPUT = "input"

Checkers = tuple[Checker, ...]


def matches(name: str, pattern: str) -> bool:
    """Whether the pattern fits the test's name or that of a folder above it."""
    return fnmatchcase(name, pattern) or fnmatchcase(name, f"{pattern.rstrip('/')}/*")


def matching(names: list[str], pattern: str) -> set[str]:
    """The names that match or, if none does, those whose last part does."""
    chosen = {name for name in names if matches(name, pattern)}
    return chosen or {name for name in names if fnmatchcase(name.rpartition("/")[2], pattern)}


def apply_options(problem: Problem, options: Options) -> Problem:
    if options.input is not None:
        test = own_test(problem, options.input, options.answer)
        problem = replace(problem, root=Group("", (test,), aggregation=Aggregation.ALL))
    elif options.tests is not None:
        problem = replace(problem, root=_selected(problem, options.tests))
    if options.tolerance is not None:
        problem = with_checkers(problem, partial(_tolerant, tolerance=options.tolerance))
    return problem


def own_test(problem: Problem, input: Content, answer: Content | None = None) -> TestCase:
    """A test for the user's own input. It copies the settings of the last test, which is a secret one."""
    if problem.unit_tests:
        raise UsageError(
            f"{problem.name} is judged by unit tests, which take no input: add a test to its file"
        )
    model = [TestCase(_OWN_INPUT, input), *problem.tests()][-1]
    test = replace(model.sibling(_OWN_INPUT, input), answer=answer, sample=True)
    # A checker's points can be told from full points only where every test is worth the same.
    if {each.points for each in problem.root.tests() if each.points} == {model.points}:
        return replace(test, points=model.points, score_rule=model.score_rule)
    return test


def _selected(problem: Problem, pattern: str) -> Group:
    names = [test.name for test in problem.tests()]
    chosen = matching(names, pattern)
    if not chosen:
        hint = suggestion(pattern, names) or f" The tests run from {names[0]} to {names[-1]}."
        raise UsageError(f"no test of {problem.name} matches '{pattern}'.{hint}")
    root = _pruned(problem.root, chosen)
    if any(isinstance(child, TestCase) or child.counts for child in root.children):
        return root
    # Some packages do not count samples in the verdict. If only samples are run, they must count.
    children = tuple(replace(child, counts=True) for child in root.children if isinstance(child, Group))
    return Group(root.name, children, aggregation=Aggregation.ALL)


def _pruned(group: Group, chosen: set[str]) -> Group:
    """The group with only the chosen tests. It is worth nothing if any is left out."""
    if all(test.name in chosen for test in group.tests()):
        return group
    children = [
        _pruned(child, chosen) if isinstance(child, Group) else child
        for child in group.children
        if (
            any(test.name in chosen for test in child.tests())
            if isinstance(child, Group)
            else child.name in chosen
        )
    ]
    if group.aggregation is Aggregation.SUM and all(isinstance(child, Group) for child in children):
        most = sum(
            (child.max_score or Fraction(0) for child in children if isinstance(child, Group)), Fraction()
        )
        aggregation = Aggregation.SUM
    else:
        most, aggregation = Fraction(0), Aggregation.ALL
    return Group(group.name, tuple(children), most, aggregation, group.depends_on, counts=group.counts)


def with_checkers(problem: Problem, change: Callable[[Checkers], Checkers]) -> Problem:
    """Changes the problem's checkers, and those of each test that has its own."""
    root = problem.root.with_tests(
        lambda test: replace(test, checkers=test.checkers and change(test.checkers))
    )
    return replace(problem, checkers=change(problem.checkers), root=root)


def standard_checkers(checkers: Checkers, setting: str) -> Iterator[StandardChecker]:
    """Raises UsageError if a program decides, since `setting` would then have no effect."""
    for checker in checkers:
        if not isinstance(checker, StandardChecker):
            raise UsageError(f"{setting} is for the token checker, but {checker.program.name} decides here")
        yield checker


def _tolerant(checkers: Checkers, tolerance: float) -> Checkers:
    return tuple(
        StandardChecker(Comparison.TOKENS, each.ignore_case, tolerance, tolerance)
        for each in standard_checkers(checkers, "a tolerance")
    )
