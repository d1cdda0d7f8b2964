"""Reads a CLICS event feed, of any version from 2020-03 on, or the files of a contest package."""

from codecs import BOM_UTF8
from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime
from fractions import Fraction
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from judge.errors import UsageError
from judge.model import Frozen, Verdict
from judge.naming import natural_order
from judge.standings.logs.times import parse_clock_ms
from judge.standings.logs.verdicts import CLICS_VERDICTS
from judge.standings.model import MINUTE_MS, Contest, Rules, Submission, Task, Team

_Id = str | int  # the specification says strings, and some systems write numbers
_T = TypeVar("_T")


class _Event(Frozen):
    type: str
    data: msgspec.Raw = msgspec.Raw(b"null")
    id: _Id | None = None
    op: str | None = None  # only in version 2020-03, in which `id` names the event and not the object


class _Contest(Frozen):
    name: str | None = None
    formal_name: str | None = None
    duration: str | None = None
    scoreboard_freeze_duration: str | None = None
    scoreboard_type: str | None = None
    penalty_time: int | str | None = None  # a number of minutes up to version 2023-06, and h:mm:ss since
    main_scoreboard_group_id: _Id | None = None


class _JudgementType(Frozen):
    solved: bool = False
    penalty: bool | None = None


class _Problem(Frozen):
    label: str | None = None
    name: str | None = None
    ordinal: int | None = None
    max_score: float | None = None


class _Group(Frozen):
    hidden: bool | None = None


class _Organization(Frozen):
    name: str | None = None
    formal_name: str | None = None


class _Team(Frozen):
    name: str | None = None
    display_name: str | None = None
    organization_id: _Id | None = None
    group_ids: tuple[_Id, ...] | None = None
    hidden: bool | None = None


class _Submission(Frozen):
    problem_id: _Id
    contest_time: str
    team_id: _Id | None = None


class _Judgement(Frozen):
    submission_id: _Id
    judgement_type_id: str | None = None
    simplified_judgement_type_id: str | None = None  # all that a public feed may tell
    score: float | None = None
    start_time: str | None = None
    current: bool | None = None
    valid: bool | None = None  # DOMjudge's word for `current`, before the specification had one

    @property
    def type_id(self) -> str:
        """Empty until it is finished."""
        return self.judgement_type_id or self.simplified_judgement_type_id or ""


_ENDPOINTS = ("judgement-types", "problems", "groups", "organizations", "teams", "submissions", "judgements")


