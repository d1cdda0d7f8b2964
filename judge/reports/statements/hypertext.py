"""HTML statements, whose formulas were written for MathJax."""

import re
from html import unescape

from judge.reports.statements.markers import mark_samples
from judge.reports.statements.maths import mathml

_PIECE = re.compile(
    r"(?P<kept><(?P<tag>pre|code|tt|script|style)\b.*?(?:</(?P=tag)>|\Z)|<[A-Za-z][^<>]*>|\\\$)"
    r"|\${6}(?P<block_polygon>[^$]+)\${6}|\${3}(?P<inline_polygon>[^$]+)\${3}"
    r"|\$\$(?P<block_dollars>[^$]+)\$\$|\$(?P<inline_dollars>[^\s$](?:[^$]*[^\s$])?)\$(?!\d)"
    r"|\\\[(?P<block_brackets>(?:[^\\]|\\[^][])++)\\\]|\\\((?P<inline_brackets>(?:[^\\]|\\[^()])++)\\\)"
    r"|(?P<samples>\{\{\s*\w+\s*\}\})",
    re.DOTALL | re.IGNORECASE,
)
_OWN_SAMPLES = re.compile(r"""class=["']sample(-tests?)?["']""")


def html_with_maths(source: str) -> str:
    """The result is not yet sanitised."""
    return _PIECE.sub(_replace, source)


def _replace(found: re.Match[str]) -> str:
    kind = found.lastgroup or "kept"
    if kind == "kept":
        return found[0]
    if kind == "samples":
        return mark_samples(found[0])
    return mathml(unescape(found[kind]).strip(), block=kind.startswith("block"))


def has_own_samples(source: str) -> bool:
    """Polygon and problemtools print the samples into the HTML that they export."""
    return _OWN_SAMPLES.search(source) is not None
