"""Builds and runs a package's own programs. Any failure of theirs is a ToolError that names them."""

import copy
from collections.abc import Mapping, Sequence
from typing import Any, BinaryIO, Self

from msgspec.structs import replace

from judge.checking.failure_messages import describe_ending
from judge.checking.warm import Reply, WarmHosts
from judge.config import Config
from judge.errors import SandboxError, ToolError
from judge.languages import Builder, CompileError, Executable
from judge.languages.warm_start import allowing_fork
from judge.model import Content, Frozen, Limits, Program, RunResult, Stop, Tool
from judge.sandbox import Command, Run, Sandbox


class Call(Frozen):
    """What a program is given for one run."""

    args: Sequence[str] = ()  # these come before the tool's own arguments
    stdin: Content = b""
    files: Mapping[str, Content] = {}  # put in its working folder, by name
    folders: tuple[str, ...] = ()  # made there, empty
    start_in: str = "."  # its current folder: the working folder, or one of `folders`
    env: Mapping[str, str] = {}  # more environment variables


class Toolbox:
    """Safe to share between threads. `role` is what messages call a program, such as "checker"."""

    def __init__(self, config: Config, sandbox: Sandbox) -> None:
        self.config = config
        self.sandbox = sandbox
        self.builder = Builder(config, sandbox)
        self.hosts = WarmHosts(sandbox)
        # The program is stored too, so that Python cannot reuse its id.
        self._built: dict[int, tuple[Program, Executable]] | None = None

    def settled(self) -> Self:
        """Shares this one's sandbox, but assumes that no source changes, so it builds each only once."""
        settled = copy.copy(self)
        settled._built = {}
        return settled

    def close(self) -> None:
        self.sandbox.close()
        self.hosts.close()

    def build(self, program: Program, role: str) -> Executable:
        built = {} if self._built is None else self._built
        try:
            if id(program) not in built:
                built[id(program)] = program, self.builder.build(program, scripts=True)
        except CompileError as error:
            raise ToolError(f"the {role} {program.name} does not compile:\n{error.output}") from None
        return built[id(program)][1]

    def call(
        self, tool: Tool, role: str, limits: Limits, name: str, *blobs: Content | BinaryIO, **arguments: Any
    ) -> Reply:
        """Calls a program of the Python convention, through the function `name` of judge.kit.calls."""
        executable = self.build(tool.program, role)
        try:
            return self.hosts.call(executable, limits, name, blobs, arguments)
        except ToolError as error:
            raise ToolError(f"the {role} {tool.program.name} {error}") from None

    def command(self, tool: Tool, role: str, limits: Limits, call: Call) -> Command:
        return _command(self.build(tool.program, role), tool, limits, call)

    def run(self, tool: Tool, role: str, limits: Limits, call: Call) -> Run:
        """Runs a program to its end, whatever its exit code. The caller closes the run."""
        executable = self.build(tool.program, role)
        command = allowing_fork(_command(executable, tool, limits, call), executable)
        run = self.sandbox.run(command, stdin=call.stdin)
        if run.was_forked and run.result.signal and run.result.stop is None:  # see Command.preloads
            run.close()
            run = self.sandbox.run(replace(command, preloads=None), stdin=call.stdin)
        if run.result.stop is not None:
            with run:
                raise self.failure(tool.program, role, limits, run.result, run.stderr)
        return run

    def failure(
        self, program: Program, role: str, limits: Limits, result: RunResult, stderr: bytes
    ) -> ToolError:
        """The error to raise for a program that did not end as it should have."""
        if result.stop is Stop.CANCELLED:
            raise SandboxError("judging was interrupted")
        executable = self.build(program, role)
        ending = describe_ending(result, limits, executable.language, executable.as_known(stderr))
        return ToolError(f"the {role} {program.name} {ending.replace(' instead of 0', '', 1)}")


def _command(executable: Executable, tool: Tool, limits: Limits, call: Call) -> Command:
    command = executable.command(limits, (*call.args, *tool.args), forks=True)
    return replace(
        command,
        env={**command.env, **call.env},
        files=call.files,
        folders=call.folders,
        start_in=call.start_in,
        keep_files=True,
    )
