"""Builds the package's programs and generates its tests. Whatever is broken is left out of later checks."""

from msgspec.structs import replace

from judge.authoring.verify.report import Check, Findings
from judge.authoring.verify.subject import Subject
from judge.authoring.wording import counted
from judge.cache import sha256
from judge.checking.validators import validators_of
from judge.errors import ToolError, UsageError
from judge.languages import with_included
from judge.model import Generated, Program, TestCase, Tool
from judge.packages.formats import format_of
from judge.testdata import TestStore, generate_input


def check_package(subject: Subject) -> Check:
    findings, problem = Findings("package"), subject.problem
    findings.warnings += problem.warnings
    programs: dict[tuple[str, str], Program] = {}
    for test in problem.tests():
        for role, tool in _tools(subject, test):
            programs[role, tool.program.name] = tool.program
        if test.answer is None and (answering := test.answered_by or problem.main_solution):
            programs["main solution", answering.name] = answering
    if problem.visualiser:
        programs["visualiser", problem.visualiser.program.name] = problem.visualiser.program

    def build(key: tuple[str, str]) -> str | None:
        program = programs[key]
        try:
            if key[0] == "main solution":
                program = with_included(program, problem, subject.judge.config)
            subject.toolbox.build(program, key[0])
        except (ToolError, UsageError) as error:
            return str(error)
        return None

    errors = dict(zip(programs, subject.each("Building", build, list(programs)), strict=True))
    findings.faults += filter(None, errors.values())
    broken = {key for key, error in errors.items() if error}
    roles = {role for role, _ in broken}
    subject.can_judge = not roles & {"checker", "interactor"}

    def usable(test: TestCase) -> TestCase | None:
        if isinstance(test.input, Generated) and ("generator", test.input.generator.program.name) in broken:
            return None
        if test.answer is None and roles & {"main solution", "interactor"}:
            return None
        return replace(test, validators=None) if "validator" in roles else test

    subject.problem = replace(
        subject.with_tests(usable),
        validators=() if "validator" in roles else problem.validators,
        visualiser=None if "visualiser" in roles else problem.visualiser,
    )
    tests = counted(len(problem.tests()), "test")
    return findings.done(f"{problem.format} format, {tests}, {counted(len(problem.solutions), 'solution')}")


def _tools(subject: Subject, test: TestCase) -> list[tuple[str, Tool]]:
    problem = subject.problem
    tools = [("validator", tool) for tool in validators_of(problem, test)]
    tools += [("checker", each) for each in test.checkers or problem.checkers if isinstance(each, Tool)]
    if interactor := test.interactor or problem.interactor:
        tools.append(("interactor", interactor))
    if isinstance(test.input, Generated):
        tools.append(("generator", test.input.generator))
    return tools


class Generation:
    """Generates the tests when it is created.

    `check` then tests that generating them again gives the same.
    """

    def __init__(self, subject: Subject) -> None:
        self._subject = subject
        self._store = TestStore(subject.toolbox, subject.problem)
        tests = subject.problem.tests()
        self._new = {test.name for test in tests if not self._store.is_ready(test)}
        errors = subject.each("Making the tests", self._make, tests)
        self.errors = list(filter(None, errors))
        subject.drop({test.name for test, error in zip(tests, errors, strict=True) if error})

    def _make(self, test: TestCase) -> str | None:
        try:
            self._subject.keep(test, self._store.data(test))
        except (ToolError, UsageError) as error:
            return str(error)
        return None

    def check(self) -> Check:
        subject, findings = self._subject, Findings("generation")
        tests, recorded = subject.problem.tests(), subject.problem.hashes
        made = [name for test in tests for name in self._store.hashes(test)]
        if not made:
            summary = "no test is generated" if subject.is_whole else "no generated test can be used"
            return findings.done(summary, skipped=True)
        unstable = self._unstable([test for test in tests if isinstance(test.input, Generated)])
        for test in unstable:
            assert isinstance(test.input, Generated)
            findings.faults.append(
                f"{test.name} ({' '.join(test.input.args)}) is different when generated again: "
                "seed every random choice, and keep no state between calls"
            )
        advice = "; if you changed it, run `judge gen --update-hashes`" * format_of(subject.problem).editable
        for test in tests:
            if test not in unstable and (differing := self._store.differing(test)):
                findings.faults.append(f"{differing[0]} differs from its recorded hash{advice}")
        unrecorded = sum(name not in recorded for name in made)
        if recorded and unrecorded:
            findings.warnings.append(
                f"{counted(unrecorded, 'generated file')} without a recorded hash: "
                "`judge gen --update-hashes` records them"
            )
        inputs = counted(sum(name.endswith(".in") for name in made), "generated input")
        hashes = (
            f"{len(made) - unrecorded} files match their hashes" if recorded else "no hashes are recorded"
        )
        return findings.claim(f"{inputs}, the same when made again; {hashes}", inputs)

    def _unstable(self, generated: list[TestCase]) -> list[TestCase]:
        subject = self._subject
        key = subject.key("repeatable", [(test.input, subject.hashes[test.name][0]) for test in generated])
        if subject.recall(key, bool):
            return []

        def differs(test: TestCase) -> bool:
            assert isinstance(test.input, Generated)
            first = subject.hashes[test.name][0]
            if test.name in self._new and subject.problem.hashes.get(f"{test.name}.in") == first.hex():
                return False  # it has just been made for a second time
            try:
                return sha256(generate_input(subject.toolbox, test.input)) != first
            except ToolError:
                return True

        # Reverse the order, to reveal a generator that keeps state from one call to the next.
        outcomes = subject.each("Generating again", differs, generated[::-1])[::-1]
        if not any(outcomes):
            subject.remember(key, True)
        return [test for test, outcome in zip(generated, outcomes, strict=True) if outcome]
