"""Tells students, in their inboxes, what the staff did. No notice holds a score or a verdict."""

from collections.abc import Iterable

from django.utils import timezone

from judge.reports.translation import gettext_noop
from judge.server.access.courses import is_set
from judge.server.courses.grades import students_of
from judge.server.models import Enrolment, Homework, StudentTerms, Submission
from judge.server.notices import notify
from judge.server.web.templating import url


def of_remark(homework: Homework, submission: Submission) -> None:
    address = url("course-submission", homework.course_id, submission.pk)
    notify(
        [submission.user_id],
        gettext_noop("Your work for {title} has a comment."),
        address,
        title=homework.title,
    )


def of_terms(homework: Homework, student: Enrolment, before: StudentTerms, after: StudentTerms) -> None:
    if after.due != before.due:
        _tell(homework, [student], gettext_noop("Your deadline for {title} has changed."))
    if after.comment and after.comment != before.comment:
        _tell(homework, [student], gettext_noop("Your work for {title} has a comment."))
    if homework.published and any(
        getattr(after, name) != getattr(before, name) for name in ("score", "marks", "excused")
    ):
        _tell(homework, [student], gettext_noop("Your grade for {title} has changed."))


def of_deadline(homework: Homework) -> None:
    _tell(homework, students_of(homework.course), gettext_noop("Your deadline for {title} has changed."))


def of_grades(homework: Homework) -> None:
    """A student whose extension is still running cannot see their grade yet."""
    extended = homework.terms.filter(due__gte=timezone.now() - homework.grace).values_list("enrolment")
    students = homework.course.enrolments.filter(role=Enrolment.Role.STUDENT).exclude(pk__in=extended)
    _tell(homework, students, gettext_noop("The grades for {title} are published."))


def _tell(homework: Homework, students: Iterable[Enrolment], text: str) -> None:
    if Homework.objects.filter(is_set(timezone.now()), pk=homework.pk).exists():
        address = url("homework", homework.course_id, homework.pk)
        notify([each.user_id for each in students if each.user_id], text, address, title=homework.title)
