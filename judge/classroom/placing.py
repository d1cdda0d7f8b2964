"""Places the files of a hand-in, which means finding the problem that each one is for."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path, PurePosixPath

from msgspec.structs import replace

from judge.classroom.download import Context, HandIn, Unplaced, name_of, stem_of
from judge.errors import UsageError
from judge.languages import CompileError, detect_language, with_used_files
from judge.languages.layout import lay_out
from judge.languages.sources import is_clutter
from judge.model import Content, Frozen, Program, read_content
from judge.naming import squeeze, storable
from judge.packages.archive import MAX_SUBMISSION_MIB, unpack
from judge.packages.paths import MAX_DEPTH, is_archive
from judge.records.batch import Entry, entry_for, read_work
from judge.text import decode_source

_MOST_CANDIDATES = 100  # for the program among files that are not named for the problem
_HEADERS = (".h", ".hpp", ".hh")
_UNIT_TEST = re.compile(r"tests?[_-].*|.*[_.-]tests?|conftest", re.IGNORECASE)


class Placed(Frozen):
    entries: list[Entry]  # their `who` is still empty
    unplaced: list[Unplaced]
    garbled: list[str]  # the sources whose encoding is unknown


class _Work(Frozen):
    """A file, folder or zip of the student's."""

    path: Path
    shown: PurePosixPath
    top: Path | None  # the folder from which it may use other files


def place(context: Context, hand_in: HandIn, *, from_platform: bool, encoding: str | None = None) -> Placed:
    """`encoding` is that of the sources which are not UTF-8 and do not name their own."""
    placer = _Placer(context, hand_in, from_platform, encoding)
    if hand_in.path:
        placer.place(_Work(hand_in.path, PurePosixPath(hand_in.shown), None))
    return Placed(placer.entries, [*hand_in.refused, *placer.unplaced()], placer.garbled)


