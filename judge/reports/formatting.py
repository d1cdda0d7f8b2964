"""Formats numbers, times and users' text for a page or a terminal."""

import re
import unicodedata
from fractions import Fraction
from functools import cache

from judge.config import load_config
from judge.model import round_score
from judge.text import decode_lossy

# Controls other than tab and newline, the marks that reorder text, and the surrogates of undecodable names.
_INVISIBLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def visible(text: str) -> str:
    """Replaces each character that would hide or rearrange others with a visible sign, such as ␛."""
    return text if text.isprintable() else _INVISIBLE.sub(_sign, text.replace("\r\n", "\n"))


def _sign(match: re.Match[str]) -> str:
    code = ord(match[0])
    return chr(0x2400 + code) if code < 0x20 else "\ufffd"


def columns(text: str) -> int:
    """How wide `text` is in a terminal: a Hangul syllable takes two columns, and an accent none."""
    if text.isascii():
        return len(text)
    return sum(
        0 if unicodedata.combining(each) else 2 if unicodedata.east_asian_width(each) in "WF" else 1
        for each in text
    )


def decoded(data: bytes) -> str:
    """A file's text for display."""
    return visible(decode_lossy(data))


def score(value: Fraction | int) -> str:
    return str(round_score(Fraction(value)))


def seconds(time_s: float) -> str:
    return f"{time_s:.3f}\u00a0s"


def mebibytes(memory_mib: float) -> str:
    return f"{memory_mib:.1f}\u00a0MiB"


def file_size(size_bytes: int) -> str:
    for unit, scale in (("MiB", 1 << 20), ("KiB", 1 << 10)):
        if size_bytes >= scale:
            return f"{size_bytes / scale:.1f}\u00a0{unit}"
    return f"{size_bytes}\u00a0B"


def clock(time_s: float | Fraction) -> str:
    """A time since the start of a contest, as h:mm."""
    hours, minutes = divmod(int(time_s // 60), 60)
    return f"{hours}:{minutes:02}"


def language_name(language_id: str) -> str:
    """Falls back on the id, as an old result may name a language that is no longer configured."""
    return _language_names().get(language_id, language_id)


@cache
def _language_names() -> dict[str, str]:
    return {id: language.name for id, language in load_config().languages.items()}
