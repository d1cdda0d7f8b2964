"""`judge run`"""

from pathlib import Path
from typing import Any

import click

from judge.cli.explanation import print_explanation
from judge.cli.options import (
    jobs_option,
    json_option,
    language_option,
    memory_limit_option,
    sandbox_option,
    time_limit_option,
    tolerance_option,
)
from judge.cli.progress import terminal_session
from judge.cli.result import EXIT_CODES, print_result
from judge.cli.terminal import emit_json, print_written
from judge.sandbox import Level
from judge.workflows.run_submission import RunRequest, run_submission, write_run_page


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
def command(as_json: bool, jobs: int | None, sandbox: Level | None, **flags: Any) -> None:
    """Judge SUBMISSION, a file or a folder of sources, on PROBLEM.

    PROBLEM is a name from `judge list`, a package's folder or zip, or a folder of .in and .out files.
    Exits with 0 if it is accepted, 1 if not, 2 for bad input and 3 for a judge error.
    """
    request = RunRequest(**flags, explain_crash=not as_json)
    with terminal_session(sandbox, jobs) as session:
        run = run_submission(session, request)
    result = run.result
    if as_json:
        extra = {"explanation": run.explanation and run.explanation.to_json()} if request.explain else {}
        emit_json(result.to_json() | extra)
    else:
        language = session.config.languages.get(result.language)
        shown = language.name if language else result.language
        print_result(
            result, f"{run.program.name} ({shown}) on {run.problem.name}", every_test=request.all_tests
        )
        print_explanation(run.explanation, asked=request.explain)
    if request.html:
        write_run_page(request.html, run, request.author)
        print_written(request.html)
    raise click.exceptions.Exit(EXIT_CODES[result.verdict])
