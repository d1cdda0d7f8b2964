"""The list of courses, and a course's own pages."""

from http import HTTPStatus

from django.contrib import messages
from django.forms import model_to_dict
from django.http import FileResponse, HttpResponse
from django.shortcuts import get_object_or_404

from judge import spreadsheet
from judge.server.access.courses import courses_of, may_make_courses
from judge.server.courses import enrolling
from judge.server.courses.forms import CourseForm, JoinForm, NewCourseForm, RosterForm, StaffForm
from judge.server.courses.grades import grade_of, students_of
from judge.server.courses.pages import CourseVisit, For, course_page, download
from judge.server.models import Course, Enrolment
from judge.server.refusals import Refusal
from judge.server.text import gettext as _
from judge.server.web.description import description_html
from judge.server.web.pages import Visit, Who, page
from judge.server.web.templating import url


@page(Who.ANYONE, "GET", "POST")
def index(visit: Visit) -> HttpResponse:
    if visit.is_post:
        visit.require_user()
    is_joining = "code" in visit.request.POST
    joining = JoinForm(initial={"code": visit.query("code")}, **visit.posted(is_joining))
    if joining.is_valid():
        with joining.attempt() as given:
            course = enrolling.join(visit.user, given["code"])
            return visit.done(url("course", course.pk), _("You have joined {name}.", name=course.name))
    making = NewCourseForm(**visit.posted(not is_joining))
    if making.is_valid():
        with making.attempt() as given:
            if not may_make_courses(visit.visitor):
                message = _("On this site, only an administrator can make a course.")
                raise Refusal(message, HTTPStatus.FORBIDDEN)
            return visit.done(url("course", enrolling.create_course(visit.user, **given).pk))
    user = visit.visitor.user
    return visit.render(
        "courses/index.html",
        courses=list(courses_of(visit.visitor).defer("description").order_by("-pk")),
        roles=dict(user.enrolments.values_list("course", "role")) if user else {},
        joining=joining,
        making=making,
        may_make=may_make_courses(visit.visitor),
    )


@course_page(For.MEMBERS)
def home(here: CourseVisit) -> HttpResponse:
    attendee, rows = here.attendee, []
    for each in attendee.homework():
        own = None if attendee.is_staff or not attendee.sees_scores(each) else attendee.enrolment
        sent = attendee.submissions().filter(contest=each.contest_id).values("task").distinct().count()
        grade = own and grade_of(each, own)
        rows.append((each, attendee.terms(each).due or each.due, sent, grade))
    return here.render(
        "course.html",
        rows=rows,
        description=description_html(here.course.description),
        staff=_staff(here.course),
        code=attendee.is_staff and here.course.code and enrolling.spelled(here.course.code),
    )


@course_page(For.TEACHERS, "GET", "POST")
def settings(here: CourseVisit) -> HttpResponse:
    course, stored = here.course, Course.objects.filter(pk=here.course.pk)
    if here.visit.action in ("new-code", "no-code"):
        stored.update(code=enrolling.new_code() if here.visit.action == "new-code" else None)
        return here.done("course-settings", notice=_("Saved."))
    if here.visit.action == "delete":
        if course.homework.exists():
            raise Refusal(_("A course that has homework cannot be deleted."), HTTPStatus.CONFLICT)
        stored.delete()
        return here.visit.done(url("courses"))
    form = CourseForm(initial=model_to_dict(course), **here.visit.posted())
    if form.is_valid():
        stored.update(**form.cleaned_data)
        return here.done("course", notice=_("Saved."))
    return here.render("settings.html", form=form, code=course.code and enrolling.spelled(course.code))


@course_page(For.STAFF, "GET", "POST")
def people(here: CourseVisit) -> HttpResponse:
    course, visit = here.course, here.visit
    if visit.is_post:
        here.require(For.TEACHERS)
    staffing = StaffForm(**visit.posted(visit.action == "staff"))
    if staffing.is_valid():
        with staffing.attempt() as given:
            enrolling.add_staff(course, **given)
            return here.done("course-people", notice=_("Saved."))
    listing = RosterForm(**visit.posted(visit.action != "staff"))
    if listing.is_valid():
        with listing.attempt() as given:
            new, kept = enrolling.import_roster(course, given["roster"].read(), given["roster"].name)
            if kept:
                messages.warning(visit.request, _("Rows kept although this roster lacks them: {n}.", n=kept))
            return here.done("course-people", notice=_("The roster is saved. New rows: {n}.", n=new))
    students = students_of(course)
    return here.render(
        "people.html",
        staff=_staff(course),
        students=students,
        has_free_rows=any(each.user_id is None for each in students),
        has_roster=any(each.roster_id for each in students),
        spelled=enrolling.spelled,
        staffing=staffing,
        listing=listing,
    )


@course_page(For.TEACHERS, "GET", "POST")
def person(here: CourseVisit, pk: int) -> HttpResponse:
    enrolment = get_object_or_404(here.course.enrolments, pk=pk)
    free = {str(each.pk): each for each in students_of(here.course) if each.user_id is None}
    if not here.visit.is_post:
        is_unlisted = enrolment.role == Enrolment.Role.STUDENT and not enrolment.roster_id
        return here.render("person.html", person=enrolment, free=list(free.values()) if is_unlisted else [])
    if here.visit.action == "remove":
        enrolling.remove(enrolment)
        if enrolment.user == here.visit.user:
            return here.visit.done(url("courses"))
    else:
        enrolling.link(enrolment, free.get(here.visit.chosen("row")))
    return here.done("course-people", notice=_("Saved."))


@course_page(For.TEACHERS)
def codes(here: CourseVisit) -> FileResponse:
    """For a mail merge: each free row of the roster, with its personal code."""
    rows = [["name", "id", "email", "code", "link"]]
    for each in students_of(here.course):
        if each.code:
            code, mail = enrolling.spelled(each.code), next((id for id in each.roster_ids if "@" in id), "")
            link = here.visit.request.build_absolute_uri(url("courses", code=code))
            rows.append([each.name, each.roster_id, mail, code, link])
    return download(spreadsheet.write(rows), "codes.csv")


@course_page(For.MEMBERS, "POST")
def leave(here: CourseVisit) -> HttpResponse:
    attendee = here.attendee
    if own := attendee.enrolment:
        if not attendee.is_staff and (own.roster_id or own.terms.exists() or attendee.submissions().exists()):
            raise Refusal(
                _("You are in the gradebook, so only a teacher can remove you."), HTTPStatus.CONFLICT
            )
        enrolling.remove(own)
    return here.visit.done(url("courses"))


def _staff(course: Course) -> list[Enrolment]:
    found = course.enrolments.exclude(role=Enrolment.Role.STUDENT)
    return list(found.select_related("user").order_by("-role", "pk"))
