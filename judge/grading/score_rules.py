"""Checks the score that a checker or interactor gives against the test's ScoreRule."""

from msgspec.structs import replace

from judge.checking import Ruling
from judge.errors import ToolError
from judge.kit.testlib import POINTS_ROUNDING
from judge.model import ScoreRule, TestCase, Verdict

# Under these, a score file beside a rejection is ignored.
_LENIENT = (ScoreRule.BOUNDED, ScoreRule.WHOLE, ScoreRule.OPEN)


def apply_score_rule(test: TestCase, ruling: Ruling) -> Ruling:
    """Raises ToolError for a score that the test cannot have."""
    rule, points = test.score_rule, ruling.points
    if ruling.next_pass is not None:
        return ruling
    if rule is ScoreRule.IGNORED:
        return replace(ruling, credit=None, points=None)
    if ruling.score_fault and (ruling.verdict is Verdict.AC or rule not in _LENIENT):
        raise ToolError(ruling.score_fault)
    if rule is ScoreRule.FORBIDDEN and (points is not None or ruling.credit is not None):
        raise ToolError("the checker gave a score, but the test's group is pass-fail")
    if rule is ScoreRule.REQUIRED and points is None and ruling.verdict is Verdict.AC:
        raise ToolError("the checker wrote no score.txt, which a group with unbounded scores needs")
    if points is None or rule is ScoreRule.OPEN:
        return ruling
    if points < 0:
        raise ToolError(f"the checker gave the negative score {float(points):g}")
    if rule is ScoreRule.REQUIRED:
        return ruling
    # A checker may give points for a sample, since it cannot know that the sample is worth 0.
    if (test.points or rule is ScoreRule.STRICT) and points > test.points + POINTS_ROUNDING:
        raise ToolError(f"the checker gave {float(points):g} points, but the test has {float(test.points):g}")
    return replace(ruling, points=min(points, test.points))
