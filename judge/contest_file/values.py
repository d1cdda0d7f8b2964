"""Parses the values of a contest file. Each function raises ValueError with the cause and the fix."""

import re
from collections.abc import Callable
from datetime import datetime, timedelta
from typing import TypeVar

from judge.contest_file.model import MOST_MEMBERS
from judge.naming import ID_PATTERN
from judge.standings.logs.times import is_clock, parse_clock_ms, parse_number, parse_start

ID_ADVICE = "use up to 36 letters, digits, '_', '-' and '.'"
_LONGEST = timedelta(days=3660)
_UNITS_S = {
    "days?|d|일": 86400,
    "hours?|hrs?|h|시간": 3600,
    "minutes?|mins?|m|분": 60,
    "seconds?|secs?|s|초": 1,
}
_AMOUNT = re.compile(rf"(\d+(?:[.,]\d+)?) *(?:{'|'.join(f'({unit})' for unit in _UNITS_S)}) *", re.IGNORECASE)

_T = TypeVar("_T")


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


def parse_penalty_min(text: str) -> int:
    if re.fullmatch(r"\d+:\d\d", text):
        raise ValueError(f"'{text}' may be h:mm or m:ss; write a number of minutes, such as 20")
    length = parse_length(f"{text} min" if text.isdecimal() else text)
    minutes, rest = divmod(length, timedelta(minutes=1))
    if rest:
        raise ValueError(f"'{text}' is not a whole number of minutes")
    return minutes


def parse_time(text: str) -> datetime:
    """A time without a zone is in this machine's."""
    moment = parse_start(text)
    if not 1971 <= moment.year < 2900:
        raise ValueError(f"'{text}' needs a date with its year; write it like 2026-04-01 10:00 +09:00")
    return moment.astimezone()


def one_of(choices: dict[str, _T]) -> Callable[[str], _T]:
    def parse(text: str) -> _T:
        if text.lower() not in choices:
            raise ValueError(f"'{text}' is not one of {', '.join(choices)}")
        return choices[text.lower()]

    return parse


def parse_id(text: str) -> str:
    if not re.fullmatch(ID_PATTERN, text):
        raise ValueError(f"'{text}' cannot be an id; {ID_ADVICE}")
    return text


def parse_team_size(text: str) -> int:
    if text not in map(str, range(1, MOST_MEMBERS + 1)):
        raise ValueError(f"'{text}' is not a whole number from 1 to {MOST_MEMBERS}")
    return int(text)
