"""Shows a submission's result."""

from collections.abc import Sequence
from fractions import Fraction

from judge.cli.evidence import print_evidence, print_excerpt
from judge.cli.terminal import clipped, echo, paint, paint_verdict, print_table, printable
from judge.grading.excerpts import is_brief
from judge.model import GroupResult, SubmissionResult, TestResult, Verdict, round_score

_ERROR_LINES, _WARNING_LINES = 40, 16
_COMPILER_COLUMNS = 400
_MESSAGE_COLUMNS = 70
EXIT_CODES = dict.fromkeys(Verdict, 1) | {Verdict.AC: 0, Verdict.JE: 3}


def print_result(
    result: SubmissionResult, heading: str, *, every_test: bool = False, verbose: bool = False
) -> None:
    """`heading` says what was judged. `every_test` gives each test a row, and `verbose` adds its files."""
    verdict = result.verdict
    score = score_text(result.score, result.max_score) if verdict is not Verdict.JE else ""
    echo(verdict_in_full(verdict) + (f"  {paint(score, bold=True)}" if score else ""))
    echo(paint(printable(heading), dim=True))
    if result.tests and verdict is not Verdict.JE:
        limits = result.limits
        echo(
            f"Time {result.time_s:.3f} s of {limits.time_s:g} s · "
            f"Memory {result.memory_mib:.1f} MiB of {limits.memory_mib} MiB"
        )
    if result.groups and verdict is not Verdict.CE:
        echo()
        print_table([_group_row(group) for group in result.groups], right=[2], indent="  ")
    if every_test and result.tests:
        echo()
        print_table([_test_row(test) for test in result.tests], right=[2, 3], indent="  ")
    if verdict is Verdict.CE or result.compile_output.strip():
        echo()
        print_compiler_output(result.compile_output, failed=verdict is Verdict.CE, whole=verbose)
    in_full = (test for test in result.tests if test.evidence and test.evidence.input)
    shown = result.failure or next(in_full, None)
    for test in result.tests if verbose else filter(None, [shown]):
        said = f": {printable(test.message)}" if test.message else ""
        echo(f"\n{paint_verdict(test.verdict)} on test {paint(printable(test.name), bold=True)}{said}")
        if test.evidence:
            print_evidence(test.evidence, whole=verbose)
    if shown is None and verdict is Verdict.JE:
        echo(f"\n{printable(result.message)}")
    elif shown is None:
        _print_standard_error(result.tests)
    if verdict is Verdict.JE:
        echo("\nThis is a fault of the problem or of the judge, not of the submission.")


def print_unanswered(runs: Sequence[TestResult], *, verbose: bool) -> None:
    """Shows the runs on inputs that have no answer. Here AC means only that the program ended normally."""
    for run in runs:
        ending = f"it ran for {run.time_s:.3f} s" if run.verdict is Verdict.AC else printable(run.message)
        label = paint("Not judged", "yellow" if run.verdict is Verdict.AC else "red", bold=True)
        echo(f"\n{label} on {paint(printable(run.name), bold=True)}, which has no answer: {ending}")
        if run.evidence:
            print_evidence(run.evidence, whole=verbose)


def _print_standard_error(tests: Sequence[TestResult]) -> None:
    """Shows what the first test that wrote to standard error wrote there."""
    wrote = {test.name: test.evidence.stderr for test in tests if test.evidence and test.evidence.stderr}
    for name, stderr in list(wrote.items())[:1]:
        print_excerpt(f"Standard error on test {printable(name)}", stderr, from_end=True)
        if len(wrote) > 1 or not is_brief(stderr):
            count = f"{len(wrote)} tests wrote to standard error. " if len(wrote) > 1 else ""
            echo(paint(f"{count}--verbose shows all of it.", dim=True))


def verdict_in_full(verdict: Verdict, message: str = "") -> str:
    return paint_verdict(verdict, f"{verdict} {verdict.label}") + (
        f": {printable(message)}" if message else ""
    )


def score_text(score: Fraction, max_score: Fraction | None) -> str:
    if max_score is None:
        return f"{round_score(score)} points"
    return f"{round_score(score)}/{round_score(max_score)}" if max_score else ""


def _group_row(group: GroupResult) -> list[str]:
    name, score = printable(group.name), score_text(group.score, group.max_score)
    if group.blocked_by is not None:
        return [
            name,
            paint("–", dim=True),
            score,
            paint(f"skipped, as {printable(group.blocked_by)} failed", dim=True),
        ]
    tests = f"{group.passed} of {group.total} test{'s' * (group.total != 1)} passed"
    if group.failed is not None and group.passed < group.total:
        counts = group.passed, group.failed, group.total - group.passed - group.failed
        tests = "{} passed, {} failed, {} not run".format(*counts).removesuffix(", 0 not run")
    return [name, paint_verdict(group.verdict), score, paint(tests, dim=True)]


def _test_row(test: TestResult) -> list[str]:
    message = clipped(printable(test.message), _MESSAGE_COLUMNS)
    time, memory = f"{test.time_s:.3f} s", f"{test.memory_mib:.1f} MiB"
    return [
        printable(test.name),
        paint_verdict(test.verdict),
        time,
        memory,
        paint(message, dim=True) if message else "",
    ]


def print_compile_error(name: str, output: str, *, err: bool = False) -> None:
    echo(f"{verdict_in_full(Verdict.CE)} in {printable(name)}\n", err=err)
    print_compiler_output(output, failed=True, err=err)


def print_compiler_output(output: str, *, failed: bool, whole: bool = False, err: bool = False) -> None:
    """Prints a compiler's errors or, unless it `failed`, its warnings."""
    lines = printable(output).rstrip().split("\n")
    most = len(lines) if whole else _ERROR_LINES if failed else _WARNING_LINES
    if not failed:
        echo(paint("The compiler warns:", "yellow", bold=True), err=err)
    if len(lines) > most + 2:
        gap = f"⋮ {len(lines) - most - 1} more lines (`judge run --verbose` shows them)"
        lines = [*lines[:most], paint(gap, dim=True), lines[-1]]
    for line in lines:
        echo(line if whole or len(line) <= _COMPILER_COLUMNS else line[:_COMPILER_COLUMNS] + "…", err=err)
