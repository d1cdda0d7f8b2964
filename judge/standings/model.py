"""A contest, its submissions and its standings. Times count from the start of the contest."""

from collections.abc import Mapping
from enum import StrEnum
from fractions import Fraction
from typing import Any

from judge.model import Frozen, Verdict, round_score

MINUTE_MS = 60_000
STANDINGS_FORMAT = 1


class Rules(StrEnum):
    ICPC = "icpc"  # by problems solved, then by penalty
    IOI = "ioi"  # by score: for each group, the best of any submission
    BEST = "best"  # by score: for each problem, the best submission


class Team(Frozen):
    id: str
    name: str
    affiliation: str = ""
    added_penalty_min: int = 0  # imposed by the judges


class Task(Frozen):
    """A problem as a column of the scoreboard."""

    id: str
    label: str  # the column's heading: a letter, or the problem's name
    title: str = ""
    max_score: Fraction | None = None  # None: unknown or unbounded


class Contest(Frozen):
    name: str
    tasks: tuple[Task, ...]
    teams: tuple[Team, ...]
    rules: Rules = Rules.ICPC
    penalty_min: int = 20  # for each rejection before a solve
    duration_ms: int | None = None  # a submission at this time is too late; None: no end
    freeze_ms: int | None = None  # a frozen board hides the submissions from this time on


# gc=False: there are many of these, they form no cycles, and tracking them would slow garbage collection.
class Submission(Frozen, gc=False):
    id: str
    team: str
    task: str
    time_ms: int | None  # None where times are not known, as in a class's homework
    verdict: Verdict | None  # None: not judged yet
    score: Fraction | None = None  # None: full marks if accepted, else nothing
    groups: Mapping[str, Fraction] = {}  # each group's score, given only if `score` is their sum
    penalised: bool | None = None  # whether a rejection costs time; None: it does, unless it is a CE
    names_all_groups: bool = False  # `groups` has every group that the problem had when it was judged


class Cell(Frozen, gc=False):
    """One team's result on one task."""

    solved: bool = False  # accepted under ICPC rules; full marks under the others
    score: Fraction = Fraction(0)  # under ICPC rules, 1 for a solve
    attempts: int = 0  # judged submissions that count, up to and including the solve
    pending: int = 0  # submissions before any solve that are unjudged, frozen or JE
    time_ms: int | None = None  # of the solve, or of the last gain in score
    penalty_min: int = 0
    first_to_solve: bool = False
    # The submission to show: the solve or the best, else the last judged one. Never a frozen one.
    submission: str | None = None
    verdict: Verdict | None = None  # of that submission

    @property
    def minute(self) -> int | None:
        return None if self.time_ms is None else self.time_ms // MINUTE_MS


class Step(Frozen, gc=False):
    """A team's total score from this time on."""

    time_ms: int
    score: Fraction


class Row(Frozen):
    rank: int  # shared by equal teams: 1, 2, 2, 4
    team: Team
    solved: int
    penalty_min: int  # 0 except under ICPC rules
    score: Fraction  # under ICPC rules, the number solved
    cells: tuple[Cell, ...]  # in the order of the contest's tasks
    history: tuple[Step, ...]  # each gain in score, in order; empty where times are not known
    is_open: bool = False  # the score is not known, so `score` and `rank` mean nothing


class TaskSummary(Frozen):
    """The totals for one problem, shown below its column."""

    task: Task
    solved: int  # the number of teams
    tried: int  # teams with an attempt, judged or pending
    attempts: int
    pending: int
    first_solve_ms: int | None
    mean_score: Fraction  # over all teams


class Standings(Frozen):
    contest: Contest
    rows: tuple[Row, ...]  # by rank, then by name
    summary: tuple[TaskSummary, ...]  # in the order of the contest's tasks
    frozen: bool  # the submissions from `contest.freeze_ms` on are shown as pending

    def to_json(self) -> dict[str, Any]:
        """What `judge scoreboard --json` prints, and `standings.json` holds."""
        tasks = self.contest.tasks
        return {
            "format": STANDINGS_FORMAT,
            "contest": self.contest.name,
            "rules": self.contest.rules.value,
            "frozen": self.frozen,
            "problems": [_summary_json(summary) for summary in self.summary],
            "rows": [
                {
                    "rank": None if row.is_open else row.rank,
                    "team": row.team.id,
                    "name": row.team.name,
                    "solved": row.solved,
                    "penalty": row.penalty_min,
                    "score": None if row.is_open else round_score(row.score),
                    "problems": [
                        _cell_json(*pair, row.is_open) for pair in zip(tasks, row.cells, strict=True)
                    ],
                }
                for row in self.rows
            ],
        }


def _summary_json(summary: TaskSummary) -> dict[str, Any]:
    task = summary.task
    return {
        "problem": task.id,
        "label": task.label,
        "title": task.title,
        "max_score": None if task.max_score is None else round_score(task.max_score),
        "solved": summary.solved,
        "tried": summary.tried,
    }


def _cell_json(task: Task, cell: Cell, is_open: bool) -> dict[str, Any]:
    return {
        "problem": task.id,
        "solved": cell.solved,
        "score": None if is_open and cell.pending else round_score(cell.score) if cell.score else 0,
        "verdict": cell.verdict and cell.verdict.value,
        "attempts": cell.attempts,
        "pending": cell.pending,
        "minute": cell.minute,
        "first_to_solve": cell.first_to_solve,
    }
