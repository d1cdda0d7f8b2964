"""Reads `contest.yaml`: the keys of a CLICS contest, and a few of judge's own."""

import difflib
import os
import re
from collections.abc import Callable
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any, TypeVar

from msgspec import UNSET, UnsetType
from msgspec.structs import replace

from judge.config import Config
from judge.errors import PackageError, UsageError, suggestion
from judge.model import Frozen
from judge.model.problem import Seconds
from judge.naming import ID_PATTERN, free_label, tidy
from judge.packages import find_problem, is_package
from judge.packages.finder import split_choice
from judge.packages.formats import detect_format
from judge.standings.logs.times import is_clock, parse_clock_ms, parse_number, parse_start
from judge.standings.model import Rules
from judge.yamlfile import Keys, YamlFile

NOW = "now"  # as a start time: when the contest is first served
MOST_MEMBERS = 20  # of a team
_FILE = "contest.yaml"
_LISTS = ("problems.yaml", "problemset.yaml")  # DOMjudge and BAPCtools list the problems in a second file
_FEEDBACK = ("verdict", "groups", "tests")
_ENTRIES = ("open", "code", "list")
_ID_ADVICE = "use up to 36 letters, digits, '_', '-' and '.'"
_LONGEST = timedelta(days=3660)
_UNITS_S = {
    "days?|d|일": 86400,
    "hours?|hrs?|h|시간": 3600,
    "minutes?|mins?|m|분": 60,
    "seconds?|secs?|s|초": 1,
}
_AMOUNT = re.compile(rf"(\d+(?:[.,]\d+)?) *(?:{'|'.join(f'({unit})' for unit in _UNITS_S)}) *", re.IGNORECASE)
_RULES = {rules.value: rules for rules in Rules} | {"pass-fail": Rules.ICPC, "score": Rules.IOI}
_YES_OR_NO = {"true": True, "false": False, "yes": True, "no": False}
_REGISTRATION = {"open": True, "closed": False} | _YES_OR_NO
_SYNONYMS = {
    "title": "name",
    "short_name": "id",
    "start": "start_time",
    "end": "end_time",
    "freeze": "scoreboard_freeze_duration",
    "scoreboard_freeze_length": "scoreboard_freeze_duration",
    "penalty": "penalty_time",
    "scoreboard_type": "rules",
    "entry_code": "code",
}
# What other systems write in this file, and judge has no use for.
_IGNORED = {"banner", "logo", "location", "color", "rgb", "uuid", "ordinal", "test_data_count"}
_ENTRY_SYNONYMS = {"short_name": "id", "letter": "label", "rgb": "color"}

_T = TypeVar("_T")


class _Entry(Frozen, forbid_unknown_fields=True):
    id: str = ""
    path: str = ""
    name: str | dict[str, str] = ""
    label: str = ""
    color: str = ""
    time_limit: Seconds | None = None
    site: str = ""


class Entrant(Frozen, forbid_unknown_fields=True):
    members: tuple[str, ...]  # user names
    name: str = ""  # of the team; empty for a person who enters alone

    @property
    def shown(self) -> str:
        return self.name or self.members[0]


class People(Frozen):
    managers: tuple[str, ...] = ()
    entrants: tuple[Entrant, ...] = ()


class _Text(Frozen, forbid_unknown_fields=True):
    """The file with every value as it was typed, since YAML would read 5:00:00 as 18000."""

    id: str = ""
    name: str = ""
    formal_name: str = ""
    description: str = ""
    start_time: str | UnsetType = UNSET
    end_time: str = ""
    duration: str = ""
    scoreboard_freeze_duration: str = ""
    scoreboard_thaw_time: str = ""
    penalty_time: str = ""
    rules: str = ""
    feedback: str = ""
    registration: str = ""
    entry: str = ""
    code: str = ""
    team_size: str = ""
    window: str = ""
    rated: str = ""
    public: str = ""
    managers: str | list[str] = []
    entrants: str | list[str | Entrant] = []
    languages: list[str] = []
    problems: list[str | _Entry] = []


class ListedProblem(Frozen):
    name: str
    label: str  # empty: the next free letter
    path: Path
    color: str = ""  # of its balloon
    on_site: str = ""  # its name or number in the site's archive, which then stands in for `path`
    time_s: float | None = None  # for a package that states no time limit


class Settings(Frozen):
    """The contest's settings, under the names of the fields of the Contest model."""

    name: str
    description: str = ""
    start: datetime | None = None  # None: it starts when first served, or is practice if it has no duration
    duration: timedelta | None = None
    freeze_duration: timedelta | None = None
    thawed: datetime | None = None
    rules: str = Rules.ICPC.value
    penalty_min: int = 20
    feedback: str = "tests"
    registration_open: bool | None = None  # the site's `sign_up_open`; None: the file does not say
    languages: list[str] = []
    entry: str = "open"
    entry_code: str = ""
    team_size: int = 1
    window: timedelta | None = None
    rated: bool = False
    public: bool = True


