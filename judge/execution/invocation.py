"""How a solution is run on one test: its arguments, its files, and where its output goes."""

import io
from typing import BinaryIO

from msgspec.structs import replace

from judge.languages.executable import Executable, own_folders
from judge.model import Content, Limits, Problem, TestCase
from judge.sandbox import Command, Run


class Invocation:
    """One solution to one problem."""

    def __init__(self, problem: Problem, executable: Executable) -> None:
        self._problem = problem
        self.executable = executable.as_carried()
        self._hidden = (problem.folder, *own_folders())
        # Included files that are not compiled, such as data, are in the working folder too.
        names = {name for included in problem.included.values() for name in included.support}
        built = {name: executable.folder / name for name in sorted(names)}
        self._included = {name: path for name, path in built.items() if path.is_file()}

    def command(self, test: TestCase, input: Content, limits: Limits) -> Command:
        problem = self._problem
        command = self.executable.command(limits, test.args)
        files = {**command.files, **self._included, **test.files}
        if problem.input_file:
            files[problem.input_file] = input
        return replace(command, files=files, hidden=self._hidden, keep_files=problem.output_file is not None)

    def stdin(self, input: Content) -> Content:
        return b"" if self._problem.input_file else input

    def output(self, run: Run) -> BinaryIO:
        """What the finished run answered. The caller closes it."""
        if self._problem.output_file is None:
            return run.stdout
        return run.open(self._problem.output_file) or io.BytesIO()
