"""Setting homework, and doing it."""

from datetime import datetime
from fractions import Fraction
from functools import partial
from http import HTTPStatus

from django.db.models import QuerySet
from django.http import FileResponse, HttpResponse
from django.shortcuts import get_object_or_404

from judge.classroom.rules import Attempt, Terms, periods_late, scaled
from judge.model import Frozen, Problem, SubmissionResult, Verdict
from judge.reports.messages import translate_result
from judge.server import throttle
from judge.server.access.courses import shown_at_once
from judge.server.courses import setting, telling
from judge.server.courses.forms import AddProblemForm, HomeworkForm, PointsForm
from judge.server.courses.grades import grade_of
from judge.server.courses.pages import CourseVisit, For, course_page
from judge.server.judging import submitting
from judge.server.judging.availability import why_waiting
from judge.server.models import Homework, HomeworkProblem, Judgement, Remark, Submission
from judge.server.problems.editing import package_of
from judge.server.refusals import Refusal
from judge.server.text import gettext as _
from judge.server.text import language
from judge.server.web.description import description_html
from judge.server.web.forms import TextForm
from judge.server.web.statements import package_to_translate, statement_of
from judge.server.web.uploads import notice_of_change, show_warnings
from judge.server.web.views.problem_files import attachment_of
from judge.server.web.views.problems import pdf_of, submit_form
from judge.server.web.views.submissions import sources_file

_SHOWN = 50


class Line(Frozen):
    """A submission in a list."""

    submission: Submission
    problem: HomeworkProblem
    result: SubmissionResult | None  # as far as the reader may see it; None: it is being judged
    has_remarks: bool
    is_late: bool

    @property
    def score(self) -> Fraction | None:
        return _score_in_homework(self.problem, self.result)


def _score_in_homework(problem: HomeworkProblem, result: SubmissionResult | None) -> Fraction | None:
    if result is None or result.verdict is Verdict.JE:
        return None
    return scaled(Attempt("", problem.task.name, None, result.score, result.max_score), problem.worth)


def _is_late(homework: Homework, terms: Terms, when: datetime) -> bool:
    return periods_late(homework.policy, terms, Attempt("", "", when)) > 0


def lines_of(here: CourseVisit, submissions: QuerySet[Submission], terms: Terms) -> list[Line]:
    """The latest of these in this homework. `terms` are their author's."""
    problems = {each.task_id: each for each in here.homework.problems}
    latest = list(submissions.filter(task__in=problems).order_by("-pk")[:_SHOWN])
    results = {
        each.submission_id: each.result
        for each in Judgement.objects.filter(submission__in=latest, current=True)
    }
    remarked = set(Remark.objects.filter(submission__in=latest).values_list("submission", flat=True))
    lines = []
    for each in latest:
        problem, result = problems[each.task_id], results[each.pk]
        shown = result and here.attendee.result(problem, result)
        is_late = _is_late(here.homework, terms, each.received)
        lines.append(Line(each, problem, shown, each.pk in remarked, is_late))
    return lines


@course_page(For.TEACHERS, "GET", "POST")
def create(here: CourseVisit) -> HttpResponse:
    form = HomeworkForm(here.course, None, **here.visit.posted())
    if form.is_valid():
        with form.attempt() as given:
            throttle.ENTRIES.charge(here.visit.user)
            here.turn_to(pk=setting.create_homework(here.course, **given).pk)
            return here.done("homework-problems")
    return here.render("rules.html", form=form, may_delete=False)


@course_page(For.TEACHERS, "GET", "POST")
def rules(here: CourseVisit) -> HttpResponse:
    if here.visit.action == "delete":
        setting.delete_homework(here.homework)
        return here.done("course")
    form = HomeworkForm(here.course, here.homework, **here.visit.posted())
    if form.is_valid():
        Homework.objects.filter(pk=here.homework.pk).update(**form.cleaned_data)
        if form.cleaned_data["due"] != here.homework.due:
            telling.of_deadline(here.homework)
        return here.done("homework", notice=_("Saved."))
    return here.render("rules.html", form=form, may_delete=not setting.has_students_work(here.homework))


@course_page(For.TEACHERS, "GET", "POST")
def problems(here: CourseVisit) -> HttpResponse:
    homework, visit = here.homework, here.visit
    if name := visit.request.POST.get("remove"):
        here.problem(name).delete()  # its task and submissions stay, for when it is added again
        return here.done("homework-problems", notice=_("Saved."))
    adding = AddProblemForm(**visit.posted(visit.action != "points"))
    if adding.is_valid():
        before = {each.pk: each.task for each in homework.problems}
        with adding.attempt() as given:
            if given["existing"]:
                placed = setting.add_from_site(homework, visit.visitor, given["existing"])
            else:
                placed, package = setting.add_upload(homework, visit.user, given["package"])
                show_warnings(visit, package.folder, package.warnings)
            if given["points"]:
                homework.placed.filter(pk=placed.pk).update(points=given["points"])
            return here.done("homework-problems", notice=notice_of_change(placed.task, before.get(placed.pk)))
    weighing = PointsForm(homework.problems, **visit.posted(visit.action == "points"))
    if weighing.is_valid():
        for each in homework.problems:
            points = weighing.cleaned_data[f"problem-{each.task.name}"]
            homework.placed.filter(pk=each.pk).update(points=points)
        return here.done("homework-problems", notice=_("Saved."))
    counts = {each.pk: _count_tests(package_of(each.task)) for each in homework.problems}
    corrected = setting.corrected_in_archive(homework, visit.visitor)
    return here.render("problems.html", adding=adding, weighing=weighing, counts=counts, corrected=corrected)