class _Placer:
    def __init__(self, context: Context, hand_in: HandIn, from_platform: bool, encoding: str | None) -> None:
        self.entries: list[Entry] = []
        self.garbled: list[str] = []
        self._context, self._hand_in, self._encoding = context, hand_in, encoding
        self._config, self._catalogue = context.config, context.catalogue
        # A platform says whose a file is, and a lone problem says what it is for, so names matter less.
        self._is_lenient = from_platform or context.only_problem is not None
        self._refused: list[tuple[Path | None, Unplaced]] = []
        self._unnamed: list[_Work] = []  # the sources that are not named for a problem
        self._used: set[Path] = set()

    def place(self, work: _Work) -> None:
        problem = self._hand_in.problem
        if not problem:
            self._place_contents(work)
        elif self._context.assigned(problem):
            self._submit(work, problem)
        else:
            self._refuse(work, self._unknown(problem))

    def unplaced(self) -> Iterator[Unplaced]:
        for path, refusal in self._refused:
            is_expected = self._hand_in.is_repository and not self._config.is_code(refusal.file)
            if path not in self._used and not (is_expected and self.entries):
                yield refusal

    def _place_contents(self, work: _Work) -> None:
        """Goes by the files' names, from the surest rule to the loosest."""
        only = self._context.only_problem
        self._open(work, opens_zips=self._is_lenient)
        self._place_by_module()
        if self._is_lenient:
            self._place_by_ending()
        if only and not self.entries and not self._hand_in.is_undecided:
            package = self._catalogue.load(only)
            if self._unnamed:
                self._place_unnamed(only)
            elif package.output_only or package.accepts_text:
                self._submit(work, only)

    def _open(self, work: _Work, *, opens_zips: bool) -> None:
        folder = work.path
        if not folder.is_dir():
            try:
                folder = unpack(folder, keep_top_folder=True, strict_names=True, max_mib=MAX_SUBMISSION_MIB)
            except UsageError as error:
                self._refuse(work, str(error).removeprefix(f"{work.path}: "))
                return
        top = (work.top if folder == work.path else None) or folder
        if len(work.shown.parts) > MAX_DEPTH:
            self._refuse(work, f"folders nest more than {MAX_DEPTH} deep")
            return
        refused: list[Unplaced] = []
        paths = self._context.children(folder, work.shown, refused)
        self._refused += [(None, each) for each in refused]
        if not paths:
            self._refuse(work, "this folder holds no submission")
        for path in paths:
            inner = _Work(path, work.shown / name_of(path), top)
            if problem := self._problem_of(stem_of(path)):
                self._submit(inner, problem)
            elif path.is_dir():
                if not (self._is_lenient and is_clutter(path.name)):
                    self._open(inner, opens_zips=opens_zips)
            elif not is_archive(path):
                self._refuse(inner, self._unknown(stem_of(path)))
                if self._config.is_code(path.name):
                    self._unnamed.append(inner)
            elif opens_zips:
                self._open(inner, opens_zips=False)
            else:
                self._refuse(inner, "a zip inside a student's folder must be named for a problem; unpack it")

    def _problem_of(self, stem: str) -> str | None:
        named = self._catalogue.split(stem)
        is_own = named and squeeze(named[0]) in {squeeze(each.name) for each in self._hand_in.senders}
        return self._context.assigned(named[1] if named and is_own else stem)

    def _unknown(self, stem: str) -> str:
        if problem := self._catalogue.match(stem):
            return f"'{problem}' is not a problem of this assignment"
        return self._catalogue.unknown(stem)

    def _modules(self, problem: str) -> tuple[str, ...]:
        """The names of the files that the problem's unit tests import."""
        tests = self._catalogue.load(problem).unit_tests
        return tuple(f"{module}.py" for module in tests.modules) if tests else ()

    def _place_by_module(self) -> None:
        """Takes a file that the unit tests of just one problem import, if that problem has no file yet."""
        for work in self._unnamed:
            found = [each for each in self._context.problems if work.path.name in self._modules(each)]
            if len(found) == 1 and all(entry.problem.name != found[0] for entry in self.entries):
                self._submit(work, found[0])

    def _with_other_modules(self, program: Program, work: _Work, problem: str) -> Program:
        """Unit tests may import several modules, which need not use each other."""
        modules = self._modules(problem)
        if work.top is None or work.path.name not in modules:
            return program
        for name in modules:
            path = work.path.with_name(name)
            if path != work.path and path.is_file() and not path.is_symlink():
                other = self._program(replace(work, path=path))
                sources = {**program.sources, **other.sources}
                support = {**program.support, **other.support}
                support = {key: file for key, file in support.items() if key not in sources}
                program = replace(program, sources=sources, support=support)
        return program

    def _place_by_ending(self) -> None:
        """Takes names such as `hw1_sum.py` and `sum (1).py`, for the problems that have no file yet."""
        taken = {entry.problem.name for entry in self.entries}
        for work in self._unnamed:
            stem = re.sub(r" ?\(\d+\)$", "", stem_of(work.path))
            named = self._catalogue.split(stem)
            problem = self._context.assigned(named[1] if named else stem)
            if problem and problem not in taken and not _UNIT_TEST.fullmatch(stem):
                self._submit(work, problem)

    def _place_unnamed(self, problem: str) -> None:
        """Finds the one source that no other uses. Failing that, all of them make one program."""
        works = [each for each in self._unnamed if not _UNIT_TEST.fullmatch(stem_of(each.path))]
        works = works or self._unnamed
        if len(works) > _MOST_CANDIDATES:
            return
        helpers: set[Content] = set()
        for work in works:
            with suppress(UsageError, OSError):
                helpers.update(self._program(work).support.values())
        starts = [work for work in works if work.path not in helpers]
        if len(starts) == 1:
            self._submit(starts[0], problem)
            return
        top = works[0].top
        assert top is not None
        if any(work.top != top for work in works):
            return
        sources = _by_name(top, [work.path for work in starts or works])
        support = _by_name(top, [path for path in helpers if isinstance(path, Path)] if starts else [])
        whole = _Work(top, PurePosixPath(self._hand_in.shown), top)
        self._submit(whole, problem, Program(str(whole.shown), sources, support))

    def _submit(self, work: _Work, problem: str, assembled: Program | None = None) -> None:
        self._catalogue.load(problem)  # a fault of the problem stops the grading
        try:
            if assembled:  # the teacher should hear of a program with no clear start, not only the student
                lay_out(assembled, self._config.languages[detect_language(assembled, self._config)])
            program = assembled or self._with_other_modules(self._program(work), work, problem)
            entry = entry_for("", self._catalogue, problem, program, self._config)
            program = entry.program
            readable = replace(
                program,
                sources=self._readable(work, program.sources),
                support=self._readable(work, program.support),
            )
        except (UsageError, CompileError) as error:
            self._refuse(work, _without_advice(str(error), work))
        except OSError as error:
            self._refuse(work, f"cannot be read: {error.strerror}")
        else:
            files = (*program.sources.values(), *program.support.values())
            self._used.update(each for each in files if isinstance(each, Path))
            self.entries.append(replace(entry, program=readable))

    def _program(self, work: _Work) -> Program:
        """The program with the student's own headers and modules that it uses."""
        program = read_work(work.path, str(work.shown))
        if work.top is None or work.path.is_dir() or is_archive(work.path):
            return program
        return with_used_files(program, self._config, within=work.top)

    def _readable(self, work: _Work, files: Mapping[str, Content]) -> dict[str, Content]:
        """Converts the sources that are in the class's own encoding to UTF-8."""
        readable = dict(files)
        for name, content in files.items():
            is_source = self._config.is_code(name) or name.endswith(_HEADERS)
            if is_source and decode_source(data := read_content(content)) is None:
                try:
                    readable[name] = data.decode(self._encoding or "utf-8").encode()
                except ValueError:
                    self.garbled.append(str(work.shown))
        return readable

    def _refuse(self, work: _Work, reason: str) -> None:
        self._refused.append((work.path, Unplaced(str(work.shown), storable(reason).removesuffix("."))))


def _by_name(top: Path, paths: list[Path]) -> dict[str, Content]:
    return {path.relative_to(top).as_posix(): path for path in sorted(paths)}


def _without_advice(message: str, work: _Work) -> str:
    """Cuts an error down to its cause, because its advice is about the options of `judge run`."""
    cause = message.removeprefix(str(work.path)).removeprefix(str(work.shown)).lstrip(": ")
    return re.sub(r"^(?=is |has )", "it ", re.split(r"[;.] ", cause)[0])
