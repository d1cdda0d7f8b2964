"""Reads a class from a folder or zip. A file's path tells which student and problem it belongs to."""

import re
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path, PurePosixPath

from msgspec.structs import replace

from judge.classroom.old_roster import Roster, Unplaced
from judge.config import Config
from judge.errors import UsageError
from judge.naming import JOINT, squeeze, storable, tidy, usual_spellings
from judge.packages.archive import MAX_SUBMISSION_MIB, top_names, unpack
from judge.packages.catalogue import Catalogue
from judge.packages.paths import MAX_DEPTH, is_archive, is_metadata
from judge.records.batch import Entry, read_entry

MAX_FILES = 50_000
MEMORY_FOLDER = ".grading"  # in a folder of results
LAYOUTS = "STUDENT/PROBLEM.ext or STUDENT_PROBLEM.ext"


def read_folders(source: Path, catalogue: Catalogue, config: Config, *, out: Path) -> Roster:
    """Reads a folder or a zip. `out`, the folder of the results, may lie inside it."""
    if not source.is_dir() and not is_archive(source):
        cause = "not a folder or a zip file" if source.exists() else "no such file or folder"
        raise UsageError(f"{source}: {cause}")
    if _holds_submissions(out.resolve(), source.resolve(), config):
        raise UsageError(f"{out}: holds the students' files; give --out a folder of its own")
    placer = _Placer(catalogue, config, out.resolve())
    placer.place_class(source.resolve() if source.is_dir() else _unpack(source))
    usual = usual_spellings(placer.students)
    return Roster(
        students=tuple(sorted(set(usual.values()))),
        entries=tuple(replace(entry, who=usual[entry.who]) for entry in placer.entries),
        unplaced=tuple(replace(each, student=usual.get(each.student or "")) for each in placer.unplaced),
    )


def _holds_submissions(out: Path, source: Path, config: Config) -> bool:
    """The folder of results is not searched, so a student's work in it would be left out without a word."""
    is_new_inside = out.is_relative_to(source) and not (out / MEMORY_FOLDER).is_dir()
    return out == source or (is_new_inside and any(config.is_code(path.name) for path in out.rglob("*")))


def _unpack(archive: Path, max_mib: int | None = None) -> Path:
    return unpack(archive, keep_top_folder=True, strict_names=True, max_mib=max_mib)


def _name(path: Path) -> str:
    return tidy(storable(path.name))


def _stem(path: Path) -> str:
    return _name(path) if path.is_dir() else PurePosixPath(_name(path)).stem


def _without_last_word(path: Path) -> str:
    return squeeze(" ".join(JOINT.split(_stem(path))[:-1]))


