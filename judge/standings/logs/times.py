"""Times and numbers as logs and feeds spell them. A ValueError's message says what is wrong with the text."""

import re
import warnings
from collections.abc import Collection
from datetime import UTC, date, datetime, time, timedelta
from enum import StrEnum
from fractions import Fraction

from judge.standings.model import MINUTE_MS

_CLOCK = re.compile(r"(-?)(\d{1,6}):([0-5]?\d):([0-5]?\d)(?:[.,](\d+))?")
_SHORT_CLOCK = re.compile(r"-?\d{1,6}:[0-5]\d([.,]\d+)?")
_NUMBER = re.compile(r"[+-]?(\d{1,15}([.,]\d{0,20})?|[.,]\d{1,20})([eE][+-]?\d{1,2})?")
_THOUSANDS = re.compile(r"[1-9]\d{0,2}(?:((?:\s\d{3})+)(?:[.,]\d+)?|((?:,\d{3})+)\.\d+|((?:\.\d{3})+),\d+)")
_UNCLEAR_COMMA = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}")
_UNCLEAR_POINT = re.compile(r"[+-]?[1-9]\d{0,2}\.\d{3}")
_WITH_UNIT = re.compile(r"(.*\d) ?(?:(m|mins?|minutes?|분)|s|secs?|seconds?|초)", re.IGNORECASE)
_UNIX_TIME = re.compile(r"1\d{9}(\.\d+)?")
_KOREAN_HALF_DAY = re.compile(r"(오전|오후) ?([\d:]+)")
_DATE = re.compile(r"\d[-/.] ?\d+[-/.] ?\d|[a-z]{3}.*\d{4}", re.IGNORECASE)
_TIME_OF_DAY = re.compile(r"\d:\d\d|\dT\d")
_HALF_DAY = re.compile(r"\d ?[ap]m$|오전|오후", re.IGNORECASE)
# Swapping day and month moves a date by at least four weeks, so only one order can be this near the start.
_NEAR_THE_START = timedelta(days=13)


class Unit(StrEnum):
    """What `90` or `1:30` means, which the text alone does not tell."""

    MINUTES = "minutes"
    SECONDS = "seconds"
    HOURS_MINUTES = "h:mm"
    MINUTES_SECONDS = "m:ss"


def is_clock(text: str) -> bool:
    return _CLOCK.fullmatch(text) is not None


def parse_clock_ms(text: str) -> int:
    """Reads `[-]h:mm:ss[.uuu]`."""
    match = _CLOCK.fullmatch(text)
    if not match:
        raise ValueError(f"'{text}' is not a time such as 1:05:30")
    sign, hours, minutes, seconds, decimals = match.groups("")
    total = ((int(hours) * 60 + int(minutes)) * 60 + int(seconds)) * 1000
    if decimals:
        total += int(decimals[:3].ljust(3, "0"))
    return -total if sign else total


def is_number(text: str) -> bool:
    return _NUMBER.fullmatch(_ungrouped(text)) is not None


def _ungrouped(text: str) -> str:
    """Removes thousands separators, where they cannot be mistaken for a decimal point or comma."""
    match = _THOUSANDS.fullmatch(text)
    return text.replace(match[match.lastindex or 0][0], "") if match else text


def parse_number(text: str) -> Fraction:
    """Reads a number with a decimal point or a decimal comma."""
    if not is_number(text):
        raise ValueError(f"'{text}' is not a number")
    if _UNCLEAR_COMMA.fullmatch(text):
        raise ValueError(
            f"'{text}' may be {text.replace(',', '')} or {text.replace(',', '.')}; write one of those"
        )
    return Fraction(_ungrouped(text).replace(",", "."))


def unclear_points(texts: Collection[str]) -> set[str]:
    """Finds numbers such as `2.000` among numbers with a decimal comma, where they might mean 2000."""
    if not any(text.rfind(",") > text.rfind(".") and is_number(text) for text in texts):
        return set()
    return set(filter(_UNCLEAR_POINT.fullmatch, texts))


def parse_elapsed_ms(text: str, unit: Unit | None = None) -> int:
    """Reads a length of time. Unless `unit` says otherwise, a bare number is minutes."""
    if is_clock(text):
        return parse_clock_ms(text)
    if _SHORT_CLOCK.fullmatch(text):
        return _parse_short_clock_ms(text, unit)
    if match := _WITH_UNIT.fullmatch(text):
        text, unit = match[1], Unit.MINUTES if match[2] else Unit.SECONDS
    if not is_number(text):
        raise ValueError(f"'{text}' is not a time; write h:mm:ss, or a number of minutes")
    return parse_number(text) * (1000 if unit is Unit.SECONDS else MINUTE_MS) // 1


