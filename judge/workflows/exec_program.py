"""Runs a program on any input, with no problem and no answer, for `judge exec`."""

import os
import stat
from pathlib import Path

from judge.api import make_options, read_given, read_submission
from judge.checking import TestData
from judge.execution.endings import describe_failure
from judge.execution.live import Writer, run_live
from judge.folders import cache_folder
from judge.grading.named_files import named_file_hint
from judge.languages import Executable, detect_language
from judge.model import Content, Frozen, Group, Limits, Problem, RunResult, TestCase
from judge.testdata import clean_text
from judge.workflows.session import Session

_STANDARD_INPUT = 0


class ExecRequest(Frozen, kw_only=True):
    submission: Path
    input: Path | None = None  # None: standard input
    language: str | None = None
    debug: bool = False
    time_limit: float | None = None
    memory_limit: int | None = None


class Built(Frozen):
    problem: Problem  # it has no tests, and the default limits
    executable: Executable
    limits: Limits
    input: Content | int  # a descriptor, if it is a pipe or the keyboard


class Ending(Frozen):
    result: RunResult
    message: str  # why it did not end normally, as words to follow the program's name
    hint: str = ""


def build_program(session: Session, request: ExecRequest) -> Built:
    """Raises CompileError."""
    options = make_options(time_limit_s=request.time_limit, memory_limit_mib=request.memory_limit)
    config = session.config
    program = read_submission(request.submission, request.language, config=config, debug=request.debug)
    language, input = detect_language(program, config), _input(request.input)
    problem = Problem(program.name, cache_folder(), "plain", Group("", ()), limits=config.limits)
    limits = session.judge.limits(problem, language, options, debug=program.debug)
    session.update("Compiling")
    return Built(problem, session.judge.toolbox.builder.build(program), limits, input)


def exec_program(
    session: Session, built: Built, stdout: Writer, stderr: Writer, *, on_terminal: bool
) -> Ending:
    """Raises CompileError if a failure proves to be a syntax error."""
    toolbox, executable = session.judge.toolbox, built.executable
    has_printed = False

    def print_output(chunk: bytes) -> None:
        nonlocal has_printed
        has_printed = True
        stdout(chunk)

    def print_error(chunk: bytes) -> None:
        """A traceback should name the user's own files. Other text passes unchanged."""
        known = executable.as_known(chunk)
        stderr(chunk if known == chunk.decode(errors="replace") else known.encode())

    run, input = run_live(
        toolbox.sandbox,
        executable,
        built.limits,
        built.input,
        print_output,
        print_error,
        on_terminal=on_terminal,
    )
    hint = named_file_hint(executable, only_if_opened=has_printed or not run.result.succeeded)
    if run.result.succeeded:
        return Ending(run.result, "", hint)
    toolbox.builder.check_syntax(executable)
    test, data = TestCase("", input), TestData(input, b"")
    return Ending(run.result, describe_failure(toolbox, built.problem, executable, test, data, run), hint)


def _input(path: Path | None) -> Content | int:
    """A file is given as a test's is, since some programs ask for its size or map it into memory."""
    if path is not None and str(path) != "-":
        return clean_text(read_given(path))
    try:
        is_file = stat.S_ISREG(os.fstat(_STANDARD_INPUT).st_mode)
    except OSError:  # it is closed
        return b""
    return clean_text(read_given(Path("-"))) if is_file else _STANDARD_INPUT
