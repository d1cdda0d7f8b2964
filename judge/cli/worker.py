"""`judge worker`: adds judging capacity to a site."""

from typing import Any

import click

from judge.api import MAX_JOBS
from judge.cli.options import sandbox_option, warn_if_unisolated
from judge.cli.terminal import echo, printable, warn
from judge.server import bootstrap


@click.command()
@click.option(
    "--jobs",
    "-j",
    type=click.IntRange(1, MAX_JOBS),
    metavar="N",
    help="Judge N submissions, and run N programs, at once.  [default: one for each core]",
)
@click.option("--name", help="The name that organisers see for this worker.  [default: the host's name]")
@sandbox_option
@click.option("--embedded", is_flag=True, hidden=True, help="Stay quiet, and stop when stdin closes.")
def command(**flags: Any) -> None:
    """Judge a site's submissions, until stopped.

    It joins the site in the PostgreSQL database that JUDGE_DATABASE_URL names, or else this machine's own
    site. It needs nothing else: problems come from the database.

    Ctrl-C or SIGTERM lets it finish the submissions at hand. A second one leaves them to other workers.
    """
    bootstrap.setup()
    from judge.server.worker.lifecycle import Listener, run_worker

    listener = Listener(warn_if_unisolated, note=lambda text: echo(printable(text), err=True), warn=warn)
    run_worker(**flags, listener=listener)
