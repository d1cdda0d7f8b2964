"""Fills the archive from packages, and from folders of them."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Literal

from judge.errors import JudgeError, describe_error
from judge.model import Frozen
from judge.naming import storable
from judge.packages import problems_at
from judge.packages.formats import detect_format
from judge.packages.paths import is_archive, is_metadata
from judge.packages.plain import has_tests
from judge.server.access import Visitor
from judge.server.models import Contest, Problem, ProblemVersion
from judge.server.problems.editing import add_problem, describe, package_of
from judge.server.problems.search import is_indexed
from judge.server.tallies import catch_up_archive

# A plain problem may keep its tests in folders of these names, which are then no problems of their own.
_TEST_FOLDERS = {"cases", "data", "in", "input", "inputs", "sample", "samples", "secret", "test", "tests"}


class Imported(Frozen):
    path: str
    outcome: Literal["added", "updated", "unchanged", "failed"]
    name: str | None = None
    number: int | None = None
    public: bool = False  # false also while a contest keeps it out of the archive
    error: str = ""


def import_problems(paths: Iterable[Path], *, hidden: bool) -> Iterator[Imported]:
    """Adds each package, or each one in a folder, in turn. One that has a fault does not stop the rest."""
    archive, status = Contest.archive(), Problem.Status.DRAFT if hidden else Problem.Status.PUBLIC
    sources: dict[str, Path] = {}
    for path in (package for given in paths for package in _packages_in(given)):
        shown, name = storable(str(path)), path.stem if is_archive(path) else path.resolve().name
        if (earlier := sources.setdefault(name, path)).resolve() != path.resolve():
            cause = f"{shown}: {storable(str(earlier))} has the same name; rename one of them"
            yield Imported(shown, "failed", error=cause)
            continue
        newest = ProblemVersion.objects.order_by("pk").values_list("pk", flat=True).last() or 0
        try:
            task = add_problem(archive, path)
        except (JudgeError, OSError) as error:
            yield Imported(shown, "failed", error=storable(describe_error(error)))
            continue
        Problem.objects.filter(pk=task.problem_id).exclude(status=status).update(status=status)
        is_public = Visitor(None).problems().filter(pk=task.problem_id).exists()
        found = task.name, task.problem_id, is_public
        if task.version_id <= newest:
            yield Imported(shown, "unchanged", *found)
        else:
            yield Imported(shown, "added" if task.version.number == 1 else "updated", *found)
    catch_up_archive()


def _packages_in(path: Path) -> Iterator[Path]:
    """The path itself unless it is a folder of packages, so that loading it says what is wrong."""
    try:
        is_one = not path.is_dir() or ((format := detect_format(path)) and not format.holds_many)
        inner = [] if is_one else _inner_packages(path)
    except (JudgeError, OSError):
        inner = []
    for each in inner:
        yield from [each] if each.is_symlink() else _packages_in(each)
    if not inner:
        yield from problems_at(path)


def _inner_packages(folder: Path) -> list[Path]:
    entries = sorted(each for each in folder.iterdir() if each.name[0] != "." and not is_metadata(each.name))
    inner = [each for each in entries if each.is_dir() or is_archive(each) or detect_format(each)]
    if any(is_archive(each) or detect_format(each) for each in inner):
        return inner
    has_own_tests = any(each.suffix == ".in" or each.name.lower() in _TEST_FOLDERS for each in entries)
    return [] if has_own_tests and has_tests(folder) else inner


def index_upgraded_problems() -> None:
    """An upgrade cannot read the stored packages, so their problems are described at the next start."""
    for task in Contest.archive().tasks.exclude(is_indexed("problem")).select_related("version").iterator():
        try:
            describe(task, package_of(task))
        except (JudgeError, OSError):
            continue  # the problem's page will show the error
