"""Adds or updates the contest of a file, keeping whatever is already stored of it."""

from collections.abc import Callable
from contextlib import nullcontext
from copy import copy
from hashlib import sha256
from pathlib import Path
from typing import Any

import msgspec
from django.db import transaction
from django.db.models import Q
from django.utils import timezone
from django.utils.text import slugify

from judge.contest_file import ContestFile, ListedProblem, People, Settings, read_contest_file
from judge.errors import UsageError, suggestion
from judge.naming import free_label
from judge.packages import load_problem
from judge.server import bootstrap
from judge.server.contest_settings import recount_if_needed, save_settings
from judge.server.final_standings import Unconfirmed, guarding
from judge.server.listed_people import apply_people
from judge.server.models import ARCHIVE, Change, Contest, Problem, Site, Task, changing
from judge.server.problems.editing import (
    add_problem,
    bundled_problems,
    link_problem,
    site_config,
    warnings_about,
)
from judge.server.problems.packages import store_package
from judge.server.problems.pinning import find_in
from judge.standings.model import Rules

_ENTRY = ("entry", "entry_code", "team_size", "window", "rated", "public")  # the archive has none of these


def practice_contest() -> ContestFile:
    """What the archive starts with: only the bundled problems, since ./problems may hold a contest's."""
    problems = tuple(ListedProblem(name, "", path) for name, path in bundled_problems().items())
    return ContestFile(ARCHIVE, "", Settings("Practice", rules=Rules.IOI.value), problems)


def add_contest(path: Path, *, confirmed: bool, warn: Callable[[str], None]) -> Contest:
    """For `judge contest add`. A change to a finished contest raises Unconfirmed, unless `confirmed`."""
    file = read_contest_file(path, site_config(), for_site=True)
    for warning in warnings_in(file):
        warn(warning)
    if file.settings.registration_open is not None:
        warn("`registration` is a setting of the whole site, which only `judge serve` applies.")
    bootstrap.setup(migrate=True)  # only now, so that a faulty file makes no site
    try:
        return open_contest(file, feature=False, warn=warn)
    except Unconfirmed as unconfirmed:
        if not confirmed:
            raise
        contest = open_contest(file, feature=False, token=unconfirmed.preview.token, warn=warn)
        warn(f"this changed a contest that had ended:\n{unconfirmed.preview.text()}")
        return contest


def open_contest(
    file: ContestFile, *, feature: bool = True, token: str = "", warn: Callable[[str], None] = lambda _: None
) -> Contest:
    """Applies what has changed in the file since the last time, so organisers' edits survive a restart.

    With `feature`, the contest becomes the featured one, and the file's `registration` applies to the site.
    If that would change a finished contest, this raises Unconfirmed, unless `token` is that of its preview.
    """
    applied: dict[str, Any] = {
        "path": file.path,
        "settings": msgspec.json.decode(msgspec.json.encode(file.settings)),
        "labels": _labels(file),
        "packages": _packages(file),
        "people": msgspec.to_builtins(file.people),
    }
    with transaction.atomic():
        contest = _find(file, applied) or Contest.objects.create(slug=_slug(file), name=file.settings.name)
        if feature:
            Contest.objects.filter(featured=True).exclude(pk=contest.pk).update(featured=False)
        # With no submission there are no results to keep, as after a start in the wrong year.
        with guarding(contest, token) if contest.submissions.exists() else nullcontext():
            old = _apply_settings(contest, file, applied, feature)
            if contest.is_archive:
                _fill_archive(contest, file, applied, old.applied_file)
            else:
                contest.refresh_from_db()
                _fill_contest(contest, file, applied, old.applied_file)
                applied["placed"] = apply_people(contest, file.people, old.applied_file.get("placed"), warn)
            Contest.objects.filter(pk=contest.pk).update(applied_file=applied)
    contest = Contest.objects.get(pk=contest.pk)
    recount_if_needed(old, contest)
    return contest


