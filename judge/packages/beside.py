"""Finds the tests of one source file, where `judge listen`, oj, cf-tool and editors put them."""

import hashlib
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

import msgspec
from msgspec.structs import replace

from judge.config import Config, own_parents
from judge.errors import PackageError
from judge.model import Frozen, Problem, TestCase
from judge.naming import fold, storable
from judge.packages.companion import MAX_BYTES, Example, Task, read_task
from judge.packages.finder import list_problems
from judge.packages.formats import detect_format
from judge.packages.plain import find_pairs, plain_problem

CPH_FOLDER = ".cph"

_PACKAGE_DEPTH = 3  # as in solutions/accepted/main.cpp
_SOLUTION_FOLDERS = ("solutions", "submissions", "sol")
_TEST_FOLDER = re.compile(
    r"(tests?|samples?|examples?)([ _-]?(cases?|data))?|cases|data|added|tc"
    r"|in|out|ans|(input|output|answer)s?|expected([ _-]?outputs?)?"
)
# Tests start with these words whatever their problem is, so a source named so has no claim to them.
_COMMON_WORD = re.compile(
    r"(test|sample|example|case|in|input|out|output|ans|answer|data|random|hack|found|gen|brute|template)s?"
)
_LABEL = re.compile(r"[a-z]\d?(?=[._-]|$)")  # of a contest's problem, such as A or B2
_LABEL_AS_PREFIX = re.compile(r"[a-z]\d?(?=[_-]|$)")


class Beside(Frozen):
    problem: Problem  # it may have no tests
    files: tuple[Path, ...]  # those that its inputs came from


def package_of(source: Path) -> Path | None:
    """The package that the source lies in, or the one beside it that it is named after."""
    folder = _absolute(source).parent
    if detect_format(folder):
        return folder
    if (folder / source.stem).is_dir() and detect_format(folder / source.stem):
        return folder / source.stem
    # Only a package's own solutions lie below it. Any other folder there may hold another problem.
    above = (each for each in own_parents(folder) if each in folder.parents[: _PACKAGE_DEPTH - 1])
    holders = (each for each in above if folder.relative_to(each).parts[0] in _SOLUTION_FOLDERS)
    return next(filter(detect_format, holders), None)


def named_problem(source: Path) -> Path | None:
    """The problem in `judge list` that the source is named after."""
    return next((path for name, path in list_problems().items() if fold(name) == fold(source.stem)), None)


def is_known_to_cph(source: Path, config: Config) -> bool:
    """Whether the editor CPH keeps a problem, with its limits, for this source."""
    source = _absolute(source)
    return (source.parent / CPH_FOLDER).is_dir() and bool(_cph_file(source, _Owners(source, config).own))


def tests_beside(source: Path, config: Config) -> Beside:
    """The tests in the source's folder, without those of other problems there. Raises PackageError."""
    source = _absolute(source)
    folder = source.parent
    try:
        owners = _Owners(source, config)
        pairs, warnings = find_pairs(folder, wanted=owners.is_wanted)
        tests, files = [pair.as_test() for pair in pairs], [pair.input for pair in pairs]
        task = None
        if path := _cph_file(source, owners.own):
            task = read_task(_read(path), path)
            tests += _stored_tests("cph", enumerate(task.tests, 1))
            files.append(path)
            warnings += _cph_warnings(task, path)
        if (path := source.with_suffix(".testcases")).is_file():
            tests += _stored_tests(storable(path.name), _competitest_tests(path))
            files.append(path)
    except OSError as error:
        raise PackageError(f"{error.filename}: {error.strerror}") from None
    problem = plain_problem(folder, tests, warnings, config)
    if task:
        limits = task.limits(config.limits)
        problem = replace(problem, limits=limits, input_file=task.input.file, output_file=task.output.file)
    name = source.stem if task or owners.own in owners.claimed else folder.name
    return Beside(replace(problem, name=storable(name)), tuple(files))


