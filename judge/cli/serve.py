"""`judge serve`"""

import ipaddress
from pathlib import Path
from typing import TYPE_CHECKING

import click

from judge.api import MAX_JOBS
from judge.cli.options import sandbox_option
from judge.cli.terminal import echo, paint, printable, warn
from judge.config import load_config
from judge.packages import load_problem
from judge.sandbox import Level
from judge.server import bootstrap

if TYPE_CHECKING:
    from judge.server.models import Contest


@click.command("serve")
@click.argument("contest_file", metavar="[CONTEST.yaml]", required=False, type=click.Path(path_type=Path))
@click.option(
    "--host", default="127.0.0.1", show_default=True, help="Listen on this address; 0.0.0.0 is all of them."
)
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8000,
    metavar="N",
    help="0 is any free one.  [default: 8000]",
)
@click.option(
    "--workers",
    type=click.IntRange(0, MAX_JOBS),
    metavar="N",
    help="Judge N submissions at once; 0 leaves them to `judge worker`.  [default: one a core]",
)
@click.option("--practice", is_flag=True, help="Go back to the practice site after a contest.")
@sandbox_option
def command(
    contest_file: Path | None,
    host: str,
    port: int,
    workers: int | None,
    practice: bool,
    sandbox: Level | None,
) -> None:
    """Host a timed contest, or a practice site on the bundled problems.

    Without CONTEST.yaml it carries on with the contest that was served last, if there is one.
    """
    if practice and contest_file:
        raise click.UsageError("give either a contest file or --practice, not both.")
    bootstrap.setup()
    from judge.server import contest_file as files
    from judge.server.apply_contest_file import is_bundled_practice, open_contest
    from judge.server.models import Contest, Phase
    from judge.server.problems.editing import warnings_about
    from judge.server.queue.dispatching import start_courier
    from judge.server.queue.engine import migrate_queue
    from judge.server.serving.listener import address_of, listen, serve
    from judge.server.standings import standings
    from judge.server.web.statements import prepare_statements
    from judge.server.worker.embedded import embedded_workers

    config = load_config()
    file = files.read_contest_file(contest_file, config) if contest_file else None
    for listed in file.problems if file else ():
        for warning in warnings_about(load_problem(listed.path, config)):
            warn(warning)
    with listen(host, port) as listener:
        bootstrap.setup(migrate=True)
        migrate_queue()
        with embedded_workers(workers, sandbox):
            contest = Contest.objects.filter(active=True).first()
            if file or practice or contest is None or is_bundled_practice(contest):
                contest = open_contest(file or files.practice())
            else:
                echo(
                    "Carrying on with the last contest. --practice goes back to the practice site.", err=True
                )
            start_courier()
            standings(contest, frozen=contest.freeze is not None)  # reads every submission, once
            if contest.phase() in (Phase.BEFORE, Phase.RUNNING):
                prepare_statements(contest.problems.select_related("version"))
            _advise(contest, exposed=not ipaddress.ip_address(listener.getsockname()[0]).is_loopback)
            ready = f"Serving {printable(contest.name)} at {paint(address_of(listener), bold=True)}"
            serve(listener, on_ready=lambda: echo(f"{ready} (Ctrl-C stops)"))


def _advise(contest: "Contest", *, exposed: bool) -> None:
    from django.conf import settings

    from judge.server.models import Phase, Role, User

    if contest.start and contest.end:
        start, end = (f"{each.astimezone():%Y-%m-%d %H:%M:%S %Z}" for each in (contest.start, contest.end))
        tense = "is over: it ran" if contest.phase() is Phase.ENDED else "runs"
        echo(f"The contest {tense} from {start} to {end}.", err=True)
    if not contest.problems.exists():
        warn("there are no problems yet: list them in the contest file, or upload them as an organiser.")
    if not User.objects.filter(role=Role.ORGANISER, is_active=True).exists():
        echo("There is no organiser yet. Make one with: judge user add NAME --organiser", err=True)
    if exposed and not settings.PUBLIC_URL.startswith("https:"):
        warn("passwords will cross the network unencrypted, unless a reverse proxy adds TLS.")
