"""Chooses which of the site's problems a contest uses, and at which version."""

from http import HTTPStatus

from django.db.models import Q, QuerySet

from judge.server.access import Visitor
from judge.server.models import (
    Announcement,
    Change,
    Clarification,
    Judgement,
    Problem,
    ProblemVersion,
    Task,
    changing,
    lock_problems,
)
from judge.server.problems.editing import archive_task, package_of, why_no_hacks
from judge.server.problems.search import number_in
from judge.server.problems.versions import add_version
from judge.server.refusals import Refusal
from judge.server.text import gettext as _


def find_in(problems: QuerySet[Problem], given: str) -> Problem | None:
    """By its name or else its number in the archive."""
    number = number_in(given)
    otherwise = problems.filter(name__iexact=given) if number is None else problems.filter(pk=number)
    return problems.filter(name=given).first() or otherwise.first()


def require_problem(visitor: Visitor, given: str) -> Problem:
    """The problem of that name or number, among those that the visitor sees. Raises Refusal."""
    if problem := find_in(visitor.problems(), given):
        return problem
    raise Refusal(_("The archive shows you no problem {name}.", name=given))


def versions_for(visitor: Visitor, task: Task) -> QuerySet[ProblemVersion]:
    """The versions that a manager may pin, newest first. Another contest's may hold its secret tests."""
    versions = ProblemVersion.objects.filter(problem=task.problem_id).order_by("-number")
    if task.is_sole_use or visitor.may_edit(task.problem_id):
        return versions
    used = Judgement.objects.filter(submission__task=task).values("version")
    return versions.filter(
        Q(pk__in=[task.version_id, archive_task(task.problem_id).version_id]) | Q(pk__in=used)
    )


def pin(task: Task, version: ProblemVersion) -> None:
    """Later submissions are judged on this version. Nothing is rejudged."""
    with changing(task.contest_id) as changes:
        lock_problems([task.problem_id])
        task.refresh_from_db()
        if version.pk == task.version_id:
            return
        # A judgement never replaces one made on a later version, so an earlier version returns as a copy.
        task.version = add_version(version) if version.number < task.version.number else version
        task.open_to_hacks &= not why_no_hacks(package_of(task))
        task.save(update_fields=["version", "open_to_hacks"])
        changes.add(Change.TASK, task.pk)


def unlink(task: Task) -> None:
    """Takes a problem out of a contest, with the messages about it. Raises Refusal if it was tried."""
    with changing(task.contest_id) as changes:
        if changes.contest.is_archive or task.submissions.exists():
            raise Refusal(_("This problem can be withdrawn, but not removed."), HTTPStatus.CONFLICT)
        changes.add(Change.TASK, task.pk)
        for kind, table in ((Change.ANNOUNCEMENT, Announcement), (Change.CLARIFICATION, Clarification)):
            changes.extend(kind, table.objects.filter(task=task).values_list("pk", flat=True))
        task.delete()
