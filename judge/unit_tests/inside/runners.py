"""What the tester needs of a test framework, and how unittest supplies it."""

import sys
import unittest
from collections.abc import Callable, Iterator
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

from . import gradescope


class Failure(NamedTuple):
    error: BaseException
    operands: tuple[Any, Any] | None = None  # of the `==` that did not hold


class Found(NamedTuple):
    """A test, as a runner has collected it."""

    file: str
    function: str  # such as "TestBank.test_deposit". A function with parameters is several tests
    name: str
    marks: dict[str, Any]  # see gradescope.marks_of
    counts: bool  # False: it is marked as skipped or as expected to fail, or only feeds a leaderboard
    description: str
    run: Callable[["Found | None"], Failure | None]  # takes the next test, and gives the first failure
    native: Any = None


# Gets the tests, and the error of each file that could not be loaded.
Serve = Callable[[list[Found], dict[str, BaseException]], None]


def first_line(documentation: object) -> str:
    return documentation.strip().partition("\n")[0] if isinstance(documentation, str) else ""


def is_excused(*owners: object) -> bool:
    marks = ("__unittest_skip__", "__unittest_expecting_failure__")
    return any(
        gradescope.is_leaderboard(each) or getattr(each, mark, False) for each in owners for mark in marks
    )


class _Result(unittest.TestResult):
    def __init__(self) -> None:
        super().__init__()
        self._testRunEntered = True  # so a class's fixtures last from one test's suite to the next
        self.raised: list[BaseException] = []
        self._of_fixture: BaseException = unittest.SkipTest("the test did not run")

    def addError(self, test: Any, err: Any) -> None:
        if not isinstance(test, unittest.TestCase):
            if not str(test).startswith("tearDown"):  # that belongs to the test before
                self._of_fixture = err[1]
        else:
            self.raised.append(err[1])

    addFailure = addError

    def addSubTest(self, test: Any, subtest: Any, err: Any) -> None:
        if err:
            self.raised.append(err[1])

    def addSkip(self, test: Any, reason: str) -> None:
        self.addError(test, (None, unittest.SkipTest(reason)))

    def run_one(self, test: unittest.TestCase) -> Failure | None:
        self.raised, before = [], self.testsRun
        unittest.TestSuite([test]).run(self)
        if self.testsRun == before and not self.raised:
            return Failure(self._of_fixture)
        return Failure(self.raised[0]) if self.raised else None


def _cases(suite: Any) -> Iterator[Any]:
    for each in suite:
        yield from _cases(each) if isinstance(each, unittest.TestSuite) else (each,)


def _import(file: str) -> Any:
    """Imports a file as part of the package that it is in, if any."""
    path = Path(file).absolute()
    top = next(
        folder for folder in path.parents if folder == Path.cwd() or not (folder / "__init__.py").exists()
    )
    sys.path += [each for each in (str(top), str(path.parent)) if each not in sys.path]
    return import_module(".".join(path.relative_to(top).with_suffix("").parts))


def run_unittest(files: list[str], serve: Serve) -> None:
    result, found, errors = _Result(), [], {}

    def describe(file: str, case: Any) -> Found:
        method = getattr(case, case._testMethodName)
        name = f"{type(case).__name__}.{case._testMethodName}"
        marks, counts = gradescope.marks_of(method), not is_excused(method, type(case))
        return Found(
            file, name, name, marks, counts, first_line(method.__doc__), lambda _: result.run_one(case)
        )

    for file in files:
        try:
            suite = unittest.TestLoader().loadTestsFromModule(_import(file))
            found += [describe(file, case) for case in _cases(suite)]
        except BaseException as error:
            errors[file] = error
    serve(found, errors)
