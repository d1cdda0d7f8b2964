"""The staff's pages: gradebooks, marks, what the class fails, similar sources, and the upload file."""

from http import HTTPStatus
from typing import Any

from django.http import FileResponse, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404
from msgspec.structs import replace

from judge.classroom.rules import Terms
from judge.server import throttle
from judge.server.access.courses import is_set
from judge.server.courses import enrolling, setting, telling
from judge.server.courses.forms import ExportForm, TermsForm
from judge.server.courses.grades import Gradebook, Upload, course_csv, grade_of, some, students_of, totals
from judge.server.courses.pages import CourseVisit, For, course_page, download
from judge.server.courses.views.homework import lines_of
from judge.server.models import Enrolment, Homework, Rejudge, StudentTerms
from judge.server.problems.editing import package_of
from judge.server.refusals import Refusal
from judge.server.text import gettext as _

_MOST_PAIRS = 100
_COMPARISONS = throttle.Limit("compare", 10, 30)  # for a large class, each takes seconds


def _book(here: CourseVisit) -> Gradebook:
    return Gradebook(here.homework, students_of(here.course))


def _books(here: CourseVisit) -> tuple[list[Gradebook], list[Enrolment]]:
    """Those of the homework that has opened."""
    students, opened = students_of(here.course), here.attendee.homework().filter(is_set(here.attendee.now))
    return [Gradebook(each, students) for each in opened], students


@course_page(For.STAFF)
def course_grades(here: CourseVisit) -> HttpResponse:
    books, students = _books(here)
    return here.render(
        "course_grades.html", books=books, rows=[(each, *totals(books, each)) for each in students]
    )


@course_page(For.STAFF)
def course_sheet(here: CourseVisit) -> FileResponse:
    return download(course_csv(*_books(here)), "grades.csv")


@course_page(For.STAFF)
def grades(here: CourseVisit) -> HttpResponse:
    is_rejudging = here.homework.contest.rejudges.filter(state=Rejudge.State.OPEN).exists()
    is_over = here.attendee.now > here.homework.results_come(Terms())
    book = _book(here)
    outdated = some(each.name for each in book.needing_rejudge())
    return here.render(
        "grades.html",
        book=book,
        is_rejudging=is_rejudging,
        outdated=outdated,
        corrected=setting.corrected_in_archive(here.homework, here.visit.visitor),
        is_over=is_over,
    )


@course_page(For.STAFF)
def sheet(here: CourseVisit) -> FileResponse:
    return download(_book(here).csv(), "grades.csv")


@course_page(For.STAFF, "GET", "POST")
def student(here: CourseVisit, pk: int) -> HttpResponse:
    homework = here.homework
    person = get_object_or_404(here.course.enrolments, pk=pk, role=Enrolment.Role.STUDENT)
    before = homework.terms.filter(enrolment=person).first() or StudentTerms()
    form = TermsForm(homework, before, **here.visit.posted())
    if form.is_valid():
        after, _is_new = homework.terms.update_or_create(enrolment=person, defaults=form.cleaned_data)
        telling.of_terms(homework, person, before, after)
        return here.done("homework-student", pk, notice=_("Saved."))
    terms = before.under(homework.policy)
    return here.render(
        "student.html",
        person=person,
        grade=grade_of(homework, person),
        has_results=here.attendee.now > homework.results_come(terms),
        lines=lines_of(here, here.attendee.submissions().filter(user=person.user), terms),
        form=form,
    )


@course_page(For.STAFF)
def failures(here: CourseVisit) -> HttpResponse:
    book, chapters = _book(here), []
    for problem in here.homework.problems:
        failed, verdicts = book.failed_tests(problem)
        if not here.attendee.sees_secret_tests(problem):
            tests = enumerate(package_of(problem.task).tests(), 1)
            shown = {test.name: test.name if test.sample else f"#{number}" for number, test in tests}
            failed = [replace(each, name=shown.get(each.name, "#")) for each in failed]
        chapters.append((problem, failed, verdicts))
    return here.render("failures.html", chapters=chapters)


@course_page(For.STAFF)
def similar(here: CourseVisit) -> HttpResponse:
    _COMPARISONS.charge(here.visit.user)
    pairs = _book(here).similar()
    return here.render("similar.html", pairs=pairs[:_MOST_PAIRS], count=len(pairs))


@course_page(For.STAFF, "GET", "POST")
def upload(here: CourseVisit) -> HttpResponseBase:
    form = ExportForm(**here.visit.posted())
    if form.is_valid():
        with form.attempt() as given:
            return _filled(here, **given)
    return here.render("upload.html", form=form)


def _filled(here: CourseVisit, export: Any, column: str, anyway: bool) -> FileResponse:
    roster = (
        enrolling.read_roster(export.read(), export.name) if export else enrolling.stored_roster(here.course)
    )
    if roster is None:
        raise Refusal(_("This course has no roster yet. Add one on the page of its members."))
    made = Upload(_book(here), roster, column)
    if not anyway and (doubts := "\n".join(made.doubts())):
        raise Refusal(doubts, HTTPStatus.CONFLICT)
    return download(roster.filled(made.column, made.grades), f"upload-{roster.name}")


@course_page(For.STAFF, "POST")
def rejudge(here: CourseVisit) -> HttpResponse:
    count = setting.rejudge(here.homework, here.visit.user)
    return here.done("homework-grades", notice=_("Submissions to judge again: {n}.", n=count))


@course_page(For.TEACHERS, "POST")
def publish(here: CourseVisit) -> HttpResponse:
    homework, is_wanted = here.homework, here.visit.action != "withdraw"
    if is_wanted and here.attendee.now <= homework.results_come(Terms()):
        message = _("Grades can be published only after the deadline and any cut-off.")
        raise Refusal(message, HTTPStatus.CONFLICT)
    has_changed = Homework.objects.filter(pk=homework.pk, published=not is_wanted).update(published=is_wanted)
    if has_changed and is_wanted:
        telling.of_grades(homework)
    return here.done("homework-grades", notice=_("Saved."))