def _apply_settings(contest: Contest, file: ContestFile, applied: dict[str, Any], feature: bool) -> Contest:
    """Returns the contest as it was."""
    with changing(contest.pk) as changes:
        contest, old = changes.contest, copy(changes.contest)
        was = msgspec.convert(old.applied_file["settings"], Settings) if old.applied_file else None
        if feature:
            _apply_registration(file.settings, was if contest.featured or contest.is_archive else None)
        for key in applied["settings"].keys() - {
            "registration_open",
            *(_ENTRY if contest.is_archive else ()),
        }:
            if not was or getattr(file.settings, key) != getattr(was, key):
                setattr(contest, key, getattr(file.settings, key))
        _reconcile_times(contest, file)
        contest.featured = (feature or contest.featured) and not contest.is_archive
        save_settings(changes, old)
    return old


def _fill_contest(
    contest: Contest, file: ContestFile, applied: dict[str, Any], before: dict[str, Any]
) -> None:
    for problem in file.problems:
        if applied["packages"][problem.name] == before.get("packages", {}).get(problem.name):
            continue
        if problem.on_site:
            _link(contest, problem)
        else:
            add_problem(contest, problem.path, name=problem.name, time_s=problem.time_s)
    if applied["labels"] != before.get("labels"):
        with changing(contest.pk) as changes:
            changes.extend(Change.TASK, _arrange(contest, applied["labels"], before.get("labels", [])))


def _link(contest: Contest, listed: ListedProblem) -> None:
    known = Problem.objects.exclude(status=Problem.Status.COURSE)
    problem = find_in(known, listed.on_site)
    if problem is None:
        hint = suggestion(listed.on_site, known.values_list("name", flat=True))
        raise UsageError(
            f"the site has no problem '{listed.on_site}'.{hint or ' Add it with: judge archive add'}"
        )
    clash = contest.tasks.filter(Q(name=listed.name) ^ Q(problem=problem)).first()
    if clash:
        raise UsageError(
            f"'{listed.on_site}' cannot be added as '{listed.name}': the contest's '{clash.name}' is the "
            f"site's '{clash.problem.name}'. Give this entry another `id`."
        )
    Task.objects.filter(pk=link_problem(contest, problem).pk).update(name=listed.name)


def _apply_registration(settings: Settings, was: Settings | None) -> None:
    """A file that never mentioned it leaves the site's setting alone."""
    stated, stated_before = settings.registration_open, was.registration_open if was else None
    if stated != stated_before and (stated is not None or stated_before is False):
        Site.change(sign_up_open=stated is not False)


def problem_names(contest: Contest) -> list[str]:
    return list(contest.tasks.filter(visible=True).values_list("name", flat=True))


def _fill_archive(
    archive: Contest, file: ContestFile, applied: dict[str, Any], before: dict[str, Any]
) -> None:
    """Publishes the file's problems, and hides those taken out of it. Other problems are left alone."""
    if any(each.on_site for each in file.problems):
        raise UsageError(f"{file.path}: the archive has the site's problems already; leave out `site`.")
    earlier: dict[str, str] = before.get("packages", {})
    for problem, (name, label) in zip(file.problems, applied["labels"], strict=True):
        package, known = applied["packages"][name], archive.tasks.filter(name=name).first()
        if package == earlier.get(name):
            continue
        if known and not file.path and known.version.package_id not in (package, earlier.get(name)):
            continue  # the site's own problem has the name of a bundled one
        task = add_problem(archive, problem.path, name=name, label=label, time_s=problem.time_s)
        if known is None or (
            name not in earlier and (file.path or task.problem.status != Problem.Status.DRAFT)
        ):
            Problem.objects.filter(pk=task.problem_id).update(status=Problem.Status.PUBLIC)
    if file.path == before.get("path"):
        dropped = earlier.keys() - applied["packages"].keys()
        Problem.objects.filter(name__in=dropped).update(status=Problem.Status.DRAFT)


