"""Parses BAPCtools' generators.yaml into the folders and tests that it describes, under BAPCtools' names."""

import itertools
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import TypeVar

from msgspec.structs import replace

from judge.errors import PackageError, suggestion
from judge.model import Frozen
from judge.packages.findings import MAX_GROUPS, MAX_TESTS, Findings
from judge.packages.icpc.fields import Fields
from judge.packages.icpc.settings import GROUP_FILES

MAX_COUNT = 100  # as in BAPCtools
MAX_RETRIES = 10_000
# The files of a test, by their extensions. Each is also a key that gives the file's text.
PARTS = (
    "in", "ans", "out", "in.statement", "ans.statement", "in.download", "ans.download", "interaction", "yaml",
)  # fmt: skip
# Tests are numbered through these folders in this order, whatever their order in the file.
_TOP_FOLDERS = (
    "sample", "secret", "invalid_output", "invalid_answer", "invalid_input", "valid_output",
    "testing_tool_test", "fuzz", "invalid_outputs", "invalid_answers", "invalid_inputs", "valid_outputs",
    "bad",
)  # fmt: skip
_TEST_KEYS = ("generate", "input", "copy", "count", "match", "hint", "desc", *PARTS)
_SHARED_KEYS = ("solution", "random_salt", "retries", "visualizer", "type")
_FOLDER_KEYS = ("data", "include", *GROUP_FILES, *_SHARED_KEYS)
_TOP_KEYS = (*_FOLDER_KEYS, "generators", "version", "parallel", "gitignore_generated")
_NAME = re.compile(r"\w[\w.-]{0,240}", re.ASCII)
_WHOLE = r"-?[0-9]{1,30}"


class Inherited(Frozen):
    solution: str | None = None  # its path from the package's folder
    salt: str = ""
    retries: int = 1


class TestRule(Frozen):
    name: str  # below data/, in the folder that defines it
    fields: Fields | None  # None: it is only listed, and its files lie in data/
    inherited: Inherited
    count: int | None = None


class FolderRule(Frozen):
    name: str
    settings: Fields | None  # what goes in its test_group.yaml
    tests: dict[str, TestRule]  # by their names in this folder, the included ones too
    folders: "dict[str, FolderRule]"

    def all_tests(self) -> Iterator[tuple[str, TestRule]]:
        """Each test below this folder, with its name below data/."""
        for name, test in self.tests.items():
            yield f"{self.name}/{name}", test
        for folder in self.folders.values():
            yield from folder.all_tests()


_Rule = TypeVar("_Rule", TestRule, FolderRule)


class Rules:
    """A mistake is recorded in `findings`, and the entry that has it is left out."""

    def __init__(self, path: Path) -> None:
        self.findings = Findings()
        self.file = Fields.read(path, self.findings)
        self.inherited = _inherit(Inherited(), self.file)
        self._known: dict[str, list[TestRule | FolderRule]] = defaultdict(list)  # by key, and by "/path"
        self._numbers = itertools.count(1)
        self._tests_left, self._folders_left = MAX_TESTS, MAX_GROUPS
        self.root = FolderRule("", None, {}, {})
        with self.findings.collecting():
            self._width = len(str(_numbered_tests(self.file)))
            self.root = self._folder("", self.file, Inherited())

    def _folder(self, name: str, fields: Fields, inherited: Inherited) -> FolderRule:
        # An unknown key at the top may hold YAML anchors, so it is a mistake only if it seems misspelt.
        spare = (key for key in fields if not suggestion(key, _TOP_KEYS))
        fields.refuse_unknown(_FOLDER_KEYS if name else (*_TOP_KEYS, *spare))
        self._folders_left -= 1
        inherited = _inherit(inherited, fields)
        settings = next((fields.section(key) for key in GROUP_FILES if key in fields), None)
        folder = FolderRule(name, settings, {}, {})
        included = list(self._included(fields))  # first, as a folder cannot include its own tests
        entries = list(_entries(fields, is_top=not name))
        numbered = isinstance(fields.raw("data"), list)
        width = len(str(sum(_is_folder(holder.raw(key)) for holder, key in entries)))
        for holder, key in entries:
            if _is_folder(holder.raw(key)):
                own = _with_number(key, len(folder.folders) + 1, width) if numbered else key
                if self._is_usable(own, folder, holder, key):
                    child = self._folder(f"{name}/{own}".lstrip("/"), holder.section(key), inherited)
                    folder.folders[own] = self._known_as(key, child)
            elif name:
                self._add_tests(folder, holder, key, inherited, numbered=numbered)
            elif key in holder:
                holder.fault(key, "expected a folder, with its tests under `data`")
        for test in included:
            own = test.name.rpartition("/")[2]
            if folder.tests.setdefault(own, test) is not test:
                fields.fault("include", f"{test.name} has the same name as another test of this folder")
        return folder

    def _add_tests(
        self, folder: FolderRule, holder: Fields, key: str, inherited: Inherited, *, numbered: bool
    ) -> None:
        fields = _test_fields(holder, key)
        if fields is not None:
            fields.refuse_unknown((*_TEST_KEYS, *_SHARED_KEYS))
            inherited = _inherit(inherited, fields)
        counts = _counts(fields)
        is_run = bool(counts) and max(counts) - min(counts) == len(counts) - 1
        width = max(len(str(count)) for count in counts) if is_run else 0
        for count in [*counts] if counts else (None,):
            self._spend_test()
            own = key.removesuffix(".in")
            own = _with_number(own, next(self._numbers), self._width) if numbered else own
            own += "" if count is None else f"-{count:0{width}}"
            if self._is_usable(own, folder, holder, key):
                test = TestRule(f"{folder.name}/{own}", fields, inherited, count)
                folder.tests[own] = self._known_as(key, test)

    def _is_usable(self, name: str, folder: FolderRule, holder: Fields, key: str) -> bool:
        if self._folders_left < 0:
            raise PackageError(f"{self.file.path}: describes more than {MAX_GROUPS:,} folders")
        taken = folder.folders if _is_folder(holder.raw(key)) else folder.tests
        if not _NAME.fullmatch(name):
            holder.fault(key, "a name may have only A-Z, a-z, 0-9, _, . and -, and is empty only in a list")
        elif name in taken:
            holder.fault(key, f"another entry already has the name {name}")
        else:
            return True
        return False

    def _spend_test(self) -> None:
        self._tests_left -= 1
        if self._tests_left < 0:
            raise PackageError(f"{self.file.path}: describes more than {MAX_TESTS:,} tests")

    def _known_as(self, key: str, rule: _Rule) -> _Rule:
        self._known[key].append(rule)
        self._known[f"/{rule.name}"].append(rule)
        return rule

    def _included(self, fields: Fields) -> Iterator[TestRule]:
        for key in fields.words("include") or ():
            found = self._known.get(f"/{key.strip('/')}" if "/" in key else key, [])
            if len(found) > 1:
                fields.fault("include", f"{key} could mean {found[0].name} or {found[1].name}; rename one")
            elif not found:
                fields.fault("include", f"no earlier test or folder has the key {key}")
            elif isinstance(found[0], TestRule):
                self._spend_test()
                yield found[0]
            else:
                for _, test in found[0].all_tests():
                    self._spend_test()
                    yield test


