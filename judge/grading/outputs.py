"""Submissions to output-only problems."""

import re
from pathlib import PurePosixPath

from msgspec.structs import replace

from judge.checking import TestData, Toolbox, check_output
from judge.checking.ruling import open_content
from judge.grading.evidence import EvidenceCollector
from judge.grading.options import Options
from judge.grading.schedule import Cancellation
from judge.grading.score_rules import apply_score_rule
from judge.grading.slots import Slots
from judge.model import Content, Problem, Program, TestCase, TestResult, Verdict
from judge.testdata.text import UTF_16_ADVICE, UTF_16_BOMS


def match_outputs(problem: Problem, program: Program) -> dict[str, Content]:
    """Each test's file. A lone file answers a lone test, whatever its name."""
    names, files = _test_names(problem), _files(program)
    if len(names) == len(files) == 1:
        return {names[0]: next(iter(files.values()))}
    return named_outputs(problem, program)


def named_outputs(problem: Problem, program: Program) -> dict[str, Content]:
    """Pairs files with tests: by full name, else by the name's last part, else by the number in it."""
    names, files = _test_names(problem), _files(program)
    outputs: dict[str, Content] = {}
    for key in (str.lower, _last_part, _number):
        for name in names:
            fitting = [file for file in files if key(file) and key(file) == key(name)]
            if name not in outputs and len(fitting) == 1 == sum(key(each) == key(name) for each in names):
                outputs[name] = files.pop(fitting[0])
    return outputs


def _test_names(problem: Problem) -> list[str]:
    return [test.name for test in problem.tests() if not test.sample] or [problem.tests()[0].name]


def _files(program: Program) -> dict[str, Content]:
    return {
        str(PurePosixPath(name).with_suffix("")): content
        for name, content in program.sources.items()
        if not name.lower().endswith(".in")
    }


def _last_part(name: str) -> str:
    return name.rpartition("/")[2].lower()


def _number(name: str) -> str:
    return " ".join(digits.lstrip("0") or "0" for digits in re.findall(r"\d+", _last_part(name)))


class OutputGrader:
    """Grades a submission that consists of outputs, one file for each test."""

    compile_output = ""

    def __init__(
        self, toolbox: Toolbox, slots: Slots, problem: Problem, program: Program, options: Options
    ) -> None:
        self._toolbox, self._slots, self._problem = toolbox, slots, problem
        self._outputs = match_outputs(problem, program)
        self._collector = EvidenceCollector(toolbox, problem, options)

    def grade(self, test: TestCase, data: TestData, cancellation: Cancellation | None = None) -> TestResult:
        if test.name not in self._outputs and test.sample:
            return TestResult(test.name, Verdict.AC, message="a sample needs no output", sample=True)
        if test.name not in self._outputs:
            message = f"there is no output for this test: name its file {test.name.rpartition('/')[2]}.out"
            return TestResult(test.name, Verdict.WA, message=message, sample=test.sample)
        with self._slots.take(), open_content(self._outputs[test.name]) as output:
            checkers = test.checkers or self._problem.checkers
            ruling = apply_score_rule(test, check_output(self._toolbox, checkers, data, output, test.points))
            output.seek(0)
            if ruling.verdict is Verdict.WA and output.read(2) in UTF_16_BOMS:
                ruling = replace(ruling, message=UTF_16_ADVICE, team_message=None)
            evidence = self._collector.evidence(test, data, ruling, output, "")
        return TestResult(
            test.name,
            ruling.verdict,
            message=ruling.message,
            sample=test.sample,
            credit=ruling.credit,
            points=ruling.points,
            evidence=evidence,
            public_message=ruling.public_message if test.sample else None,
        )
