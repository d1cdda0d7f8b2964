"""Checks a problem for mistakes. docs/verify.md lists the checks."""

from judge.authoring.progress import Progress, silent
from judge.authoring.verify.checker import check_checker
from judge.authoring.verify.extras import check_examples, check_visualiser
from judge.authoring.verify.inputs import check_bounds, check_inputs, validate_all
from judge.authoring.verify.preparation import Generation, check_package
from judge.authoring.verify.report import Check, Report, Row
from judge.authoring.verify.solutions import check_solutions
from judge.authoring.verify.statement import check_statement
from judge.authoring.verify.subject import Subject
from judge.authoring.verify.unit_tests import check_unit_tests
from judge.authoring.verify.validator import check_validator
from judge.checking.validators import validators_of
from judge.grading import Judge
from judge.grading.scoring import innermost
from judge.model import Problem

__all__ = ["Check", "Report", "Row", "verify"]


def verify(judge: Judge, problem: Problem, *, fresh: bool = False, progress: Progress = silent) -> Report:
    """Runs every check that earlier faults do not prevent. With `fresh`, cached results are ignored."""
    subject = Subject(judge, problem, progress, fresh=fresh)
    package = check_package(subject)
    generation = Generation(subject)
    if problem.unit_tests:
        solutions, rows = check_solutions(subject)
        return _report(
            subject, [package, check_unit_tests(subject), check_statement(subject), *solutions], rows
        )
    validations = validate_all(subject)
    inputs = check_inputs(subject, validations, generation.errors)
    others = [
        check_statement(subject),
        check_validator(subject),
        check_checker(subject),
        check_visualiser(subject),
        check_examples(subject),
    ]
    solutions, rows = check_solutions(subject)
    # Tests are generated again last, so that a generator seeded from the clock gives different output.
    checks = [package, inputs, check_bounds(subject, validations), generation.check(), *others, *solutions]
    return _report(subject, checks, rows)


def _report(subject: Subject, checks: list[Check | None], rows: list[Row]) -> Report:
    problem = subject.original
    groups = {
        group.name: tuple(test.name for test in group.tests()) for group in innermost(subject.problem.root)
    }
    return Report(
        problem.name,
        tuple(filter(None, checks)),
        problem.title(),
        groups,
        tuple(rows),
        tests=tuple(test.name for test in subject.problem.tests()),
        languages=tuple(dict.fromkeys(each.language for each in problem.statements)),
        lacks=_lacks(problem),
    )


def _lacks(problem: Problem) -> tuple[str, ...]:
    parts = {
        "statement": problem.statements,
        "samples": problem.samples,
        "validator": any(validators_of(problem, test) for test in problem.tests()),
        "accepted solution": any(each.is_accepted for each in problem.solutions),
        "wrong solution": any(not each.is_accepted for each in problem.solutions),
        "editorial": problem.editorials,
    }
    return tuple(name for name, is_there in parts.items() if not is_there)
