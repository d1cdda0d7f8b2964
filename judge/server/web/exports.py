"""A contest's results as files."""

import tempfile
import zipfile
from collections import defaultdict
from pathlib import Path
from typing import IO

from django.db.models import F

from judge import spreadsheet
from judge.model import round_score
from judge.records.store import Record
from judge.reports.site import write_site
from judge.server.access.rules import is_scored
from judge.server.models import Contest, Judgement, SourceFile
from judge.server.problems.editing import package_of
from judge.server.standings import scored_tasks, team_lookup
from judge.server.web.statements import with_sample_outputs
from judge.standings.model import Rules, Standings


def results_csv(standings: Standings) -> bytes:
    parts = ("minute", "tries") if standings.contest.rules is Rules.ICPC else ("score", "tries")
    columns = [f"{task.label} {part}" for task in standings.contest.tasks for part in parts]
    rows: list[list[object]] = [
        ["rank", "team", "name", "affiliation", "solved", "penalty", "score", "pending", *columns]
    ]
    for row in standings.rows:
        names = row.team.id, row.team.name, row.team.affiliation
        totals = row.solved, row.penalty_min, round_score(row.score), sum(cell.pending for cell in row.cells)
        cells = [
            value
            for cell in row.cells
            for value in (cell.minute if "minute" in parts else round_score(cell.score), cell.attempts)
        ]
        rows.append([row.rank, *names, *totals, *cells])
    return spreadsheet.write(rows)


def write_site_zip(archive: IO[bytes], contest: Contest, standings: Standings, language: str) -> None:
    """The static site, with every scored submission's source and excerpts of the secret tests."""
    packages = {each.name: with_sample_outputs(package_of(each)) for each in scored_tasks(contest)}
    with tempfile.TemporaryDirectory(prefix="judge-export-") as name:
        folder = Path(name)
        write_site(folder, standings, _records(contest), packages, language=language)
        (folder / "results.csv").write_bytes(results_csv(standings))
        with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as zipped:
            for path in sorted(folder.rglob("[!.]*")):
                zipped.write(path, Path(contest.slug, path.relative_to(folder)))


def _records(contest: Contest) -> list[Record]:
    submissions = contest.submissions.filter(is_scored(contest), task__in=scored_tasks(contest))
    sources: dict[int, dict[str, bytes]] = defaultdict(dict)
    for file in SourceFile.objects.filter(submission__in=submissions).order_by("pk").iterator():
        sources[file.submission_id][file.name] = bytes(file.content)
    judgements = Judgement.objects.filter(submission__in=submissions, current=True)
    records = []
    named = judgements.annotate(team=F(f"submission__{team_lookup(contest)}"))
    for judgement in named.select_related("submission__task").iterator():
        each = judgement.submission
        who, problem = judgement.team, each.task.name
        if result := judgement.result:
            records.append(
                Record(
                    str(each.pk), who, each.received, problem, problem, each.name, sources[each.pk], result
                )
            )
    return records
