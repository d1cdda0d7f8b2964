"""The errors that users see. Each message names the file, the cause and, where there is one, the fix."""

from collections.abc import Iterable


class JudgeError(Exception):
    """The base class of every error that judge raises on purpose."""

    exit_code = 3


class UsageError(JudgeError):
    """Wrong usage, or a file that cannot be read."""

    exit_code = 2


class PackageError(UsageError):
    """A problem package or configuration file has faults; `faults` holds all that were found."""

    def __init__(self, faults: str | Iterable[str]) -> None:
        self.faults = (faults,) if isinstance(faults, str) else tuple(faults)
        super().__init__("\n".join(self.faults))


class SandboxError(JudgeError):
    """The sandbox could not start, or failed during a run."""


class ToolError(JudgeError):
    """A package's own program (checker, generator, validator, main solution) failed."""


def describe_error(error: JudgeError | OSError) -> str:
    text = str(error)
    if isinstance(error, OSError) and error.strerror:
        text = f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    return text.encode(errors="backslashreplace").decode()  # a path that is not UTF-8 could not be stored


def missing_extra(what: str, extra: str) -> str:
    """The message for a feature whose optional dependencies are not installed."""
    return f"{what} needs the extra judge[{extra}]: in a clone, pip install '.[{extra}]'"


def suggestion(word: str, known: Iterable[str]) -> str:
    """Returns " Did you mean ...?" with the nearest word in `known`, or "" if none is near."""
    import difflib

    spellings = {name.casefold(): name for name in known}
    nearest = difflib.get_close_matches(word.casefold(), spellings, n=1)
    return f" Did you mean '{spellings[nearest[0]]}'?" if nearest else ""
