"""The scoreboard and the awards, from the same standings as the site's page."""

import gzip
from datetime import timedelta

import msgspec

from judge.model import round_score
from judge.server.access import Viewer
from judge.server.api import configuration, shapes
from judge.server.api.shapes import absolute, relative
from judge.server.standings import standings, with_board
from judge.server.web.board import board_hold_s
from judge.server.web.revision_cache import RevisionCache
from judge.standings.model import MINUTE_MS, Cell, Contest, Row, Rules, Standings

_MEDALS = ("gold", "silver", "bronze")  # for ranks 1, 2 and 3


def _standings(viewer: Viewer) -> Standings:
    return standings(viewer.contest, frozen=viewer.hidden_from is not None)


def awards(viewer: Viewer) -> list[shapes.Award]:
    board = _standings(viewer)
    rows = [row for row in board.rows if row.score] if viewer.sees_problems else []

    def award(id: str, citation: str, winners: list[Row]) -> shapes.Award:
        return {
            "id": shapes.identifier(id),
            "citation": citation,
            "team_ids": [row.team.id for row in winners],
        }

    found = [award("winner", "Contest winner", [row for row in rows if row.rank == 1])]
    for rank, medal in enumerate(_MEDALS, 1):
        found.append(award(f"{medal}-medal", f"{medal.title()} medal", [r for r in rows if r.rank == rank]))
    for column, task in enumerate(board.contest.tasks if viewer.sees_problems else ()):
        first = [row for row in rows if row.cells[column].first_to_solve]
        found.append(award(f"first-to-solve-{task.id}", f"First to solve problem {task.label}", first))
    return found


class Encoded:
    """One state of the scoreboard as JSON. It reuses the rows of the last, since a verdict changes few."""

    def __init__(self, viewer: Viewer, state: shapes.State, before: "Encoded | None") -> None:
        self.standings = board = _standings(viewer)
        self._tasks = board.contest.tasks if viewer.sees_problems else ()
        alike = before and _columns(before.standings.contest) == _columns(board.contest)
        self._tails: dict[str, tuple[tuple[Cell, ...], bytes]] = before._tails if before and alike else {}
        # This is the time of the latest gain. The latest event's would reveal when frozen verdicts came.
        time_ms = max((row.history[-1].time_ms for row in board.rows if row.history), default=0)
        time = absolute(viewer.contest.origin + timedelta(milliseconds=time_ms))
        head = msgspec.json.encode({"time": time, "contest_time": relative(time_ms), "state": state})
        rows = [b'{"rank":%d,%b' % (row.rank, self._tail(row)) for row in board.rows]
        self.plain = b'%b,"rows":[%b]}' % (head[:-1], b",".join(rows))
        self.gzipped = gzip.compress(self.plain, compresslevel=1, mtime=0)

    def _tail(self, row: Row) -> bytes:
        """A row's JSON after its rank."""
        cells, tail = self._tails.get(row.team.id, (None, b""))
        if cells is not row.cells and cells != row.cells:
            scored = self.standings.contest.rules is not Rules.ICPC
            problems = [
                _cell(task.id, cell, scored) for task, cell in zip(self._tasks, row.cells, strict=False)
            ]
            shape = {"team_id": row.team.id, "score": _total(row, scored), "problems": problems}
            tail = msgspec.json.encode(shape)[1:]
            self._tails[row.team.id] = row.cells, tail
        return tail


_encoded: RevisionCache[Encoded] = RevisionCache(lambda encoded: board_hold_s(encoded.standings))


def scoreboard(viewer: Viewer) -> Encoded:
    contest, state = with_board(viewer.contest), configuration.state(viewer)
    key = contest.pk, contest.created, viewer.hidden_from, viewer.sees_problems, *state.values()
    return _encoded.get(key, contest.revision, lambda before: Encoded(viewer, state, before))


def _columns(contest: Contest) -> object:
    return contest.tasks, contest.rules


def _whole_minutes(time_ms: int) -> str:
    return relative(time_ms - time_ms % MINUTE_MS)


def _total(row: Row, scored: bool) -> shapes.Total:
    time = _whole_minutes(row.history[-1].time_ms) if row.history else None
    if scored:
        return {"score": round_score(row.score), "time": time}
    return {"num_solved": row.solved, "total_time": relative(row.penalty_min * MINUTE_MS), "time": time}


def _cell(problem: str, cell: Cell, scored: bool) -> shapes.Cell:
    shape: shapes.Cell = {"problem_id": problem, "num_judged": cell.attempts, "num_pending": cell.pending}
    if scored:
        shape["score"] = round_score(cell.score) if cell.score else 0
    else:
        shape["solved"] = cell.solved
    if shape.get("score") or shape.get("solved"):
        shape["time"] = _whole_minutes(cell.time_ms or 0)
    return shape
