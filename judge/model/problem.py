"""A problem, whatever the format of its package."""

import math
from collections.abc import Mapping
from enum import StrEnum
from pathlib import Path
from typing import Annotated

from msgspec import Meta
from msgspec.structs import replace

from judge.model.base import Frozen
from judge.model.program import Checker, Content, Program, Solution, StandardChecker, Tool
from judge.model.tests import Constraints, Group, TestCase
from judge.model.unit_tests import UnitTests

MAX_TIME_S = 3600
MAX_SIZE_MIB = 1 << 20

Seconds = Annotated[float, Meta(gt=0, le=MAX_TIME_S)]
Mebibytes = Annotated[int, Meta(gt=0, le=MAX_SIZE_MIB)]


class Limits(Frozen, forbid_unknown_fields=True):
    """What a program may use in one run."""

    time_s: Seconds = 2.0
    memory_mib: Mebibytes = 256
    output_mib: Mebibytes = 64  # see OutputRule

    @property
    def wall_s(self) -> float:
        return 2 * self.time_s + 1


class OutputRule(StrEnum):
    """How the output limit applies to a submission."""

    ROOMY = "roomy"  # to its output, and raised for a test whose answer needs more
    EXACT = "exact"  # to its output, and never raised
    TOTAL = "total"  # to the sum of its output, standard error and files, and never raised


class SecondRun(StrEnum):
    """How a solution is run again on each test. The checker judges the output of this second run."""

    PLAIN = "plain"  # its input is what the interactor of the first run wrote
    INTERACTIVE = "interactive"  # the interactor runs again, and that is the interactor's input
    BY_FILE = "by-file"  # the runs get the arguments `0 FILE` and `1 FILE`, and the first writes FILE


class TimeRule(Frozen):
    """A time limit that follows from the slowest test of some solutions, rounded up."""

    solutions: tuple[Program, ...]
    multiplier: float
    resolution_s: float = 1.0
    partly: tuple[tuple[Program, tuple[str, ...]], ...] = ()  # these are timed on the named tests alone

    def limit_s(self, slowest_s: float) -> float:
        return max(1, math.ceil(slowest_s * self.multiplier / self.resolution_s)) * self.resolution_s


class Markup(StrEnum):
    MARKDOWN = "markdown"
    HTML = "html"
    LATEX = "latex"
    TEXT = "text"
    PDF = "pdf"


class Statement(Frozen):
    """In Markdown, `{{samples}}` marks where the samples go; without it they come last."""

    language: str  # such as "en"
    markup: Markup
    content: Content  # UTF-8 with constants filled in, unless it is a PDF
    folder: Path | None = None  # where its images are


def _nearest(texts: tuple[Statement, ...], language: str) -> Statement | None:
    preference = {"en": 1, language: 0}
    return min(texts, key=lambda each: preference.get(each.language, 2), default=None)


class Sample(Frozen):
    """An example as the statement shows it."""

    name: str  # that of its test, if it is judged
    input: Content | None = None
    output: Content | None = None
    interaction: Content | None = None  # lines start with "<" from the judge and ">" from the solution
    judged: bool = True