class _Placer:
    """Places each file, which means finding its student and its problem.

    In the methods, `shown` is the path to show to the teacher, from the top of the class's folder.
    """

    def __init__(self, catalogue: Catalogue, config: Config, out: Path) -> None:
        self.students: list[str] = []
        self.entries: list[Entry] = []
        self.unplaced: list[Unplaced] = []
        self._catalogue = catalogue
        self._config = config
        self._out = out
        self._files_left = MAX_FILES

    def place_class(self, folder: Path, depth: int = 0) -> None:
        top = PurePosixPath()
        paths = [path for path in self._children(folder, top, None) if not self._set_aside(path)]
        wrapper = self._wrapper(paths) if depth < MAX_DEPTH else None
        numbered = self._numbered_students(paths)
        for path in paths:
            at = top / _name(path)
            if path == wrapper:
                self.place_class(path, depth + 1)
            elif path not in numbered and (named := self._split(_stem(path))):
                self.students.append(named[0])
                self._place_submission(path, at, *named)
            elif path.is_dir() or is_archive(path):
                self.students.append(_stem(path))
                self._place_student(path, at, _stem(path))
            elif self._catalogue.match(_stem(path)):
                self._refuse(at, f"it names no student; use {LAYOUTS}")
            else:
                _, joint, last_word = _stem(path).rpartition("_")
                self._refuse(
                    at, self._catalogue.unknown(last_word) if joint else f"it is not named {LAYOUTS}"
                )

    def _set_aside(self, path: Path) -> bool:
        """Whether this folder holds the teacher's problems or results, and not a student's work."""
        if self._catalogue.is_collection(path):
            return True
        if any(path.glob(f"{MEMORY_FOLDER}/")):
            reason = "it holds the results of a grading"
        elif self._catalogue.is_problem(path) and not self._holds_work(path):
            reason = "it is a problem, not a student's folder"
        else:
            return False
        self._refuse(PurePosixPath(_name(path)), reason)
        return True

    def _wrapper(self, paths: list[Path]) -> Path | None:
        """The single folder that holds the whole class, if there is one, as when a folder was zipped."""
        folders = [path for path in paths if path.is_dir()]
        files = [path for path in paths if path not in folders]
        if len(folders) != 1 or any(self._split(_stem(path)) or is_archive(path) for path in files):
            return None
        [folder] = folders
        # `homework_logo` may be a class, and `ann_logo` one student's program.
        is_program = self._split(_stem(folder)) and sum(map(self._may_be_work, folder.glob("*"))) < 2
        return None if is_program or self._holds_work(folder) else folder

    def _may_be_work(self, path: Path) -> bool:
        stems = map(_stem, chain([path], islice(path.rglob("*"), MAX_FILES)))
        return is_archive(path) or any(self._catalogue.match(stem) or self._split(stem) for stem in stems)

    def _numbered_students(self, paths: list[Path]) -> set[Path]:
        """Finds students' folders whose names end in a problem's name, such as `team 2` with a problem `2`.

        Such a folder holds work on another problem, or is named like a folder that does.
        """
        work = {path: self._problems_in(path) for path in paths if path.is_dir() or is_archive(path)}
        series = set()
        for path, problems in work.items():
            named = self._split(_stem(path))
            if problems - {named and named[1]}:
                series.add(_without_last_word(path))
        return {path for path, problems in work.items() if problems and _without_last_word(path) in series}

    def _problems_in(self, path: Path) -> set[str]:
        """The problems that the source files at the top of a folder or zip are named after."""
        try:
            names = {_name(each) for each in path.glob("*")} if path.is_dir() else top_names(path)
        except UsageError:
            return set()  # the error is reported when the file is placed
        stems = {PurePosixPath(name).stem for name in names if self._config.is_code(name)}
        return set(filter(None, map(self._catalogue.match, stems)))

    def _holds_work(self, folder: Path) -> bool:
        """Whether the folder is a student's. Sample inputs in it can make it look like a problem as well."""
        stems = [_stem(path) for path in folder.glob("*") if squeeze(_stem(path)) != squeeze(folder.name)]
        others = {squeeze(named[0]) for named in map(self._split, stems) if named} - {squeeze(folder.name)}
        if len(others) > 1:
            return False  # a class, in which someone left their name off a file
        return any(map(self._catalogue.match, stems))

    def _split(self, stem: str) -> tuple[str, str] | None:
        """Splits `STUDENT_PROBLEM`. Either name may contain `_`, so the longest known problem name wins."""
        if self._catalogue.match(stem):
            return None
        for joint in JOINT.finditer(stem, 1):
            if problem := self._catalogue.match(stem[joint.end() :]):
                return stem[: joint.start()], problem
        return None

    def _place_student(self, folder: Path, shown: PurePosixPath, student: str) -> None:
        if not folder.is_dir():
            try:
                folder = _unpack(folder, MAX_SUBMISSION_MIB)
            except UsageError as error:
                return self._refuse(shown, str(error).removeprefix(f"{folder}: "), student)
        if len(shown.parts) > MAX_DEPTH:
            return self._refuse(shown, f"folders nest more than {MAX_DEPTH} deep", student)
        paths = list(self._children(folder, shown, student))
        if not paths:
            self._refuse(shown, "this folder holds no submission", student)
        for path in paths:
            at = shown / _name(path)
            named = self._split(_stem(path))
            if problem := self._catalogue.match(_stem(path)):
                self._place_submission(path, at, student, problem)
            elif named and squeeze(named[0]) == squeeze(student):
                self._place_submission(path, at, student, named[1])
            elif path.is_dir():
                self._place_student(path, at, student)
            elif is_archive(path):
                self._refuse(
                    at, "a zip inside a student's folder must be named for a problem; unpack it", student
                )
            else:
                self._refuse(at, self._catalogue.unknown(_stem(path)), student)

    def _place_submission(self, path: Path, shown: PurePosixPath, student: str, name: str) -> None:
        self._catalogue.load(name)  # a fault of the problem stops the grading
        try:
            self.entries.append(read_entry(student, self._catalogue, name, path, str(shown), self._config))
        except UsageError as error:
            self._refuse(shown, _without_advice(str(error), path, shown), student)

    def _children(self, folder: Path, shown: PurePosixPath, student: str | None) -> Iterator[Path]:
        """Yields the folder's files and folders.

        Links are skipped, as one could lead to a classmate's work.
        """
        try:
            paths = sorted(folder.iterdir(), key=_name)
        except OSError as error:
            return self._refuse(shown, f"cannot be read: {error.strerror}", student)
        self._files_left -= len(paths)
        if self._files_left < 0:
            raise UsageError(
                f"{folder}: the class has more than {MAX_FILES:,} files; is this the right folder?"
            )
        for path in paths:
            if is_metadata(path.name) or path.name == "__pycache__" or path == self._out:
                continue
            if path.is_symlink():
                self._refuse(shown / _name(path), "it is a link; put a copy of the file here", student)
            elif path.name.startswith("."):
                self._refuse(shown / _name(path), "it is hidden", student)
            elif path.is_dir() or path.is_file():
                yield path
            else:
                self._refuse(shown / _name(path), "it is neither a file nor a folder", student)

    def _refuse(self, shown: PurePosixPath, reason: str, student: str | None = None) -> None:
        self.unplaced.append(Unplaced(str(shown), storable(reason).removesuffix("."), student))


def _without_advice(message: str, path: Path, shown: PurePosixPath) -> str:
    """Cuts an error down to its cause, because its advice is about the options of `judge run`."""
    cause = message.removeprefix(str(path)).removeprefix(str(shown)).lstrip(": ")
    return re.sub(r"^(?=is |has )", "it ", re.split(r"[;.] ", cause)[0])
