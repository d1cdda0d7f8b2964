"""A folder of inputs and answers, with no configuration."""

import os
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from msgspec.structs import replace

from judge.config import Config
from judge.errors import PackageError
from judge.model import Frozen, Group, Problem, TestCase
from judge.naming import natural_order, storable
from judge.packages.findings import FULL_SCORE
from judge.packages.formats import detect_format
from judge.packages.paths import MAX_ENTRIES, inside, is_metadata
from judge.packages.samples import samples_of

NOT_USED = "this is not used"

_MAX_DEPTH = 3
_CLUTTER = frozenset({"node_modules", "venv", "__pycache__", "target", "build"})
# A file's role is the word in its name, or in a folder's name, that marks it as an input or an answer.
_INPUT_FOLDERS = ("in", "input", "inputs")
_SURE_WORDS = ("ans", "answer", "answers", "expected", "expect")
_ANSWER_FOLDERS = (*_SURE_WORDS, "sol", "out", "output", "outputs")
_JURY_WORDS = ("a", "ok", "exp")
_INPUT_WORDS = (*_INPUT_FOLDERS, "inp", "stdin", "i", "dat", "txt", "")
# If a test has several answers, the first here wins: a `.out` may be what the user's own program printed.
_ANSWER_WORDS = (*_SURE_WORDS, "sol", *_JURY_WORDS, "out", "output", "outputs", "stdout", "o", "res", "diff")
_ANSWER_ROLES = {"in": "ans", "input": "output"}
_PROGRAM_MARKS = (b"\x7fELF", b"\xcf\xfa\xed\xfe")  # Linux and macOS
_ROLE = "input|output|inp|in|out|stdin|stdout|answer|ans|expected|expect"
_CLEAR_NAMES = (
    rf"(?P<name>.+)\.(?P<role>{_ROLE}|sol)(?:\.txt)?",
    rf"(?P<name>.+)[_-](?P<role>{_ROLE})\.txt",
    rf"(?P<name>.+)[._-](?P<role>{_ROLE})(?P<number>\.\d\w*|[_-]?\d+(?=\.txt))(?:\.txt)?",
    rf"(?P<role>{_ROLE})[._-]?(?P<name>\d[\w-]*)(?:\.txt)?",
    rf"(?P<role>{_ROLE})(?P<name>)\.txt",
    r"(?P<role>[io])\.(?P<name>\d+)",
    r"(?P<name>.+)\.(?P<role>in|out|ans)(?P<number>\d+[a-z]?)",
)
# Files that are not tests have such names too, so these count only where they pair up.
_VAGUE_NAMES = (
    r"(?P<name>.+)\.(?P<role>dat|a|ok|exp|res|diff)",
    r"(?P<name>.+)\.(?P<role>[ioa]|ok)(?P<number>\d+[a-z]?)",
    rf"(?P<name>.+)[_-](?P<role>{_ROLE})",
    r"(?P<name>(?:test|case|sample|example)?[_-]?\d+)\.?(?P<role>txt|)",
)
_EXPECTED_OUTPUT = re.compile(r"expected[ _-]?out(?:puts?)?", re.IGNORECASE)
_SAMPLE_NAME = re.compile(r"(?:^|[/._-])(?:sample|example|dummy)", re.IGNORECASE)

# Says whether to look at an entry, given the parts of its relative path and whether it is a folder.
Wanted = Callable[[tuple[str, ...], bool], bool]


class Pair(Frozen):
    name: str
    input: Path
    answer: Path | None

    @property
    def is_sample(self) -> bool:
        return bool(_SAMPLE_NAME.search(self.name))

    def as_test(self) -> TestCase:
        return TestCase(self.name, self.input, self.answer, self.is_sample)


class _File(Frozen):
    name: str  # of its test. For a bare input.txt or output.txt, this is only the folders above it
    role: str
    path: Path
    is_vague: bool = False  # files that are not tests have such names too
    is_linked: bool = False  # it is not an ordinary file, or lies below a link, so it must be checked

    @property
    def is_input(self) -> bool:
        return self.role in _INPUT_WORDS


def load(folder: Path, config: Config) -> Problem:
    pairs, warnings = find_pairs(folder)
    if not pairs:
        raise PackageError(
            f"{folder}: this is not a problem: it has no problem.yaml, and no tests such as 1.in with 1.out"
        )
    _refuse_inner_packages(folder, pairs)
    return plain_problem(folder, [pair.as_test() for pair in pairs], warnings, config)


