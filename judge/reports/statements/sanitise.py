"""Removes whatever is unsafe from a statement's HTML, whichever markup that HTML was made from."""

import re
from collections.abc import Callable
from urllib.parse import unquote

import nh3

_MATHS_TAGS = {
    "math", "menclose", "mfrac", "mi", "mmultiscripts", "mn", "mo", "mover", "mpadded", "mphantom",
    "mprescripts", "mroot", "mrow", "ms", "mspace", "msqrt", "mstyle", "msub", "msubsup", "msup", "mtable",
    "mtd", "mtext", "mtr", "munder", "munderover", "semantics",
}  # fmt: skip
_MATHS_ATTRIBUTES = {
    "accent", "accentunder", "columnalign", "depth", "display", "displaystyle", "fence", "form", "height",
    "largeop", "linethickness", "lspace", "mathvariant", "maxsize", "minsize", "movablelimits", "rspace",
    "scriptlevel", "separator", "stretchy", "symmetric", "width",
}  # fmt: skip
_TEXT_TAGS = {
    "a", "abbr", "b", "blockquote", "br", "caption", "center", "cite", "code", "dd", "del", "details", "div",
    "dl", "dt", "em", "figcaption", "figure", "h1", "h2", "h3", "h4", "h5", "h6", "hr", "i", "img", "ins",
    "kbd", "li", "mark", "ol", "p", "pre", "q", "s", "samp", "section", "small", "span", "strong", "sub",
    "summary", "sup", "table", "tbody", "td", "tfoot", "th", "thead", "tr", "tt", "u", "ul", "var",
}  # fmt: skip
_ATTRIBUTES = {
    "a": {"href", "id", "title"},
    "img": {"alt", "src", "title", "width"},
    "li": {"id"},
    "ol": {"start"},
    "td": {"align", "colspan", "rowspan"},
    "th": {"align", "colspan", "rowspan"},
    **dict.fromkeys(_MATHS_TAGS, _MATHS_ATTRIBUTES),
}
_CLASSES = {
    "div": {"section-title"},
    "figure": {"illustration"},
    "hr": {"next-sample", "remaining-samples"},
    "section": {"footnotes"},
    "span": {"formula"},
}
_FOOTNOTE_ID = re.compile(r"fn(ref)?\d+(:\d+)?")
_LINK = re.compile(r"https?://|mailto:|#fn", re.IGNORECASE)
_EMBEDDED_IMAGE = re.compile(r"data:image/(png|jpeg|gif|webp|svg\+xml)[;,]")
# A browser would break a line between a formula and the bracket, comma or Korean particle that touches it.
_FORMULA = re.compile(r'[(\[]?<math [^<>]*display="inline">(?:(?!<math).)*?</math>[)\].,;:가-힣]{0,4}')
_HEADING = re.compile(r"(</?h)([1-6])>")
_VALUE = re.compile(r"""=\s*(?:"[^"]*"|'[^']*')""")
_TAG = re.compile(rf"<(/?)([A-Za-z][^\s/>]*)(?:{_VALUE.pattern}|[^>])*+")
# These need no end tag: they hold nothing, or the next of their kind closes them.
_SHALLOW_TAGS = {"br", "col", "hr", "img", "input", "link", "meta", "p", "td", "th", "tr", "wbr"}
_MAX_TAG_CHARACTERS = 2000  # without the values, since each attribute is compared with all the others
_MAX_TOTAL_DEPTH = 1_000_000  # summed over all tags


def is_quick_to_sanitise(html: str) -> bool:
    """Whether the nesting is shallow enough. For each tag, an HTML parser goes through all open elements.

    An end tag counts only if it closes the innermost element, so careless HTML seems deeper than it is.
    """
    unclosed: list[str] = []
    total_depth = 0
    for found in _TAG.finditer(html):
        is_end, tag = found[1], found[2].lower()
        if is_end and tag in ("ul", "ol", "dl"):
            while unclosed and unclosed[-1] in ("li", "dt", "dd"):
                unclosed.pop()
        if is_end and unclosed[-1:] == [tag]:
            unclosed.pop()
        elif not (is_end or tag in _SHALLOW_TAGS or (found[0].endswith("/") and "svg" in unclosed[-20:])):
            unclosed.append(tag)
        total_depth += len(unclosed)
        if total_depth > _MAX_TOTAL_DEPTH or len(_VALUE.sub("", found[0])) > _MAX_TAG_CHARACTERS:
            return False
    return True


def sanitise(html: str, embed: Callable[[str], str | None]) -> str:
    """`embed` returns the URL for an image's file name, or None to show only the image's description."""

    def keep(_tag: str, attribute: str, value: str) -> str | None:
        if attribute == "src":
            return value if _EMBEDDED_IMAGE.match(value) else embed(unquote(value))
        if attribute == "href":
            return value if _LINK.match(value) else None
        if attribute == "id":  # any other id could clash with one that the page uses
            return value if _FOOTNOTE_ID.fullmatch(value) else None
        return value

    clean = nh3.clean(
        _FORMULA.sub(r'<span class="formula">\g<0></span>', _headings_below_title(html)),
        tags=_TEXT_TAGS | _MATHS_TAGS,
        clean_content_tags={"script", "style", "title", "annotation"},
        attributes=_ATTRIBUTES,
        allowed_classes=_CLASSES,
        attribute_filter=keep,
        url_schemes={"http", "https", "mailto", "data"},
    )
    return clean.replace("<p></p>", "")


def _headings_below_title(html: str) -> str:
    """Makes the statement's highest heading an <h2>, since the page's title is the <h1>."""
    html = re.sub(r"<([hH][1-6])\s[^<>]*>", r"<\1>", html)
    shift = 2 - min((int(level) for _, level in _HEADING.findall(html)), default=2)
    return _HEADING.sub(lambda found: f"{found[1]}{min(6, int(found[2]) + shift)}>", html)
