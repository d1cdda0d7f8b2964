"""`judge grade`"""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click
import msgspec

from judge.cli.options import jobs_option, json_option, sandbox_option
from judge.cli.progress import terminal_session
from judge.cli.standings import page_language_option, print_standings, problems_option, title_option
from judge.cli.terminal import echo, emit_json, paint, print_table, printable
from judge.errors import JudgeError
from judge.naming import storable
from judge.sandbox import Level
from judge.workflows.grade_class import Graded, GradeRequest, grade_class

_PAIRS_SHOWN = 10


@click.command("grade")
@click.argument("folder", type=click.Path(path_type=Path))
@click.option(
    "--out", type=click.Path(path_type=Path), required=True, metavar="DIR", help="Write the results here."
)
@problems_option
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

    FOLDER is a folder or a zip of files named STUDENT/PROBLEM.ext or STUDENT_PROBLEM.ext. Grading again
    into the same --out judges only what has changed.
    """
    with terminal_session(sandbox, jobs) as session:
        graded = grade_class(session, GradeRequest(**flags))
    if as_json:
        emit_json(graded.standings.to_json() | _findings_json(graded))
    else:
        print_standings(graded.standings, "Student")
        _print_findings(graded)
        echo(f"\nJudged {graded.judged}" + (f"; {graded.reused} had not changed." if graded.reused else "."))
        if graded.changes == []:
            echo("No score changed.")
        echo(f"Wrote {', '.join(printable(storable(str(path))) for path in graded.written)}")
    graded.finish()
    if graded.errors:
        raise JudgeError(
            f"{len(graded.errors)} of the submissions could not be judged, through no fault of the students. "
            "Fix the cause, and grade again."
        )


def _findings_json(graded: Graded) -> dict[str, object]:
    return {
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

    _section(
        "Scores that changed",
        [
            [each.student, each.problem, f"{score(each.before)} → {score(each.after)}", each.reason]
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
