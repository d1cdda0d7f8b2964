"""A testset, which is Polygon's list of tests: where each input comes from, and how the points add up."""

import re
from collections.abc import Iterator
from fractions import Fraction
from functools import cache
from graphlib import CycleError, TopologicalSorter
from pathlib import Path, PurePosixPath
from xml.etree.ElementTree import Element

from msgspec.structs import replace

from judge.errors import PackageError
from judge.model import Aggregation, Convention, Generated, Group, ScoreRule, TestCase, Tool
from judge.packages.findings import FULL_SCORE, MAX_GROUPS, MAX_TESTS, parse_points, parse_positive
from judge.packages.polygon.manifest import Manifest

_ZERO = Fraction(0)
_ROOT_NAME = "total"
_UNGROUPED_NAME = "tests"
_POLICIES = {"each-test": Aggregation.SUM, "complete-group": Aggregation.MIN}
_PATH_PATTERN = re.compile(r"[^%\0]{0,45}%(0?[1-9])?d[^%\0]{0,15}")
_WORD = re.compile(r'(?:"[^"]*"|\S)+')


Listed = tuple[TestCase, str]  # a test, and the group that problem.xml gives it


def read_tests(manifest: Manifest, testset: Element) -> list[Listed]:
    input_pattern, answer_pattern = (
        manifest.parsed(f"<{tag}>", testset.findtext(tag), _path_pattern)
        for tag in ("input-path-pattern", "answer-path-pattern")
    )
    generators = _Generators(manifest)
    listed = []
    for index, element in enumerate(_test_elements(manifest, testset), 1):
        points = manifest.parsed(f"test {index}: points", element.get("points", "0"), parse_points) or _ZERO
        if not (input_pattern and answer_pattern):
            continue
        path, answer = manifest.folder / (input_pattern % index), manifest.folder / (answer_pattern % index)
        test = TestCase(f"{index:02}", path, sample=element.get("sample") == "true", points=points)
        if path.is_file():
            test = replace(test, answer=answer if answer.is_file() else None)
        elif not element.get("cmd", "").strip():
            manifest.findings.fault(path, f"is missing, and test {index} has no generator")
        elif generated := generators.input(index, element):
            # No stored answer is used: on this system the generator may make another input.
            test = replace(test, input=generated)
        listed.append((test, element.get("group", "")))
    return listed


def build_groups(manifest: Manifest, testset: Element, listed: list[Listed], gives_points: bool) -> Group:
    """Arranges the tests in groups. `gives_points` says that the checker or interactor reports points."""
    declared = {element.get("name", ""): element for element in testset.iterfind("groups/group")}
    members: dict[str, list[TestCase]] = {}
    for test, group in listed:
        members.setdefault(group, []).append(test)
    dependencies = _dependencies(manifest, declared, members)
    groups = [
        _group(manifest, name, declared.get(name, Element("group")), members[name], depends_on, gives_points)
        for name, depends_on in dependencies.items()
    ]
    for name in declared.keys() - members.keys():
        manifest.warn(f"group {name} has no tests")
    if total := sum((group.max_score or _ZERO for group in groups), _ZERO):
        return Group(_ROOT_NAME, tuple(groups), total, Aggregation.SUM)
    if gives_points:
        root = Group(
            _ROOT_NAME, tuple(replace(group, max_score=None) for group in groups), None, Aggregation.SUM
        )
        return root.with_tests(lambda test: replace(test, score_rule=ScoreRule.OPEN))
    tests = tuple(test for test, _ in listed)
    return Group(
        _ROOT_NAME, (Group(_UNGROUPED_NAME, tests, FULL_SCORE, Aggregation.ALL),), FULL_SCORE, Aggregation.SUM
    )


def _group(
    manifest: Manifest,
    name: str,
    element: Element,
    tests: list[TestCase],
    depends_on: list[str],
    gives_points: bool,
) -> Group:
    policy = element.get("points-policy", "each-test")
    if policy not in _POLICIES:
        manifest.fault(f"group {name}: the points-policy {policy} is not supported")
    aggregation = _POLICIES.get(policy, Aggregation.SUM)
    points = sum((test.points for test in tests), _ZERO)
    stated = manifest.parsed(f"group {name}: points", element.get("points", "0"), parse_points)
    if stated and points and stated != points:
        cause = f"group {name} is worth {float(stated):g} points, but its tests add up to {float(points):g}"
        # Polygon rounds each test's points, so three thirds may fall short of the whole.
        (manifest.warn if aggregation is Aggregation.MIN else manifest.fault)(cause)
    if aggregation is Aggregation.MIN:
        points = stated or points
        if gives_points and len(tests) > 1 and all(test.points for test in tests):
            aggregation = Aggregation.ALL  # each test must then get its own points in full
        else:
            tests = [replace(test, points=points) for test in tests]
    elif stated and not points:
        points = stated
        tests = [replace(test, points=stated / len(tests)) for test in tests]
    return Group(name or _UNGROUPED_NAME, tuple(tests), points, aggregation, tuple(depends_on))


