"""DMOJ's problems: init.yml, with the tests beside it or in a zip."""

import math
from fractions import Fraction
from itertools import groupby
from pathlib import Path

from msgspec.structs import replace

from judge.config import Config
from judge.model import MIB, Checker, Content, Generated, Group, Problem, TestCase, Tool
from judge.model.problem import MAX_SIZE_MIB
from judge.packages.archive import unpack
from judge.packages.dmoj.programs import UNBUFFERED, Programs
from judge.packages.dmoj.settings import Node
from judge.packages.findings import Findings, read_small, summed
from judge.packages.paths import files_below, is_file_name
from judge.packages.site_data import Files, TestNames, check_counts, loose_statements
from judge.yamlfile import YamlFile

_OUTPUT_BYTES = str(24 * MIB)
_UNSUPPORTED = ("output_only", "communication")  # of the VNOJ fork


def load(folder: Path, config: Config) -> Problem:
    path = folder / "init.yml"
    file = YamlFile(path, read_small(path))
    root, findings = Node(file, file.data), Findings()
    for key in filter(root.get, _UNSUPPORTED):
        raise root.fault(key, "this kind of problem is not supported")
    programs, listed = Programs(Files(folder), config), root.get("test_cases")
    if root.get("archive"):
        unpacked = unpack(programs.file(root, "archive"), keep_top_folder=True)
        programs = Programs(Files(folder, unpacked), config)
        if not isinstance(listed, list):
            from judge.packages.dmoj.matching import matched_cases

            listed = matched_cases(root, list(files_below(unpacked)))
    elif not isinstance(listed, list):
        raise root.fault("test_cases", "list the tests here, or name their zip in `archive`")
    pretests = list(root.children("pretest_test_cases"))
    entries = [*pretests, *(root.children("test_cases", listed) if listed else ())]
    reader = _Tests(root, programs, findings)
    groups = reader.groups(entries, len(pretests))
    findings.conclude()
    check_counts(path, reader.count, len(groups))

    output_mib = min(MAX_SIZE_MIB, math.ceil(root.number("output_limit_length", _OUTPUT_BYTES) / MIB)) or 1
    limits = replace(config.limits, output_mib=output_mib)
    defaults = f"{limits.time_s:g} s and {limits.memory_mib} MiB"
    findings.warn(path, f"DMOJ keeps the limits on its site; judge's defaults are {defaults}")
    problem = Problem(
        folder.name,
        folder,
        "DMOJ",
        summed("", groups),
        limits=limits,
        states_time_limit=False,
        statements=loose_statements(folder),
        checkers=(programs.checker(root)[0],),
        interactor=programs.interactor(root, Fraction(1)),
        text_data=not reader.is_binary,
        mends_lines=not reader.is_binary,
        input_file=_file_name(root.section("file_io"), "input"),
        output_file=_file_name(root.section("file_io"), "output"),
        submission_stem="solution",
    )
    if root.get("signature_grader"):
        included, wrappers = programs.signature_grader(root)
        problem = replace(problem, included=included, wrappers=wrappers, languages=tuple(included))
    elif problem.interactor and root.flag("unbuffered"):
        problem = replace(problem, included=UNBUFFERED)
    if "nobigmath" in root.words("hints") and problem.languages is None:
        findings.warn(
            path, "Java is not taken, since the hint nobigmath, which bans BigInteger, is not supported"
        )
        problem = replace(problem, languages=tuple(each for each in config.languages if each != "java"))
    return replace(problem, warnings=findings.conclude())


def _file_name(node: Node, key: str) -> str | None:
    if (name := node.text(key)) and not is_file_name(name):
        raise node.fault(key, "expected a file's name")
    return name or None


