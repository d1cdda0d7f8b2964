"""Loads the problem for a user's own program, as the flags of `judge run` and `judge stress` describe it."""

import os
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from judge.api import read_submission
from judge.config import Config
from judge.errors import UsageError
from judge.grading.selection import Checkers, standard_checkers, with_checkers
from judge.model import Comparison, Frozen, Problem, StandardChecker, Tool, Verdict
from judge.packages import find_problem, is_package, list_problems, load_problem
from judge.packages.paths import is_archive
from judge.packages.plain import NOT_USED, one_group

_COMPARISONS = (Comparison.TOKENS, Comparison.LINES, Comparison.EXACT)


class SubmissionFlags(Frozen, kw_only=True):
    """The flags that every command which judges one submission takes."""

    language: str | None = None
    debug: bool = False
    time_limit: float | None = None
    memory_limit: int | None = None
    tolerance: float | None = None
    checker: str | None = None  # a file, or the name of a standard checker
    interactor: str | None = None
    ignore_case: bool = False
    explain: bool = False  # look for the cause of any failure with the sanitizers
    explain_crash: bool = False  # do so only for a runtime error

    def explains(self, verdict: Verdict) -> bool:
        """Whether to run a failure again under the sanitizers. A debug build has them already."""
        return self.explain or (self.explain_crash and verdict is Verdict.RTE and not self.debug)

    @property
    def changes_checking(self) -> bool:
        return bool(self.checker or self.interactor or self.ignore_case)


class Chosen(Frozen):
    problem: Problem  # it may have unanswered inputs, and no tests
    package: Path | None = None  # None: the tests lie loose beside the source
    files: tuple[Path, ...] = ()  # those that loose tests came from


def choose_problem(name: str | None, source: Path, config: Config) -> Chosen:
    """The named problem or, without a name, the one that belongs to `source`."""
    if name is not None:
        _refuse_two_files(Path(name), source, config)
        return Chosen(load_problem(name, config, needs_answers=False), find_problem(name))
    from judge.packages.beside import named_problem, package_of, tests_beside

    is_whole = source.is_dir() or is_archive(source)
    if not source.is_file() and (str(source) in list_problems() or (is_whole and is_package(source))):
        raise UsageError(f"{source} is a problem: give your source file too")
    if not source.exists():
        read_submission(source, config=config)  # which names the likely slip
    package = package_of(source)
    if package is None:
        beside = tests_beside(source, config)
        package = None if beside.files else named_problem(source)
        if package is None:
            return Chosen(beside.problem, None, beside.files)
    return Chosen(load_problem(_as_given(package), config, needs_answers=False), package)


def with_checking(problem: Problem, flags: SubmissionFlags, config: Config) -> Problem:
    """Applies --checker, --interactor and --ignore-case."""
    if flags.checker:
        checker = _checker(flags.checker, config)
        problem = with_checkers(problem, lambda _: (checker,))
    if flags.ignore_case:
        problem = with_checkers(problem, _ignoring_case)
    if flags.interactor:
        if problem.input_file or problem.output_file or problem.output_only:
            raise UsageError(f"--interactor needs standard input and output, but {problem.name} uses files")
        root = problem.root.with_tests(lambda test: replace(test, interactor=None))
        problem = replace(problem, root=root, interactor=_tool(flags.interactor, "interactor", config))
    # If some inputs have answers, the checker probably reads them, and could not judge the others.
    needs_no_answers = flags.interactor or (problem.checks_new_inputs() and not problem.tests())
    if problem.unanswered and needs_no_answers:
        tests = [*problem.tests(), *(replace(test, answer=b"") for test in problem.unanswered)]
        problem = replace(problem, root=one_group(tests), unanswered=())
    used = [f"/{Path(each).name}: {NOT_USED}" for each in (flags.checker, flags.interactor) if each]
    warnings = (warning for warning in problem.warnings if not any(each in warning for each in used))
    return replace(problem, warnings=tuple(warnings))


def _refuse_two_files(first: Path, second: Path, config: Config) -> None:
    """Names the slip in `judge run a.cpp 1.in`, `judge run 1.in a.cpp` and `judge stress a.cpp slow.py`."""
    if not (os.path.isfile(first) and os.path.isfile(second)):  # noqa: PTH113 (it never raises)
        return
    with suppress(UsageError):
        find_problem(first)
        return
    sources = [each for each in (first, second) if config.is_code(each.name)]
    if len(sources) == 2:
        raise UsageError(
            f"{first} is a source, not a problem. Give one source at a time; to compare two, use "
            f"judge stress {first} --brute {second} --gen GENERATOR"
        )
    if sources and first.suffix not in (".yaml", ".yml"):
        input = second if sources == [first] else first
        raise UsageError(
            f"{first} is a file, not a problem. For one input, use judge run {sources[0]} --input {input}"
        )


def _checker(given: str, config: Config) -> StandardChecker | Tool:
    if given.lower() in _COMPARISONS and not Path(given).is_file():
        return StandardChecker(Comparison(given.lower()))
    return _tool(given, "checker", config)


def _tool(path: str, role: str, config: Config) -> Tool:
    from judge.languages import detect_language
    from judge.packages.native.tools import usual_convention

    try:
        program = replace(read_submission(path, config=config), from_package=True)
        detect_language(program, config)
    except UsageError as error:
        raise UsageError(f"--{role} takes a source file. {str(error).partition(', or name')[0]}") from None
    return Tool(program, usual_convention(program, role))


def _ignoring_case(checkers: Checkers) -> Checkers:
    return tuple(replace(each, ignore_case=True) for each in standard_checkers(checkers, "--ignore-case"))


def _as_given(path: Path) -> str:
    """A short spelling of the path for messages, which cannot be taken for a problem's name."""
    relative = os.path.relpath(path)
    return str(path) if relative.startswith("..") else relative if relative == "." else f"./{relative}"
