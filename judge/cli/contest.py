"""`judge contest`"""

from pathlib import Path

import click

from judge.cli.options import PATH, json_option
from judge.cli.terminal import echo, emit_json, printable, warn
from judge.server import bootstrap


@click.group("contest")
def command() -> None:
    """Manage the site's contests, whether or not the site is running."""


@command.command("add")
@click.argument("contest_file", metavar="CONTEST.yaml", type=PATH)
@click.option(
    "--yes", is_flag=True, help="Apply a change to a finished contest. Without it, one is only shown."
)
@json_option
def add(contest_file: Path, yes: bool, as_json: bool) -> None:
    """Add a contest, or apply what has changed in its file. The featured contest stays the same."""
    bootstrap.setup()
    from judge.server.apply_contest_file import add_contest, problem_names

    contest = add_contest(contest_file, confirmed=yes, warn=warn)
    path = f"/contests/{contest.slug}"
    if as_json:
        emit_json(
            {"id": contest.slug, "name": contest.name, "path": path, "problems": problem_names(contest)}
        )
    else:
        echo(printable(f"{contest.name} is at {path}"))
