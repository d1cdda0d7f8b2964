"""Reads a contest file, and gathers its faults with their lines."""

import os
import re
from collections.abc import Callable
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any, TypeVar

from msgspec import UNSET
from msgspec.structs import replace

from judge.config import Config
from judge.contest_file.keys import IGNORED, SYNONYMS, ProblemEntry, Text, our_keys, plain_entry, plain_key
from judge.contest_file.model import ContestFile, Entrant, ListedProblem, People, Settings
from judge.contest_file.problems import listed_problem
from judge.contest_file.values import (
    one_of,
    parse_id,
    parse_length,
    parse_penalty_min,
    parse_team_size,
    parse_time,
)
from judge.errors import PackageError, UsageError
from judge.naming import tidy
from judge.packages.formats import detect_format
from judge.standings.model import Rules
from judge.yamlfile import Keys, YamlFile

NOW = "now"  # as a start time: when the contest is first served
_FILE = "contest.yaml"
_LISTS = ("problems.yaml", "problemset.yaml")  # DOMjudge and BAPCtools list the problems in a second file
_FEEDBACK = ("verdict", "groups", "tests")
_ENTRIES = ("open", "code", "list")
_RULES = {rules.value: rules for rules in Rules} | {"pass-fail": Rules.ICPC, "score": Rules.IOI}
_YES_OR_NO = {"true": True, "false": False, "yes": True, "no": False}
_REGISTRATION = {"open": True, "closed": False} | _YES_OR_NO

_T = TypeVar("_T")


def is_contest(path: Path) -> bool:
    """Whether the user named a contest, by its file or its folder, rather than a problem."""
    if os.path.isdir(path):  # noqa: PTH112 (Path.is_dir raises on an over-long name)
        return (path / _FILE).is_file() and detect_format(path) is None
    return path.suffix.lower() in (".yaml", ".yml") and path.stem.lower() not in ("problem", "task")


def read_contest_file(path: Path, config: Config, *, for_site: bool = False) -> ContestFile:
    """Raises PackageError with every fault found. Only `for_site` may it name problems of the archive."""
    path = path.with_name(_FILE) if path.name in _LISTS else path
    return _Reader(path / _FILE if path.is_dir() else path, config, for_site).read()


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
        beside = () if "problems" in map(plain_key, self._file.data) else map(path.with_name, _LISTS)
        self._list = next((YamlFile(each) for each in beside if each.is_file()), None)
        for spelling, value in (our_keys(self._file.data) if self._list else self._file.data).items():
            key = SYNONYMS.get(plain_key(spelling), plain_key(spelling))
            if key in self._spellings:
                self._fault((spelling,), f"this says the same as '{self._spellings[key]}'; keep one")
            self._spellings[key] = spelling
            if key == "problems" and isinstance(value, list):
                data[key] = [plain_entry(each) if isinstance(each, dict) else each for each in value]
            elif key == "start_time" or (value not in (None, []) and key not in IGNORED):
                data[key if key in Text.__struct_fields__ else spelling] = value or ""
        self._text = self._file.convert(Text, data)

    def read(self) -> ContestFile:
        text = self._text
        name = tidy(text.formal_name or text.name)
        if not 0 < len(name) <= 200:
            self._fault(("name",), "the contest needs a name, of at most 200 characters")
        start, duration = self._times()
        freeze = self._value("scoreboard_freeze_duration", parse_length, None)
        if freeze and (freeze > duration if duration else not text.duration and not text.end_time):
            self._fault(("scoreboard_freeze_duration",), "it must be within the contest's duration")
        thaw = self._value("scoreboard_thaw_time", parse_time, None)
        if thaw and start and duration and thaw < start + duration:
            self._fault(("scoreboard_thaw_time",), "this is before the end of the contest")
        settings = Settings(
            name=name,
            description=text.description,
            start=start,
            duration=duration,
            freeze_duration=freeze or None,
            thawed=thaw,
            rules=self._value("rules", one_of(_RULES), Rules.ICPC).value,
            penalty_min=self._value("penalty_time", parse_penalty_min, 20),
            feedback=self._value("feedback", one_of({each: each for each in _FEEDBACK}), "tests"),
            registration_open=self._value("registration", one_of(_REGISTRATION), None),
            languages=self._languages(),
        )
        settings = self._with_entry(settings)
        id, problems = self._value("id", parse_id, ""), self._problems()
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
        start = None if starts_now else self._value("start_time", parse_time, None)
        duration: timedelta | None = self._value("duration", parse_length, None)
        end = self._value("end_time", parse_time, None)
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
        entry = self._value("entry", one_of({each: each for each in _ENTRIES}), implied)
        if (entry == "code") != bool(code):
            self._fault(("code" if code else "entry",), "`entry: code` and a `code` go together")
        if len(code) > 64:
            self._fault(("code",), "it has more than 64 characters")
        window = self._value("window", parse_length, None) or None
        if window and window > (duration or timedelta()):
            self._fault(("window",), "it must be within the contest's duration")
        size = self._value("team_size", parse_team_size, 1)
        rated = self._value("rated", one_of(_YES_OR_NO), False)
        public = self._value("public", one_of(_YES_OR_NO), True)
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
                hint = self._config.language_hint(language)
                self._fault(("languages", index), f"unknown language '{language}'.{hint}")
        return listed

    def _problems(self) -> tuple[ListedProblem, ...]:
        problems: list[ListedProblem] = []
        file, keys, entries = self._entries()
        folder = self._file.path.parent
        for index, given in enumerate(entries):
            entry = ProblemEntry(path=given) if isinstance(given, str) else given
            try:
                problems.append(listed_problem(entry, problems, folder, for_site=self._for_site))
            except UsageError as error:
                self._faults.append(file.fault((*keys, index), str(error)))
        return tuple(problems)

    def _entries(self) -> tuple[YamlFile, Keys, list[str | ProblemEntry]]:
        """The list of problems, with the file and the keys at which it stands."""
        if self._list is None:
            return self._file, (self._spellings.get("problems", "problems"),), self._text.problems
        listed, keys = self._list.data, ("problems",) if isinstance(self._list.data, dict) else ()
        listed = (listed.get("problems") or []) if keys else listed
        if isinstance(listed, list):
            listed = [plain_entry(each, strict=False) if isinstance(each, dict) else each for each in listed]
        return self._list, keys, self._list.convert(list[str | ProblemEntry], listed)
