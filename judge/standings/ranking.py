"""Standings as a pure function of the submissions, in exact arithmetic."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import groupby
from math import lcm

from msgspec.structs import replace

from judge.naming import alphabetical_order
from judge.standings.model import (
    MINUTE_MS,
    Cell,
    Contest,
    Row,
    Rules,
    Standings,
    Step,
    Submission,
    Task,
    TaskSummary,
    Team,
)
from judge.standings.scoring import UNSETTLED, Gains, Scorer

_UNTRIED = Cell()


def rank(contest: Contest, submissions: Iterable[Submission], *, frozen: bool = False) -> Standings:
    """Computes the standings. The order of `submissions` does not matter.

    A submission is left out if it was made outside the contest's time, or if the contest does not list its
    team or task. With `frozen`, the result does not depend on any verdict from the freeze on.
    """
    counted = [each for each in submissions if is_in_time(contest, each)]
    if frozen:
        counted = [concealed(contest, each) for each in counted]
    histories: dict[str, dict[str, list[Submission]]] = defaultdict(lambda: defaultdict(list))
    for submission in counted:
        histories[submission.task][submission.team].append(submission)

    scorer = Scorer(contest, counted)
    gains: list[Gains] = [[] for _ in contest.teams]
    columns = []
    for task in contest.tasks:
        column = [sorted(histories[task.id].get(team.id, ()), key=submission_order) for team in contest.teams]
        cells = [
            scorer.cell(task, history, own_gains) if history else _UNTRIED
            for history, own_gains in zip(column, gains, strict=True)
        ]
        columns.append(_mark_first_to_solve(cells, column))

    rows = [
        _row(contest, team, tuple([column[index] for column in columns]), scorer.history(gains[index]))
        for index, team in enumerate(contest.teams)
    ]
    summary = tuple(summarise(task, cells) for task, cells in zip(contest.tasks, columns, strict=True))
    return Standings(contest, place(contest, rows), summary, frozen and contest.freeze_ms is not None)


def concealed(contest: Contest, submission: Submission) -> Submission:
    """The submission as the public sees it: without its verdict, if it was made during the freeze."""
    if contest.freeze_ms is None or (submission.time_ms or 0) < contest.freeze_ms:
        return submission
    return Submission(submission.id, submission.team, submission.task, submission.time_ms, None)


def is_in_time(contest: Contest, submission: Submission) -> bool:
    time_ms = submission.time_ms
    return time_ms is None or (
        time_ms >= 0 and (contest.duration_ms is None or time_ms < contest.duration_ms)
    )


def submission_order(submission: Submission) -> tuple[int, int, str]:
    """A sort key: by exact time, and then by id, with "9" before "10"."""
    return submission.time_ms or 0, len(submission.id), submission.id


def _mark_first_to_solve(cells: list[Cell], histories: Sequence[Sequence[Submission]]) -> list[Cell]:
    """Nobody is first while an earlier submission could still turn out to be a solve."""
    first_ms = _first_solve_ms(cells)
    if first_ms is None or any(
        submission.verdict in UNSETTLED and (submission.time_ms or 0) < first_ms
        for cell, history in zip(cells, histories, strict=True)
        if cell.pending
        for submission in history
    ):
        return cells
    return [
        replace(cell, first_to_solve=True) if cell.solved and cell.time_ms == first_ms else cell
        for cell in cells
    ]


def _first_solve_ms(cells: Iterable[Cell]) -> int | None:
    return min((cell.time_ms for cell in cells if cell.solved and cell.time_ms is not None), default=None)


def _row(contest: Contest, team: Team, cells: tuple[Cell, ...], history: tuple[Step, ...]) -> Row:
    added_min = team.added_penalty_min if contest.rules is Rules.ICPC else 0
    return Row(
        rank=0,
        team=team,
        solved=sum(cell.solved for cell in cells),
        penalty_min=added_min + sum(cell.penalty_min for cell in cells),
        score=_total(cell.score for cell in cells),
        cells=cells,
        history=history,
    )


def place(contest: Contest, rows: list[Row]) -> tuple[Row, ...]:
    def merit(row: Row) -> tuple[Fraction | int, ...]:
        if contest.rules is not Rules.ICPC:
            return -int(row.score), -row.score  # comparing the integer parts first is faster
        last_solve_min = row.history[-1].time_ms // MINUTE_MS if row.history else 0
        return -row.solved, row.penalty_min, last_solve_min

    rows.sort(key=lambda row: (merit(row), alphabetical_order(row.team.name), row.team.id))
    placed: list[Row] = []
    for _, tied in groupby(rows, merit):
        position = len(placed) + 1
        placed += [replace(row, rank=position) for row in tied]
    return tuple(placed)


def summarise(task: Task, cells: Sequence[Cell]) -> TaskSummary:
    return TaskSummary(
        task=task,
        solved=sum(cell.solved for cell in cells),
        tried=sum(cell.attempts + cell.pending > 0 for cell in cells),
        attempts=sum(cell.attempts for cell in cells),
        pending=sum(cell.pending for cell in cells),
        first_solve_ms=_first_solve_ms(cells),
        mean_score=_total(cell.score for cell in cells) / max(len(cells), 1),
    )


def _total(scores: Iterable[Fraction]) -> Fraction:
    """Adds fractions by summing the numerators for each denominator, which is many times faster."""
    numerators: dict[int, int] = defaultdict(int)
    for score in scores:
        numerator, denominator = score.as_integer_ratio()
        numerators[denominator] += numerator
    common = lcm(*numerators)
    return Fraction(sum(numerator * (common // each) for each, numerator in numerators.items()), common)
