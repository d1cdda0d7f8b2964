"""Finds a problem by path or by name, and tells which format it is in."""

import codecs
import os
import re
from importlib import import_module
from pathlib import Path

from msgspec.structs import replace

from judge.config import Config
from judge.errors import PackageError, UsageError, suggestion
from judge.folders import bundled_folder
from judge.model import Problem
from judge.naming import storable
from judge.packages.paths import is_archive

_ICPC_FOLDERS = (
    "data/secret",
    "data/sample",
    "problem_statement",
    "submissions",
    "input_validators",
    "input_format_validators",
)
_ICPC_KEY = re.compile(rb"^(?:problem_format_version|validation|limits|uuid) *:", re.MULTILINE)
_NATIVE_KEY = re.compile(
    rb"^(?:(?:title|time_limits?|memory_limit|output_limit|checker|tolerance|ignore_case|validator|generator"
    rb"|visualiser|solutions|main_solution|scores|constraints|tests|points|groups|unjudged_samples|interactor"
    rb"|passes|input_file|output_file|accepts_text|output_only|include|open_to_hacks) *:"
    rb"|scoring *: *(?:each|all))",
    re.MULTILINE,
)
_MISNAMED_YAML = re.compile(r"problem\.ya?ml(\.txt)?", re.IGNORECASE)


def list_problems() -> dict[str, Path]:
    """The problems that can be named: those in ./problems, then the bundled ones."""
    found: dict[str, Path] = {}
    for collection in (Path("problems"), bundled_folder() / "problems"):
        for path in sorted(collection.iterdir()) if collection.is_dir() else ():
            if not path.name.startswith((".", "_")) and (path.is_dir() or is_archive(path)):
                found.setdefault(path.stem if is_archive(path) else path.name, path)
    return found


def find_problem(problem: str | os.PathLike[str]) -> Path:
    """The folder or archive that `problem` is the path or the name of."""
    path = Path(problem)
    exists = os.path.exists(path)  # noqa: PTH110 (Path.exists raises on an over-long name)
    if exists and (is_archive(path) or (path.is_dir() and is_package(path))):
        return path
    # A student's folder or program is often named after the problem, and must not hide it.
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
        + (suggestion(path.name, known) or " `judge list` shows the problems at hand.")
    )


def is_package(folder: Path) -> bool:
    """Whether the folder has the marks of a problem in some format. It may still have faults."""
    from judge.packages.plain import has_tests

    return _marked_format(folder) is not None or has_tests(folder)


def load_problem(problem: str | os.PathLike[str], config: Config) -> Problem:
    """Reads no test data. Raises PackageError with every fault found."""
    try:
        folder = path = find_problem(problem)
    except OSError as error:
        raise PackageError(f"{error.filename or problem}: {error.strerror}") from None
    if is_archive(path):
        from judge.packages.archive import unpack

        folder = unpack(path)

    def as_given(message: str) -> str:
        """Names files as the user does, and not by where an archive was unpacked."""
        return message.replace(str(folder.resolve()), str(path))

    try:
        _refuse_misnamed_yaml(folder.resolve())
        loader = import_module(f"judge.packages.{_marked_format(folder) or 'plain'}")
        loaded: Problem = loader.load(folder.resolve(), config)
    except OSError as error:
        raise PackageError(f"{error.filename or path}: {error.strerror}") from None
    except PackageError as error:
        raise PackageError(map(as_given, error.faults)) from None
    name = storable(path.stem if is_archive(path) else loaded.name)
    return replace(loaded, name=name, warnings=tuple(map(as_given, loaded.warnings)))


def _refuse_misnamed_yaml(folder: Path) -> None:
    """Otherwise the tests would be judged without its limits and checker."""
    if not any((folder / marker).exists() for marker in ("problem.yaml", "problem.xml", "info.toml")):
        for path in folder.iterdir():
            if _MISNAMED_YAML.fullmatch(path.name):
                raise PackageError(f"{path}: rename this to problem.yaml")


def _marked_format(folder: Path) -> str | None:
    """The name of the loader's module, unless the folder has no format's marker."""

    def has(*names: str) -> bool:
        return any((folder / name).exists() for name in names)

    if (folder / "problem.yaml").is_file():
        with (folder / "problem.yaml").open("rb") as file:
            text = file.read(1 << 16).removeprefix(codecs.BOM_UTF8)
        icpc_signs = bool(_ICPC_KEY.search(text)) + has(*_ICPC_FOLDERS)
        if icpc_signs and re.search(rb"(?m)^name *:", text):  # alone, it may be a slip for `title`
            return "icpc"
        return "icpc" if icpc_signs > bool(_NATIVE_KEY.search(text)) else "native"
    if has("problem.xml"):
        return "polygon"
    if has("info.toml"):
        return "library_checker"
    if has("init.yml", "task.yaml", "gen/GEN"):
        return "unsupported"
    return "icpc" if has("domjudge-problem.ini", "data/secret") else None
