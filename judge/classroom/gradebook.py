"""A class's grades: its standings, the sheet for a spreadsheet, and what changed since the last time."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Any

from msgspec.structs import replace

from judge import spreadsheet
from judge.cache import digest
from judge.classroom.people import Person, unique_names
from judge.classroom.rules import Grade, Part
from judge.model import Frozen, Verdict, round_score
from judge.naming import alphabetical_order, fold
from judge.records.store import Record
from judge.standings.model import Cell, Contest, Row, Rules, Standings, Task, Team
from judge.standings.ranking import place, summarise

TOTAL = "total"  # stands for the problem in a change of the final score alone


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


def class_standings(
    title: str,
    tasks: Sequence[Task],
    people: Sequence[Person],
    grades: Mapping[str, Grade],
    judged: Mapping[str, tuple[str, Verdict | None]],
) -> Standings:
    """Ranks by final score. Those who have none come last, and count in no mean that they would distort.

    `grades` are by person's id. `judged` has each attempt's submission id and verdict, by the attempt's id.
    """
    names = unique_names(people)
    # A namesake's id is shown where a team's affiliation would be.
    teams = tuple(Team(each.id, each.name, "" if names[each.id] == each.name else each.id) for each in people)
    contest = Contest(title, tuple(tasks), teams, Rules.BEST)
    rows = []
    for team in teams:
        grade = grades[team.id]
        cells = tuple(_cell(part, judged) for part in grade.parts)
        solved = sum(cell.solved for cell in cells)
        rows.append(Row(0, team, solved, 0, grade.score or Fraction(0), cells, (), grade.score is None))
    summary = []
    for at, task in enumerate(tasks):
        known = [row.cells[at] for row in rows if not (row.is_open and not row.cells[at].attempts)]
        mean = summarise(task, known).mean_score
        summary.append(replace(summarise(task, [row.cells[at] for row in rows]), mean_score=mean))
    unranked = sorted((row for row in rows if row.is_open), key=lambda row: alphabetical_order(row.team.name))
    ranked = place(contest, [row for row in rows if not row.is_open])
    return Standings(contest, (*ranked, *unranked), tuple(summary), frozen=False)


def _cell(part: Part, judged: Mapping[str, tuple[str, Verdict | None]]) -> Cell:
    submission, verdict = judged[part.attempt.id] if part.attempt else (None, None)
    if part.score is None:
        return Cell(pending=1, submission=submission, verdict=verdict)
    solved = part.score >= part.points if part.points else verdict is Verdict.AC
    attempts = part.tries if part.mark is None else max(part.tries, 1)  # a cell with none shows no score
    return Cell(solved, part.score, attempts, submission=submission, verdict=verdict)


def standings_json(standings: Standings, grades: Mapping[str, Grade]) -> dict[str, Any]:
    """The standings' own JSON, with the parts of each student's final score."""
    content = standings.to_json()
    for row in content["rows"]:
        grade = grades[row["team"]]
        row |= {
            "raw_score": rounded(grade.raw),
            "late_penalty": rounded(grade.penalty),
            "override": rounded(grade.override),
            "excused": grade.excused,
            "comment": grade.comment,
        }
    return content


def rounded(score: Fraction | None) -> int | float | None:
    return None if score is None else round_score(score)


def grades_csv(
    standings: Standings, grades: Mapping[str, Grade], notes: Mapping[str, Sequence[str]] = {}
) -> bytes:
    """An open score is blank. The id and the adjustments have columns only where someone has them."""
    unused = set()
    if all(team.id == team.name for team in standings.contest.teams):
        unused.add("id")
    if not any(grade.is_adjusted for grade in grades.values()):
        unused |= {"raw", "penalty", "override", "comment"}
    before = [name for name in ("student", "id") if name not in unused]
    after = ["raw", "penalty", "override", "total", "rank", "notes", "comment"]
    after = [name for name in after if name not in unused]
    rows: list[list[object]] = [[*before, *(task.label for task in standings.contest.tasks), *after]]
    for row in standings.rows:
        grade = grades[row.team.id]
        cells = {
            "student": row.team.name,
            "id": row.team.id,
            "raw": rounded(grade.raw),
            "penalty": rounded(grade.penalty),
            "override": rounded(grade.override),
            "total": rounded(grade.score),
            "rank": None if row.is_open else row.rank,
            "notes": "; ".join((*_notes(grade), *notes.get(row.team.id, ()))),
            "comment": grade.comment,
        }
        scores = [rounded(part.score) for part in grade.parts]
        rows.append([*map(cells.get, before), *scores, *map(cells.get, after)])
    return spreadsheet.write(rows)


def _notes(grade: Grade) -> Iterator[str]:
    topics = {
        "not graded (judge error)": [part.problem for part in grade.parts if part.score is None],
        "not handed in": [part.problem for part in grade.parts if part.attempt is None],
        "marked by the teacher": [part.problem for part in grade.parts if part.mark is not None],
    }
    yield from (f"{topic}: {', '.join(names)}" for topic, names in topics.items() if names)
    if grade.periods_late:
        yield "late"
    if grade.excused:
        yield "excused"


def mark_of(student: str, counted: Record, records: Sequence[Record]) -> Mark:
    """`records` are all that could have counted for the student on that problem."""
    result = counted.result
    return Mark(
        student=student,
        problem=counted.problem,
        score=None if result.verdict is Verdict.JE else round_score(result.score),
        verdict=result.verdict,
        sources=digest([sorted(record.sources.values()) for record in records]),
        fingerprints=digest([record.fingerprint for record in records]),
    )


def total_changes(
    before: Mapping[str, int | float | None], grades: Mapping[str, Grade], explained: Sequence[Change]
) -> list[Change]:
    """The final scores that changed although no problem's score did. `before` is by student's id."""
    others = (before.keys() & grades.keys()) - {change.student for change in explained}
    return [
        Change(id, TOTAL, before[id], after, "the assignment's rules or the teacher's marks changed")
        for id in sorted(others)
        if (after := rounded(grades[id].score)) != before[id]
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
