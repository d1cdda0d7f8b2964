"""Runs a solution: sets up its arguments, files and interactor, and judges nothing."""

import io
import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from functools import lru_cache
from typing import TYPE_CHECKING, BinaryIO, Protocol, TypedDict, Unpack

from msgspec.structs import replace

from judge.checking import TestData, Toolbox
from judge.execution.forking import clear_miss_s, needs_cold_run
from judge.languages.executable import Executable, own_folders
from judge.languages.sources import sources_in
from judge.languages.warm_start import allowing_fork
from judge.model import Content, Convention, Frozen, Limits, OutputRule, Problem, RunResult, TestCase
from judge.sandbox import Command, Profile, Run, allows_cpu_s
from judge.sandbox.inputs import anonymous_file

if TYPE_CHECKING:
    from judge.checking.interaction import Conversation, PipeMaker


class Execution(Frozen):
    """One finished run of a solution."""

    result: RunResult
    limits: Limits
    stderr: bytes
    output: BinaryIO  # its answer, or what the interactor wrote for the checker
    conversation: "Conversation | None" = None
    whole_stderr: BinaryIO | None = None  # if it was asked for; `stderr` lacks the middle of a long one

    @property
    def delay_s(self) -> float:
        """The wall time that it may have spent waiting for a core or for the interactor."""
        return self.result.starved_s + (self.conversation.delay_s if self.conversation else 0)


class RunOptions(TypedDict, total=False):
    cpu_s: float  # stop the run at this CPU time, instead of at the time limit
    wall_s: float  # likewise for wall time
    env: Mapping[str, str]  # more environment variables
    on_start: Callable[[Run], None]  # gets the run once it has started, and may kill it
    make_pipe: "PipeMaker"  # makes the pipes to and from the interactor
    stderr_copy: int  # as in Command


class Executor(Protocol):
    """Runs one built solution to one problem. Safe to share between threads."""

    def run(
        self, test: TestCase, data: TestData, limits: Limits, **options: Unpack[RunOptions]
    ) -> AbstractContextManager[Execution]:
        """The output can be read until the `with` block ends. Raises ToolError if the interactor fails."""


def executor_for(toolbox: Toolbox, problem: Problem, executable: Executable) -> Executor:
    if problem.second_run:
        from judge.execution.twice import TwiceExecutor

        return TwiceExecutor(toolbox, problem, executable)
    return ProcessExecutor(toolbox, problem, executable)


class WholeStderr:
    """An executor that also keeps all of each run's standard error, up to the output limit."""

    def __init__(self, executor: Executor) -> None:
        self._executor = executor

    @contextmanager
    def run(
        self, test: TestCase, data: TestData, limits: Limits, **options: Unpack[RunOptions]
    ) -> Iterator[Execution]:
        with os.fdopen(anonymous_file(), "rb") as copy:
            options["stderr_copy"] = copy.fileno()
            with self._executor.run(test, data, limits, **options) as execution:
                yield replace(execution, whole_stderr=copy)


def _after(token: bytes, output: BinaryIO) -> BinaryIO:
    """The output without its first line, which must be the token. Else the submission printed it itself."""
    output.seek(0)
    is_genuine = output.read(len(token) + 1) == token + b"\n"
    return io.BytesIO(output.read() if is_genuine else b"Unauthorized output\n")


class ProcessExecutor:
    """Starts a new process for each run."""

    def __init__(self, toolbox: Toolbox, problem: Problem, executable: Executable) -> None:
        self._toolbox, self._problem = toolbox, problem
        # A carried script would be one more file in the working folder, where the ICPC format allows none.
        self._executable = executable if problem.shows_submitted_files else executable.as_carried()
        self._plain_command = lru_cache(maxsize=4)(self._executable.command)  # most tests share one
        self._may_fork = True
        self._hidden = (problem.folder, *own_folders())
        # Included files that are not compiled, such as data, are in the working folder in every format.
        names = {name for included in problem.included.values() for name in included.support}
        files = executable.files() if names or problem.shows_submitted_files else {}
        self._files = {
            name: path for name, path in files.items() if problem.shows_submitted_files or name in names
        }

    @contextmanager
    def run(
        self, test: TestCase, data: TestData, limits: Limits, **options: Unpack[RunOptions]
    ) -> Iterator[Execution]:
        problem, command = self._problem, self._command(test, data.input, limits, options)
        on_start = options.get("on_start", lambda run: None)
        if interactor := test.interactor or problem.interactor:
            if interactor.convention is Convention.CMS:
                from judge.checking.communication import communicate

                talk = communicate(self._toolbox, interactor, data, command, on_start)
            else:
                from judge.checking.interaction import converse

                make_pipe = options.get("make_pipe")
                talk = converse(self._toolbox, interactor, data, test.points, command, on_start, make_pipe)
            yield Execution(talk.result, limits, talk.stderr, io.BytesIO(talk.output or b""), talk)
            return
        stdin = b"" if problem.input_file else data.input
        with self._finished(command, stdin, limits, on_start) as run:
            result = run.result
            with (
                (run.open(problem.output_file) or io.BytesIO())
                if problem.output_file
                else run.stdout as output
            ):
                token = problem.output_token
                yield Execution(result, limits, run.stderr, _after(token, output) if token else output)

    @contextmanager
    def _finished(
        self, command: Command, stdin: Content, limits: Limits, on_start: Callable[[Run], None]
    ) -> Iterator[Run]:
        if command.preloads is not None:
            # Letting a slow program show that it is far too slow costs less than running it again.
            patient = replace(command, cpu_s=max(command.cpu_s, clear_miss_s(limits)))
            with self._toolbox.sandbox.start(patient, stdin=stdin) as run:
                on_start(run)
                is_as_asked = run.result.cpu_s <= command.cpu_s and not run.was_forked
                if is_as_asked or not needs_cold_run(run.result, limits):
                    yield run
                    return
            self._may_fork = False  # its other tests are likely to end in the same way
        with self._toolbox.sandbox.start(replace(command, preloads=None), stdin=stdin) as run:
            on_start(run)
            yield run

    def _command(self, test: TestCase, input: Content, limits: Limits, options: RunOptions) -> Command:
        problem = self._problem
        executable = self._executable
        if modules := sources_in(executable.language, test.files):
            executable = executable.as_carried({name: test.files[name] for name in modules})
        command = (executable.command if modules else self._plain_command)(limits, test.args)
        files = {**command.files, **self._files, **test.files}
        if problem.input_file:
            files[problem.input_file] = input
        command = replace(
            command,
            cpu_s=options.get("cpu_s", command.cpu_s),
            wall_s=options.get("wall_s", command.wall_s),
            env={**command.env, **options.get("env", {})},
            files=files,
            output_is_total=problem.output_rule is OutputRule.TOTAL,
            read_only=not problem.allows_file_writing,
            hidden=self._hidden,
            stderr_copy=options.get("stderr_copy"),
            keep_files=problem.output_file is not None,
        )
        # The cold run that may follow a fork would add to a dialogue, or to the copy of standard error.
        can_repeat = not (problem.interactor or test.interactor) and command.stderr_copy is None
        may_fork = self._may_fork and can_repeat and command.profile is Profile.SOLUTION
        has_room = may_fork and allows_cpu_s(clear_miss_s(limits))  # a fork may run on past the time limit
        return allowing_fork(command, executable) if has_room else command
