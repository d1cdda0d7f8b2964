"""`judge serve`"""

from typing import Any

import click

from judge.api import MAX_JOBS
from judge.cli.options import PATH, sandbox_option
from judge.cli.terminal import echo, paint, printable, warn
from judge.server import bootstrap


@click.command("serve")
@click.argument("path", metavar="[CONTEST.yaml]", required=False, type=PATH)
@click.option(
    "--host", default="127.0.0.1", show_default=True, help="Listen on this address; 0.0.0.0 is all of them."
)
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8000,
    metavar="N",
    help="The port; 0 picks a free one.  [default: 8000]",
)
@click.option(
    "--workers",
    type=click.IntRange(0, MAX_JOBS),
    metavar="N",
    help="Judge N submissions at once; 0 leaves them to `judge worker`.  [default: one for each core]",
)
@click.option("--practice", is_flag=True, help="Show the archive on the front page again.")
@sandbox_option
def command(**flags: Any) -> None:
    """Host a site with contests and an archive of problems.

    The front page shows the contest of CONTEST.yaml. Without it, the page shows the contest that was served
    last, or else the archive, which then gets the bundled problems.
    """
    if flags["practice"] and flags["path"]:
        raise click.UsageError("give either a contest file or --practice, not both.")
    bootstrap.setup()
    from judge.server.serving.startup import Listener, host_site

    listener = Listener(note=lambda text: echo(text, err=True), warn=warn, ready=_announce)
    host_site(**flags, listener=listener)


def _announce(contest: str, address: str) -> None:
    echo(f"Serving {printable(contest)} at {paint(address, bold=True)} (Ctrl-C stops)")
