"""Gives one submission its verdict on one test."""

import re
import threading
from contextlib import ExitStack
from typing import BinaryIO

from msgspec.structs import replace

from judge.checking import Ruling, TestData, Toolbox, check_output
from judge.checking.failure_messages import reported_cause, reports_no_memory
from judge.checking.ruling import content_size
from judge.errors import ToolError
from judge.execution import Execution, WholeStderr, executor_for
from judge.execution.endings import describe_failure
from judge.grading.attempt import FairTimer
from judge.grading.evidence import EvidenceCollector
from judge.grading.named_files import named_file_hint, unread_file_hint
from judge.grading.options import Options
from judge.grading.schedule import Cancellation
from judge.grading.score_rules import apply_score_rule
from judge.grading.slots import Slots
from judge.languages import Executable
from judge.model import (
    MIB,
    Limits,
    OutputRule,
    Problem,
    RunResult,
    StandardChecker,
    Stop,
    TestCase,
    TestResult,
    Verdict,
)
from judge.sandbox import require_fair_rejection

_RULED = (Verdict.AC, Verdict.WA)  # the verdicts that a checker or interactor gives
STOP_VERDICTS = {
    Stop.CPU: Verdict.TLE,
    Stop.WALL: Verdict.TLE,
    Stop.MEMORY: Verdict.MLE,
    Stop.OUTPUT: Verdict.OLE,
}


