"""`judge grade`"""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import click
import msgspec
from msgspec.structs import replace

from judge.classroom.gradebook import rounded, standings_json
from judge.classroom.readers import FOLDERS, PLATFORMS
from judge.cli.options import PATH, jobs_option, json_option, sandbox_option
from judge.cli.progress import terminal_session
from judge.cli.standings import page_language_option, print_standings, problems_option, title_option
from judge.cli.terminal import echo, emit_json, paint, print_table, printable
from judge.errors import JudgeError
from judge.naming import storable
from judge.sandbox import Level
from judge.standings.model import Standings
from judge.workflows.grade_class import Graded, GradeRequest, grade_class

_PAIRS_SHOWN = 10


@click.command("grade")
@click.argument("folder", type=PATH)
@click.option("--out", type=PATH, required=True, metavar="DIR", help="Write the results here.")
@click.option(
    "--problem",
    "chosen",
    multiple=True,
    metavar="PROBLEM",
    help="A problem of the assignment. Give it once for each.",
)
@problems_option
@click.option(
    "--roster", metavar="FILE", help="The platform's export of students or grades, to be filled in."
)
@click.option("--column", metavar="TITLE", help="The roster's column for the grades.")
@click.option("--due", metavar="TIME", help="The deadline, such as '2026-04-01 23:59'.")
@click.option("--late-penalty", metavar="PERCENT", help="The share of the maximum lost for each day begun.")
@click.option(
    "--assignment",
    type=PATH,
    metavar="FILE",
    help="These settings as YAML, with weights, extensions, marks and comments.",
)
@click.option(
    "--platform",
    type=click.Choice([*(each.id for each in PLATFORMS), FOLDERS], case_sensitive=False),
    help="Where the download is from, if it is not recognised.",
)
@click.option("--encoding", metavar="NAME", help="The encoding of sources that are not UTF-8, such as cp949.")
@click.option("--hand-back", is_flag=True, help="Also write each student a page that hides secret tests.")
@click.option("--similarity", is_flag=True, help="Also list similar sources. It changes no grade.")
@click.option("--again", is_flag=True, help="Judge everything, even what has not changed.")
@title_option
@page_language_option
@jobs_option
@sandbox_option
@json_option
def command(as_json: bool, jobs: int | None, sandbox: Level | None, **flags: Any) -> None:
    """Judge a class, and write its scoreboard and grades.

    FOLDER is a download from Canvas, Moodle, Blackboard, Brightspace, Gradescope or GitHub Classroom, or
    a folder or zip of files named STUDENT/PROBLEM.ext or STUDENT_PROBLEM.ext. Grading again into the same
    --out judges only what has changed.
    """
    with terminal_session(sandbox, jobs) as session:
        graded = grade_class(session, GradeRequest(**flags))
    if as_json:
        emit_json(standings_json(graded.standings, graded.grades) | _findings_json(graded))
    else:
        if graded.platform:
            echo(f"This is a download from {graded.platform.name}.\n")
        print_standings(_with_unique_names(graded), "Student")
        _print_findings(graded)
        echo(f"\nJudged {graded.judged}" + (f"; {graded.reused} had not changed." if graded.reused else "."))
        if graded.changes == []:
            echo("No score changed.")
        if column := graded.column:
            scale = f", out of {rounded(column.maximum)}" if column.maximum else ""
            echo(printable(f"The upload file has the grades in the column '{column.heading}'{scale}."))
        echo(f"Wrote {', '.join(printable(storable(str(path))) for path in graded.written)}")
    graded.finish()
    if graded.errors:
        raise JudgeError(
            f"{len(graded.errors)} of the submissions could not be judged, through no fault of the students. "
            "Fix the cause, and grade again."
        )


def _with_unique_names(graded: Graded) -> Standings:
    rows = (
        replace(row, team=replace(row.team, name=graded.names[row.team.id])) for row in graded.standings.rows
    )
    return replace(graded.standings, rows=tuple(rows))


def _findings_json(graded: Graded) -> dict[str, object]:
    return {
        "platform": graded.platform and graded.platform.id,
        "judged": graded.judged,
        "reused": graded.reused,
        "changes": msgspec.to_builtins(graded.changes or []),
        "unplaced": msgspec.to_builtins(graded.unplaced),
        "errors": [
            {"student": record.who, "problem": record.problem, "file": record.program, "message": cause}
            for record, cause in graded.errors
        ],
        "similar": graded.similar
        and [
            {
                "problem": pair.problem,
                "students": [pair.left.who, pair.right.who],
                "files": [pair.left.file, pair.right.file],
                "similarity": pair.similarity,
            }
            for pair in graded.similar
        ],
    }


def _print_findings(graded: Graded) -> None:
    def score(value: float | None) -> str:
        return "none" if value is None else str(value)

    adjusted = []
    for id, grade in graded.grades.items():
        steps = [f"raw {score(rounded(grade.raw))}"]
        steps += [f"late penalty {rounded(grade.penalty)}"] * bool(grade.penalty)
        steps += [f"override {rounded(grade.override)}"] * (grade.override is not None)
        steps += ["excused"] * grade.excused
        if steps[1:]:
            adjusted.append([graded.names[id], ", ".join(steps)])
    _section("Adjusted scores", adjusted)
    _section(
        "Scores that changed",
        [
            [
                graded.names.get(each.student, each.student),
                each.problem,
                f"{score(each.before)} → {score(each.after)}",
                each.reason,
            ]
            for each in graded.changes or ()
        ],
    )
    if (pairs := graded.similar) is not None:
        rows = [[f"{pair.similarity:.0%}", pair.problem, pair.left.who, pair.right.who] for pair in pairs]
        _section("Similar sources (see similarity.html)", rows[:_PAIRS_SHOWN])
        if len(rows) > _PAIRS_SHOWN:
            echo(f"  and {len(rows) - _PAIRS_SHOWN} more")
        elif not rows:
            echo("\nNo two sources are similar.")
    _section("Files that could not be placed", [[each.file, each.reason] for each in graded.unplaced])
    students = defaultdict(list)
    for record, cause in graded.errors:
        students[record.problem, cause].append(record.who)
    for (problem, cause), names in students.items():
        echo(
            "\n" + paint(printable(f"Judge error on {problem}, for {', '.join(names)}"), "magenta", bold=True)
        )
        echo("  " + printable(cause).replace("\n", "\n  "))


def _section(heading: str, rows: Sequence[Sequence[str]]) -> None:
    if rows:
        echo("\n" + paint(heading, bold=True))
        print_table([[printable(cell) for cell in row] for row in rows], indent="  ")
