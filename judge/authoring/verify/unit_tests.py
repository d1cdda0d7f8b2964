"""Checks that a problem's unit tests can tell a solution from an empty file."""

from collections import Counter

from judge.authoring.verify.report import Check, Findings
from judge.authoring.verify.subject import Subject
from judge.authoring.wording import counted, some
from judge.grading import Options
from judge.model import Program, Verdict


def check_unit_tests(subject: Subject) -> Check:
    findings, problem = Findings("unit tests"), subject.problem
    assert problem.unit_tests
    tests, cases = problem.tests(), problem.unit_tests.cases
    files = {f"{name.replace('.', '/')}.py": b"" for name in problem.unit_tests.modules}
    result = subject.judge.run(problem, Program("empty.py", files), Options(run_all=True))
    passed = {test.name for test in result.tests if test.verdict is Verdict.AC}
    if free := [test.name for test in tests if test.points and test.name in passed]:
        findings.warnings.append(f"an empty submission earns the points of {some(free)}")
    if result.verdict is Verdict.JE:
        findings.faults.append(f"{result.failure.name}: {result.cause}" if result.failure else result.cause)
    if unweighted := [test.name for test in tests if not test.points and cases[test.name].weight is None]:
        findings.warnings.append(f"other tests have weights, so nothing is earned by {some(unweighted)}")
    runner = "pytest" if problem.unit_tests.pytest_version else "unittest"
    kinds = ", ".join(
        f"{count} {kind}" for kind, count in Counter(case.visibility for case in cases.values()).items()
    )
    return findings.done(f"{counted(len(tests), 'test')} for {runner}: {kinds}")
