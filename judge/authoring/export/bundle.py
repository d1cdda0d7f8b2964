"""Collects the files of an export, and writes them as a folder or a zip."""

import re
import shutil
import tempfile
import unicodedata
import zipfile
from collections.abc import Collection, Iterator, Mapping, Sequence
from enum import StrEnum
from pathlib import Path

import yaml

from judge.checking.ruling import open_content
from judge.errors import UsageError
from judge.model import Content, Problem, Program
from judge.overwriting import real_path
from judge.packages.icpc.package import SCRIPTS
from judge.packages.icpc.side_file import SIDE_FILE, ProgramRecord

TIME_LIMIT_FILE = ".timelimit"
_MARKS = {SIDE_FILE, "problem.yaml"}  # the files by which an earlier export is recognised


class Version(StrEnum):
    LEGACY = "legacy"
    CURRENT = "2025-09"


class Bundle:
    def __init__(self, problem: Problem, version: Version) -> None:
        self.problem, self.version = problem, version
        self.legacy = version is Version.LEGACY
        self.files: dict[str, Content] = {}
        self.side_notes: list[str] = []  # features that only judge.json, the side file, can describe
        self.notes: list[str] = []

    def refusal(self, what: str, *, legacy_only: bool = False) -> UsageError:
        if legacy_only:
            return UsageError(f"{self.problem.name}: the legacy format has no {what}; use --format 2025-09")
        return UsageError(f"{self.problem.name} cannot be exported, as it has {what}")

    def add_yaml(self, path: str, settings: Mapping[str, object]) -> None:
        self.files[path] = yaml.safe_dump(dict(settings), sort_keys=False, allow_unicode=True).encode()

    def add_program(self, folder: str, program: Program) -> ProgramRecord:
        sources, support = (
            {name: f"{folder}/{name}" for name in files} for files in (program.sources, program.support)
        )
        for name, content in {**program.sources, **program.support}.items():
            self.files[f"{folder}/{name}"] = content
        return program_record(program, sources, support)

    def flags(self, args: Sequence[str]) -> str:
        """A program's arguments, as the legacy format has them."""
        if any(len(word.split()) != 1 for word in args):
            raise self.refusal("arguments with spaces", legacy_only=True)
        return " ".join(args)


def program_record(program: Program, sources: dict[str, str], support: dict[str, str]) -> ProgramRecord:
    return ProgramRecord(program.name, sources, support, program.language, program.entry, program.flags)


def language_code(identifier: str) -> str:
    """The format's name for one of judge's languages."""
    return "python3" if identifier in ("python", "pypy") else identifier


def portable(name: str, taken: Collection[str] = ()) -> str:
    """`name` in the few characters that the format allows, and unlike any in `taken`."""
    plain = unicodedata.normalize("NFKD", name).replace("+", "x")
    plain = re.sub(r"[^\w.-]+", "_", plain, flags=re.ASCII).lstrip(".-")[-100:] or "_"
    candidates = (f"{number}_{plain}" if number > 1 else plain for number in range(1, len(taken) + 2))
    return next(each for each in candidates if each not in taken)


def check_destination(out: Path, *, replace: bool) -> None:
    """Only an earlier export is ever replaced."""
    real = real_path(out)
    if not real.exists() or (real.is_dir() and not _is_zip(real) and not any(real.iterdir())):
        return
    if _is_zip(real) and zipfile.is_zipfile(real):
        with zipfile.ZipFile(real) as archive:
            is_export = set(archive.namelist()) >= _MARKS
    else:
        is_export = not _is_zip(real) and all((real / name).is_file() for name in _MARKS)
    if not is_export:
        raise UsageError(f"{out} already exists, and is not an earlier export: choose another path")
    if not replace:
        raise UsageError(f"{out} holds an earlier export: give --force to replace it")


def write(files: Mapping[str, Content], out: Path) -> None:
    """Writes every file or, on an error, leaves `out` as it was."""
    try:
        out = out.resolve()
        out.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".export-", dir=out.parent) as scratch:
            draft = Path(scratch, "new")
            (_write_zip if _is_zip(out) else _write_folder)(files, draft)
            if out.is_dir() and any(out.iterdir()):
                # Hidden files, such as a Git repository, are the user's own, so they are kept.
                kept = list(_hidden_in(out))
                for name in kept:
                    (draft / name).parent.mkdir(parents=True, exist_ok=True)
                old = out.rename(Path(scratch, "old"))
                for name in kept:
                    (old / name).rename(draft / name)
            draft.replace(out)
    except OSError as error:
        raise UsageError(f"{out}: cannot be written: {error.strerror}") from None


def _hidden_in(folder: Path) -> Iterator[Path]:
    """The hidden files and folders at any depth, by their relative names, except those that we write."""
    for entry in folder.iterdir():
        if entry.name.startswith(".") and entry.name != TIME_LIMIT_FILE:
            yield Path(entry.name)
        elif entry.is_dir() and not entry.is_symlink():
            yield from (entry.name / each for each in _hidden_in(entry))


def _is_zip(out: Path) -> bool:
    return out.suffix.lower() in (".zip", ".kpp")


def _mode(name: str) -> int:
    return 0o755 if name.rpartition("/")[2] in SCRIPTS else 0o644


def _write_folder(files: Mapping[str, Content], folder: Path) -> None:
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        with open_content(content) as source, path.open("wb") as copy:
            shutil.copyfileobj(source, copy)
        path.chmod(_mode(name))


def _write_zip(files: Mapping[str, Content], path: Path) -> None:
    """Puts the files at the top of the zip, as DOMjudge needs. Omits dates, so that it is repeatable."""
    with zipfile.ZipFile(path, "w") as archive:
        for name in sorted(files):
            member = zipfile.ZipInfo(name)
            member.compress_type, member.external_attr = zipfile.ZIP_DEFLATED, (0o100000 | _mode(name)) << 16
            with open_content(files[name]) as source, archive.open(member, "w") as copy:
                shutil.copyfileobj(source, copy)
