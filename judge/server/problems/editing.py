"""Adds problems to the archive and to contests, and reads their packages."""

import re
from functools import cache
from itertools import chain, count
from pathlib import Path
from secrets import token_hex

from django.db.models import Exists, OuterRef

from judge import model
from judge.config import Config, load_config
from judge.errors import UsageError
from judge.folders import bundled_folder
from judge.naming import ID_PATTERN, free_label
from judge.packages import load_problem
from judge.server.access import Visitor
from judge.server.models import (
    ARCHIVE,
    Change,
    Changes,
    Contest,
    Problem,
    ProblemVersion,
    Tag,
    Task,
    changing,
    lock_problems,
    log_in_archive,
)
from judge.server.problems.packages import store_loaded
from judge.server.problems.search import index_problem
from judge.server.problems.tags import usual_tag
from judge.server.problems.versions import add_version, hacks_cost_points, package_in
from judge.server.text import gettext as _
from judge.text import decode_lossy


@cache
def site_config() -> Config:
    return load_config()


def bundled_problems() -> dict[str, Path]:
    return {
        each.parent.name: each.parent for each in sorted(bundled_folder().glob("problems/*/problem.yaml"))
    }


def package_of(task: Task) -> model.Problem:
    """The package of the task's version, without the tests that hacks added."""
    return package_in(task.version, task.name)


def add_problem(
    contest: Contest,
    path: str | Path,
    *,
    name: str | None = None,
    label: str | None = None,
    visible: bool = True,
    time_s: float | None = None,
) -> Task:
    """Adds a package, or a bundled problem by its name, to a contest or the archive. Raises UsageError.

    If the contest has a task of that name, the task moves to a new version, and nothing is rejudged. If not,
    but the site has this very package, its problem is used. Otherwise there is a new problem, which is a
    draft in the archive, or joins the archive after the contest. `visible` is for a contest's new task.
    `time_s` is the time limit of a package that states none.
    """
    loaded = load_problem(path, site_config()).with_listed_limit(time_s)
    time_s = None if loaded.states_time_limit else time_s
    given_name, name = name, _name_for(loaded, name)
    package_id = store_loaded(loaded, site_config()).pk
    with changing(contest.pk) as changes:
        contest = changes.contest
        task = contest.tasks.filter(name=name).first()
        alike = ProblemVersion.objects.filter(package=package_id)
        alike = alike.exclude(problem__status=Problem.Status.COURSE)
        if contest.is_archive and not given_name and not (task and alike.filter(problem=task.problem_id)):
            # A contest's problem gets another name in the archive if its own is taken there.
            twins = contest.tasks.filter(problem__in=alike.values("problem"))
            task = twins.filter(problem__tasks__name=name).first() or task
        if task:
            _replace_package(changes, task, package_id, loaded, time_s)
        elif contest.is_archive:
            task = _new_problem(name, Problem.Status.DRAFT, package_id, loaded)
            changes.add(Change.TASK, task.pk)
        else:
            # The archive's version, or else the first: a later one may hold another contest's hacks.
            is_listed = Exists(Task.objects.filter(contest__slug=ARCHIVE, version=OuterRef("pk")))
            unused = alike.exclude(problem__in=contest.tasks.values("problem"))
            unused = unused.order_by(is_listed.desc(), "pk")
            version = unused.filter(problem__name=name).first() or unused.first()
            version = version or _new_problem(name, Problem.Status.CONTEST, package_id, loaded).version
            task = _add_task(changes, version, name, loaded, visible=visible)
            _replace_package(changes, task, package_id, loaded, time_s)  # if only its time limit differs
        if label and label != task.label:
            task.label = label
            task.save(update_fields=["label"])
            changes.add(Change.TASK, task.pk)
    return task


def add_draft(visitor: Visitor, path: Path, *, name: str | None = None) -> Task:
    """Adds a new problem to the archive, with the visitor as its setter. It never replaces another."""
    loaded = load_problem(path, site_config())
    name = _name_for(loaded, name)
    if visitor.problems().filter(name__iexact=name).exists():
        raise UsageError(
            _("The archive has a problem {name}. Choose another name, or replace its package.", name=name)
        )
    package_id = store_loaded(loaded, site_config()).pk
    with changing(Contest.archive().pk) as changes:
        task = _new_problem(name, Problem.Status.DRAFT, package_id, loaded)
        task.problem.setters.set(filter(None, [visitor.user]))
        changes.add(Change.TASK, task.pk)
    return task


def _name_for(loaded: model.Problem, given: str | None) -> str:
    # Keep non-Latin letters, so that the name is refused. Dropping them could give another problem's name.
    name = given or re.sub(r"[^\w.-]+", "-", loaded.name).strip("-.")[:36].rstrip(".")
    if not re.match(ID_PATTERN, name):
        advice = _("Name the problem with up to 36 Latin letters, digits, dots, hyphens or underscores.")
        raise UsageError(f"{name or loaded.name}: {advice}")
    return name


