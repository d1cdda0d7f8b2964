"""Gets a program's output on many small inputs, sparing a Python program its start-up."""

from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from judge.checking import TestData, Toolbox
from judge.errors import ToolError
from judge.execution import executor_for
from judge.languages import Executable
from judge.model import Limits, Problem, Program, Stop, TestCase, read_content

_HOST = Path(__file__).with_name("_warm_host.py")
_HOST_MEMORY_MIB = 32
_ROLE = "warm interpreter"


class TooSlow(Exception):
    """The program used up the time that it was given."""


def is_python(executable: Executable) -> bool:
    return ".py" in executable.language.extensions and executable.language.compile is None


class WarmPython:
    """Runs a Python program in a waiting interpreter, or in forks of it.

    This differs a little from a real run, so a real run confirms any failure before it is reported.
    """

    def __init__(self, toolbox: Toolbox, program: Program, executable: Executable, limits: Limits) -> None:
        self._toolbox = toolbox
        self.source = read_content(executable.folder / executable.entry)
        files = {**program.sources, **program.support}
        modules = {name: content for name, content in files.items() if len(files) > 1}
        host = toolbox.build(
            Program(_ROLE, {_HOST.name: _HOST}, modules, program.language, _HOST.name), _ROLE
        )
        self._host = replace(host, language=replace(host.language, forks=True))
        # The host must outlast the longest wait for its fork.
        self._limits = replace(limits, time_s=limits.wall_s, memory_mib=limits.memory_mib + _HOST_MEMORY_MIB)
        self._wall_s = limits.wall_s

    def output(
        self,
        input: bytes,
        time_s: float,
        *,
        source: bytes | None = None,
        args: Sequence[str] = (),
        draws: tuple[int, int] | None = None,
        fork: bool = True,
    ) -> bytes | None:
        """None if it failed. `source` stands in for the program's own. Raises TooSlow."""
        arguments: dict[str, object] = {"function": "run", "args": args, "draws": draws, "fork": fork}
        arguments |= {"cpu_s": time_s, "wall_s": self._wall_s}
        try:
            reply, output = self._toolbox.hosts.call(
                self._host, self._limits, "own", (source or self.source, input), arguments
            )
        except ToolError:
            return None
        if reply.get("too_slow"):
            raise TooSlow
        return None if reply else output


def keeps_to_streams(problem: Problem, test: TestCase) -> bool:
    """Whether a solution only reads standard input and writes standard output, once."""
    return not (
        problem.interactor
        or test.interactor
        or problem.max_passes > 1
        or problem.second_run
        or problem.input_file
        or problem.output_file
        or test.files
        or test.args
    )


class TrustedProgram:
    """A program that is trusted to succeed, such as a generator or the main solution."""

    def __init__(
        self, toolbox: Toolbox, problem: Problem, test: TestCase, program: Program, role: str, limits: Limits
    ) -> None:
        self._toolbox, self._test, self._program, self._role = toolbox, test, program, role
        self._limits = limits
        executable = toolbox.build(program, role)
        self._executor = executor_for(toolbox, problem, executable)
        suits = is_python(executable) and keeps_to_streams(problem, test)
        self._warm = WarmPython(toolbox, program, executable, limits) if suits else None
        # A program's own modules would keep their state from one run to the next.
        self._forks = len(program.sources) + len(program.support) > 1

    def distrust(self) -> None:
        """Called when a warm run disagrees with a real one. Switches to forks, or from forks to real runs."""
        if self._forks:
            self._warm = None
        self._forks = True

    def output(self, input: bytes, args: Sequence[str] = (), draws: tuple[int, int] | None = None) -> bytes:
        """Raises TooSlow, or ToolError."""
        warm, time_s = self._warm, self._limits.time_s
        output = warm.output(input, time_s, args=args, draws=draws, fork=self._forks) if warm else None
        if output is None:
            output = self.real_output(input, args)
            self.distrust()
        return output

    def real_output(self, input: bytes, args: Sequence[str] = ()) -> bytes:
        test = replace(self._test, args=(*self._test.args, *args))
        with self._executor.run(test, TestData(input, b""), self._limits) as run:
            if run.result.stop in (Stop.CPU, Stop.WALL):
                raise TooSlow
            if not run.result.succeeded:
                raise self._toolbox.failure(self._program, self._role, self._limits, run.result, run.stderr)
            return run.output.read()
