"""Compares the names of people and teams as a reader would see them."""

import re
import unicodedata

# Letters and marks that draw nothing: joiners, variation selectors, Hangul fillers and the blank of Braille.
_BLANKS = re.compile(
    "[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u2065\u2800\u3164\ufe00-\ufe0f\uffa0\ufff0-\ufff8"
    "\U0001d159\U000e0000-\U000e0fff]"
)
KEY_LENGTH = 100


def name_key(name: str) -> str:
    """The same for names that differ only in letter case, width, spacing or invisible characters.

    It is empty if nothing of the name can be seen.
    """
    drawn = (each for each in _BLANKS.sub("", name) if unicodedata.category(each) not in ("Cc", "Cf", "Cs"))
    return "".join(unicodedata.normalize("NFKC", "".join(drawn)).casefold().split())[:KEY_LENGTH]
