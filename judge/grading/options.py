"""The options for judging one submission, and the progress reports that a caller can listen to."""

from collections.abc import Callable
from enum import StrEnum

from judge.model import Content, Frozen, TestResult


class Options(Frozen, kw_only=True):
    run_all: bool = False  # also run the tests that can no longer change the result
    stop_at_timeout: bool = False  # with `run_all`: but not those that follow a time-out
    jobs: int | None = None  # the most tests to run at once, where fewer than the judge's are wanted
    time_s: float | None = None  # for every language
    memory_mib: int | None = None
    tolerance: float | None = None
    tests: str | None = None  # a pattern for the names of the tests to run, or of their groups
    input: Content | None = None  # judge on this input alone
    answer: Content | None = None  # the answer to `input`; by default the main solution supplies it
    pictures: bool = False  # for a page: have the first failures drawn, and keep more of their data
    show_accepted: bool = False  # keep evidence for accepted tests too
    # For the author of the submission: keep an accepted test's standard error, and the whole of each file
    # of which a failure shows only a part. With `show_accepted`, keep every test's files whole.
    keep_files: bool = False
    first_test: str | None = None  # run it before the others and, if it fails, stop there unless `run_all`
    locate_difference: bool = True  # False: excerpts do not depend on where the output is wrong


class Stage(StrEnum):
    COMPILING = "compiling"
    GENERATING = "generating"
    TIMING = "timing"  # running the accepted solutions, to derive the time limit
    JUDGING = "judging"


class Progress(Frozen):
    stage: Stage
    done: int = 0
    total: int = 0
    test: TestResult | None = None  # the latest result; results come in test order
    warning: str = ""


Listener = Callable[[Progress], None]


def ignore(progress: Progress) -> None:
    """The listener of a caller that wants only the result."""
