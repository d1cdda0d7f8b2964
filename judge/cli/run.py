"""`judge run`"""

import getpass
from pathlib import Path

import click
from msgspec.structs import replace

from judge.api import make_options, read_submission
from judge.atomic_write import write_atomically
from judge.cli.explanation import print_explanation
from judge.cli.options import (
    jobs_option,
    json_option,
    language_option,
    memory_limit_option,
    sandbox_option,
    time_limit_option,
    tolerance_option,
    warn_if_unisolated,
)
from judge.cli.progress import ProgressBar
from judge.cli.result import EXIT_CODES, print_result
from judge.cli.terminal import echo, emit_json, printable, warn
from judge.config import load_config
from judge.errors import UsageError
from judge.folders import bundled_folder
from judge.grading import Judge
from judge.model import Problem, Program, SubmissionResult, Verdict
from judge.packages import find_problem, load_problem
from judge.records.store import new_record, read_sources, save_record
from judge.sandbox import Level


@click.command("run")
@click.argument("problem")
@click.argument("submission", type=click.Path(path_type=Path, readable=False))
@click.option("--all", "all_tests", is_flag=True, help="Run and list every test, even after a failure.")
@click.option("--test", "tests", metavar="GLOB", help="Run only these tests or groups, such as 'large/0*'.")
@click.option(
    "--input", type=click.Path(path_type=Path), metavar="FILE", help="Judge on your own input instead."
)
@language_option
@time_limit_option
@memory_limit_option
@tolerance_option
@click.option("--explain", is_flag=True, help="Rerun a failed C or C++ test under the sanitizers.")
@json_option
@click.option(
    "--html",
    type=click.Path(path_type=Path, dir_okay=False),
    metavar="FILE",
    help="Write the result as a page.",
)
@click.option("--as", "author", metavar="NAME", help="Your name on the scoreboard.  [default: your login]")
@click.option("--no-record", is_flag=True, help="Keep this run out of `judge report`.")
@jobs_option
@sandbox_option
def command(
    problem: str,
    submission: Path,
    all_tests: bool,
    tests: str | None,
    input: Path | None,
    language: str | None,
    time_limit: float | None,
    memory_limit: int | None,
    tolerance: float | None,
    explain: bool,
    as_json: bool,
    html: Path | None,
    author: str | None,
    no_record: bool,
    jobs: int | None,
    sandbox: Level | None,
) -> None:
    """Judge SUBMISSION, a file or a folder of sources, on PROBLEM.

    PROBLEM is a name from `judge list`, a package's folder or zip, or a folder of .in and .out files.
    Exits with 0 if it is accepted, 1 if not, 2 for bad input and 3 for a judge error.
    """
    # A run on part of the tests says nothing about the problem as a whole.
    recorded = not no_record and tests is None and input is None
    options = make_options(all_tests, time_limit, memory_limit, tolerance, tests, input)
    options = replace(options, pictures=recorded or html is not None)
    config = load_config()
    loaded, program = load_problem(problem, config), read_submission(submission, language)
    for warning in loaded.warnings:
        warn(warning)
    with Judge(config, sandbox, jobs) as judge, ProgressBar() as bar:
        result = judge.run(loaded, program, options, bar.listen)
        explanation = None
        if explain or (result.verdict is Verdict.RTE and not as_json):
            from judge.authoring.explain import explain_result

            bar.update("Looking for the cause")
            explanation = explain_result(judge, loaded, program, options, result)
    warn_if_unisolated(Level(result.sandbox))

    if recorded:  # before printing, which ends the command if its reader has gone
        _record(author, find_problem(problem).resolve(), program, result)

    if as_json:
        extra = {"explanation": explanation and explanation.to_json()} if explain else {}
        emit_json(result.to_json() | extra)
    else:
        shown = (
            config.languages[result.language].name if result.language in config.languages else result.language
        )
        print_result(result, f"{program.name} ({shown}) on {loaded.name}", every_test=all_tests)
        print_explanation(explanation, asked=explain)
    if html:
        _write_page(html, loaded, program, result, author or "")
    raise click.exceptions.Exit(EXIT_CODES[result.verdict])


def _record(author: str | None, package: Path, program: Program, result: SubmissionResult) -> None:
    # A bundled problem is recorded by name, so that the record outlives this installation.
    source = package.name if package.parent == bundled_folder() / "problems" else str(package)
    try:
        save_record(new_record(author or _login(), source, program, result))
    except (UsageError, OSError) as error:
        warn(f"the run was not recorded: {error}")


def _login() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # a user id without a name, as in many containers
        return "me"


def _write_page(
    path: Path, problem: Problem, program: Program, result: SubmissionResult, author: str
) -> None:
    from judge.reports.pages import run_page

    write_atomically(path, run_page(problem, result, read_sources(program), author=author).encode())
    echo(f"Wrote {printable(str(path))}", err=True)
