"""Chooses what gives a submission its verdict on each test."""

from contextlib import nullcontext
from typing import Protocol

from judge.checking import TestData, Toolbox
from judge.grading.admission import OUTPUTS
from judge.grading.grader import Grader
from judge.grading.options import Options
from judge.grading.outputs import OutputGrader
from judge.grading.schedule import Cancellation
from judge.grading.slots import Slots
from judge.languages import detect_language
from judge.model import Limits, Problem, Program, TestCase, TestResult


class TestGrader(Protocol):
    """Grades one submission, a test at a time. Safe to share between threads."""

    compile_output: str

    def grade(self, test: TestCase, data: TestData, cancellation: Cancellation | None = None) -> TestResult:
        """Raises ToolError or SandboxError where the fault is not the submission's."""


def grader_for(
    toolbox: Toolbox, slots: Slots, problem: Problem, program: Program, limits: Limits, options: Options
) -> TestGrader:
    """Builds a program that `admit` has returned, if it needs building. Raises CompileError."""
    if program.language == OUTPUTS:
        return OutputGrader(toolbox, slots, problem, program, options)
    if problem.unit_tests:
        from judge.grading.unit_tests import UnitTestGrader

        return UnitTestGrader(toolbox, slots, problem, program, limits)
    compiles = toolbox.config.languages[detect_language(program, toolbox.config)].compile is not None
    with slots.take() if compiles else nullcontext():  # storing a script only waits for the disk
        executable = toolbox.builder.build(program, hidden=(problem.folder,))
    return Grader(toolbox, slots, problem, executable, limits, options)
