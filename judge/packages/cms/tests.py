"""Finds each test's files in input/ and output/, or else says how to make them."""

import re
from pathlib import Path

from judge.errors import PackageError
from judge.model import Content, Convention, Generated, TestCase, Tool
from judge.packages.cms.listing import Line, Listing
from judge.packages.formats import CMS_ECHO
from judge.packages.olympiad import Generators, Task, copied_file
from judge.packages.paths import require_followed

_SHOWN = re.compile(r"^(\./)?(statement|testo|att)/|(?<![a-z])(example|sample|esempio)")


def _linked_echo(folder: Path) -> Path | None:
    """No link out of the repository is followed, but many tasks make /bin/echo their generator."""
    links = filter(Path.is_symlink, folder.glob("gen/generator*"))
    return CMS_ECHO if any(str(each.readlink()) in ("/bin/echo", "/usr/bin/echo") for each in links) else None


class TestReader:
    def __init__(self, task: Task) -> None:
        self._task = task
        self._generators = Generators(task, "")
        self._gen = task.files("gen", needed=False)
        self._usual_generator = task.find(self._gen, "generator", "generatore") or _linked_echo(task.folder)
        self._usual_validator = task.find(self._gen, "validator", "valida")

    def tests(self, listing: Listing, names: list[str]) -> dict[str, TestCase]:
        inputs, outputs = self._task.files("input"), self._task.files("output")
        tests = {}
        for index, name in enumerate(names):
            line = listing.lines.get(name)
            input: Content | Generated | None = inputs.get(f"input{index}.txt")
            # A stored answer is used only with a stored input, as a generator may make another one here.
            answer = outputs.get(f"output{index}.txt") if input or (line and line.copied) else None
            if input is None and line is None:
                self._task.findings.fault(self._task.folder / f"input/input{index}.txt", "is missing")
                break
            if input is None and line:
                with self._task.findings.collecting(line.place if line.copied else None):
                    input = self._input(line)
            if input is not None:
                is_sample = bool(line and line.copied and _SHOWN.search(line.copied))
                validators = self.validators(line)
                tests[name] = TestCase(name, input, answer, is_sample, validators=validators)
        return tests

    def validators(self, line: Line | None) -> tuple[Tool, ...]:
        line = line or Line("")
        path = self._usual_validator if line.validator is None else self._in_gen(line.validator)
        if path is None:
            if line.validator:
                self._task.findings.warn(
                    self._task.folder / line.validator, "is missing, so it checks no test"
                )
            return ()
        program = self._task.validator(path, "gen")
        return (Tool(program, Convention.CMS, line.validator_args),) if program else ()

    def _input(self, line: Line) -> Path | Generated:
        if line.copied:
            return copied_file(self._task, line.copied)
        path = self._usual_generator if line.generator is None else self._in_gen(line.generator)
        if path is None:
            require_followed(*self._task.folder.glob("gen/generator*"))
            generator = self._task.folder / (line.generator or "gen/generator.*")
            raise PackageError(f"{generator}: is missing, and input/ lacks the tests that it would make")
        return self._generators.input(path, line.args)

    def _in_gen(self, relative: str) -> Path | None:
        return self._gen.get(relative.removeprefix("./").removeprefix("gen/"))
