"""Names of people, problems and files: how they are stored, sorted and compared."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable
from functools import lru_cache
from itertools import count, product
from string import ascii_uppercase

JOINT = re.compile(r"[\s_-]+")  # between the words of a name
# What the Contest API allows as the id of a contest, a problem or an account.
ID_PATTERN = r"\A[A-Za-z0-9_](?:[A-Za-z0-9_.-]{0,34}[A-Za-z0-9_-])?\Z"
_SIGNS = " _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$"  # as Unicode sorts them, all before digits and letters
# These letters sort with plain ones, although Unicode does not split them into a letter and an accent.
_SORTED_AS = {ord(sign): chr(place) for place, sign in enumerate(_SIGNS, 1)} | str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ħ": "h", "æ": "ae", "œ": "oe"}
)


def tidy(name: str) -> str:
    """The name for display: with single spaces, and in NFC, as macOS splits Hangul and accents into parts."""
    return " ".join(unicodedata.normalize("NFC", name).split())


def fold(name: str) -> str:
    """A key for comparing names that ignores letter case and Unicode form."""
    return tidy(unicodedata.normalize("NFKC", name).casefold())


def squeeze(name: str) -> str:
    """Like `fold`, but `Two Sums`, `two_sums` and `TwoSums` get one key. `1-2` still differs from `12`."""
    return re.sub(r"(?<!\d)-|-(?!\d)", "", JOINT.sub("-", fold(name)))


def usual_spellings(names: Iterable[str], key: Callable[[str], str] = fold) -> dict[str, str]:
    """Maps each name to the most common spelling among the names with the same `key`."""
    counts = Counter(names)
    usual: dict[str, str] = {}
    for name in sorted(counts, key=lambda name: (-counts[name], tidy(name))):
        usual.setdefault(key(name), tidy(name))
    return {name: usual[key(name)] for name in counts}


def storable(name: str) -> str:
    """Makes a file name or argument valid UTF-8, by writing each invalid byte as a backslash escape."""
    return name.encode(errors="surrogateescape").decode(errors="backslashreplace")


def unaccented(name: str) -> str:
    """The same for any letter case, and with or without accents."""
    return "".join(
        each for each in unicodedata.normalize("NFKD", name) if not unicodedata.combining(each)
    ).casefold()


@lru_cache(maxsize=1 << 16)
def alphabetical_order(name: str) -> tuple[str, str, str]:
    """A sort key after the Unicode Collation Algorithm: letters decide first, then accents, then case."""
    letters = unaccented(name).translate(_SORTED_AS)
    # Other signs, such as emoji, also come before digits.
    letters = re.sub(r"[^\w\x00-\x7f]", r"/\g<0>", letters)
    return letters, unicodedata.normalize("NFKD", name).casefold(), name.swapcase()


def natural_order(name: str) -> list[int | str]:
    """A sort key that puts `task9` before `task10`."""
    parts = re.split(r"([0-9]{1,18})", name.casefold())
    return [int(part) if index % 2 else part for index, part in enumerate(parts)]


def free_label(taken: set[str]) -> str:
    """The first of A, B, ..., Z, AA, AB, ... that no problem has."""
    labels = ("".join(letters) for size in count(1) for letters in product(ascii_uppercase, repeat=size))
    return next(label for label in labels if label not in taken)
