"""LaTeX statements, in the Kattis and Polygon dialects, as readable HTML without TeX.

An unknown command is dropped and its arguments are kept as text, so no words are lost.
"""

import re
from collections.abc import Iterable
from functools import cache
from html import escape
from pathlib import Path
from typing import Any

from pylatexenc import latex2text, latexwalker, macrospec  # type: ignore[import-untyped]

from judge.markup import is_quick_to_parse
from judge.reports.statements.markers import NEXT_SAMPLE, REMAINING_SAMPLES
from judge.reports.statements.maths import mathml
from judge.reports.statements.tex_source import prepare
from judge.reports.translation import Translator, gettext_noop

Node = Any  # pylatexenc has no type information

_BREAK = "\0"  # stands between paragraphs; the source holds no NUL

_STYLES = {
    "textbf": "b", "emph": "em", "textit": "i", "textsl": "i", "texttt": "code", "t": "code", "w": "code",
    "underline": "u", "uline": "u", "sout": "s", "textsuperscript": "sup", "textsubscript": "sub",
    "enquote": "q", "caption": "figcaption", "section": "h2", "subsection": "h3", "subsubsection": "h4",
    "paragraph": "h4", "centerline": "center",
}  # fmt: skip
# These style the rest of their group.
_SWITCHES = {
    "bf": "b", "bfseries": "b", "it": "i", "itshape": "i", "em": "em", "tt": "code", "ttfamily": "code",
}  # fmt: skip
_HEADINGS = {
    **dict.fromkeys(("Input", "InputFile"), gettext_noop("Input")),
    **dict.fromkeys(("Output", "OutputFile"), gettext_noop("Output")),
    **dict.fromkeys(("Explanation", "Explanations"), gettext_noop("Explanation")),
    "Interaction": gettext_noop("Interaction"), "Scoring": gettext_noop("Scoring"),
    "Note": gettext_noop("Note"), "Notes": gettext_noop("Notes"),
    "Constraints": gettext_noop("Constraints"), "Subtasks": gettext_noop("Subtasks"),
}  # fmt: skip
_FIXED = {
    "nextsample": NEXT_SAMPLE, "remainingsamples": REMAINING_SAMPLES, "\\": "<br>", "newline": "<br>",
    "par": _BREAK, "LaTeX": "LaTeX", "TeX": "TeX", "-": "", ",": "\u202f", "ldots": "…", "dots": "…",
}  # fmt: skip
# In a signature, "{" is an argument, "[" an optional one and "*" an optional star.
_DROPPED = {
    "problemname": "{", "label": "{", "vspace": "*{", "hspace": "*{", "setlength": "{{", "addtolength": "{{",
    "setcounter": "{{", "cline": "{", "cmidrule": "[{", "color": "[{", "cellcolor": "[{", "rowcolor": "[{",
    "exmp": "{{", "exmpfile": "{{", "usepackage": "[{", "graphicspath": "{", "rule": "[{{", "input": "{",
    "phantom": "{", "pagestyle": "{", "thispagestyle": "{", "captionsetup": "[{", "lstset": "{",
    "frametitle": "{",
}  # fmt: skip
_LAST_ARGUMENT = {
    "textcolor": "[{{", "colorbox": "[{{", "parbox": "[{{", "raisebox": "{{", "resizebox": "*{{{",
    "scalebox": "{{", "multirow": "[{{{", "multicolumn": "{{{", "makebox": "[[{", "mbox": "{", "fbox": "{",
    "text": "{", "textrm": "{", "textsf": "{", "textsc": "{", "textnormal": "{", "constant": "{",
}  # fmt: skip
_SIGNATURES = {
    **dict.fromkeys(_STYLES, "*[{"), **_DROPPED, **_LAST_ARGUMENT, "illustration": "{{{", "href": "{{",
    "includegraphics": "*[{", "url": "{", "footnote": "[{", "epigraph": "{{", "ref": "{", "item": "[",
}  # fmt: skip
_ENVIRONMENT_SIGNATURES = {
    "problem": "{{{{{", "tabular": "[{", "tabularx": "{{", "longtable": "[{", "minipage": "[{",
    "wrapfigure": "[{{", "figure": "[", "table": "[", "itemize": "[", "enumerate": "[", "multicols": "{",
    "block": "{", "frame": "[", "columns": "[", "column": "[{",
}  # fmt: skip
_WRAPPERS = {
    "center": "center", "quote": "blockquote", "quotation": "blockquote", "figure": "figure",
    "wrapfigure": "figure", "table": "figure",
}  # fmt: skip
_LISTS = {"itemize": "ul", "enumerate": "ol", "description": "ul", "compactitem": "ul", "shortitems": "ul"}
_DISPLAYS = {"equation", "displaymath", "align", "eqnarray", "gather", "multline"}
_LIGATURES = {"---": "—", "--": "–", "``": "“", "''": "”", "<<": "«", ">>": "»", "`": "‘", "~": "\u00a0"}
_LIGATURE = re.compile("|".join(_LIGATURES))
_LISTING = re.compile(
    r"\\begin\{(lstlisting|minted)\}(?:\[[^\]]*\])?(?:\{\w+\})?(.*?)(?:\\end\{\1\}|\Z)", re.DOTALL
)
# Editorials are often slides, whose items say when they appear, as in `\item<+->`.
_OVERLAY = re.compile(r"(\\(?:item|only|onslide|uncover|visible|includegraphics))\s*<[-+.,\d ]+>")
_BLOCK = re.compile(r"<(h\d|hr|ul|ol|table|pre|figure|figcaption|center|blockquote|p)[ >]")


