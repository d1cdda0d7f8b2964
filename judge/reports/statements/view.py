"""Prepares a statement and its samples for the `statement` macro of the templates."""

from collections.abc import Callable

import markupsafe

from judge.model import Frozen, Markup, Problem, read_content
from judge.reports.images import PackageImages
from judge.reports.messages import translate_picture
from judge.reports.statements.layout import ShownSample, lay_out

# The type of `Judge.picture`, which draws an input, an output and an answer with the problem's visualiser.
Picture = Callable[[Problem, bytes, bytes, bytes], str | None]


class StatementPart(Frozen):
    """Either sanitised HTML, or a sample with the untrusted SVG that draws it."""

    html: markupsafe.Markup | None = None
    sample: ShownSample | None = None
    picture: str | None = None


class StatementView(Frozen):
    language: str  # of the statement that was found
    parts: tuple[StatementPart, ...]
    is_missing: bool
    is_pdf: bool  # then the page links to the file, and `parts` holds only the samples


def statement_view(
    problem: Problem, language: str = "en", picture: Picture | None = None, *, shows_pdf_figures: bool = False
) -> StatementView:
    """Parses the statement and runs the visualiser, so a server should keep the result."""
    statement = problem.statement(language)
    images = PackageImages(
        statement.folder if statement else None, problem.folder, with_pdf=shows_pdf_figures
    )
    parts = tuple(
        StatementPart(html=markupsafe.Markup(part))
        if isinstance(part, str)
        else StatementPart(sample=part, picture=_draw(problem, part, picture, language))
        for part in lay_out(problem, statement, images.embed)
    )
    if statement is None:
        return StatementView(language, parts, is_missing=True, is_pdf=False)
    return StatementView(statement.language, parts, is_missing=False, is_pdf=statement.markup is Markup.PDF)


def _draw(problem: Problem, shown: ShownSample, picture: Picture | None, language: str) -> str | None:
    sample = problem.samples[shown.number - 1]
    if picture is None or problem.visualiser is None or sample.output is None or shown.interaction:
        return None
    output = read_content(sample.output)
    svg = picture(problem, read_content(sample.input or b""), output, output)
    return svg and translate_picture(svg, language, problem)
