"""What a reader finds in a class's download, and the tools that all readers share."""

import re
import shutil
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from datetime import datetime
from itertools import count, takewhile
from pathlib import Path, PurePosixPath

from judge.classroom.people import Directory
from judge.classroom.roster import Roster
from judge.config import Config
from judge.errors import UsageError
from judge.model import Frozen
from judge.naming import storable, tidy
from judge.packages.catalogue import Catalogue
from judge.packages.paths import is_metadata

MAX_FILES = 50_000
TYPED_WORK = "it is text typed into the platform, and only files are judged"
_MAX_NAME_BYTES = 255


class Unplaced(Frozen):
    """A file that is not judged, usually because its student or its problem is unknown."""

    file: str  # its path in the download
    reason: str
    student: str | None = None


class Sender(Frozen):
    """A student or a group, as the download names them."""

    name: str
    ids: tuple[str, ...] = ()  # a student number, login or mail address, which any roster may have
    platform_id: str = ""  # tells senders apart, but only this platform's own roster can have it


class HandIn(Frozen, kw_only=True):
    """The files that a student or a group sent at one time."""

    senders: tuple[Sender, ...]
    path: Path | None  # a file, folder or zip, in which files have the names that the student gave them
    shown: str
    problem: str | None = None  # given if the whole of `path` is one program for this problem
    when: datetime | None = None  # it has a time zone only if the download gives one
    marked_late: bool = False
    is_repository: bool = False  # so it is no surprise that it holds other files than sources
    refused: tuple[Unplaced, ...] = ()
    is_undecided: bool = False  # one of the refused files could be for either of two problems


class Download(Frozen):
    hand_ins: Sequence[HandIn]
    title: str = ""  # the assignment's, if the download tells it


class Platform(Frozen):
    id: str
    name: str
    # Takes a folder and what is in it. Returns None if that is not this platform's layout.
    read: "Callable[[Context, Path, Sequence[Path]], Download | None]"


class Context:
    """What is known while a download is read. Files that belong to nobody are collected in `strays`."""

    def __init__(
        self,
        config: Config,
        catalogue: Catalogue,
        scratch: Path,
        *,
        problems: Sequence[str] = (),
        roster: Roster | None = None,
        forced: str | None = None,
        skipped: Collection[Path] = (),
    ) -> None:
        self.config, self.catalogue, self.roster = config, catalogue, roster
        self.problems = problems  # the assignment's; if there are none, any problem may be handed in
        self.only_problem = problems[0] if len(problems) == 1 else None
        self.forced = forced  # the id of the platform, if the teacher named it
        self.directory = Directory(roster.people if roster else ())
        self.strays: list[Unplaced] = []
        self.warnings: list[str] = []
        self._scratch, self._numbers = scratch, count()
        self._skipped = {path.resolve() for path in skipped}
        self._listed: Counter[Path] = Counter()
        self._files_left = MAX_FILES

    def assigned(self, spelling: str) -> str | None:
        """The assignment's problem that has this name, if there is one."""
        problem = self.catalogue.match(spelling)
        return problem if not self.problems or problem in self.problems else None

    def children(self, folder: Path, shown: PurePosixPath, refused: list[Unplaced]) -> list[Path]:
        """The folder's files and folders. Links are refused, as one could lead to a classmate's work."""
        try:
            paths = sorted(folder.iterdir(), key=name_of)
        except OSError as error:
            refused.append(Unplaced(str(shown), f"cannot be read: {error.strerror}"))
            return []
        self._files_left -= len(paths) - self._listed[folder]
        self._listed[folder] = len(paths)
        if self._files_left < 0:
            raise UsageError(
                f"{folder}: the class has more than {MAX_FILES:,} files; is this the right folder?"
            )
        found = []
        for path in paths:
            if is_metadata(path.name) or path.name == "__pycache__" or path in self._skipped:
                continue
            if path.is_symlink():
                reason = "it is a link; put a copy of the file here"
            elif path.name.startswith("."):
                reason = "it is hidden"
            elif not (path.is_dir() or path.is_file()):
                reason = "it is neither a file nor a folder"
            else:
                found.append(path)
                continue
            refused.append(Unplaced(str(shown / name_of(path)), reason))
        return found

    def matching(self, paths: Sequence[Path], pattern: str) -> list[tuple[Path, re.Match[str]]]:
        """The paths whose names fit the pattern. It gives none if they are too few to make this layout."""
        tried = ((path, re.fullmatch(pattern, storable(path.name), re.DOTALL)) for path in paths)
        found = [(path, match) for path, match in tried if match]
        return found if self.forced or 2 * len(found) >= len(paths) else []

    def refuse_others(self, paths: Sequence[Path], taken: Iterable[Path]) -> None:
        for path in sorted(set(paths).difference(taken)):
            self.strays.append(Unplaced(name_of(path), "it is not named as the platform names a submission"))

    def gather(self, files: Iterable[tuple[str, Path]]) -> Path:
        """Copies files into a new folder under their original names, which imports and compilers need."""
        top = self._scratch / str(next(self._numbers))
        top.mkdir()
        for number, (original, path) in enumerate(files, 1):
            name = re.split(r"[/\\\0]", original)[-1]
            target = top / (name if name.strip(".") and len(name.encode()) <= _MAX_NAME_BYTES else path.name)
            if target.exists():
                target = top / f"file {number}" / target.name
                target.parent.mkdir(exist_ok=True)
            if path.is_dir():
                shutil.copytree(path, target, symlinks=True)
            else:
                shutil.copyfile(path, target)
        return top


def name_of(path: Path) -> str:
    return tidy(storable(path.name))


def stem_of(path: Path) -> str:
    return name_of(path) if path.is_dir() else PurePosixPath(name_of(path)).stem


def shared_start(names: Sequence[str], joint: str) -> str:
    """The words with which all the names start. Each name keeps at least its last word."""
    places = zip(*(name.split(joint)[:-1] for name in names), strict=False)
    return joint.join(words[0] for words in takewhile(lambda words: len(set(words)) == 1, places))
