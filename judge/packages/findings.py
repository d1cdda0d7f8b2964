"""What the loaders share: a list of faults, and bounded reading of small files and numbers."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from fractions import Fraction
from pathlib import Path

from judge.errors import PackageError
from judge.model import MIB, Aggregation, Content, Expectation, Group, Markup, TestCase, Verdict
from judge.naming import tidy
from judge.packages.paths import files_below, inside, is_followed, may_show, require_followed
from judge.text import decode_lossy

MAX_TEXT_MIB = 16
MAX_TESTS = 100_000
MAX_GROUPS = 1000
FULL_SCORE = Fraction(100)  # of a pass-fail problem
ACCEPTED = frozenset({Verdict.AC})
ANY_VERDICT = frozenset(Verdict) - {Verdict.CE, Verdict.JE}  # that a test can give a solution
MUST_PASS = Expectation(ACCEPTED)
MUST_FAIL = Expectation(ANY_VERDICT, ANY_VERDICT - ACCEPTED)
HEADER_SUFFIXES = (".h", ".hh", ".hpp", ".inc")
# By file extension. If a language has several statements, the one that comes first here is shown.
MARKUPS = {
    "md": Markup.MARKDOWN,
    "tex": Markup.LATEX,
    "html": Markup.HTML,
    "txt": Markup.TEXT,
    "pdf": Markup.PDF,
}
LANGUAGE_CODES = {
    "english": "en", "russian": "ru", "chinese": "zh", "korean": "ko", "japanese": "ja", "ukrainian": "uk",
    "spanish": "es", "portuguese": "pt", "french": "fr", "german": "de", "italian": "it", "polish": "pl",
    "vietnamese": "vi", "kazakh": "kk", "uzbek": "uz", "arabic": "ar", "persian": "fa", "turkish": "tr",
    "romanian": "ro", "hungarian": "hu", "indonesian": "id", "thai": "th", "hebrew": "he", "swedish": "sv",
}  # fmt: skip

PYTHON_2 = re.compile(rb"#!.*\b(python2|pypy2?\s)")  # its first line is all that tells it from Python 3

# The exponent has at most two digits, because Fraction computes the power in full.
_NUMBER = re.compile(r"[+-]?([0-9]{1,40}\.?[0-9]{0,40}|\.[0-9]{1,40})([eE][+-]?[0-9]{1,2})?")


class Findings:
    """Collects a package's faults and warnings, each once, so that all are reported together."""

    def __init__(self) -> None:
        self._faults: dict[str, None] = {}
        self._warnings: dict[str, None] = {}

    def fault(self, place: Path | str, cause: str) -> None:
        self._faults[f"{place}: {cause}"] = None

    def warn(self, place: Path | str, cause: str) -> None:
        self._warnings[f"{place}: {cause}"] = None

    @contextmanager
    def collecting(self, place: Path | str | None = None) -> Iterator[None]:
        """Catches a PackageError and records its faults, with `place` in front of each if it is given."""
        try:
            yield
        except PackageError as error:
            self._faults.update((f"{place}: {fault}" if place else fault, None) for fault in error.faults)

    @contextmanager
    def tolerating(self, place: Path | str, effect: str = "") -> Iterator[None]:
        """For a part that judging can do without: a PackageError becomes a warning, after its `effect`."""
        try:
            yield
        except PackageError as error:
            self.warn(place, effect + error.faults[0])

    def named_file(self, settings: Path, relative: str, if_missing: str, *, needed: bool) -> Path | None:
        """The file that `settings` names. Unless it is `needed`, its absence is only a warning."""
        if needed or is_followed(settings.parent / relative.replace("\\", "/")):
            with self.collecting(settings):
                if (path := inside(settings.parent, relative)).is_file():
                    return path
                (self.fault if needed else self.warn)(path, if_missing)
        return None

    def share(self, other: "Findings") -> None:
        """Takes over what `other` has recorded, and whatever it records from now on."""
        self._faults |= other._faults
        self._warnings |= other._warnings
        other._faults, other._warnings = self._faults, self._warnings

    def conclude(self) -> tuple[str, ...]:
        """Raises PackageError if any fault was recorded, and otherwise returns the warnings."""
        if self._faults:
            raise PackageError(self._faults)
        return tuple(self._warnings)


@contextmanager
def blaming(place: Path | str) -> Iterator[None]:
    """Puts `place` in front of each fault that the block raises."""
    try:
        yield
    except PackageError as error:
        raise PackageError(f"{place}: {fault}" for fault in error.faults) from None


def statement_files(package: Path, stem: str, *folders: Path) -> list[tuple[str, Markup, Path]]:
    """The files named like STEM.ko.md that may be shown, with their languages, in the order of MARKUPS."""
    name = re.compile(rf"{stem}(?:\.([a-z]{{2,3}}(?:-\w+)?))?\.({'|'.join(MARKUPS)})", re.IGNORECASE)
    found = [
        (match[1] or "en", MARKUPS[match[2].lower()], path)
        for folder in folders
        for path in sorted(folder.glob("*.*"))
        if (match := name.fullmatch(path.name)) and may_show(path, package)
    ]
    return sorted(found, key=lambda each: list(MARKUPS.values()).index(each[1]))


def headers_below(folder: Path) -> dict[str, Path]:
    files = files_below(folder, needed=HEADER_SUFFIXES)
    return {name: path for name, path in files.items() if name.endswith(HEADER_SUFFIXES)}


def read_small(source: Content) -> bytes:
    """Reads a file of settings, a source or a statement, up to a limit of size. Not for test data."""
    if isinstance(source, bytes):
        return source
    require_followed(source)
    try:
        with source.open("rb") as file:
            content = file.read(min(source.stat().st_size, MAX_TEXT_MIB * MIB) + 1)
    except OSError as error:
        raise PackageError(f"{source}: {error.strerror}") from None
    if len(content) > MAX_TEXT_MIB * MIB:
        raise PackageError(f"{source}: is larger than {MAX_TEXT_MIB} MiB")
    return content


def read_small_text(path: Path) -> str:
    return decode_lossy(read_small(path))


def summed(name: str, children: Sequence[TestCase | Group]) -> Group:
    scores = (
        each.points if isinstance(each, TestCase) else (each.max_score or 0) * each.counts
        for each in children
    )
    return Group(name, tuple(children), Fraction(sum(scores)), Aggregation.SUM)


def must_get(*verdicts: Verdict) -> Expectation:
    """Some test gives one of these verdicts, and the others give any."""
    return Expectation(ANY_VERDICT, frozenset(verdicts))


def as_tags(words: Iterable[str]) -> tuple[str, ...]:
    """In small letters and each once, so that `DP` and `dp` are one tag."""
    return tuple(dict.fromkeys(filter(None, (tidy(word).lower() for word in words))))


def is_number(text: str) -> bool:
    return _NUMBER.fullmatch(text.strip()) is not None


def parse_number(text: str) -> Fraction:
    """Reads a decimal number without rounding it."""
    if not is_number(text):
        raise PackageError(f"expected a number such as 2 or 0.5, found {text[:40]!r}")
    return Fraction(text.strip())


def parse_points(text: str) -> Fraction:
    if (points := parse_number(text)) < 0:
        raise PackageError("points cannot be negative")
    return points


def parse_positive(text: str, greatest: int) -> Fraction:
    number = parse_number(text)
    if not 0 < number <= greatest:
        raise PackageError(f"must be above 0 and at most {greatest:,}, not {text.strip()}")
    return number
