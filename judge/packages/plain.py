"""A folder of inputs and answers, with no configuration."""

import os
import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path

from judge.config import Config
from judge.errors import PackageError
from judge.model import Frozen, Group, Problem, Sample, TestCase
from judge.naming import natural_order, storable
from judge.packages.findings import FULL_SCORE
from judge.packages.paths import MAX_ENTRIES, inside, is_metadata

_MAX_DEPTH = 3
_CLUTTER = frozenset({"node_modules", "venv", "__pycache__", "target", "build"})
_INPUT_WORDS = ("in", "input", "inputs", "i")
# Where a test has several, the first is its answer: a `.out` may be what the user's own program printed.
_SURE_WORDS = ("ans", "answer", "answers", "expected")
_ANSWER_WORDS = (*_SURE_WORDS, "sol", "out", "output", "outputs", "o")
_ROLE = "input|output|in|out|answer|ans|expected"
_FILE_NAMES = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"(?P<name>.+)\.(?P<role>{_ROLE}|sol)(?:\.txt)?",
        rf"(?P<name>.+)[_-](?P<role>{_ROLE})\.txt",
        rf"(?P<name>.+)[._-](?P<role>{_ROLE})(?P<number>\.\d\w*|[_-]?\d+(?=\.txt))(?:\.txt)?",
        rf"(?P<role>{_ROLE})[._-]?(?P<name>\d[\w-]*)(?:\.txt)?",
        rf"(?P<role>{_ROLE})(?P<name>)\.txt",
        r"(?P<role>[io])\.(?P<name>\d+)",
    )
]
_SAMPLE_NAME = re.compile(r"(?:^|[/._-])(?:sample|example|dummy)", re.IGNORECASE)


class Pair(Frozen):
    name: str
    input: Path
    answer: Path | None

    @property
    def is_sample(self) -> bool:
        return bool(_SAMPLE_NAME.search(self.name))


class _File(Frozen):
    name: str  # of its test; of a bare input.txt or output.txt, only the folders
    role: str
    path: Path


def load(folder: Path, config: Config) -> Problem:
    pairs, warnings = find_pairs(folder)
    if not pairs:
        raise PackageError(
            f"{folder}: this is not a problem: it has no problem.yaml, and no tests such as 1.in with 1.out"
        )
    if faults := [no_answer(pair.input) for pair in pairs if pair.answer is None]:
        raise PackageError(faults)
    warnings += unused_programs(folder, "checker", config) + unused_programs(folder, "interactor", config)
    tests = tuple(TestCase(pair.name, pair.input, pair.answer, pair.is_sample, FULL_SCORE) for pair in pairs)
    return Problem(
        folder.name,
        folder,
        "plain",
        Group("", (Group("main", tests, FULL_SCORE),), FULL_SCORE),
        limits=config.limits,
        samples=tuple(Sample(pair.name, pair.input, pair.answer) for pair in pairs if pair.is_sample),
        warnings=tuple(warnings),
    )


def no_answer(input: Path) -> str:
    return f"{input}: this input has no answer; add one, such as {input.stem}.out, or remove the input"


def unused_programs(folder: Path, role: str, config: Config) -> list[str]:
    """Warnings, for a folder that is judged without a program in this role, about files named for it."""
    return [
        f"{path}: this is not used; to use it, put `{role}: {path.name}` in problem.yaml"
        for path in sorted(folder.glob(f"{role}.*"))
        if config.is_code(path.name)
    ]


def has_tests(folder: Path) -> bool:
    return any(file.role in _INPUT_WORDS for file in _test_files(folder.resolve()))


def find_pairs(folder: Path) -> tuple[list[Pair], list[str]]:
    """The folder's inputs with their answers, in order, and a warning for each answer without an input."""
    inputs: dict[str, _File] = {}
    answers: dict[str, list[_File]] = {}
    for file in sorted(_test_files(folder), key=lambda each: each.path):
        if file.role not in _INPUT_WORDS:
            answers.setdefault(_key(file), []).append(file)
        elif (earlier := inputs.setdefault(_test_name(_key(file)), file)) is not file:
            raise PackageError(f"{file.path}: this and {earlier.path} are the same test; rename one")
    pairs = [
        Pair(_test_name(file.name), file.path, _answer_among(answers.pop(_key(file), [])))
        for file in inputs.values()
    ]
    strays = [file.path for files in answers.values() for file in files if file.path.name != "a.out"]
    warnings = [f"{path}: this answer has no input, so it is not a test" for path in strays]
    return sorted(pairs, key=lambda pair: natural_order(pair.name)), warnings


def _key(file: _File) -> str:
    return unicodedata.normalize("NFC", file.name).lower()  # macOS stores Hangul in pieces


def _test_name(name: str) -> str:
    return name if name.rpartition("/")[2] else f"{name}1"


def _answer_among(files: list[_File]) -> Path | None:
    best = min((file.role for file in files), key=_ANSWER_WORDS.index, default=None)
    paths = [file.path for file in files if file.role == best]
    if len(paths) > 1:
        raise PackageError(f"{paths[0]}: this and {paths[1]} answer the same test; remove one")
    return paths[0] if paths else None


def _test_files(root: Path) -> Iterator[_File]:
    pending: list[tuple[str, tuple[str, ...]]] = [(str(root), ())]
    entries_left = MAX_ENTRIES
    while pending:
        folder, parents = pending.pop()
        with os.scandir(folder) as listing:
            entries = [each for each in listing if each.name[0] != "." and not is_metadata(each.name)]
        if (entries_left := entries_left - len(entries)) < 0:
            raise PackageError(f"{root}: this holds over {MAX_ENTRIES:,} files; name the tests' own folder")
        for entry in entries:
            if entry.is_dir():
                if len(parents) < _MAX_DEPTH and entry.name not in _CLUTTER:
                    if entry.is_symlink():
                        inside(root, entry.path)
                    pending.append((entry.path, (*parents, entry.name)))
            elif named := _name_and_role(parents, entry.name):
                if not entry.is_file(follow_symlinks=False):
                    inside(root, entry.path).stat()
                name, role = named
                yield _File(storable(name), role, Path(entry.path))


def _name_and_role(parents: tuple[str, ...], file_name: str) -> tuple[str, str] | None:
    roles = [
        part.lower() for part in parents if len(part) > 1 and part.lower() in _INPUT_WORDS + _ANSWER_WORDS
    ]
    prefix = "".join(f"{part}/" for part in parents if part.lower() not in roles)
    for pattern in _FILE_NAMES:
        if match := pattern.fullmatch(file_name):
            role = match["role"].lower()
            if role not in _INPUT_WORDS and roles and roles[-1] in _SURE_WORDS:
                role = min(role, roles[-1], key=_ANSWER_WORDS.index)  # expected/1.out, beside output/1.out
            return prefix + match["name"] + (match.groupdict().get("number") or ""), role
    stem, suffix = os.path.splitext(file_name)  # noqa: PTH122
    return (prefix + stem, roles[-1]) if roles and suffix.lower() in ("", ".txt") else None