class _Owners:
    """Tells whose a test is. It belongs to the source that its name starts with, as A_1.in does to A.cpp."""

    def __init__(self, source: Path, config: Config) -> None:
        folder = source.parent
        entries = [each for each in _listing(folder) if each.name[0] != "."]
        stems = {fold(source.stem)} | {fold(each.stem) for each in entries if config.is_code(each.name)}
        self._stems = sorted(
            (each for each in stems if not _COMMON_WORD.fullmatch(each)), key=len, reverse=True
        )
        names = [each.name for each in entries if _may_hold_tests(each)]
        for subfolder in (each for each in entries if _TEST_FOLDER.fullmatch(fold(each.name))):
            names += [each.name for each in _listing(subfolder) if _may_hold_tests(each)]
        names += [each.name[1:] for each in _listing(folder / CPH_FOLDER)]
        # B_1.in is no test of A.cpp, even before there is a B.cpp. But a name such as t1.in or x.in is taken
        # for a problem's only if some test here is named after a source.
        self._label: re.Pattern[str] | None = None
        if _LABEL.match(fold(source.stem)):
            self._label = _LABEL if any(map(self._owner, names)) else _LABEL_AS_PREFIX
        self.claimed = {owner for name in names if (owner := self._owner(name))}
        # A second attempt, such as A_slow.cpp, shares the tests of A.cpp.
        stem = fold(source.stem)
        starts = (each for each in self.claimed if re.match(rf"{re.escape(each)}($|[\s._-])", stem))
        self.own = max(starts, key=len, default=stem)
        # Among several problems with tests under their names, a nameless test is for one that has none.
        self._takes_nameless = self.own not in self.claimed or self.claimed == {self.own}

    def is_wanted(self, parts: tuple[str, ...], is_folder: bool) -> bool:
        name = next((part for part in parts if not _TEST_FOLDER.fullmatch(fold(part))), None)
        if name is None:
            return is_folder or self._takes_nameless
        if owner := self._owner(name):
            return owner == self.own
        return self._takes_nameless and not (len(parts) == 1 and is_folder)

    def _owner(self, name: str) -> str | None:
        name = fold(name)
        for stem in self._stems:
            number = "" if stem[-1:].isdigit() else r"|\d+\."
            if re.match(rf"{re.escape(stem)}($|[\s._-]{number})", name):
                return stem
        label = self._label and self._label.match(name)
        return label[0] if label else None


def _may_hold_tests(path: Path) -> bool:
    if path.is_dir():
        return any(map(_is_data, _listing(path)))
    return _is_data(path)


def _is_data(path: Path) -> bool:
    return re.search(r"(?i)[._-](in|inp|input|testcases)\d*(\.txt|\.\d+)?$", path.name) is not None


def _absolute(source: Path) -> Path:
    return source.parent.resolve() / source.name  # a linked source has the tests beside the link


def _listing(folder: Path) -> list[Path]:
    with suppress(OSError):
        return list(folder.iterdir())
    return []


def _cph_file(source: Path, stem: str) -> Path | None:
    """CPH names its file after a hash of the source's path, which no longer fits if the folder moves."""
    exact = f".{source.name}_{hashlib.md5(os.fsencode(source), usedforsecurity=False).hexdigest()}.prob"
    ranks = {}
    for path in _listing(source.parent / CPH_FOLDER):
        match = re.fullmatch(r"\.((.+)\.\w+)_[0-9a-f]{32}\.prob", path.name)
        if match and fold(match[2]) == stem and path.is_file():
            ranks[path] = path.name == exact, match[1] == source.name, path.stat().st_mtime
    return max(ranks, key=ranks.__getitem__, default=None)


def _cph_warnings(task: Task, path: Path) -> Iterator[str]:
    if task.interactive:
        yield f"{path}: the problem is interactive, so these tests may not fit: see --interactor"
    if task.custom_checker_path:
        yield f"{path}: CPH's custom checker is not used: see --checker"


def _competitest_tests(path: Path) -> list[tuple[int, Example]]:
    try:
        stored = msgspec.msgpack.decode(_read(path), type=dict[int, Example | None] | list[Example | None])
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise PackageError(f"{path}: not a file of CompetiTest's tests: {error}") from None
    # Lua writes a table as a list if its keys run from 1.
    numbered = stored if isinstance(stored, dict) else dict(enumerate(stored, 1))
    return [(number, test) for number in sorted(numbered) if (test := numbered[number])]


def _stored_tests(prefix: str, examples: Iterable[tuple[int, Example]]) -> list[TestCase]:
    """An editor stores an empty text for a box that the user has not filled in."""
    return [
        TestCase(f"{prefix}/{number}", (each.input or "").encode(), (each.output or "").encode() or None)
        for number, each in examples
        if each.input or each.output
    ]


def _read(path: Path) -> bytes:
    if path.stat().st_size > MAX_BYTES:
        raise PackageError(
            f"{path}: this is over the limit of {MAX_BYTES >> 20} MiB; keep large tests in files"
        )
    return path.read_bytes()
