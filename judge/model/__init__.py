"""The frozen types that every other part shares."""

from judge.model.base import MIB, Frozen
from judge.model.problem import Limits, Markup, OutputRule, Problem, Sample, SecondRun, Statement, TimeRule
from judge.model.program import (
    Checker,
    Communication,
    Comparison,
    Content,
    Convention,
    Expectation,
    ManagerOutput,
    Program,
    Scale,
    Solution,
    StandardChecker,
    Tool,
    read_content,
)
from judge.model.results import (
    Evidence,
    Excerpt,
    GroupResult,
    SubmissionResult,
    TestResult,
    judge_error_result,
    round_score,
)
from judge.model.run import RunResult, Stop, Usage
from judge.model.tests import Aggregation, Constraints, Generated, Group, ScoreRule, TestCase, VerdictRule
from judge.model.unit_tests import UnitTest, UnitTests, Visibility
from judge.model.verdict import Verdict
