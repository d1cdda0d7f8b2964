"""Checks that the samples in the statement are the ones that are judged."""

import re

from judge.authoring.verify.probing import rule_on
from judge.authoring.verify.report import Check, Findings
from judge.authoring.verify.subject import Subject
from judge.authoring.wording import counted
from judge.errors import ToolError
from judge.model import Markup, Problem, Sample, Statement, TestCase, Verdict, read_content
from judge.testdata import clean_text
from judge.text import decode_lossy

# A block of code straight after a line such as "Sample input 1".
_EXAMPLE = re.compile(
    r"^(?P<label>[^\n]{0,24}(?:sample|example|예제)[^\n]{0,12}(?P<kind>input|output|입력|출력)[^\n]{0,12})\n+"
    r"(?:```[^\n]*|\\begin\{verbatim\})\n(?P<text>.*?)^(?:```|\\end\{verbatim\})",
    re.IGNORECASE | re.MULTILINE | re.DOTALL,
)
_PLACEHOLDER = re.compile(
    r"\{\{\s*(?!(?:samples|nextsample|remainingsamples)\b)[A-Za-z_]\w+(?:\.\w+)?\s*\}\}"
)
_CODE_OR_MATHS = re.compile(r"```.*?```|`[^`\n]*`|\$[^$]*\$", re.DOTALL)


def check_statement(subject: Subject) -> Check:
    findings, problem = Findings("statement"), subject.problem
    tests = {test.name: test for test in problem.tests()}
    for sample in problem.samples:
        if sample.judged and sample.name in tests and not problem.interactor and problem.max_passes == 1:
            _check_sample(subject, sample, tests[sample.name], findings)
    for statement in problem.statements:
        if statement.markup in (Markup.MARKDOWN, Markup.LATEX):
            _check_text(problem, statement, findings)
    if not problem.statements:
        findings.warnings.append("the problem has no statement")
    elif not (problem.samples or problem.interactor or problem.unit_tests):
        findings.warnings.append("the statement shows no sample")
    judged = sum(sample.judged for sample in problem.samples)
    summary = f"{counted(judged, 'sample')} shown as judged"
    if unjudged := len(problem.samples) - judged:
        summary += f"; {unjudged} declared to be for show only"
    return findings.claim(summary, counted(len(problem.samples), "sample"))


def _check_sample(subject: Subject, sample: Sample, test: TestCase, findings: Findings) -> None:
    judged_input = read_content(subject.data[test.name].input)
    if sample.input is not None and read_content(clean_text(sample.input)).split() != judged_input.split():
        findings.faults.append(f"the statement shows an input for {sample.name} that is not the judged one")
    elif sample.output is not None and subject.can_judge:
        try:
            with subject.judge.slots.take():
                ruling = rule_on(subject, test, read_content(clean_text(sample.output)))
        except ToolError as error:
            findings.faults.append(f"on the output shown for {sample.name}, {error}")
            return
        if ruling.verdict is not Verdict.AC:
            findings.faults.append(f"the output shown for {sample.name} is rejected: {ruling.message}")


def _check_text(problem: Problem, statement: Statement, findings: Findings) -> None:
    text = decode_lossy(read_content(statement.content)).replace("\r\n", "\n")
    where = f"the statement ({statement.language})"
    if statement.markup is Markup.MARKDOWN:
        for placeholder in _PLACEHOLDER.findall(_CODE_OR_MATHS.sub("", text)):
            findings.warnings.append(f"{where} has {placeholder}, which is not the name of a constraint")
    for example in () if problem.interactor else _EXAMPLE.finditer(text):
        is_input = example["kind"].lower() in ("input", "입력")
        shown = (sample.input if is_input else sample.output for sample in problem.samples)
        known = [read_content(clean_text(each)).split() for each in shown if each is not None]
        if example["text"].encode().split() not in known:
            label = example["label"].strip("#*: ")
            findings.faults.append(f'in {where}, the text under "{label}" is not that of any sample')
