"""What the loaders of CMS and TPS tasks share. Both formats find their programs and statements by name."""

import re
import shlex
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cache
from pathlib import Path, PurePosixPath
from typing import Annotated

from msgspec import Meta
from msgspec.structs import replace

from judge.config import Config
from judge.errors import PackageError
from judge.model import (
    Aggregation,
    Comparison,
    Content,
    Convention,
    Frozen,
    Generated,
    Group,
    Limits,
    Program,
    StandardChecker,
    Statement,
    TestCase,
    Tool,
)
from judge.packages.findings import (
    HEADER_SUFFIXES,
    LANGUAGE_CODES,
    MARKUPS,
    MAX_GROUPS,
    MAX_TESTS,
    PYTHON_2,
    Findings,
    read_small_text,
)
from judge.packages.paths import files_below, inside, may_show

MAX_LINE_CHARACTERS = 4096
MAX_TESTS_TIMES_SUBTASKS = 2_000_000

WHITE_DIFF = StandardChecker(Comparison.LINE_TOKENS)  # CMS's name for its comparison
UNGROUPED = "tests"

# The types of settings that both formats have.
Processes = Annotated[int, Meta(ge=1, le=32)]
Decimals = Annotated[int, Meta(ge=0, le=20)]
FileOrStream = Annotated[str, Meta(pattern=r"^(\w[\w.-]{0,99})?\Z")]  # empty for a standard stream

_EVAL_FLAGS = {"c": "-DEVAL", "cpp": "-DEVAL", "pascal": "-dEVAL"}
_STATEMENT_STEMS = ("statement", "testo", "index", "problem", "prob")
_LOCALE = re.compile(r"([a-z]{2})([_-][A-Za-z]{2,4})?")


class Subtask(Frozen):
    name: str
    points: Fraction
    tests: list[str]  # their names


