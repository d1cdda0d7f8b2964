"""The setters' pages: uploading a problem to the archive, and looking after it there."""

from http import HTTPStatus

from django.http import HttpResponse

from judge.server.models import Problem
from judge.server.problems import setting
from judge.server.problems.editing import add_draft, add_problem
from judge.server.refusals import Refusal
from judge.server.text import gettext as _
from judge.server.web.archive_forms import SettersForm, UploadForm
from judge.server.web.pages import Visit, Who, page
from judge.server.web.paging import Paging
from judge.server.web.problem_rows import public_among, rows_of
from judge.server.web.templating import url
from judge.server.web.uploads import report_upload, saved
from judge.server.web.views.problems import find_task

_SHOWN = 50


@page(Who.USERS, "GET", "POST")
def index(visit: Visit) -> HttpResponse:
    """Their own problems, newest first. An administrator also finds everyone's drafts here."""
    visitor = visit.visitor
    if not visitor.may_upload_packages:
        raise Refusal(_("This is for setters. Ask an administrator to make you one."), HTTPStatus.FORBIDDEN)
    form = UploadForm(**visit.posted())
    if form.is_valid():
        with form.attempt() as given, saved(given["package"]) as path:
            task = add_draft(visitor, path, name=given["name"] or None)
            return visit.done(url("manage", task.name), report_upload(visit, task, None))
    own = Problem.objects.filter(pk__in=visitor.own_problems)
    if visitor.is_admin:
        own |= Problem.objects.filter(status=Problem.Status.DRAFT)
    paging = Paging(visit, _SHOWN)
    rows = rows_of(visitor, paging.cut(own.order_by("-pk")))
    return visit.render("setting.html", rows=rows, paging=paging, form=form)


@page(Who.USERS, "GET", "POST")
def manage(visit: Visit, name: str) -> HttpResponse:
    task, action = find_task(visit, name), visit.action
    if not visit.visitor.may_edit(task.problem_id):
        raise Refusal(_("This is for the problem's setters."), HTTPStatus.FORBIDDEN)
    here = url("manage", task.name)
    if action in ("publish", "withdraw"):
        setting.set_status(task, Problem.Status.PUBLIC if action == "publish" else Problem.Status.DRAFT)
        return visit.done(here, _("Saved."))
    if action == "delete":
        if visit.request.POST.get("confirm", "").strip().lower() != task.name.lower():
            raise Refusal(_("Type the problem's name, {name}, to delete it.", name=task.name))
        setting.delete_problem(task)
        return visit.done(url("archive"), _("Deleted {name}.", name=task.name))
    upload = UploadForm(**visit.posted(action == "replace"))
    if upload.is_valid():
        with upload.attempt() as given, saved(given["package"]) as path:
            replaced = add_problem(visit.contest, path, name=task.name)
            return visit.done(here, report_upload(visit, replaced, task))
    form = SettersForm(task, **visit.posted(action != "replace"))
    if form.is_valid():
        with form.attempt() as given:
            if not (visit.visitor.is_admin or visit.user in given["setters"]):
                raise Refusal(_("Keep your own name. Another setter or an administrator can take it off."))
            setting.configure(task, **given)
            return visit.done(here, _("Saved."))
    return visit.render(
        "manage.html",
        task=task,
        is_public=bool(public_among(visit.visitor, [task.problem_id])),
        obstacle=setting.why_not_deleted(task),
        upload=upload,
        form=form,
    )
