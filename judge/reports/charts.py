"""Works out the shapes in charts, as percentages, so that a chart fits any width without scaling text."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import count

from judge.model import Frozen, TestResult, round_score
from judge.reports.formatting import clock
from judge.standings.model import MINUTE_MS, Row, Standings

LINES_DRAWN = 8
_HOUR_MIN = 60
_DAY_MIN = 24 * _HOUR_MIN
_TIME_STEPS_MIN = (1, 2, 5, 10, 15, 30, _HOUR_MIN, 2 * _HOUR_MIN, 6 * _HOUR_MIN, 12 * _HOUR_MIN)


class Tick(Frozen):
    at: float
    label: str


class Bar(Frozen):
    test: TestResult
    x: float
    width: float
    top: float


class UsagePlot(Frozen):
    bars: tuple[Bar, ...]
    limit_y: float


class Line(Frozen):
    row: Row
    path: str


class ScorePlot(Frozen):
    lines: tuple[Line, ...]
    times: tuple[Tick, ...]
    scores: tuple[Tick, ...]
    in_days: bool  # the labels of `times` count days, and are not h:mm
    freeze_x: float | None


def plot_usage(tests: Sequence[TestResult], measure: str, limit: float) -> UsagePlot:
    """`measure` is "time_s" or "memory_mib"."""
    values = [getattr(test, measure) for test in tests]
    # A run far over its limit is cut off, so that it does not flatten the others.
    ceiling = min(max([limit, *values]), 1.25 * limit) or 1
    slot = 100 / max(len(tests), 12)
    bars = tuple(
        Bar(test, round(slot * (index + 0.12), 3), round(slot * 0.76, 3), min(_y(value, ceiling), 98))
        for index, (test, value) in enumerate(zip(tests, values, strict=True))
    )
    return UsagePlot(bars, _y(limit, ceiling))


def plot_scores(standings: Standings, own_team: str | None = None) -> ScorePlot | None:
    """The leaders' scores over time, or None where there is nothing to draw."""
    scorers = [row for row in standings.rows if row.history]
    rows = scorers[:LINES_DRAWN]
    if own := [row for row in scorers[LINES_DRAWN:] if row.team.id == own_team]:
        rows[-1:] = own
    last_ms = max((row.history[-1].time_ms for row in rows), default=0)
    contest = standings.contest
    if not rows or (contest.duration_ms is None and last_ms < MINUTE_MS):
        return None
    end_ms = contest.duration_ms or last_ms * 21 // 20
    best = max(row.history[-1].score for row in rows)
    score_step = next(step for step in _round_steps() if step * 6 >= best)
    ceiling = max(1, -(-best // score_step)) * score_step
    step_min = next(step for step in _time_steps_min() if step * MINUTE_MS * 6 > end_ms)
    in_days = step_min >= _DAY_MIN
    return ScorePlot(
        # Each line is drawn slightly below the one before, so that equal scores do not hide each other.
        lines=tuple(Line(row, _path(row, end_ms, ceiling, index * 0.45)) for index, row in enumerate(rows)),
        times=tuple(
            Tick(_x(minute * MINUTE_MS, end_ms), str(minute // _DAY_MIN) if in_days else clock(minute * 60))
            for minute in range(0, end_ms // MINUTE_MS + 1, step_min)
        ),
        scores=tuple(
            Tick(_y(value, ceiling), str(round_score(Fraction(value))))
            for value in range(0, ceiling + 1, score_step)
        ),
        in_days=in_days,
        freeze_x=_x(contest.freeze_ms, end_ms) if standings.frozen and contest.freeze_ms else None,
    )


def _path(row: Row, end_ms: int, ceiling: int, drop: float) -> str:
    steps = (
        f"H{_x(step.time_ms, end_ms)}V{min(100, _y(step.score, ceiling) + drop):g}" for step in row.history
    )
    return f"M0 100{''.join(steps)}H100"


def _x(time_ms: int, end_ms: int) -> float:
    return round(100 * min(1, max(0, time_ms / end_ms)), 2)


def _y(value: float | Fraction, ceiling: float) -> float:
    return round(100 - 100 * min(1, max(0, float(value / ceiling))), 2)


def _round_steps() -> Iterator[int]:
    return (factor * 10**power for power in count() for factor in (1, 2, 5))


def _time_steps_min() -> Iterator[int]:
    yield from _TIME_STEPS_MIN
    yield from (days * _DAY_MIN for days in _round_steps())
