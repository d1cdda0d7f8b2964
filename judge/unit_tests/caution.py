"""Loading a problem runs its test file. A command that judges nothing does so only in isolation."""

from collections.abc import Iterator
from contextlib import contextmanager

_callers: list[None] = []  # one item for each open `isolated_loading`


@contextmanager
def isolated_loading() -> Iterator[None]:
    """Meanwhile, in every thread, a test file that cannot be run in isolation is a PackageError."""
    _callers.append(None)
    try:
        yield
    finally:
        _callers.pop()


def needs_isolation() -> bool:
    return bool(_callers)
