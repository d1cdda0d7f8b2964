"""What a run on the user's own input may tell while its problem is in a contest."""

from msgspec.structs import replace

from judge.model import Evidence, SubmissionResult, TestResult, Verdict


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
