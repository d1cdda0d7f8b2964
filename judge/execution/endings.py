"""Says why a solution's run failed. No verdict depends on these words, or on a run that is made for them."""

import signal
from contextlib import suppress

from judge.checking import TestData, Toolbox
from judge.checking.failure_messages import describe_ending, reported_recursion, reports_no_memory, too_deep
from judge.errors import JudgeError
from judge.execution.executor import Execution, executor_for
from judge.languages import Executable
from judge.languages.stack import SMALL_STACKS
from judge.model import MIB, Problem, Stop, TestCase

_UNWINDING_S = 3  # a runtime may take this long to report a deep stack


def describe_failure(
    toolbox: Toolbox, problem: Problem, executable: Executable, test: TestCase, data: TestData, run: Execution
) -> str:
    """Words to follow the program's name. After a memory limit, it may run the test once more."""
    result, language, stderr = run.result, executable.language, executable.as_known(run.stderr)
    words = describe_ending(result, run.limits, language, stderr)
    if result.stop is None and reports_no_memory(language, stderr):
        words = f"asked for more memory than the limit of {run.limits.memory_mib} MiB"
    elif result.stop is not Stop.MEMORY:
        finding = result.stop is None and _sanitizer_cause(executable, run)
        return f"failed a check: {finding}" if finding else words
    cause = _recursion_cause(toolbox, problem, executable, test, data, run)
    return f"{words}: {cause}" if cause else words


def _sanitizer_cause(executable: Executable, run: Execution) -> str:
    if "-fsanitize" not in (executable.language.compile or ""):
        return ""
    from judge.checking.sanitizer_reports import findings_of

    findings = findings_of(executable, run.stderr)
    return findings[0].sentence(executable) if findings else ""


def _recursion_cause(
    toolbox: Toolbox, problem: Problem, executable: Executable, test: TestCase, data: TestData, run: Execution
) -> str:
    """Words that blame the recursion for the memory that `run` used, or nothing.

    The stack may grow to the memory limit, so endless recursion reaches that limit before most runtimes
    complain. With a small stack they do complain.
    """
    language, limits = executable.language, run.limits
    stack_mib = max(limits.memory_mib // 4, 1)
    cpu_s = 2 * run.result.cpu_s + _UNWINDING_S
    with suppress(JudgeError, OSError):
        small = executable.with_small_stack(stack_mib, toolbox.builder.preloadable(SMALL_STACKS))
        with executor_for(toolbox, problem, small).run(test, data, limits, cpu_s=cpu_s) as probe:
            result = probe.result
        # A large local array can overflow the stack too, but does so before it has filled it.
        overflowed = result.signal == signal.SIGSEGV and result.memory_bytes > 0.9 * stack_mib * MIB
        if cause := reported_recursion(language, executable.as_known(probe.stderr)):
            return _sanitizer_cause(executable, probe) or cause
        if overflowed and result.stop is None:
            return too_deep()
    return ""