def plain_problem(folder: Path, tests: list[TestCase], warnings: list[str], config: Config) -> Problem:
    answered = [test for test in tests if test.answer is not None]
    unused = unused_programs(folder, "checker", config) + unused_programs(folder, "interactor", config)
    return Problem(
        folder.name,
        folder,
        "plain",
        one_group(answered),
        limits=config.limits,
        states_time_limit=False,
        samples=samples_of(answered),
        unanswered=tuple(test for test in tests if test.answer is None),
        warnings=(*warnings, *unused),
    )


def one_group(tests: Iterable[TestCase]) -> Group:
    """The tree of a problem that gives full points for passing every test, and otherwise none."""
    main = Group("main", tuple(replace(test, points=FULL_SCORE) for test in tests), FULL_SCORE)
    return Group("", (main,), FULL_SCORE)


def _refuse_inner_packages(folder: Path, pairs: list[Pair]) -> None:
    """A package in a subfolder would otherwise be judged without its own limits and checker."""
    subfolders = {parent for pair in pairs for parent in pair.input.relative_to(folder).parents[:-1]}
    for subfolder in sorted(subfolders):
        if found := detect_format(folder / subfolder):
            raise PackageError(
                f"{folder}: this is not one problem: {subfolder} is a package of its own, in the "
                f"{found.name} format; give that folder"
            )


def no_answer(input: Path) -> str:
    return f"{input}: this input has no answer; add one, such as {input.stem}.out, or remove the input"


def unused_programs(folder: Path, role: str, config: Config) -> list[str]:
    """Warns of files such as `checker.cpp`, in a folder that is judged without a program in that role."""
    return [
        f"{path}: {NOT_USED}; to use it, put `{role}: {path.name}` in problem.yaml"
        for path in sorted(folder.glob(f"{role}.*"))
        if config.is_code(path.name)
    ]


def has_tests(folder: Path) -> bool:
    return bool(_inputs(list(_test_files(folder.resolve()))))


def find_pairs(
    folder: Path, package: Path | None = None, wanted: Wanted | None = None
) -> tuple[list[Pair], list[str]]:
    """The folder's inputs with their answers, samples first, and a warning for each answer with no input."""
    files = sorted(_test_files(folder, wanted), key=lambda each: each.path)
    answers: dict[str, list[_File]] = {}
    for file in files:
        if not file.is_input and not _is_compiled(file.path):
            answers.setdefault(_key(file), []).append(file)
    inputs: dict[str, _File] = {}
    for file in _inputs(files):
        if _test_name(file.name) != file.name and _key(file) not in answers:
            file = replace(file, name=file.name + file.path.name)  # a scratch input.txt is not test 1
        if (earlier := inputs.setdefault(_test_name(_key(file)), file)) is not file:
            raise PackageError(f"{file.path}: this and {earlier.path} are the same test; rename one")
    pairs = []
    for file in inputs.values():
        # The answer to input1.in may be output1.out.
        key = _key(file) if _key(file) in answers else _key(file).replace("input", "output")
        pairs.append(Pair(_test_name(file.name), file.path, _answer_among(answers.pop(key, []))))
    links = {file.path for file in files if file.is_linked}
    for path in (path for pair in pairs for path in (pair.input, pair.answer) if path in links):
        inside(package or folder, str(path)).stat()
    strays = [file for group in answers.values() for file in group if not file.is_vague]
    warnings = [
        f"{file.path}: this answer has no input, so it is not a test"
        for file in strays
        if file.path.name != "a.out"
    ]
    return sorted(pairs, key=lambda pair: (not pair.is_sample, natural_order(pair.name))), warnings


def answer_beside(input: Path) -> Path | None:
    """The answer to an input that the user named: X.ans or X.out for X.in, or ans1.txt for in1.txt."""
    if not input.is_file():
        return None
    paths = input.with_suffix(".ans"), answer_path(input), input.with_suffix(".out")
    return next((each for each in paths if each != input and each.is_file() and not _is_compiled(each)), None)


def answer_path(input: Path) -> Path:
    """Where to write an input's answer, so that a folder of tests pairs the two."""
    for pattern in _CLEAR_NAMES:
        if (match := re.fullmatch(pattern, input.name, re.IGNORECASE)) and match["role"] in _ANSWER_ROLES:
            start, end = match.span("role")
            return input.with_name(input.name[:start] + _ANSWER_ROLES[match["role"]] + input.name[end:])
    return input.with_name(f"{input.name if input.suffix == '.ans' else input.stem}.ans")


