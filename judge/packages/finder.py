"""Finds a problem by path or by name, and loads it."""

import os
import re
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from judge.config import Config
from judge.errors import PackageError, UsageError, suggestion
from judge.folders import bundled_folder
from judge.model import Problem
from judge.naming import storable
from judge.packages.formats import PLAIN, PackageFormat, contains, detect_format, fps_files
from judge.packages.paths import checked_links, files_of, is_archive, require_followed
from judge.packages.samples import without_interactor_files, without_private_links
from judge.packages.tolerance import tolerance_doubts

# Each file of settings, with the names that a slip or Windows gives it. Other tools use all but the first
# of those names too, so the file must also contain a key of the format.
_MISNAMED = {
    "problem.yaml": (r"problem\.ya?ml(\.txt)?", ""),
    "task.yaml": (r"task\.ya?ml(\.txt)?", "^(time_limit|n_input)"),
    "init.yml": (r"init\.ya?ml(\.txt)?", "^(test_cases|archive)"),
    "problem.conf": (r"problem\.conf(\.txt)?", "^n_tests"),
}


def list_problems() -> dict[str, Path]:
    """The problems that can be given by name alone: those in ./problems, then the bundled ones."""
    found: dict[str, Path] = {}
    for collection in (Path("problems"), bundled_folder() / "problems"):
        for path in sorted(collection.iterdir()) if collection.is_dir() else ():
            if not path.name.startswith((".", "_")) and (path.is_dir() or is_archive(path)):
                found.setdefault(path.stem if is_archive(path) else path.name, path)
    return found


def find_problem(problem: str | os.PathLike[str]) -> Path:
    """The path of a package, given that path or the name of the problem."""
    path = Path(problem)
    exists = os.path.exists(path)  # noqa: PTH110 (Path.exists raises on an over-long name)
    if (exists and (is_archive(path) or is_package(path))) or split_choice(path)[1] is not None:
        return path
    # A student's folder or program is often named after the problem, so a known problem comes first.
    known = list_problems()
    name = os.fspath(problem)
    if named := known.get(name) or next(
        (known[each] for each in known if each.lower() == name.lower()), None
    ):
        return named
    if exists and path.is_dir():
        return path
    if exists:
        hint = (
            f"give its folder, {path.parent}"
            if path.suffix == ".yaml"
            else "the problem comes before the file"
        )
        raise UsageError(f"{path} is a file, but a problem is a folder, a zip or a name: {hint}.")
    raise UsageError(
        f"there is no problem or folder named '{name}'."
        + (suggestion(path.name, known) or " `judge list` shows the problems that you can name.")
    )


def split_choice(path: Path) -> tuple[Path, str | None]:
    """For `FILE#CHOICE`, which names one of a file's problems, the file and the choice. Else no choice."""
    text = str(path)
    for mark in re.finditer("#", text) if "#" in text and not os.path.exists(path) else ():  # noqa: PTH110
        file = Path(text[: mark.start()])
        if mark.start() and os.path.exists(file) and (is_archive(file) or fps_files(file)):  # noqa: PTH110
            return file, text[mark.end() :]
    return path, None


def problems_at(path: Path) -> list[Path]:
    """The path of each problem of a package: `FILE#1`, `FILE#2` and so on, or just `path`.

    A package that cannot be read gives just `path`, and loading that reports why.
    """
    with suppress(UsageError, OSError):
        folder = path
        if is_archive(path):
            from judge.packages.archive import top_names, unpack

            if not any(name.lower().endswith(".xml") and name != "problem.xml" for name in top_names(path)):
                return [path]
            folder = unpack(path)
        if (format := detect_format(folder)) and format.holds_many:
            from judge.packages.fps.items import list_items

            if (count := len(list_items(folder))) > 1:
                return [Path(f"{path}#{number}") for number in range(1, count + 1)]
    return [path]


def is_package(path: Path) -> bool:
    """Whether the path looks like a problem in some format. It may still have faults."""
    from judge.packages.plain import has_tests

    return detect_format(path) is not None or (path.is_dir() and has_tests(path))


def load_problem(problem: str | os.PathLike[str], config: Config, *, needs_answers: bool = True) -> Problem:
    """Loads a problem by path or name, without reading its test data. Raises PackageError.

    Without `needs_answers`, the problem may have `unanswered` inputs, and it may have no tests.
    """
    try:
        given = find_problem(problem)
        path, choice = split_choice(given)
    except OSError as error:
        raise PackageError(f"{error.filename or problem}: {error.strerror}") from None
    folder, shown = path, path
    if is_archive(path):
        from judge.packages.archive import unpack

        folder = unpack(path)

    def as_given(message: str) -> str:
        """Shows the path that the user gave, in place of the folder that a zip was unpacked into."""
        return message.replace(str(folder.resolve()), str(shown))

    try:
        format = detect_format(folder.resolve()) or PLAIN
        if format.holds_many:
            from judge.packages.fps.items import take_out

            file_name = path.name if path.is_dir() and path.name else path.resolve().stem
            folder, shown = take_out(folder.resolve(), choice, file_name), given
            format = detect_format(folder.resolve()) or PLAIN
        elif choice is not None:
            raise PackageError(f"{path}: holds one problem, so give it without #{choice}")
        loaded = _load(folder.resolve(), format, config)
        if needs_answers:
            _require_tests(loaded)
    except OSError as error:
        raise PackageError(f"{error.filename or path}: {error.strerror}") from None
    except PackageError as error:
        raise PackageError(map(as_given, error.faults)) from None
    name = storable(path.stem if is_archive(path) and not format.holds_many else loaded.name)
    loaded = without_interactor_files(loaded)
    warnings = dict.fromkeys((*loaded.warnings, *tolerance_doubts(loaded)))
    return replace(loaded, name=name, warnings=tuple(map(as_given, warnings)))


def _load(folder: Path, format: PackageFormat, config: Config) -> Problem:
    _refuse_misnamed_settings(folder)
    # A plain folder may be a whole project. Its loader checks the links that it meets further down.
    with checked_links(folder, deep=format is not PLAIN) as survey:
        problem = format.load(folder, config)
        if survey.barred:
            require_followed(*files_of(problem))
    return without_private_links(replace(problem, warnings=(*survey.warnings, *problem.warnings)))


def _require_tests(problem: Problem) -> None:
    if problem.unanswered:
        from judge.packages.plain import no_answer

        raise PackageError(
            no_answer(each.input) for each in problem.unanswered if isinstance(each.input, Path)
        )
    if not problem.tests():
        raise PackageError(f"{problem.folder}: the problem has no tests: add one, such as samples/1.in")


def _refuse_misnamed_settings(folder: Path) -> None:
    """Were `problem.yml` ignored, the tests would be judged without its limits and checker."""
    if not any(os.path.lexists(folder / marker) for marker in (*_MISNAMED, "problem.xml", "info.toml")):
        listing = "\n".join(path.name for path in folder.glob("*"))
        for name, (pattern, key) in _MISNAMED.items():
            found = re.search(f"^{pattern}$", listing, re.IGNORECASE | re.MULTILINE)
            if found and contains(folder / found[0], key):
                raise PackageError(f"{folder / found[0]}: rename this to {name}")
