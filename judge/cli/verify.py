"""`judge verify`"""

from pathlib import Path
from typing import TYPE_CHECKING

import click
from msgspec.structs import replace

from judge.atomic_write import write_atomically
from judge.authoring.verify import Check, Report, Row, verify
from judge.authoring.verify.report import reports_json
from judge.authoring.wording import counted
from judge.cli.options import jobs_option, json_option, sandbox_option, warn_if_unisolated
from judge.cli.progress import ProgressBar
from judge.cli.result import score_text
from judge.cli.terminal import echo, emit_json, paint, paint_verdict, print_table, printable
from judge.errors import PackageError, ToolError, UsageError
from judge.grading import Judge
from judge.model import Problem
from judge.packages.finder import find_problem, list_problems, load_problem
from judge.sandbox import Level

if TYPE_CHECKING:
    from judge.authoring.mutants import MutantReport

_LISTED = 10
_MARKERS = ("problem.yaml", "problem.xml", "info.toml", "domjudge-problem.ini")
_SIGNS = {"ok": ("✓", "green"), "warning": ("!", "yellow"), "fault": ("✗", "red"), "skipped": ("–", None)}


@click.command("verify")
@click.argument("problems", nargs=-1, metavar="[PROBLEM]...")
@click.option(
    "--mutants", is_flag=True, help="Also make small mistakes in the main solution, to find weak tests."
)
@click.option("--fresh", is_flag=True, help="Judge every solution again, even if nothing has changed.")
@click.option(
    "--html",
    type=click.Path(path_type=Path, dir_okay=False),
    metavar="FILE",
    help="Also write the report as a page.",
)
@json_option
@jobs_option
@sandbox_option
def command(
    problems: tuple[str, ...],
    mutants: bool,
    fresh: bool,
    html: Path | None,
    as_json: bool,
    jobs: int | None,
    sandbox: Level | None,
) -> None:
    """Check the tests, solutions, time limit, checker and validator of each PROBLEM.

    Without one: the problem in this folder, else those in ./problems, else the bundled ones.
    Exits with 0 if all are sound, 1 for a fault, and 2 if a package cannot be read.
    """
    problems = tuple(dict.fromkeys(problems)) or _at_hand()
    for name in problems:
        find_problem(name)  # a misspelt name should not come to light after minutes of work
    reports, as_data = [], []
    with Judge(None, sandbox, jobs) as judge:
        warn_if_unisolated(judge.level)
        for name in problems:
            report, strength = _verify(judge, name, fresh=fresh, mutants=mutants)
            reports.append(report)
            as_data.append(report.to_json() | ({"mutants": strength.to_json()} if strength else {}))
            if not as_json:
                _print_report(report, strength, name)
    if as_json:
        emit_json(reports_json(as_data))
    elif len(reports) > 1:
        unsound = ", ".join(report.problem for report in reports if report.fault_count)
        echo(f"Faults in: {printable(unsound)}" if unsound else f"All {len(reports)} problems are sound.")
    if html:
        from judge.reports.environment import render

        write_atomically(html, render("verify.html", reports=reports).encode())
        echo(f"Wrote {printable(str(html))}", err=True)
    if any(report.unreadable for report in reports):
        raise click.exceptions.Exit(UsageError.exit_code)
    raise click.exceptions.Exit(int(any(report.fault_count for report in reports)))


def _at_hand() -> tuple[str, ...]:
    if any(Path(marker).is_file() for marker in _MARKERS):
        return (".",)
    known = list_problems()
    return tuple(name for name, path in known.items() if not path.is_absolute()) or tuple(known)


def _verify(judge: Judge, name: str, *, fresh: bool, mutants: bool) -> "tuple[Report, MutantReport | None]":
    try:
        problem = load_problem(name, judge.config)
    except PackageError as error:
        check = Check("package", "cannot be read", error.faults)
        return Report(find_problem(name).resolve().name, (check,), unreadable=True), None
    with ProgressBar() as bar:

        def progress(label: str, done: int, total: int) -> None:
            bar.update(f"{problem.name}: {label}", done, total)

        report = verify(judge, problem, fresh=fresh, progress=progress)
        if not mutants:
            return report, None
        check, strength = _mutants(judge, problem, report, bar)
    return replace(report, checks=(*report.checks, check)), strength


def _mutants(
    judge: Judge, problem: Problem, report: Report, bar: ProgressBar
) -> "tuple[Check, MutantReport | None]":
    from judge.authoring.mutants import measure_strength

    try:
        strength = measure_strength(judge, problem, progress=bar.update)
    except (ToolError, UsageError) as error:
        unreported = () if report.fault_count else (str(error),)
        return Check("mutants", "cannot be made", unreported, skipped=True), None
    if strength.skipped:
        return Check("mutants", f"none were made, as {strength.skipped}", skipped=True), strength
    faults = tuple(
        f"`{each.after}` in place of `{each.before}` (line {each.line}) is wrong, but passes every test"
        for each in strength.exposed
    )
    summary = f"the tests catch {strength.killed} of {strength.total} small mistakes in {strength.solution}"
    return Check("mutants", summary, faults), strength


def _print_report(report: Report, strength: "MutantReport | None", argument: str) -> None:
    echo(paint(printable(report.problem), bold=True))
    width = max(len(check.name) for check in report.checks)
    for check in report.checks:
        if check.name != "mutants" or strength is None:
            _print_check(check, width)
    if report.rows:
        echo()
        header = ["", "solution", *map(printable, report.groups), "score", "time", "memory"]
        rows = [_matrix_row(report, row) for row in report.rows]
        print_table(rows, header, right=range(len(header) - 3, len(header)), indent="  ")
    if strength:
        from judge.cli.mutants import print_mutants

        echo()
        print_mutants(strength, argument)
    warnings = f", {counted(report.warning_count, 'warning')}" if report.warning_count else ""
    if report.fault_count:
        outcome = paint(f"has {counted(report.fault_count, 'fault')}", "red", bold=True)
    else:
        outcome = paint("is sound", "green", bold=True)
    echo(f"\n{printable(report.problem)} {outcome}{warnings}.\n")


def _print_check(check: Check, width: int) -> None:
    echo(f"  {_sign(check.status)} {check.name:<{width}}  {printable(check.summary)}")
    indent = " " * (width + 6)
    for detail in check.details:
        echo(indent + paint(printable(detail), dim=True))
    for status, messages in (("fault", check.faults), ("warning", check.warnings)):
        for message in messages[:_LISTED]:
            text = printable(message).replace("\n", f"\n{indent}  ")
            echo(f"{indent}{paint(f'{status}:', _SIGNS[status][1], bold=True)} {text}")
        if len(messages) > _LISTED:
            echo(
                indent + paint(f"and {len(messages) - _LISTED} more (--json and --html have them)", dim=True)
            )


def _matrix_row(report: Report, row: Row) -> list[str]:
    result = row.result
    cells = [
        paint("–", dim=True) if verdict is None else paint_verdict(verdict) for verdict in report.cells(row)
    ]
    measures = [f"{result.time_s:.2f} s", f"{result.memory_mib:.0f} MiB"]
    score = score_text(result.score, result.max_score)
    return [_sign("fault" if row.misses else "ok"), printable(row.name), *cells, score, *measures]


def _sign(status: str) -> str:
    return paint(*_SIGNS[status], bold=True)
