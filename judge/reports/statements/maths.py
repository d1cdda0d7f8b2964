"""TeX formulas as MathML, which browsers typeset with no script and no fonts to fetch."""

import re
from functools import lru_cache
from html import escape, unescape
from itertools import pairwise
from xml.etree.ElementTree import Element, tostring

from latex2mathml.converter import convert_to_element

_FORMULA_LIMIT = 10_000
# Formulas that define macros are refused, as these can expand without end. `tex_source` handles LaTeX's.
_DEFINITION = re.compile(r"\\(?:(?:re)?newcommand|def|let|newenvironment|DeclareMathOperator)(?![A-Za-z])")
_TEXT_WITH_MATHS = re.compile(r"(\\(?:text[a-z]*|mbox))\{([^{}$\\]*(?:\$[^$]+\$[^{}$\\]*)+)\}")
_STRETCHES_UNASKED = frozenset("()[]{}|‖⌊⌋⌈⌉⟨⟩/")
_OPERATOR = re.compile(r"[^\w\s…⋯∞∅\\\u2032]")
_FUNCTIONS = {"log", "ln", "lg", "exp", "sin", "cos", "tan", "deg", "min", "max", "gcd", "det"}
_OPENERS = frozenset("([{=,<>≤≥≠×⋅·+−")


@lru_cache(maxsize=1024)
def mathml(tex: str, *, block: bool = False) -> str:
    """Returns the formula as MathML. One that cannot be converted is returned as code."""
    if len(tex) <= _FORMULA_LIMIT and not _DEFINITION.search(tex):
        try:
            tree = convert_to_element(_respelled(tex), display="block" if block else "inline")
            _tidy(tree)
            # The library's own serialiser would let `\text{<b>}` through as markup.
            return tostring(tree, encoding="unicode", short_empty_elements=False)
        except Exception:  # the library's errors have no common base
            pass
    return f"<code>{escape(tex)}</code>"


def _respelled(tex: str) -> str:
    """Rewrites what the library does not understand: the comma in `1{,}000`, and maths within `\\text`."""

    def split(found: re.Match[str]) -> str:
        pieces = enumerate(found[2].split("$"))
        return "".join(f"{{{piece}}}" if index % 2 else f"{found[1]}{{{piece}}}" for index, piece in pieces)

    return _TEXT_WITH_MATHS.sub(split, tex).replace("{,}", r"\text{,}")


def _tidy(tree: Element) -> None:
    """Decodes the library's entities, and gives brackets and signs the size and spacing that TeX would."""
    for element in tree.iter():
        element.text = text = unescape(element.text or "")
        if element.tag in ("mfrac", "msub", "msup") and len(element) != 2:
            raise ValueError("an argument is missing")
        if element.tag == "mtext":
            element.text = re.sub(r"\\([$%&#_{}])", r"\1", text)
        if element.tag == "mi" and _OPERATOR.fullmatch(text):
            element.tag = "mo"
        if element.tag == "mo" and text in _STRETCHES_UNASKED and "fence" not in element.attrib:
            element.attrib.setdefault("stretchy", "true" if "minsize" in element.attrib else "false")
            element.attrib.update(lspace="0", rspace="0")
    for row in tree.iter("mrow"):
        for before, sign in pairwise(row):
            if sign.tag == before.tag == "mo" and sign.text in ("−", "+") and before.text in _OPENERS:
                sign.set("form", "prefix")
        _space_functions(row)


def _space_functions(row: Element) -> None:
    """Keeps `n \\log n` from running together."""
    for index, child in enumerate(row):
        name = child[0] if child.tag in ("msub", "msup") and len(child) else child
        if name.tag in ("mi", "mo") and name.text in _FUNCTIONS:
            follows_operand = index > 0 and (row[index - 1].tag != "mo" or row[index - 1].text == ")")
            takes_bracket = index + 1 < len(row) and row[index + 1].text == "("
            name.tag = "mo"
            name.set("lspace", "0.17em" if follows_operand else "0")
            name.set("rspace", "0" if takes_bracket else "0.17em")