class Task:
    """A task's folder, and the faults found in it so far."""

    def __init__(self, folder: Path, config: Config) -> None:
        self.folder, self.config = folder, config
        self.findings = Findings()
        self.text, self._files_below = cache(read_small_text), cache(files_below)
        self.validator = cache(self._validator)
        self._languages = {  # the first language that has an extension wins
            suffix: name for name, each in reversed(list(config.languages.items())) if not each.is_output
            for suffix in each.extensions
        }  # fmt: skip

    def files(self, subfolder: str, *, needed: bool = True) -> dict[str, Path]:
        """By relative name. Unless they are `needed`, links that may not be followed are left out."""
        return self._files_below(self.folder / subfolder, ("",) * needed)

    def lines(self, path: Path) -> Iterator[tuple[str, str]]:
        """Each line that is not blank, after its place for use in messages."""
        for number, line in enumerate(self.text(path).splitlines(), 1):
            if number > 4 * MAX_TESTS:
                raise PackageError(f"{path}: has more than {4 * MAX_TESTS:,} lines")
            if len(line) > MAX_LINE_CHARACTERS or "\0" in line:
                raise PackageError(
                    f"{path}:{number}: a line must be text of at most {MAX_LINE_CHARACTERS:,} characters"
                )
            if line := line.strip():
                yield f"{path}:{number}", line

    def language(self, path: Path) -> str | None:
        """The id of a source's language, which config.yaml may lack. None if its name does not tell."""
        language = self._languages.get(path.suffix)
        return "python2" if path.suffix == ".py" and PYTHON_2.match(self.text(path).encode()) else language

    def find(self, files: Mapping[str, Path], *stems: str) -> Path | None:
        """The program that has one of these names. A source comes first, as a binary may be stale."""
        suffixes = sorted(self._languages, key=lambda each: each not in (".cpp", ".cc"))
        names = (stem + suffix for suffix in (*suffixes, ".sh", "") for stem in stems)
        return next((files[name] for name in names if name in files), None)

    def program(self, path: Path, beside: Mapping[str, Path], flags: tuple[str, ...] = ()) -> Program:
        """`beside` has the files that it may use. Raises PackageError if it cannot be run."""
        language = self.language(path)
        if language in self.config.languages:
            flags = flags if language == "cpp" else ()
            return Program(
                path.name,
                {path.name: path},
                self._used(path, beside),
                language,
                flags=flags,
                from_package=True,
            )
        if language is None and path.suffix == ".sh":
            run = f'#!/bin/sh\nexec bash "$(dirname "$0")"/{shlex.quote(path.name)} "$@"\n'
            return Program(path.name, {"run": run.encode()}, {path.name: path, **self._used(path, beside)})
        if language is None and not path.suffix:
            return Program(path.name, {"run": path})
        lacking = f"with the id {language}" if language else f"for {path.suffix}"
        raise PackageError(f"{path}: cannot be run; add a language {lacking} to config.yaml")

    def judging_tool(
        self, files: Mapping[str, Path], *stems: str, flags: tuple[str, ...] = ()
    ) -> Tool | None:
        """A checker or manager. One that is there but cannot be run is a fault."""
        unknown = (path for name, path in files.items() if name.partition(".")[0] in stems)
        if path := self.find(files, *stems) or next(
            (each for each in unknown if each.suffix not in HEADER_SUFFIXES), None
        ):
            with self.findings.collecting():
                return Tool(self.program(path, files, flags), Convention.CMS)
        return None

    def _validator(self, path: Path, subfolder: str, flags: tuple[str, ...] = ()) -> Program | None:
        """It may use the files of `subfolder`. One that cannot be run is left out with a warning."""
        with self.findings.tolerating("left out"):
            return self.program(path, self.files(subfolder, needed=False), flags)
        return None

    def included(self, graders: Sequence[Mapping[str, Path]], stem: str) -> dict[str, Program]:
        """What is built with a submission, by language. Each map is a folder that may hold STEM.EXT."""
        included = {name: Program(stem, {}, flags=(flag,)) for name, flag in _EVAL_FLAGS.items()}
        for files in graders:
            for name, path in files.items():
                if name == stem + path.suffix and (language := self._languages.get(path.suffix)):
                    near = {**self._handed_out(path), **files}
                    support: dict[str, Content] = {
                        other: file for other, file in near.items() if _serves(other, path.suffix)
                    }
                    flags = tuple(filter(None, [_EVAL_FLAGS.get(language)]))
                    included[language] = Program(
                        name, {name: path}, support, entry=name, flags=flags, from_package=True
                    )
        return included

    def allowed_languages(self, included: Mapping[str, Program]) -> tuple[str, ...] | None:
        """A task that has graders takes only the languages that they are for."""
        suffixes = {PurePosixPath(name).suffix for each in included.values() for name in each.sources}
        languages = self.config.languages.items()
        return tuple(name for name, each in languages if suffixes & set(each.extensions)) or None

    def solution(
        self, path: Path, beside: Mapping[str, Path], languages: Sequence[str] | None
    ) -> Program | None:
        """A reference solution, unless it could not be submitted. `languages` are those allowed."""
        language = self.language(path)
        if language not in (languages or self.config.languages):
            lack = (
                "the task has no grader"
                if language in self.config.languages
                else "config.yaml has no language"
            )
            self.findings.warn(path, f"is left out, as {lack} for {language or 'it'}")
            return None
        program = self.program(path, beside)
        own = {
            name: file for name, file in program.support.items() if not name.startswith(("grader.", "stub."))
        }
        return replace(program, support=own)

    def statements(
        self, subfolder: str, name: str, language: str, title: str | None = None
    ) -> list[Statement]:
        """`language` is that of a file whose name gives none. A first line with the `title` is dropped."""
        found = []
        heading = re.compile(rf"\A(\s*# +{re.escape(title or name)} *\r?\n)+")
        for suffix in ("md", "tex", "pdf"):
            for relative, path in self.files(subfolder, needed=False).items():
                if path.suffix != f".{suffix}" or relative.count("/") > 1:
                    continue
                locale = _LOCALE.fullmatch(path.stem)
                code = locale[1] if locale else LANGUAGE_CODES.get(path.stem.lower())
                if (code or path.stem in (*_STATEMENT_STEMS, name)) and may_show(path, self.folder):
                    content = path if suffix == "pdf" else heading.sub("", self.text(path)).encode()
                    found.append(Statement(code or language, MARKUPS[suffix], content, path.parent))
        return found

    def limits(self, place: Path, time_s: float | None, memory_mib: int | None, *, runs: bool) -> Limits:
        """A missing limit gets its default, with a warning if the task `runs` submissions."""
        default = self.config.limits
        limits = Limits(time_s or default.time_s, memory_mib or default.memory_mib, default.output_mib)
        if runs and None in (time_s, memory_mib):
            used = f"{limits.time_s:g} s and {limits.memory_mib} MiB"
            self.findings.warn(place, f"time_limit or memory_limit is missing, so the limits are {used}")
        return limits

    def _handed_out(self, grader: Path) -> dict[str, Path]:
        """The headers that a grader includes, from the contestants' files. Some tasks keep no other copy."""
        wanted = re.findall(r'#\s*include\s*"(.+?)"', self.text(grader))
        folders = (self.files(each, needed=False) for each in ("att", "attachments", "public"))
        return {path.name: path for files in folders for path in files.values() if path.name in wanted}

    def _used(self, path: Path, beside: Mapping[str, Path]) -> dict[str, Path]:
        """The headers and sources that `path` names, directly or not."""
        code = {
            name: file for name, file in beside.items()
            if file != path and (name.endswith((*HEADER_SUFFIXES, ".sh")) or file.suffix in self._languages)
        }  # fmt: skip
        used: dict[str, Path] = {}
        pending = [path]
        while pending:
            user = pending.pop()
            words = set(re.findall(r"[\w./+-]+", self.text(user)))
            if user.suffix in (".py", ".pas", ".java"):  # these name a module without its extension
                words |= {word.partition(".")[0] + user.suffix for word in words}
            for name in sorted(words & code.keys()):
                used[name] = code.pop(name)
                pending.append(used[name])
        return used


