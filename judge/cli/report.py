"""`judge report`"""

import webbrowser
from typing import Any

import click

from judge.authoring.wording import counted
from judge.cli.options import PATH, jobs_option, json_option, sandbox_option
from judge.cli.progress import terminal_session
from judge.cli.standings import page_language_option, title_option
from judge.cli.terminal import echo, emit_facts, printable, warn
from judge.errors import UsageError
from judge.sandbox import Level
from judge.workflows.build_report import build_report


@click.command("report")
@click.argument("names", nargs=-1, metavar="[PROBLEM]...")
@click.option(
    "--out", type=PATH, metavar="DIR", help="Write the site here.  [default: in judge's data folder]"
)
@click.option("--open", "show", is_flag=True, help="Show the site in a browser.")
@click.option("--reference", is_flag=True, help="Judge and show the problems' own solutions instead.")
@click.option("--all", "every", is_flag=True, help="With --reference, show every solution.")
@title_option
@page_language_option
@jobs_option
@sandbox_option
@json_option
def command(show: bool, as_json: bool, jobs: int | None, sandbox: Level | None, **flags: Any) -> None:
    """Build a scoreboard and reports from the runs that `judge run` recorded.

    Name some PROBLEMs to leave the others out. The pages show secret tests and everyone's source.
    """
    if flags["every"] and not flags["reference"]:
        raise UsageError("--all goes with --reference; without it, every recorded run is shown already")
    with terminal_session(sandbox, jobs) as session:
        built = build_report(session, **flags)
    if as_json:
        emit_facts(index=str(built.index), submissions=built.submissions, standings=built.standings.to_json())
    else:
        echo(f"Wrote the report of {counted(built.submissions, 'submission')}: {printable(str(built.index))}")
    if show and not webbrowser.open(built.index.as_uri()):
        warn(f"no browser could be started; open {built.index.as_uri()} yourself")