class Problem(Frozen):
    name: str
    folder: Path
    format: str  # such as "native", "plain" or "polygon"
    root: Group  # its score is the submission's
    titles: Mapping[str, str] = {}  # by language
    source: str = ""
    summaries: Mapping[str, str] = {}  # by language: one line of plain text, for lists of problems
    tags: tuple[str, ...] = ()
    difficulty: int | None = None  # from 1 to 10
    limits: Limits = Limits()
    output_rule: OutputRule = OutputRule.ROOMY
    time_limits_s: Mapping[str, float] = {}  # by language id, where they differ
    time_rule: TimeRule | None = None  # where given, it replaces `limits.time_s`
    states_time_limit: bool = True  # False: the limit is derived or a default, and a contest may set it
    source_limit_kib: int | None = None
    languages: tuple[str, ...] | None = None  # the ids of those allowed; None: all
    statements: tuple[Statement, ...] = ()
    editorials: tuple[Statement, ...] = ()  # these explain the solution, so they are secret in a contest
    attachments: Mapping[str, Path] = {}  # files for contestants, by their relative names
    samples: tuple[Sample, ...] = ()
    constraints: Constraints = {}
    checkers: tuple[Checker, ...] = (StandardChecker(),)  # all must accept
    validators: tuple[Tool, ...] = ()
    generator: Tool | None = None  # the Python generator, whose `stress` function makes small inputs
    visualiser: Tool | None = None
    main_solution: Program | None = None
    solutions: tuple[Solution, ...] = ()
    hashes: Mapping[str, str] = {}  # SHA-256 of generated files, by "TEST.in" and "TEST.ans"
    text_data: bool = True  # test files are text: a BOM is dropped, and CRLF is read as LF
    mends_lines: bool = False  # in test files, a lone CR is read as LF too, and a last line gets its LF
    open_to_hacks: bool = False
    withheld: tuple[Path, ...] = ()  # samples and attachments that are hidden, as they link to private files
    unanswered: tuple[TestCase, ...] = ()  # inputs found with no answer, which are no part of `root`
    warnings: tuple[str, ...] = ()  # oddities of the package that change no verdict

    # The kind of problem.
    interactor: Tool | None = None
    max_passes: int = 1  # above 1: the checker or interactor may ask for another run, on a new input
    second_run: SecondRun | None = None
    input_file: str | None = None  # the submission reads this file, not standard input
    output_file: str | None = None
    accepts_text: bool = False  # a text file may be submitted in place of a program that prints it
    output_only: bool = False  # a submission is one output file for each test
    # Files laid over the submission before it is built, by language id or "default". A program's
    # `entry`, if set, replaces the submission's.
    included: Mapping[str, Program] = {}
    submission_stem: str | None = None  # beside included files, a lone source gets this name
    # The text that is put before and after a submission's source, by language id. The package's own
    # solutions are whole programs already.
    wrappers: Mapping[str, tuple[bytes, bytes]] = {}
    output_token: bytes | None = None  # a secret line that the included code prints ahead of the output
    # A submission's own files are in its working folder, and in that of an ICPC output validator.
    shows_submitted_files: bool = False
    allows_file_writing: bool = True  # a submission may write in its working folder
    unit_tests: UnitTests | None = None  # a submission is a Python module, which these tests call

    def title(self, language: str = "en") -> str:
        return self.titles.get(language) or next(iter(self.titles.values()), self.name)

    def summary(self, language: str = "en") -> str:
        return self.summaries.get(language) or next(iter(self.summaries.values()), "")

    def statement(self, language: str = "en") -> Statement | None:
        """The statement in `language`, or else in English, or else the first."""
        return _nearest(self.statements, language)

    def editorial(self, language: str = "en") -> Statement | None:
        """The editorial in `language`, or else in English, or else the first."""
        return _nearest(self.editorials, language)

    def with_listed_limit(self, time_s: float | None) -> "Problem":
        """As in DOMjudge, the time limit in a contest's list applies to a package that states none."""
        if time_s is None or (self.states_time_limit and time_s == self.limits.time_s):
            return self
        if self.states_time_limit:
            cause = f"its own time limit of {self.limits.time_s:g} s applies, not the contest's {time_s:g} s"
            return replace(self, warnings=(*self.warnings, f"{self.folder}: {cause}"))
        return replace(self, limits=replace(self.limits, time_s=time_s), time_rule=None)

    def unanswered_samples(self) -> dict[str, Content | None]:
        """The inputs, by name, of the samples that can be shown only once the package's programs have run.

        An input is None if a generator has yet to make it.
        """
        has_solution = self.main_solution is not None and not self.interactor and self.max_passes == 1
        return {
            each.name: each.input
            for each in self.samples
            if (
                each.judged and not each.interaction
                if each.input is None
                else has_solution and each.output is None
            )
        }

    def checks_new_inputs(self) -> bool:
        """Whether anything can tell if an output is right for an input that has no answer file."""
        by_program = all(isinstance(each, Tool) for each in self.checkers)
        return bool(self.main_solution or self.interactor or by_program) and not self.unit_tests

    def tests(self) -> list[TestCase]:
        """Each test once, in the order of judging."""
        unique: dict[str, TestCase] = {}
        for test in self.root.tests():
            unique.setdefault(test.name, test)
        return list(unique.values())
