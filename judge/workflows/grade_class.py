"""Judges a class and writes its scoreboard and grades, for `judge grade`."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from msgspec.structs import replace

from judge.classroom import gradebook
from judge.classroom.assignment import Assignment
from judge.classroom.collecting import ClassWork, listed
from judge.classroom.download import Context, Platform, Unplaced
from judge.classroom.people import Person
from judge.classroom.readers import read_download
from judge.classroom.readers.folders import LAYOUTS
from judge.classroom.readers.moodle import write_feedback_zip
from judge.classroom.roster import MAX_BYTES, Column, Roster
from judge.classroom.rules import Attempt, Grade, awaits_deadline, grade_student
from judge.classroom.similarity import SimilarPair, similar_pairs
from judge.classroom.workspace import Memory, Workspace, page_names
from judge.errors import UsageError, describe_error
from judge.model import Frozen, Verdict, Visibility
from judge.overwriting import refuse_overwrite
from judge.packages.catalogue import Catalogue
from judge.records.batch import Batch, judge_error
from judge.records.store import Record
from judge.reports.folder import Page, check_folder, has_page, write_pages
from judge.reports.pages import handback_page
from judge.reports.site import write_site
from judge.standings.logs.log import refuse
from judge.standings.model import Standings, Task
from judge.workflows.session import Session
from judge.yamlfile import YamlFile

_FEEDBACK = "feedback.zip"
_SIMILARITY = "similarity.html"


class GradeRequest(Frozen, kw_only=True):
    folder: Path  # or a zip
    out: Path
    problems: Path | None = None
    assignment: Path | None = None
    platform: str | None = None
    hand_back: bool = False
    similarity: bool = False
    again: bool = False
    language: str = "en"
    # Each of these, where it is given, replaces what the assignment file says.
    chosen: Sequence[str] = ()
    roster: str | None = None
    column: str | None = None
    due: str | None = None
    late_penalty: str | None = None
    encoding: str | None = None
    title: str | None = None


class Graded(Frozen, kw_only=True):
    platform: Platform | None
    standings: Standings
    grades: Mapping[str, Grade]  # this and `names` are by student's id
    names: Mapping[str, str]
    column: Column | None  # the one that was filled in the upload file
    judged: int
    reused: int  # results of the last grading that still hold
    changes: list[gradebook.Change] | None  # None: this is the first grading
    unplaced: Sequence[Unplaced]
    errors: list[tuple[Record, str]]  # each judge error, with its cause
    similar: Sequence[SimilarPair] | None  # None: sources were not compared
    written: list[Path]
    # Call this once the changes have been shown. The next grading is then compared with this one.
    finish: Callable[[], None]


def grade_class(session: Session, request: GradeRequest) -> Graded:
    out = request.out
    check_folder(out)
    workspace = Workspace(out)
    workspace.require_apart_from(request.folder, session.config)
    scratch = Path(session.enter_context(TemporaryDirectory(prefix="judge-class-"))).resolve()
    work = _collect(session, request, scratch)
    roster, column = work.roster, work.column
    upload = f"upload{Path(roster.name).suffix}" if roster else ""
    if roster:  # it may be a result of the last grading
        replaced = workspace.grades_path, out / upload
        refuse_overwrite("--out", replaced, is_own=lambda _: True, reads=Path(roster.name))
    participants = work.by_platform_id() if work.platform_id == "moodle" else {}
    is_wanted = {upload: roster, _FEEDBACK: participants, _SIMILARITY: request.similarity}
    check_folder(out, [name for name in is_wanted if is_wanted[name]])
    # Pages left from an earlier grading would be out of date, so once they exist they are always rewritten.
    hand_back = request.hand_back or workspace.hand_back_folder.is_dir()
    compare = request.similarity or has_page(out, _SIMILARITY)
    file_names = page_names(work.names.values())
    if hand_back:
        check_folder(workspace.hand_back_folder, file_names.values())

    judge = session.isolated_judge()
    earlier = (record for record in workspace.stored_records() if not request.again)
    batch = Batch(judge, list(work.entries.values()), earlier, outlines=True)
    options = _options_given(request)
    session.warn(*workspace.warnings, *work.warnings(), *_forgotten(workspace.last, options))
    session.run_batch(batch, workspace.keep)
    results = _Results(work, dict(zip(work.entries, batch.records, strict=True)), workspace, request.language)
    grades, standings = results.grades, results.standings
    workspace.write_results(gradebook.standings_json(standings, grades), results.grades_csv())

    files: dict[str, Page] = {}
    now, extended = datetime.now(UTC), {id: terms for id, terms in work.terms.items() if terms.due}
    running = {id for id, terms in extended.items() if awaits_deadline(work.policy, terms, now)}
    due = {id: grade for id, grade in grades.items() if id not in running}
    if roster and column:
        files[upload] = roster.filled(column, due)
        session.warn(*_upload_warnings(work, roster, column, due))
    if participants:
        files[_FEEDBACK] = scratch / _FEEDBACK
        feedback = (
            (id, each, results.hand_back(each)) for id, each in participants.items() if each.id in due
        )
        write_feedback_zip(scratch / _FEEDBACK, feedback)
    similar = similar_pairs(map(workspace.whole, batch.records)) if compare else None
    index = write_site(
        out,
        standings,
        batch.records,
        {name: session.with_sample_outputs(problem) for name, problem in work.problems.items()},
        language=request.language,
        picture=judge.picture,
        similar=similar,
        unplaced=[(each.file, each.reason) for each in work.unplaced],
        grades=grades,
        whole=workspace.whole,
        files=files,
    )
    written = [index, workspace.grades_path, workspace.standings_path, *(out / name for name in files)]
    if compare:
        written.append(out / _SIMILARITY)
    if hand_back:
        pages = {file_names[work.names[each.id]]: partial(results.hand_back, each) for each in work.people}
        write_pages(workspace.hand_back_folder, pages)
        written.append(workspace.hand_back_folder)
    totals = {id: gradebook.rounded(grade.score) for id, grade in grades.items()}
    memory, changes = Memory(marks=list(results.marks()), totals=totals, options=options), None
    if last := workspace.last:
        changes = gradebook.changes(last.marks, memory.marks)
        changes += gradebook.total_changes(last.totals, grades, changes)
    return Graded(
        platform=work.platform,
        standings=standings,
        grades=grades,
        names=work.names,
        column=column,
        judged=batch.waiting,
        reused=batch.reused,
        changes=changes,
        unplaced=work.unplaced,
        errors=[(record, cause) for record in batch.records if (cause := judge_error(record))],
        similar=similar,
        written=written,
        finish=partial(workspace.finish, batch.records, memory),
    )


def _collect(session: Session, request: GradeRequest, scratch: Path) -> ClassWork:
    """Reads everything, so that a slip is reported before any judging starts."""
    keys = ("roster", "column", "due", "late_penalty", "encoding", "title")
    options = {key: getattr(request, key) for key in keys} | {"problems": list(request.chosen)}
    assignment = Assignment(YamlFile(request.assignment) if request.assignment else None, options)
    catalogue = Catalogue(session.config, request.problems)
    weights = assignment.weights(partial(catalogue.choose, folder=assignment.folder("problems")))
    roster_path = assignment.folder("roster") / assignment.spec.roster if assignment.spec.roster else None
    if assignment.spec.column and not roster_path:
        raise UsageError("--column names a column of the roster, so give --roster too")
    context = Context(
        session.config,
        catalogue,
        scratch,
        problems=list(weights),
        roster=_read_roster(roster_path) if roster_path else None,
        forced=request.platform,
        skipped=list(filter(None, (request.out, request.assignment, roster_path))),
    )
    folder = request.folder
    platform, download = read_download(folder, context)
    name = folder.resolve().name if folder.is_dir() else folder.stem
    work = ClassWork(context, platform, download, assignment, weights, name)
    if work.is_empty:
        advice = (
            f"Name files {LAYOUTS}, after a problem in `judge list` or in the folder given as --problems."
        )
        if platform:
            advice = f"It is from {platform.name}. Check that --problem and --roster are this assignment's."
        unplaced = (f"  {each.file}: {each.reason}" for each in work.unplaced)
        refuse([f"{folder}: there is nothing to judge. {advice}", *unplaced])
    return work


def _read_roster(path: Path) -> Roster:
    try:
        with path.open("rb") as file:
            return Roster(file.read(MAX_BYTES + 1), str(path))
    except OSError as error:
        raise UsageError(describe_error(error)) from None


def _options_given(request: GradeRequest) -> list[str]:
    given = {
        "--assignment": request.assignment,
        "--roster": request.roster,
        "--late-penalty": request.late_penalty,
    }
    return [name for name, value in given.items() if value]


def _forgotten(last: Memory | None, options: Sequence[str]) -> Iterator[str]:
    if last and "--assignment" not in options:
        for name in (each for each in last.options if each not in options):
            yield f"the last grading had {name}, and this one does not"


def _upload_warnings(
    work: ClassWork, roster: Roster, column: Column, grades: Mapping[str, Grade]
) -> Iterator[str]:
    if roster.platform == "canvas" and any(grade.penalty for grade in grades.values()):
        yield (
            "the late penalty is already taken off these grades. If the course has a late policy in Canvas, "
            "Canvas may apply its own penalty again; use only one of the two"
        )
    if replaced := roster.replaced(column, grades):
        names = listed([work.names[person.id] for person in replaced])
        yield f"the upload file replaces grades that the roster already has, for: {names}"
    if unknown := [work.names[id] for id, each in grades.items() if each.score is None and not each.excused]:
        yield f"the upload file has no new grade for those whose score is open: {listed(unknown)}"
    if running := [name for id, name in work.names.items() if id not in grades]:
        yield f"the upload file has no new grade for those whose extension is running: {listed(running)}"


class _Results:
    """The grades that follow from the records, which are outlines, by attempt's id."""

    def __init__(
        self, work: ClassWork, records: Mapping[str, Record], workspace: Workspace, language: str
    ) -> None:
        self._work, self._records, self._whole, self._language = work, records, workspace.whole, language
        self.grades = {
            id: grade_student(
                work.policy, terms, map(self._scored, work.attempts[id]), undecided=id in work.undecided
            )
            for id, terms in work.terms.items()
        }
        tasks = [
            Task(name, name, work.problems[name].title(language), points)
            for name, points in work.policy.points.items()
        ]
        # Handing back publishes the grades, but a student with time left must not learn the tests.
        deadlines = [work.policy.due, work.policy.late.cutoff, *(terms.due for terms in work.terms.values())]
        is_over = all(deadline < datetime.now(UTC) for deadline in deadlines if deadline)
        self._released = (Visibility.AFTER_DUE_DATE, Visibility.AFTER_PUBLISHED) if is_over else ()
        judged = {id: (record.id, record.result.verdict) for id, record in records.items()}
        self.standings = gradebook.class_standings(work.title, tasks, work.people, self.grades, judged)

    def _scored(self, attempt: Attempt) -> Attempt:
        result = self._records[attempt.id].result
        score = None if result.verdict is Verdict.JE else result.score
        return replace(attempt, score=score, max_score=self._work.problems[attempt.problem].root.max_score)

    def grades_csv(self) -> bytes:
        notes = {
            id: [f"not placed: {', '.join(each.file for each in files)}"]
            for id, files in self._work.own_unplaced.items()
        }
        for id, reason in self._work.undecided.items():
            notes.setdefault(id, []).append(f"left open: {reason}")
        return gradebook.grades_csv(self.standings, self.grades, notes)

    def marks(self) -> Iterator[gradebook.Mark]:
        for id, grade in self.grades.items():
            for counted in filter(None, (part.attempt for part in grade.parts)):
                own = (each.id for each in self._work.attempts[id] if each.problem == counted.problem)
                yield gradebook.mark_of(
                    id, self._records[counted.id], [self._whole(self._records[each]) for each in own]
                )

    def hand_back(self, person: Person) -> bytes:
        grade = self.grades[person.id]
        return handback_page(
            person.name,
            grade,
            [self._whole(self._records[part.attempt.id]) for part in grade.parts if part.attempt],
            title=self._work.title,
            language=self._language,
            problems=self._work.problems,
            released=self._released,
            unplaced=[(each.file, each.reason) for each in self._work.own_unplaced.get(person.id, ())],
        ).encode()