class ContestFile(Frozen):
    id: str  # empty: it follows from the name
    path: str
    settings: Settings
    problems: tuple[ListedProblem, ...]
    people: People = People()

    def labelled(self) -> list[ListedProblem]:
        """The problems, each with a label."""
        taken, problems = {problem.label for problem in self.problems}, []
        for problem in self.problems:
            taken.add(label := problem.label or free_label(taken))
            problems.append(replace(problem, label=label))
        return problems


def is_contest(path: Path) -> bool:
    """Whether the user named a contest, by its file or its folder, rather than a problem."""
    if os.path.isdir(path):  # noqa: PTH112 (Path.is_dir raises on an over-long name)
        return (path / _FILE).is_file() and detect_format(path) is None
    return path.suffix.lower() in (".yaml", ".yml") and path.stem.lower() not in ("problem", "task")


def read_contest_file(path: Path, config: Config, *, for_site: bool = False) -> ContestFile:
    """Raises PackageError with every fault found. Only `for_site` may it name problems of the archive."""
    path = path.with_name(_FILE) if path.name in _LISTS else path
    return _Reader(path / _FILE if path.is_dir() else path, config, for_site).read()


def parse_length(text: str) -> timedelta:
    """Reads `5:00:00`, `1:30` (hours and minutes), `90 min` or `1h 30m`."""
    if is_clock(text) or is_clock(f"{text}:00"):
        seconds = parse_clock_ms(text if is_clock(text) else f"{text}:00") / 1000
    elif text == "0" or not _AMOUNT.sub("", text):
        sizes_s = list(_UNITS_S.values())
        amounts = _AMOUNT.finditer(text)
        seconds = float(sum(parse_number(each[1]) * sizes_s[(each.lastindex or 0) - 2] for each in amounts))
    else:
        raise ValueError(f"'{text}' is not a length of time; write it like 5:00:00, 90 min or 2h")
    if not 0 <= seconds <= _LONGEST.total_seconds():
        raise ValueError(f"'{text}' is negative, or more than ten years")
    return timedelta(seconds=seconds)


def _parse_penalty_min(text: str) -> int:
    if re.fullmatch(r"\d+:\d\d", text):
        raise ValueError(f"'{text}' may be h:mm or m:ss; write a number of minutes, such as 20")
    length = parse_length(f"{text} min" if text.isdecimal() else text)
    minutes, rest = divmod(length, timedelta(minutes=1))
    if rest:
        raise ValueError(f"'{text}' is not a whole number of minutes")
    return minutes


def _parse_time(text: str) -> datetime:
    """A time without a zone is in this machine's."""
    moment = parse_start(text)
    if not 1971 <= moment.year < 2900:
        raise ValueError(f"'{text}' needs a date with its year; write it like 2026-04-01 10:00 +09:00")
    return moment.astimezone()


def _one_of(choices: dict[str, _T]) -> Callable[[str], _T]:
    def parse(text: str) -> _T:
        if text.lower() not in choices:
            raise ValueError(f"'{text}' is not one of {', '.join(choices)}")
        return choices[text.lower()]

    return parse


def _parse_id(text: str) -> str:
    if not re.fullmatch(ID_PATTERN, text):
        raise ValueError(f"'{text}' cannot be an id; {_ID_ADVICE}")
    return text


def _parse_team_size(text: str) -> int:
    if text not in map(str, range(1, MOST_MEMBERS + 1)):
        raise ValueError(f"'{text}' is not a whole number from 1 to {MOST_MEMBERS}")
    return int(text)


def _listed(given: str | list[_T]) -> list[_T] | list[str]:
    return re.findall(r"[^\s,;]+", given) if isinstance(given, str) else given


