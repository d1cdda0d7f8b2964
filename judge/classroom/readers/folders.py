"""Reads a class whose files the teacher or the students named. A file's path tells whose it is."""

from collections import defaultdict
from itertools import chain, islice
from pathlib import Path, PurePosixPath

from msgspec.structs import replace

from judge.classroom.download import MAX_FILES, Context, Download, HandIn, Sender, Unplaced, name_of, stem_of
from judge.classroom.readers.sections import find_sections, is_part
from judge.errors import UsageError
from judge.naming import JOINT, fold, squeeze, usual_spellings
from judge.packages.archive import top_names
from judge.packages.paths import MAX_DEPTH, is_archive

MEMORY_FOLDER = ".grading"  # in a folder of results
LAYOUTS = "STUDENT/PROBLEM.ext or STUDENT_PROBLEM.ext"


def read(context: Context, folder: Path) -> Download:
    reader = _Reader(context)
    reader.read_class(folder, PurePosixPath())
    usual = usual_spellings(student for student, _, _ in reader.found)
    sections = defaultdict(set)
    for student, section, _ in reader.found:
        sections[usual[student]].add(section)
    hand_ins = []
    for student, section, hand_in in reader.found:
        name = usual[student]
        # One name in two sections may well be two people.
        if len(sections[name]) > 1:
            sender = Sender(name, platform_id=f"{section}/{name}".lstrip("/"))
        else:
            sender = Sender(name, ids=(name,))
        hand_ins.append(replace(hand_in, senders=(sender,)))
    return Download(hand_ins)


def _without_last_word(path: Path) -> str:
    return squeeze(" ".join(JOINT.split(stem_of(path))[:-1]))


class _Reader:
    """In the methods, `shown` is the path to show to the teacher, from the top of the class's folder."""

    def __init__(self, context: Context) -> None:
        self.found: list[tuple[str, str, HandIn]] = []  # each with its student's name and section
        self._context, self._catalogue, self._config = context, context.catalogue, context.config

    def read_class(self, folder: Path, shown: PurePosixPath, depth: int = 0) -> None:
        children = self._context.children(folder, shown, self._context.strays)
        paths = [path for path in children if not self._set_aside(path, shown / name_of(path))]
        wrapper, sections = None, set()
        if depth < MAX_DEPTH and not (wrapper := self._wrapper(paths)):
            sections = find_sections(self._context, [path for path in paths if path.is_dir()])
        numbered = self._numbered_students(paths)
        for path in paths:
            at, stem = shown / name_of(path), stem_of(path)
            if path == wrapper:
                self.read_class(path, shown, depth + 1)
            elif path in sections:
                self._context.warnings.append(f"{at} is read as a folder of several students, and not as one")
                self.read_class(path, at, depth + 1)
            elif path not in numbered and (named := self._catalogue.split(stem)):
                self._add(named[0], path, at, named[1])
            elif path.is_dir() or is_archive(path):
                self._add(stem, path, at)
            elif self._catalogue.match(stem):
                self._refuse(at, f"it names no student; use {LAYOUTS}")
            elif self._context.only_problem and self._config.is_code(path.name):
                self._add(stem, path, at, self._context.only_problem)
            else:
                _, joint, last_word = stem.rpartition("_")
                self._refuse(
                    at, self._catalogue.unknown(last_word) if joint else f"it is not named {LAYOUTS}"
                )

    def _add(self, student: str, path: Path, shown: PurePosixPath, problem: str | None = None) -> None:
        section = "/".join(name for name in shown.parent.parts if not is_part(name))
        self.found.append(
            (student, section, HandIn(senders=(), path=path, shown=str(shown), problem=problem))
        )

    def _set_aside(self, path: Path, shown: PurePosixPath) -> bool:
        """Whether this folder holds the teacher's problems or results, and not a student's work."""
        if self._catalogue.is_collection(path):
            return True
        if any(path.glob(f"{MEMORY_FOLDER}/")):
            reason = "it holds the results of a grading"
        elif self._catalogue.is_problem(path) and not self._holds_work(path):
            reason = "it is a problem, not a student's folder"
        else:
            return False
        self._refuse(shown, reason)
        return True

    def _wrapper(self, paths: list[Path]) -> Path | None:
        """The single folder that holds the whole class, if there is one, as when a folder was zipped."""
        folders = [path for path in paths if path.is_dir()]
        files = [path for path in paths if path not in folders]
        if len(folders) != 1 or any(
            self._catalogue.split(stem_of(path)) or is_archive(path) for path in files
        ):
            return None
        [folder] = folders
        # `homework_logo` may be a class, and `ann_logo` one student's program.
        is_program = (
            self._catalogue.split(stem_of(folder)) and sum(map(self._may_be_work, folder.glob("*"))) < 2
        )
        return None if is_program or self._holds_work(folder) else folder

    def _may_be_work(self, path: Path) -> bool:
        stems = map(stem_of, chain([path], islice(path.rglob("*"), MAX_FILES)))
        return is_archive(path) or any(
            self._catalogue.match(stem) or self._catalogue.split(stem) for stem in stems
        )

    def _numbered_students(self, paths: list[Path]) -> set[Path]:
        """Finds students' folders whose names end in a problem's name, such as `team 2` with a problem `2`.

        Such a folder holds work on another problem, or is named like a folder that does.
        """
        work = {path: self._problems_in(path) for path in paths if path.is_dir() or is_archive(path)}
        series = set()
        for path, problems in work.items():
            named = self._catalogue.split(stem_of(path))
            if problems - {named and named[1]}:
                series.add(_without_last_word(path))
        return {path for path, problems in work.items() if problems and _without_last_word(path) in series}

    def _problems_in(self, path: Path) -> set[str]:
        """The problems that the source files at the top of a folder or zip are named after."""
        try:
            names = {name_of(each) for each in path.glob("*")} if path.is_dir() else top_names(path)
        except UsageError:
            return set()  # the error is reported when the file is placed
        stems = {PurePosixPath(name).stem for name in names if self._config.is_code(name)}
        return set(filter(None, map(self._catalogue.match, stems)))

    def _holds_work(self, folder: Path) -> bool:
        """Whether the folder is a student's. Sample inputs in it can make it look like a problem as well."""
        stems = [stem_of(path) for path in folder.glob("*") if squeeze(stem_of(path)) != squeeze(folder.name)]
        others = {squeeze(named[0]) for named in map(self._catalogue.split, stems) if named} - {
            squeeze(folder.name)
        }
        if len(others) > 1:
            return False  # a class, in which someone left their name off a file
        if self._context.only_problem and not others:
            sources = [fold(path.stem) for path in folder.glob("*") if self._config.is_code(path.name)]
            if len(sources) == 1 or "main" in sources:
                return True
        return any(map(self._catalogue.match, stems))

    def _refuse(self, shown: PurePosixPath, reason: str) -> None:
        self._context.strays.append(Unplaced(str(shown), reason.removesuffix(".")))
