"""`judge restore`: makes a site from a backup."""

from pathlib import Path

import click

from judge.cli.backup import report
from judge.cli.options import json_option
from judge.server import bootstrap


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--replace", is_flag=True, help="Overwrite the site that is there.")
@json_option
def command(file: Path, replace: bool, as_json: bool) -> None:
    """Make the site what it was when FILE was written. Stop the server and its workers first.

    A backup fits either kind of database. To move a site to PostgreSQL, back it up, set JUDGE_DATABASE_URL,
    and restore it.
    """
    bootstrap.setup()
    from judge.server.backups import restore

    report("Restored from", file, restore(file, replace=replace).counts, as_json)
