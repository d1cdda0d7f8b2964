"""Finds a problem by the name in a student's file or a contest's log, however that name is spelled."""

from collections import defaultdict
from functools import cache
from pathlib import Path

from msgspec.structs import replace

from judge.config import Config
from judge.errors import UsageError, suggestion
from judge.model import Frozen, Problem
from judge.naming import JOINT, fold, squeeze, storable, tidy
from judge.packages import is_package, list_problems, load_problem
from judge.packages.paths import is_archive


class _Candidate(Frozen):
    name: str
    path: Path
    is_stray: bool  # it lies in the current folder, where most folders are not problems


class Catalogue:
    """Looks in `folder`, then in the current folder, in `problems/`, and among the bundled problems."""

    def __init__(self, config: Config, folder: Path | None = None) -> None:
        self._config = config
        self.load = cache(self._load)
        self._chosen: dict[str, _Candidate] = {}
        self._is_package = cache(_is_package)
        own = [path for path in _listing(folder) if path.is_dir() or is_archive(path)] if folder else []
        if folder and (not own or (_is_package(folder) and not any(map(_is_package, own)))):
            raise UsageError(f"{folder}: holds no problems; --problems takes the folder that they lie in")
        first = [_candidate(path) for path in own if is_archive(path) or _is_package(path)]
        self.own_names = [each.name for each in first]  # of the problems in `folder`
        candidates = [
            *first,
            *(_candidate(path, is_stray=True) for path in _listing(Path.cwd()) if path.is_dir()),
            *(_candidate(path) for path in list_problems().values()),
        ]
        self._listed = [each for each in candidates if not each.is_stray]
        self._by_spelling: dict[str, list[_Candidate]] = defaultdict(list)
        for candidate in candidates:
            self._by_spelling[squeeze(candidate.name)].append(candidate)

    def match(self, spelling: str) -> str | None:
        """The name of the problem that `spelling` refers to, if there is one."""
        found = self._find(spelling)
        return found.name if found else None

    def split(self, stem: str) -> tuple[str, str] | None:
        """Splits `STUDENT_PROBLEM`. Either name may contain `_`, so the longest known problem name wins."""
        if self.match(stem):
            return None
        for joint in JOINT.finditer(stem, 1):
            if problem := self.match(stem[joint.end() :]):
                return stem[: joint.start()], problem
        return None

    def choose(self, typed: str, folder: Path) -> str:
        """The name of a problem that was given by name, or by a path from `folder`. It then comes first."""
        path = folder / typed
        is_here = is_archive(path) or _is_package(path)
        if (name := self.match(typed)) and (not is_here or (self.own_names and folder == Path())):
            return name
        if not is_here:
            raise UsageError(self.unknown(typed))
        candidate = _candidate(path if path.name not in ("", "..") else path.resolve())
        if self._chosen.setdefault(squeeze(candidate.name), candidate) != candidate:
            raise UsageError(f"{path}: another of the problems has this name too; rename one")
        self._by_spelling[squeeze(candidate.name)] = [candidate]
        return candidate.name

    def unknown(self, spelling: str) -> str:
        """The message for a spelling that matches no problem."""
        names = [each.name for each in (*self._chosen.values(), *self._listed)]
        return f"no problem is named '{spelling}'.{suggestion(spelling, names)}"

    def is_problem(self, path: Path) -> bool:
        found = self._find(_candidate(path).name)
        return found is not None and found.path == path.resolve()

    def is_collection(self, path: Path) -> bool:
        """Whether `path` is a folder in which this catalogue looks for problems."""
        return path.resolve() in {each.path.parent for each in self._listed}

    def source(self, name: str) -> str:
        found = self._find(name)
        if found is None:
            raise UsageError(self.unknown(name))
        return str(found.path)

    def _load(self, name: str) -> Problem:
        return replace(load_problem(self.source(name), self._config), name=name)

    def _find(self, spelling: str) -> _Candidate | None:
        candidates = self._by_spelling.get(squeeze(spelling), [])
        problems = [each for each in candidates if not each.is_stray or self._is_package(each.path)]
        # The first folder with a match is used. If it has both `a-b` and `ab`, the closer spelling wins.
        rivals = [each for each in problems if each.path.parent == problems[0].path.parent]
        return min(
            rivals, key=lambda each: (each.name != spelling, fold(each.name) != fold(spelling)), default=None
        )


def _candidate(path: Path, *, is_stray: bool = False) -> _Candidate:
    return _Candidate(tidy(storable(path.stem if is_archive(path) else path.name)), path.resolve(), is_stray)


def _is_package(path: Path) -> bool:
    try:
        return path.is_dir() and is_package(path)
    except (OSError, UsageError):
        return False


def _listing(folder: Path) -> list[Path]:
    try:
        return sorted(path for path in folder.iterdir() if not path.name.startswith("."))
    except OSError as error:
        raise UsageError(f"{folder}: cannot be read: {error.strerror}") from error
