"""What the formats of other judge sites share: their programs, tests' names and limits."""

import math
import re
from collections.abc import Collection, Hashable, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from pathlib import Path, PurePosixPath

from msgspec.structs import replace

from judge.config import Config
from judge.errors import PackageError, UsageError
from judge.languages.sources import detect_language
from judge.model import Content, Program, Solution, Statement, TestCase
from judge.naming import storable
from judge.packages.findings import MARKUPS, MAX_GROUPS, MAX_TESTS, MUST_PASS, Findings
from judge.packages.paths import files_below, inside, may_show
from judge.packages.testlib import omitted_testlib

Limit = tuple[Fraction, Fraction]  # seconds and MiB


class Files:
    """Finds the files that a package's settings name, in the first of `folders` that has them."""

    def __init__(self, *folders: Path) -> None:
        self.folder = folders[0]
        self.listed: dict[str, Path] = {}
        for folder in reversed(folders):
            self.listed |= files_below(folder, needed=())

    def find(self, name: str) -> Path:
        if listed := self.listed.get(name) or self.listed.get(str(PurePosixPath(name))):
            return listed
        if not (path := inside(self.folder, name)).is_file():
            raise PackageError(f"the file {name} is missing")
        return path

    def test_file(self, name: str, findings: Findings, place: Path) -> Content:
        """A missing file is recorded as a fault at `place`, so that all are reported together."""
        with findings.collecting(place):
            return self.find(name)
        return b""


class TestNames:
    """Names tests after their input files. Equal tests get one name, so that they run once."""

    def __init__(self) -> None:
        self._names: dict[Hashable, str] = {}
        self._taken: set[str] = set()

    def name(self, file: str | None, identity: Hashable) -> str:
        if identity not in self._names:
            number = len(self._names) + 1
            name = storable(re.sub(r"\.(in|txt)$", "", file or "", flags=re.IGNORECASE)) or str(number)
            while name in self._taken:
                name = f"{name}-{number}"
            self._taken.add(name)
            self._names[identity] = name
        return self._names[identity]


def tool_program(
    sources: Mapping[str, Content],
    near: Sequence[Path],
    config: Config,
    *,
    support: Mapping[str, Content] = {},
    language: str | None = None,
    flags: tuple[str, ...] = (),
) -> Program:
    """A checker, interactor, generator or validator. A testlib.h that it lacks is sought in `near`."""
    name = next(iter(sources))
    support = {other: content for other, content in support.items() if other not in sources}
    support |= omitted_testlib(sources, support, near)
    program = Program(name, sources, support, language, flags=flags, from_package=True)
    try:
        return replace(program, language=detect_language(program, config))
    except UsageError:
        raise PackageError(f"{name} cannot be run, as its language is not supported") from None


def accepted_solutions(config: Config, *sources: tuple[str, Content, str | None]) -> tuple[Solution, ...]:
    """Each source is a name, its content, and its language if known. One in no known language is left out."""
    solutions = []
    for name, content, language in sources:
        program = Program(name, {name: content}, language=language, from_package=True)
        with suppress(UsageError):
            program = replace(program, language=detect_language(program, config))
            solutions.append(Solution(program, (MUST_PASS,)))
    return tuple(solutions)


def loose_statements(folder: Path) -> tuple[Statement, ...]:
    """For a format that has no statement: a file such as statement.md that lies beside the settings."""
    paths = ((folder / f"{stem}.{suffix}", suffix) for stem in ("statement", "problem") for suffix in MARKUPS)
    found = [
        Statement("en", MARKUPS[suffix], path, folder) for path, suffix in paths if may_show(path, folder)
    ]
    return tuple(found[:1])


def language_of(text: str) -> str:
    """For a statement that does not say. Most of these archives are Chinese."""
    return "zh" if re.search("[\u4e00-\u9fff]", text) else "en"


def check_counts(place: Path, tests: int, groups: int) -> None:
    if not 0 < tests <= MAX_TESTS or groups > MAX_GROUPS:
        limit = f"a problem may have at most {MAX_TESTS:,} tests in {MAX_GROUPS:,} groups"
        raise PackageError(f"{place}: {limit if tests > 0 else 'there are no tests'}")


def greatest(limits: Collection[Limit]) -> Limit:
    """The problem's limits are the greatest of any test."""
    return max(each[0] for each in limits), max(each[1] for each in limits)


def with_limits(test: TestCase, own: Limit, most: Limit) -> TestCase:
    """Gives a test its own time and memory limit."""
    if own == most:
        return test
    return replace(
        test, time_share=float(own[0] / most[0]), memory_share=math.ceil(own[1]) / math.ceil(most[1])
    )
