"""Prints what `judge verify --mutants` found."""

import io
import shlex

from judge.authoring.mutants import MutantReport, Survivor
from judge.cli.evidence import print_excerpt
from judge.cli.terminal import echo, paint, paint_verdict, printable
from judge.grading.excerpts import excerpt
from judge.workflows.stress_submission import keep_input

_LISTED = 12


def print_mutants(report: MutantReport, problem_argument: str) -> None:
    """`problem_argument` is the problem as the user named it, for the commands that add the new tests."""
    if report.skipped:
        echo(f"{paint('Mutants:', bold=True)} none were made, as {printable(report.skipped)}.")
        return
    caught = (
        f"the tests catch {report.killed} of {report.total} small mistakes in {printable(report.solution)}"
    )
    echo(f"{paint('Mutants:', bold=True)} {caught}.")
    for input in dict.fromkeys(each.input or b"" for each in report.exposed):
        echo(f"\n{paint('A hole in the tests.', 'red', bold=True)} This passes them all, but is wrong:")
        for survivor in (each for each in report.exposed if each.input == input):
            _print_change(survivor)
            assert survivor.verdict is not None
            echo(f"    {paint_verdict(survivor.verdict)}: {printable(survivor.message)}")
        print_excerpt("It fails on", excerpt(io.BytesIO(input)))
        path = str(keep_input(input))
        if report.is_editable:
            command = shlex.join(["judge", "add", problem_argument, path])
            echo(f"\n{paint('To add that test:', bold=True)}\n  {printable(command)}")
        else:
            echo(f"\n{paint('Make a test of this file:', bold=True)}\n  {printable(path)}")
    harmless = [each for each in report.survivors if each.input is None]
    if harmless:
        why = (
            f"No failing input was looked for, as {printable(report.not_stressed)}"
            if report.not_stressed
            else "No input was found on which these changes fail, so they may be harmless"
        )
        echo(f"\n{why}:")
        for survivor in harmless[:_LISTED]:
            _print_change(survivor)
        if len(harmless) > _LISTED:
            echo(paint(f"  and {len(harmless) - _LISTED} more (--json has them)", dim=True))


def _print_change(survivor: Survivor) -> None:
    gutter = f"  line {survivor.line:<4}"
    echo(paint(f"{gutter}- {printable(survivor.before)}", dim=True))
    echo(f"{' ' * len(gutter)}+ {printable(survivor.after)}")
