"""Source code, and the roles that a package's own programs play."""

from collections.abc import Mapping
from enum import StrEnum
from fractions import Fraction
from pathlib import Path

from judge.model.base import Frozen
from judge.model.verdict import Verdict

# A file that is read when needed, or content that is already at hand.
Content = Path | bytes


def read_content(content: Content) -> bytes:
    return content if isinstance(content, bytes) else content.read_bytes()


class Program(Frozen):
    """Files by their relative names in the build folder, whose root is on the include path."""

    name: str  # as shown to users
    sources: Mapping[str, Content]  # these decide the language, and those in it are compiled
    support: Mapping[str, Content] = {}  # laid beside the sources, such as headers or modules
    language: str | None = None  # None: detected from the sources
    entry: str | None = None  # the file or class to start; None: found from the sources
    flags: tuple[str, ...] = ()  # added to the compile command
    forks: bool = False  # it may start processes, whatever its language allows
    from_package: bool = False  # a problem's setter wrote it, perhaps in the language's `newer_standard`
    debug: bool = False  # build it with its language's checks, and judge it under relaxed limits

    def mentions(self, text: str) -> bool:
        """Whether any of its files contains `text`."""
        files = (*self.sources.values(), *self.support.values())
        return any(text.encode() in read_content(each) for each in files)


class Convention(StrEnum):
    """How a package's program is called, and how it answers."""

    PYTHON = "python"  # a function over judge.kit
    TESTLIB = "testlib"
    ICPC = "icpc"
    DMOJ = "dmoj"
    COCI = "coci"
    PEG = "peg"
    HUSTOJ = "hustoj"
    LEMON = "lemon"
    SYZOJ = "syzoj"
    UOJ = "uoj"
    CMS = "cms"
    CHECKTESTDATA = "checktestdata"  # for input validators only


class Scale(StrEnum):
    """What the number in a testlib program's partial result means. Each format has its own rule."""

    POINTS = "points"  # out of the test's own points
    SHARE = "share"  # out of 1
    PERCENT = "percent"
    SHARE_OR_PERCENT = "share-or-percent"  # out of 1 if it is at most 1, and else out of 100
    OUT_OF_200 = "out-of-200"
    NOTHING = "nothing"  # any number earns 0


class ManagerOutput(StrEnum):
    """What a manager prints."""

    SHARE = "share"  # the share of the test's points, as a CMS checker does
    FOR_CHECKER = "for-checker"  # an output, which the problem's checker judges
    EITHER = "either"  # a share if it is one number from 0 to 1, and else an output


class Communication(Frozen):
    """How a manager, which is an interactor of the CMS convention, is connected to the solution."""

    processes: int = 1  # copies of the solution that run at once, each with two named pipes
    uses_streams: bool = True  # the pipes are its standard input and output; else it gets their names
    output: ManagerOutput = ManagerOutput.SHARE


class Tool(Frozen):
    """A checker, validator, generator, interactor or visualiser."""

    program: Program
    convention: Convention
    args: tuple[str, ...] = ()
    quitp_scale: Scale = Scale.POINTS  # of testlib's `quitp(x)`
    pc_scale: Scale = Scale.PERCENT  # of testlib's `_pc(n)`
    communication: Communication = Communication()


class Comparison(StrEnum):
    TOKENS = "tokens"  # any run of blanks equals any other
    LINES = "lines"  # the same lines, ignoring blanks at their ends and empty lines at the end
    LINE_TOKENS = "line-tokens"  # the same tokens on each line, ignoring empty lines at the end
    FILLED_LINES = "filled-lines"  # the same tokens on the same lines, ignoring lines that have none
    EXACT = "exact"  # the same bytes, CRLF counting as LF
    SPACED_TOKENS = "spaced-tokens"  # tokens, with identical blanks between them


class StandardChecker(Frozen):
    comparison: Comparison = Comparison.TOKENS
    ignore_case: bool = False
    # With either, a number in the answer matches any number within one of them.
    absolute_tolerance: float | None = None
    relative_tolerance: float | None = None


Checker = StandardChecker | Tool


class Expectation(Frozen):
    """What a reference solution must get on the tests whose names match `tests`."""

    permitted: frozenset[Verdict]  # every test's verdict is one of these
    required: frozenset[Verdict] = frozenset()  # if any, some test's verdict is one of these
    score: tuple[Fraction, Fraction] | None = None  # inclusive
    message: str | None = None  # part of some test's message
    tests: str = "*"  # unless it is "*", `score` is that of the group of this name
    test_names: frozenset[str] | None = None  # if given, these are the tests, and `tests` only labels them
    overall: frozenset[Verdict] = frozenset()  # if any, the submission's own verdict is one of these
    below_full_score: bool = False


class Solution(Frozen):
    """A reference solution. Its program's name is its path in the solutions folder."""

    program: Program
    expectations: tuple[Expectation, ...]

    @property
    def is_accepted(self) -> bool:
        return any(rule.tests == "*" and rule.permitted == {Verdict.AC} for rule in self.expectations)
