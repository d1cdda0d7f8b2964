"""Reads the folders below data/ into a tree of tests, without opening any input or answer."""

import os
import re
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path

from msgspec.structs import replace

from judge.model import Content, Frozen, Sample, TestCase
from judge.packages.icpc.fields import Fields
from judge.packages.icpc.generators import Described, Generators
from judge.packages.icpc.package import INVALID_NAME, Package, is_leftover, is_valid_name
from judge.packages.icpc.rules import FolderRule
from judge.packages.icpc.settings import GROUP_FILES, Settings, inherit, read_test_file
from judge.packages.icpc.validators import Validators
from judge.packages.paths import files_below, is_followed, require_followed
from judge.packages.plain import find_pairs

_JUDGED = ("sample", "secret")
_NOT_JUDGED = (
    "invalid_input", "invalid_output", "invalid_answer", "valid_output", "invalid_inputs", "invalid_outputs",
    "invalid_answers", "valid_outputs", "bad", "fuzz", "testing_tool_test",
)  # fmt: skip
# The name of one of a test's files: the test's own name, and the part that the file plays.
_PART = re.compile(r"(.+?)\.(in|ans|out|yaml|interaction|files|(?:in|ans)\.statement)", re.IGNORECASE)


class Folder(Frozen):
    """A folder of tests, which may or may not be a group."""

    name: str  # its path below data/
    path: Path
    fields: Fields | None  # of its own configuration file
    settings: Settings
    children: "tuple[TestCase | Folder, ...]"

    def tests(self) -> Iterator[TestCase]:
        for child in self.children:
            yield from child.tests() if isinstance(child, Folder) else (child,)

    def folders(self) -> "Iterator[Folder]":
        """This one and all below it."""
        yield self
        for child in self.children:
            if isinstance(child, Folder):
                yield from child.folders()


