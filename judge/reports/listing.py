"""Source code and excerpts of files, as numbered lines of safe HTML."""

import time
from functools import lru_cache
from html import escape
from pathlib import PurePosixPath

from markupsafe import Markup
from pygments.lexer import Lexer
from pygments.lexers import find_lexer_class, get_all_lexers
from pygments.token import Comment, Keyword, Name, Number, String, _TokenType

from judge.model import Excerpt, Frozen
from judge.reports.formatting import decoded, visible
from judge.text import decode_source

SHOWN_LIMIT_CHARACTERS = 256 << 10
SHOWN_LIMIT_LINES = 5000
_COLOURED_AS = {".C": ".cpp", ".h": ".cpp", ".pp": ".pas", ".p": ".pas", ".lpr": ".pas"}
# Some lexers take far more than linear time on unusual input, so long lines and slow files stay plain.
_LEXED_LINE_LIMIT = 500
_LEXING_BUDGET_S = 0.5
_CLASSES = (
    (Comment.Preproc, "k"), (Comment.PreprocFile, "s"), (Comment, "c"), (Keyword.Type, "t"), (Keyword, "k"),
    (String, "s"), (Number, "n"), (Name.Function, "f"), (Name.Class, "f"), (Name.Builtin, "t"),
)  # fmt: skip


class Highlighted(Frozen):
    lines: tuple[Markup, ...]
    cut: bool
    is_garbled: bool = False  # its encoding is unknown


@lru_cache(maxsize=32)  # a source may be in many similar pairs
def highlight(name: str, source: bytes | str) -> Highlighted:
    """Chooses the programming language by the extension of `name`."""
    known = decode_source(source) if isinstance(source, bytes) else source
    whole = decoded(source) if known is None and isinstance(source, bytes) else visible(known or "")
    whole = whole.removesuffix("\n")
    lines = whole[:SHOWN_LIMIT_CHARACTERS].split("\n")[:SHOWN_LIMIT_LINES]
    text = "\n".join(lines)
    lexer = _lexer(PurePosixPath(name).suffix) if max(map(len, lines)) <= _LEXED_LINE_LIMIT else None
    html = _coloured(text + "\n", lexer) if lexer else escape(text)
    return Highlighted(
        tuple(map(Markup, html.split("\n")[: len(lines)])), len(text) < len(whole), known is None
    )


@lru_cache(maxsize=64)
def _lexer(suffix: str) -> Lexer | None:
    # The library's own look-up by file name compiles a pattern for each of its hundreds of languages.
    pattern = "*" + _COLOURED_AS.get(suffix, suffix.lower())
    names = [name for name, _, patterns, _ in get_all_lexers(plugins=False) if pattern in patterns]
    lexer = max(filter(None, map(find_lexer_class, names)), key=lambda each: each.priority, default=None)
    return lexer() if lexer else None


@lru_cache(maxsize=256)
def _class(token: _TokenType) -> str | None:
    return next((name for kind, name in _CLASSES if token[: len(kind)] == kind), None)


def _coloured(text: str, lexer: Lexer) -> str:
    """Adds a <span> around each token of a line. The text is copied from `text`, so no lexer can alter it."""
    deadline_s = time.thread_time() + _LEXING_BUDGET_S
    pieces, copied = [], 0
    for number, (start, token, value) in enumerate(lexer.get_tokens_unprocessed(text)):
        if (name := _class(token)) and start >= copied:
            end = start + len(value)
            spans = (
                line and f'<span class="{name}">{escape(line)}</span>' for line in text[start:end].split("\n")
            )
            pieces += [escape(text[copied:start]), "\n".join(spans)]
            copied = end
        if number % 8 == 7 and time.thread_time() > deadline_s:
            break
    return "".join(pieces) + escape(text[copied:])


def excerpt_lines(excerpt: Excerpt, show_blanks: bool = False) -> list[Markup]:
    """The lines with the first difference marked."""

    def shown(text: str) -> str:
        return visible(text.replace(" ", "·").replace("\t", "→") if show_blanks else text)

    lines = [Markup.escape(shown(line)) for line in excerpt.lines]
    if excerpt.mark and excerpt.mark[0] < len(lines):
        index, start, end = excerpt.mark
        line = excerpt.lines[index]
        parts = (line[:start], line[start:end], line[end:])
        lines[index] = Markup("{}<mark>{}</mark>{}").format(*map(shown, parts))
    return lines