def warnings_in(file: ContestFile) -> list[str]:
    """Loads each of its packages, so this raises PackageError before anything is stored."""
    packages = (
        load_problem(each.path, site_config()).with_listed_limit(each.time_s)
        for each in file.problems
        if not each.on_site
    )
    return [warning for package in packages for warning in warnings_about(package)]


def is_applied(file: ContestFile, contest: Contest) -> bool:
    """Whether the contest was last opened from this file as it is now, or from a copy on another machine."""
    before = contest.applied_file
    return (
        (not file.id or _slug(file) == contest.slug)
        and before.get("labels") == _labels(file)
        and msgspec.convert(before["settings"], Settings) == file.settings
        and before["packages"] == _packages(file)
        and msgspec.convert(before.get("people", {}), People) == file.people
    )


def is_bundled_practice(contest: Contest) -> bool:
    """Whether it is the archive, and was not last set up by a contest file with the id `practice`."""
    return contest.is_archive and not contest.applied_file.get("path")


def _reconcile_times(contest: Contest, file: ContestFile) -> None:
    """Makes the times fit together, since some may come from the file and others from the organisers."""
    if contest.start and not contest.duration:
        contest.duration = file.settings.duration
    if not contest.duration:
        contest.start = None
    elif contest.start is None:
        contest.start = timezone.now().replace(microsecond=0)
    if contest.window and not contest.duration:
        contest.window = None


def _find(file: ContestFile, applied: dict[str, Any]) -> Contest | None:
    """The stored contest that the file describes, if any.

    Correcting a typo in the name must not start a new contest, so the same path and start time also match.
    """
    if _slug(file) == ARCHIVE:
        return Contest.archive()
    found = Contest.objects.filter(slug=_slug(file)).first()
    if found or file.id:
        return found
    for contest in Contest.objects.exclude(slug=ARCHIVE).order_by("-id"):
        if contest.applied_file.get("path") == file.path:
            was, now = contest.applied_file["settings"], applied["settings"]
            same = was["name"] == now["name"] or (now["start"] and was["start"] == now["start"])
            return contest if same else None
    return None


def _slug(file: ContestFile) -> str:
    if file.id == ARCHIVE and file.settings.duration:
        return f"{ARCHIVE}-contest"  # the archive has no clock
    name = file.settings.name
    plain = slugify(name)
    if file.id or (name.isascii() and 0 < len(plain) <= 36 and plain != ARCHIVE):
        return file.id or plain
    return f"{plain[:29].strip('-') or 'contest'}-{sha256(name.encode()).hexdigest()[:6]}"


def _packages(file: ContestFile) -> dict[str, str]:
    """Stores each problem's package, and gives its hash and listed time limit by the problem's name."""
    return {
        each.name: f"site:{each.on_site}"
        if each.on_site
        else store_package(each.path).sha256 + (f" {each.time_s} s" if each.time_s else "")
        for each in file.problems
    }


def _labels(file: ContestFile) -> list[list[str]]:
    """Each problem's name and label, in order."""
    return [[problem.name, problem.label] for problem in file.labelled()]


def _arrange(contest: Contest, labels: list[list[str]], before: list[list[str]]) -> list[int]:
    """Orders and labels the problems as the file does, and gives their keys. Uploaded ones come last.

    A problem that was taken out of the file is withdrawn, and keeps its submissions.
    """
    places = {name: (ordinal, label) for ordinal, (name, label) in enumerate(labels)}
    listed_before = {name for name, _ in before}
    problems = list(contest.tasks.all())
    listed = {label for _, label in labels}
    taken = listed | {problem.label for problem in problems if problem.name not in places}
    for index, problem in enumerate(problems):
        if problem.name not in places and problem.label in listed:
            problem.label = free_label(taken)
            taken.add(problem.label)
        problem.ordinal, problem.label = places.get(problem.name, (len(places) + index, problem.label))
        if (problem.name in places) != (problem.name in listed_before):
            problem.visible = problem.name in places
        problem.save(update_fields=["ordinal", "label", "visible"])
    return [problem.pk for problem in problems]
