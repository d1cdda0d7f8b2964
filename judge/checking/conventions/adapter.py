"""What the judge asks of every convention, and a base for those whose programs are ordinary commands."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from fractions import Fraction
from typing import BinaryIO, Protocol

from judge.checking.ruling import Ruling, TestData, Validation, as_message, read_file
from judge.checking.toolbox import Call, Toolbox
from judge.errors import ToolError
from judge.model import Constraints, Content, Generated, Limits, TestCase, Tool
from judge.sandbox import Command, Run


class ConventionAdapter(Protocol):
    """Runs programs of one convention. `worth` is the test's points. A failed program raises ToolError."""

    interactor_output: str | None  # the file that an interactor writes for the checker, if it writes one

    def check(
        self, toolbox: Toolbox, tool: Tool, data: TestData, output: BinaryIO, worth: Fraction
    ) -> Ruling: ...

    def validate(
        self, toolbox: Toolbox, tool: Tool, input: Content, test: TestCase | None, constraints: Constraints
    ) -> Validation: ...

    def generate(self, toolbox: Toolbox, recipe: Generated) -> bytes: ...

    def interactor(
        self, toolbox: Toolbox, tool: Tool, data: TestData, worth: Fraction, limits: Limits
    ) -> tuple[Command, Callable[[Run], Ruling | None]]:
        """The command to start, and a function that reads its ruling, or gives None if it gave none."""


class CommandAdapter(ABC):
    """A convention whose programs start afresh for each test. A subclass defines `call` and `read_ruling`."""

    interactor_output: str | None = None
    valid_exit_code = 0  # a validator's, for a valid input

    @abstractmethod
    def call(self, data: TestData, output: bytes | None) -> Call:
        """How a checker is given the test and the output. For an interactor, `output` is None."""

    @abstractmethod
    def read_ruling(self, run: Run, tool: Tool, data: TestData, worth: Fraction, who: str) -> Ruling | None:
        """None if the program did not end as the convention requires. `who` names it, for messages."""

    def check(
        self, toolbox: Toolbox, tool: Tool, data: TestData, output: BinaryIO, worth: Fraction
    ) -> Ruling:
        limits = toolbox.config.checker_limits
        output.seek(0)
        with toolbox.run(tool, "checker", limits, self.call(data, output.read())) as run:
            ruling = self.read_ruling(run, tool, data, worth, f"the checker {tool.program.name}")
            if ruling is None:
                raise toolbox.failure(tool.program, "checker", limits, run.result, run.stderr)
            return ruling

    def validate(
        self, toolbox: Toolbox, tool: Tool, input: Content, test: TestCase | None, constraints: Constraints
    ) -> Validation:
        with self._run_validator(toolbox, tool, input, test) as run:
            return self._validation(run, tool)

    def generate(self, toolbox: Toolbox, recipe: Generated) -> bytes:
        tool, limits = recipe.generator, toolbox.config.generator_limits
        with toolbox.run(tool, "generator", limits, Call(recipe.args, files=recipe.files)) as run:
            if not run.result.succeeded:
                raise toolbox.failure(tool.program, "generator", limits, run.result, run.stderr)
            if recipe.file is None:
                return run.stdout.read()
            for zeros in ("", "0", "00"):  # Polygon lets a generator pad the number of a file
                if (made := read_file(run, zeros + recipe.file)) is not None:
                    return made
        raise ToolError(f"the generator {tool.program.name} did not write the file {recipe.file}")

    def interactor(
        self, toolbox: Toolbox, tool: Tool, data: TestData, worth: Fraction, limits: Limits
    ) -> tuple[Command, Callable[[Run], Ruling | None]]:
        command = toolbox.command(tool, "interactor", limits, self.call(data, None))
        who = f"the interactor {tool.program.name}"
        return command, lambda run: self.read_ruling(run, tool, data, worth, who)

    def _run_validator(self, toolbox: Toolbox, tool: Tool, input: Content, test: TestCase | None) -> Run:
        own_files = toolbox.build(tool.program, "validator").files()
        call = Call((), input, {**own_files, **(test.files if test else {})})
        return toolbox.run(tool, "validator", toolbox.config.generator_limits, call)

    def _validation(self, run: Run, tool: Tool) -> Validation:
        if run.result.exit_code == self.valid_exit_code:
            return Validation(True)
        said = as_message(run.stderr or run.stdout.read(1 << 16)).removeprefix("FAIL ")
        return Validation(False, said or f"{tool.program.name} refuses it")
