"""`judge grade`"""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import click
import msgspec

from judge.classroom.gradebook import Change, changes, class_marks, grades_csv
from judge.classroom.readers.folders import LAYOUTS, Roster, place_class
from judge.classroom.similarity import SimilarPair, similar_pairs
from judge.classroom.workspace import Workspace, page_names
from judge.cli.options import jobs_option, json_option, sandbox_option
from judge.cli.progress import ProgressBar
from judge.cli.samples import with_sample_outputs
from judge.cli.standings import page_language_option, print_standings, problems_option, title_option
from judge.cli.terminal import echo, emit_json, paint, print_table, printable, warn
from judge.config import load_config
from judge.errors import JudgeError, UsageError
from judge.grading import Judge
from judge.naming import storable, tidy
from judge.packages.catalogue import Catalogue
from judge.records.batch import Batch, judge_error
from judge.records.results import rank_untimed
from judge.records.store import Record
from judge.reports.folder import check_folder, write_pages
from judge.reports.pages import handback_page
from judge.reports.site import write_site
from judge.sandbox import Level, require_isolation
from judge.standings.logs.log import refuse
from judge.standings.model import Standings

_PAIRS_SHOWN = 10


@click.command("grade")
@click.argument("folder", type=click.Path(path_type=Path))
@click.option(
    "--out", type=click.Path(path_type=Path), required=True, metavar="DIR", help="Write the results here."
)
@problems_option
@click.option("--hand-back", is_flag=True, help="Also write a page for each student, with no secret test.")
@click.option("--similarity", is_flag=True, help="Also list similar sources. It changes no grade.")
@click.option("--again", is_flag=True, help="Judge everything, even what has not changed.")
@title_option
@page_language_option
@jobs_option
@sandbox_option
@json_option
def command(
    folder: Path,
    out: Path,
    problems: Path | None,
    hand_back: bool,
    similarity: bool,
    again: bool,
    title: str | None,
    language: str,
    jobs: int | None,
    sandbox: Level | None,
    as_json: bool,
) -> None:
    """Judge a class, and write its scoreboard and grades.

    FOLDER is a folder or a zip of files named STUDENT/PROBLEM.ext or STUDENT_PROBLEM.ext. Grading again
    into the same --out judges only what has changed.
    """
    if folder.resolve() == out.resolve():
        raise UsageError(f"{out}: holds the students' files; give --out a folder of its own")
    check_folder(out)
    workspace = Workspace(out)
    for warning in workspace.warnings:
        warn(warning)
    config = load_config()
    roster = place_class(folder, Catalogue(config, problems), config, out=out)
    _check_roster(folder, roster)
    name = tidy(storable(title or (folder.resolve().name if folder.is_dir() else folder.stem)))

    with Judge(config, sandbox, jobs) as judge:
        require_isolation(judge.level, sandbox)
        batch = Batch(judge, roster.entries, () if again else workspace.records)
        with ProgressBar("Judging", len(roster.entries) - batch.reused) as bar:
            for record in batch.run():
                workspace.keep(record)
                bar.advance()
        records = batch.records
        standings = rank_untimed(name, roster.problems(), roster.students, records, language)
        workspace.write_results(standings, grades_csv(standings, roster.unplaced))
        pairs = similar_pairs(records) if similarity else None
        index = write_site(
            out,
            standings,
            records,
            {problem.name: with_sample_outputs(judge, problem) for problem in roster.problems()},
            language=language,
            picture=judge.picture,
            similar=pairs,
            unplaced=[(each.file, each.reason) for each in roster.unplaced],
        )
    written = [index, workspace.grades_path, workspace.standings_path]
    # Pages left from an earlier grading would hand back the wrong scores.
    if hand_back or workspace.hand_back_folder.is_dir():
        _write_hand_back(workspace.hand_back_folder, standings, records, language)
        written.append(workspace.hand_back_folder)

    marks = class_marks(standings, records)
    changed = [] if workspace.marks is None else changes(workspace.marks, marks)
    errors = [(record, cause) for record in records if (cause := judge_error(record))]
    counts = {"judged": len(records) - batch.reused, "reused": batch.reused}
    if as_json:
        emit_json(standings.to_json() | counts | _findings_json(roster, changed, errors, pairs))
    else:
        print_standings(standings, "Student")
        _print_findings(roster, changed, errors, pairs)
        echo(f"\nJudged {counts['judged']}" + (f"; {batch.reused} had not changed." if batch.reused else "."))
        if workspace.marks is not None and not changed:
            echo("No score changed.")
        echo(f"Wrote {', '.join(printable(storable(str(path))) for path in written)}")
    workspace.finish(records, marks)
    if errors:
        raise JudgeError(
            f"{len(errors)} of the submissions could not be judged, through no fault of the students. "
            "Mend the cause, and grade again."
        )