@cache
def _context() -> Any:
    context = latexwalker.get_default_latex_context_db().filter_context(keep_which=["macros", "environments"])
    context.add_context_category(
        "statements",
        prepend=True,
        macros=[macrospec.MacroSpec(name, signature) for name, signature in _SIGNATURES.items()],
        environments=[macrospec.EnvironmentSpec(*each) for each in _ENVIRONMENT_SIGNATURES.items()],
        specials=[macrospec.SpecialsSpec("&")],
    )
    return context


def latex_to_html(source: str, folder: Path | None, language: str) -> str:
    """The result is not yet sanitised."""
    # Macros and included files can make the text grow, so it is measured before and after.
    if not (is_quick_to_parse(source) and is_quick_to_parse(source := prepare(source, folder))):
        return f"<pre>{escape(source)}</pre>"
    source = _LISTING.sub(r"\\begin{verbatim}\2\\end{verbatim}", source)
    source = _OVERLAY.sub(r"\1", source).replace("$$$", "$").replace(_BREAK, "")
    try:
        nodes = latexwalker.LatexWalker(source, _context(), tolerant_parsing=True).get_latex_nodes()[0]
        return _Writer(language, _caption_numbers(source)).document(nodes)
    except Exception:  # on broken or very deeply nested input the parser fails in many ways
        return f"<pre>{escape(source)}</pre>"


def _caption_numbers(source: str) -> dict[str, int]:
    """For each label, the number of the caption that it follows."""
    numbers: dict[str, int] = {}
    count = 0
    for found in re.finditer(r"\\caption\b|\\label\{([^{}]*)\}", source):
        if found[1] is None:
            count += 1
        elif count and count != next(reversed(numbers.values()), 0):
            numbers[found[1]] = count
    return numbers


def _arguments(node: Node) -> list[Node]:
    return list(node.nodeargd.argnlist or ()) if node.nodeargd else []


def _inside(node: Node) -> list[Node]:
    if node is None:
        return []
    return list(node.nodelist) if isinstance(node, latexwalker.LatexGroupNode) else [node]


def _source(nodes: Iterable[Node]) -> str:
    return "".join(node.latex_verbatim() for node in nodes if node is not None).strip()


def _name(node: Node) -> str | None:
    return getattr(node, "macroname", None) or getattr(node, "specials_chars", None)


def _split(nodes: Iterable[Node], *separators: str) -> list[list[Node]]:
    """Splits `nodes` before each separator."""
    runs: list[list[Node]] = [[]]
    for node in nodes:
        if _name(node) in separators:
            runs.append([])
        runs[-1].append(node)
    return runs


def _image(file: Node) -> str:
    name = escape(_source(_inside(file)).replace("{", "").replace("}", ""))
    return f'<img src="{name}" alt="{name}">'


