"""Checks that the validator rejects malformed inputs."""

import re
from collections import defaultdict

from judge.authoring.verify.probing import JUNK, Change, variants, with_numbers, without_last_token
from judge.authoring.verify.report import Check, Findings
from judge.authoring.verify.subject import Subject
from judge.authoring.wording import some
from judge.checking import validate_input
from judge.checking.validators import validators_of
from judge.errors import ToolError
from judge.model import TestCase, read_content

_TESTS = 3
_NEVER_VALID: dict[str, Change] = {
    "binary junk": lambda text: JUNK * 8 + b"\n",
    "an input with binary junk after its end": lambda text: text + JUNK + b"\n",
}
# Some formats do allow these, such as free text, or cases up to the end of the file.
_SELDOM_VALID: dict[str, Change] = {
    "an empty input": lambda text: b"",
    "an input without its last token": without_last_token,
    "an input with a word in place of its first number": with_numbers(b"x#?", 1),
    "an input whose first number has 30 digits": with_numbers(b"9" * 30, 1),
    "an input with a leading zero": lambda text: re.sub(rb"^(?=[1-9])", b"0", text),
    "an input with a space at the end of a line": lambda text: text.replace(b"\n", b" \n", 1),
    "an input with two spaces in a row": lambda text: text.replace(b" ", b"  ", 1),
    "an input with an empty line at its end": lambda text: text + b"\n",
    "an input without its last newline": lambda text: text.removesuffix(b"\n"),
}


def check_validator(subject: Subject) -> Check:
    findings = Findings("validator")
    tests = [test for test in subject.small_tests(_TESTS) if validators_of(subject.problem, test)]
    if not tests:
        if not any(validators_of(subject.original, test) for test in subject.original.tests()):
            findings.warnings.append("there is no validator to run, so nothing checks the inputs")
        return findings.done("cannot be tried", skipped=True)
    trials = [
        (test, description, changed)
        for test in tests
        for description, changed in variants(
            read_content(subject.data[test.name].input), _NEVER_VALID | _SELDOM_VALID
        )
    ]

    def validate(trial: tuple[TestCase, str, bytes]) -> bool | str:
        try:
            return validate_input(subject.toolbox, subject.problem, trial[2], trial[0]).valid
        except ToolError as error:
            return str(error)

    outcomes: dict[str, dict[str, bool]] = defaultdict(dict)
    crashes: dict[str, str] = {}
    for (test, description, _), outcome in zip(
        trials, subject.each("Trying the validator", validate, trials), strict=True
    ):
        outcomes[description][test.name] = outcome is True
        if isinstance(outcome, str):
            crashes.setdefault(outcome, f"on {description} (from {test.name}), {outcome}")
    findings.faults += crashes.values()
    for description, accepted in outcomes.items():
        if all(accepted.values()):
            message = f"the validator accepts {description} (from {some(accepted)})"
            findings.add(message, is_fault=description in _NEVER_VALID)
    return findings.claim(f"rejects malformed inputs ({len(trials)} tried)", f"{len(trials)} inputs tried")
