"""Pages that are one file each, with their styles, script and pictures inside."""

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction

from msgspec.structs import replace

from judge.model import Problem, SubmissionResult, Verdict
from judge.records.store import Record
from judge.reports.environment import render
from judge.reports.messages import translate_result
from judge.reports.secrecy import without_secrets
from judge.standings.model import Standings, Task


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
    return render("scoreboard.html", language, standings=standings, links=None, unplaced=())


def handback_page(
    name: str,
    records: Iterable[Record],
    tasks: Sequence[Task],
    *,
    title: str = "",
    language: str = "en",
    problems: Mapping[str, Problem] = {},
) -> str:
    """One student's best work on each task, with no secret test.

    `records` are that student's alone. `problems`, by task id, supply the translations of their messages.
    """
    best = {
        record.problem: replace(
            record,
            result=translate_result(without_secrets(record.result), language, problems.get(record.problem)),
        )
        for record in sorted(records, key=_merit)
    }
    work = [(task, best.get(task.id)) for task in tasks]
    is_unknown = any(record.result.verdict is Verdict.JE for record in best.values())
    total = sum((record.result.score for _, record in work if record), Fraction(0))
    maxima = [task.max_score for task in tasks if task.max_score is not None]
    return render(
        "handback.html",
        language,
        name=name,
        title=title,
        work=work,
        total=None if is_unknown else total,
        max_total=sum(maxima) if len(maxima) == len(tasks) else None,
    )


def _merit(record: Record) -> tuple[bool, bool, Fraction]:
    """Orders a student's submissions. A judge error beats a partial score, as it might hide a better one."""
    result = record.result
    is_full = result.verdict is Verdict.AC and result.score == result.max_score
    return is_full, result.verdict is Verdict.JE, result.score
