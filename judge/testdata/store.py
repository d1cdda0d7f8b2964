"""Gives each test's input and answer. Those that must be generated are kept in the cache."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec
from msgspec.structs import astuple

from judge.cache import cached, digest, find
from judge.checking import TestData, Toolbox, validate_input
from judge.checking.validators import validators_of
from judge.errors import ToolError
from judge.model import Content, Generated, Problem, TestCase, read_content
from judge.testdata.generate import generate_test, main_answer
from judge.testdata.text import clean_text, with_whole_lines

_KIND = "tests"
_HASHES = "hashes.json"
_INPUT, _ANSWER = "in", "ans"
_RECIPE_VERSION = 2  # raise it when the kit would generate or validate differently


class TestStore:
    """Safe to share between threads. It assumes that the package's files do not change while it is used."""

    def __init__(self, toolbox: Toolbox, problem: Problem) -> None:
        self._toolbox = toolbox
        self._problem = problem
        self._digests: dict[int, tuple[object, str]] = {}
        self._keys: dict[str, str] = {}

    def is_ready(self, test: TestCase) -> bool:
        return not _needs_making(test) or find(_KIND, self._key(test)) is not None

    def data(self, test: TestCase) -> TestData:
        """Generates a missing input or answer, and validates the input if it does. Raises ToolError."""
        input = self._entry(test) / _INPUT if isinstance(test.input, Generated) else self._clean(test.input)
        return TestData(
            input, self._entry(test) / _ANSWER if test.answer is None else self._clean(test.answer)
        )

    def hashes(self, test: TestCase) -> dict[str, str]:
        """The SHA-256 of each file that was made for the test, by the names that `Problem.hashes` uses."""
        if not _needs_making(test):
            return {}
        made = msgspec.json.decode((self._entry(test) / _HASHES).read_bytes(), type=dict[str, str])
        return {f"{test.name}.{suffix}": value for suffix, value in made.items()}

    def differing(self, test: TestCase) -> list[str]:
        """The names of the test's generated files that differ from the package's recorded hashes."""
        known = self._problem.hashes
        return [name for name, value in self.hashes(test).items() if known.get(name, value) != value]

    def validate(self, test: TestCase) -> None:
        """Raises ToolError unless the input is valid. A generated test is validated when it is made."""
        if _needs_making(test):
            self._entry(test)
        else:
            with _naming(test):
                self._require_valid(test, self.data(test).input)

    def _clean(self, content: Content) -> Content:
        content = clean_text(content) if self._problem.text_data else content
        return with_whole_lines(content) if self._problem.mends_lines else content

    def _entry(self, test: TestCase) -> Path:
        return cached(_KIND, self._key(test), lambda folder: self._make(test, folder))

    def _key(self, test: TestCase) -> str:
        if test.name not in self._keys:
            problem, source = self._problem, test.input
            self._keys[test.name] = digest(
                _RECIPE_VERSION,
                (self._once(source.generator), astuple(source)[1:])
                if isinstance(source, Generated)
                else source,
                [self._once(tool) for tool in validators_of(problem, test)],
                ascii((problem.constraints, test.constraints)),
                (problem.text_data, problem.mends_lines, problem.input_file, problem.output_file),
                (test.args, test.files),
                test.answer is None
                and [
                    self._once(part)
                    for part in (
                        test.answered_by or problem.main_solution,
                        problem.included,
                        problem.second_run,
                        problem.output_token,
                        test.interactor or problem.interactor,
                    )
                ],
            )
        return self._keys[test.name]

    def _once(self, part: object) -> str:
        """Digests a part that many tests share only once. The part is kept, so that its id is not reused."""
        if id(part) not in self._digests:
            self._digests[id(part)] = part, self._toolbox.builder.result_key(part)
        return self._digests[id(part)][1]

    def _make(self, test: TestCase, folder: Path) -> None:
        made: dict[str, bytes] = {}
        input: Content
        answer = None
        with _naming(test):
            if isinstance(test.input, Generated):
                input, answer = generate_test(self._toolbox, test.input)
                made[_INPUT] = input
            else:
                input = self._clean(test.input)
            self._require_valid(test, input)
            if test.answer is None:
                made[_ANSWER] = (
                    main_answer(self._toolbox, self._problem, input, test) if answer is None else answer
                )
        if self._problem.mends_lines and _ANSWER in made:
            made[_ANSWER] = read_content(self._clean(made[_ANSWER]))
        for suffix, content in made.items():
            (folder / suffix).write_bytes(content)
        hashes = {suffix: hashlib.sha256(content).hexdigest() for suffix, content in made.items()}
        (folder / _HASHES).write_bytes(msgspec.json.encode(hashes))

    def _require_valid(self, test: TestCase, input: Content) -> None:
        validation = validate_input(self._toolbox, self._problem, input, test)
        if not validation.valid:
            raise ToolError(f"the input is invalid: {validation.message}")


def _needs_making(test: TestCase) -> bool:
    return test.answer is None or isinstance(test.input, Generated)


@contextmanager
def _naming(test: TestCase) -> Iterator[None]:
    """Puts the test's name in front of the message of any ToolError."""
    try:
        yield
    except ToolError as error:
        origin = " ".join(test.input.args) if isinstance(test.input, Generated) else test.input
        detail = "" if isinstance(origin, bytes) else f" ({origin})"
        raise ToolError(f"test {test.name}{detail}: {error}") from None
