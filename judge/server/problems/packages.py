"""Keeps packages in the database by the hash of their content, and loads them on any machine."""

import hashlib
import os
import shutil
import stat
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import IO

from django.db import transaction
from msgspec.structs import replace

from judge import cache
from judge.config import Config, load_config
from judge.errors import JudgeError, PackageError, UsageError
from judge.folders import cache_folder
from judge.languages import detect_language
from judge.model import MIB, Generated, Problem, Tool
from judge.packages import load_problem
from judge.packages.formats import CMS_ECHO, cms_settings_beside
from judge.packages.links import is_linked, is_public, why_not_followed
from judge.packages.paths import barred_entries, files_of, is_found_by_name, is_metadata
from judge.packages.testlib import TESTLIB, user_testlib
from judge.server.models import Package, PackagePart

PART_BYTES = 4 * MIB
# An archive has the layout of a collection: problems/NAME, beside the shared files that it uses.
_PROBLEMS = "problems"
_SHARED_FOLDERS = ("checkers", "reference", "common")
_WITHHELD = ".withheld"  # in the package. A sample that links into a hidden folder is not shown
_SHOWN_FILES = (
    ".md", ".tex", ".html", ".txt", ".pdf", ".png", ".jpg", ".jpeg", ".svg", ".gif", ".webp", ".a",
    "problem-properties.json",
)  # fmt: skip
_PROGRAM_FOLDERS = ("submissions", "input_validators", "input_format_validators")


def store_package(problem: str | os.PathLike[str]) -> Package:
    """Stores a folder, zip or named problem in any format, unless it is stored. Raises UsageError."""
    config = load_config()
    return store_loaded(load_problem(problem, config), config)


def store_loaded(loaded: Problem, config: Config) -> Package:
    with tempfile.TemporaryFile() as archive:
        _write_archive(loaded, archive)
        size_bytes = archive.tell()
        archive.seek(0)
        sha256 = hashlib.file_digest(archive, "sha256").hexdigest()
        archive.seek(0)
        with transaction.atomic():
            fields = {"size_bytes": size_bytes, "languages": tool_languages(loaded, config)}
            package, is_new = Package.objects.get_or_create(sha256=sha256, defaults=fields)
            for index, part in enumerate(iter(lambda: archive.read(PART_BYTES), b"") if is_new else ()):
                PackagePart.objects.create(package=package, index=index, content=part)
    return package


def load_package(sha256: str, name: str) -> Problem:
    """Fetches the package unless this machine's cache has it. Raises JudgeError if it is damaged."""
    collection = cache.cached("stored", sha256, lambda folder: _fetch(sha256, folder))
    problem, entries = _load(collection, name)
    if all(cache.find(*entry) for entry in entries):  # finding an entry also keeps it from being evicted
        return problem
    _load.cache_clear()
    return _load(collection, name)[0]


@lru_cache(maxsize=512)
def _load(collection: Path, name: str) -> tuple[Problem, set[tuple[str, ...]]]:
    """The problem, and the entries of the cache that it refers to, such as its unpacked test data."""
    [folder] = (collection / _PROBLEMS).iterdir()
    problem, root = replace(load_problem(folder, load_config()), name=name), cache_folder()
    return problem, {
        path.relative_to(root).parts[:2] for path in files_of(problem) if path.is_relative_to(root)
    }


def _fetch(sha256: str, folder: Path) -> None:
    parts = PackagePart.objects.filter(package=sha256)
    with tempfile.TemporaryFile(dir=folder) as file:
        for index in range(parts.count()):
            file.write(parts.filter(index=index).values_list("content", flat=True).first() or b"")
        file.seek(0)
        if hashlib.file_digest(file, "sha256").hexdigest() != sha256:
            raise JudgeError(f"the stored package {sha256[:12]} is damaged: restore the site from a backup")
        with zipfile.ZipFile(file) as archive:
            for member in archive.infolist():
                path, mode = Path(archive.extract(member, folder)), member.external_attr >> 16
                if stat.S_ISLNK(mode):
                    path.unlink()
                    path.symlink_to(archive.read(member).decode())
                else:
                    path.chmod(mode & 0o755)


