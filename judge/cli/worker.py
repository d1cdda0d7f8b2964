"""`judge worker`: adds judging capacity to a site."""

import os
import signal
import sys
import threading
from queue import SimpleQueue
from typing import TYPE_CHECKING

import click

from judge.api import MAX_JOBS
from judge.cli.options import sandbox_option, warn_if_unisolated
from judge.cli.terminal import echo, printable, warn
from judge.config import Config
from judge.grading import Judge
from judge.sandbox import Level, require_isolation
from judge.server import bootstrap

if TYPE_CHECKING:
    from judge.server.worker.worker import Service


@click.command()
@click.option(
    "--jobs",
    "-j",
    type=click.IntRange(1, MAX_JOBS),
    metavar="N",
    help="Judge N submissions, and run N programs, at once.  [default: one a core]",
)
@click.option("--name", help="What organisers see this worker as.  [default: the host's name]")
@sandbox_option
@click.option("--embedded", is_flag=True, hidden=True, help="Stay quiet, and stop when stdin closes.")
def command(jobs: int | None, name: str | None, sandbox: Level | None, embedded: bool) -> None:
    """Judge a site's submissions, until stopped.

    It joins the site in the PostgreSQL database that JUDGE_DATABASE_URL names, or else this machine's own
    site. It needs nothing else: problems come from the database.

    Ctrl-C or SIGTERM lets it finish the submissions at hand. A second one leaves them to other workers.
    """
    with Judge(sandbox=sandbox, jobs=jobs) as judge:
        require_isolation(judge.level, sandbox)
        warn_if_unisolated(judge.level)
        bootstrap.setup(migrate=True)
        from judge.server.worker.worker import Service

        service = Service(judge, name)
        requests = _stop_requests(embedded)
        service.start()
        if not embedded:
            _announce(service, judge.config)
        requests.get()
        if not embedded:
            echo("Finishing the submissions at hand. Ask again to stop at once.", err=True)
        threading.Thread(target=_leave_if_asked, args=(requests, service), daemon=True).start()
        service.drain()
        service.leave()


def _announce(service: "Service", config: Config) -> None:
    from django.db import connection

    from judge.server.models import Contest

    row, database = service.row, connection.settings_dict
    place = "/".join(filter(None, (database["HOST"], database["NAME"])))
    languages = ", ".join(each for each in row.languages if each in config.languages)
    if not Contest.objects.exists():
        warn(f"{place} holds no site yet. Start `judge serve`, or check JUDGE_DATABASE_URL.")
    connection.close()
    ready = (
        f"Worker {row.name} is ready for the site in {place}.\nIt judges {row.slots} at once, in {languages}."
    )
    echo(printable(ready), err=True)


def _stop_requests(from_stdin: bool) -> SimpleQueue[object]:
    requests: SimpleQueue[object] = SimpleQueue()  # a signal handler may use no other kind of lock
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda number, frame: requests.put(number))
    if from_stdin:
        threading.Thread(target=lambda: requests.put(os.read(sys.stdin.fileno(), 1)), daemon=True).start()
    return requests


def _leave_if_asked(requests: SimpleQueue[object], service: "Service") -> None:
    requests.get()
    service.leave()
    os._exit(1)  # closing the judge would end its runs, and their results would be recorded as errors
