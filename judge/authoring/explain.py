"""Runs a failed test again under the sanitizers, to name the line at fault. No verdict depends on it."""

import re
import shlex
from typing import Any

from msgspec.structs import replace

from judge.checking import TestData
from judge.checking.sanitizer_reports import Finding, findings_of
from judge.errors import JudgeError
from judge.execution import executor_for
from judge.grading import Judge, Options
from judge.grading.admission import admit
from judge.grading.selection import apply_options
from judge.languages import CompileError, Executable
from judge.languages.debug import SANITIZER_ENVIRONMENT
from judge.model import Frozen, Limits, Problem, Program, SubmissionResult, TestCase, TestResult
from judge.model.verdict import Verdict
from judge.testdata import TestStore

_OWN_TROUBLE = re.compile(rb"(?m)^==\d+==|AddressSanitizer|error while loading shared libraries")
_SLOWDOWN = 30  # unoptimised and instrumented
_LEAST_TIME_S, _MOST_TIME_S = 3.0, 20.0
_SOURCE_COLUMNS = 160


class Explanation(Frozen):
    sentence: str
    found: bool = False  # otherwise the sentence says why there is nothing to tell
    file: str | None = None
    line: int | None = None
    source_line: str = ""

    def to_json(self) -> dict[str, Any]:
        return {"found": self.found, "message": self.sentence, "file": self.file, "line": self.line}


def explain_result(
    judge: Judge, problem: Problem, program: Program, options: Options, result: SubmissionResult
) -> Explanation | None:
    """Explains the test that gave the verdict, if there is one."""
    failure = result.failure
    if failure is None or failure.verdict is Verdict.JE or result.language not in judge.config.languages:
        return None
    judged = apply_options(problem, options)
    test = next(test for test in judged.tests() if test.name == failure.name)
    data = TestStore(judge.toolbox, judged).data(test)
    return explain_run(judge, replace(judged, limits=result.limits), program, test, data, failure)


def explain_run(
    judge: Judge, problem: Problem, program: Program, test: TestCase, data: TestData, failure: TestResult
) -> Explanation:
    admitted = admit(problem, program, judge.config)
    language = judge.config.languages[admitted.language or ""]
    if not language.sanitize:
        return Explanation(f"there are no sanitizers for {language.name}.")
    limits = Limits(
        min(_MOST_TIME_S, _LEAST_TIME_S + _SLOWDOWN * failure.time_s),
        2 * problem.limits.memory_mib + 512,
        problem.limits.output_mib,
    )
    try:
        with judge.slots.take():
            # The debug build has the sanitizers already.
            flags = (*admitted.flags, *shlex.split("" if program.debug else language.sanitize))
            executable = judge.toolbox.builder.build(replace(admitted, flags=flags), hidden=(problem.folder,))
            executor = executor_for(judge.toolbox, problem, executable)
            with executor.run(test, data, limits, env=SANITIZER_ENVIRONMENT) as run:
                ending, stderr = run.result, run.stderr
    except CompileError:
        return Explanation(f"{language.executable} cannot build it with the sanitizers here.")
    except (JudgeError, OSError) as error:
        return Explanation(f"the run under the sanitizers failed: {error}.")
    if findings := findings_of(executable, stderr):
        return _explanation(_culprit(findings, failure.verdict), executable)
    if ending.stop is not None:
        return Explanation(f"the sanitizers found nothing before that run reached its {ending.stop} limit.")
    if _OWN_TROUBLE.search(stderr):
        return Explanation("the sanitizers do not work on this machine.")
    return Explanation("the sanitizers found no overflow or bad memory access on this test.")


def _culprit(findings: list[Finding], verdict: Verdict) -> Finding:
    """The finding to report. For a crash it is the last, as an earlier overflow may be a harmless one."""
    last = findings[-1]
    if verdict is not Verdict.RTE or not last.is_fatal:
        return findings[0]
    # Of two reports on one line, the earlier knows more, such as the index.
    return next(each for each in findings if (each.file, each.line) == (last.file, last.line))


def _explanation(finding: Finding, executable: Executable) -> Explanation:
    sentence = f"{finding.sentence(executable)}."
    if finding.file is None or finding.line is None:
        return Explanation(sentence, found=True)
    lines = (executable.folder / finding.file).read_bytes().splitlines()
    source = b"".join(lines[finding.line - 1 : finding.line]).decode(errors="replace").strip()
    name = executable.renamed.get(finding.file, finding.file)
    return Explanation(sentence, True, name, finding.line, source[:_SOURCE_COLUMNS])
