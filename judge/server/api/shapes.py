"""The objects of the Contest API, version 2026-01. OpenAPI and the `access` endpoint are made from these."""

import re
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime, timedelta
from hashlib import sha256
from typing import Any, Literal, NotRequired

from typing_extensions import TypedDict  # pydantic needs this one before Python 3.12

from judge.naming import ID_PATTERN

VERSION = "2026-01"

Objects = Sequence[Mapping[str, Any]]  # of any of the shapes below


def identifier(text: str) -> str:
    """The text itself if CLICS allows it as an id. Otherwise, a beginning of it and a hash of the whole."""
    if re.match(ID_PATTERN, text):
        return text
    return f"{re.sub(r'[^A-Za-z0-9-]|^-', '_', text)[:27]}-{sha256(text.encode()).hexdigest()[:8]}"


def absolute(moment: datetime) -> str:
    return moment.astimezone(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def relative(span: int | timedelta) -> str:
    """A length of time as CLICS writes it. A number is milliseconds."""
    span_ms = span if isinstance(span, int) else span // timedelta(milliseconds=1)
    seconds, rest_ms = divmod(abs(span_ms), 1000)
    return f"{'-' * (span_ms < 0)}{seconds // 3600}:{seconds // 60 % 60:02}:{seconds % 60:02}.{rest_ms:03}"


class Error(TypedDict):
    code: int
    message: str


class Provider(TypedDict):
    name: str
    version: str


class Information(TypedDict):
    version: str
    version_url: str
    provider: Provider


class Endpoint(TypedDict):
    type: str
    properties: list[str]


class Access(TypedDict):
    capabilities: list[str]
    endpoints: list[Endpoint]


class Contest(TypedDict):
    id: str
    name: str
    formal_name: str
    shortname: str  # not part of CLICS; DOMjudge's submit client needs it
    start_time: str
    duration: str
    scoreboard_freeze_duration: str | None
    scoreboard_thaw_time: str | None
    scoreboard_type: Literal["pass-fail", "score"]
    penalty_time: NotRequired[str]


class State(TypedDict):
    started: str | None
    frozen: str | None
    ended: str | None
    thawed: str | None
    finalized: str | None
    end_of_updates: str | None


class JudgementType(TypedDict):
    id: str
    name: str
    penalty: bool
    solved: bool


class Language(TypedDict):
    id: str
    name: str
    entry_point_required: bool
    extensions: list[str]


class Problem(TypedDict):
    id: str
    label: str
    name: str
    ordinal: int
    time_limit: NotRequired[float]  # absent until a worker has derived it
    memory_limit: int
    output_limit: int
    code_limit: int
    test_data_count: int
    max_score: NotRequired[float]


class Group(TypedDict):
    id: str
    name: str


class Organization(TypedDict):
    id: str
    name: str


class Team(TypedDict):
    id: str
    label: str
    name: str
    organization_id: str | None
    group_ids: list[str]


class Account(TypedDict):
    id: str
    username: str
    name: str
    type: Literal["team", "admin"]
    team_id: str | None


class File(TypedDict):
    href: str
    filename: str
    mime: str


class Submission(TypedDict):
    id: str
    language_id: str
    problem_id: str
    team_id: str | None  # None for an organiser's; the specification allows that, but its schema does not
    time: str
    contest_time: str
    entry_point: str | None
    files: list[File]  # empty for a caller who may not download them


class Judgement(TypedDict):
    id: str
    submission_id: str
    current: bool
    start_time: str
    start_contest_time: str
    judgement_type_id: str | None
    end_time: str | None
    end_contest_time: str | None
    score: NotRequired[float]
    max_run_time: NotRequired[float]


class Run(TypedDict):
    id: str
    judgement_id: str
    ordinal: int
    judgement_type_id: str
    time: str
    contest_time: str
    run_time: float


class Clarification(TypedDict):
    id: str
    from_team_id: str | None
    to_team_id: str | None  # what the JSON schemas and earlier versions have in place of `to_team_ids`
    to_team_ids: list[str] | None
    reply_to_id: str | None
    problem_id: str | None
    text: str
    time: str
    contest_time: str


class Award(TypedDict):
    id: str
    citation: str
    team_ids: list[str]


class Total(TypedDict, total=False):
    num_solved: int
    total_time: str
    score: float
    time: str | None


class Cell(TypedDict):
    problem_id: str
    num_judged: int
    num_pending: int
    solved: NotRequired[bool]
    score: NotRequired[float]
    time: NotRequired[str]


class Row(TypedDict):
    rank: int
    team_id: str
    score: Total
    problems: list[Cell]


class Scoreboard(TypedDict):
    time: str
    contest_time: str
    state: State
    rows: list[Row]


class Outcome(TypedDict):
    """How far a submission has got, and what its author may know of the result. Not part of CLICS."""

    state: Literal["queued", "running", "done"]
    late: bool  # it came after its author's own time was up, and is not scored
    reason: str  # why no worker can take it; empty if one can
    stage: str
    tests_done: int
    tests_total: int
    result: dict[str, Any] | None  # as `judge run --json` prints it
    detail: dict[str, Any] | None  # the same with the samples' evidence, for `judge submit`
