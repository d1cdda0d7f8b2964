"""Reads `judge.json`, in which `judge export` records what the ICPC format cannot express.

With it, judge gives an exported problem the same results as the original. Other tools ignore the file.
"""

import graphlib
import hashlib
import re
from collections.abc import Iterable, Mapping
from fractions import Fraction
from pathlib import Path
from typing import Annotated, Literal

import msgspec
from msgspec.structs import replace

from judge.errors import PackageError
from judge.model import (
    Aggregation,
    Checker,
    Content,
    Convention,
    Expectation,
    Frozen,
    Group,
    OutputRule,
    Problem,
    Program,
    Sample,
    Scale,
    ScoreRule,
    Solution,
    StandardChecker,
    TestCase,
    Tool,
    VerdictRule,
    read_content,
)
from judge.model.problem import Seconds
from judge.packages.icpc.settings import GROUP_FILES
from judge.packages.paths import FileName, inside
from judge.text import decode_lossy

SIDE_FILE = "judge.json"

_MAX_MIB = 64
_FRACTION = re.compile(r"-?\d{1,60}(/[1-9]\d{0,60})?")


class Record(Frozen, forbid_unknown_fields=True, omit_defaults=True):
    """Paths in these records start at the package's folder."""


class ProgramRecord(Record):
    name: str
    sources: dict[str, str]  # paths, by the names that the program knows its files by
    support: dict[str, str] = {}
    language: str | None = None
    entry: str | None = None
    flags: tuple[str, ...] = ()


class ToolRecord(Record):
    program: ProgramRecord
    convention: Convention
    args: tuple[str, ...] = ()
    quitp_scale: Scale = Scale.POINTS
    pc_scale: Scale = Scale.PERCENT
    points_are_percent: bool = False  # earlier exports have this in place of `quitp_scale`


class JudgesRecord(Record):
    """The original's checker and interactor, which the exported output validator calls."""

    checker: ToolRecord | None = None
    standard: StandardChecker = StandardChecker()
    interactor: ToolRecord | None = None


class TestRecord(Record, tag="test"):
    name: str
    case: str  # its name below data/
    points: Fraction = Fraction(0)
    reject_points: Fraction = Fraction(0)
    sample: bool = False
    score_rule: ScoreRule = ScoreRule.BOUNDED
    checker_args: tuple[str, ...] | None = None


class GroupRecord(Record, tag="group"):
    name: str
    children: "tuple[TestRecord | GroupRecord, ...]"
    max_score: Fraction
    aggregation: Aggregation
    depends_on: tuple[str, ...] = ()
    verdict_rule: VerdictRule = VerdictRule.FIRST_ERROR
    accept_if_any: bool = False
    break_on_reject: bool = False
    counts: bool = True
    decimals: Annotated[int, msgspec.Meta(ge=0, le=20)] | None = None


class SampleRecord(Record):
    name: str
    input: str | None = None
    output: str | None = None
    interaction: str | None = None
    judged: bool = True


class SolutionRecord(Record):
    path: str
    program: ProgramRecord
    expectations: tuple[Expectation, ...]
    is_main: bool = False


class Original(Record):
    """How the original was judged. This is used only while `layout` equals the `layout_digest` of data/."""

    layout: str
    root: GroupRecord
    samples: tuple[SampleRecord, ...] = ()
    solutions: tuple[SolutionRecord, ...] = ()
    judges: JudgesRecord | None = None


# The fields of a Problem that the side file holds as they are.
CARRIED = (
    "time_limits_s", "output_rule", "shows_submitted_files", "allows_file_writing", "accepts_text",
    "input_file", "output_file", "submission_stem",
)  # fmt: skip


class SideFile(Record):
    format: Literal[1]
    time_limits_s: dict[str, Seconds] = msgspec.field(default={}, name="time_limits")
    output_rule: OutputRule = OutputRule.ROOMY
    shows_submitted_files: bool = False
    allows_file_writing: bool = True
    accepts_text: bool = False
    input_file: FileName | None = None
    output_file: FileName | None = None
    submission_stem: FileName | None = None
    included: dict[str, ProgramRecord] = {}
    original: Original | None = None


def encode(side: SideFile) -> bytes:
    return (
        msgspec.json.format(msgspec.json.encode(side, enc_hook=str, order="deterministic"), indent=1) + b"\n"
    )


def layout_digest(data: Mapping[str, Content]) -> str:
    """A hash of data/ that changes when a test is added or removed, or a group's settings change."""
    names = sorted(name for name in data if name.endswith((".in", *GROUP_FILES)))
    settings = [read_content(data[name]).split() for name in names if name.endswith(GROUP_FILES)]
    return hashlib.sha256(ascii((names, settings)).encode()).hexdigest()[:16]


