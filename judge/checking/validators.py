"""Decides whether an input is valid."""

from judge.checking.conventions import adapter_for
from judge.checking.ruling import Validation
from judge.checking.toolbox import Toolbox
from judge.model import Content, Problem, TestCase, Tool


def validators_of(problem: Problem, test: TestCase | None) -> tuple[Tool, ...]:
    return problem.validators if test is None or test.validators is None else test.validators


def validate_input(
    toolbox: Toolbox, problem: Problem, input: Content, test: TestCase | None = None
) -> Validation:
    """Runs every validator. With `test`, its own validators and its group's constraints apply."""
    constraints = {**problem.constraints, **(test.constraints if test else {})}
    merged = Validation(True, reports_values=True)
    for tool in validators_of(problem, test):
        each = adapter_for(tool.convention).validate(toolbox, tool, input, test, constraints)
        if not each.valid:
            return each
        merged = Validation(
            True,
            reached={**merged.reached, **each.reached},
            bounds=merged.bounds + each.bounds,
            reports_values=merged.reports_values and each.reports_values,
        )
    return merged
