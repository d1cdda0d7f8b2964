"""Takes a problem's package from a form."""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from django.contrib import messages
from django.core.files.uploadedfile import UploadedFile

from judge.server.models import Problem, Task
from judge.server.problems.editing import package_of, warnings_about
from judge.server.refusals import Refusal, as_refusal
from judge.server.text import gettext as _
from judge.server.web.pages import Visit


@contextmanager
def saved(upload: "UploadedFile[bytes]") -> Iterator[Path]:
    """The upload as a file of its own name. A fault of the package in the `with` block becomes a Refusal."""
    given = Path(str(upload.name))
    if given.suffix.lower() not in (".zip", ".kpp"):
        raise Refusal(_("A package is a .zip or .kpp file. Zip the problem's folder first."))
    with tempfile.TemporaryDirectory(prefix="judge-upload-") as folder:
        path = Path(folder, f"{given.stem[:50]}{given.suffix}")
        with path.open("wb") as file:
            file.writelines(upload.chunks())
        with as_refusal(without=f"{folder}/"):
            yield path


def report_upload(visit: Visit, task: Task, before: Task | None) -> str:
    """Shows the package's warnings, and returns the notice. `before` is the task as it was, if it was."""
    was_open = before is not None and before.open_to_hacks
    package = package_of(task)
    show_warnings(visit, package.folder, warnings_about(package, was_open_to_hacks=was_open))
    is_draft = task.problem.status == Problem.Status.DRAFT if task.contest.is_archive else not task.visible
    if before is None and is_draft:
        return _("Added {name} as a draft, which contestants do not see yet.", name=task.name)
    return notice_of_change(task, before)


def show_warnings(visit: Visit, folder: Path, warnings: Sequence[str]) -> None:
    """Leaves out where the server keeps the package, which would take up much of a notice's length."""
    for warning in warnings[:5]:
        messages.warning(visit.request, warning.replace(f"{folder.parent}/", "")[:300])


def notice_of_change(task: Task, before: Task | None) -> str:
    if before is None:
        return _("Added {name}.", name=task.name)
    if before.version_id == task.version_id:
        return _("{name} is unchanged.", name=task.name)
    return _("{name} has a new version. Rejudge it to apply that to earlier submissions.", name=task.name)
