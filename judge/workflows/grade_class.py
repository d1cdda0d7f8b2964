"""Judges a class and writes its scoreboard and grades, for `judge grade`."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from judge.classroom.gradebook import Change, changes, class_marks, grades_csv
from judge.classroom.old_roster import Roster, Unplaced
from judge.classroom.readers.folders import LAYOUTS, read_folders
from judge.classroom.similarity import SimilarPair, similar_pairs
from judge.classroom.workspace import Workspace, page_names
from judge.model import Frozen
from judge.naming import storable, tidy
from judge.packages.catalogue import Catalogue
from judge.records.batch import Batch, judge_error
from judge.records.results import rank_untimed
from judge.records.store import Record
from judge.reports.folder import check_folder, write_pages
from judge.reports.pages import handback_page
from judge.reports.site import write_site
from judge.standings.logs.log import refuse
from judge.standings.model import Standings
from judge.workflows.session import Session


class GradeRequest(Frozen, kw_only=True):
    folder: Path  # or a zip
    out: Path
    problems: Path | None = None
    hand_back: bool = False
    similarity: bool = False
    again: bool = False
    title: str | None = None
    language: str = "en"


class Graded(Frozen, kw_only=True):
    standings: Standings
    judged: int
    reused: int  # results of the last grading that still hold
    changes: list[Change] | None  # None: this is the first grading
    unplaced: Sequence[Unplaced]
    errors: list[tuple[Record, str]]  # each judge error, with its cause
    similar: Sequence[SimilarPair] | None  # None: sources were not compared
    written: list[Path]
    # Call this once the changes have been shown. The next grading is then compared with this one.
    finish: Callable[[], None]


def grade_class(session: Session, request: GradeRequest) -> Graded:
    folder, out, language = request.folder, request.out, request.language
    check_folder(out)
    workspace = Workspace(out)
    roster = read_folders(folder, Catalogue(session.config, request.problems), session.config, out=out)
    if not roster.entries:
        advice = (
            f"Name files {LAYOUTS}, after a problem in `judge list` or in the folder given as --problems."
        )
        unplaced = (f"  {each.file}: {each.reason}" for each in roster.unplaced)
        refuse([f"{folder}: there is nothing to judge. {advice}", *unplaced])
    for warning in (*workspace.warnings, *roster.warnings()):
        session.warn(warning)
    # Pages left from an earlier grading would hand back the wrong scores, so they are always rewritten.
    hand_back = request.hand_back or workspace.hand_back_folder.is_dir()
    if hand_back:
        check_folder(workspace.hand_back_folder, page_names(roster.students).values())

    judge = session.isolated_judge()
    batch = Batch(judge, roster.entries, () if request.again else workspace.records)
    session.run_batch(batch, workspace.keep)
    records = batch.records
    title = tidy(storable(request.title or (folder.resolve().name if folder.is_dir() else folder.stem)))
    standings = rank_untimed(title, roster.problems(), roster.students, records, language)
    workspace.write_results(standings, grades_csv(standings, roster.unplaced))
    similar = similar_pairs(records) if request.similarity else None
    index = write_site(
        out,
        standings,
        records,
        {problem.name: session.with_sample_outputs(problem) for problem in roster.problems()},
        language=language,
        picture=judge.picture,
        similar=similar,
        unplaced=[(each.file, each.reason) for each in roster.unplaced],
    )
    written = [index, workspace.grades_path, workspace.standings_path]
    if hand_back:
        write_pages(workspace.hand_back_folder, _hand_back_pages(roster, standings, records, language))
        written.append(workspace.hand_back_folder)
    marks = class_marks(standings, records)
    return Graded(
        standings=standings,
        judged=batch.waiting,
        reused=batch.reused,
        changes=None if workspace.marks is None else changes(workspace.marks, marks),
        unplaced=roster.unplaced,
        errors=[(record, cause) for record in records if (cause := judge_error(record))],
        similar=similar,
        written=written,
        finish=partial(workspace.finish, records, marks),
    )


def _hand_back_pages(
    roster: Roster, standings: Standings, records: Sequence[Record], language: str
) -> dict[str, bytes]:
    contest = standings.contest
    own = defaultdict(list)
    for record in records:
        own[record.who].append(record)
    problems = {problem.name: problem for problem in roster.problems()}
    return {
        file: handback_page(
            who, own[who], contest.tasks, title=contest.name, language=language, problems=problems
        ).encode()
        for who, file in page_names(roster.students).items()
    }
