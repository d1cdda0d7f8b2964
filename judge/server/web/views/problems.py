"""A problem's statement, and submitting to it."""

from django.contrib import messages
from django.db.models import Max, QuerySet
from django.http import Http404, HttpResponse
from msgspec.structs import replace

from judge.model import Markup, Statement, read_content
from judge.server.access import Viewer
from judge.server.judging import submitting
from judge.server.models import Submission, Task
from judge.server.problems.editing import package_of
from judge.server.problems.pinning import find_in
from judge.server.text import gettext as _
from judge.server.text import language
from judge.server.web.about_problem import about
from judge.server.web.forms import SubmitForm
from judge.server.web.listing import list_submissions
from judge.server.web.pages import Visit, Who, page
from judge.server.web.statements import statement_of
from judge.server.web.statistics import statistics_for
from judge.server.web.templating import url


def find_task(visit: Visit, name: str) -> Task:
    if task := visit.viewer.task(name):
        return task
    raise Http404


@page(Who.ANYONE)
def statement(visit: Visit, name: str) -> HttpResponse:
    viewer, task = visit.viewer, visit.viewer.task(name)
    if task is None:
        found = find_in(visit.visitor.problems(), name) if visit.contest.is_archive else None
        if found is None:
            raise Http404
        return visit.done(url("archive-problem", found.name))
    package = package_of(task)
    view, is_complete = statement_of(task, visit.query("language") or language())
    if not is_complete:
        messages.warning(
            visit.request,
            _("The samples' pictures and outputs are still being made. Reload the page in a moment."),
        )
    return visit.render(
        "statement.html",
        task=task,
        # Its origin would lead to the solutions on another site.
        package=package if viewer.sees_editorial(task) else replace(package, source=""),
        view=view,
        versions=list(dict.fromkeys(each.language for each in package.statements)),
        about=about(viewer, task),
        stats=statistics_for(viewer, task),
        own=viewer.user and list_submissions(viewer, _own_submissions(viewer, task), size=5),
        form=viewer.user and submit_form(visit, task),
        takes_trials=submitting.takes_trials(task),
    )


def _own_submissions(viewer: Viewer, task: Task) -> QuerySet[Submission]:
    if viewer.participation and viewer.participation.user_id is None:  # a team's are all of its members'
        return viewer.submissions(of=task).filter(viewer.own_filter())
    return viewer.submissions(by=viewer.user, of=task)


@page(Who.ANYONE)
def statement_pdf(visit: Visit, name: str) -> HttpResponse:
    return pdf_of(visit, find_task(visit, name))


def pdf_of(visit: Visit, task: Task) -> HttpResponse:
    return pdf_file(package_of(task).statement(visit.query("language") or language()), task.problem.name)


def pdf_file(found: Statement | None, name: str) -> HttpResponse:
    if found is None or found.markup is not Markup.PDF:
        raise Http404
    headers = {"Content-Disposition": f'attachment; filename="{name}.pdf"'}
    return HttpResponse(read_content(found.content), content_type="application/pdf", headers=headers)


@page(Who.USERS, "GET", "POST")
def submit(visit: Visit, name: str) -> HttpResponse:
    task = find_task(visit, name)
    form = submit_form(visit, task)
    if form.is_valid():
        with form.attempt() as given:
            submission = submitting.submit(
                visit.user,
                task,
                form.sources(),
                language=given["language"] or None,
                entry=form.entry(),
                viewer=visit.viewer,
                input=form.input_bytes() if visit.action == "trial" else None,
            )
            return visit.done(url("submission", submission.pk))
    return visit.render("submit.html", task=task, form=form, takes_trials=submitting.takes_trials(task))


def submit_form(visit: Visit, task: Task) -> SubmitForm:
    """Filled in from the user's submission that `?from=` names. Otherwise their last language is selected."""
    languages = submitting.allowed_languages(task.contest, task, package_of(task))
    own = Submission.objects.filter(user=visit.user)
    last_uses = own.values_list("language").annotate(last=Max("pk")).order_by("-last")
    recent = [id for id, _last in last_uses]
    form = SubmitForm(languages, recent, initial={"language": recent[0] if recent else ""}, **visit.posted())
    editable = Submission.objects.filter(visit.viewer.own_filter())
    if (pk := visit.number("from")) and (earlier := editable.filter(pk=pk).first()):
        form.start_from(earlier, visit.request.GET.get("file", ""))
    return form
