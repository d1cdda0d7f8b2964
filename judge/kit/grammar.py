"""The one grammar of numbers, and how a token is shown in a message.

Python's own `int` and `float` take too much: `1_000`, `nan`, `inf`, digits of other scripts.
"""

from __future__ import annotations

import re

BOM = b"\xef\xbb\xbf"
BLANKS = b" \t\n\r\v\f"
# Python refuses to convert longer integers, as that takes quadratic time.
INTEGER = re.compile(rb"0|-?[1-9][0-9]{0,3999}")
REAL = re.compile(rb"[+-]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][+-]?[0-9]+)?")

_SHOWN_BYTES = 40
# Fillers, joiners and the empty Braille cell count as printable, but draw nothing.
_BLANK_LOOKING = "\u034f\u115f\u1160\u2800\u3164\ufe0e\ufe0f\uffa0"


def quote(token: bytes) -> str:
    """The start of a token in quotes. A character that cannot be seen is spelled out, as in \\u00a0."""
    text = "".join(map(_visible, token[:_SHOWN_BYTES].decode(errors="backslashreplace")))
    return f'"{text}…"' if len(token) > _SHOWN_BYTES else f'"{text}"'


def _visible(character: str) -> str:
    if character in "\t\n" or (character.isprintable() and character not in _BLANK_LOOKING):
        return character
    code = ord(character)
    return f"\\u{code:04x}" if 0x7F < code <= 0xFFFF else character.encode("unicode_escape").decode()
