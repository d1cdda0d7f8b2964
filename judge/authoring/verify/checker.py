"""Checks that the checker or interactor rejects bad outputs, never crashes, and allows harmless blanks."""

import re
from collections import defaultdict

from msgspec.structs import replace

from judge.authoring.verify.probing import (
    JUNK,
    Change,
    right_output,
    rule_on,
    variants,
    with_last_number,
    with_numbers,
    without_last_token,
)
from judge.authoring.verify.report import Check, Findings
from judge.authoring.verify.slips import loose_tolerances
from judge.authoring.verify.subject import Subject
from judge.authoring.wording import counted, some
from judge.errors import ToolError
from judge.grading import Options
from judge.model import Group, Program, StandardChecker, TestCase, Tool, Verdict

_TESTS = 4
_WRONG: dict[str, Change] = {
    "an empty output": lambda text: b"" if text.strip() else text,
    "an output without its last token": without_last_token,
    "an output cut off in the middle": lambda text: text[: len(text) // 2] if len(text.split()) > 3 else text,
    "an output with a word after its end": lambda text: text + b"\nsurplus\n",
    "an output with every token garbled": lambda text: re.sub(rb"\S+", b"x#?", text),
    "an output of binary junk": lambda text: JUNK * 8,
}
# These outputs might be right, so the only requirement is that the checker does not crash.
_ODD: dict[str, Change] = {
    f"an output whose {place} {word.decode()}": change
    for word in (b"-1", b"0", b"2147483647", b"99999999999999999999", b"nan")
    for place, change in (
        ("first number is", with_numbers(word, 1)),
        ("last number is", with_last_number(word)),
    )
}
_HARMLESS: dict[str, Change] = {
    "a space at the end of each line": lambda text: text.replace(b"\n", b" \n"),
    "no newline at the end": bytes.rstrip,
    "empty lines at the end": lambda text: text + b"\n\n",
    "CRLF line ends": lambda text: text.replace(b"\n", b"\r\n"),
}
# Interactive and multi-pass problems cannot check an output alone, so these programs are run instead.
_MISBEHAVING = {
    "a solution that says nothing": "",
    "a solution that prints words": "print('x#? x#?\\n' * 50)",
    "a solution that prints binary junk": f"import sys; sys.stdout.buffer.write({JUNK!r} * 8 + b'\\n')",
    "a solution that prints huge numbers": "print('99999999999999999999 -99999999999999999999\\n' * 50)",
}


def check_checker(subject: Subject) -> Check:
    problem = subject.problem
    findings = Findings("interactor" if problem.interactor else "checker")
    findings.warnings += loose_tolerances(subject)
    tests = subject.small_tests(_TESTS)
    if not subject.can_judge or not tests:
        return findings.done("cannot be tried", skipped=True)
    if problem.interactor or problem.max_passes > 1:
        return _try_solutions(subject, tests[:2], findings)
    checkers = tests[0].checkers or problem.checkers
    if not any(isinstance(each, Tool) for each in checkers):
        assert isinstance(checkers[0], StandardChecker)
        return findings.done(f"judge's own, which compares {checkers[0].comparison}")

    outcomes: dict[str, dict[str, bool]] = defaultdict(dict)  # whether each change passed, by test
    crashes: dict[str, str] = {}
    for test, found in zip(
        tests, subject.each("Trying the checker", lambda test: _try(subject, test), tests), strict=True
    ):
        for description, outcome in found.items():
            if isinstance(outcome, bool):
                outcomes[description][test.name] = outcome
            else:
                crashes.setdefault(outcome, f"on {description} for {test.name}, {outcome}")
    findings.faults += crashes.values()
    for description, passed in outcomes.items():
        if description in _WRONG and any(passed.values()):
            # On some tests, a damaged output may happen to be right.
            where = some(name for name in passed if passed[name])
            findings.add(f"the checker accepts {description} ({where})", is_fault=all(passed.values()))
        elif description in _HARMLESS and not all(passed.values()):
            where = some(name for name in passed if not passed[name])
            findings.faults.append(f"the checker rejects a right output with {description} ({where})")
    if not outcomes and not crashes:
        findings.warnings.append("the checker accepts neither the answers nor the main solution's outputs")
        return findings.done("there is no accepted output to make wrong ones from", skipped=True)
    count = sum(map(len, outcomes.values()))
    return findings.claim(
        f"rejects damaged outputs and tolerates blanks ({count} tried)", f"{count} outputs tried"
    )


def _try(subject: Subject, test: TestCase) -> dict[str, bool | str]:
    """Returns, for each change to a right output, whether it kept its score, or else the checker's error."""
    right = right_output(subject, test)
    if right is None:
        return {}
    output, before = right
    found: dict[str, bool | str] = {}
    for description, changed in variants(output, _WRONG | _ODD | _HARMLESS):
        try:
            ruling = rule_on(subject, test, changed)
        except ToolError as error:
            found[description] = str(error)
            continue
        same_score = (ruling.credit, ruling.points) == (before.credit, before.points)
        found[description] = ruling.verdict is Verdict.AC and same_score
    return found


def _try_solutions(subject: Subject, tests: list[TestCase], findings: Findings) -> Check:
    root = Group("", tuple(map(subject.with_data, tests)))
    problem = replace(subject.problem, root=root, languages=None, included={}, time_rule=None)

    def run(source: str) -> tuple[list[Verdict], str]:
        program = Program("probe.py", {"probe.py": source.encode()}, language="python")
        result = subject.judge.run(problem, program, Options(run_all=True))
        cause = next((test.message for test in result.tests if test.verdict is Verdict.JE), result.message)
        return [test.verdict for test in result.tests] or [result.verdict], cause

    outcomes = subject.each("Trying bad solutions", run, list(_MISBEHAVING.values()), in_slot=False)
    for description, (verdicts, cause) in zip(_MISBEHAVING, outcomes, strict=True):
        if Verdict.JE in verdicts:
            findings.faults.append(f"with {description}, {cause}")
        elif Verdict.AC in verdicts:
            findings.add(f"{description} is accepted", is_fault=set(verdicts) == {Verdict.AC})
    tried = counted(len(_MISBEHAVING), "misbehaving solution")
    return findings.claim(f"rejects {tried}", f"{tried} tried")
