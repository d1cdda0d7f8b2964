"""The files that describe a contest to DOMjudge, whose `import-contest` script reads them."""

import re
from collections.abc import Sequence
from datetime import datetime, timedelta

import yaml

from judge.model import Frozen

_USUAL_DURATION = timedelta(hours=5)


class ContestSettings(Frozen):
    id: str
    name: str
    start: datetime | None
    duration: timedelta | None
    freeze_duration: timedelta | None
    penalty_min: int | None  # None: teams are ranked by score


class Listed(Frozen):
    id: str
    label: str
    title: str
    time_s: float
    color: str


def external_id(name: str) -> str:
    """DOMjudge takes a problem's id from the name of its zip, and drops any other character."""
    return re.sub(r"[^\w-]+", "-", name, flags=re.ASCII).strip("-")


def contest_files(contest: ContestSettings, problems: Sequence[Listed]) -> tuple[dict[str, bytes], list[str]]:
    """Returns contest.yaml and problems.yaml, and notes on what had to be made up."""
    start = contest.start or datetime.now().astimezone() + timedelta(days=1)
    notes = ["DOMjudge needs a start_time, so it is a day from now."] * (contest.start is None)
    notes += ["DOMjudge needs a duration, so it is 5 hours."] * (contest.duration is None)
    settings: dict[str, object] = {
        "id": external_id(contest.id or contest.name.lower())[:36] or "contest",
        "name": contest.name,
        "start_time": start.isoformat(timespec="seconds"),
        "duration": _clock(contest.duration or _USUAL_DURATION),
        "scoreboard_type": "score" if contest.penalty_min is None else "pass-fail",
    }
    if contest.freeze_duration:
        settings["scoreboard_freeze_duration"] = _clock(contest.freeze_duration)
    if contest.penalty_min is not None:
        settings["penalty_time"] = contest.penalty_min  # DOMjudge would read 0:20:00 as 0
    # The list stays out of contest.yaml, since DOMjudge would add each problem twice.
    listed = [
        {"id": each.id, "label": each.label, "name": each.title, "time_limit": each.time_s}
        | ({"rgb" if each.color.startswith("#") else "color": each.color} if each.color else {})
        for each in problems
    ]
    files = {"contest.yaml": settings, "problems.yaml": listed}
    return {
        name: yaml.safe_dump(value, sort_keys=False, allow_unicode=True).encode()
        for name, value in files.items()
    }, notes


def _clock(length: timedelta) -> str:
    minutes, seconds = divmod(round(length.total_seconds()), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"
