"""Tells a folder of several students, such as `section-a`, from one student's folder with subfolders."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path, PurePosixPath

from judge.classroom.download import MAX_FILES, Context, name_of, stem_of
from judge.errors import UsageError
from judge.naming import fold, squeeze
from judge.packages.archive import top_names
from judge.packages.paths import is_archive

_SECTION = re.compile(
    r"(?:section|sec|class|period|cohort|tutorial)(?:[\W_]+\w+|\d+|[a-z])?|\w*분반.*|\w{1,2}반"
)
# The words with which one student names the parts and versions of their own work.
_PART_WORDS = (
    "v|ver|version|try|attempt|draft|old|new|final|first|second|third|last|latest|backup|bak|copy|fixed|"
    "original|submission|resubmission|week|day|hw|homework|assignment|lab|part|task|problem|exercise|project|"
    "src|source|code|main|lib|tests?|build|bin|out|debug|release|solutions?|starter|py|python|c|cpp|java|"
    "최종|수정|제출|과제|주차"
)
_PART = re.compile(rf"(?:{_PART_WORDS}|[\W\d_])*(?:{_PART_WORDS})[\W\d_]*|\d\d?|\d{{4}}-\d\d-\d\d")
_MAX_PART_LENGTH = 40


def is_part(name: str) -> bool:
    return len(name) <= _MAX_PART_LENGTH and _PART.fullmatch(fold(name)) is not None


def find_sections(context: Context, folders: Sequence[Path]) -> set[Path]:
    """The roster decides where it can. Otherwise a section is named like one, or holds a problem twice."""
    members = {
        folder: found
        for folder in folders
        if not context.directory.find(name_of(folder)) and (found := _members(context, folder))
    }
    sections = {
        folder
        for folder, found in members.items()
        if _SECTION.fullmatch(fold(folder.name)) or any(map(context.directory.find, found))
    }
    counts = {
        folder: Counter(problem for name, own in found.items() if not is_part(name) for problem in own)
        for folder, found in members.items()
    }
    possible = {folder for folder, count in counts.items() if count}
    has_repeats = any(max(counts[folder].values()) > 1 for folder in possible)
    if (sections or has_repeats) and 2 * len(possible) > len(folders):
        sections |= possible
    return sections


def _members(context: Context, folder: Path) -> dict[str, set[str]]:
    """The problems under each name in the folder. There are none if it directly holds its owner's work."""
    paths = context.children(folder, PurePosixPath(), [])
    named = {path: context.catalogue.split(stem_of(path)) for path in paths}
    members = defaultdict(set)
    for path, split in named.items():
        if context.catalogue.match(stem_of(path)) or (split and squeeze(split[0]) == squeeze(folder.name)):
            return {}
        if split:
            members[split[0]].add(split[1])
        elif context.only_problem and context.config.is_code(path.name):
            if not (_SECTION.fullmatch(fold(folder.name)) or context.directory.find(stem_of(path))):
                return {}
            members[stem_of(path)].add(context.only_problem)
    for path in paths:
        if not named[path] and (problems := _problems_below(context, path)):
            members[stem_of(path)] |= problems
    return members


def _problems_below(context: Context, path: Path) -> set[str]:
    names = {name_of(each) for each in islice(path.rglob("*"), MAX_FILES)} if path.is_dir() else set()
    if is_archive(path):
        with suppress(UsageError):  # this is reported when the file is placed
            names = top_names(path)
    if context.only_problem and any(map(context.config.is_code, names)):
        return {context.only_problem}
    stems = {PurePosixPath(name).stem for name in names}
    prefixed = (split[1] for split in map(context.catalogue.split, stems) if split)
    return {*filter(None, map(context.catalogue.match, stems)), *prefixed}