def _parse_short_clock_ms(text: str, unit: Unit | None) -> int:
    if unit is Unit.HOURS_MINUTES:
        return parse_clock_ms(f"{text}:00")
    if unit is not Unit.MINUTES_SECONDS:
        raise ValueError(f"'{text}' may be h:mm or m:ss; write h:mm:ss")
    minutes, seconds = text.removeprefix("-").split(":")
    total = int(minutes) * MINUTE_MS + parse_clock_ms(f"0:00:{seconds}")
    return -total if text.startswith("-") else total


def is_moment(text: str) -> bool:
    """Whether the text is a date or a time of day, as opposed to a time since the start of the contest."""
    return bool(_DATE.search(text) or _HALF_DAY.search(text) or _UNIX_TIME.fullmatch(text))


def parse_moment(text: str, *, day_first: bool = False, day: date = date.min) -> datetime:
    """Reads a date and time. A time alone falls on `day`."""
    if _UNIX_TIME.fullmatch(text):
        return datetime.fromtimestamp(float(text), UTC)
    if not _TIME_OF_DAY.search(text):
        raise ValueError(f"'{text}' has no time of day; write it like 2026-04-01 10:05:30")
    try:
        return datetime.fromisoformat(text)
    except ValueError:
        pass
    from dateutil import parser

    english = _KOREAN_HALF_DAY.sub(lambda match: f"{match[2]} {'AM' if match[1] == '오전' else 'PM'}", text)
    # dateutil reads "GMT+9" as POSIX does, as nine hours behind; spreadsheets mean ahead.
    english = re.sub(r"(?:GMT|UTC)(?=[+-])", "", english)
    day_first = day_first and not re.match(r"\d{4}", text)
    try:
        with warnings.catch_warnings(action="error", category=parser.UnknownTimezoneWarning):
            return parser.parse(english, default=datetime.combine(day, time()), dayfirst=day_first)
    except (ValueError, OverflowError, parser.UnknownTimezoneWarning):
        raise ValueError(f"'{text}' is not a date and time; write it like 2026-04-01 10:05:30") from None


def parse_start(text: str) -> datetime:
    """Reads the start of a contest. Refuses a date in which the day and the month could be swapped."""
    start = parse_moment(text)
    if start != parse_moment(text, day_first=True):
        raise _day_or_month_first(text)
    return start


def _day_or_month_first(text: str) -> ValueError:
    return ValueError(f"'{text}' may have the day or the month first; write dates like 2026-04-01")


class Stopwatch:
    """Turns the dates and times of one log into times since the start of its contest."""

    def __init__(self, start: datetime, texts: Collection[str]) -> None:
        """`start` may be a time of day alone, on `date.min`: it then falls on the log's first day."""
        self._start = start
        readings = [self._read_all(texts, day_first) for day_first in (False, True)]
        self._day_first = self._is_day_first(*readings)
        moments = readings[self._day_first]
        if start.date() == date.min and moments:
            self._start = datetime.combine(min(each.date() for each in moments.values()), start.timetz())

    def elapsed_ms(self, text: str) -> int:
        moment = parse_moment(text, day_first=self._day_first, day=self._start.date())
        if moment.tzinfo is None or self._start.tzinfo is None:  # assume that both are in the same time zone
            if _UNIX_TIME.fullmatch(text):
                raise ValueError(
                    f"'{text}' is a Unix time, so --start needs a zone, as in 2026-04-01T10:00+09:00"
                )
            return _milliseconds(moment.replace(tzinfo=None) - self._start.replace(tzinfo=None))
        return _milliseconds(moment - self._start)

    def _read_all(self, texts: Collection[str], day_first: bool) -> dict[str, datetime]:
        moments = {}
        for text in texts:
            try:
                moment = parse_moment(text, day_first=day_first, day=self._start.date())
            except ValueError:
                continue  # `elapsed_ms` reports it, to a caller that knows its line
            moments[text] = moment.replace(tzinfo=None)
        return moments

    def _is_day_first(self, month_first: dict[str, datetime], day_first: dict[str, datetime]) -> bool:
        unclear = sorted(
            text for text, moment in month_first.items() if day_first.get(text, moment) != moment
        )
        if not unclear or (
            self._start.date() == date.min and len({each.date() for each in day_first.values()}) == 1
        ):
            return False
        start = self._start.replace(tzinfo=None)
        fits = [abs(min(each.values()) - start) < _NEAR_THE_START for each in (month_first, day_first)]
        if fits[0] == fits[1]:
            raise _day_or_month_first(unclear[0])
        return fits[1]


def _milliseconds(span: timedelta) -> int:
    return span // timedelta(milliseconds=1)
