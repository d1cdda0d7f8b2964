"""A statement as plain text for a terminal."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from judge.model import Markup, Problem
from judge.reports.formatting import columns, visible
from judge.reports.statements.layout import SampleText, ShownSample, lay_out
from judge.reports.statements.text_maths import maths_text
from judge.reports.statements.tree import parse
from judge.reports.translation import Translator

_HEADINGS = {"h1", "h2", "h3", "h4", "h5", "h6"}
_BLOCKS = _HEADINGS | {
    "blockquote", "center", "dd", "details", "div", "dl", "dt", "figcaption", "figure", "hr", "li", "ol", "p",
    "pre", "sample", "section", "summary", "table", "ul",
}  # fmt: skip
_INDENT = "    "
_MAX_CELL_WIDTH = 200  # a longer cell does not widen the other rows
_LINE_BREAK = "\ue000"  # stands for <br>; it is not a blank, so wrapping the text keeps it


def statement_text(problem: Problem, language: str = "en", width: int = 80) -> str:
    """The statement and its samples, without title or limits, holding no control characters."""
    statement = problem.statement(language)
    translator = Translator(statement.language if statement else language)
    parts = lay_out(problem, statement, embed=lambda _name: None)
    samples = {str(part.number): part for part in parts if isinstance(part, ShownSample)}
    html = "".join(
        part if isinstance(part, str) else f'<sample n="{part.number}"></sample>' for part in parts
    )
    writer = _Writer(samples, translator)
    blocks = [*writer.blocks(parse(html), width), *writer.unplaced_samples()]
    if statement is None:
        blocks.insert(0, translator.gettext("This problem has no statement."))
    elif statement.markup is Markup.PDF:
        place = "" if isinstance(statement.content, bytes) else f"\n{statement.content}"
        blocks.insert(0, translator.gettext("The statement is a PDF file.") + place)
    return visible("\n\n".join(blocks))


def _wrapped(text: str, width: int) -> str:
    """Unlike textwrap, this counts a Hangul syllable as two columns."""
    lines = []
    for paragraph in text.split(_LINE_BREAK):
        line = ""
        for word in re.findall(r"[^ \t\n]+", paragraph):
            if line and columns(f"{line} {word}") > width:
                lines.append(line)
                line = ""
            line = f"{line} {word}" if line else word
        lines.append(line)
    return "\n".join(lines).replace("\u00a0", " ").strip("\n")


def _indented(text: str, first: str = _INDENT) -> str:
    lines = text.split("\n")
    return "\n".join([first + lines[0], *(" " * len(first) + line if line else "" for line in lines[1:])])


class _Writer:
    def __init__(self, samples: dict[str, ShownSample], translator: Translator) -> None:
        self._samples = samples
        self._translate = translator.gettext

    def blocks(self, parent: Element, width: int) -> Iterator[str]:
        run = parent.text or ""
        for child in parent:
            if child.tag in _BLOCKS or child.get("display") == "block":
                yield from filter(None, (_wrapped(run, width), self._block(child, width)))
                run = ""
            else:
                run += self._inline(child)
            run += child.tail or ""
        yield from filter(None, [_wrapped(run, width)])

    def unplaced_samples(self) -> Iterator[str]:
        """The samples that `blocks` did not print, such as one that is placed in a table's cell."""
        yield from map(self._sample, self._samples.values())

    def _block(self, element: Element, width: int) -> str:
        match element.tag:
            case "sample":
                return self._sample(self._samples.pop(element.attrib["n"]))
            case "math":
                return _indented(_wrapped(maths_text(element), width - len(_INDENT)))
            case "pre":
                return _indented(self._inline(element).replace(_LINE_BREAK, "\n").strip("\n"))
            case "ul" | "ol":
                return "\n".join(self._items(element, width))
            case "table":
                return self._table(element)
            case "blockquote" | "dd":
                return _indented("\n\n".join(self.blocks(element, width - len(_INDENT))))
        text = "\n\n".join(self.blocks(element, width))
        return f"{text}\n{'-' * min(width, columns(text))}" if element.tag in _HEADINGS else text

    def _inline(self, element: Element) -> str:
        match element.tag:
            case "math":
                text = maths_text(element)
                return text.replace(" ", "\u00a0") if len(text) < 30 else text
            case "br":
                return _LINE_BREAK
            case "img":
                return "[" + ": ".join(filter(None, (self._translate("Picture"), element.get("alt")))) + "]"
        text = (element.text or "") + "".join(self._inline(each) + (each.tail or "") for each in element)
        target = element.get("href", "#")
        if not target.startswith("#") and target != text:
            return f"{text} ({target})"
        if element.tag in ("sup", "sub") and not text.startswith("["):
            return ("^" if element.tag == "sup" else "_") + (text if text.isalnum() else f"({text})")
        return text + _LINE_BREAK if element.tag in _BLOCKS - {"pre"} else text

    def _items(self, element: Element, width: int) -> Iterator[str]:
        start = element.get("start", "")
        for number, item in enumerate(element, int(start) if re.fullmatch("[0-9]{1,9}", start) else 1):
            bullet = f"  {number}. " if element.tag == "ol" else "  - "
            yield _indented("\n".join(self.blocks(item, width - len(bullet))), bullet)

    def _table(self, table: Element) -> str:
        rows = [
            [" ".join(self._inline(cell).replace(_LINE_BREAK, " ").split()) for cell in row]
            for row in table.iter("tr")
        ]
        widths: dict[int, int] = {}
        for row in rows:
            for index, cell in enumerate(row):
                widths[index] = min(max(widths.get(index, 0), columns(cell)), _MAX_CELL_WIDTH)
        padded = ((cell + " " * (widths[at] - columns(cell)) for at, cell in enumerate(row)) for row in rows)
        return _indented("\n".join("   ".join(row).rstrip() for row in padded), "  ")

    def _sample(self, sample: ShownSample) -> str:
        sections = [
            self._sample_file(self._translate(title, n=sample.number), file)
            for title, file in (
                ("Sample input {n}", sample.input),
                ("Sample output {n}", sample.output),
                ("Sample interaction {n}", sample.interaction),
            )
            if file is not None
        ]
        if sample.interaction:
            sections.append(self._translate("Lines with < come from the judge, and lines with > from you."))
        if not sample.judged:
            sections.append(self._translate("This sample is not judged."))
        return "\n\n".join(sections)

    def _sample_file(self, title: str, file: SampleText) -> str:
        # Not indented, so that it can be copied as it is.
        text = file.text.removesuffix("\n") or self._translate("(empty)")
        return f"{title}\n{'-' * columns(title)}\n{text}" + ("\n…" if file.cut else "")
