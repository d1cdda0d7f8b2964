"""Cuts a result down to what its reader may learn. `Viewer.result` chooses among these."""

from msgspec.structs import replace

from judge.model import Evidence, SubmissionResult, TestResult, Verdict
from judge.server.models import Feedback


def for_others(result: SubmissionResult) -> SubmissionResult:
    """Even a compiler's messages are left out, since they quote the source."""
    return replace(result, compile_output="", message="", groups=(), tests=())


def with_feedback(result: SubmissionResult, feedback: Feedback) -> SubmissionResult:
    if feedback is Feedback.VERDICT:
        return replace(result, groups=(), tests=())
    if feedback is Feedback.GROUPS:
        return replace(result, tests=tuple(test for test in result.tests if test.sample))
    return result


def unchecked(result: SubmissionResult) -> SubmissionResult:
    """A trial's result without the checker's opinion. AC then means only that the program ran to its end."""

    def ran(verdict: Verdict) -> Verdict:
        return Verdict.AC if verdict is Verdict.WA else verdict

    def own_part(test: TestResult) -> TestResult:
        found = test.evidence and Evidence(
            input=test.evidence.input,
            output=test.evidence.output and replace(test.evidence.output, mark=None),
            stderr=test.evidence.stderr,
            dialogue=test.evidence.dialogue,
        )
        message = "" if ran(test.verdict) is Verdict.AC else test.message
        return TestResult(
            test.name, ran(test.verdict), test.time_s, test.wall_s, test.memory_mib, message, evidence=found
        )

    return replace(result, verdict=ran(result.verdict), groups=(), tests=tuple(map(own_part, result.tests)))
