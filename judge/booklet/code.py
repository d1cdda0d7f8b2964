"""Writes Typst expressions. `string` is the only way in which a user's text gets into one."""

import re
from collections.abc import Iterable

NOTHING = "[]"
_UNPRINTABLE = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufeff\ufffe\uffff]")


def string(value: str) -> str:
    escaped = _UNPRINTABLE.sub("", value).replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n")
    return f'"{escaped}"'


def text(value: str) -> str:
    return f"text({string(value)})" if value else NOTHING


def array(items: Iterable[str]) -> str:
    return "(" + "".join(f"{item}," for item in items) + ")"


def joined(pieces: Iterable[str]) -> str:
    """The pieces of content one after another."""
    kept = [piece for piece in pieces if piece != NOTHING]
    return kept[0] if len(kept) == 1 else "{" + "\n".join(kept) + "}" if kept else NOTHING
