"""What a contestant may see of a result."""

from collections.abc import Container

from msgspec.structs import replace

from judge.model import SubmissionResult, TestResult, Verdict, Visibility


def without_secrets(result: SubmissionResult, released: Container[Visibility] = ()) -> SubmissionResult:
    """Keeps verdicts, scores and measurements, and drops what is for the jury alone.

    A secret test loses its name, message, data, standard error and picture. A sample loses the jury's
    part of its message and, if it is interactive, its input and answer. A judge error loses its text, which
    may quote the package's own programs. A unit test whose visibility is in `released` is shown as a sample.
    """
    tests = tuple(_public_test(test, number, released) for number, test in enumerate(result.tests, 1))
    names = {test.name: public.name for test, public in zip(result.tests, tests, strict=True)}
    groups = tuple(
        replace(group, blocked_by=names[group.blocked_by]) if group.blocked_by in names else group
        for group in result.groups
    )
    message = "" if result.verdict is Verdict.JE else result.message
    return replace(result, message=message, groups=groups, tests=tests)


def _public_test(test: TestResult, number: int, released: Container[Visibility]) -> TestResult:
    is_shown = test.sample or test.visibility in released
    # Built from a list of what is safe, so that a field added later stays hidden.
    public = TestResult(
        name=test.name if is_shown else f"#{number}",
        verdict=test.verdict,
        time_s=test.time_s,
        wall_s=test.wall_s,
        memory_mib=test.memory_mib,
        sample=is_shown,
        visibility=test.visibility,
        credit=test.credit,
        points=test.points,
    )
    if not is_shown or test.verdict is Verdict.JE:
        return public
    evidence = test.evidence
    if evidence and (evidence.is_interactive or evidence.output is None):
        evidence = replace(evidence, input=None, expected=None, one_answer=None, picture=None)
    return replace(public, message=_public_message(test), evidence=evidence)


def _public_message(test: TestResult) -> str:
    if test.public_message is not None:
        return test.public_message
    # Results stored by earlier releases do not say which part is the jury's. Their message is safe only
    # if judge wrote it: about a run that failed, or about a comparison with the expected output.
    is_compared = test.evidence is not None and test.evidence.expected is not None
    return test.message if is_compared or test.verdict not in (Verdict.AC, Verdict.WA) else ""
