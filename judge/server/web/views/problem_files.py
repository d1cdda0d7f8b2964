"""A problem's editorial and attachments."""

from functools import lru_cache
from http import HTTPStatus

from django.http import FileResponse, Http404, HttpResponse
from msgspec.structs import replace

from judge.reports.statements.view import StatementView, statement_view
from judge.server.access import Viewer
from judge.server.models import Phase, Task
from judge.server.problems.editing import package_of
from judge.server.problems.packages import load_package
from judge.server.refusals import Refusal
from judge.server.text import gettext as _
from judge.server.text import language
from judge.server.web.pages import Visit, Who, page
from judge.server.web.views.problems import find_task, pdf_file


@page(Who.ANYONE)
def editorial(visit: Visit, name: str) -> HttpResponse:
    task = find_task(visit, name)
    package, obstacle = package_of(task), _why_locked(visit.viewer, task)
    found = None if obstacle else package.editorial(visit.query("language") or language())
    return visit.render(
        "editorial.html",
        task=task,
        obstacle=obstacle,
        view=found and _view(task.version.package_id, task.name, found.language),
        versions=list(dict.fromkeys(each.language for each in package.editorials)) if found else [],
    )


@page(Who.ANYONE)
def editorial_pdf(visit: Visit, name: str) -> HttpResponse:
    task = find_task(visit, name)
    if obstacle := _why_locked(visit.viewer, task):
        raise Refusal(obstacle, HTTPStatus.FORBIDDEN)
    return pdf_file(package_of(task).editorial(visit.query("language") or language()), f"{name}-editorial")


@page(Who.ANYONE)
def attachment(visit: Visit, name: str, file: str) -> FileResponse:
    return attachment_of(find_task(visit, name), file)


def attachment_of(task: Task, file: str) -> FileResponse:
    if (path := package_of(task).attachments.get(file)) is None:
        raise Http404
    return FileResponse(
        path.open("rb"),
        as_attachment=True,
        filename=file.rpartition("/")[2],
        content_type="application/octet-stream",
    )


@lru_cache(maxsize=256)
def _view(package_id: str, name: str, language: str) -> StatementView:
    package = load_package(package_id, name)
    return statement_view(replace(package, statements=package.editorials, samples=()), language)


def _why_locked(viewer: Viewer, task: Task) -> str:
    """Names another contest only if the viewer may know that it has the problem."""
    if viewer.sees_editorial(task):
        return ""
    if viewer.is_replaying:
        return _("The editorial opens when your virtual run ends.")
    if viewer.phase is Phase.RUNNING or (viewer.contest.start and not viewer.has_closed):
        return _("The editorial opens when the contest is over.")
    if viewer.frozen:
        return _("The editorial opens when the scoreboard is unfrozen.")
    if viewer.visitor.has_homework_on(task.problem_id):
        return _("The editorial is locked until your homework on this problem is due.")
    for contest in viewer.visitor.contests().filter(pk__in=viewer.visitor.locks_on(task.problem_id)):
        there = Viewer.of(viewer.visitor, contest)
        if there.participation and there.tasks().filter(problem=task.problem_id).exists():
            return _("The editorial is locked while you are taking part in {name}.", name=contest.name)
    return _("The editorial is locked while another contest is using this problem.")
