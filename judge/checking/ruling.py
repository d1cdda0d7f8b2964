"""What checkers, interactors and validators are given, and what they decide."""

import io
from collections.abc import Mapping
from fractions import Fraction
from typing import BinaryIO

from judge.model import Constraints, Content, Frozen, Verdict
from judge.sandbox import Run

MAX_MESSAGE_CHARACTERS = 2000

Span = tuple[int, int]  # the offsets of some bytes: start and end


class TestData(Frozen):
    """One test's files, ready to use."""

    input: Content
    answer: Content
    feedback: Mapping[str, bytes] = {}  # an ICPC validator's files from the earlier passes
    submission: Mapping[str, Content] = {}  # the submitted files, which an ICPC output validator may read


class Ruling(Frozen):
    """The decision on one output. A checker or interactor that itself fails raises a ToolError instead."""

    verdict: Verdict
    message: str = ""
    credit: Fraction | None = None  # the share of the test's points, if the checker gave one
    points: Fraction | None = None  # the score itself, if the checker gave one
    difference: tuple[Span, Span] | None = None  # the first difference, in the output and in the answer
    next_pass: TestData | None = None  # the data for the submission's next run, in a multi-pass problem
    team_message: str | None = None  # what the contestant may see; None means all of `message`
    score_fault: str = ""  # what is wrong with the score files; the test's ScoreRule says if that matters

    @property
    def public_message(self) -> str:
        return self.message if self.team_message is None else self.team_message


ACCEPTED = Ruling(Verdict.AC)


class Bound(Frozen):
    """One end of the range to which a validator held a named value."""

    name: str
    side: int  # 0 for the least value, 1 for the greatest
    value: int | float | None  # None: it depends on the input, or the validator did not say
    is_reached: bool


class Validation(Frozen):
    """What a validator decided about an input."""

    valid: bool
    message: str = ""  # why it is invalid
    reached: Constraints = {}  # the least and greatest value that it has for each named constraint
    # A validator that does not report values may still report both ends of each range that it checked.
    bounds: tuple[Bound, ...] = ()
    reports_values: bool = False  # a name that is not in `reached` was not read


def open_content(content: Content) -> BinaryIO:
    return io.BytesIO(content) if isinstance(content, bytes) else content.open("rb")


def content_size(content: Content) -> int:
    return len(content) if isinstance(content, bytes) else content.stat().st_size


def read_file(run: Run, name: str) -> bytes | None:
    """A file that the run left in its working folder."""
    file = run.open(name)
    if file is None:
        return None
    with file:
        return file.read()


def as_message(text: bytes | str) -> str:
    if isinstance(text, str):
        text = text.encode(errors="backslashreplace")  # half a surrogate pair could not be stored
    text = text[: 4 * MAX_MESSAGE_CHARACTERS].decode(errors="replace").strip()
    return text if len(text) <= MAX_MESSAGE_CHARACTERS else text[:MAX_MESSAGE_CHARACTERS] + "…"