class _Reader:
    def __init__(self, path: Path, config: Config, for_site: bool) -> None:
        self._file, self._config, self._for_site = YamlFile(path), config, for_site
        self._faults: list[str] = []
        self._spellings: dict[str, str] = {}
        if not isinstance(self._file.data, dict):
            raise PackageError(self._file.fault((), "a contest file has keys such as name and problems"))
        data: dict[Any, object] = {}
        beside = () if "problems" in map(_plain_key, self._file.data) else map(path.with_name, _LISTS)
        self._list = next((YamlFile(each) for each in beside if each.is_file()), None)
        for spelling, value in (_our_keys(self._file.data) if self._list else self._file.data).items():
            key = _SYNONYMS.get(_plain_key(spelling), _plain_key(spelling))
            if key in self._spellings:
                self._fault((spelling,), f"this says the same as '{self._spellings[key]}'; keep one")
            self._spellings[key] = spelling
            if key == "problems" and isinstance(value, list):
                data[key] = [_plain_entry(each) if isinstance(each, dict) else each for each in value]
            elif key == "start_time" or (value not in (None, []) and key not in _IGNORED):
                data[key if key in _Text.__struct_fields__ else spelling] = value or ""
        self._text = self._file.convert(_Text, data)

    def read(self) -> ContestFile:
        text = self._text
        name = tidy(text.formal_name or text.name)
        if not 0 < len(name) <= 200:
            self._fault(("name",), "the contest needs a name, of at most 200 characters")
        start, duration = self._times()
        freeze = self._value("scoreboard_freeze_duration", parse_length, None)
        if freeze and (freeze > duration if duration else not text.duration and not text.end_time):
            self._fault(("scoreboard_freeze_duration",), "it must be within the contest's duration")
        thaw = self._value("scoreboard_thaw_time", _parse_time, None)
        if thaw and start and duration and thaw < start + duration:
            self._fault(("scoreboard_thaw_time",), "this is before the end of the contest")
        settings = Settings(
            name=name,
            description=text.description,
            start=start,
            duration=duration,
            freeze_duration=freeze or None,
            thawed=thaw,
            rules=self._value("rules", _one_of(_RULES), Rules.ICPC).value,
            penalty_min=self._value("penalty_time", _parse_penalty_min, 20),
            feedback=self._value("feedback", _one_of({each: each for each in _FEEDBACK}), "tests"),
            registration_open=self._value("registration", _one_of(_REGISTRATION), None),
            languages=self._languages(),
        )
        settings = self._with_entry(settings)
        id, problems = self._value("id", _parse_id, ""), self._problems()
        people = self._people(settings.team_size)
        if self._faults:
            raise PackageError(self._faults)
        return ContestFile(id, str(self._file.path.resolve()), settings, problems, people)

    def _fault(self, keys: Keys, cause: str) -> None:
        self._faults.append(self._file.fault((self._spellings.get(str(keys[0]), keys[0]), *keys[1:]), cause))

    def _value(self, key: str, parse: Callable[[str], _T], default: _T) -> _T:
        try:
            return parse(typed) if (typed := getattr(self._text, key).strip()) else default
        except ValueError as error:
            self._fault((key,), str(error))
            return default

    def _times(self) -> tuple[datetime | None, timedelta | None]:
        text = self._text
        starts_now = text.start_time is UNSET or text.start_time.lower() == NOW
        start = None if starts_now else self._value("start_time", _parse_time, None)
        duration: timedelta | None = self._value("duration", parse_length, None)
        end = self._value("end_time", _parse_time, None)
        if text.start_time == "":
            self._fault(("start_time",), f"give a date and time, or '{NOW}'")
        elif text.start_time is not UNSET and not text.duration and not text.end_time:
            self._fault(("start_time",), "a contest that starts needs a duration too, such as 5:00:00")
        elif end and starts_now:
            self._fault(("end_time",), "give the start_time too, or a duration instead")
        elif end and start and duration not in (None, end - start):
            self._fault(("end_time",), "this is not the start_time plus the duration; keep one of the two")
        elif end and start:
            duration = end - start
        if duration is not None and duration <= timedelta():
            self._fault(("end_time" if end else "duration",), "the contest must end after it starts")
        return start, duration

    def _with_entry(self, settings: Settings) -> Settings:
        code, duration = self._text.code.strip(), settings.duration
        implied = "code" if code else "list" if self._text.entrants else "open"
        entry = self._value("entry", _one_of({each: each for each in _ENTRIES}), implied)
        if (entry == "code") != bool(code):
            self._fault(("code" if code else "entry",), "`entry: code` and a `code` go together")
        if len(code) > 64:
            self._fault(("code",), "it has more than 64 characters")
        window = self._value("window", parse_length, None) or None
        if window and window > (duration or timedelta()):
            self._fault(("window",), "it must be within the contest's duration")
        size = self._value("team_size", _parse_team_size, 1)
        rated = self._value("rated", _one_of(_YES_OR_NO), False)
        public = self._value("public", _one_of(_YES_OR_NO), True)
        if rated and not (duration and public and size == 1):
            self._fault(("rated",), "a rated contest needs a duration, must be public, and has no teams")
        return replace(
            settings, entry=entry, entry_code=code, team_size=size, window=window, rated=rated, public=public
        )

    def _people(self, team_size: int) -> People:
        managers = tuple(_listed(self._text.managers))
        entrants = tuple(Entrant((e,)) if isinstance(e, str) else e for e in _listed(self._text.entrants))
        seen = {name.lower() for name in managers}
        for index, each in enumerate(entrants):
            names = {name.lower() for name in each.members}
            if not 0 < len(names) <= team_size:
                self._fault(
                    ("entrants", index), f"a team has from 1 to `team_size` members, which is {team_size}"
                )
            elif len(each.name) > 100 or (len(names) > 1 and not each.name):
                self._fault(("entrants", index), "a team needs a name, of at most 100 characters")
            elif twice := names & seen:
                self._fault(("entrants", index), f"'{min(twice)}' is listed already, here or as a manager")
            seen |= names
        return People(managers, entrants)

    def _languages(self) -> list[str]:
        known, listed = self._config.languages, [each.lower() for each in self._text.languages]
        for index, language in enumerate(listed):
            if language not in known:
                hint = suggestion(language, known) or f" The languages are {', '.join(known)}."
                self._fault(("languages", index), f"unknown language '{language}'.{hint}")
        return listed

    def _problems(self) -> tuple[ListedProblem, ...]:
        problems: list[ListedProblem] = []
        file, keys, entries = self._entries()
        for index, given in enumerate(entries):
            entry = _Entry(path=given) if isinstance(given, str) else given
            try:
                path = self._path_of(entry)
                name = entry.id or entry.site or (path.stem if path.is_file() else path.name)
                if not re.fullmatch(ID_PATTERN, name):
                    raise UsageError(f"'{name}' cannot be a problem's id; give it `id:`, and {_ID_ADVICE}")
                if len(entry.label) > 8:
                    raise UsageError(f"the label '{entry.label}' has more than 8 characters")
                if any(name == each.name for each in problems):
                    raise UsageError(f"'{name}' is listed twice")
                if entry.label and any(entry.label == each.label for each in problems):
                    raise UsageError(f"two problems have the label '{entry.label}'")
                problems.append(
                    ListedProblem(name, entry.label, path, entry.color, entry.site, time_s=entry.time_limit)
                )
            except UsageError as error:
                self._faults.append(file.fault((*keys, index), str(error)))
        return tuple(problems)

    def _entries(self) -> tuple[YamlFile, Keys, list[str | _Entry]]:
        """The list of problems, with the file and the keys at which it stands."""
        if self._list is None:
            return self._file, (self._spellings.get("problems", "problems"),), self._text.problems
        listed, keys = self._list.data, ("problems",) if isinstance(self._list.data, dict) else ()
        listed = (listed.get("problems") or []) if keys else listed
        if isinstance(listed, list):
            listed = [_plain_entry(each, strict=False) if isinstance(each, dict) else each for each in listed]
        return self._list, keys, self._list.convert(list[str | _Entry], listed)

    def _path_of(self, entry: _Entry) -> Path:
        if not entry.site:
            return self._find(entry.path or entry.id or (entry.name if isinstance(entry.name, str) else ""))
        if entry.path:
            raise UsageError("give either `site` or `path`")
        if not self._for_site:
            raise UsageError(f"only the site has '{entry.site}'; this command needs the package's `path`")
        return Path()

    def _find(self, given: str) -> Path:
        """Looks for a package beside the contest file, and then wherever `judge run` would look."""
        if not given:
            raise UsageError("give the problem's id or path")
        folder = self._file.path.parent
        expanded = os.path.expanduser(given)  # noqa: PTH111 (Path.expanduser raises on an unknown user)
        for start in (folder, folder / "problems"):
            for path in (start / expanded, start / f"{given}.zip"):
                if is_package(path) if path.is_dir() else split_choice(path)[0].is_file():
                    return find_problem(path).resolve()
        return find_problem(given).resolve()


def _plain_key(spelling: object) -> str:
    return re.sub(r"[-\s]+", "_", str(spelling).lower())


def _our_keys(data: dict[Any, Any]) -> dict[Any, Any]:
    """Another system's file without that system's own keys. What seems misspelt stays, to be reported."""
    known, given = (*_Text.__struct_fields__, *_SYNONYMS), set(map(_plain_key, data))
    return {
        spelling: value
        for spelling, value in data.items()
        if difflib.get_close_matches(key := _plain_key(spelling), known, cutoff=0.85)
        and _SYNONYMS.get(key) not in given  # BAPCtools has a `title` beside the `name`
    }


def _plain_entry(entry: dict[Any, Any], *, strict: bool = True) -> dict[Any, Any]:
    """A problem's entry with its keys normalised.

    With `strict`, an unknown key stays as typed, so that its line can be found.
    """
    plain: dict[Any, Any] = {}
    for spelling, value in entry.items():
        key = _ENTRY_SYNONYMS.get(_plain_key(spelling), _plain_key(spelling))
        if value and key in _Entry.__struct_fields__:
            plain[key] = value if key == _plain_key(spelling) else plain.get(key, value)
        elif value and strict and key not in _IGNORED:
            plain[spelling] = value
    return plain