def add_course_problem(contest: Contest, loaded: model.Problem) -> Task:
    """Like `add_problem`, for a teacher's package. It shares no problem, and takes no name of the archive."""
    name = _name_for(loaded, None)
    package_id = store_loaded(loaded, site_config()).pk
    with changing(contest.pk) as changes:
        if (task := contest.tasks.filter(name=name).first()) is None:
            listed = _new_problem(f"course-{token_hex(8)}", Problem.Status.COURSE, package_id, loaded)
            return _add_task(changes, listed.version, name, loaded)
        if task.problem.status != Problem.Status.COURSE:
            raise UsageError(
                _("A problem of the archive is named {name} here. Rename the package.", name=name)
            )
        _replace_package(changes, task, package_id, loaded)
    return task


def link_problem(contest: Contest, problem: Problem) -> Task:
    """Adds one of the site's problems to a contest, pinned to the version that the archive has now."""
    listed = archive_task(problem.pk)
    package = package_of(listed)
    with changing(contest.pk) as changes:
        known = changes.contest.tasks.filter(problem=problem).first()
        return known or _add_task(changes, listed.version, _free_name(contest, problem.name), package)


def archive_task(problem_id: int) -> Task:
    return Contest.archive().tasks.select_related("version").get(problem=problem_id)


def describe(task: Task, package: model.Problem) -> None:
    """Copies to the problem what the archive lists and searches. `task` is the problem's archive task."""
    source = package.source.replace("\0", "")
    summaries = {code.replace("\0", ""): text.replace("\0", "") for code, text in package.summaries.items()}
    Problem.objects.filter(pk=task.problem_id).update(
        source=source, summaries=summaries, difficulty=package.difficulty
    )
    Tag.objects.filter(problem=task.problem_id).delete()
    tags = dict.fromkeys(usual_tag(each.replace("\0", ""))[:50] for each in package.tags)
    Tag.objects.bulk_create(Tag(problem_id=task.problem_id, name=name) for name in tags)
    statements = (each for each in package.statements if each.markup is not model.Markup.PDF)
    texts = [decode_lossy(model.read_content(each.content)) for each in statements]
    index_problem(task.problem_id, [task.name, source, *summaries.values(), *package.titles.values(), *texts])


def _new_problem(name: str, status: Problem.Status, package_id: str, loaded: model.Problem) -> Task:
    """Returns its task in the archive."""
    archive = Contest.archive()
    is_new = False
    while not is_new:  # another contest may take the same name at this moment
        problem, is_new = Problem.objects.get_or_create(
            name=_free_name(archive, name), defaults={"status": status}
        )
    task = archive.tasks.create(
        problem=problem,
        version=_new_version(problem.pk, package_id, loaded, []),
        name=problem.name,
        label=str(problem.number),
        ordinal=problem.number,
        open_to_hacks=loaded.open_to_hacks and not why_no_hacks(loaded),
    )
    describe(task, loaded)
    return task


def _add_task(
    changes: Changes, version: ProblemVersion, name: str, package: model.Problem, *, visible: bool = True
) -> Task:
    others = list(changes.contest.tasks.all())
    task = changes.contest.tasks.create(
        problem_id=version.problem_id,
        version=version,
        name=name,
        visible=visible,
        label=free_label({each.label for each in others}),
        ordinal=max((each.ordinal + 1 for each in others), default=0),
        open_to_hacks=package.open_to_hacks and not why_no_hacks(package),
    )
    changes.add(Change.TASK, task.pk)
    return task


def _replace_package(
    changes: Changes, task: Task, package_id: str, loaded: model.Problem, time_s: float | None = None
) -> None:
    lock_problems([task.problem_id])
    task.refresh_from_db()
    old = task.version
    has_limit = time_s is None or (time_s == old.time_limit_s and not old.time_limit_pending)
    if old.package_id == package_id and has_limit:
        return
    task.version = _new_version(task.problem_id, package_id, loaded, old.extra_test_ids)
    task.open_to_hacks &= not why_no_hacks(loaded)
    task.save(update_fields=["version", "open_to_hacks"])
    changes.add(Change.TASK, task.pk)
    if changes.contest.is_archive:
        describe(task, loaded)
    elif task.is_sole_use:
        listed = archive_task(task.problem_id)
        if listed.version.package_id == old.package_id:
            listed.version = task.version
            listed.open_to_hacks &= not why_no_hacks(loaded)
            listed.save(update_fields=["version", "open_to_hacks"])
            describe(listed, loaded)
            log_in_archive(Change.TASK, [listed.pk])


def _free_name(contest: Contest, name: str) -> str:
    options = chain([name], (f"{name[:30]}-{number}" for number in count(2)))
    return next(each for each in options if not contest.tasks.filter(name=each).exists())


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


def _new_version(
    problem_id: int, package_id: str, loaded: model.Problem, extra_test_ids: list[int]
) -> ProblemVersion:
    max_score = loaded.root.max_score
    version = ProblemVersion(
        problem_id=problem_id,
        package_id=package_id,
        titles=dict(loaded.titles) or {"en": loaded.name},
        time_limit_s=loaded.limits.time_s,
        time_limit_pending=loaded.time_rule is not None,
        memory_limit_mib=loaded.limits.memory_mib,
        output_limit_mib=loaded.limits.output_mib,
        source_limit_kib=loaded.source_limit_kib or site_config().source_limit_kib,
        languages=list(loaded.languages or ()),
        test_count=len(loaded.tests()) + len(extra_test_ids),
        extra_test_ids=extra_test_ids,
        refused_tests=None if extra_test_ids else [],
        max_score_text="" if max_score is None else str(max_score),
    )
    return add_version(version)
