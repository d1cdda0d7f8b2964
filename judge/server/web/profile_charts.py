"""Lays out the activity calendar and the rating graph of a profile."""

import math
from collections import Counter
from collections.abc import Sequence
from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from django.db.models import QuerySet

from judge.model import Frozen
from judge.server.models import RatingChange, Submission

_WEEKS = 53
_SHADES = (1, 3, 6, 10)  # the least number of submissions for each shade
_GRID_LINES = 5


class Day(Frozen):
    date: date
    count: int

    @property
    def shade(self) -> int:
        return sum(self.count >= least for least in _SHADES)


def calendar(submissions: QuerySet[Submission], now: datetime, zone: ZoneInfo) -> list[Day]:
    """Each day from a Monday about a year ago until today. A day begins at midnight in `zone`."""
    today = now.astimezone(zone).date()
    first = today - timedelta(days=today.weekday(), weeks=_WEEKS - 1)
    recent = submissions.filter(received__gte=datetime.combine(first, time(), zone))
    counts = Counter(each.astimezone(zone).date() for each in recent.values_list("received", flat=True))
    days = (first + timedelta(days=offset) for offset in range((today - first).days + 1))
    return [Day(each, counts[each]) for each in days]


class RatingGraph(Frozen):
    """Positions are in percent, from the top left."""

    points: list[tuple[float, float, RatingChange]]
    grid: list[tuple[float, int]]


def rating_graph(changes: Sequence[RatingChange]) -> RatingGraph:
    """`changes` has at least one, and is in the order in which the contests ended."""
    least, most = min(each.after for each in changes), max(each.after for each in changes)
    step = 100 * max(1, math.ceil((most - least) / (100 * (_GRID_LINES - 1))))
    bottom, top = (least - 1) // step * step, (most // step + 1) * step
    start, length = changes[0].ended, changes[-1].ended - changes[0].ended

    def x(moment: datetime) -> float:
        return round(3 + 94 * ((moment - start) / length), 2) if length else 50

    def y(rating: int) -> float:
        return round(100 * (top - rating) / (top - bottom), 2)

    points = [(x(each.ended), y(each.after), each) for each in changes]
    return RatingGraph(points, [(y(each), each) for each in range(bottom, top + 1, step)])
