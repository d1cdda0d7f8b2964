"""The static site: a scoreboard, and a page for every problem and submission."""

import re
from collections import defaultdict
from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from functools import cache, partial
from hashlib import sha256
from pathlib import Path

from judge.classroom.rules import Grade
from judge.classroom.similarity import SimilarPair
from judge.model import Frozen, Problem, read_content
from judge.records.store import Record
from judge.reports.environment import ASSETS, STATIC, render
from judge.reports.folder import Page, write_pages
from judge.reports.messages import translate_result
from judge.reports.statements.view import Picture, statement_view
from judge.reports.statistics import Attempt, problem_statistics
from judge.reports.translation import LANGUAGES
from judge.standings.model import Standings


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
    by_id = {record.id: record for record in records}
    names = {team.id: team.name for team in standings.contest.teams}
    titles = {
        task.id: problems[task.id].title(language) if task.id in problems else task.title or task.label
        for task in standings.contest.tasks
    }

    def draw(path: str, template: str, own_language: str = "", **context: object) -> bytes:
        links = Links(path, by_id, has_similarity=similar is not None)
        context.update(links=links, asset_url=links.asset, standings=standings, names=names, titles=titles)
        return render(template, own_language if own_language in LANGUAGES else language, **context).encode()

    def draw_submission(path: str, outline: Record, siblings: list[Record]) -> bytes:
        record = whole(outline)
        result = translate_result(record.result, language, problems.get(record.problem))
        return draw(path, "submission.html", record=record, result=result, siblings=siblings)

    pages: dict[str, Page] = {f"assets/{name}": (STATIC / name).read_bytes() for name in ASSETS}
    newest_first = sorted(by_id.values(), key=lambda each: (each.when, each.id), reverse=True)
    by_cell: dict[tuple[str, str], list[Record]] = defaultdict(list)
    for record in newest_first:
        path, siblings = f"submission/{record.id}.html", by_cell[record.who, record.problem]
        siblings.append(record)  # the list is complete by the time that the page is drawn
        pages[path] = partial(draw_submission, path, record, siblings)
    pages["submissions.html"] = draw("submissions.html", "submissions.html", records=newest_first)
    for task in standings.contest.tasks:
        stats = problem_statistics(
            Attempt(record.id, names.get(record.who, record.who), record.result)
            for record in by_id.values()
            if record.problem == task.id and not record.changed_rules
        )
        draw_problem = partial(draw, task=task, stats=stats)
        pages.update(_problem_pages(task.id, problems.get(task.id), language, picture, draw_problem))
    if similar is not None:
        pages["similarity.html"] = draw("similarity.html", "similarity.html", pairs=similar)
    pages["index.html"] = draw("index.html", "scoreboard.html", unplaced=unplaced, grades=grades)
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


class Links(Frozen):
    """The addresses of the site's pages, as seen from one of them."""

    here: str
    record_ids: Container[str]
    has_similarity: bool

    def to(self, path: str) -> str:
        return "../" * self.here.count("/") + path

    def asset(self, name: str) -> str:
        return self.to(f"assets/{name}")

    def problem(self, task_id: str) -> str:
        return self.to(_problem_path(task_id))

    def submission(self, record_id: str) -> str | None:
        return self.to(f"submission/{record_id}.html") if record_id in self.record_ids else None


def _problem_pages(
    task_id: str, problem: Problem | None, language: str, picture: Picture | None, draw: Callable[..., bytes]
) -> Iterator[tuple[str, bytes]]:
    """A page for each language of the statement, and the statements that are PDF files."""
    if problem is None:
        yield _problem_path(task_id), draw(_problem_path(task_id), "problem.html", problem=None)
        return
    first = problem.statement(language)
    main = first.language if first else language
    languages = [each.language for each in problem.statements] or [main]
    versions = {each: _problem_path(task_id, None if each == main else each) for each in languages}
    picture = _remembering(picture, problem) if picture else None
    for each, path in versions.items():
        view, pdf_path = statement_view(problem, each, picture), _problem_path(task_id, each, "pdf")
        if view.is_pdf and (statement := problem.statement(each)):
            yield pdf_path, read_content(statement.content)
        context = {"problem": problem, "view": view, "versions": versions, "pdf_path": pdf_path}
        yield path, draw(path, "problem.html", "" if each == main else each, **context)


def _remembering(picture: Picture, problem: Problem) -> Picture:
    """Draws each sample of the problem only once, however many languages its statement has."""
    drawn = cache(partial(picture, problem))
    return lambda _problem, *files: drawn(*files)
