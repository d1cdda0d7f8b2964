"""A teacher's unit tests, which call a submission's functions and classes."""

from collections.abc import Mapping
from enum import StrEnum
from fractions import Fraction

from judge.model.base import Frozen
from judge.model.program import Content, Program


class Visibility(StrEnum):
    """When students may see a unit test, the earliest first. The names are Gradescope's."""

    VISIBLE = "visible"
    AFTER_DUE_DATE = "after_due_date"
    AFTER_PUBLISHED = "after_published"
    HIDDEN = "hidden"


class UnitTest(Frozen):
    key: str  # its file, its function, and its place among that function's parameters
    visibility: Visibility  # the test is a `sample` if this is VISIBLE
    weight: Fraction | None = None  # a partial score is out of this
    failure_message: str | None = None  # students read this in place of the cause of a failure


class UnitTests(Frozen):
    """The files that hold a problem's unit tests, and how they are run."""

    files: Mapping[str, Content]  # all that the tests can read, by name in their working folder
    test_files: tuple[str, ...]  # those of `files` in which tests are looked for
    modules: tuple[str, ...]  # the names by which the tests import the submission
    shared: Mapping[str, Content] = {}  # put in the submission's working folder
    pytest_version: str | None = None  # None: unittest runs them
    reference: Program | None = None  # an accepted solution. A test that it fails too is at fault itself
    replaced_builtins: tuple[str, ...] = ()  # such as `sum`: `import *` takes these from the submission
    starts_programs: bool = False  # the tests may run the submission with `subprocess`
    cases: Mapping[str, UnitTest] = {}  # by the names of the problem's tests, which have no input or answer
