"""Shows a submission's result."""

from fractions import Fraction

from judge.cli.evidence import print_evidence
from judge.cli.terminal import echo, paint, paint_verdict, print_table, printable
from judge.model import GroupResult, SubmissionResult, TestResult, Verdict, round_score

_COMPILER_LINES = 40
_MESSAGE_COLUMNS = 70
EXIT_CODES = dict.fromkeys(Verdict, 1) | {Verdict.AC: 0, Verdict.JE: 3}


def print_result(result: SubmissionResult, heading: str, *, every_test: bool = False) -> None:
    """`heading` says what was judged. With `every_test`, each test gets a row."""
    verdict = result.verdict
    score = score_text(result.score, result.max_score) if verdict is not Verdict.JE else ""
    echo(
        "  ".join(
            filter(
                None,
                (
                    paint_verdict(verdict, f"{verdict} {verdict.label}"),
                    paint(score, bold=True) if score else "",
                ),
            )
        )
    )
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
    if verdict is Verdict.CE:
        _print_compiler_output(result.compile_output)
    shown = result.failure or next((test for test in result.tests if test.evidence), None)
    if shown:
        said = f": {printable(shown.message)}" if shown.message else ""
        echo(f"\n{paint_verdict(shown.verdict)} on test {paint(printable(shown.name), bold=True)}{said}")
        if shown.evidence:
            print_evidence(shown.evidence)
    elif verdict is Verdict.JE:
        echo(f"\n{printable(result.message)}")
    if verdict is Verdict.JE:
        echo("\nThis is a fault of the problem or of the judge, not of the submission.")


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
    message = printable(test.message)
    message = message if len(message) <= _MESSAGE_COLUMNS else message[: _MESSAGE_COLUMNS - 1] + "…"
    time, memory = f"{test.time_s:.3f} s", f"{test.memory_mib:.1f} MiB"
    return [
        printable(test.name),
        paint_verdict(test.verdict),
        time,
        memory,
        paint(message, dim=True) if message else "",
    ]


def _print_compiler_output(output: str) -> None:
    lines = printable(output).rstrip().split("\n")
    echo()
    for line in lines[:_COMPILER_LINES]:
        echo(line if len(line) <= 400 else line[:400] + "…")
    if len(lines) > _COMPILER_LINES:
        echo(paint(f"⋮ {len(lines) - _COMPILER_LINES - 1} more lines (--json has them)", dim=True))
        echo(lines[-1][:400])
