"""Reads an assignment file: its problems, its deadline, and the decisions about single students."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import datetime, timedelta, tzinfo
from fractions import Fraction
from pathlib import Path
from typing import Any, TypeVar
from zoneinfo import ZoneInfo

from msgspec.structs import replace

from judge.classroom.people import Directory, Person
from judge.classroom.rules import PERIODS, Counted, LateRule, Terms
from judge.errors import UsageError, suggestion
from judge.model import Frozen
from judge.naming import fold, squeeze
from judge.standings.logs.times import parse_number, parse_start
from judge.yamlfile import Keys, YamlFile

_T = TypeVar("_T")
_UNITS = {"m": "minutes", "h": "hours", "d": "days", "w": "weeks"}
_DURATION = re.compile(r"\+?(\d{1,4}(?:\.\d+)?) ?(m|mins?|minutes?|h|hrs?|hours?|d|days?|w|weeks?)", re.I)
_YEARS = range(1971, 3000)


class _LateSpec(Frozen, forbid_unknown_fields=True):
    percent: str = "0"
    per: str = "day"
    grace: str | None = None
    floor: str = "0"
    cutoff: str | None = None


class Spec(Frozen, kw_only=True, forbid_unknown_fields=True):
    """The file's keys, with their values as they were typed."""

    title: str | None = None
    problems: str | list[str] | dict[str, str | None] | None = None
    roster: str | None = None
    column: str | None = None
    encoding: str | None = None
    timezone: str | None = None
    due: str | None = None
    late_penalty: str | _LateSpec | None = None
    attempt: str = "last"
    extensions: dict[str, str] | None = None
    submitted: dict[str, str] | None = None
    marks: dict[str, str | dict[str, str]] | None = None
    comments: dict[str, str] | None = None
    aliases: dict[str, str] | None = None
    groups: dict[str, list[str]] | None = None


