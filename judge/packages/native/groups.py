"""A package's samples, tests and groups."""

import re
import shlex
from pathlib import Path

from msgspec.structs import replace

from judge.errors import suggestion
from judge.model import Aggregation, Convention, Generated, Group, Sample, TestCase, Tool
from judge.naming import natural_order, storable
from judge.packages.findings import FULL_SCORE, MAX_TESTS, summed
from judge.packages.native.package import Package
from judge.packages.native.spec import Bounds, GroupSpec
from judge.packages.native.tools import load_program
from judge.packages.plain import find_pairs
from judge.yamlfile import Keys

SAMPLE_GROUP = "sample"

_ANSWERS = (".ans", ".ANS", ".out", ".OUT")
_REPEAT = re.compile(r"(\d{1,9}) *[x×] +(.*)")
_GROUP_NAME = re.compile(r"\w[\w .+-]*")


def load_samples(package: Package) -> tuple[list[Sample], list[TestCase]]:
    folder = package.folder / "samples"
    pairs, warnings = find_pairs(folder, package.folder) if folder.is_dir() else ([], [])
    package.warnings += warnings
    unjudged = package.spec.unjudged_samples
    for index, name in enumerate(unjudged):
        if name not in (pair.name for pair in pairs):
            package.fault(("unjudged_samples", index), f"there is no samples/{name}.in")
    samples, tests = [], []
    for pair in pairs:
        name, dialogue = f"{SAMPLE_GROUP}/{pair.name}", pair.input.with_suffix(".interaction")
        judged = pair.name not in unjudged
        if dialogue.is_file():
            samples.append(Sample(name, interaction=dialogue, judged=judged))
        else:
            samples.append(Sample(name, pair.input, pair.answer, judged=judged))
        if judged:
            tests.append(TestCase(name, pair.input, pair.answer, sample=True))
    return samples, tests