def with_side_file(problem: Problem) -> Problem:
    """Raises PackageError for a damaged side file."""
    path = problem.folder / SIDE_FILE
    try:
        if path.stat().st_size > _MAX_MIB << 20:
            raise PackageError(f"it is over the limit of {_MAX_MIB} MiB")
        text = decode_lossy(path.read_bytes())
        return _Restorer(problem).restore(msgspec.json.decode(text, type=SideFile, dec_hook=_fraction))
    except (msgspec.DecodeError, ValueError, RecursionError, PackageError) as error:
        raise PackageError(
            f"{path}: {error}. Export the problem again, or delete this file to judge without it."
        ) from None


def _fraction(kind: type, value: object) -> Fraction:
    if not _FRACTION.fullmatch(str(value)):
        raise ValueError("expected a number such as 20 or 100/3")
    return Fraction(str(value))


class _Restorer:
    def __init__(self, problem: Problem) -> None:
        self._problem = problem
        self._cases = {test.name: test for test in problem.tests()}

    def restore(self, side: SideFile) -> Problem:
        included = {
            **self._problem.included,
            **{id: self._program(each) for id, each in side.included.items()},
        }
        problem = replace(self._problem, included=included, **{key: getattr(side, key) for key in CARRIED})
        if side.original is None:
            return problem
        data = problem.folder / "data"
        files = {path.relative_to(data).as_posix(): path for path in data.rglob("*") if path.is_file()}
        if layout_digest(files) != side.original.layout:
            warning = f"data/ has changed since the export, so the groups in {SIDE_FILE} are not used"
            return replace(problem, warnings=(*problem.warnings, warning))
        return self._as_original(problem, side.original)

    def _as_original(self, problem: Problem, original: Original) -> Problem:
        if judges := original.judges:
            problem = replace(
                problem,
                checkers=(self._tool(judges.checker) if judges.checker else judges.standard,),
                interactor=judges.interactor and self._tool(judges.interactor),
            )
        root = self._group(original.root, problem.checkers[0] if judges else None)
        _require_no_cycle(root)
        # Solutions may have been added or deleted since.
        kept = [each for each in original.solutions if inside(problem.folder, each.path).exists()]
        restored = [Solution(self._program(each.program), each.expectations) for each in kept]
        paths = {each.path for each in kept}
        added = [each for each in problem.solutions if f"submissions/{each.program.name}" not in paths]
        main = next((self._program(each.program) for each in kept if each.is_main), problem.main_solution)
        return replace(
            problem,
            root=root,
            samples=tuple(map(self._sample, original.samples)),
            solutions=(*restored, *added),
            main_solution=main,
        )

    def _group(self, record: GroupRecord, unwrapped: Checker | None) -> Group:
        children = tuple(
            self._group(child, unwrapped) if isinstance(child, GroupRecord) else self._test(child, unwrapped)
            for child in record.children
        )
        return Group(**{**msgspec.structs.asdict(record), "children": children})

    def _test(self, record: TestRecord, unwrapped: Checker | None) -> TestCase:
        if record.case not in self._cases:
            raise PackageError(f"there is no test data/{record.case}.in")
        test = replace(
            self._cases[record.case],
            name=record.name,
            points=record.points,
            reject_points=record.reject_points,
            sample=record.sample,
            score_rule=record.score_rule,
        )
        if unwrapped is None:
            return test
        if isinstance(unwrapped, Tool) and record.checker_args is not None:
            return replace(test, checkers=(replace(unwrapped, args=record.checker_args),), interactor=None)
        return replace(test, checkers=None, interactor=None)

    def _sample(self, record: SampleRecord) -> Sample:
        input, output, interaction = (
            None if path is None else self._file(path)
            for path in (record.input, record.output, record.interaction)
        )
        return Sample(record.name, input, output, interaction, record.judged)

    def _tool(self, record: ToolRecord) -> Tool:
        quitp_scale = Scale.PERCENT if record.points_are_percent else record.quitp_scale
        program = self._program(record.program)
        return Tool(program, record.convention, record.args, quitp_scale, record.pc_scale)

    def _program(self, record: ProgramRecord) -> Program:
        _require_plain([*record.sources, *record.support, *filter(None, [record.entry])])
        sources, support = (
            {name: self._file(path) for name, path in files.items()}
            for files in (record.sources, record.support)
        )
        return Program(
            record.name, sources, support, record.language, record.entry, record.flags, from_package=True
        )

    def _file(self, relative: str) -> Path:
        path = inside(self._problem.folder, relative)
        if not path.is_file():
            raise PackageError(f"{relative} does not exist")
        return path


def _require_plain(names: Iterable[str]) -> None:
    """Refuses names that could lead out of the build folder."""
    for name in names:
        if {"", ".", ".."} & set(name.split("/")) or "\0" in name:
            raise PackageError(f"{name!r} cannot be the name of a program's file")


def _require_no_cycle(root: Group) -> None:
    if not any(root.tests()):
        raise PackageError("it lists no tests")
    needs: dict[str, list[str]] = {}
    for group in root.groups():
        below = [child.name for child in group.children if isinstance(child, Group)]
        needs.setdefault(group.name, []).extend((*group.depends_on, *below))
    try:
        graphlib.TopologicalSorter(needs).prepare()
    except graphlib.CycleError as error:
        raise PackageError(f"the group {error.args[1][0]} depends on itself") from None