class DataReader:
    """Reads the tree and the samples. A test names its validators only if they are not the problem's."""

    def __init__(self, package: Package) -> None:
        self.samples: list[Sample] = []
        self._package = package
        self._validators = Validators(package)
        self._template = cache(self._make_template)
        self._path = package.folder / "data"
        self._generators = Generators(package)
        self._rules = self._generators.missing(_JUDGED)
        self.is_generated = self._rules is not None
        self.main_solution = self._generators.main_solution() if self._rules else None
        self._fields = self._generators.group_fields(self._path, self._rules)
        self._settings = inherit(Settings(), self._fields)
        self.checkers = self._validators.checkers(self._settings)
        self.interactor = self._validators.interactor(self._settings)
        self.validators = self._validators.of_input(self._settings)

    def read(self) -> Folder:
        package = self._package
        is_modern = any((package.folder / name).exists() for name in ("data", "generators", "attachments"))
        children = self._flat_folders() if package.metadata.for_domjudge and not is_modern else []
        rules = self._rules.folders if self._rules else {}
        paths = {*map(Path, self._listing(self._path)), *(self._path / name for name in rules)}
        for path in sorted(paths):
            if path.name in rules or (path.is_dir() and path.name.lower() in _JUDGED):
                children.append(self._folder(path, path.name.lower(), self._settings, rules.get(path.name)))
            elif path.name.lower().endswith(".in"):
                self._package.findings.fault(path, "tests belong in data/sample/ or data/secret/")
            elif path.is_dir() and path.name not in _NOT_JUDGED:
                self._package.findings.warn(path, "is not judged, as only sample/ and secret/ are")
        children.sort(key=lambda child: child.name)
        if len({child.name for child in children}) < len(children):
            self._package.findings.fault(self._path, "has two folders whose names differ only in case")
        self.samples.sort(key=lambda sample: sample.name)
        return Folder("", self._path, self._fields, self._settings, tuple(children))

    def _flat_folders(self) -> list[Folder]:
        """Old DOMjudge packages have no data/ folder. Their tests lie as in a plain folder: 1.in, 1.out."""
        pairs, warnings = find_pairs(self._package.folder)
        for warning in warnings:
            self._package.findings.warn(*warning.split(": ", 1))
        tests: dict[str, list[TestCase]] = {"sample": [], "secret": []}
        for pair in pairs:
            group = "sample" if pair.is_sample else "secret"
            parts = {"in": pair.input} | ({"ans": pair.answer} if pair.answer else {})
            tests[group] += self._add_test(f"{group}/{pair.name}", parts, self._settings)
        return [Folder(name, self._path, None, self._settings, tuple(each)) for name, each in tests.items()]

    def _listing(self, folder: Path) -> Iterator[os.DirEntry[str]]:
        require_followed(folder)
        package = self._package
        for entry in sorted(os.scandir(folder), key=lambda each: each.name) if folder.is_dir() else ():
            if is_leftover(entry.name) or entry.name in GROUP_FILES:
                continue
            if not (is_valid_name(entry.name) or self._keeps_despite_name(Path(entry))):
                package.findings.warn(entry.path, INVALID_NAME)
            elif not entry.is_symlink() or Path(entry).exists():
                yield entry
            elif is_followed(Path(entry)):
                package.findings.fault(entry.path, "links to a file that does not exist")

    def _keeps_despite_name(self, path: Path) -> bool:
        """DOMjudge judges a test whatever its name, and dropping one could let a wrong solution pass."""
        is_test = path.with_suffix(".in").exists() and path.with_suffix(".ans").exists()
        return self._package.metadata.legacy and (is_test or path.is_dir())

    def _folder(self, path: Path, name: str, inherited: Settings, rule: FolderRule | None) -> Folder:
        """What `rule` describes replaces any files of the same name."""
        findings = self._package.findings
        fields = self._generators.group_fields(path, rule)
        subfolders: dict[str, FolderRule | None] = dict(rule.folders) if rule else {}
        settings = inherit(inherited, fields)
        children: list[TestCase | Folder] = []
        parts_by_stem: dict[str, dict[str, Path]] = {}
        for entry in self._listing(path):
            found = _PART.fullmatch(entry.name)
            if found and entry.is_dir() == (found[2].lower() == "files"):
                parts = parts_by_stem.setdefault(found[1], {})
                if found[2].lower() in parts:
                    findings.fault(entry.path, "differs from another file only in case; keep one")
                parts[found[2].lower()] = path / entry.name
            elif entry.is_dir():
                subfolders.setdefault(entry.name, None)
        children += (
            self._folder(path / own, f"{name}/{own}", settings, each) for own, each in subfolders.items()
        )
        for stem, test_rule in rule.tests.items() if rule else ():
            parts_by_stem.pop(stem, None)
            if described := self._generators.describe(test_rule):
                children += self._add_described(f"{name}/{stem}", described, settings)
        for stem, parts in parts_by_stem.items():
            if rule and "in" in parts:
                findings.warn(parts["in"], "is judged, though generators.yaml does not list it")
            children += self._add_test(f"{name}/{stem}", parts, settings)
        children.sort(key=lambda child: child.name)
        return Folder(name, path, fields, settings, tuple(children))

    def _make_template(self, settings: Settings) -> TestCase:
        """A test without files, from which all tests with these settings are copied."""
        checkers = self._validators.checkers(settings)
        validators = self._validators.of_input(settings)
        interactor = self._validators.interactor(settings)
        return TestCase(
            "",
            b"",
            args=settings.args,
            points=settings.accept_score,
            reject_points=settings.reject_score,
            checkers=None if checkers == self.checkers else checkers,
            validators=None if validators == self.validators else validators,
            interactor=None if interactor == self.interactor else interactor,
        )

    def _add_test(self, name: str, parts: Mapping[str, Path], settings: Settings) -> list[TestCase]:
        """The test that these files make, if they make one. A sample is also added to `samples`."""
        findings = self._package.findings
        if _is_sample(name) and (sample := self._sample(name, parts)):
            self.samples.append(sample)
        if "in" not in parts:
            shown_only = _is_sample(name) and ("interaction" in parts or "in.statement" in parts)
            if "ans" in parts and not shown_only:
                findings.fault(parts["ans"], f"has no input; add {parts['ans'].stem}.in, or remove it")
            elif not shown_only:
                findings.warn(next(iter(parts.values())), "is ignored, as it belongs to no test")
            return []
        if "ans" not in parts:
            findings.fault(parts["in"], f"has no answer; add {parts['in'].stem}.ans, which may be empty")
        if "yaml" in parts:
            settings = inherit(settings, read_test_file(self._package, parts["yaml"]))
        files = self._package.well_named(files_below(parts["files"])) if "files" in parts else {}
        return [self._test(name, settings, input=parts["in"], answer=parts.get("ans"), files=files)]

    def _add_described(self, name: str, described: Described, settings: Settings) -> list[TestCase]:
        """As `_add_test`, for a test of generators.yaml."""
        parts, input = described.parts, described.recipe or described.parts.get("in")
        if _is_sample(name):
            sample = self._sample(name, parts)
            if described.recipe and self.interactor is None:  # its input is filled in once it is made
                sample = sample or Sample(name, output=parts.get("ans.statement") or parts.get("out"))
            self.samples += [replace(sample, judged=input is not None)] if sample else []
        if input is None:
            return []
        settings = inherit(settings, described.settings)
        return [
            self._test(name, settings, input=input, answer=parts.get("ans"), answered_by=described.solution)
        ]

    def _test(self, name: str, settings: Settings, **data: object) -> TestCase:
        is_shown = _is_sample(name) if settings.full_feedback is None else settings.full_feedback
        return replace(self._template(settings), name=name, sample=is_shown, **data)

    def _sample(self, name: str, parts: Mapping[str, Content]) -> Sample | None:
        judged = "in" in parts
        if "interaction" in parts:
            return Sample(name, interaction=parts["interaction"], judged=judged)
        shown_input = parts.get("in.statement", parts.get("in"))
        if shown_input is None:
            return None
        shown_output = parts.get("ans.statement", parts.get("out", parts.get("ans")))
        return Sample(name, shown_input, shown_output, judged=judged)


def _is_sample(name: str) -> bool:
    return name.partition("/")[0] == "sample"
