"""Adding and arranging a contest's problems."""

from typing import Any

from django.http import HttpResponse

from judge.server.final_standings import guarding
from judge.server.models import Change, Phase, Problem, ProblemVersion, Task, changing
from judge.server.problems.editing import (
    add_problem,
    bundled_problems,
    link_problem,
    package_of,
    why_no_hacks,
)
from judge.server.problems.pinning import pin, require_problem, unlink, versions_for
from judge.server.refusals import Refusal, as_refusal
from judge.server.text import gettext as _
from judge.server.web.organiser_forms import PackageForm, ProblemForm
from judge.server.web.pages import Visit, Who, page
from judge.server.web.paging import Paging
from judge.server.web.previews import previewing, token_of
from judge.server.web.problem_rows import public_among
from judge.server.web.statements import prepare_statements
from judge.server.web.templating import url
from judge.server.web.uploads import report_upload, saved
from judge.server.web.views.problems import find_task

_SHOWN = 100


@page(Who.ORGANISERS, "GET", "POST")
@previewing
def index(visit: Visit) -> HttpResponse:
    form = PackageForm(**visit.posted())
    if form.is_valid():
        before = visit.viewer.tasks().select_related(None).in_bulk()
        with form.attempt() as given:
            with guarding(visit.contest, token_of(visit)):
                task = _add(visit, given)
            if visit.viewer.phase is Phase.BEFORE:
                prepare_statements([task])
            notice = report_upload(visit, task, before.get(task.pk))
            return visit.done(url("organise-problems", visit.contest), notice)
    tasks, paging = visit.viewer.tasks().select_related("problem"), Paging(visit, _SHOWN)
    shown = paging.cut(tasks.reverse() if visit.contest.is_archive else tasks)
    rows = [(each, ProblemForm(each)) for each in shown]
    public = public_among(visit.visitor, [each.problem_id for each in shown])
    return visit.render("organise/problems.html", rows=rows, public=public, paging=paging, form=form)


def _add(visit: Visit, given: dict[str, Any]) -> Task:
    contest, name = visit.contest, given["name"] or None
    if given["existing"]:
        return link_problem(contest, require_problem(visit.visitor, given["existing"]))
    if given["bundled"]:
        with as_refusal():
            return add_problem(contest, bundled_problems()[given["bundled"]], name=name)
    with saved(given["package"]) as path:  # before the start, no contestant sees it anyway
        return add_problem(contest, path, name=name, visible=visit.viewer.phase is Phase.BEFORE)


@page(Who.ORGANISERS, "GET", "POST")
@previewing
def edit(visit: Visit, name: str) -> HttpResponse:
    task, contest = find_task(visit, name), visit.contest
    if "remove" in visit.request.POST:
        with guarding(contest, token_of(visit)):
            unlink(task)
        return visit.done(url("organise-problems", contest), _("Saved."))
    versions = [task.version] if contest.is_archive else versions_for(visit.visitor, task)
    form = ProblemForm(task, versions, **visit.posted())
    if form.is_valid():
        with form.attempt() as given:
            with guarding(contest, token_of(visit)):
                _arrange(task, **given)
            return visit.done(url("organise-problems", contest), _("Saved."))
    return visit.render("organise/problem.html", task=task, form=form)


def _arrange(task: Task, version: ProblemVersion, **fields: Any) -> None:
    with changing(task.contest_id) as changes:
        if changes.contest.tasks.filter(label=fields["label"]).exclude(pk=task.pk).exists():
            raise Refusal(_("Another problem has the label {label}.", label=fields["label"]))
        if version.pk != task.version_id:
            pin(task, version)
        if fields["open_to_hacks"] and (obstacle := why_no_hacks(package_of(task))):
            raise Refusal(obstacle)
        is_draft = task.problem.status == Problem.Status.DRAFT
        if changes.contest.is_archive and fields.pop("visible") == is_draft:
            status = Problem.Status.PUBLIC if is_draft else Problem.Status.DRAFT
            Problem.objects.filter(pk=task.problem_id).update(status=status)
        Task.objects.filter(pk=task.pk).update(**fields)
        changes.add(Change.TASK, task.pk)
