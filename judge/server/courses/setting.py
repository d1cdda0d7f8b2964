"""Sets homework: its rules and its problems."""

import secrets
import zipfile
from contextlib import suppress
from http import HTTPStatus
from pathlib import Path
from typing import Any

from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.db.models import Sum

from judge import model
from judge.model import MIB
from judge.packages import load_problem
from judge.server import throttle
from judge.server.access import Visitor
from judge.server.judging.rejudging import PENDING, add_rejudge
from judge.server.models import (
    Contest,
    Course,
    Enrolment,
    Homework,
    HomeworkProblem,
    Judgement,
    Package,
    Problem,
    Role,
    Submission,
    Task,
    User,
    changing,
)
from judge.server.problems.editing import add_course_problem, archive_task, link_problem, site_config
from judge.server.problems.pinning import pin, require_problem
from judge.server.problems.setting import delete_problem
from judge.server.refusals import Refusal
from judge.server.text import gettext as _
from judge.server.web.statements import can_isolate
from judge.server.web.uploads import saved

MAX_PROBLEMS = 50
MAX_UNPACKED_MIB = 128
MAX_COURSE_MIB = 256  # of all the packages that a course has uploaded, as they are stored
_UPLOADS = throttle.Limit("package", 30, 60)
_REJUDGES = throttle.Limit("rejudge", 10, 300)


def create_homework(course: Course, **fields: Any) -> Homework:
    with transaction.atomic():
        contest = Contest.objects.create(
            slug=f"homework-{secrets.token_hex(8)}",
            name="Homework",
            public=False,
            entry=Contest.Entry.LIST,
        )
        return course.homework.create(contest=contest, **fields)


def has_students_work(homework: Homework) -> bool:
    staff = homework.course.enrolments.exclude(role=Enrolment.Role.STUDENT).values("user")
    return homework.contest.submissions.exclude(user__in=staff).exclude(user__role=Role.ORGANISER).exists()


def delete_homework(homework: Homework) -> None:
    """Deletes it with its uploaded packages and the staff's own attempts. Raises Refusal."""
    contest = homework.contest
    with changing(contest.pk):
        if has_students_work(homework):
            raise Refusal(_("Homework that has students' work cannot be deleted."), HTTPStatus.CONFLICT)
        if Judgement.objects.filter(submission__contest=contest, state__in=PENDING).exists():
            raise Refusal(_("A submission is being judged. Try again in a moment."), HTTPStatus.CONFLICT)
        uploaded = contest.tasks.filter(problem__status=Problem.Status.COURSE)
        listed = [archive_task(each.problem_id) for each in uploaded]
        contest.delete()
    for task in listed:
        delete_problem(task)


def add_from_site(homework: Homework, visitor: Visitor, given: str) -> HomeworkProblem:
    """`given` is a problem's name or number in the archive.

    If the homework has the problem with another package, it takes the archive's. Nothing is rejudged.
    """
    problem = require_problem(visitor, given)
    with transaction.atomic():
        task, is_own = link_problem(homework.contest, problem), visitor.may_edit(problem.pk)
        listed = archive_task(problem.pk).version
        if listed.package_id != task.version.package_id:
            pin(task, listed)
            homework.placed.filter(task=task).update(is_own=is_own)  # it may have new secret tests
        return _place(homework, task, is_own)


def corrected_in_archive(homework: Homework, visitor: Visitor) -> list[Task]:
    """The homework's tasks whose problems the archive now shows to the visitor with another package."""
    tasks = {each.task.problem_id: each.task for each in homework.problems}
    listed = Contest.archive().tasks.filter(visitor.problem_filter("problem__"), problem__in=tasks)
    packages = listed.values_list("problem", "version__package")
    return [tasks[pk] for pk, package in packages if package != tasks[pk].version.package_id]


def add_upload(
    homework: Homework, teacher: User, upload: "UploadedFile[bytes]"
) -> tuple[HomeworkProblem, model.Problem]:
    """A package with the name of an earlier upload replaces it. Nothing is rejudged."""
    _UPLOADS.charge(teacher)
    # Loading a package runs its unit tests' files.
    if not (teacher.is_admin or can_isolate()):
        raise Refusal(_("This site cannot isolate programs, so only an administrator may upload a package."))
    with saved(upload) as path:
        _check_size(homework.course, path)
        loaded = load_problem(path, site_config())
        with transaction.atomic():
            return _place(homework, add_course_problem(homework.contest, loaded), True), loaded


def rejudge(homework: Homework, author: User) -> int:
    """Each new verdict counts as soon as it is known. Returns the number of submissions."""
    chosen = Submission.objects.filter(task__in=[each.task for each in homework.problems])
    if count := chosen.count():
        _REJUDGES.charge(author)
        with changing(homework.contest_id):
            started = add_rejudge(homework.contest, chosen, author=author)
            started.automatic = True
            started.save(update_fields=["automatic"])
    return count


def _place(homework: Homework, task: Task, is_own: bool) -> HomeworkProblem:
    placed, _is_new = homework.placed.get_or_create(task=task, defaults={"is_own": is_own})
    if homework.placed.count() > MAX_PROBLEMS:
        raise Refusal(_("Homework may have at most {n} problems.", n=MAX_PROBLEMS))
    return placed


def _check_size(course: Course, path: Path) -> None:
    # The loader explains what is wrong with a damaged zip.
    with suppress(zipfile.BadZipFile, ValueError, NotImplementedError), zipfile.ZipFile(path) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_MIB * MIB:
            raise Refusal(_("A package may unpack to at most {n} MiB.", n=MAX_UNPACKED_MIB))
    uploaded = Problem.objects.filter(status=Problem.Status.COURSE, tasks__contest__homework__course=course)
    packages = Package.objects.filter(pk__in=uploaded.values("versions__package"))
    if (packages.aggregate(all=Sum("size_bytes"))["all"] or 0) + path.stat().st_size > MAX_COURSE_MIB * MIB:
        raise Refusal(_("A course may store at most {n} MiB of packages.", n=MAX_COURSE_MIB))
