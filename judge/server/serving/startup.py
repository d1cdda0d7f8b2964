"""Everything that `judge serve` does, in an order in which a start that fails changes no contest."""

import ipaddress
import time
from collections.abc import Callable
from contextlib import ExitStack
from datetime import timedelta
from pathlib import Path

from django.conf import settings
from django.db.models import Q
from django.utils import timezone

from judge.contest_file import ContestFile, read_contest_file
from judge.errors import UsageError
from judge.model import Frozen
from judge.sandbox import Level
from judge.server import bootstrap
from judge.server.access.rules import is_over
from judge.server.apply_contest_file import (
    is_applied,
    is_bundled_practice,
    open_contest,
    practice_contest,
    warnings_in,
)
from judge.server.models import Contest, Phase, Role, Task, User, Worker
from judge.server.problems.editing import site_config
from judge.server.problems.importing import index_upgraded_problems
from judge.server.queue.engine import migrate_queue
from judge.server.serving.listener import address_of, listen, serve
from judge.server.serving.presence import present
from judge.server.standings import standings
from judge.server.web.statements import prepare_statements
from judge.server.worker.embedded import embedded_workers
from judge.unit_tests.caution import isolated_loading

_FIRST_WORKER_S = 20
_SOON = timedelta(days=1)


class Listener(Frozen):
    note: Callable[[str], None]
    warn: Callable[[str], None]
    ready: Callable[[str, str], None]  # gets the contest's name and the site's address


def host_site(
    path: Path | None,
    *,
    practice: bool,
    host: str,
    port: int,
    workers: int | None,
    sandbox: Level | None,
    listener: Listener,
) -> None:
    """Serves the contest file at `path`, or the practice site, or else the last contest, until stopped."""
    file = read_contest_file(path, site_config(), for_site=True) if path else None
    for warning in warnings_in(file) if file else ():
        listener.warn(warning)
    with listen(host, port) as socket, ExitStack() as running:
        if sandbox is not Level.NONE:
            running.enter_context(isolated_loading())
        bootstrap.setup(migrate=True)
        migrate_queue()
        with bootstrap.alone():
            contest = Contest.current()
            if has_others := running.enter_context(present()):
                _require_no_change(contest, file, practice)
            running.enter_context(embedded_workers(workers, sandbox))
            if not has_others and (file or practice or is_bundled_practice(contest)):
                contest = open_contest(file or practice_contest(), warn=listener.warn)
            elif has_others:
                listener.note("Another judge serve is running this contest. Both will serve it.")
            else:
                listener.note("Carrying on with the last contest. --practice goes back to the practice site.")
            index_upgraded_problems()
        _warm_up(contest)
        if workers != 0:
            _await_first_worker()
        _advise(listener, contest, exposed=not ipaddress.ip_address(socket.getsockname()[0]).is_loopback)
        serve(socket, on_ready=lambda: listener.ready(contest.name, address_of(socket)))


def _warm_up(featured: Contest) -> None:
    """Loads the standings and the statements that visitors are about to ask for."""
    now = timezone.now()
    under_way = Contest.objects.filter(~is_over(now), start__lte=now + _SOON)
    for contest in {featured, *under_way} - {Contest.archive()}:
        standings(contest, frozen=contest.freeze is not None)
    tasks = Task.objects.filter(Q(contest__in=under_way) | Q(contest=featured, contest__start__gt=now))
    prepare_statements(tasks.select_related("version"))


def _require_no_change(served: Contest, file: ContestFile | None, practice: bool) -> None:
    if (file and not is_applied(file, served)) or (practice and not is_bundled_practice(served)):
        raise UsageError(
            f"another judge serve is running '{served.name}' from the same database, and this start would "
            "change what it serves. Stop it first. For a separate site, set JUDGE_HOME to another folder "
            "(and JUDGE_DATABASE_URL, if you use it, to another database)."
        )


def _await_first_worker() -> None:
    """A new site does not know which languages to offer until a worker has told it."""
    deadline_s = time.monotonic() + _FIRST_WORKER_S
    while not Worker.objects.exists() and time.monotonic() < deadline_s:
        time.sleep(0.05)


def _advise(listener: Listener, contest: Contest, *, exposed: bool) -> None:
    if contest.start and contest.end:
        start, end = (f"{each.astimezone():%Y-%m-%d %H:%M:%S %Z}" for each in (contest.start, contest.end))
        tense = "is over: it ran" if contest.phase() is Phase.ENDED else "runs"
        listener.note(f"The contest {tense} from {start} to {end}.")
    if not contest.tasks.exists():
        listener.warn(
            "there are no problems yet: list them in the contest file, or upload them as an organiser."
        )
    if not User.objects.filter(role=Role.ORGANISER, is_active=True).exists():
        listener.note("There is no organiser yet. Make one with: judge user add NAME --organiser")
    if exposed and not settings.PUBLIC_URL.startswith("https:"):
        listener.warn("passwords will cross the network unencrypted, unless a reverse proxy adds TLS.")