class _Tests:
    def __init__(self, root: Node, programs: Programs, findings: Findings) -> None:
        self._root, self._programs, self._findings = root, programs, findings
        self._names = TestNames()
        self.count, self.is_binary = 0, False

    def groups(self, entries: list[Node], pretests: int) -> list[Group]:
        """A group for each batch, and for each run of lone tests. Failing one worth 0 skips all the rest."""
        parts: list[TestCase | Group] = []
        batches = 0
        for index, node in enumerate(entries):
            batches += "batched" in node.own
            with self._findings.collecting():
                free = index < pretests
                parts.append(
                    self._batch(node, batches, free) if "batched" in node.own else self._test(node, 0, free)
                )
        groups: list[Group] = []
        gate: tuple[str, ...] = ()
        runs = 0
        for has_points, run in groupby(
            parts, lambda each: bool(each.points) if isinstance(each, TestCase) else each.name
        ):
            first, *rest = run
            if isinstance(first, TestCase):
                runs += 1
                name = "tests" if runs == 1 else f"tests{runs}"
                first = (
                    summed(name, (first, *rest))
                    if has_points
                    else Group(name, (first, *rest), break_on_reject=True)
                )
            groups.append(replace(first, depends_on=(*gate, *first.depends_on)))
            if not first.max_score:
                gate = (first.name,)
        return groups

    def _batch(self, node: Node, number: int, is_free: bool) -> Group:
        needed = node.words("dependencies")
        if not set(needed) <= set(map(str, range(1, number) if needed else ())):
            raise node.fault("dependencies", "these must be the numbers of earlier batches, from 1")
        tests = []
        for child in node.children("batched"):
            if "batched" in child.own:
                raise child.fault("batched", "a batch cannot hold another batch")
            tests.append(self._test(child, number, is_free))
        if not tests:
            raise node.fault("batched", "this batch has no tests")
        points = min(test.points for test in tests)
        if needed and not points:
            raise node.fault("dependencies", "these are not supported for a batch that is worth 0")
        depends_on = tuple(f"batch{each}" for each in needed)
        return Group(f"batch{number}", tuple(tests), points, depends_on=depends_on, break_on_reject=True)

    def _test(self, node: Node, batch: int, is_free: bool) -> TestCase:
        programs, root = self._programs, self._root
        if self.count and node.flag("binary_data") != self.is_binary:
            raise node.fault("binary_data", "a mix of binary tests and text tests is not supported")
        self.count, self.is_binary = self.count + 1, node.flag("binary_data")
        points = Fraction(0) if is_free else node.number("points", "1")
        input, answer = self._data(node)
        return TestCase(
            self._names.name(node.text("in"), self.count),
            input,
            answer,
            points=points,
            checkers=self._checkers(
                node, {"point_value": points, "case_position": self.count - 1, "batch": batch}
            ),
            interactor=programs.interactor(root, points) if root.get("custom_judge") else None,
            files=self._links(node, input) if node.get("symlinks") else {},
        )

    def _data(self, node: Node) -> tuple[Content | Generated, Content | None]:
        input, answer = (self._programs.file(node, key) if node.get(key) else None for key in ("in", "out"))
        if not node.get("generator"):
            return input or b"", answer or b""
        if input and (node.get("generator_args") or node.get("generator_in")):
            raise node.fault("in", "a test takes either this file or the generator's output, not both")
        if input and answer:
            return input, answer
        generator, usual = self._programs.generator(node.holder("generator"))
        stdin = self._programs.file(node, "generator_in") if node.get("generator_in") else b""
        args = node.words("generator_args") or usual
        return Generated(generator, args, answers_on_stderr=True, stdin=stdin, fixed_input=input), answer

    def _checkers(self, node: Node, facts: dict[str, Fraction | int]) -> tuple[Checker, ...] | None:
        checker, told = self._programs.checker(node.holder("checker"))
        if told and isinstance(checker, Tool):
            return (replace(checker, args=tuple(f"{name}:{float(facts[name]):.15g}" for name in told)),)
        return None if node.holder("checker") is self._root else (checker,)

    def _links(self, node: Node, input: Content | Generated) -> dict[str, Content]:
        """A link to the standard input becomes a copy of the input."""
        links = node.section("symlinks")
        names = list(node.get("symlinks"))
        if isinstance(input, Generated) or any(
            target != "/dev/stdin" or not is_file_name(name)
            for name, target in zip(names, links.own.values(), strict=False)
        ):
            raise node.fault(
                "symlinks", "only links to /dev/stdin are supported, for tests with an input file"
            )
        return dict.fromkeys(names, input)
