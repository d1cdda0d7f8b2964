"""MathML as one line of text, such as `1 ≤ aᵢ ≤ 10⁹`."""

# ruff: noqa: RUF001
import re
import unicodedata
from xml.etree.ElementTree import Element

_RAISED = dict(zip("0123456789+−-()ijkmnt′*∘", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁽⁾ⁱʲᵏᵐⁿᵗ′*°", strict=True))
_LOWERED = dict(zip("0123456789+−-()ijkmn", "₀₁₂₃₄₅₆₇₈₉₊₋₋₍₎ᵢⱼₖₘₙ", strict=True))
_SPACED = frozenset("=<>≤≥⩽⩾≠≈≡+−±×⋅·÷∈∉⊂⊆∪∩∧∨⊕→←↔⇒⇔∣")
_OPENERS = tuple("([{⌊⌈ ")


def maths_text(element: Element) -> str:
    # `\not` is a stroke that a browser draws over the next sign.
    text = re.sub("⧸ *(.)", lambda found: unicodedata.normalize("NFC", f" {found[1]}\u0338"), _text(element))
    return re.sub(" +", " ", text).strip()


def _text(element: Element) -> str:
    parts = [_text(child) for child in element]
    if element.tag in ("msup", "msubsup") and parts and _is_open_ended(element[0]):
        parts[0] = f"({parts[0]})"
    match element.tag, parts:
        case "msup", [base, above]:
            return base + _script(above, _RAISED, "^")
        case "msub" | "munder", [base, below]:
            return base + _script(below, _LOWERED, "_") + _after_operator(element)
        case "msubsup" | "munderover", [base, below, above]:
            scripts = _script(below, _LOWERED, "_") + _script(above, _RAISED, "^")
            return base + scripts + _after_operator(element)
        case "mfrac", [top, bottom] if element.get("linethickness") == "0":
            return f"{top} choose {bottom}"
        case "mfrac", [top, bottom]:
            return f"{_grouped(top)}/{_grouped(bottom)}"
        case "msqrt", _:
            return "√" + _grouped("".join(parts))
        case "mroot", [base, index]:
            return f"{_grouped(base)}^(1/{_grouped(index)})"
        case "mtable", _:
            return "; ".join(parts)
        case "mtr", _:
            return " ".join(parts)
        case "mspace" | "mphantom", _:
            return " "
    return _row(element, parts) if parts else _token(element)


def _token(element: Element) -> str:
    # Terminal fonts lack the bold, italic and monospace alphabets of mathematics.
    text = "".join(
        unicodedata.normalize("NFKC", each) if each >= "\U0001d400" else each for each in element.text or ""
    )
    return text.replace("\u00a0", " ")


def _row(row: Element, parts: list[str]) -> str:
    text = ""
    for child, part, following in zip(row, parts, [*parts[1:], ""], strict=True):
        after_operand = child.tag == "mfrac" and (text[-1:].isdigit() or text.endswith("/"))
        if _is_open_ended(child) and (
            after_operand or following[:1].isalnum() or following[:1] in ("(", "√")
        ):
            part = f"({part})"
        is_sign = part in ("+", "−", "±") and (not text or text.endswith(_OPENERS))
        is_word = child.tag in ("mi", "mo") and len(part) > 1 and part.isalpha()
        if (part in _SPACED and not is_sign) or is_word:
            text += f" {part} "
        elif part == "(" and text[-2:-1].isalpha():
            text = text.rstrip(" ") + part
        else:
            text += f"{part} " if part == "," and child.tag == "mo" else part
    return text


def _is_open_ended(element: Element) -> bool:
    """Whether it needs brackets on one line. Without them, a half followed by `n` would read `1/2n`."""
    return element.tag in ("mfrac", "msqrt") and element.get("linethickness") != "0"


def _after_operator(element: Element) -> str:
    return " " if element[0].tag == "mo" else ""


def _script(text: str, alphabet: dict[str, str], sign: str) -> str:
    text = text.replace(" ", "")
    if all(each in alphabet for each in text):
        return "".join(alphabet[each] for each in text)
    return sign + _grouped(text)


def _grouped(text: str) -> str:
    text = text.strip()
    return text if len(text) == 1 or text.isdigit() else f"({text})"
