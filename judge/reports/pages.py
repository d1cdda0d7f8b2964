"""Pages that are one file each, with their styles, script and pictures inside."""

from collections.abc import Container, Iterable, Mapping, Sequence

from msgspec.structs import replace

from judge.classroom.rules import Grade
from judge.model import Problem, SubmissionResult, Visibility
from judge.records.store import Record
from judge.reports.environment import render
from judge.reports.messages import translate_result
from judge.reports.secrecy import without_secrets
from judge.standings.model import Standings


def run_page(
    problem: Problem,
    result: SubmissionResult,
    sources: Mapping[str, bytes],
    *,
    author: str = "",
    language: str = "en",
    cause: str = "",
) -> str:
    """One submission in full, secret tests included. `cause` is what the sanitizers found."""
    title, result = problem.title(language), translate_result(result, language, problem)
    return render(
        "run.html", language, title=title, author=author, result=result, sources=sources, cause=cause
    )


def standings_page(standings: Standings, *, language: str = "en") -> str:
    return render("scoreboard.html", language, standings=standings, links=None, unplaced=(), grades={})


def handback_page(
    name: str,
    grade: Grade,
    records: Iterable[Record],
    *,
    title: str = "",
    language: str = "en",
    problems: Mapping[str, Problem] = {},
    unplaced: Sequence[tuple[str, str]] = (),
    released: Container[Visibility] = (),
) -> str:
    """One student's grade and the work that counts for it, with no secret test.

    `records` has at most one for each problem. `unplaced` holds the student's files that were not judged,
    each with the reason. Unit tests whose visibility is in `released` are shown in full.
    """
    public = {
        record.problem: replace(
            record,
            result=translate_result(
                without_secrets(record.result, released), language, problems.get(record.problem)
            ),
        )
        for record in records
    }
    titles = {name: problem.title(language) for name, problem in problems.items()}
    work = [(part, titles.get(part.problem, part.problem), public.get(part.problem)) for part in grade.parts]
    return render(
        "handback.html", language, name=name, title=title, work=work, grade=grade, unplaced=unplaced
    )
