"""Typesets a contest's statements or editorials, for `judge booklet`."""

from collections.abc import Sequence
from pathlib import Path

from babel.dates import format_date
from msgspec.structs import replace

from judge.atomic_write import write_atomically
from judge.booklet import Chapter, Cover, Typesetter, make_pdf
from judge.contest_file import ContestFile, is_contest
from judge.errors import UsageError
from judge.model import Markup, Problem, read_content
from judge.overwriting import Receipt, real_path, refuse_overwrite
from judge.reports.translation import Translator
from judge.unit_tests.caution import isolated_loading
from judge.workflows.read_contest import read_contest
from judge.workflows.session import Session


@isolated_loading()
def make_booklet(session: Session, name: str, out: Path, language: str, *, editorials: bool) -> list[Chapter]:
    """`name` is that of a contest or of one problem. Returns what was printed."""
    typesetter, receipt = Typesetter(), Receipt(out)
    if out.suffix.lower() != ".pdf":
        raise UsageError(f"{out}: the booklet is a PDF, so give --out a name such as booklet.pdf")
    contest = read_contest(session, Path(name)) if is_contest(Path(name)) else None
    listed = contest.labelled() if contest else []
    chapters = [
        Chapter(each.label, session.load(each.path).with_listed_limit(each.time_s)) for each in listed
    ]
    chapters = chapters or [Chapter("", session.load(name))]
    refuse_overwrite("--out", [out], receipt.covers, chapters)
    if editorials:
        chapters = _editorials(session, chapters)
    else:
        chapters = [replace(each, problem=ready_to_print(session, each.problem)) for each in chapters]
    for problem in (each.problem for each in chapters):
        if (text := problem.statement(language)) is None:
            session.warn(f"{problem.name} has no statement")
        elif text.language != language:
            session.warn(f"{problem.name} is printed in '{text.language}', as it has no text in '{language}'")
    cover = cover_of(contest, language, editorials=editorials) if contest else None
    write_atomically(real_path(out), typeset(session, typesetter, cover, chapters, language))
    receipt.add([out])
    return chapters


def ready_to_print(session: Session, problem: Problem) -> Problem:
    """The problem with the samples' outputs and the time limit that only its programs can supply."""
    if problem.unanswered_samples():
        session.update("Answering the samples (first use only)")
        problem = session.judge.with_sample_outputs(problem)
    if problem.time_rule:
        time_s = session.judge.limits(problem, "", listen=session.listen).time_s
        session.warn(f"{problem.name} states no time limit, so it gets {time_s:g} s, as measured here")
        problem = replace(problem, limits=replace(problem.limits, time_s=time_s), time_rule=None)
    return problem


def cover_of(contest: ContestFile, language: str, *, editorials: bool = False) -> Cover:
    translator, start = Translator(language), contest.settings.start
    lines = [translator.gettext("Editorials") if editorials else translator.gettext("Problems")]
    lines += [format_date(start.date(), "long", translator.language())] if start else []
    return Cover(contest.settings.name, tuple(lines))


def typeset(
    session: Session, typesetter: Typesetter, cover: Cover | None, chapters: Sequence[Chapter], language: str
) -> bytes:
    draws = any(each.problem.visualiser and each.problem.samples for each in chapters)
    session.update("Typesetting")
    return make_pdf(
        typesetter, cover, chapters, language, session.warn, session.judge.picture if draws else None
    )


def statement_pdfs(
    session: Session, typesetter: Typesetter, chapter: Chapter, first: str
) -> dict[str, bytes]:
    """One PDF for each language of the statement, starting with the one nearest to `first`."""
    problem, pdfs = chapter.problem, {}
    for statement in filter(None, (problem.statement(first), *problem.statements)):
        if statement.language in pdfs:
            continue
        own = (
            each
            for each in problem.statements
            if (each.language, each.markup) == (statement.language, Markup.PDF)
        )
        if ready := next(own, None):
            pdfs[statement.language] = read_content(ready.content)
        else:
            pdfs[statement.language] = typeset(session, typesetter, None, [chapter], statement.language)
    return pdfs


def _editorials(session: Session, chapters: list[Chapter]) -> list[Chapter]:
    if not any(each.problem.editorials for each in chapters):
        raise UsageError("no problem has an editorial; write editorial.en.md beside each statement")
    for problem in (each.problem for each in chapters if not each.problem.editorials):
        session.warn(f"{problem.name} is left out, as it has no editorial")
    return [
        Chapter(each.label, replace(each.problem, statements=editorials, samples=()), shows_limits=False)
        for each in chapters
        if (editorials := each.problem.editorials)
    ]