class GroupLoader:
    def __init__(
        self,
        package: Package,
        generator: Tool | None,
        validator: Tool | None,
        bounds: Bounds,
        samples: list[TestCase],
        *,
        needs_answers: bool,
    ) -> None:
        """With `needs_answers`, an input that is found without one is set aside in `unanswered`."""
        self._package = package
        self._needs_answers = needs_answers and package.spec.tests is None and package.spec.groups is None
        self.unanswered: list[TestCase] = []
        samples = self._answered(samples)
        self._generator, self._validator = generator, validator
        self._bounds = bounds
        self._samples = samples
        self._files = {test.input: test for test in samples}  # so that a file in two groups is one test
        self._file_lines: dict[str, list[TestCase]] = {}
        self._lines: set[tuple[str, ...]] = set()
        self._names = {test.name for test in samples}
        self._validators: dict[str, tuple[Tool, ...]] = {}  # by test: one run for each of its groups
        self._narrowed: dict[str, Bounds] = {}  # by test name: the bounds that suit all the test's groups

    def load(self) -> Group:
        spec = self._package.spec
        groups = [Group(SAMPLE_GROUP, tuple(self._samples))] if self._samples else []
        if spec.groups is None:
            main = GroupSpec(
                "main",
                spec.tests or [],
                int(FULL_SCORE) if spec.points is None else spec.points,
                spec.scoring or "all",
                [SAMPLE_GROUP] if groups and spec.scoring != "each" else [],
            )
            groups.append(self._group((), main, groups))
        for key in ("tests", "points", "scoring") if spec.groups is not None else ():
            if getattr(spec, key) is not None:
                self._package.fault((key,), "a problem with `groups` gives this in each group instead")
        for index, group in enumerate(spec.groups or ()):
            groups.append(self._group(("groups", index), group, groups))
        return summed("", groups).with_tests(self._with_bounds)

    def _with_bounds(self, test: TestCase) -> TestCase:
        return replace(
            test, constraints=self._narrowed.get(test.name, {}), validators=self._validators.get(test.name)
        )

    def _validator_for(self, group: str) -> Tool | None:
        """A validator that takes testlib's `--testset` is also told the group, as Polygon tells it."""
        tool = self._validator
        if (
            tool is None
            or "--testset" not in tool.args
            or "--group" in tool.args
            or not self._package.spec.groups
        ):
            return None
        return replace(tool, args=(*tool.args, "--group", group))

    def _group(self, keys: Keys, spec: GroupSpec, earlier: list[Group]) -> Group:
        package, name = self._package, spec.name
        known = [group.name for group in earlier]
        if name in known:
            why = (
                "the samples already form this group" if name == SAMPLE_GROUP else "two groups have this name"
            )
            package.fault((*keys, "name"), f"{why}; choose another")
        elif not _GROUP_NAME.fullmatch(name):
            package.fault((*keys, "name"), "a group's name is made of letters, digits, spaces and . + - _")
        depends_on = tuple(spec.depends_on if isinstance(spec.depends_on, list) else [spec.depends_on])
        for other in depends_on:
            if other not in known:
                package.fault(
                    (*keys, "depends_on"), f"no earlier group is named {other}.{suggestion(other, known)}"
                )
        bounds = package.bounds((*keys, "constraints"), spec.constraints)

        tests: dict[str, TestCase] = {}
        for index, line in enumerate(spec.tests):
            for test in self._tests((*keys, "tests", index), line, name, self._bounds | bounds, len(tests)):
                tests.setdefault(test.name, test)
        if not spec.tests:
            tests = {test.name: test for test in self._unlisted(name) or self._samples}
        told = self._validator_for(name)
        for test_name in tests:
            if told:
                self._validators[test_name] = (*self._validators.get(test_name, ()), told)
            narrowed = self._narrowed.setdefault(test_name, {})
            for quantity, (low, high) in bounds.items():
                least, greatest = narrowed.get(quantity) or self._bounds.get(quantity, (low, high))
                narrowed[quantity] = max(low, least), min(high, greatest)

        points = package.points((*keys, "points"), spec.points)
        each = spec.scoring == "each"
        children = tuple(
            replace(test, points=points / len(tests) if each else points) for test in tests.values()
        )
        return Group(name, children, points, Aggregation.SUM if each else Aggregation.MIN, depends_on)

    def _unlisted(self, group: str) -> list[TestCase]:
        """With no test lines, the package's inputs are found as in a plain folder."""
        pairs, warnings = find_pairs(self._package.folder)
        self._package.warnings += warnings
        own = (pair for pair in pairs if not pair.name.startswith("samples/"))
        tests = self._answered([replace(pair.as_test(), name=f"{group}/{pair.name}") for pair in own])
        self._names.update(test.name for test in tests)
        return tests

    def _answered(self, tests: list[TestCase]) -> list[TestCase]:
        if not self._needs_answers:
            return tests
        self.unanswered += [test for test in tests if test.answer is None]
        return [test for test in tests if test.answer is not None]

    def _tests(self, keys: Keys, line: str, group: str, bounds: Bounds, count_before: int) -> list[TestCase]:
        package = self._package
        repeat = _REPEAT.fullmatch(line)
        is_pattern = "*" in line and len(line.split()) == 1
        if not repeat and (is_pattern or line.lower().endswith((".in", ".txt", "/"))):
            if line not in self._file_lines:
                self._file_lines[line] = self._file_tests(keys, line, group)
            return self._file_lines[line]
        count, line = (int(repeat[1]), repeat[2]) if repeat else (1, line)
        try:
            words = tuple(shlex.split(package.fill_bounds(line, bounds)))
        except (KeyError, ValueError) as error:
            package.fault(
                keys, f"no constraint is named {error}" if isinstance(error, KeyError) else str(error)
            )
            return []
        if not words or not 0 < count <= MAX_TESTS - len(self._names):
            package.fault(keys, f"a line makes at least one test, and a problem has at most {MAX_TESTS:,}")
            return []
        if words in self._lines:
            package.fault(
                keys, f"`{line}` is given twice, which makes the same test; write `2 x {line}` once"
            )
            return []
        self._lines.add(words)
        inputs = self._generated(keys, words, count)
        return [
            TestCase(self._new_name(f"{group}/{count_before + number:02}"), input)
            for number, input in enumerate(inputs, 1)
        ]

    def _generated(self, keys: Keys, words: tuple[str, ...], count: int) -> list[Generated]:
        tool = self._generator
        if "." in words[0] or "/" in words[0]:
            program = load_program(self._package, keys, words[0])
            tool, words = Tool(program, Convention.TESTLIB) if program else None, words[1:]
        elif tool is None:
            self._package.fault(keys, f"`{words[0]}` needs a generator.py; a file's name must end in .in")
        if tool is None:
            return []
        if tool.convention is Convention.PYTHON:
            return [Generated(tool, words, repeat) for repeat in range(count)]
        # Any other program takes its seed from its arguments, so each repeat also gets its number.
        extras = [(str(number),) for number in range(1, count + 1)] if count > 1 else [()]
        return [Generated(tool, words + each) for each in extras]

    def _file_tests(self, keys: Keys, pattern: str, group: str) -> list[TestCase]:
        package = self._package
        pattern = pattern.replace("\\", "/") + ("*.in" if pattern.endswith("/") else "")
        paths: list[Path] = []
        if "*" in pattern and not pattern.startswith("/") and ".." not in pattern.split("/"):
            glob = "/".join(map(_one_star, pattern.split("/")))
            matches = package.folder.glob(re.sub(r"(?i)\.in$", ".[iI][nN]", glob))
            found = {str(each)[len(str(package.folder)) :]: each for each in matches if each.is_file()}
            names = [name for name in found if "/." not in name and not name.endswith(_ANSWERS)]
            paths = [found[name] for name in sorted(sorted(names), key=natural_order)]
            if not paths:
                package.fault(keys, f"no file matches {pattern}")
        elif path := package.path(keys, pattern):
            paths = [path]
        for path in paths:
            if path not in self._files:
                test_name = self._new_name(f"{group}/{path.stem}")
                self._files[path] = TestCase(test_name, path, self._answer(keys, path))
        return [self._files[path] for path in paths]

    def _answer(self, keys: Keys, input: Path) -> Path | None:
        answer = next(filter(Path.is_file, map(input.with_suffix, _ANSWERS)), None)
        return self._package.path(keys, str(answer)) if answer and answer.is_symlink() else answer

    def _new_name(self, name: str) -> str:
        """Makes a test's name unique, since two files, or a file and a generated test, may share one."""
        unique = name = storable(name)
        copy = 1
        while unique in self._names:
            copy += 1
            unique = f"{name}-{copy}"
        self._names.add(unique)
        return unique


def _one_star(part: str) -> str:
    """Turns `a**b` into `a*b`, since a pattern allows `**` only as a whole part of the path."""
    return part if part == "**" else re.sub(r"\*+", "*", part)
