"""Checks a package's visualiser, and the valid and invalid examples of an ICPC package."""

import io
from xml.etree import ElementTree

from judge.authoring.verify.probing import JUNK, without_last_token
from judge.authoring.verify.report import Check, Findings
from judge.authoring.verify.subject import Subject
from judge.authoring.wording import counted
from judge.checking import TestData, check_output, validate_input
from judge.errors import PackageError, ToolError
from judge.grading.evidence import draw
from judge.model import Generated, TestCase, Verdict, read_content
from judge.packages.formats import format_of
from judge.packages.icpc.examples import Example, read_examples


def check_visualiser(subject: Subject) -> Check | None:
    if subject.problem.visualiser is None or not subject.problem.tests():
        return None
    findings = Findings("visualiser")
    chosen = (*subject.small_tests(2), max(subject.problem.tests(), key=subject.size))
    tests = list({test.name: test for test in chosen}.values())

    def pictures(test: TestCase) -> int:
        data = subject.data[test.name]
        answer, drawn = read_content(data.answer), 0
        outputs = {
            "the answer": answer,
            "an empty output": b"",
            "a truncated output": without_last_token(answer),
            "binary junk": JUNK,
        }
        for description, output in outputs.items():
            try:
                svg = draw(subject.toolbox, subject.problem, data.input, output, answer)
                if svg and ("<!ENTITY" in svg or not ElementTree.fromstring(svg).tag.endswith("svg")):
                    raise ElementTree.ParseError("it is not a plain <svg> element")
                drawn += bool(svg) and output is answer
            except ToolError as error:
                findings.faults.append(f"on {description} for {test.name}, {error}")
                break
            except ElementTree.ParseError as error:
                findings.faults.append(f"the picture of {description} for {test.name} is not SVG: {error}")
                break
        return drawn

    drawn_count = sum(map(bool, subject.each("Trying the visualiser", pictures, tests)))
    findings.faults.sort()
    if not drawn_count and not findings.faults:
        findings.faults.append("the visualiser draws nothing, even for the answers")
    return findings.claim("draws answers, and survives bad outputs", f"{counted(len(tests), 'test')} tried")


def check_examples(subject: Subject) -> Check | None:
    if not format_of(subject.problem).has_examples:
        return None
    findings = Findings("examples")
    try:
        examples = read_examples(subject.problem.folder, subject.judge.config)
    except PackageError as error:
        findings.faults += error.faults
        return findings.done("cannot be read")
    if not examples:
        return None
    findings.faults += filter(
        None, subject.each("Trying the examples", lambda each: _fault(subject, each), examples)
    )
    tried = counted(len(examples), "invalid or valid example")
    return findings.claim(f"{tried} treated as declared", f"{tried} tried")


def _fault(subject: Subject, example: Example) -> str | None:
    test = example.test
    assert not isinstance(test.input, Generated) and test.answer is not None and test.checkers is not None
    try:
        validation = validate_input(subject.toolbox, subject.problem, test.input, test)
        if example.output is None:
            return f"the validator accepts {test.name}" if validation.valid and test.validators else None
        if not validation.valid:
            return f"the input of {test.name} is invalid: {validation.message}"
        if subject.problem.interactor:
            return None
        output = io.BytesIO(read_content(example.output))
        ruling = check_output(
            subject.toolbox, test.checkers, TestData(test.input, test.answer), output, test.points
        )
    except ToolError as error:
        return f"on {test.name}, {error}"
    if example.kind == "valid_output":
        return None if ruling.verdict is Verdict.AC else f"the checker rejects {test.name}: {ruling.message}"
    return f"the checker accepts {test.name}" if ruling.verdict is Verdict.AC else None