def _dependencies(
    manifest: Manifest, declared: dict[str, Element], members: dict[str, list[TestCase]]
) -> dict[str, list[str]]:
    """Maps each group to those that it depends on, in the order of judging. Empty groups are left out."""
    graph: dict[str, set[str]] = {name: set() for name in (*members, *declared)}
    if len(graph) > MAX_GROUPS:
        manifest.fault(f"there are more than {MAX_GROUPS:,} groups")
        return {}
    if "" in members and _UNGROUPED_NAME in members:
        manifest.fault("some tests have no group; give them one")
    for name, element in declared.items():
        for dependency in element.iterfind("dependencies/dependency"):
            if (needed := dependency.get("group", "")) in graph:
                graph[name].add(needed)
            else:
                manifest.fault(f"group {name} depends on {needed!r}, which is not a group")
    try:
        sorter = TopologicalSorter(graph)
        sorter.prepare()
    except CycleError as error:
        manifest.fault(f"groups depend on each other: {' → '.join(error.args[1])}")
        return {name: [] for name in members}
    position = {name: index for index, name in enumerate(graph)}
    needs: dict[str, set[str]] = {}
    ready: list[str] = []
    while sorter.is_active():
        ready += sorter.get_ready()
        name = min(ready, key=position.__getitem__)  # keeps the order of the tests where it can
        ready.remove(name)
        needs[name] = {
            each for direct in graph[name] for each in ([direct] if direct in members else needs[direct])
        }
        sorter.done(name)
    return {name: sorted(needs[name], key=position.__getitem__) for name in needs if name in members}


def _test_elements(manifest: Manifest, testset: Element) -> Iterator[Element]:
    elements = testset.findall("tests/test")
    text = testset.findtext("test-count", str(len(elements)))
    count = int(manifest.parsed("<test-count>", text, lambda each: parse_positive(each, MAX_TESTS)) or 0)
    if elements and count and count != len(elements):
        manifest.fault(f"<test-count> is {count}, but {len(elements)} tests are listed")
    yield from elements[:MAX_TESTS] or [Element("test")] * count


def _path_pattern(text: str) -> str:
    pattern = text.strip().replace("\\", "/")
    if not _PATH_PATTERN.fullmatch(pattern):
        raise PackageError(f"expected a path with one number in it, such as tests/%02d, found {pattern!r}")
    if pattern.startswith("/") or any(part.startswith(".") and part != "." for part in pattern.split("/")):
        raise PackageError(f"{pattern} leads out of the package, or into a hidden folder")
    return pattern


class _Generators:
    """Loads a generator only when a missing test needs it, so an unusable one harms no full package."""

    def __init__(self, manifest: Manifest) -> None:
        self._manifest = manifest
        self._program = cache(manifest.tool)
        self._first_uses: dict[tuple[str | None, ...], int] = {}
        self._elements = {
            PurePosixPath(source.get("path", "").replace("\\", "/")).stem: element
            for element in manifest.root.iterfind("files/executables/executable")
            for source in element.iterfind("source")
        }

    def input(self, index: int, element: Element) -> Generated | None:
        name, *args = (word.replace('"', "") for word in _WORD.findall(element.get("cmd", "")))
        name = name if name in self._elements else Path(name).stem
        file = element.get("from-file") or None
        if file and not re.fullmatch(r"\w[\w.-]*", file):
            self._manifest.fault(f"test {index}: from-file must be a file's name, not {file!r}")
        if (first := self._first_uses.setdefault((name, file, *args), index)) != index:
            self._manifest.warn(f"tests {first} and {index} have the same generator line")
        if name not in self._elements:
            self._manifest.fault(f"test {index}: the generator {name} is not among the executables")
        elif program := self._program(self._elements[name]):
            return Generated(Tool(program, Convention.TESTLIB), tuple(args), file=file)
        return None
