"""Adding and arranging a contest's problems."""

import tempfile
from pathlib import Path
from typing import Any

from django.contrib import messages
from django.core.files.uploadedfile import UploadedFile
from django.http import HttpResponse

from judge.errors import UsageError
from judge.server.final_standings import guarding
from judge.server.models import Change, Phase, Problem, Task, changing
from judge.server.problems.editing import (
    add_problem,
    bundled_problems,
    link_problem,
    package_of,
    warnings_about,
    why_no_hacks,
)
from judge.server.problems.pinning import find_in, pin, versions_for
from judge.server.refusals import Refusal
from judge.server.text import gettext as _
from judge.server.web.organiser_forms import PackageForm, ProblemForm
from judge.server.web.pages import Visit, Who, page, with_status
from judge.server.web.previews import previewing, token_of
from judge.server.web.statements import prepare_statements
from judge.server.web.templating import url
from judge.server.web.views.problems import find_task

_SHOWN = 100


@page(Who.ORGANISERS, "GET", "POST")
@previewing
def index(visit: Visit) -> HttpResponse:
    bundled = bundled_problems()
    known = visit.viewer.tasks().values_list("pk", "version", "open_to_hacks") if visit.is_post else ()
    before = {pk: (version, is_open) for pk, version, is_open in known}

    def add(given: dict[str, Any]) -> Task:
        with (
            tempfile.TemporaryDirectory(prefix="judge-upload-") as folder,
            guarding(visit.contest, token_of(visit)),
        ):
            if given["existing"]:
                return link_problem(visit.contest, _existing(visit, given["existing"]))
            path = _save(given["package"], Path(folder)) if given["package"] else bundled[given["bundled"]]
            try:
                return add_problem(visit.contest, path, name=given["name"] or None)
            except UsageError as error:
                raise Refusal(str(error).replace(f"{folder}/", "")) from None

    form = PackageForm(list(bundled), **visit.posted())
    if task := form.attempt(add):
        if visit.viewer.phase is Phase.BEFORE:
            prepare_statements([task])
        old_version, was_open = before.get(task.pk, (None, False))
        for warning in warnings_about(package_of(task), was_open_to_hacks=was_open)[:5]:
            messages.warning(visit.request, warning[:300])
        if old_version is None:
            notice = _("Added {name}.", name=task.name)
        elif old_version == task.version_id:
            notice = _("{name} is unchanged.", name=task.name)
        else:
            notice = _(
                "{name} has a new version. Rejudge it to apply that to earlier submissions.",
                name=task.name,
            )
        return visit.done(url("organise-problems", visit.contest), notice)
    tasks, number = visit.viewer.tasks().select_related("problem"), min(visit.number("page") or 1, 1 << 20)
    first = (number - 1) * _SHOWN
    shown = list((tasks.reverse() if visit.contest.is_archive else tasks)[first : first + _SHOWN + 1])
    response = visit.render(
        "organise/problems.html",
        rows=[(each, ProblemForm(each)) for each in shown[:_SHOWN]],
        number=number,
        has_more=len(shown) > _SHOWN,
        form=form,
    )
    return with_status(response, form.refusal)


def _existing(visit: Visit, given: str) -> Problem:
    if problem := find_in(visit.visitor.problems(), given):
        return problem
    raise Refusal(_("The archive shows you no problem {name}.", name=given))


def _save(upload: "UploadedFile[bytes]", folder: Path) -> Path:
    """Saves the upload under its own name, which becomes the problem's name."""
    given = Path(str(upload.name))
    if given.suffix.lower() not in (".zip", ".kpp"):
        raise Refusal(_("A package is a .zip or .kpp file. Zip the problem's folder first."))
    path = folder / f"{given.stem[:50]}{given.suffix}"
    with path.open("wb") as file:
        file.writelines(upload.chunks())
    return path


@page(Who.ORGANISERS, "GET", "POST")
@previewing
def edit(visit: Visit, name: str) -> HttpResponse:
    task, contest = find_task(visit, name), visit.contest

    def save(given: dict[str, Any]) -> bool:
        fields = {name: given[name] for name in ("label", "ordinal", "visible", "open_to_hacks")}
        with guarding(contest, token_of(visit)), changing(contest.pk) as changes:
            if contest.tasks.filter(label=given["label"]).exclude(pk=task.pk).exists():
                raise Refusal(_("Another problem has the label {label}.", label=given["label"]))
            if given["version"].pk != task.version_id:
                pin(task, given["version"])
            if given["open_to_hacks"] and (obstacle := why_no_hacks(package_of(task))):
                raise Refusal(obstacle)
            is_draft = task.problem.status == Problem.Status.DRAFT
            if contest.is_archive and fields.pop("visible") == is_draft:
                status = Problem.Status.PUBLIC if is_draft else Problem.Status.DRAFT
                Problem.objects.filter(pk=task.problem_id).update(status=status)
            Task.objects.filter(pk=task.pk).update(**fields)
            changes.add(Change.TASK, task.pk)
        return True

    versions = [task.version] if contest.is_archive else versions_for(visit.visitor, task)
    form = ProblemForm(task, versions, **visit.posted())
    if form.attempt(save):
        return visit.done(url("organise-problems", contest), _("Saved."))
    return with_status(visit.render("organise/problem.html", task=task, form=form), form.refusal)
