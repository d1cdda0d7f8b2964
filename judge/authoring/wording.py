"""Counts and lists within sentences."""

from collections.abc import Iterable


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def some(names: Iterable[str], shown: int = 3) -> str:
    """Lists the first few names, as in "a, b, c and 4 more"."""
    listed = list(names)
    rest = f" and {len(listed) - shown} more" if len(listed) > shown else ""
    return ", ".join(listed[:shown]) + rest