class Feed:
    """The latest state of each object that bears on the standings."""

    def __init__(self, name: str) -> None:
        self.warnings: list[str] = []
        self._name = name
        # Each object is kept with its place in the source, for messages.
        self._contest: tuple[str, Any] = (name, None)
        self._objects: dict[str, dict[str, tuple[str, Any]]] = {endpoint: {} for endpoint in _ENDPOINTS}

    def read_events(self, lines: Iterable[bytes]) -> None:
        decoder = msgspec.json.Decoder(_Event)
        for number, line in enumerate(lines, 1):
            if not line.strip():
                continue
            place = f"{self._name}:{number}"
            try:
                event = decoder.decode(line)
                if event.type in self._objects or event.type in ("contest", "contests"):
                    self._apply(place, event)
            except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
                if number == 1 or line.endswith(b"\n") or isinstance(error, msgspec.ValidationError):
                    raise UsageError(
                        f"{place}: not an event of a CLICS feed, which has one JSON object a line: {error}"
                    ) from error
                self.warnings.append(f"{place}: the feed stops in the middle of an event, which is left out")

    def read_responses(self, folder: Path) -> None:
        """Reads `contest.json`, `teams.json` and so on."""
        for endpoint in ("contest", *_ENDPOINTS):
            path = folder / f"{endpoint}.json"
            try:
                if path.is_file():
                    content = path.read_bytes().removeprefix(BOM_UTF8)
                    self._apply(str(path), _Event(endpoint, msgspec.Raw(content)))
            except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
                raise UsageError(f"{path}: not a CLICS response: {error}") from error

    def _apply(self, place: str, event: _Event) -> None:
        data = msgspec.json.decode(event.data, type=dict[str, Any] | list[dict[str, Any]] | None)
        if event.type not in self._objects:
            if event.op != "delete":
                self._contest = place, data[-1] if data and isinstance(data, list) else data
            return
        objects = self._objects[event.type]
        if data is None and event.id is not None:
            objects.pop(str(event.id), None)
        elif isinstance(data, dict):
            id = str(data.get("id", event.id))
            if event.op == "delete":
                objects.pop(id, None)
            else:
                objects[id] = place, data
        else:
            self._objects[event.type] = {str(each.get("id")): (place, each) for each in data or ()}

    def contest(self) -> Contest:
        place, data = self._contest
        if not self._objects["problems"] or not self._objects["teams"]:
            lacking = "teams" if self._objects["problems"] else "problems"
            raise UsageError(f"{self._name}: the feed lists no {lacking}; save it from its beginning")
        if not data:
            self.warnings.append(
                f"{self._name}: the contest's length, freeze and penalty are not in it (a contest.yaml is "
                "not read); give them as --duration, --freeze-at and --penalty"
            )
        details = _convert(place, data or {}, _Contest)
        duration_ms = _time_ms(place, details.duration) if details.duration else None
        frozen_ms = _time_ms(place, details.scoreboard_freeze_duration or "0:00:00")
        penalty = 20 if details.penalty_time is None else details.penalty_time
        return Contest(
            name=details.formal_name or details.name or Path(self._name).stem,
            tasks=self._tasks(),
            teams=self._teams(details.main_scoreboard_group_id),
            rules=Rules.IOI if details.scoreboard_type == "score" else Rules.ICPC,
            penalty_min=penalty if isinstance(penalty, int) else _time_ms(place, penalty) // MINUTE_MS,
            duration_ms=duration_ms,
            freeze_ms=duration_ms - frozen_ms if duration_ms and frozen_ms else None,
        )

    def _tasks(self) -> tuple[Task, ...]:
        problems = sorted(
            self._all("problems", _Problem).items(),
            key=lambda item: (item[1].ordinal or 0, natural_order(item[1].label or item[0])),
        )
        return tuple(
            Task(id, each.label or id, each.name or "", _exact(each.max_score)) for id, each in problems
        )

    def _teams(self, main_group: _Id | None) -> tuple[Team, ...]:
        hidden_groups = {id for id, group in self._all("groups", _Group).items() if group.hidden}
        organizations = self._all("organizations", _Organization)
        teams = []
        for id, team in self._all("teams", _Team).items():
            groups = {str(group) for group in team.group_ids or ()}
            if team.hidden or (groups and groups <= hidden_groups):
                continue
            if main_group is None or str(main_group) in groups:
                home = organizations.get(str(team.organization_id), _Organization())
                name, affiliation = team.display_name or team.name or id, home.formal_name or home.name or ""
                teams.append(Team(id, name, "" if affiliation == name else affiliation))
        return tuple(teams)

    def submissions(self) -> list[Submission]:
        types = self._all("judgement-types", _JudgementType)
        judgements = self._current_judgements()
        submissions = []
        strays = 0
        for id, (place, data) in self._objects["submissions"].items():
            made = _convert(place, data, _Submission)
            team, task = str(made.team_id), str(made.problem_id)
            if made.team_id is None:  # a submission by the jury
                continue
            strays += team not in self._objects["teams"] or task not in self._objects["problems"]
            time_ms = _time_ms(place, made.contest_time)
            if id in judgements:
                place, judgement = judgements[id]
                verdict, penalised = _verdict(place, judgement.type_id, types)
                score = _exact(judgement.score)
                submissions.append(Submission(id, team, task, time_ms, verdict, score, penalised=penalised))
            else:
                submissions.append(Submission(id, team, task, time_ms, None))
        if strays:
            self.warnings.append(
                f"{self._name}: submissions left out for an unlisted team or problem: {strays}"
            )
        return submissions

    def _current_judgements(self) -> dict[str, tuple[str, _Judgement]]:
        """Each submission's judgement.

        Older feeds do not mark replaced ones, so the last finished one counts.
        """
        finished = defaultdict(list)
        for place, data in self._objects["judgements"].values():
            judgement = _convert(place, data, _Judgement)
            if judgement.type_id and False not in (judgement.current, judgement.valid):
                finished[str(judgement.submission_id)].append((place, judgement))
        return {id: max(reversed(each), key=_started) for id, each in finished.items()}

    def _all(self, endpoint: str, kind: type[_T]) -> dict[str, _T]:
        return {id: _convert(place, data, kind) for id, (place, data) in self._objects[endpoint].items()}


def _convert(place: str, data: Any, kind: type[_T]) -> _T:
    try:
        return msgspec.convert(data, kind)
    except msgspec.ValidationError as error:
        raise UsageError(f"{place}: {error}") from error


def _time_ms(place: str, text: str) -> int:
    try:
        return parse_clock_ms(text)
    except ValueError as error:
        raise UsageError(f"{place}: {error}") from error


def _started(placed: tuple[str, _Judgement]) -> float:
    try:
        return datetime.fromisoformat(placed[1].start_time or "").timestamp()
    except ValueError:
        return 0.0  # the order of the feed decides


def _exact(number: float | None) -> Fraction | None:
    """The fraction that was meant, so that 0.1 + 0.2 is 0.3, and 3 × 0.3333333333333333 is 1."""
    if number is None:
        return None
    written = Fraction(repr(number))
    simple = written.limit_denominator(1_000_000)
    return simple if float(simple) == number else written


def _verdict(place: str, id: str, types: dict[str, _JudgementType]) -> tuple[Verdict, bool | None]:
    """Returns the verdict and whether it is penalised. The feed's judgement types override the usual ones."""
    usual = CLICS_VERDICTS.get(id)
    own = types.get(id)
    if own is None:
        if usual is None:
            raise UsageError(f"{place}: the feed does not define the judgement type '{id}'")
        return usual, None
    if own.solved:
        return Verdict.AC, None
    if id == "JE" or (usual is Verdict.JE and not own.penalty):
        return Verdict.JE, None
    return Verdict.WA if usual in (None, Verdict.AC, Verdict.JE) else usual, own.penalty
