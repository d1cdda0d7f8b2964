"""`judge archive`"""

from pathlib import Path

import click
import msgspec

from judge.cli.options import PATH, json_option
from judge.cli.terminal import echo, emit_json, print_error, printable
from judge.errors import UsageError
from judge.server import bootstrap


@click.group("archive")
def command() -> None:
    """Manage the site's archive of problems, whether or not the site is running."""


@command.command("add")
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=PATH)
@click.option("--hidden", is_flag=True, help="Keep them as drafts, which contestants do not see.")
@json_option
def add(paths: tuple[Path, ...], hidden: bool, as_json: bool) -> None:
    """Add packages, or folders of packages, to the archive.

    A package with the name of a problem in the archive becomes its new version. If a package has a fault,
    the others are still added, and the exit code is 2.
    """
    bootstrap.setup(migrate=True)
    from judge.server.problems.importing import import_problems

    results = []
    for each in import_problems(paths, hidden=hidden):
        results.append(each)
        if each.error:
            print_error(UsageError(" ".join(each.error.splitlines())))
        elif not as_json:
            note = "" if each.public else " (hidden)" if hidden else " (hidden until its contest is over)"
            echo(printable(f"{each.outcome.capitalize():9} {each.number:>5}  {each.name}{note}"))
    failed = sum(bool(each.error) for each in results)
    if as_json:
        emit_json({"problems": msgspec.to_builtins(results)})
    if failed:
        echo(f"{failed} of {len(results)} could not be added.", err=True)
        raise click.exceptions.Exit(2)