def _serves(name: str, grader_suffix: str) -> bool:
    """Whether a file beside a grader is built with it."""
    if grader_suffix == ".pas":
        return name.endswith("lib.pas")
    return grader_suffix in (".c", ".cc", ".cpp") and name.endswith(HEADER_SUFFIXES)


class Generators:
    """Loads a generator only when a missing test needs it, so an unusable one harms no complete task."""

    def __init__(self, task: Task, start_in: str, flags: tuple[str, ...] = ()) -> None:
        """`start_in` is the folder from which the format runs them."""
        self._task, self._start, self._flags = task, task.folder / start_in, flags
        self._recipe = cache(self._load)

    def input(self, path: Path, args: Sequence[str]) -> Generated:
        """The generator gets the files that its source or its arguments name. Raises PackageError."""
        recipe = self._recipe(path)
        return replace(recipe, args=tuple(args), files={**recipe.files, **self._named(args)})

    def _load(self, path: Path) -> Generated:
        program = self._task.program(path, self._task.files("gen", needed=False), self._flags)
        quoted = (
            re.findall(r"""["']([\w./-]{1,200})["']""", self._task.text(path)) if program.language else ()
        )
        return Generated(Tool(program, Convention.TESTLIB), (), files=self._named(quoted))

    def _named(self, words: Sequence[str]) -> dict[str, Path]:
        names = (
            each
            for each in words
            if re.fullmatch(r"(?:\./)?(\w[\w.-]{0,99}/){0,9}\w[\w.-]{0,99}\.[A-Za-z]\w{0,9}", each)
        )
        return {each: self._start / each for each in names if (self._start / each).is_file()}


def copied_file(task: Task, relative: str, start_in: str = "") -> Path:
    """The input that a line of a test list names. Raises PackageError."""
    top, _, rest = f"{start_in}/{relative}".lstrip("/").partition("/")
    is_plain = re.fullmatch(r"\w{1,100}", top) and not relative.startswith("/")
    if is_plain and (listed := task.files(top, needed=False).get(rest)):  # much quicker than `inside`
        return listed
    path = inside(task.folder, relative, start=task.folder / start_in)
    if len(relative) > 250 or not path.is_file():
        raise PackageError(f"{relative[:250]} does not exist")
    return path


def split_words(line: str) -> list[str]:
    """Splits as a shell does, and runs nothing. Raises PackageError."""
    try:
        return shlex.split(line) if re.search(r"""["'\\]""", line) else line.split()
    except ValueError:
        raise PackageError("a quotation mark is not closed, or the line ends in a backslash") from None


def require_size(place: Path | str, tests: int, subtasks: int) -> None:
    if tests > MAX_TESTS or subtasks > MAX_GROUPS or tests * subtasks > MAX_TESTS_TIMES_SUBTASKS:
        raise PackageError(
            f"{place}: a task may have at most {MAX_TESTS:,} tests and {MAX_GROUPS:,} subtasks, "
            f"and the two numbers multiplied may be at most {MAX_TESTS_TIMES_SUBTASKS:,}"
        )


def build_root(
    task: Task,
    place: Path,
    subtasks: Sequence[Subtask],
    tests: Mapping[str, TestCase],
    aggregation: Aggregation,
    decimals: int | None,
) -> Group:
    """`place` is the file that lists the subtasks."""
    groups = []
    for subtask in subtasks:
        if not subtask.tests and tests:
            report = task.findings.fault if subtask.points else task.findings.warn
            report(place, f"the subtask {subtask.name} has no tests")
            continue
        points = (
            subtask.points / max(len(subtask.tests), 1) if aggregation is Aggregation.SUM else subtask.points
        )
        members = tuple(replace(tests[name], points=points) for name in subtask.tests if name in tests)
        groups.append(Group(subtask.name, members, subtask.points, aggregation))
    if not any(subtask.tests for subtask in subtasks):
        task.findings.fault(place, "the task has no tests")
    if len({group.name for group in groups}) < len(groups):
        task.findings.fault(place, "two subtasks have the same name")
    if unscored := tests.keys() - {name for subtask in subtasks for name in subtask.tests}:
        task.findings.warn(place, f"tests that are in no subtask, such as {min(unscored)}, are not judged")
    total = sum((subtask.points for subtask in subtasks), Fraction(0))
    return Group("total", tuple(groups), total, Aggregation.SUM, decimals=decimals)
