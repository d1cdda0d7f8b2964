"""The static site: a scoreboard, and a page for every problem and submission."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from hashlib import sha256
from pathlib import Path

from judge.classroom.rules import Grade
from judge.classroom.similarity import SimilarPair
from judge.model import Problem, read_content
from judge.records.store import Record
from judge.reports.environment import ASSETS, STATIC, render
from judge.reports.folder import Page, write_pages
from judge.reports.messages import translate_result
from judge.reports.statements.view import Picture, statement_view
from judge.reports.statistics import Attempt, problem_statistics
from judge.reports.translation import LANGUAGES
from judge.standings.model import Standings, Task


def write_site(
    out: Path,
    standings: Standings,
    records: Sequence[Record],
    problems: Mapping[str, Problem],
    *,
    language: str = "en",
    picture: Picture | None = None,
    similar: Sequence[SimilarPair] | None = None,
    unplaced: Sequence[tuple[str, str]] = (),
    grades: Mapping[str, Grade] = {},
    whole: Callable[[Record], Record] = lambda record: record,
    files: Mapping[str, Page] = {},
) -> Path:
    """Returns the index page. The site shows everything, secret tests and all sources included.

    `problems` is by task id, and may lack some. `similar` is None unless sources were compared.
    `unplaced` holds each file that was not judged, with the reason. `grades` are by team id.
    `whole` completes a record that is only an outline. `files` are written and removed along with the pages.
    """
    site = _Site(standings, records, problems, language, similar)
    pages: dict[str, Page] = {f"assets/{name}": (STATIC / name).read_bytes() for name in ASSETS}
    pages.update(site.submission_pages(whole))
    for task in standings.contest.tasks:
        pages.update(site.problem_pages(task, picture))
    if similar is not None:
        pages.update([site.page("similarity.html", "similarity.html", pairs=similar)])
    pages.update([site.page("index.html", "scoreboard.html", unplaced=unplaced, grades=grades)])
    write_pages(out, {**pages, **files})
    return out / "index.html"


def _slug(name: str) -> str:
    """A safe file name that differs for each name, even on a file system that ignores letter case."""
    if re.fullmatch(r"[a-z0-9][a-z0-9_-]{0,63}", name):
        return name
    digest = sha256(name.encode(errors="surrogatepass")).hexdigest()[:10]
    return f"{re.sub(r'[^a-z0-9]+', '-', name.lower())[:40]}~{digest}"


def _problem_path(task_id: str, language: str | None = None, suffix: str = "html") -> str:
    """Without `language`, this is the problem's main page, to which other pages link."""
    return f"problem/{_slug(task_id)}{f'.{_slug(language)}' if language else ''}.{suffix}"


class Links:
    """The addresses of the site's pages, as seen from one of them."""

    def __init__(self, here: str, records: Mapping[str, Record], has_similarity: bool) -> None:
        self.here = here
        self.has_similarity = has_similarity
        self._records = records

    def to(self, path: str) -> str:
        return "../" * self.here.count("/") + path

    def asset(self, name: str) -> str:
        return self.to(f"assets/{name}")

    def problem(self, task_id: str) -> str:
        return self.to(_problem_path(task_id))

    def submission(self, record_id: str) -> str | None:
        return self.to(f"submission/{record_id}.html") if record_id in self._records else None


class _Site:
    def __init__(
        self,
        standings: Standings,
        records: Sequence[Record],
        problems: Mapping[str, Problem],
        language: str,
        similar: Sequence[SimilarPair] | None,
    ) -> None:
        self._standings = standings
        self._records = {record.id: record for record in records}
        self._problems = problems
        self._language = language
        self._has_similarity = similar is not None
        self._names = {team.id: team.name for team in standings.contest.teams}
        self._titles = {
            task.id: problems[task.id].title(language) if task.id in problems else task.title or task.label
            for task in standings.contest.tasks
        }

    def page(
        self, path: str, template: str, language: str | None = None, **context: object
    ) -> tuple[str, bytes]:
        links = Links(path, self._records, self._has_similarity)
        html = render(
            template,
            language if language in LANGUAGES else self._language,
            links=links,
            asset_url=links.asset,
            standings=self._standings,
            names=self._names,
            titles=self._titles,
            **context,
        )
        return path, html.encode()

    def submission_pages(self, whole: Callable[[Record], Record]) -> Iterator[tuple[str, Page]]:
        newest_first = sorted(self._records.values(), key=lambda each: (each.when, each.id), reverse=True)
        by_cell: dict[tuple[str, str], list[Record]] = {}
        for record in newest_first:
            by_cell.setdefault((record.who, record.problem), []).append(record)

        def draw(path: str, outline: Record) -> bytes:
            record = whole(outline)
            siblings = by_cell[record.who, record.problem]
            result = translate_result(record.result, self._language, self._problems.get(record.problem))
            return self.page(path, "submission.html", record=record, result=result, siblings=siblings)[1]

        for record in newest_first:
            path = f"submission/{record.id}.html"
            yield path, partial(draw, path, record)
        yield self.page("submissions.html", "submissions.html", records=newest_first)

    def problem_pages(self, task: Task, picture: Picture | None) -> Iterator[tuple[str, bytes]]:
        statistics = problem_statistics(
            Attempt(record.id, self._names.get(record.who, record.who), record.result)
            for record in self._records.values()
            if record.problem == task.id and not record.changed_rules
        )
        problem = self._problems.get(task.id)
        if problem is None:
            yield self.page(_problem_path(task.id), "problem.html", task=task, problem=None, stats=statistics)
            return
        first = problem.statement(self._language)
        main = first.language if first else self._language
        languages = dict.fromkeys(each.language for each in problem.statements) or {main: None}
        versions = {each: _problem_path(task.id, None if each == main else each) for each in languages}
        picture = _remembering(picture) if picture else None
        for language, path in versions.items():
            view = statement_view(problem, language, picture)
            pdf_path = _problem_path(task.id, language, "pdf")
            if view.is_pdf and (statement := problem.statement(language)):
                yield pdf_path, read_content(statement.content)
            yield self.page(
                path,
                "problem.html",
                None if language == main else language,
                task=task,
                problem=problem,
                stats=statistics,
                view=view,
                versions=versions,
                pdf_path=pdf_path,
            )


def _remembering(picture: Picture) -> Picture:
    """Draws each sample of one problem only once, however many languages its statement has."""
    drawn: dict[tuple[bytes, bytes, bytes], str | None] = {}

    def draw(problem: Problem, input: bytes, output: bytes, answer: bytes) -> str | None:
        if (key := (input, output, answer)) not in drawn:
            drawn[key] = picture(problem, *key)
        return drawn[key]

    return draw
