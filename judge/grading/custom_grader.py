"""Runs an ICPC package's own grader, which turns the results within a group into the group's result."""

import re
from collections.abc import Sequence
from fractions import Fraction

from judge.checking.toolbox import Call, Toolbox
from judge.errors import ToolError
from judge.grading.scoring import GroupScore
from judge.kit.grammar import quote
from judge.model import Group, Verdict

_ROLE = "grader"
_COARSER = {Verdict.MLE: Verdict.RTE, Verdict.OLE: Verdict.WA}  # graders know only four verdicts
_REPLY = re.compile(
    rb"\s*(AC|WA|TLE|RTE|MLE|OLE)\s+([+-]?(?:\d{1,40}\.?\d{0,40}|\.\d{1,40})(?:[eE][+-]?\d{1,3})?)\s*"
)


def run_grader(toolbox: Toolbox, group: Group, outcomes: Sequence[GroupScore]) -> GroupScore:
    assert group.grader is not None
    limits = toolbox.config.checker_limits
    lines = "".join(
        f"{_COARSER.get(each.verdict, each.verdict)} {float(each.score)!r}\n" for each in outcomes
    )
    call = Call(stdin=lines.encode(), files=toolbox.build(group.grader.program, _ROLE).files())
    with toolbox.run(group.grader, _ROLE, limits, call) as run:
        if not run.result.succeeded:
            raise toolbox.failure(group.grader.program, _ROLE, limits, run.result, run.stderr)
        printed = run.stdout.read(1000)
    reply = _REPLY.fullmatch(printed)
    if reply is None:
        name = group.grader.program.name
        raise ToolError(f"the {_ROLE} {name} printed {quote(printed.strip())}, not a verdict and a score")
    verdict = Verdict(reply[1].decode())
    finer = (each.verdict for each in outcomes if _COARSER.get(each.verdict, each.verdict) is verdict)
    return GroupScore(next(finer, verdict), Fraction(reply[2].decode()))