def _check_roster(folder: Path, roster: Roster) -> None:
    if not roster.entries:
        refuse(
            [
                f"{folder}: there is nothing to judge. Files are named {LAYOUTS}, after a problem in "
                "`judge list` or in the folder given as --problems.",
                *(f"  {each.file}: {each.reason}" for each in roster.unplaced),
            ]
        )
    for problem in roster.problems():
        for warning in problem.warnings:
            warn(f"{problem.name}: {warning}")
    files = defaultdict(list)
    for entry in roster.entries:
        files[entry.who, entry.problem.name].append(entry.program.name)
    for (who, name), own in files.items():
        if len(own) > 1:
            warn(f"{who} has {len(own)} submissions for {name}, and the best counts: {', '.join(own)}")


def _write_hand_back(folder: Path, standings: Standings, records: Sequence[Record], language: str) -> None:
    contest = standings.contest
    own = defaultdict(list)
    for record in records:
        own[record.who].append(record)
    pages = {
        file: handback_page(who, own[who], contest.tasks, title=contest.name, language=language).encode()
        for who, file in page_names(team.id for team in contest.teams).items()
    }
    write_pages(folder, pages)


def _findings_json(
    roster: Roster,
    changed: Sequence[Change],
    errors: Sequence[tuple[Record, str]],
    pairs: Sequence[SimilarPair] | None,
) -> dict[str, object]:
    return {
        "changes": msgspec.to_builtins(changed),
        "unplaced": msgspec.to_builtins(roster.unplaced),
        "errors": [
            {"student": record.who, "problem": record.problem, "file": record.program, "message": cause}
            for record, cause in errors
        ],
        "similar": pairs
        and [
            {
                "problem": pair.problem,
                "students": [pair.left.who, pair.right.who],
                "files": [pair.left.file, pair.right.file],
                "similarity": pair.similarity,
            }
            for pair in pairs
        ],
    }


def _print_findings(
    roster: Roster,
    changed: Sequence[Change],
    errors: Sequence[tuple[Record, str]],
    pairs: Sequence[SimilarPair] | None,
) -> None:
    def score(value: float | None) -> str:
        return "none" if value is None else str(value)

    _section(
        "Scores that changed",
        [
            [each.student, each.problem, f"{score(each.before)} → {score(each.after)}", each.reason]
            for each in changed
        ],
    )
    if pairs is not None:
        rows = [[f"{pair.similarity:.0%}", pair.problem, pair.left.who, pair.right.who] for pair in pairs]
        _section("Similar sources (see similarity.html)", rows[:_PAIRS_SHOWN])
        if len(rows) > _PAIRS_SHOWN:
            echo(f"  and {len(rows) - _PAIRS_SHOWN} more")
        elif not rows:
            echo("\nNo two sources are similar.")
    _section("Files that could not be placed", [[each.file, each.reason] for each in roster.unplaced])
    students = defaultdict(list)
    for record, cause in errors:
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
