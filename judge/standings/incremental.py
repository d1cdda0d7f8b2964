"""Standings kept up to date as submissions arrive, at a cost that does not grow with their number."""

from collections import defaultdict
from fractions import Fraction

from msgspec.structs import replace

from judge.standings.model import Cell, Contest, Row, Standings, Submission, Task, TaskSummary, Team
from judge.standings.ranking import concealed, is_in_time, place, rank
from judge.standings.scoring import UNSETTLED


class _Column:
    """The running totals of one problem's column."""

    def __init__(self, task: Task) -> None:
        self.task = task
        self.solved = self.tried = self.attempts = self.pending = 0
        self.score = Fraction(0)
        self.solved_ms: dict[str, int] = {}  # by team
        self.unsettled_ms: dict[str, int] = {}  # by team: its earliest submission that may yet be a solve

    def count(self, cell: Cell, sign: int) -> None:
        self.solved += sign * cell.solved
        self.tried += sign * (cell.attempts + cell.pending > 0)
        self.attempts += sign * cell.attempts
        self.pending += sign * cell.pending
        if cell.score:
            self.score += sign * cell.score

    def summary(self, teams: int) -> TaskSummary:
        first_ms = min(self.solved_ms.values(), default=None)
        mean = self.score / max(teams, 1)
        return TaskSummary(self.task, self.solved, self.tried, self.attempts, self.pending, first_ms, mean)

    def first_solvers(self) -> list[str]:
        first_ms = min(self.solved_ms.values(), default=None)
        if first_ms is None or min(self.unsettled_ms.values(), default=first_ms) < first_ms:
            return []
        return [team for team, time_ms in self.solved_ms.items() if time_ms == first_ms]


class RunningStandings:
    """Gives the same standings as `rank`, but scores again only the teams that changed. Not thread-safe."""

    def __init__(self, contest: Contest, *, frozen: bool = False) -> None:
        self._contest = contest
        self._frozen = frozen
        self._teams = {team.id: team for team in contest.teams}
        self._submissions: dict[str, dict[str, Submission]] = defaultdict(dict)  # by team, then by id
        self._columns = {task.id: _Column(task) for task in contest.tasks}
        self._rows: dict[str, Row] = {}  # without ranks or first-to-solve marks yet
        self._changed = set(self._teams)
        self._standings: Standings | None = None

    def set_team(self, team: Team) -> None:
        if self._teams.get(team.id) != team:
            self._teams[team.id] = team
            self._changed.add(team.id)

    def remove_team(self, team_id: str) -> None:
        if self._teams.pop(team_id, None):
            self._changed.add(team_id)

    def set_submission(self, submission: Submission) -> None:
        """Adds a submission, or replaces the one with the same id."""
        if submission.task not in self._columns or not is_in_time(self._contest, submission):
            return
        if self._frozen:
            submission = concealed(self._contest, submission)
        known = self._submissions[submission.team]
        if known.get(submission.id) != submission:
            known[submission.id] = submission
            self._changed.add(submission.team)

    def standings(self) -> Standings:
        """Returns the same object as last time, unless something that it shows has changed."""
        if self._standings is None or self._changed:
            self._rescore()
            rows = dict(self._rows)
            for index, column in enumerate(self._columns.values()):
                for team_id in column.first_solvers():
                    cells = list(rows[team_id].cells)
                    cells[index] = replace(cells[index], first_to_solve=True)
                    rows[team_id] = replace(rows[team_id], cells=tuple(cells))
            contest = replace(self._contest, teams=tuple(self._teams.values()))
            summary = tuple(column.summary(len(rows)) for column in self._columns.values())
            frozen = self._frozen and contest.freeze_ms is not None
            self._standings = Standings(contest, place(contest, list(rows.values())), summary, frozen)
        return self._standings

    def _rescore(self) -> None:
        for team_id in self._changed:
            if old := self._rows.pop(team_id, None):
                for column, cell in zip(self._columns.values(), old.cells, strict=True):
                    column.count(cell, -1)
                    column.solved_ms.pop(team_id, None)
                    column.unsettled_ms.pop(team_id, None)
        teams = tuple(self._teams[each] for each in self._changed if each in self._teams)
        submissions = [each for team in teams for each in self._submissions[team.id].values()]
        for row in rank(replace(self._contest, teams=teams), submissions).rows:
            self._enter(row)
        self._changed.clear()

    def _enter(self, row: Row) -> None:
        team_id = row.team.id
        cells = tuple(
            replace(each, first_to_solve=False) if each.first_to_solve else each for each in row.cells
        )
        self._rows[team_id] = replace(row, cells=cells)
        for column, cell in zip(self._columns.values(), cells, strict=True):
            column.count(cell, 1)
            if cell.solved and cell.time_ms is not None:
                column.solved_ms[team_id] = cell.time_ms
            if cell.pending:
                column.unsettled_ms[team_id] = min(
                    each.time_ms or 0
                    for each in self._submissions[team_id].values()
                    if each.task == column.task.id and each.verdict in UNSETTLED
                )
