"""Prepares LaTeX for parsing: drops comments, reads `\\input` files and expands the author's own macros."""

import re
from pathlib import Path

from judge.packages.links import is_public
from judge.text import decode_lossy

_GROWTH_LIMIT = 250_000  # characters that inputs and macros may add
_ROUNDS = 12
_VERBATIM = (
    r"\\begin\{(?P<kind>verbatim|lstlisting|minted)\}.*?(?:\\end\{(?P=kind)\}|\Z)"
    r"|\\verb(?P<fence>[^A-Za-z\s])[^\n]*?(?P=fence)"
)
_VERBATIM_OR_COMMENT = re.compile(
    "(" + _VERBATIM + r"|\\(?:url|href)\{[^{}\n]*\}|\\.)|%[^\n]*(?:\n[ \t]*(?=\S))?", re.DOTALL
)
_INPUT = re.compile(r"\\(?:input|include)\s*\{([^{}\0]{1,200})\}")
_DEFINITION = re.compile(
    r"\\(?:(?:re)?newcommand|providecommand|(?P<operator>DeclareMathOperator)|def)\*?\s*"
    r"\{?\\(?P<name>[A-Za-z]+)\}?\s*(?:\[(?P<count>\d)\]|(?P<parameters>(?:#\d)*))\s*(?=\{)"
)
_COMMAND = re.compile(_VERBATIM + r"|\\(?P<name>[A-Za-z]+|.)", re.DOTALL)
_BRACE = re.compile(r"\\.|[{}]", re.DOTALL)
_TOKEN = re.compile(r"\s*(\\[A-Za-z]+|\\?.|\Z)", re.DOTALL)


def prepare(source: str, folder: Path | None) -> str:
    source = _with_inputs(_without_comments(source), folder)
    source, macros = _take_definitions(source)
    _, found, body = source.partition(r"\begin{document}")
    source = body.partition(r"\end{document}")[0] if found else source
    limit = len(source) + _GROWTH_LIMIT
    for _ in range(_ROUNDS if macros else 0):
        expanded = _expand_once(source, macros, limit)
        if expanded is None or expanded == source:
            break
        source = expanded
    return source


def _without_comments(source: str) -> str:
    return _VERBATIM_OR_COMMENT.sub(lambda found: found[1] or "", source)


def _with_inputs(source: str, folder: Path | None) -> str:
    """Only `.tex` files within the statement's own folder are read, so no test can be drawn in."""
    left_bytes = _GROWTH_LIMIT

    def read(found: re.Match[str]) -> str:
        nonlocal left_bytes
        if folder is None:
            return ""
        try:
            path = folder / (found[1].removesuffix(".tex") + ".tex")
            if not (path.is_file() and is_public(path, folder)):
                return ""
            left_bytes -= path.stat().st_size
            return (
                _without_comments(decode_lossy(path.read_bytes()).replace("\r\n", "\n"))
                if left_bytes >= 0
                else ""
            )
        except (OSError, RuntimeError):  # unreadable, or a loop of links
            return ""

    for _ in range(3):
        source = _INPUT.sub(read, source)
    return source


def _argument(source: str, start: int) -> tuple[str, int]:
    """The group or single token at `start`, and where it ends."""
    token = _TOKEN.match(source, start)
    assert token is not None
    if token[1] != "{":
        return token[1], token.end()
    depth = 0
    for brace in _BRACE.finditer(source, token.start(1)):
        depth += {"{": 1, "}": -1}.get(brace[0], 0)
        if depth == 0:
            return source[token.end() : brace.start()], brace.end()
    return source[token.end() :], len(source)


def _take_definitions(source: str) -> tuple[str, dict[str, tuple[int, str]]]:
    macros, kept, position = {}, [], 0
    while found := _DEFINITION.search(source, position):
        kept.append(source[position : found.start()])
        body, position = _argument(source, found.end())
        count = int(found["count"] or len(found["parameters"]) // 2)
        macros[found["name"]] = (count, rf"\operatorname{{{body}}}" if found["operator"] else body)
    return "".join(kept) + source[position:], macros


def _expand_once(source: str, macros: dict[str, tuple[int, str]], limit: int) -> str | None:
    """None if the text would outgrow `limit`."""
    pieces, copied, position, size = [], 0, 0, len(source)
    while found := _COMMAND.search(source, position):
        position = found.end()
        if found["name"] not in macros:
            continue
        count, body = macros[found["name"]]
        for number in range(1, count + 1):
            argument, position = _argument(source, position)
            if len(argument) * body.count(f"#{number}") > limit:
                return None
            body = body.replace(f"#{number}", argument)
        if (size := size + len(body)) > limit:
            return None
        # Without the blank, `\le` and a macro that gives `n` would fuse into `\len`.
        fuses = re.search(r"\\[A-Za-z]+\Z", source[max(copied, found.start() - 30) : found.start()])
        pieces += [source[copied : found.start()], " " if fuses else "", body]
        copied = position
    return "".join(pieces) + source[copied:]