class Grader:
    """Safe to share between threads. `grade` raises CompileError if a failure proves to be a syntax error."""

    def __init__(
        self,
        toolbox: Toolbox,
        slots: Slots,
        problem: Problem,
        executable: Executable,
        limits: Limits,
        options: Options,
    ) -> None:
        self._toolbox, self._problem, self.executable = toolbox, problem, executable
        self.compile_output = executable.compile_output

        def timer(executable: Executable) -> FairTimer:
            executor = executor_for(toolbox, problem, executable)
            keeps_all = options.keep_files and options.show_accepted
            return FairTimer(toolbox, slots, WholeStderr(executor) if keeps_all else executor)

        self._timer = timer(executable)
        self._roomier = timer(executable.with_larger_heap()) if executable.language.runtime_mib else None
        self._limits = limits
        has_files = problem.input_file or problem.output_file or problem.included
        self._gives_no_files = not (has_files or any(test.files for test in problem.root.tests()))
        self._submitted = executable.files() if problem.shows_submitted_files else {}
        self._collector = EvidenceCollector(toolbox, problem, options)
        self._syntax_lock = threading.Lock()
        self._syntax_checked: set[str] = set()

    def grade(self, test: TestCase, data: TestData, cancellation: Cancellation | None = None) -> TestResult:
        """Raises ToolError or SandboxError where the fault is not the submission's."""
        cancellation = cancellation or Cancellation()
        data = replace(data, submission=self._submitted)
        passes: list[TestResult] = []
        for number in range(1, self._problem.max_passes + 1):
            try:
                result, next_data = self._one_pass(test, data, cancellation)
            except ToolError:
                self._check_syntax()  # an interactor may not expect a program that never starts
                raise
            passes.append(result)
            if next_data is None:
                if self._problem.max_passes == 1:
                    return result
                return replace(
                    result,
                    time_s=max(each.time_s for each in passes),
                    wall_s=max(each.wall_s for each in passes),
                    memory_mib=max(each.memory_mib for each in passes),
                    message=result.message and f"pass {number}: {result.message}",
                    public_message=result.public_message and f"pass {number}: {result.public_message}",
                )
            data = next_data
        raise ToolError(f"the checker asks for more than the problem's limit of {len(passes)} passes")

    def _one_pass(
        self, test: TestCase, data: TestData, cancellation: Cancellation
    ) -> tuple[TestResult, TestData | None]:
        limits = self._limits
        if (test.time_share, test.memory_share) != (1, 1):
            time_s, memory_mib = limits.time_s * test.time_share, limits.memory_mib * test.memory_share
            limits = replace(limits, time_s=round(time_s, 6), memory_mib=max(1, round(memory_mib)))
        if self._problem.output_rule is OutputRule.ROOMY:
            limits = replace(
                limits, output_mib=max(limits.output_mib, 2 * content_size(data.answer) // MIB + 1)
            )
        with ExitStack() as held:
            attempt = self._timer.run(test, data, limits, cancellation, held)
            if self._roomier and self._outgrew_its_heap(attempt):
                held.close()
                attempt = self._roomier.run(test, data, limits, cancellation, held)
            stderr = self.executable.as_known(attempt.stderr) if attempt.stderr else ""
            ruling = apply_score_rule(test, self._rule(test, data, attempt, stderr))
            if ruling.verdict is not Verdict.AC:
                own_stack = self.executable.stack_library is not None
                require_fair_rejection(
                    attempt.result, attempt.limits.memory_mib * MIB, has_own_stack=own_stack
                )
            if ruling.verdict in _RULED and self._may_quote_secret_input(test, attempt):
                ruling = replace(ruling, team_message="")
            output = None if attempt.conversation else attempt.output
            evidence = self._collector.evidence(test, data, ruling, output, stderr, attempt.whole_stderr)
            # Replaying a flood would keep the interactor busy for its whole time limit again.
            if evidence and evidence.input and attempt.conversation and ruling.verdict is not Verdict.OLE:
                dialogue = self._collector.dialogue(self._timer.executor, test, data, attempt, cancellation)
                evidence = replace(evidence, dialogue=dialogue)
        result = attempt.result
        measures = round(result.cpu_s, 3), round(result.wall_s, 3), round(result.memory_bytes / MIB, 1)
        return TestResult(
            test.name,
            ruling.verdict,
            *measures,
            ruling.message,
            test.sample,
            ruling.credit,
            ruling.points,
            evidence,
            ruling.public_message if test.sample else None,
        ), ruling.next_pass

    def _may_quote_secret_input(self, test: TestCase, attempt: Execution) -> bool:
        """An interactor that leaves the last word to a checker has no separate message for the contestant."""
        if attempt.conversation:
            return attempt.conversation.output is not None
        return bool(test.interactor or self._problem.interactor)  # it took part in the first run only

    def _outgrew_its_heap(self, attempt: Execution) -> bool:
        return attempt.result.stop in (None, Stop.CANCELLED) and reports_no_memory(
            self.executable.language, attempt.stderr.decode(errors="replace")
        )

    def _rule(self, test: TestCase, data: TestData, attempt: Execution, stderr: str) -> Ruling:
        result, conversation = attempt.result, attempt.conversation
        if not result.succeeded:
            self._check_syntax(stderr)
        if conversation and conversation.overrides:
            return conversation.ruling
        if not result.succeeded:
            return self._failure(test, data, attempt, stderr)
        if conversation and (conversation.output is None or conversation.ruling.verdict is not Verdict.AC):
            return conversation.ruling
        checkers = test.checkers or self._problem.checkers
        if (
            conversation
            and all(isinstance(checker, StandardChecker) for checker in checkers)
            and not conversation.output
        ):
            return conversation.ruling
        ruling = check_output(self._toolbox, checkers, data, attempt.output, test.points)
        # Running out of memory in a second thread leaves the exit code at 0.
        if ruling.verdict is Verdict.WA and reports_no_memory(self.executable.language, stderr):
            return self._failure(test, data, attempt, stderr)
        if ruling.verdict is Verdict.WA and (hint := self._hint(attempt.output, stderr)):
            for_team = f"{ruling.public_message}. {hint}".removeprefix(". ")
            return replace(ruling, message=f"{ruling.message}. {hint}", team_message=for_team)
        return ruling

    def _failure(self, test: TestCase, data: TestData, attempt: Execution, stderr: str) -> Ruling:
        result, language = attempt.result, self.executable.language
        message = describe_failure(self._toolbox, self._problem, self.executable, test, data, attempt)
        if result.stop is None and reports_no_memory(language, stderr):
            return Ruling(Verdict.MLE, message)
        if result.stop is Stop.WALL and attempt.conversation:
            message += ". Flush the output after each line, and read only what the judge sends."
        elif result.stop is None and (hint := self._crash_hint(result)):
            message = f"{message.rstrip('.')}. {hint}"
        return Ruling(STOP_VERDICTS.get(result.stop, Verdict.RTE) if result.stop else Verdict.RTE, message)

    def _crash_hint(self, result: RunResult) -> str:
        if self._problem.input_file and not self._problem.included:
            return unread_file_hint(self.executable, self._problem.input_file)
        return self._file_hint(only_if_opened=True) if result.signal else ""

    def _file_hint(self, *, only_if_opened: bool) -> str:
        return named_file_hint(self.executable, only_if_opened=only_if_opened) if self._gives_no_files else ""

    def _check_syntax(self, stderr: str = "") -> None:
        """Raises CompileError if the entry, or a source that `stderr` names, has a syntax error."""
        executable = self.executable
        with self._syntax_lock:
            for source in (executable.entry, *(name for name in executable.sources if name in stderr)):
                if source not in self._syntax_checked:
                    self._toolbox.builder.check_syntax(executable, source)
                    self._syntax_checked.add(source)

    def _hint(self, output: BinaryIO, stderr: str) -> str:
        """The likely cause of a wrong answer, where it is one that beginners often meet."""
        if cause := reported_cause(self.executable.language, stderr):
            # An error in a second thread leaves the exit code at 0.
            return f"It exited with code 0, but reported {cause}"
        output.seek(0)
        printed = output.read(1 << 16).decode(errors="replace")
        if self._problem.output_file and not printed:
            return f"The answer must be written to the file {self._problem.output_file}."
        executable = self.executable
        if hint := self._file_hint(only_if_opened=bool(printed)):
            return hint
        if executable.language.prompt_pattern and executable.entry:
            source = (executable.folder / executable.entry).read_text(errors="replace")
            for match in re.finditer(executable.language.prompt_pattern, source):
                if match["prompt"].strip() and match["prompt"] in printed:
                    prompt = f'The prompt "{match["prompt"]}" passed to input()'
                    return f"{prompt} is printed as part of the output: remove it."
        return ""
