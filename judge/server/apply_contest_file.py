"""Makes the contest of a file the site's active one, keeping whatever is already stored of it."""

from hashlib import sha256
from typing import Any

import msgspec
from django.db import transaction
from django.utils import timezone
from django.utils.text import slugify

from judge.server.contest_file import PRACTICE, ContestFile, Settings
from judge.server.models import Change, Contest, changing
from judge.server.problems.editing import add_problem, free_label
from judge.server.problems.packages import store_package


def open_contest(file: ContestFile) -> Contest:
    """Applies what has changed in the file since the last time, so organisers' edits survive a restart."""
    applied: dict[str, Any] = {
        "path": file.path,
        "settings": msgspec.json.decode(msgspec.json.encode(file.settings)),
        "labels": _labels(file),
        "packages": _packages(file),
    }
    with transaction.atomic():
        contest = _find(file, applied) or Contest.objects.create(slug=_slug(file), name=file.settings.name)
        before: dict[str, Any] = contest.applied_file
        for problem in file.problems:
            if applied["packages"][problem.name] != before.get("packages", {}).get(problem.name):
                add_problem(contest, problem.path, name=problem.name)
        Contest.objects.filter(active=True).exclude(pk=contest.pk).update(active=False)
        with changing(contest.pk) as changes:
            contest = changes.contest
            for key, value in applied["settings"].items():
                if not before or value != before["settings"].get(key):
                    setattr(contest, key, getattr(file.settings, key))
            _reconcile_times(contest, file)
            if applied["labels"] != before.get("labels"):
                changes.extend(Change.PROBLEM, _arrange(contest, applied["labels"], before.get("labels", [])))
            contest.active, contest.applied_file = True, applied
            contest.save()
            changes.add(Change.CONTEST, contest.pk)
    return contest


def is_applied(file: ContestFile, contest: Contest) -> bool:
    """Whether the contest was last opened from this file as it is now, or from a copy on another machine."""
    before = contest.applied_file
    return (
        file.id in ("", contest.slug)
        and before.get("labels") == _labels(file)
        and msgspec.convert(before["settings"], Settings) == file.settings
        and before["packages"] == _packages(file)
    )


def is_bundled_practice(contest: Contest) -> bool:
    """Whether it is judge's own practice site, and not a contest file that has the id `practice`."""
    return contest.slug == PRACTICE and not contest.applied_file.get("path")


def _reconcile_times(contest: Contest, file: ContestFile) -> None:
    """Makes the times fit together, since some may come from the file and others from the organisers."""
    if contest.start and not contest.duration:
        contest.duration = file.settings.duration
    if not contest.duration:
        contest.start = None
    elif contest.start is None:
        contest.start = timezone.now().replace(microsecond=0)
    if contest.thawed and contest.end and contest.thawed < contest.end:
        contest.thawed = None  # left from a rehearsal, it would cancel the freeze


def _find(file: ContestFile, applied: dict[str, Any]) -> Contest | None:
    """The stored contest that the file describes, if any.

    Correcting a typo in the name must not start a new contest, so the same path and start time also match.
    """
    found = Contest.objects.filter(slug=_slug(file)).first()
    if found or file.id:
        return found
    for contest in Contest.objects.order_by("-id"):
        if contest.applied_file.get("path") == file.path:
            was, now = contest.applied_file["settings"], applied["settings"]
            same = was["name"] == now["name"] or (now["start"] and was["start"] == now["start"])
            return contest if same else None
    return None


def _slug(file: ContestFile) -> str:
    name = file.settings.name
    plain = slugify(name)
    if file.id or (name.isascii() and 0 < len(plain) <= 36 and plain != PRACTICE):
        return file.id or plain
    return f"{plain[:29].strip('-') or 'contest'}-{sha256(name.encode()).hexdigest()[:6]}"


def _packages(file: ContestFile) -> dict[str, str]:
    """Stores each problem's package, and gives its hash by the problem's name."""
    return {each.name: store_package(each.path).sha256 for each in file.problems}


def _labels(file: ContestFile) -> list[list[str]]:
    """Each problem's name and label, in order."""
    taken = {problem.label for problem in file.problems}
    labels = []
    for problem in file.problems:
        taken.add(label := problem.label or free_label(taken))
        labels.append([problem.name, label])
    return labels


def _arrange(contest: Contest, labels: list[list[str]], before: list[list[str]]) -> list[int]:
    """Orders and labels the problems as the file does, and gives their keys. Uploaded ones come last.

    A problem that was taken out of the file is withdrawn, and keeps its submissions.
    """
    places = {name: (ordinal, label) for ordinal, (name, label) in enumerate(labels)}
    listed_before = {name for name, _ in before}
    problems = list(contest.problems.all())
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