def _is_compiled(path: Path) -> bool:
    """Compilers write a.out too, which is not the answer to a.in."""
    if path.suffix != ".out" or not os.access(path, os.R_OK | os.X_OK) or not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(4) in _PROGRAM_MARKS


def _inputs(files: list[_File]) -> list[_File]:
    """Vague names are inputs only in a folder with no clear input, and only if one of them has an answer."""
    clear = [file for file in files if file.is_input and not file.is_vague]
    keys, folders = set(map(_key, clear)), {file.path.parent for file in clear}
    vague = [
        file for file in files if file.is_input and _key(file) not in keys and file.path.parent not in folders
    ]
    answered = {_key(file) for file in files if not file.is_input and file.path.name != "a.out"}
    kinds = {(file.path.parent, file.role) for file in vague if _key(file) in answered}
    return clear + [file for file in vague if (file.path.parent, file.role) in kinds]


def _key(file: _File) -> str:
    return unicodedata.normalize("NFC", file.name).lower()  # macOS stores Hangul in pieces


def _test_name(name: str) -> str:
    return name if name.rpartition("/")[2] else f"{name}1"


def _answer_among(files: list[_File]) -> Path | None:
    def rank(file: _File) -> tuple[bool, int]:
        return file.is_vague and file.role not in _JURY_WORDS, _ANSWER_WORDS.index(file.role)

    best = min(map(rank, files), default=None)
    paths = [file.path for file in files if rank(file) == best]
    if len(paths) > 1:
        raise PackageError(f"{paths[0]}: this and {paths[1]} answer the same test; remove one")
    return paths[0] if paths else None


def _test_files(root: Path, wanted: Wanted | None = None) -> Iterator[_File]:
    """Lists every linked folder too, since a test behind a barred link must be a fault and not go missing."""
    pending: list[tuple[str, tuple[str, ...], bool]] = [(str(root), (), root.is_symlink())]
    entries_left = MAX_ENTRIES
    while pending:
        folder, parents, is_linked = pending.pop()
        with os.scandir(folder) as listing:
            entries = [each for each in listing if each.name[0] != "." and not is_metadata(each.name)]
        if (entries_left := entries_left - len(entries)) < 0:
            raise PackageError(f"{root}: this holds over {MAX_ENTRIES:,} files; name the tests' own folder")
        for entry in entries:
            is_folder = os.path.isdir(entry) if entry.is_symlink() else entry.is_dir()  # noqa: PTH112 (a link may loop)
            if wanted and not wanted((*parents, entry.name), is_folder):
                continue
            if is_folder:
                if len(parents) < _MAX_DEPTH and entry.name not in _CLUTTER:
                    pending.append((entry.path, (*parents, entry.name), is_linked or entry.is_symlink()))
            elif file := _as_test_file(parents, Path(entry.path)):
                yield replace(file, is_linked=is_linked or not entry.is_file(follow_symlinks=False))


def _as_test_file(parents: tuple[str, ...], path: Path) -> _File | None:
    """What the file would be to a test, going by its name and by `parents`, the folders that it lies in."""
    words = {part: _EXPECTED_OUTPUT.sub("expected", part).lower() for part in parents}
    roles = [words[part] for part in parents if words[part] in _INPUT_FOLDERS + _ANSWER_FOLDERS]
    prefix = "".join(f"{part}/" for part in parents if words[part] not in roles)
    file_name = _EXPECTED_OUTPUT.sub("expected", path.name)

    def named(patterns: tuple[str, ...]) -> _File | None:
        for pattern in patterns:
            if match := re.fullmatch(pattern, file_name, re.IGNORECASE):
                role = match["role"].lower()
                if role not in _INPUT_WORDS and roles and roles[-1] in _SURE_WORDS:
                    role = min(role, roles[-1], key=_ANSWER_WORDS.index)  # expected/1.out beats output/1.out
                name = prefix + match["name"] + (match.groupdict().get("number") or "")
                return _File(storable(name), role, path, is_vague=patterns is _VAGUE_NAMES)
        return None

    if file := named(_CLEAR_NAMES):
        return file
    if roles and path.suffix.lower() in ("", ".txt"):
        return _File(storable(prefix + path.stem), roles[-1], path)
    if roles and path.suffix.lower() == ".dat":
        return _File(storable(prefix + path.stem), roles[-1], path, is_vague=True)
    if re.fullmatch(_ROLE, file_name, re.IGNORECASE) and prefix[-2:-1].isdigit():  # as in 1/input
        return _File(storable(prefix), file_name.lower(), path, is_vague=True)
    return named(_VAGUE_NAMES)
