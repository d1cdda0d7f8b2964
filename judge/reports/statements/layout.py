"""Splits a statement into sanitised HTML and samples. Pages and the terminal both start from these."""

from collections.abc import Callable
from html import escape

from judge.model import MIB, Content, Frozen, Markup, Problem, Sample, Statement
from judge.reports.formatting import decoded
from judge.reports.statements.markers import MARKER, NEXT_SAMPLE
from judge.reports.statements.sanitise import is_quick_to_sanitise, sanitise

STATEMENT_LIMIT_BYTES = MIB
SAMPLE_LIMIT_BYTES = 64 << 10
_MAX_LATEX_CHARACTERS = 200_000
_MAX_FORMULA_MARKS = 20_000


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
    """A sample may stand inside an element, so the HTML is well-formed only once the parts are joined."""
    html, needs_samples = _to_html(statement) if statement else ("", True)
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
    """Returns the unsanitised HTML, and whether the samples are still to be added."""
    if statement.markup is Markup.PDF:
        return "", True
    source = _read(statement.content, STATEMENT_LIMIT_BYTES)
    text = source.text + ("\n\n…" if source.cut else "")
    formatted = _formatted(statement, text)
    if formatted and is_quick_to_sanitise(formatted[0]):
        return formatted
    return f"<pre>{escape(text)}</pre>", True


def _formatted(statement: Statement, text: str) -> tuple[str, bool] | None:
    """Returns None for a text that is shown as it is. Each parser is imported only when it is needed."""
    match statement.markup:
        case Markup.MARKDOWN:
            from judge.reports.statements.markdown import markdown_to_html

            return markdown_to_html(text), True
        case Markup.LATEX if len(text) <= _MAX_LATEX_CHARACTERS:
            from judge.reports.statements.latex import latex_to_html

            return latex_to_html(text, statement.folder, statement.language), True
        case Markup.HTML if text.count("$") + text.count("\\") <= _MAX_FORMULA_MARKS:
            from judge.reports.statements.hypertext import has_own_samples, html_with_maths

            return html_with_maths(text), not has_own_samples(text)
    return None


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
