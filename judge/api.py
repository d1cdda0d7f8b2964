"""`judge.run` and `judge.Session`: what the `run` command does, for Python programs."""

import os
import sys
import warnings
from contextlib import nullcontext
from pathlib import Path
from typing import Self

from msgspec.structs import replace

from judge.checking.ruling import open_content
from judge.config import Config, load_config
from judge.errors import UsageError, describe_error
from judge.grading import Judge, Options
from judge.languages import read_program, with_used_files
from judge.model import MIB, Content, Program, SubmissionResult
from judge.model.problem import MAX_SIZE_MIB, MAX_TIME_S
from judge.packages import load_problem
from judge.packages.paths import is_archive
from judge.packages.plain import answer_beside
from judge.packages.tolerance import tolerance_doubt, tolerance_doubts
from judge.sandbox import Level

StrPath = str | os.PathLike[str]
MAX_JOBS = 256
_MAX_PIPED_BYTES = 256 * MIB


def run(
    problem: StrPath,
    submission: StrPath,
    *,
    language: str | None = None,
    all_tests: bool = False,
    jobs: int | None = None,
    time_limit_s: float | None = None,
    memory_limit_mib: int | None = None,
    tolerance: float | None = None,
    tests: str | None = None,
    input: StrPath | None = None,
    sandbox: str | None = None,
) -> SubmissionResult:
    """Judges a file, folder or zip of sources on a problem, given by path or name. Nothing is recorded.

    Raises UsageError, or its subclass PackageError, for bad input, and JudgeError if the sandbox cannot
    start. A failure of the package's own programs is a result, with the verdict JE.
    """
    options = make_options(all_tests, time_limit_s, memory_limit_mib, tolerance, tests, input)
    with Session(jobs=jobs, sandbox=sandbox) as session:
        return session._run(problem, submission, language, options)


class Session:
    """Judges many submissions, and keeps the sandbox and the packages' checkers running between them.

    Use it in `with`. It is safe to share between threads. It reads the settings once, when it is made.
    """

    def __init__(self, *, jobs: int | None = None, sandbox: str | None = None) -> None:
        _require_within("jobs", jobs, 1, MAX_JOBS)
        if sandbox not in (None, *Level):
            raise UsageError(f"the sandbox level must be one of {', '.join(Level)}, not {sandbox!r}")
        self._judge = Judge(load_config(), Level(sandbox) if sandbox else None, jobs)
        self._is_closed = False

    def run(
        self,
        problem: StrPath,
        submission: StrPath,
        *,
        language: str | None = None,
        all_tests: bool = False,
        time_limit_s: float | None = None,
        memory_limit_mib: int | None = None,
        tolerance: float | None = None,
        tests: str | None = None,
        input: StrPath | None = None,
    ) -> SubmissionResult:
        """Does what `judge.run` does, with the problem and the submission as they are now."""
        options = make_options(all_tests, time_limit_s, memory_limit_mib, tolerance, tests, input)
        return self._run(problem, submission, language, options)

    def close(self) -> None:
        """Ends every program that the session started."""
        if not self._is_closed:
            self._is_closed = True
            self._judge.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _run(
        self, problem: StrPath, submission: StrPath, language: str | None, options: Options
    ) -> SubmissionResult:
        if self._is_closed:
            raise UsageError("this session has been closed: make a new one")
        config = self._judge.config
        loaded = load_problem(problem, config, needs_answers=False)
        if not loaded.tests():
            load_problem(problem, config)  # which names the inputs that have no answer
        for test in loaded.unanswered:
            warnings.warn(f"{test.name}: this input has no answer, so it is not judged", stacklevel=3)
        program = read_submission(submission, language, output_only=loaded.output_only, config=config)
        doubts = tolerance_doubt(options.tolerance, options.tolerance), *tolerance_doubts(loaded)
        for doubt in filter(None, doubts):
            warnings.warn(doubt, stacklevel=3)
        return self._judge.run(loaded, program, options)


def read_submission(
    submission: StrPath,
    language: str | None = None,
    *,
    output_only: bool = False,
    config: Config | None = None,
    debug: bool = False,
) -> Program:
    """The user's own program. A single file comes with the headers or modules that it uses."""
    path = folder = Path(submission)
    try:
        if is_archive(path):
            from judge.packages.archive import MAX_SUBMISSION_MIB, unpack

            folder = unpack(path, max_mib=None if output_only else MAX_SUBMISSION_MIB)
        program = read_program(folder, path.resolve().name)
        program = replace(program, language=language and language.lower(), debug=debug)
        for file in program.sources.values():
            open_content(file).close()  # an unreadable source would otherwise end in a judge error
        return with_used_files(program, config or load_config()) if folder.is_file() else program
    except OSError as error:
        raise UsageError(describe_error(error)) from None


def make_options(
    all_tests: bool = False,
    time_limit_s: float | None = None,
    memory_limit_mib: int | None = None,
    tolerance: float | None = None,
    tests: str | None = None,
    input: StrPath | None = None,
) -> Options:
    _require_within("the time limit in seconds", time_limit_s, 0.001, MAX_TIME_S)
    _require_within("the memory limit in MiB", memory_limit_mib, 1, MAX_SIZE_MIB)
    _require_within("the tolerance", tolerance, 0, 1e100)
    options = Options(
        run_all=all_tests, time_s=time_limit_s, memory_mib=memory_limit_mib, tolerance=tolerance, tests=tests
    )
    if input is None:
        return options
    if tests is not None:
        raise UsageError("judge either on your own input or on some of the tests, not both")
    return replace(
        options, input=read_given(Path(input)), answer=answer_beside(Path(input)), show_accepted=True
    )


def read_given(path: Path) -> Content:
    """Reads a file that the user named. A pipe, or `-` for standard input, is loaded into memory at once."""
    piped = str(path) == "-"
    try:
        with nullcontext(sys.stdin.buffer) if piped else path.open("rb") as file:
            content = path if path.is_file() and not piped else file.read(_MAX_PIPED_BYTES + 1)
    except OSError as error:
        raise UsageError(f"{path}: {error.strerror}") from None
    if isinstance(content, bytes) and len(content) > _MAX_PIPED_BYTES:
        raise UsageError(f"{path}: more than {_MAX_PIPED_BYTES // MIB} MiB came through; save it as a file")
    return content


def _require_within(name: str, value: float | None, low: float, high: float) -> None:
    if value is not None and not low <= value <= high:
        raise UsageError(f"{name} must be from {low:g} to {high:g}, not {value}")
