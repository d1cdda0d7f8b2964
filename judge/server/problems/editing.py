"""Adds problems to a contest, and reads their packages."""

import re
from functools import cache
from itertools import count, product
from pathlib import Path
from string import ascii_uppercase

from judge import model
from judge.config import Config, load_config
from judge.errors import UsageError
from judge.folders import bundled_folder
from judge.packages import load_problem
from judge.server.models import Change, Contest, Problem, ProblemVersion, changing
from judge.server.models.accounts import ID_PATTERN
from judge.server.problems.packages import store_package
from judge.server.problems.versions import hacks_cost_points, package_in
from judge.server.text import gettext as _


@cache
def site_config() -> Config:
    return load_config()


def bundled_problems() -> dict[str, Path]:
    return {
        each.parent.name: each.parent for each in sorted(bundled_folder().glob("problems/*/problem.yaml"))
    }


def package_of(problem: Problem) -> model.Problem:
    """The latest package, without the tests that hacks added."""
    return package_in(problem.latest, problem.name)


def add_problem(
    contest: Contest, path: str | Path, *, name: str | None = None, label: str | None = None
) -> Problem:
    """`path` is a package or a bundled problem's name. Raises UsageError.

    A problem of the same name gets a new version, unless its package is unchanged. Nothing is rejudged.
    """
    loaded = load_problem(path, site_config())
    # Keep non-Latin letters, so that the name is refused. Dropping them could give another problem's name.
    name = name or re.sub(r"[^\w.-]+", "-", loaded.name).strip("-.")[:36].rstrip(".")
    if not re.match(ID_PATTERN, name):
        advice = _("Name the problem with up to 36 Latin letters, digits, dots, hyphens or underscores.")
        raise UsageError(f"{name or loaded.name}: {advice}")
    package = store_package(path)
    with changing(contest.pk) as changes:
        others = list(Problem.objects.filter(contest=contest).select_related("version"))
        problem = next((each for each in others if each.name == name), None)
        taken = {each.label for each in others if each is not problem}
        if problem is None:
            problem = Problem.objects.create(
                contest=contest,
                name=name,
                label=label or free_label(taken),
                ordinal=max((each.ordinal + 1 for each in others), default=0),
                open_to_hacks=loaded.open_to_hacks,
            )
        elif problem.latest.package_id == package.pk and label in (None, problem.label):
            return problem
        problem.label = label or problem.label
        if problem.version is None or problem.version.package_id != package.pk:
            problem.version = _new_version(problem, package.pk, loaded)
        problem.open_to_hacks &= not why_no_hacks(loaded)
        problem.save()
        changes.add(Change.PROBLEM, problem.pk)
    return problem


def why_no_hacks(package: model.Problem) -> str:
    """Why the problem cannot be open to hacks, or an empty string if it can."""
    if not package.validators:
        return _("{name} has no validator, so it cannot be open to hacks.", name=package.name)
    if not package.checks_new_inputs():
        return _("{name} has no main solution, so it cannot be open to hacks.", name=package.name)
    if not hacks_cost_points(package):
        return _(
            "{name} gives points test by test, so it cannot be open to hacks: a hack would cost no points.",
            name=package.name,
        )
    return ""


def warnings_about(package: model.Problem, *, was_open_to_hacks: bool = False) -> list[str]:
    """Warnings for the organiser who adds the package."""
    obstacle = why_no_hacks(package) if package.open_to_hacks or was_open_to_hacks else ""
    return [obstacle, *package.warnings] if obstacle else list(package.warnings)


def free_label(taken: set[str]) -> str:
    labels = ("".join(letters) for size in count(1) for letters in product(ascii_uppercase, repeat=size))
    return next(label for label in labels if label not in taken)


def _new_version(problem: Problem, package_id: str, loaded: model.Problem) -> ProblemVersion:
    max_score = loaded.root.max_score
    return ProblemVersion.objects.create(
        problem=problem,
        number=problem.version.number + 1 if problem.version else 1,
        package_id=package_id,
        titles=dict(loaded.titles) or {"en": problem.name},
        time_limit_s=loaded.limits.time_s,
        time_limit_pending=loaded.time_rule is not None,
        memory_limit_mib=loaded.limits.memory_mib,
        output_limit_mib=loaded.limits.output_mib,
        source_limit_kib=loaded.source_limit_kib or site_config().source_limit_kib,
        languages=list(loaded.languages or ()),
        test_count=len(loaded.tests()) + problem.extra_tests.count(),
        refused_tests=None if problem.extra_tests.exists() else [],
        max_score_text="" if max_score is None else str(max_score),
    )
