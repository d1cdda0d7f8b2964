"""A version of a problem is its package, with the tests that hacks have added."""

from collections.abc import Collection, Mapping
from functools import lru_cache

from django.db.models import Max
from django.utils import timezone
from msgspec.structs import replace

from judge.config import Config
from judge.errors import PackageError, UsageError
from judge.grading import Judge
from judge.languages import MissingToolchain
from judge.model import Aggregation, Group, Problem, TestCase
from judge.server.models import Change, ExtraTest, ProblemVersion, Task, changing
from judge.server.problems.packages import load_package, tool_languages

_BY_TEST = (Aggregation.SUM, Aggregation.MAX)


def package_in(version: ProblemVersion, name: str) -> Problem:
    """The version's package, with its derived or listed time limit, but without tests from hacks."""
    package = load_package(version.package_id, name)
    if package.states_time_limit or version.time_limit_pending:
        return package
    return replace(package, time_rule=None, limits=replace(package.limits, time_s=version.time_limit_s))


def load_version(
    judge: Judge, version: ProblemVersion, without: Collection[int] = (), *, name: str = ""
) -> Problem:
    """The problem to judge on, with the tests from hacks. Raises JudgeError.

    On first use, this derives the time limit and validates those tests. `without` holds the ids of extra
    tests to leave out. `name` is the problem's name in the contest, if it has another there.
    """
    keys = version.extra_test_ids
    if version.time_limit_pending or version.refused_tests is None:
        _settle(judge, version, keys)
    problem = package_in(version, name or version.problem.name)
    left_out = {*without, *(version.refused_tests or ())}
    inputs = {number: _input(key) for number, key in enumerate(keys, 1) if key not in left_out}
    return with_tests(problem, inputs) if inputs else problem


def add_version(version: ProblemVersion) -> ProblemVersion:
    """Stores the object as its problem's next version. The caller holds the problem's lock."""
    last = ProblemVersion.objects.filter(problem=version.problem_id).aggregate(last=Max("number"))["last"]
    version.pk, version._state.adding = None, True
    version.number, version.created = (last or 0) + 1, timezone.now()
    version.save()
    return version


def languages_of(version: ProblemVersion, name: str, config: Config, *, own_input: bool) -> list[str]:
    """The languages of the programs that judging runs. A new input adds the validators and main solution."""
    package = package_in(version, name)
    has_new_input = own_input or version.test_count > len(package.tests())
    return tool_languages(with_tests(package, {0: b""}) if has_new_input else package, config)


def _settle(judge: Judge, version: ProblemVersion, keys: list[int]) -> None:
    """Derives the time limit and validates the extra tests. Every worker uses the first result stored."""
    package = package_in(version, version.problem.name)
    time_s = judge.limits(package, language="").time_s
    refused = [key for key in keys if not _takes(judge, package, _input(key))]
    row = ProblemVersion.objects.filter(pk=version.pk)
    row.filter(time_limit_pending=True).update(time_limit_pending=False, time_limit_s=time_s)
    test_count = len(package.tests()) + len(keys) - len(refused)
    row.filter(refused_tests__isnull=True).update(refused_tests=refused, test_count=test_count)
    for task in Task.objects.filter(version=version):
        with changing(task.contest_id, task.problem_id) as changes:
            changes.add(Change.TASK, task.pk)
    version.refresh_from_db(fields=["time_limit_pending", "time_limit_s", "refused_tests", "test_count"])


def _takes(judge: Judge, package: Problem, input: bytes) -> bool:
    """Whether the package accepts a hack's input, which only an earlier package may have validated."""
    try:
        judge.check_own_input(package, input, None)
    except (PackageError, MissingToolchain):
        raise
    except UsageError:
        return False
    return bool(package.validators)


@lru_cache(maxsize=256)
def _input(test_id: int) -> bytes:
    return bytes(ExtraTest.objects.get(pk=test_id).input)


def hacks_cost_points(problem: Problem) -> bool:
    """False where each test earns its own points, so that failing one more would lose none."""
    home, _ = _home_of_hacks(problem)
    around = [
        each
        for each in (problem.root, *problem.root.groups())
        if any(inner is home for inner in each.groups())
    ]
    is_all_or_nothing = problem.root.max_score == 0 or any(
        each.aggregation is Aggregation.ALL for each in around
    )
    return is_all_or_nothing or home.aggregation not in _BY_TEST


def _home_of_hacks(problem: Problem) -> tuple[Group, TestCase]:
    places = [
        (group, child)
        for group in (problem.root, *problem.root.groups())
        for child in group.children
        if isinstance(child, TestCase)
    ]
    return max(
        reversed(places), key=lambda place: (place[0].counts, not place[1].sample, not place[1].constraints)
    )


def with_tests(problem: Problem, inputs: Mapping[int, bytes]) -> Problem:
    """Adds tests to the last group that has the problem's full constraints, keeping the full score."""
    home, model = _home_of_hacks(problem)
    blank = model.sibling("", b"")
    if home.aggregation not in _BY_TEST:
        blank = replace(
            blank, points=model.points, reject_points=model.reject_points, score_rule=model.score_rule
        )
    tests = [replace(blank, name=f"hack-{number}", input=input) for number, input in inputs.items()]

    def extended(group: Group) -> Group:
        children = [extended(child) if isinstance(child, Group) else child for child in group.children]
        return replace(group, children=(*children, *(tests if group is home else ())))

    return replace(problem, root=extended(problem.root))