class _Writer:
    def __init__(self, language: str, labels: dict[str, int]) -> None:
        self._labels = labels
        self._captions = 0
        self._translate = Translator(language).gettext
        self._symbols = latex2text.LatexNodes2Text()
        self._footnotes: list[str] = []
        self._in_code = False

    def document(self, nodes: list[Node]) -> str:
        html = self._blocks(nodes)
        notes = "".join(f'<li id="fn{index}">{note}</li>' for index, note in enumerate(self._footnotes, 1))
        return html + (f'<section class="footnotes"><ol>{notes}</ol></section>' if notes else "")

    def _blocks(self, nodes: list[Node]) -> str:
        chunks = (chunk.strip().removesuffix("<br>") for chunk in self._flow(nodes).split(_BREAK))
        return "".join(chunk if _BLOCK.match(chunk) else f"<p>{chunk}</p>" for chunk in chunks if chunk)

    def _inline(self, nodes: list[Node]) -> str:
        return self._flow(nodes).replace(_BREAK, " ")

    def _flow(self, nodes: list[Node]) -> str:
        pieces = []
        for index, node in enumerate(nodes):
            if tag := _SWITCHES.get(_name(node) or ""):
                pieces.append(self._styled(tag, nodes[index + 1 :]))
                break
            html = self._node(node)
            pieces.append(_BREAK + html + _BREAK if _BLOCK.match(html) else html)
        return "".join(pieces)

    def _styled(self, tag: str, nodes: list[Node]) -> str:
        outer, self._in_code = self._in_code, self._in_code or tag == "code"
        html = self._inline(nodes)
        self._in_code = outer
        return f"<{tag}>{html}</{tag}>"

    def _node(self, node: Node) -> str:
        if isinstance(node, latexwalker.LatexCharsNode):
            text: str = node.chars
            if self._in_code:  # code keeps its -- and <<, which prose turns into dashes and quotes
                return escape(text.replace("~", " "))
            return re.sub(r"\n\s*\n", _BREAK, escape(_LIGATURE.sub(lambda found: _LIGATURES[found[0]], text)))
        if isinstance(node, latexwalker.LatexGroupNode):
            return self._flow(node.nodelist)
        if isinstance(node, latexwalker.LatexMathNode):
            opening, closing = node.delimiters
            tex = node.latex_verbatim().removeprefix(opening).removesuffix(closing)
            return mathml(tex.strip(), block=node.displaytype == "display")
        if isinstance(node, latexwalker.LatexMacroNode):
            return self._command(node)
        if isinstance(node, latexwalker.LatexEnvironmentNode):
            return self._environment(node)
        return escape(_name(node) or "")

    def _command(self, node: Node) -> str:
        name, arguments = node.macroname, _arguments(node)
        last = _inside(arguments[-1]) if arguments else []
        if name in _FIXED:
            return _FIXED[name]
        if name in _HEADINGS:
            return self._heading(name)
        if name == "caption":
            self._captions += 1
            number = f"{self._captions}. " if self._labels else ""
            return f"<figcaption>{number}{self._inline(last)}</figcaption>"
        if name in _STYLES:
            return self._styled(_STYLES[name], last)
        if name in _LAST_ARGUMENT:
            return self._flow(last)
        match name, arguments:
            case "verb", _:
                return f"<code>{escape(node.nodeargd.verbatim_text)}</code>"
            case "includegraphics", [*_, file]:
                return _image(file)
            case "illustration", [_, file, _]:
                caption = f"<figcaption>{self._inline(last)}</figcaption>"
                return f'<figure class="illustration">{_image(file)}{caption}</figure>'
            case "url" | "href", [target, *_]:
                url = escape(_source(_inside(target)).replace("\\", ""))
                return f'<a href="{url}">{url if name == "url" else self._inline(last)}</a>'
            case "footnote", _:
                self._footnotes.append(self._inline(last))
                return f'<sup><a href="#fn{len(self._footnotes)}">[{len(self._footnotes)}]</a></sup>'
            case "epigraph", [words, _]:
                return f"<blockquote>{self._blocks(_inside(words))}{self._blocks(last)}</blockquote>"
            case "ref", _:
                return escape(str(self._labels.get(_source(last), _source(last).rpartition(":")[2])))
        if name in _DROPPED:
            return ""
        return escape(self._symbols.nodelist_to_text([node]))  # accents and named symbols

    def _heading(self, name: str) -> str:
        return f"<h2>{escape(self._translate(_HEADINGS[name]))}</h2>"

    def _environment(self, node: Node) -> str:
        name, body = node.environmentname.removesuffix("*"), node.nodelist
        if name in _HEADINGS:
            return self._heading(name) + self._blocks(body)
        if name in _LISTS:
            before, *items = _split(body, "item")
            return f"{self._blocks(before)}<{_LISTS[name]}>{''.join(map(self._item, items))}</{_LISTS[name]}>"
        if name in _WRAPPERS:
            return f"<{_WRAPPERS[name]}>{self._blocks(body)}</{_WRAPPERS[name]}>"
        if name in _DISPLAYS:
            tex = re.sub(r"\\label\{[^{}]*\}|\\nonumber|\\notag", "", _source(body))
            return mathml(rf"\begin{{align*}}{tex}\end{{align*}}" if "\\\\" in tex else tex, block=True)
        match name:
            case "tabular" | "tabularx" | "longtable":
                return self._table(body)
            case "verbatim":
                return f"<pre>{escape(node.nodeargd.verbatim_text.strip(chr(10)))}</pre>"
            case "example" | "examplewide" | "examplethree":
                return REMAINING_SAMPLES
            case "tikzpicture" | "picture":
                notice = self._translate("This drawing needs TeX to be shown.")
                return f"<p><i>{escape(notice)}</i></p>"
            case "block":
                title = "".join(self._inline(_inside(each)) for each in _arguments(node))
                return f"<h3>{title}</h3>{self._blocks(body)}"
            case "comment":
                return ""
        return self._blocks(body)

    def _item(self, nodes: list[Node]) -> str:
        label = "".join(self._styled("b", _inside(each)) + " " for each in _arguments(nodes[0]) if each)
        return f"<li>{label}{self._inline(nodes[1:])}</li>"

    def _table(self, body: list[Node]) -> str:
        rows = []
        for row in _split(body, "\\", "tabularnewline"):
            cells = [self._cell(cell) for cell in _split((each for each in row if _name(each) != "\\"), "&")]
            if cells != ["<td></td>"]:
                rows.append(f"<tr>{''.join(cells)}</tr>")
        return f"<table>{''.join(rows)}</table>"

    def _cell(self, nodes: list[Node]) -> str:
        spans = "".join(
            f' colspan="{escape(_source(_inside(_arguments(node)[0])))}"'
            for node in nodes
            if _name(node) == "multicolumn"
        )
        return f"<td{spans}>{self._inline([node for node in nodes if _name(node) != '&']).strip()}</td>"
