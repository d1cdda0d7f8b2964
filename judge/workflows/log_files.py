"""The files that a log names in place of verdicts."""

from collections.abc import Mapping
from pathlib import Path

from msgspec.structs import replace

from judge.config import Config
from judge.errors import PackageError, UsageError
from judge.naming import fold
from judge.packages.catalogue import Catalogue
from judge.records.batch import Entry, read_entry
from judge.records.results import judged_submission
from judge.records.store import Record
from judge.standings.logs.log import Log, refuse


def log_entries(source: Path, log: Log, catalogue: Catalogue, config: Config) -> dict[str, Entry]:
    """By submission id. Raises UsageError with every row that cannot be judged."""
    entries, faults = {}, []
    for submission in log.submissions:
        if submission.id in log.files:
            line, file = log.files[submission.id]
            try:
                name = catalogue.match(submission.task) or submission.task
                path = _locate(source.parent, file)
                entries[submission.id] = read_entry(submission.team, catalogue, name, path, file, config)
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


def with_results(log: Log, entries: Mapping[str, Entry], records: Mapping[str, Record]) -> Log:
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
