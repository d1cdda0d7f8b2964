"""A statement as a sequence of sanitised HTML and samples, which pages and the terminal both draw from."""

from collections.abc import Callable
from html import escape

from judge.model import MIB, Content, Frozen, Markup, Problem, Sample, Statement
from judge.reports.formatting import decoded
from judge.reports.statements.markers import MARKER, NEXT_SAMPLE
from judge.reports.statements.sanitise import is_quick_to_sanitise, sanitise

STATEMENT_LIMIT_BYTES = MIB
SAMPLE_LIMIT_BYTES = 64 << 10


class SampleText(Frozen):
    text: str
    cut: bool  # the file is longer than a statement shows


class ShownSample(Frozen):
    number: int
    judged: bool
    input: SampleText | None
    output: SampleText | None
    interaction: SampleText | None


def lay_out(
    problem: Problem, statement: Statement | None, embed: Callable[[str], str | None]
) -> list[str | ShownSample]:
    """Only the strings joined, with an element for each sample between them, make well-formed HTML."""
    html, needs_samples = _to_html(statement) if statement else ("", True)
    if not is_quick_to_sanitise(html):
        html = f"<pre>{escape(html)}</pre>"
    waiting = [_shown(number, sample) for number, sample in enumerate(problem.samples, 1)]
    parts: list[str | ShownSample] = []
    for piece in MARKER.split(sanitise(html, embed)):
        if MARKER.fullmatch(piece):
            count = 1 if piece == NEXT_SAMPLE else len(waiting)
            parts += waiting[:count]
            del waiting[:count]
        elif piece.strip():
            parts.append(piece)
    return [*parts, *waiting] if needs_samples else parts


def _to_html(statement: Statement) -> tuple[str, bool]:
    """The unsanitised HTML, and whether the samples are still to be added. Parsers load only when needed."""
    if statement.markup is Markup.PDF:
        return "", True
    source = _read(statement.content, STATEMENT_LIMIT_BYTES)
    text = source.text + ("\n\n…" if source.cut else "")
    match statement.markup:
        case Markup.MARKDOWN:
            from judge.reports.statements.markdown import markdown_to_html

            return markdown_to_html(text), True
        case Markup.LATEX:
            from judge.reports.statements.latex import latex_to_html

            return latex_to_html(text, statement.folder, statement.language), True
        case Markup.HTML:
            from judge.reports.statements.hypertext import has_own_samples, html_with_maths

            return html_with_maths(text), not has_own_samples(text)
    return f"<pre>{escape(text)}</pre>", True


def _shown(number: int, sample: Sample) -> ShownSample:
    input, output, interaction = (
        None if content is None else _read(content, SAMPLE_LIMIT_BYTES)
        for content in (sample.input, sample.output, sample.interaction)
    )
    if interaction:  # the files of an interactive sample are the interactor's, and hold its secret
        input = output = None
    return ShownSample(number, sample.judged, input, output, interaction)


def _read(content: Content, limit_bytes: int) -> SampleText:
    if not isinstance(content, bytes):
        with content.open("rb") as file:
            content = file.read(limit_bytes + 1)
    return SampleText(decoded(content[:limit_bytes]), cut=len(content) > limit_bytes)
