"""A contest's results as files."""

import tempfile
import zipfile
from pathlib import Path
from typing import IO

from django.db.models import F
from msgspec.structs import replace

from judge import spreadsheet
from judge.model import round_score
from judge.records.store import Record, outline_of
from judge.reports.site import write_site
from judge.server.access.rules import is_scored
from judge.server.models import Contest, Judgement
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
        write_site(folder, standings, _outlines(contest), packages, language=language, whole=_whole)
        (folder / "results.csv").write_bytes(results_csv(standings))
        with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as zipped:
            for path in sorted(folder.rglob("[!.]*")):
                zipped.write(path, Path(contest.slug, path.relative_to(folder)))


def _outlines(contest: Contest) -> list[Record]:
    submissions = contest.submissions.filter(is_scored(contest), task__in=scored_tasks(contest))
    judgements = Judgement.objects.filter(submission__in=submissions, current=True)
    outlines = []
    named = judgements.annotate(team=F(f"submission__{team_lookup(contest)}"))
    for judgement in named.select_related("submission__task").iterator(chunk_size=100):
        each = judgement.submission
        who, problem = judgement.team, each.task.name
        if result := judgement.result:
            record = Record(str(each.pk), who, each.received, problem, problem, each.name, {}, result)
            outlines.append(outline_of(record))
    return outlines


def _whole(outline: Record) -> Record:
    """Read only while its page is written, so that one submission at a time is in memory."""
    judgement = Judgement.objects.select_related("submission").get(submission=int(outline.id), current=True)
    return replace(outline, sources=judgement.submission.sources(), result=judgement.result or outline.result)
