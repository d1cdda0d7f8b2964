"""Adding and arranging a contest's problems."""

import tempfile
from pathlib import Path
from typing import Any

from django.contrib import messages
from django.core.files.uploadedfile import UploadedFile
from django.http import HttpResponse

from judge.errors import UsageError
from judge.server.models import Change, Phase, Problem, changing
from judge.server.problems.editing import (
    add_problem,
    bundled_problems,
    package_of,
    warnings_about,
    why_no_hacks,
)
from judge.server.refusals import Refusal
from judge.server.text import gettext as _
from judge.server.web.organiser_forms import PackageForm, ProblemForm
from judge.server.web.pages import Visit, Who, page, with_status
from judge.server.web.statements import prepare_statements
from judge.server.web.templating import url
from judge.server.web.views.problems import find_problem


@page(Who.ORGANISERS, "GET", "POST")
def index(visit: Visit) -> HttpResponse:
    problems = list(visit.viewer.problems())
    bundled = bundled_problems()

    def add(given: dict[str, Any]) -> Problem:
        with tempfile.TemporaryDirectory(prefix="judge-upload-") as folder:
            path = _save(given["package"], Path(folder)) if given["package"] else bundled[given["bundled"]]
            try:
                return add_problem(visit.contest, path, name=given["name"] or None)
            except UsageError as error:
                raise Refusal(str(error).replace(f"{folder}/", "")) from None

    form = PackageForm(list(bundled), **visit.posted())
    if problem := form.attempt(add):
        if visit.viewer.phase is Phase.BEFORE:
            prepare_statements([problem])
        before = next((each for each in problems if each.pk == problem.pk), None)
        was_open = before is not None and before.open_to_hacks
        for warning in warnings_about(package_of(problem), was_open_to_hacks=was_open)[:5]:
            messages.warning(visit.request, warning[:300])
        if before is None:
            notice = _("Added {name}.", name=problem.name)
        elif before.version_id == problem.version_id:
            notice = _("{name} is unchanged.", name=problem.name)
        else:
            notice = _(
                "{name} has a new version. Rejudge it to apply that to earlier submissions.",
                name=problem.name,
            )
        return visit.done(url("organise-problems"), notice)
    return with_status(visit.render("organise/problems.html", problems=problems, form=form), form.refusal)


def _save(upload: "UploadedFile[bytes]", folder: Path) -> Path:
    """Saves the upload under its own name, which becomes the problem's name."""
    given = Path(str(upload.name))
    if given.suffix.lower() not in (".zip", ".kpp"):
        raise Refusal(_("A package is a .zip or .kpp file. Zip the problem's folder first."))
    path = folder / f"{given.stem[:50]}{given.suffix}"
    with path.open("wb") as file:
        file.writelines(upload.chunks())
    return path


@page(Who.ORGANISERS, "POST")
def edit(visit: Visit, name: str) -> HttpResponse:
    problem, given = find_problem(visit, name), ProblemForm(**visit.posted()).require()
    if given["open_to_hacks"] and (obstacle := why_no_hacks(package_of(problem))):
        raise Refusal(obstacle)
    with changing(visit.contest.pk) as changes:
        if visit.contest.problems.filter(label=given["label"]).exclude(pk=problem.pk).exists():
            raise Refusal(_("Another problem has the label {label}.", label=given["label"]))
        Problem.objects.filter(pk=problem.pk).update(**given)
        changes.add(Change.PROBLEM, problem.pk)
    return visit.done(url("organise-problems"), _("Saved."))