def _inherit(parent: Inherited, fields: Fields) -> Inherited:
    if "solution" in list(fields):  # an empty value undoes the parent's
        parent = replace(parent, solution=fields.text("solution"))
    if "random_salt" in fields:
        parent = replace(parent, salt=fields.text("random_salt") or "")
    return replace(parent, retries=int(fields.positive("retries", MAX_RETRIES) or parent.retries))


def _is_folder(entry: object) -> bool:
    return isinstance(entry, dict) and entry.keys().isdisjoint(_TEST_KEYS)


def _with_number(key: str, number: int, width: int) -> str:
    return f"{number:0{width}}-{key}" if key else f"{number:0{width}}"


def _entries(folder: Fields, *, is_top: bool = False) -> Iterator[tuple[Fields, str]]:
    """A folder's entries in BAPCtools' order, each as the map that holds it and its key there."""
    if is_top:
        holder = folder.section("data")
        for key in holder:
            if key not in _TOP_FOLDERS:
                holder.fault(key, f"tests go under sample or secret.{suggestion(key, _TOP_FOLDERS)}")
        yield from ((holder, key) for key in _TOP_FOLDERS if key in holder)
    elif isinstance(folder.raw("data"), list):
        for holder in folder.sections("data"):
            if len(keys := list(holder)) == 1:
                yield holder, keys[0]
            else:
                cause = "an item of a list has one key, which is its name; indent its settings further"
                holder.findings.fault(holder.place(), cause)
    else:
        holder = folder.section("data")
        yield from ((holder, key) for key in sorted(holder))


def _test_fields(holder: Fields, key: str) -> Fields | None:
    entry = holder.raw(key)
    if isinstance(entry, str):
        return holder.section(key, {"copy": entry[:-3]} if entry.endswith(".in") else {"generate": entry})
    return None if entry is None else holder.section(key)


def _numbered_tests(folder: Fields) -> int:
    """All of a package's numbers have as many digits as this total."""
    total = 0
    for holder, key in _entries(folder):
        if _is_folder(holder.raw(key)):
            total += _numbered_tests(holder.section(key))
        elif isinstance(folder.raw("data"), list):
            total += len(_counts(_test_fields(holder, key))) or 1
    return total


def _counts(fields: Fields | None) -> list[int]:
    """The values of `{count}`, or none if the entry makes a single test."""
    if fields is None or "count" not in fields:
        return []
    given = fields.raw("count")
    counts: list[int] = []
    if isinstance(given, list) and all(re.fullmatch(_WHOLE, str(each)) for each in given):
        counts = [int(each) for each in given]
    elif found := re.fullmatch(rf"(?:({_WHOLE})\.\.=)?({_WHOLE})", str(given)):
        counts = list(itertools.islice(range(int(found[1] or 1), int(found[2]) + 1), MAX_COUNT + 1))
    if 1 <= len(set(counts)) == len(counts) <= MAX_COUNT:
        return counts
    fields.fault("count", f"expected 1 to {MAX_COUNT} different numbers, written as 5, [2, 3, 5] or 2..=9")
    return []
