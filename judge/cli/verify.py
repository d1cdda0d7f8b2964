"""`judge verify`"""

from typing import Any

import click

from judge.authoring.verify import Check, Report, Row
from judge.authoring.verify.readiness import Readiness, readiness
from judge.authoring.verify.report import reports_json
from judge.authoring.wording import counted
from judge.cli.options import FILE, jobs_option, json_option, sandbox_option
from judge.cli.progress import ProgressBar
from judge.cli.result import score_text
from judge.cli.terminal import echo, emit_json, paint, paint_verdict, print_table, print_written, printable
from judge.errors import UsageError
from judge.sandbox import Level
from judge.workflows.session import Session
from judge.workflows.verify_problems import Verified, named_contest, verify_problems, write_verify_page

_LISTED = 10
_SIGNS = {"ok": ("✓", "green"), "warning": ("!", "yellow"), "fault": ("✗", "red"), "skipped": ("–", None)}


@click.command("verify")
@click.argument("problems", nargs=-1, metavar="[PROBLEM... | CONTEST.yaml]")
@click.option(
    "--mutants", is_flag=True, help="Also make small mistakes in the main solution, to find weak tests."
)
@click.option("--fresh", is_flag=True, help="Judge every solution again, even if nothing has changed.")
@click.option("--html", type=FILE, metavar="FILE", help="Also write the report as a page.")
@click.option(
    "--language", default="en", show_default=True, metavar="CODE", help="The page's language: en or ko."
)
@json_option
@jobs_option
@sandbox_option
def command(
    problems: tuple[str, ...],
    language: str,
    as_json: bool,
    jobs: int | None,
    sandbox: Level | None,
    **flags: Any,
) -> None:
    """Check the tests, solutions, time limit, checker and validator of each PROBLEM.

    Given a contest, it checks every problem of it. Given nothing, it checks the problem or contest in this
    folder, or else those in ./problems, or else the bundled ones. Exits with 0 if it finds no fault, 1 if it
    finds one, and 2 if a package cannot be read.
    """
    done = []
    with ProgressBar() as bar, Session(bar, sandbox, jobs) as session:
        contest = named_contest(session, problems)
        for each in verify_problems(session, contest or problems, **flags):
            done.append(each)
            if not as_json:
                bar.clear()
                _print_report(each)
    reports = [each.report for each in done]
    title = contest.settings.name if contest else ""
    rows = readiness([each.label for each in contest.labelled()], reports) if contest else []
    if as_json:
        summary = {"contest": {"name": title, "problems": [row.to_json() for row in rows]}} if rows else {}
        emit_json(reports_json([each.to_json() for each in done]) | summary)
    elif rows:
        _print_contest(title, rows)
    elif len(reports) > 1:
        unsound = ", ".join(report.problem for report in reports if report.fault_count)
        echo(f"Faults in: {printable(unsound)}" if unsound else f"All {len(reports)} problems are sound.")
    if html := flags["html"]:
        write_verify_page(html, reports, language, title, rows)
        print_written(html)
    if any(report.unreadable for report in reports):
        raise click.exceptions.Exit(UsageError.exit_code)
    raise click.exceptions.Exit(int(any(report.fault_count for report in reports)))


def _print_contest(title: str, rows: list[Readiness]) -> None:
    ready = sum(row.is_ready for row in rows)
    echo(paint(f"{printable(title)}: {ready} of {counted(len(rows), 'problem')} ready\n", bold=True))
    header = ["", "", "problem", "status", "tests", "as expected", "faults", "warnings", "missing"]
    print_table([_contest_row(row) for row in rows], header, right=range(4, 8), indent="  ")


def _contest_row(row: Readiness) -> list[str]:
    report = row.report
    status = "unreadable" if report.unreadable else "ready" if row.is_ready else "not ready"
    solutions = f"{report.as_expected}/{len(report.rows)}"
    counts = map(str, (len(report.tests), solutions, report.fault_count, report.warning_count))
    names = map(printable, (row.label, report.problem))
    return [
        _sign("ok" if row.is_ready else "fault"),
        *names,
        status,
        *counts,
        printable(", ".join(row.all_missing())),
    ]


def _print_report(verified: Verified) -> None:
    report, strength = verified.report, verified.strength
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
        print_mutants(strength, verified.name)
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
