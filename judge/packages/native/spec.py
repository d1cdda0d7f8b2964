"""The keys of `problem.yaml`."""

from typing import Annotated, Literal

from msgspec import Meta

from judge.model import Convention, Frozen, Visibility
from judge.model.problem import Mebibytes, Seconds
from judge.packages.findings import MAX_GROUPS
from judge.packages.paths import FileName

Points = int | float | str  # text for a fraction, such as 100/3
Bounds = dict[str, tuple[int | float, int | float]]
TestLine = Annotated[str, Meta(max_length=1 << 16)]  # splitting a longer one into words is slow
Summary = Annotated[str, Meta(max_length=1000)]
Scoring = Literal["all", "each"]
Tolerance = Annotated[float, Meta(ge=0, le=1e100)]


class ToolSpec(Frozen, forbid_unknown_fields=True):
    path: str
    convention: Convention | None = None
    args: tuple[str, ...] = ()
    points_are_percent: bool = False


class ToleranceSpec(Frozen, forbid_unknown_fields=True):
    absolute: Tolerance | None = None
    relative: Tolerance | None = None


class GroupSpec(Frozen, forbid_unknown_fields=True):
    name: str
    tests: Annotated[list[TestLine], Meta(min_length=1)]
    points: Points = 0
    scoring: Scoring = "all"
    depends_on: list[str] | str = []
    constraints: Bounds = {}


class UnitTestSpec(Frozen, forbid_unknown_fields=True):
    file: str | Annotated[list[str], Meta(min_length=1)]
    module: str | Annotated[list[str], Meta(min_length=1)]
    shared: str | list[str] = []
    visibility: Visibility | dict[str, Visibility] = Visibility.VISIBLE


class ProblemSpec(Frozen, forbid_unknown_fields=True):
    title: str | dict[str, str] | None = None
    source: str = ""
    summary: Summary | dict[str, Summary] = ""
    tags: list[str] | str = []  # text is split at commas
    difficulty: Annotated[int, Meta(ge=1, le=10)] | None = None
    time_limit: Seconds | None = None
    time_limits: dict[str, Seconds] = {}
    memory_limit: Mebibytes | None = None
    output_limit: Mebibytes | None = None

    checker: str | ToolSpec | None = None
    tolerance: Tolerance | ToleranceSpec | None = None
    ignore_case: bool = False
    validator: str | ToolSpec | None = None
    generator: str | None = None
    visualiser: str | None = None
    solutions: str | None = None
    main_solution: str | None = None
    scores: dict[str, Points] = {}

    constraints: Bounds = {}
    tests: list[TestLine] | None = None
    points: Points | None = None
    scoring: Scoring | None = None
    groups: Annotated[list[GroupSpec], Meta(max_length=MAX_GROUPS)] | None = None
    unjudged_samples: list[str] = []

    interactor: str | ToolSpec | None = None
    passes: Annotated[int, Meta(ge=1, le=100)] = 1
    input_file: FileName | None = None
    output_file: FileName | None = None
    accepts_text: bool = False
    output_only: bool = False
    include: dict[str, str] = {}
    open_to_hacks: bool = False
    unit_tests: UnitTestSpec | None = None
