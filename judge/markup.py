"""Reads a statement's Markdown in the same way for pages, the terminal and exports."""

import re
from itertools import pairwise

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.footnote import footnote_plugin

_MARK = re.compile(r"[\n\\$<>\[\]{}*_`~&|]")
_MAX_MARKS = 20_000
_DISPLAY_START = re.compile(r"^[-+*>\d.) \t]*\$\$", re.MULTILINE)

_TEX = r"(?:[^$\\]|\\.)++"
_PIECE = re.compile(
    rf"\${{6}}(?P<polygon_display>{_TEX})\${{6}}|\${{3}}(?P<polygon>{_TEX})\${{3}}"
    r"|\\\((?P<round>(?:[^$\\]|\\[^()])+)\\\)|(?<![A-Za-z0-9\]])\\\[(?P<square>(?:[^$\\]|\\[^][])+)\\\]"
    # What must stay as it is: code, a link's address, formulas between dollars, and escapes.
    r"|(?P<ticks>`+)(?:[^\n]|\n(?!\n))*?(?<!`)(?P=ticks)(?!`)|\]\([^\s()]*(?:\([^\s()]*)?"
    rf"|\$\${_TEX}\$\$|\$(?:[^$\\\n]|\\[^(\[])+\$|\\.|(?P<price>\$)",
    re.DOTALL,
)


def is_quick_to_parse(source: str) -> bool:
    """Whether Markdown or LaTeX is small enough to format. Real statements are far below these bounds.

    The parsers may search the rest of the text from each markup character, and the rest of the lines from
    each `$$` that starts a line.
    """
    marks = len(_MARK.findall(source))
    return (
        marks <= _MAX_MARKS
        and marks * len(source) <= 1_000_000_000
        and len(_DISPLAY_START.findall(source)) * source.count("\n") <= 1_000_000
    )


def markdown_parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    return parser.use(footnote_plugin).use(dollarmath_plugin, allow_labels=False, double_inline=True)


def parse_markdown(source: str) -> list[Token]:
    """A text that would take too long to parse becomes one block of code."""
    if not is_quick_to_parse(source):
        return [Token("code_block", "code", 0, content=source, block=True)]
    tokens = markdown_parser().parse(with_dollar_maths(source))
    for children in filter(None, (token.children for token in tokens)):
        for token, after in pairwise(children):
            if token.type == "math_inline" and token.content.endswith(" ") and after.content[:1].isdigit():
                token.type, token.content = "text", f"${token.content}$"  # two prices, as in "$5 or $6"
    return tokens


def with_dollar_maths(source: str) -> str:
    r"""Rewrites the formulas between `\( \)`, `\[ \]` or `$$$` with the `$` and `$$` that Markdown knows."""
    if not re.search(r"\\[(\[]|\$\$\$", source) or not is_quick_to_parse(source):
        return source
    lines, pieces, done = re.findall(r"[^\n]*\n?", source), [], 0
    for token in markdown_parser().parse(source):
        if token.type in ("fence", "code_block", "html_block") and token.map and token.map[0] >= done:
            start, end = token.map
            pieces += [_PIECE.sub(_respell, "".join(lines[done:start])), *lines[start:end]]
            done = end
    return "".join(pieces) + _PIECE.sub(_respell, "".join(lines[done:]))


def _respell(found: re.Match[str]) -> str:
    """Markdown also escapes a bracket with a backslash, so what does not look like a formula is left."""
    tex = found[found.lastgroup or 0]
    match found.lastgroup:
        case "price":
            return r"\$"  # or it would pair up with a new dollar sign
        case "polygon":
            return f"${tex.strip()}$"
        case "round" if "\\" in tex or not re.search(r"[^\W\d]{2} [^\W\d]{2}", tex):
            return f"${tex.strip()}$"
        case "polygon_display":
            return f"$${tex}$$"
        case "square" if re.search(r"\A\s|[\\^_={<>+]", tex):
            return f"$${tex}$$"
    return found[0]
