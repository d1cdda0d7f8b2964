"""Puts a cover and chapters together."""

import io
import re
from base64 import b64decode
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from urllib.parse import unquote_to_bytes

from judge.booklet.code import NOTHING, array, joined, string, text
from judge.booklet.prose import INSERT, Prose
from judge.booklet.typesetter import Typesetter
from judge.errors import UsageError
from judge.model import Frozen, Problem, read_content
from judge.reports.formatting import language_name, score
from judge.reports.images import svg_url
from judge.reports.statements.layout import SampleText, ShownSample
from judge.reports.statements.tree import parse
from judge.reports.statements.view import Picture, StatementPart, statement_view
from judge.reports.translation import Translator

_TEMPLATE = Path(__file__).with_name("template.typ")
_HALF_PAGE_CHARACTERS = 42  # a sample with longer lines gets the whole width, so that fewer of them wrap
_QUARTER_PAGE_CHARACTERS = 21  # a sample with such short lines has its drawing beside it
_HANGUL = re.compile("[\u1100-\u11ff\u3130-\u318f가-힣]")
_MAX_PDF_PAGES = 200


class Cover(Frozen):
    title: str
    lines: tuple[str, ...] = ()  # below the title


class Chapter(Frozen):
    label: str  # empty for a problem that stands alone
    problem: Problem  # its statement is what is printed
    shows_limits: bool = True


def make_pdf(
    typesetter: Typesetter,
    cover: Cover | None,
    chapters: Sequence[Chapter],
    language: str,
    warn: Callable[[str], None],
    draw: Picture | None = None,
) -> bytes:
    """`draw` gives the pictures of samples. Raises UsageError if there is Korean text and no font for it."""
    writer = _Writer(typesetter, language, warn, draw)
    title = cover.title if cover else chapters[0].problem.title(language)
    pieces = [writer.cover(cover)] if cover else []
    pieces += map(writer.chapter, chapters)
    body = f"booklet({string(title)}, {string(cover.title if cover else '')}, {joined(pieces)})"
    characters = sorted({each for each in body if not each.isascii() and each.isalpha()})
    if typesetter.without_font("".join(filter(_HANGUL.match, characters))[:1]):
        raise UsageError(
            "no font on this machine has Korean letters. Install one, as with "
            "`sudo apt install fonts-nanum`, or put its file in ~/.local/share/fonts"
        )
    if missing := typesetter.without_font("".join(characters)):
        warn(f"some letters, such as {missing}, are printed as boxes; install a font that has them")
    return typesetter.pdf(f"{_TEMPLATE.read_text('utf-8')}\n#{body}", writer.files)


