"""Ranks a contest from its log or event feed, for `judge scoreboard`."""

from collections.abc import Mapping
from datetime import datetime
from pathlib import Path

from msgspec.structs import replace

from judge.atomic_write import write_atomically
from judge.config import Config
from judge.errors import PackageError, UsageError
from judge.model import Frozen
from judge.naming import fold, storable
from judge.overwriting import check_page, real_path
from judge.packages.catalogue import Catalogue
from judge.records.batch import Batch, Entry, entry_for, judge_error, read_work
from judge.records.results import judged_submission
from judge.records.store import Record
from judge.standings.logs.detect import read_source
from judge.standings.logs.log import Log, refuse
from judge.standings.model import Rules, Standings
from judge.standings.ranking import is_in_time, rank
from judge.workflows.session import Session


class ScoreboardRequest(Frozen, kw_only=True):
    source: Path
    html: Path | None = None
    frozen: bool = False
    start: datetime | None = None
    language: str = "en"
    problems: Path | None = None
    # Each of these, where it is given, replaces what the source says.
    title: str | None = None
    rules: Rules | None = None
    penalty_min: int | None = None
    duration_ms: int | None = None
    freeze_ms: int | None = None


def build_scoreboard(session: Session, request: ScoreboardRequest) -> tuple[Standings, bool]:
    """Returns the standings, and whether every file that the log names was judged without a judge error."""
    source = request.source
    check_page(request.html, source)
    log = read_source(source, request.start)
    session.warn(*log.warnings)
    settings = {key: getattr(request, key) for key in ("rules", "penalty_min", "duration_ms", "freeze_ms")}
    settings["name"] = request.title and storable(request.title)
    contest = replace(log.contest, **{key: value for key, value in settings.items() if value is not None})
    if request.frozen and contest.freeze_ms is None:
        raise UsageError(
            f"{source}: it does not say when the board freezes; give that, as in --freeze-at 4:00:00"
        )
    in_time = [each for each in log.submissions if is_in_time(contest, each)]
    if outside := len(log.submissions) - len(in_time):
        session.warn(f"submissions left out for being before the start or after the end: {outside}")
    log, all_judged = replace(log, contest=contest, submissions=in_time), True
    if log.files:
        log, all_judged = _judge_files(session, source, log, request.problems)
    standings = rank(log.contest, log.submissions, frozen=request.frozen or _was_saved_frozen(log))
    if request.html:
        from judge.reports.pages import standings_page

        write_atomically(
            real_path(request.html), standings_page(standings, language=request.language).encode()
        )
    return standings, all_judged


def _was_saved_frozen(log: Log) -> bool:
    """Whether the source hides every verdict from the freeze on, as a public feed does."""
    freeze_ms = log.contest.freeze_ms
    late = [each for each in log.submissions if freeze_ms is not None and (each.time_ms or 0) >= freeze_ms]
    return bool(late) and all(each.verdict is None for each in late)


def _judge_files(session: Session, source: Path, log: Log, problems: Path | None) -> tuple[Log, bool]:
    """Judges the files that a log names in place of verdicts."""
    entries = _entries(source, log, Catalogue(session.config, problems), session.config)
    for name, problem in {each.problem.name: each.problem for each in entries.values()}.items():
        for warning in problem.warnings:
            session.warn(f"{name}: {warning}")
    batch = Batch(session.isolated_judge(), list(entries.values()), pictures=False)
    session.run_batch(batch)
    records = dict(zip(entries, batch.records, strict=True))
    errors = {id: cause for id, record in records.items() if (cause := judge_error(record))}
    for id, cause in errors.items():
        line, _file = log.files[id]
        session.warn(f"{source}:{line}: {cause}")
    return _with_results(log, entries, records), not errors


def _entries(source: Path, log: Log, catalogue: Catalogue, config: Config) -> dict[str, Entry]:
    """The files to judge, by submission id. Raises UsageError with every row that cannot be judged."""
    entries, faults = {}, []
    for submission in log.submissions:
        if submission.id in log.files:
            line, file = log.files[submission.id]
            try:
                name = catalogue.match(submission.task) or submission.task
                catalogue.load(name)  # an unknown problem is reported before a missing file
                program = read_work(_locate(source.parent, file), file)
                entries[submission.id] = entry_for(submission.team, catalogue, name, program, config)
            except PackageError:
                raise
            except (UsageError, ValueError) as error:
                faults.append(f"{source}:{line}: {error}")
    refuse(faults)
    return entries


def _locate(folder: Path, file: str) -> Path:
    """Also finds a path that was typed on Windows or macOS, which ignore letter case."""
    path = folder
    for part in Path(file.replace("\\", "/")).parts:
        exact = path / part
        alike = [] if exact.exists() else [each for each in path.glob("*") if fold(each.name) == fold(part)]
        path = alike[0] if len(alike) == 1 else exact
    return path


def _with_results(log: Log, entries: Mapping[str, Entry], records: Mapping[str, Record]) -> Log:
    """`entries` and `records` are by submission id."""
    problems = {each.task: entries[each.id].problem for each in log.submissions if each.id in entries}
    tasks = tuple(
        replace(task, title=problem.title(), max_score=problem.root.max_score)
        if (problem := problems.get(task.id))
        else task
        for task in log.contest.tasks
    )
    submissions = [
        judged_submission(each.id, each.team, each.task, each.time_ms, records[each.id].result)
        if each.id in records
        else each
        for each in log.submissions
    ]
    return replace(log, contest=replace(log.contest, tasks=tasks), submissions=submissions, files={})