def _count_tests(package: Problem) -> tuple[int, int]:
    """How many tests students see at once, and how many there are."""
    tests = package.tests()
    return len(shown_at_once(tests, are_unit_tests=package.unit_tests is not None)), len(tests)


@course_page(For.MEMBERS)
def overview(here: CourseVisit) -> HttpResponse:
    attendee, homework = here.attendee, here.homework
    own = None if attendee.is_staff or not attendee.sees_scores(homework) else attendee.enrolment
    terms = attendee.terms(homework)
    return here.render(
        "homework.html",
        description=description_html(homework.description),
        extension=terms.due,
        comment=terms.comment,
        grade=own and grade_of(homework, own),
        lines=lines_of(here, attendee.submissions().filter(user=here.visit.user), terms),
    )


@course_page(For.MEMBERS, "GET", "POST")
def statement(here: CourseVisit, name: str) -> HttpResponse:
    visit, attendee, homework, task = here.visit, here.attendee, here.homework, here.problem(name).task
    form = submit_form(visit, task)
    if form.is_valid():
        with form.attempt() as given:
            if not attendee.may_submit(homework):
                raise Refusal(_("The cut-off has passed, so this takes no more work."), HTTPStatus.FORBIDDEN)
            viewer, chosen = attendee.as_submitter(homework), given["language"]
            sent = submitting.submit(visit.user, task, form.sources(), language=chosen, viewer=viewer)
            return here.done("course-submission", sent.pk)
    package = package_of(task)
    view, _is_complete = statement_of(task, visit.query("language") or language())
    return here.render(
        "statement.html",
        task=task,
        package=package,
        view=view,
        versions=list(dict.fromkeys(each.language for each in package.statements)),
        form=form,
        submit_address=partial(here.url, "homework-problem", name),
        is_late=_is_late(homework, attendee.terms(homework), attendee.now),
    )


@course_page(For.MEMBERS)
def statement_pdf(here: CourseVisit, name: str) -> HttpResponse:
    return pdf_of(here.visit, here.problem(name).task)


@course_page(For.MEMBERS)
def attachment(here: CourseVisit, name: str, file: str) -> FileResponse:
    return attachment_of(here.problem(name).task, file)


def _find_submission(here: CourseVisit, pk: int) -> Submission:
    found = get_object_or_404(here.attendee.submissions().select_related("user", "task"), pk=pk)
    here.turn_to(contest=found.contest_id)
    return found


@course_page(For.MEMBERS, "GET", "POST")
def submission(here: CourseVisit, pk: int) -> HttpResponse:
    visit, attendee, sent = here.visit, here.attendee, _find_submission(here, pk)
    problem = here.problem(sent.task.name)
    author = here.course.enrolments.filter(user=sent.user).first()
    if visit.is_post:
        here.require(For.STAFF)
    if (unwanted := visit.request.POST.get("delete", "")).isdecimal() and len(unwanted) < 16:
        deletable = sent.remarks.all() if attendee.is_teacher else sent.remarks.filter(author=visit.user)
        get_object_or_404(deletable, pk=unwanted).delete()
        return here.done("course-submission", pk)
    form = TextForm(**visit.posted())
    if form.is_valid():
        sent.remarks.create(author=visit.user, text=form.cleaned_data["text"])
        if author and sent.user != visit.user:
            telling.of_remark(here.homework, sent)
        return here.done("course-submission", pk)
    judgement = sent.judgements.get(current=True)
    if result := judgement.result:
        result = translate_result(
            attendee.result(problem, result), language(), package_to_translate(problem.task)
        )
    waited_s = (attendee.now - judgement.queued).total_seconds()
    return visit.live(
        "coursework.html",
        None if result else min(max(waited_s / 5, 0.5), 5),
        **here.context,
        submission=sent,
        task=problem.task,
        author=author,
        result=result,
        score=_score_in_homework(problem, result),
        worth=problem.worth,
        obstacle=why_waiting(judgement),
        sources={} if visit.is_poll else sent.sources(),
        remarks=sent.remarks.select_related("author").order_by("pk"),
        form=form,
    )


@course_page(For.MEMBERS)
def source(here: CourseVisit, pk: int) -> FileResponse:
    return sources_file(_find_submission(here, pk))