class _Writer:
    def __init__(
        self, typesetter: Typesetter, language: str, warn: Callable[[str], None], draw: Picture | None
    ) -> None:
        self.files: dict[str, bytes] = {}
        self._typesetter, self._language, self._warn, self._draw = typesetter, language, warn, draw
        self._translate = Translator(language).gettext

    def cover(self, cover: Cover) -> str:
        return f"cover({string(cover.title)}, {array(map(string, cover.lines))})"

    def chapter(self, chapter: Chapter) -> str:
        problem = chapter.problem
        view = statement_view(problem, self._language, self._draw, shows_pdf_figures=True)
        if view.is_missing:
            body = f"emph({text(self._translate('This problem has no statement.'))})"
        elif view.is_pdf:
            body = self._pages(problem)
        else:
            body = self._prose(problem, view.parts)
        facts = array(array(map(string, fact)) for fact in self._facts(problem) if chapter.shows_limits)
        code = re.match("[a-z]{2,3}(?![a-z])", view.language.lower())
        heading = (chapter.label, problem.title(self._language), code[0] if code else "en")
        return f"chapter({', '.join(map(string, heading))}, {facts}, {body})"

    def _facts(self, problem: Problem) -> Iterator[tuple[str, str]]:
        if not problem.output_only:
            others = ", ".join(
                f"{language_name(id)}: {each:g} s" for id, each in problem.time_limits_s.items()
            )
            yield self._translate("Time limit"), f"{problem.limits.time_s:g} s" + (others and f" ({others})")
            yield self._translate("Memory limit"), f"{problem.limits.memory_mib} MiB"
        if problem.root.max_score and sum(bool(group.max_score) for group in problem.root.groups()) > 1:
            yield self._translate("Points"), score(problem.root.max_score)
        if problem.input_file:
            yield self._translate("Input file"), problem.input_file
        if problem.output_file:
            yield self._translate("Output file"), problem.output_file
        if problem.output_only:
            yield self._translate("Kind"), self._translate("Output only")
        elif problem.interactor:
            yield self._translate("Kind"), self._translate("Interactive")
        elif problem.max_passes > 1:
            yield self._translate("Kind"), self._translate("Multi-pass")

    def _prose(self, problem: Problem, parts: Sequence[StatementPart]) -> str:
        def picture(url: str, description: str) -> str | None:
            if (name := self._add_picture(url)) is None:
                cause = "is left out, as it is missing, remote or damaged"
                self._warn(f"{problem.name}: the picture '{description[:60]}' {cause}")
            return name

        inserts: list[str] = []
        html = ""
        for part in parts:
            html += str(part.html) if part.sample is None else f'<{INSERT} index="{len(inserts)}"></{INSERT}>'
            if part.sample:
                drawing = part.picture and picture(svg_url(part.picture), f"sample {part.sample.number}")
                inserts.append(self._drawn_sample(part.sample, drawing))
        return Prose(picture, inserts).content(parse(html))

    def _add_picture(self, url: str) -> str | None:
        head, _, data = url.removeprefix("data:").partition(",")
        name = str(len(self.files))  # without an extension, which may be wrong, Typst goes by the content
        with suppress(ValueError):
            content = b64decode(data) if head.endswith(";base64") else unquote_to_bytes(data)
            if self._typesetter.can_show(name, content):
                self.files[name] = content
                return name
        return None

    def _pages(self, problem: Problem) -> str:
        """A statement that is a PDF already is printed page by page. It has its own samples."""
        import pypdf

        statement = problem.statement(self._language)
        name, content = f"{len(self.files)}.pdf", read_content(statement.content) if statement else b""
        count = 0
        if self._typesetter.can_show(name, content):
            with suppress(pypdf.errors.PyPdfError):
                count = len(pypdf.PdfReader(io.BytesIO(content)).pages)
        if not 0 < count <= _MAX_PDF_PAGES:
            raise UsageError(
                f"{problem.name}: its PDF is damaged, locked, or over {_MAX_PDF_PAGES} pages long"
            )
        self.files[name] = content
        return f"pages({string(name)}, {count})"

    def _drawn_sample(self, shown: ShownSample, drawing: str | None) -> str:
        texts = [each.text for each in (shown.input, shown.output) if each]
        is_narrow = _widest(texts) <= _QUARTER_PAGE_CHARACTERS and all(
            each.count("\n") <= 20 for each in texts
        )
        path = string(drawing) if drawing else "none"
        return f"sample({self._sample(shown)}, {path}, {str(is_narrow).lower()})"

    def _sample(self, shown: ShownSample) -> str:
        if shown.interaction:
            title = self._translate("Sample interaction {n}", n=shown.number)
            lines = self._text(shown.interaction).split("\n")
            words = (
                title,
                self._translate("Judge"),
                self._translate("Solution"),
                self._translate("Next pass"),
            )
            return f"dialogue({', '.join(map(string, words))}, {array(map(string, lines))})"
        titles = (
            self._translate("Sample input {n}", n=shown.number),
            self._translate("Sample output {n}", n=shown.number),
        )
        boxes = {
            title: self._text(each)
            for title, each in zip(titles, (shown.input, shown.output), strict=True)
            if each
        }
        columns = len(boxes) if _widest(boxes.values()) <= _HALF_PAGE_CHARACTERS else 1
        files = array(array(map(string, each)) for each in boxes.items())
        note = NOTHING if shown.judged else f"small({text(self._translate('This sample is not judged.'))})"
        return joined([f"files({columns}, {files})" if boxes else NOTHING, note])

    def _text(self, sample: SampleText) -> str:
        return sample.text.rstrip("\n") + ("\n" + self._translate("The rest is not shown.")) * sample.cut


def _widest(texts: Iterable[str]) -> int:
    return max((len(line) for each in texts for line in each.split("\n")), default=0)
