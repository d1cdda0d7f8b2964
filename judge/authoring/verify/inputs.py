"""Checks that the inputs are valid and distinct, and reach the bounds that the problem declares."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from msgspec.structs import replace

from judge import __version__
from judge.authoring.verify.report import Check, Findings
from judge.authoring.verify.slips import stray_carriage_returns
from judge.authoring.verify.subject import Subject
from judge.authoring.wording import counted, some
from judge.cache import digest
from judge.checking import Validation, validate_input
from judge.checking.validators import validators_of
from judge.errors import ToolError
from judge.grading.scoring import innermost
from judge.model import Constraints, Generated, TestCase
from judge.packages.formats import format_of


def validate_all(subject: Subject) -> dict[str, Validation]:
    problem, tests = subject.problem, subject.problem.tests()
    own = [(test.name, subject.hashes[test.name][0], test.validators, test.files) for test in tests]
    bounds = ascii((problem.constraints, [test.constraints for test in tests]))
    key = subject.key("validations", __version__, problem.validators, bounds, own)

    def validate(test: TestCase) -> Validation:
        try:
            return validate_input(subject.toolbox, problem, subject.data[test.name].input, test)
        except ToolError as error:
            return Validation(False, str(error))

    validations = subject.recall(key, dict[str, Validation])
    if validations is None:
        found = subject.each("Validating", validate, tests)
        validations = {test.name: each for test, each in zip(tests, found, strict=True)}
        if all(each.valid for each in found):
            subject.remember(key, validations)
    return validations


def check_inputs(subject: Subject, validations: Mapping[str, Validation], unmade: Sequence[str]) -> Check:
    findings = Findings("inputs")
    findings.faults += unmade
    for name, validation in validations.items():
        if not validation.valid:
            findings.faults.append(f"test {name}: the input is invalid: {validation.message}")
    findings.warnings += stray_carriage_returns(subject)
    _find_duplicates(subject, findings)
    subject.drop({name for name, validation in validations.items() if not validation.valid})
    tests = subject.problem.tests()
    validated = any(validators_of(subject.problem, test) for test in tests)
    if not subject.is_whole:
        return findings.done(f"only {len(tests)} of {len(subject.original.tests())} tests can be used")
    inputs = counted(len(tests), "input")
    return findings.claim(f"{inputs}, {'valid and ' * validated}without duplicates", inputs)


def _find_duplicates(subject: Subject, findings: Findings) -> None:
    problem = subject.problem
    alike: dict[object, list[TestCase]] = {}
    for test in problem.tests():
        input, answer = subject.hashes[test.name]
        # An interactor may keep its secret in the answer file, or in its arguments.
        rest = digest(test.args, test.files, test.interactor, test.checkers)
        alike.setdefault((input, rest, answer if problem.interactor else None), []).append(test)
    groups = [{test.name for test in group.tests()} for group in innermost(problem.root)]
    for tests in alike.values():
        names = [test.name for test in tests]
        if len(names) == 1:
            continue
        # In other formats, a test must be copied to be in two groups or to be shown as a sample.
        if not format_of(problem).shares_tests:
            names = [test.name for test in _without_meant_copies(tests)]
            names = max(
                ([name for name in names if name in group] for group in groups), key=len, default=names
            )
        if len(names) > 1:
            findings.faults.append(f"{names[0]} has the same input as {some(names[1:])}: keep one")


def _without_meant_copies(alike: list[TestCase]) -> list[TestCase]:
    return [test for at, test in enumerate(alike) if not any(_is_meant(test, other) for other in alike[:at])]


def _is_meant(copy: TestCase, first: TestCase) -> bool:
    """Whether the package asks for the copy, as BAPCtools does with `include` or `count`."""
    one, other = copy.input, first.input
    is_elsewhere = copy.name.rpartition("/")[0] != first.name.rpartition("/")[0]
    if isinstance(one, Path) and isinstance(other, Path):
        return is_elsewhere and one.resolve() == other.resolve()
    if isinstance(one, Generated) and isinstance(other, Generated) and one.seed != other.seed:
        return replace(one, seed=other.seed) == other  # `count` gives each a seed, which the command ignores
    return is_elsewhere and one == other


def check_bounds(subject: Subject, validations: Mapping[str, Validation]) -> Check:
    findings, problem = Findings("bounds"), subject.problem
    scopes = [("", problem.constraints, problem.tests())]
    for group in innermost(problem.root):
        tests = list(group.tests())
        names = [name for name in tests[0].constraints if all(name in test.constraints for test in tests)]
        # A test that is also in a narrower group has that group's bounds, so the widest are this one's.
        bounds = {name: _span(test.constraints[name] for test in tests) for name in names}
        is_part = any(
            other is not group and {each.name for each in tests} < {each.name for each in other.tests()}
            for other in innermost(problem.root)
        )
        if bounds and not (is_part and not group.max_score):
            scopes.append((group.name, bounds, tests))
    if not any(bounds for _, bounds, _ in scopes):
        return findings.done("no constraints are declared", skipped=True)
    if not subject.is_whole:
        return findings.done("not checked until every test can be used", skipped=True)
    for group_name, declared, tests in scopes:
        found = [validations[test.name] for test in tests]
        _compare(findings, group_name, declared, found, problem.constraints if group_name else {})
    return findings.claim("the tests reach every declared bound", "not every declared bound is reached")


def _compare(
    findings: Findings, group: str, bounds: Constraints, found: list[Validation], wider: Constraints
) -> None:
    where = f" in group {group}" if group else ""
    for name, declared in bounds.items():
        spans = [each.reached[name] for each in found if name in each.reached]
        logged = [bound for each in found for bound in each.bounds if bound.name == name]
        if not spans and all(each.reports_values for each in found):
            findings.add(
                f'no validator reads a value named "{name}", so nothing holds the tests{where} to its bounds',
                is_fault=bool(group),
            )
            continue
        for side, words in enumerate(("the least is", "the greatest is")):
            wanted = declared[side]
            if name in wider and wider[name][side] == wanted:
                continue  # a bound that a group shares with the problem may be reached in any group
            missing = f"no test{where} has {name} = {wanted}"
            ends = [bound for bound in logged if bound.side == side]
            if spans:
                extremes = _span(spans)
                if extremes[side] != wanted:
                    is_whole = all(isinstance(each, int) for each in extremes)
                    findings.add(f"{missing}: {words} {extremes[side]}", is_fault=is_whole)
            elif not any(bound.is_reached and bound.value == wanted for bound in ends):
                # The log settles it only if the validator held every test to this bound or a narrower one.
                if ends and all(_rules_out(each, name, side, wanted) for each in found):
                    findings.add(missing, is_fault=all(isinstance(bound.value, int) for bound in ends))
                else:
                    cause = f'the validator does not log that bound for a value named "{name}"'
                    findings.warnings.append(
                        f"cannot tell whether a test{where} has {name} = {wanted}: {cause}"
                    )


def _rules_out(validation: Validation, name: str, side: int, wanted: float) -> bool:
    """Whether the input has no such value, or was held to a range that goes no further than `wanted`."""
    ends = [bound.value for bound in validation.bounds if (bound.name, bound.side) == (name, side)]
    return not ends or any(end is not None and (end <= wanted if side else end >= wanted) for end in ends)


def _span(spans: Iterable[tuple[float, float]]) -> tuple[float, float]:
    lows, highs = zip(*spans, strict=True)
    return min(lows), max(highs)
