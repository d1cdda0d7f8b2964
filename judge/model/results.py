"""What judging found. These types are stored as JSON, so a new field needs a default."""

from fractions import Fraction
from typing import Any

from judge.model.base import Frozen
from judge.model.problem import Limits
from judge.model.unit_tests import Visibility
from judge.model.verdict import Verdict

JSON_FORMAT = 1


def round_score(score: Fraction) -> int | float:
    """The one rounding that every view of a score uses: half up, to two decimals."""
    hundredths = (score * 200 + 1) // 2
    return hundredths // 100 if hundredths % 100 == 0 else hundredths / 100


class Excerpt(Frozen):
    """A few lines of a file. They are users' text, not yet escaped; "…" stands for a cut within a line."""

    lines: tuple[str, ...]
    size_bytes: int  # of the whole file
    first_line: int = 1  # the number of `lines[0]` in the file
    more: bool = False  # the file goes on after the last line
    mark: tuple[int, int, int] | None = None  # the first difference: index in `lines`, start, end
    path: str | None = None  # where the whole file is, if `Options.keep_files` asked for that
    longer: str = ""  # where `lines` leave something out: as much of the file as a page can unfold
    is_longer_cut: bool = False


class Evidence(Frozen):
    """What shows why a test failed. Like a test's message, it can give secret data away."""

    input: Excerpt | None = None
    output: Excerpt | None = None
    expected: Excerpt | None = None  # absent where a checker program decides, as other outputs may do
    stderr: Excerpt | None = None
    dialogue: Excerpt | None = None  # lines start with "<" from the judge and ">" from the solution
    blanks_matter: bool = False
    picture: str | None = None  # SVG from the package's visualiser, untrusted
    one_answer: Excerpt | None = None  # the answer file, where a checker program may accept other outputs
    assertion: Excerpt | None = None  # where a unit test failed, and what it said
    calls: Excerpt | None = None  # a unit test's last calls of the submission, with their results
    is_interactive: bool = False  # `input` and the answer are an interactor's; older results do not say


class TestResult(Frozen):
    name: str
    verdict: Verdict
    time_s: float = 0.0
    wall_s: float = 0.0
    memory_mib: float = 0.0
    message: str = ""
    sample: bool = False
    credit: Fraction | None = None  # the share of the test's points, where the checker gave one
    points: Fraction | None = None  # the score itself, where the checker gave one
    evidence: Evidence | None = None
    public_message: str | None = None  # what a contestant may read of a sample's `message`; None: unknown
    visibility: Visibility | None = None  # of a unit test, which is a `sample` if this is VISIBLE


class GroupResult(Frozen):
    name: str
    verdict: Verdict  # of a skipped group: that of the group that it waited on
    score: Fraction
    max_score: Fraction | None
    passed: int = 0  # tests accepted
    total: int = 0  # tests in the group, judged or not
    blocked_by: str | None = None  # the failed group or test because of which this one was skipped
    failed: int | None = None  # tests judged and not accepted; None in the results of earlier releases


class SubmissionResult(Frozen):
    problem: str
    language: str
    sandbox: str
    verdict: Verdict
    score: Fraction
    max_score: Fraction | None
    limits: Limits  # as they applied to this language
    compile_output: str = ""
    message: str = ""  # the cause of a CE or JE that belongs to no test
    groups: tuple[GroupResult, ...] = ()  # the innermost groups, in order
    tests: tuple[TestResult, ...] = ()
    not_run: int = 0  # tests that were left out, as they could no longer change the result

    @property
    def time_s(self) -> float:
        return max((test.time_s for test in self.tests), default=0.0)

    @property
    def memory_mib(self) -> float:
        return max((test.memory_mib for test in self.tests), default=0.0)

    @property
    def failure(self) -> TestResult | None:
        """The test that gave the submission its verdict, unless that is AC."""
        if self.verdict is Verdict.AC:
            return None
        return next((test for test in self.tests if test.verdict is self.verdict), None)

    @property
    def cause(self) -> str:
        """Why the submission was not accepted: the failed test's message, or else its own."""
        failure = self.failure
        return failure.message if failure else self.message

    def to_json(self) -> dict[str, Any]:
        """What `judge run --json` prints."""
        return {
            "format": JSON_FORMAT,
            "problem": self.problem,
            "language": self.language,
            "sandbox": self.sandbox,
            **_outcome_json(self),
            "time_s": self.time_s,
            "memory_mib": self.memory_mib,
            "time_limit_s": self.limits.time_s,
            "memory_limit_mib": self.limits.memory_mib,
            "compile_output": self.compile_output,
            "message": self.cause,
            "groups": [
                {"name": group.name, **_outcome_json(group), "skipped": group.blocked_by is not None}
                for group in self.groups
            ],
            "tests": [
                {
                    "name": test.name,
                    "verdict": test.verdict.value,
                    "time_s": test.time_s,
                    "wall_s": test.wall_s,
                    "memory_mib": test.memory_mib,
                    "message": test.message,
                }
                for test in self.tests
            ],
        }


def judge_error_result(
    problem: str, language: str, sandbox: str, max_score: Fraction | None, limits: Limits, message: str = ""
) -> SubmissionResult:
    """The result of a submission that could not be judged."""
    return SubmissionResult(
        problem, language, sandbox, Verdict.JE, Fraction(0), max_score, limits, message=message
    )


def _outcome_json(result: SubmissionResult | GroupResult) -> dict[str, Any]:
    return {
        "verdict": result.verdict.value,
        "score": round_score(result.score),
        "max_score": None if result.max_score is None else round_score(result.max_score),
    }