class Assignment:
    """`options` are the command's, by the key that each one replaces. Faults raise UsageError."""

    def __init__(self, file: YamlFile | None = None, options: Mapping[str, Any] = {}) -> None:
        self._file = file
        self._options = {key: value for key, value in options.items() if value}
        written = file.convert(Spec) if file else Spec()
        self.spec = spec = replace(written, **self._options)
        self._zone: tzinfo | None = self._read(["timezone"], _zone, spec.timezone)
        due = self._read(["due"], _moment, spec.due)
        self._zone = self._zone or (due.tzinfo if due else None)
        self.due = self.in_zone(due) if due else None
        self.late = self._late_rule(written.late_penalty)
        self.counted = self._read(["attempt"], _counted, spec.attempt) or Counted.LAST
        self.encoding = self._read(["encoding"], _encoding, spec.encoding)

    def folder(self, key: str) -> Path:
        """The folder from which the paths under this key start."""
        return self._file.path.parent if self._file and key not in self._options else Path()

    def in_zone(self, moment: datetime) -> datetime:
        """A time with no zone is in the assignment's, or else in this machine's."""
        if moment.tzinfo:
            return moment
        return moment.replace(tzinfo=self._zone) if self._zone else moment.astimezone()

    def weights(self, find: Callable[[str], str]) -> dict[str, Fraction | None]:
        """The points of each problem, or None for its own. `find` gives the name of a problem as typed."""
        given = [self.spec.problems] if isinstance(self.spec.problems, str) else self.spec.problems or []
        weights = {}
        for typed, points in (given if isinstance(given, dict) else dict.fromkeys(given)).items():
            name = self._read(["problems", typed], find, typed) or typed
            weights[name] = self._read(["problems", typed], _points, points)
        return weights

    def terms(self, directory: Directory, problems: Sequence[str]) -> dict[str, Terms]:
        """By the id of each student whom the file names."""
        terms: dict[str, Terms] = defaultdict(Terms)
        for keys, id, text in self._by_student("extensions", self.spec.extensions, directory):
            terms[id] = replace(terms[id], due=self._read(keys, self._after_deadline, text))
        for _, id, text in self._by_student("comments", self.spec.comments, directory):
            terms[id] = replace(terms[id], comment=text.strip())
        names = {squeeze(name): name for name in problems}
        for keys, id, mark in self._by_student("marks", self.spec.marks, directory):
            if isinstance(mark, dict):
                marks = {}
                for name, text in mark.items():
                    if squeeze(name) not in names:
                        cause = f"this is not a problem of the assignment.{suggestion(name, problems)}"
                        raise self._fault([*keys, name], cause)
                    marks[names[squeeze(name)]] = self._read([*keys, name], _points, text) or Fraction(0)
                terms[id] = replace(terms[id], marks=marks)
            elif fold(mark) in ("excused", "ex"):
                terms[id] = replace(terms[id], excused=True)
            else:
                terms[id] = replace(terms[id], score=self._read(keys, _points, mark))
        return dict(terms)

    def submitted(self, directory: Directory) -> dict[str, datetime]:
        """The times of handing in that the teacher gives, by student's id."""
        return {
            id: self.in_zone(moment)
            for keys, id, text in self._by_student("submitted", self.spec.submitted, directory)
            if (moment := self._read(keys, _moment, text))
        }

    def aliases(self, directory: Directory) -> dict[str, list[Person]]:
        """The students behind a name or id in the download, which is folded."""
        given = (self.spec.aliases or {}).items()
        return {fold(name): [self._student(["aliases", name], text, directory)] for name, text in given}

    def groups(self, directory: Directory) -> dict[str, list[Person]]:
        """The members of each group, by its folded name."""
        return {
            fold(name): [self._student(["groups", name], each, directory) for each in members]
            for name, members in (self.spec.groups or {}).items()
        }

    def _late_rule(self, written: str | _LateSpec | None) -> LateRule:
        late = written if isinstance(written, _LateSpec) else _LateSpec()
        if isinstance(self.spec.late_penalty, str):
            late = replace(late, percent=self.spec.late_penalty)
        if self.spec.late_penalty and not self.due:
            raise self._fault(["late_penalty"], "this needs a deadline; give --due, or `due` in the file")
        return LateRule(
            percent=self._read(["late_penalty"], _percent, late.percent) or Fraction(0),
            period=self._read(["late_penalty", "per"], _period, late.per) or PERIODS["day"],
            grace=self._read(["late_penalty", "grace"], _duration, late.grace) or timedelta(0),
            floor_percent=self._read(["late_penalty", "floor"], _percent, late.floor) or Fraction(0),
            cutoff=self._read(["late_penalty", "cutoff"], self._after_deadline, late.cutoff),
        )

    def _after_deadline(self, text: str) -> datetime:
        """Reads a time, or a length of time that counts from the deadline."""
        if self.due is None:
            raise ValueError("this needs a deadline; give --due, or `due` in the file")
        moment = self.due + _duration(text) if _DURATION.fullmatch(text) else self.in_zone(_moment(text))
        if moment < self.due:
            raise ValueError(f"'{text}' is before the deadline")
        return moment

    def _by_student(
        self, key: str, values: Mapping[str, _T] | None, directory: Directory
    ) -> Iterator[tuple[Keys, str, _T]]:
        seen: dict[str, str] = {}
        for text, value in (values or {}).items():
            id = self._student([key, text], text, directory).id
            if seen.setdefault(id, text) != text:
                raise self._fault([key, text], f"this is the same student as '{seen[id]}'; keep one")
            yield [key, text], id, value

    def _student(self, keys: Keys, text: str, directory: Directory) -> Person:
        found = directory.find(text)
        if len(found) > 1:
            names = ", ".join(person.label for person in found)
            raise self._fault(keys, f"'{text}' could be any of {names}; write the id")
        if not found:
            known = (each for person in directory.people.values() for each in (person.name, *person.ids))
            raise self._fault(keys, f"'{text}' is not a student of this class.{suggestion(text, known)}")
        return found[0]

    def _read(self, keys: Keys, parse: Callable[[str], _T], text: str | None) -> _T | None:
        try:
            return None if text is None else parse(text.strip())
        except ValueError as error:
            raise self._fault(keys, str(error)) from None

    def _fault(self, keys: Keys, cause: str) -> UsageError:
        if self._file and keys[0] not in self._options:
            return UsageError(self._file.fault(keys, cause))
        option = str(keys[0]).replace("_", "-").replace("problems", "problem")
        return UsageError(f"--{option}: {cause}")


def _moment(text: str) -> datetime:
    moment = parse_start(text)
    if moment.year not in _YEARS:
        raise ValueError(f"'{text}' has no date; write it like 2026-04-01 23:59")
    return moment


def _duration(text: str) -> timedelta:
    if not (match := _DURATION.fullmatch("0m" if text == "0" else text)):
        raise ValueError(f"'{text}' is not a length of time such as 15 minutes, 2 hours or 3 days")
    return timedelta(**{_UNITS[match[2][0].lower()]: float(match[1])})


def _period(text: str) -> timedelta:
    if fold(text) not in PERIODS:
        raise ValueError(f"write day or hour, not '{text}'")
    return PERIODS[fold(text)]


def _points(text: str) -> Fraction:
    if (points := parse_number(text)) < 0:
        raise ValueError(f"'{text}' is less than 0")
    return points


def _percent(text: str) -> Fraction:
    if (percent := _points(text.removesuffix("%").strip())) > 100:
        raise ValueError(f"'{text}' is more than 100 percent")
    return percent


def _counted(text: str) -> Counted:
    if fold(text) not in list(Counted):
        raise ValueError(f"write last or best, not '{text}'")
    return Counted(fold(text))


def _zone(text: str) -> tzinfo:
    try:
        return ZoneInfo(text)
    except (LookupError, OSError, ValueError):
        raise ValueError(f"'{text}' is not a time zone such as Asia/Seoul or America/New_York") from None


def _encoding(text: str) -> str:
    try:
        "a".encode(text)
    except LookupError:
        raise ValueError(f"'{text}' is not an encoding such as cp949, cp1252 or shift_jis") from None
    return text