def _write_archive(problem: Problem, file: IO[bytes]) -> None:
    """The same files give the same bytes, whatever their dates, owners and order on disk."""
    used = files_of(problem)
    members = {**dict(_own_files(problem.folder, used)), **dict(_shared_files(problem.folder, used))}
    if problem.format == "CMS" and (settings := cms_settings_beside(problem.folder)):
        members[_member_name(problem.folder / "task.yaml", problem.folder)] = settings
    # These come from this machine, and loaders look in the package first.
    for place, stand_in in ((TESTLIB, user_testlib()), ("gen/generator.sh", CMS_ECHO)):
        if stand_in in used:
            members[_member_name(problem.folder / place, problem.folder)] = stand_in
    with zipfile.ZipFile(file, "w") as archive:
        for name, path in sorted(members.items()):
            if path.is_dir():
                archive.mkdir(name, 0o755)
                continue
            if path in problem.withheld:  # it stays a link, since the site would show a copy
                hidden = problem.folder / _WITHHELD / path.relative_to(problem.folder)
                link = zipfile.ZipInfo(name)
                link.external_attr = (stat.S_IFLNK | 0o777) << 16
                archive.writestr(link, os.path.relpath(hidden, path.parent))
                name = _member_name(hidden, problem.folder)
            member, status = zipfile.ZipInfo(name), path.stat()
            member.compress_type, member.file_size = zipfile.ZIP_DEFLATED, status.st_size
            member.external_attr = (0o755 if status.st_mode & 0o100 else 0o644) << 16
            with path.open("rb") as source, archive.open(member, "w") as target:
                shutil.copyfileobj(source, target, MIB)


def _own_files(root: Path, used: set[Path]) -> Iterator[tuple[str, Path]]:
    barred = barred_entries(root, root)
    # Polygon keeps its PDF and HTML statements in hidden folders.
    holders = used.union(*((each, *each.parents) for each in {path.parent for path in used}))
    for folder, subfolders, files in os.walk(root, followlinks=True):
        subfolders[:] = [
            each
            for each in subfolders
            if (each[0] != "." or Path(folder, each) in holders)
            and not (each == "__pycache__" or is_metadata(each) or Path(folder, each) in barred)
        ]
        for path in (Path(folder), *(Path(folder, each) for each in files if not is_metadata(each))):
            if path not in barred and path.exists() and (path in used or _is_worth_storing(path, root)):
                yield _member_name(path, root), path


def _is_worth_storing(path: Path, root: Path) -> bool:
    """For a file that the loaded problem does not refer to, such as a picture or a file of settings."""
    if not is_linked(path, root):
        return True
    if why_not_followed(path, root):
        return False
    if path.name.lower().endswith(_SHOWN_FILES):
        return is_public(path, root)  # the site gets a copy, and could not tell that it was a link
    is_program = path.relative_to(root).parts[0] in _PROGRAM_FOLDERS
    return path.resolve().is_relative_to(root) or is_program or is_found_by_name(path, root)


def _member_name(path: Path, root: Path) -> str:
    name = f"{_PROBLEMS}/{path.relative_to(root.parent)}"
    try:
        name.encode()
    except UnicodeEncodeError:
        raise PackageError(f"{name!a}: the name is not UTF-8; rename the file") from None
    return name


def _shared_files(root: Path, used: set[Path]) -> Iterator[tuple[str, Path]]:
    for path in used:
        for base in root.parents[:2]:
            is_shared = any(path.is_relative_to(base / each) for each in _SHARED_FOLDERS)
            if is_shared and not path.is_relative_to(root):
                yield str(path.relative_to(base)), path


def tool_languages(problem: Problem, config: Config) -> list[str]:
    """Those without which a worker could judge no submission to the problem."""
    tools: list[object] = [*problem.checkers, problem.interactor, problem.root.grader]
    tools += [group.grader for group in problem.root.groups()]
    programs = []
    for test in problem.tests():
        tools += [*(test.checkers or ()), test.interactor]
        if isinstance(test.input, Generated):
            tools.append(test.input.generator)
        if test.answer is None and (answering := test.answered_by or problem.main_solution):
            programs.append(answering)
        if test.answer is None or isinstance(test.input, Generated):
            tools += problem.validators if test.validators is None else test.validators
    programs += [tool.program for tool in tools if isinstance(tool, Tool)]
    languages = set()
    for program in {id(each): each for each in programs}.values():
        with suppress(UsageError):  # a program with its own build script names no language
            languages.add(detect_language(program, config))
    return sorted(languages & set(config.languages))
