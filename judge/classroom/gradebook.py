"""A class's grades: the sheet for a spreadsheet, and what changed since the last time."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from judge import spreadsheet
from judge.cache import digest
from judge.classroom.old_roster import Unplaced
from judge.model import Frozen, Verdict, round_score
from judge.naming import fold
from judge.records.store import Record
from judge.standings.model import Cell, Row, Standings, Task


class Mark(Frozen):
    """One student's score on one problem, with enough about its origin to explain a later change."""

    student: str
    problem: str
    score: int | float | None  # None: unknown, because of a judge error
    verdict: Verdict
    sources: str  # a digest of the student's files
    fingerprints: str  # a digest of the problem, its limits and the toolchain


class Change(Frozen):
    student: str
    problem: str
    before: int | float | None  # None: not handed in, or not graded
    after: int | float | None
    reason: str


def is_open(cell: Cell) -> bool:
    """Whether a judge error leaves the score unknown."""
    return cell.pending > 0 and not cell.solved


def grades_csv(standings: Standings, unplaced: Sequence[Unplaced]) -> bytes:
    """A score that a judge error leaves unknown is blank, and so is that student's total."""
    tasks = standings.contest.tasks
    rows: list[list[object]] = [["student", *(task.label for task in tasks), "total", "rank", "notes"]]
    for row in standings.rows:
        scores = ["" if is_open(cell) else round_score(cell.score) for cell in row.cells]
        totals = ["", ""] if "" in scores else [round_score(row.score), row.rank]
        rows.append([row.team.name, *scores, *totals, "; ".join(_notes(row, tasks, unplaced))])
    return spreadsheet.write(rows)


def _notes(row: Row, tasks: Sequence[Task], unplaced: Sequence[Unplaced]) -> Iterator[str]:
    cells = {task.label: cell for task, cell in zip(tasks, row.cells, strict=True)}
    topics = {
        "not graded (judge error)": [label for label, cell in cells.items() if is_open(cell)],
        "not handed in": [label for label, cell in cells.items() if cell.submission is None],
        "not placed": [each.file for each in unplaced if each.student == row.team.id],
    }
    return (f"{topic}: {', '.join(names)}" for topic, names in topics.items() if names)


def class_marks(standings: Standings, records: Sequence[Record]) -> list[Mark]:
    handed_in = defaultdict(list)
    for record in records:
        handed_in[record.who, record.problem].append(record)
    return [
        Mark(
            student=row.team.id,
            problem=task.id,
            score=None if is_open(cell) else round_score(cell.score),
            verdict=Verdict.JE if is_open(cell) else cell.verdict or Verdict.JE,
            sources=digest([sorted(record.sources.values()) for record in own]),
            fingerprints=digest([record.fingerprint for record in own]),
        )
        for row in standings.rows
        for task, cell in zip(standings.contest.tasks, row.cells, strict=True)
        if (own := handed_in[row.team.id, task.id])
    ]


def changes(before: Sequence[Mark], after: Sequence[Mark]) -> list[Change]:
    old, new = ({(fold(mark.student), mark.problem): mark for mark in marks} for marks in (before, after))
    found = []
    for key, mark in sorted((old | new).items()):
        was, now = old.get(key), new.get(key)
        if was is None or now is None or was.score != now.score:
            found.append(
                Change(
                    mark.student,
                    mark.problem,
                    was.score if was else None,
                    now.score if now else None,
                    _why(was, now),
                )
            )
    return found


def _why(was: Mark | None, now: Mark | None) -> str:
    if now is None:
        return "the submission is gone"
    if was is None:
        return f"a new submission ({now.verdict})"
    causes = []
    if was.sources != now.sources:
        causes.append("the submission changed")
    # A new submission may be in another language, which changes the fingerprint even for the same problem.
    elif was.fingerprints != now.fingerprints:
        causes.append("the problem, its limits or the toolchain changed")
    if now.score is None:
        causes.append("a judge error leaves it open")
    elif was.score is None:
        causes.append("the judge error is gone")
    verdicts = now.verdict if was.verdict is now.verdict else f"{was.verdict} → {now.verdict}"
    return f"{', and '.join(causes) or 'judged again'} ({verdicts})"
