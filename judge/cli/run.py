"""`judge run`"""

from functools import partial
from pathlib import Path
from typing import Any

import click

from judge.cli.options import (
    FILE,
    PATH,
    checking_options,
    jobs_option,
    json_option,
    problem_and_submission,
    running_options,
    sandbox_option,
)
from judge.cli.progress import ProgressBar
from judge.cli.result import EXIT_CODES
from judge.cli.run_display import RunDisplay, WatchDisplay
from judge.sandbox import Level
from judge.workflows.run_submission import RunRequest, read_job, run_job
from judge.workflows.session import Session


@click.command("run")
@click.argument("names", nargs=-1, required=True, metavar="[PROBLEM] SUBMISSION")
@click.option("--watch", "-w", is_flag=True, help="Judge again whenever the source or a test is saved.")
@click.option("--all", "all_tests", is_flag=True, help="Run and list every test, even after a failure.")
@click.option(
    "--verbose", "-v", is_flag=True, help="Show every test's input, output and standard error, uncut."
)
@click.option("--test", "tests", metavar="GLOB", help="Run only these tests or groups, such as 'large/0*'.")
@click.option("--input", type=PATH, metavar="FILE", help="Run on this input, in place of the tests.")
@running_options
@checking_options
@click.option("--explain", is_flag=True, help="Rerun a failed C or C++ test under the sanitizers.")
@json_option
@click.option("--html", type=FILE, metavar="FILE", help="Write the result as a page.")
@click.option("--as", "author", metavar="NAME", help="Your name on the scoreboard.  [default: your login]")
@click.option("--no-record", is_flag=True, help="Keep this run out of `judge report`.")
@jobs_option
@sandbox_option
def command(
    names: tuple[str, ...], watch: bool, as_json: bool, jobs: int | None, sandbox: Level | None, **flags: Any
) -> None:
    """Judge SUBMISSION, a file or a folder of sources, on PROBLEM.

    PROBLEM is a name from `judge list`, a package's folder or zip, or a folder of .in and .out files. Without
    it, the tests are found beside SUBMISSION.

    Exits with 0 if it is accepted, 1 if not, 2 for bad input and 3 for a judge error.
    """
    problem, submission = problem_and_submission(names)
    request = RunRequest(problem=problem, submission=Path(submission), explain_crash=not as_json, **flags)
    with ProgressBar() as bar:
        new_session = partial(Session, bar, sandbox, jobs)
        if watch:
            from judge.workflows.watch import watch as keep_judging

            return keep_judging(new_session, request, WatchDisplay(bar, as_json=as_json))
        display = RunDisplay(bar, as_json=as_json)
        with new_session() as session:
            job = read_job(session.config, request)
            run = run_job(session, job, partial(display.result, job))
        display.end(job, run)
    assert run.result is not None  # or `end` would have raised
    raise click.exceptions.Exit(EXIT_CODES[run.result.verdict])
