"""MathML as Typst's mathematics."""

import re
import unicodedata
from xml.etree.ElementTree import Element

from judge.booklet.code import NOTHING, array, joined, string, text

_VARIANTS = {
    "normal": "upright", "bold": "bold", "bold-italic": "bold", "double-struck": "bb", "script": "cal",
    "fraktur": "frak", "monospace": "mono", "sans-serif": "sans",
}  # fmt: skip
# The combining form of each sign that is drawn as an accent.
_ACCENTS = {
    "^": "\u0302", "~": "\u0303", "˜": "\u0303", "→": "\u20d7", "←": "\u20d6", "˙": "\u0307", "¨": "\u0308",  # noqa: RUF001
    "ˇ": "\u030c", "˘": "\u0306",
}  # fmt: skip
_BARS = frozenset("―¯‾_")
_BRACES = {"⏞": "overbrace", "⏟": "underbrace"}
_LIMITS_BELOW = frozenset(("lim", "max", "min", "sup", "inf", "gcd"))
_OPENING, _CLOSING = frozenset("([{⌊⌈⟨|‖"), frozenset(")]}⌋⌉⟩|‖")
_STROKE = "⧸"  # what `\not` becomes  # noqa: RUF001


def formula(element: Element) -> str:
    return f"math.equation(block: {str(element.get('display') == 'block').lower()}, {_row(element)})"


def _node(element: Element) -> str:
    if element.tag in ("mi", "mn", "mo", "mtext", "ms"):
        variant = _VARIANTS.get(element.get("mathvariant", ""))
        return f"math.{variant}({_token(element)})" if variant else _token(element)
    if element.tag == "mtable":
        return _table(element)
    if element.tag not in ("mfrac", "mroot", "msub", "msup", "msubsup", "munder", "mover", "munderover"):
        return _wrapped(element)
    match element.tag, [_node(child) for child in element]:
        case "mfrac", [top, bottom] if element.get("linethickness") == "0":
            return f"math.vec(delim: none, {top}, {bottom})"
        case "mfrac", [top, bottom]:
            return f"math.frac({top}, {bottom})"
        case "mroot", [base, index]:
            return f"math.root({index}, {base})"
        case "msub", [base, below]:
            return f"math.attach({base}, b: {below})"
        case "msup", [base, _] if (primes := "".join(element[1].itertext())) in ("\u2032", "\u2033"):
            return f"math.attach({base}, tr: math.primes({1 + (primes != chr(0x2032))}))"
        case "msup", [base, above]:
            return f"math.attach({base}, t: {above})"
        case "msubsup", [base, below, above]:
            return f"math.attach({base}, b: {below}, t: {above})"
        case "munderover", [base, below, above]:
            return f"math.attach(math.limits({base}), b: {below}, t: {above})"
        case "mover" | "munder", [base, script]:
            return _decorated(base, script, element[1].text or "", is_over=element.tag == "mover")
        case _, parts:
            return joined(parts)


def _wrapped(element: Element) -> str:
    match element.tag:
        case "mspace":
            width = re.fullmatch(r"(-?\d?\.?\d{1,9})em", element.get("width", ""))
            return f"h({min(float(width[1]), 9):.3f}em)" if width else NOTHING
        case "msqrt":
            return f"math.sqrt({_row(element)})"
        case "mphantom":
            return f"hide({_row(element)})"
        case "mstyle" if element.get("displaystyle") == "true":
            return f"math.display({_row(element)})"
    return _row(element)


def _decorated(base: str, script: str, sign: str, *, is_over: bool) -> str:
    if sign in _BARS:
        return f"math.{'overline' if is_over else 'underline'}({base})"
    if sign in _BRACES:
        return f"math.{_BRACES[sign]}({base})"
    if sign in _ACCENTS and is_over:
        return f"math.accent({base}, {string(_ACCENTS[sign])})"
    return f"math.attach(math.limits({base}), {'t' if is_over else 'b'}: {script})"


def _token(element: Element) -> str:
    value = "".join(element.itertext())
    if element.tag in ("mtext", "ms"):
        font = "mono" if element.get("mathvariant") == "monospace" else "prose"
        return f"box({font}({text(value)}))"
    value = value.strip()
    if element.tag == "mn":
        return text(value)
    if len(value) > 1 and value.isascii() and value.isalpha():
        return f"math.op({string(value)}, limits: {str(value in _LIMITS_BELOW).lower()})"
    return _symbols(value)


def _symbols(value: str) -> str:
    return joined(f"[#symbol({string(each)})]" for each in value if each.isprintable())


def _row(row: Element) -> str:
    children = list(row)
    parts: list[str] = []
    for before, child in zip([None, *children], children, strict=False):
        if before is not None and "".join(before.itertext()) == _STROKE:
            struck = unicodedata.normalize("NFC", "".join(child.itertext()) + "\u0338")
            parts[-1:] = [_symbols(struck) if len(struck) == 1 else f"math.cancel({_node(child)})"]
        else:
            parts.append(_node(child))
    # Brackets grow with `\left`, `\binom` and matrices, and keep their size otherwise.
    ends = (children[0], children[-1]) if len(children) > 1 else ()
    grows = any(
        end.tag == "mo" and end.text in signs and end.get("stretchy") != "false"
        for end, signs in zip(ends, (_OPENING, _CLOSING), strict=False)
    )
    for index, child in enumerate(children[1:-1], 1):
        is_tall = child.tag == "mtable" or child.get("linethickness") == "0"
        if is_tall and len(parts) == len(children) and children[index - 1].text in _OPENING and not grows:
            parts[index - 1 : index + 2] = [
                f"math.lr({joined(parts[index - 1 : index + 2])})",
                NOTHING,
                NOTHING,
            ]
    return f"math.lr({joined(parts)})" if grows else joined(parts)


def _table(table: Element) -> str:
    rows = array(array(map(_row, row)) for row in table if len(row))
    aligns = {cell.get("columnalign") for row in table for cell in row}
    if "right" in aligns:  # as in `align`, where the columns meet
        return f"aligned({rows})"
    return (
        f"math.mat(delim: none, column-gap: 1em, align: {'left' if 'left' in aligns else 'center'}, ..{rows})"
    )
