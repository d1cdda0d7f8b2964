"""Makes the contest of a file the site's active one, keeping whatever is already stored of it."""

from hashlib import sha256
from typing import Any

import msgspec
from django.db import transaction
from django.utils import timezone
from django.utils.text import slugify

from judge.server.contest_file import PRACTICE, ContestFile
from judge.server.models import Change, Contest, changing
from judge.server.problems.editing import add_problem, free_label
from judge.server.problems.packages import store_package


def open_contest(file: ContestFile) -> Contest:
    """Applies only what changed in the file since the last time, so organisers' edits outlive a restart."""
    applied = {
        "path": file.path,
        "settings": msgspec.json.decode(msgspec.json.encode(file.settings)),
        "labels": _labels(file),
    }
    contest = _find(file, applied) or Contest.objects.create(slug=_slug(file), name=file.settings.name)
    before: dict[str, Any] = contest.applied_file
    packages = {each.name: store_package(each.path).sha256 for each in file.problems}
    for problem in file.problems:
        if packages[problem.name] != before.get("packages", {}).get(problem.name):
            add_problem(contest, problem.path, name=problem.name)
    with transaction.atomic():
        Contest.objects.filter(active=True).exclude(pk=contest.pk).update(active=False)
        with changing(contest.pk) as changes:
            contest = changes.contest
            for key, value in applied["settings"].items():
                if not before or value != before["settings"].get(key):
                    setattr(contest, key, getattr(file.settings, key))
            _reconcile_times(contest, file)
            if applied["labels"] != before.get("labels"):
                changes.extend(Change.PROBLEM, _arrange(contest, applied["labels"], before.get("labels", [])))
            contest.active, contest.applied_file = True, applied | {"packages": packages}
            contest.save()
            changes.add(Change.CONTEST, contest.pk)
    return contest


def is_bundled_practice(contest: Contest) -> bool:
    """False where a file has taken the practice site over, by its id."""
    return contest.slug == PRACTICE and not contest.applied_file.get("path")


def _reconcile_times(contest: Contest, file: ContestFile) -> None:
    """Some of them may be the file's, and others the organisers'."""
    if contest.start and not contest.duration:
        contest.duration = file.settings.duration
    if not contest.duration:
        contest.start = None
    elif contest.start is None:
        contest.start = timezone.now().replace(microsecond=0)
    if contest.thawed and contest.end and contest.thawed < contest.end:
        contest.thawed = None  # such as a rehearsal's, which would leave the contest with no freeze


def _find(file: ContestFile, applied: dict[str, Any]) -> Contest | None:
    """Mending a slip in the name must not start a new contest: the same file and start are the same one."""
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


def _labels(file: ContestFile) -> list[list[str]]:
    """Each problem's name and label, in order."""
    taken = {problem.label for problem in file.problems}
    labels = []
    for problem in file.problems:
        taken.add(label := problem.label or free_label(taken))
        labels.append([problem.name, label])
    return labels


def _arrange(contest: Contest, labels: list[list[str]], before: list[list[str]]) -> list[int]:
    """A problem that left the file is withdrawn, and keeps its submissions. Uploaded ones come last."""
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
