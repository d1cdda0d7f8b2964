"""Sanitised HTML as Typst's content."""

import re
from collections.abc import Callable, Iterator, Sequence
from xml.etree.ElementTree import Element

from judge.booklet.code import NOTHING, array, joined, string, text
from judge.booklet.maths import formula

INSERT = "insert"  # the tag of an element that stands for finished content, by its `index`

_FUNCTIONS = {
    "b": "strong", "strong": "strong", "dt": "term", "summary": "term", "i": "emph", "em": "emph",
    "cite": "emph", "var": "emph", "u": "underline", "ins": "underline", "s": "strike", "del": "strike",
    "sub": "sub", "sup": "super", "mark": "highlight", "small": "small", "q": "quoted",
    "blockquote": "indented", "dd": "indented", "center": "centred", "figure": "centred",
    "figcaption": "caption", "caption": "caption",
    "p": "paragraph", "div": "paragraph", "dl": "paragraph", "details": "paragraph", "section": "notes",
    "code": "mono", "tt": "mono", "kbd": "mono", "samp": "mono",
}  # fmt: skip
_BLOCKS = frozenset((
    "p", "div", "dl", "dt", "dd", "ul", "ol", "li", "table", "td", "th", "pre", "hr", "br", "blockquote",
    "center", "figure", "figcaption", "section", "h2", "h3", "h4", "h5", "h6", INSERT,
))  # fmt: skip
_BLANKS = re.compile(r"[ \t\r\n\f]+")
_MAX_SPAN = 50


class Prose:
    """`picture` gives the path for a picture's URL and description, or None if it cannot be shown."""

    def __init__(self, picture: Callable[[str, str], str | None], inserts: Sequence[str]) -> None:
        self._picture, self._inserts = picture, inserts

    def content(self, parent: Element) -> str:
        return joined(self._pieces(parent))

    def _pieces(self, parent: Element) -> Iterator[str]:
        """As in a browser, blanks run together, and vanish beside the edge of a block."""
        edges = [parent, *parent, parent]
        for index, words in enumerate([parent.text, *(child.tail for child in parent)]):
            if index:
                yield self._element(edges[index])
            words = _BLANKS.sub(" ", words or "")
            words = words.lstrip(" ") if _is_block(edges[index]) else words
            yield text(words.rstrip(" ") if _is_block(edges[index + 1]) else words)

    def _element(self, element: Element) -> str:
        tag = element.tag
        if element.get("class") == "section-title" or tag in ("h2", "h3", "h4", "h5", "h6"):
            level = int(tag[1]) if tag[0] == "h" else 2
            return f"heading(level: {level}, outlined: false, {self.content(element)})"
        if element.get("class") == "illustration":
            return f"illustration({self.content(element)})"
        if tag in _FUNCTIONS:
            return f"{_FUNCTIONS[tag]}({self.content(element)})"
        match tag:
            case "math":
                return formula(element)
            case "br":
                return "linebreak()"
            case "hr":
                return "line(length: 100%, stroke: rule)"
            case "pre":
                return f"listing({string(_verbatim(element).strip(chr(10)))})"
            case "img":
                path = self._picture(element.get("src", ""), element.get("alt", ""))
                return f"picture({string(path)})" if path else f"emph({text(element.get('alt', ''))})"
            case "ul":
                return f"list(..{array(map(self.content, element))})"
            case "ol":
                return (
                    f"enum(start: {_number(element, 'start', 10**6)}, ..{array(map(self.content, element))})"
                )
            case "table":
                return self._table(element)
            case "a" if element.get("href", "").startswith("#fnref"):
                return NOTHING  # the way back from a footnote
        return self._inserts[int(element.attrib["index"])] if tag == INSERT else self.content(element)

    def _table(self, table: Element) -> str:
        """Each cell is given its place, since HTML's rows may be ragged, and their spans may overlap."""
        rows = [row for part in table for row in ([part] if part.tag == "tr" else part) if row.tag == "tr"]
        taken: set[tuple[int, int]] = set()
        cells = []
        for y, row in enumerate(rows):
            x = 0
            for cell in row:
                while (x, y) in taken:
                    x += 1
                width = max(1, _number(cell, "colspan", _MAX_SPAN))
                width = next((step for step in range(width) if (x + step, y) in taken), width)
                height = max(1, _number(cell, "rowspan", min(_MAX_SPAN, len(rows) - y)))
                taken.update((x + across, y + down) for across in range(width) for down in range(height))
                body = f"strong({self.content(cell)})" if cell.tag == "th" else self.content(cell)
                align = cell.get("align") if cell.get("align") in ("center", "right") else "left"
                cells.append(
                    f"table.cell(x: {x}, y: {y}, colspan: {width}, rowspan: {height}, align: {align}, {body})"
                )
        columns = max((x + 1 for x, _ in taken), default=1)
        captions = map(self._element, table.findall("caption"))
        return joined([f"table(columns: {columns}, ..{array(cells)})", *captions])


def _is_block(element: Element) -> bool:
    return element.tag in _BLOCKS or element.get("display") == "block"


def _verbatim(element: Element) -> str:
    inner = ("\n" * (child.tag == "br") + _verbatim(child) + (child.tail or "") for child in element)
    return (element.text or "") + "".join(inner) + "\n" * (element.tag == "div")


def _number(element: Element, attribute: str, greatest: int) -> int:
    given = element.get(attribute, "")
    return min(int(given), greatest) if re.fullmatch("[0-9]{1,9}", given) else 1
