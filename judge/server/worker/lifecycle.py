"""Everything that `judge worker` does: it checks the machine, serves jobs, and stops when asked."""

import os
import signal
import sys
import threading
from collections.abc import Callable
from queue import SimpleQueue

from django.db import connection

from judge.grading import Judge
from judge.model import Frozen
from judge.sandbox import Level, require_isolation
from judge.server import bootstrap
from judge.server.models import Contest
from judge.server.worker.worker import Service


class Listener(Frozen):
    sandbox: Callable[[Level], None]  # gets the level of isolation in force
    note: Callable[[str], None]
    warn: Callable[[str], None]


def run_worker(
    *, jobs: int | None, name: str | None, sandbox: Level | None, embedded: bool, listener: Listener
) -> None:
    """Returns after a signal. An `embedded` worker says less, and also stops when its stdin closes."""
    with Judge(sandbox=sandbox, jobs=jobs) as judge:
        require_isolation(judge.level, sandbox)
        listener.sandbox(judge.level)
        bootstrap.setup(migrate=True)
        service = Service(judge, name)
        requests = _stop_requests(embedded)
        # After each query, a thread that holds a lock of the database waits up to this long for Python's own.
        sys.setswitchinterval(0.0005)
        service.start()
        if not embedded:
            _announce(service, judge, listener)
        requests.get()
        if not embedded:
            listener.note("Finishing the submissions at hand. Ask again to stop at once.")
        threading.Thread(target=_leave_if_asked, args=(requests, service), daemon=True).start()
        service.drain()
        service.leave()


def _announce(service: Service, judge: Judge, listener: Listener) -> None:
    row, database = service.row, connection.settings_dict
    place = "/".join(filter(None, (database["OPTIONS"].get("host", database["HOST"]), database["NAME"])))
    languages = ", ".join(each for each in row.languages if each in judge.config.languages)
    if not Contest.objects.exists():
        listener.warn(f"{place} holds no site yet. Start `judge serve`, or check JUDGE_DATABASE_URL.")
    connection.close()
    listener.note(f"Worker {row.name} is ready for the site in {place}.")
    listener.note(f"It judges {row.slots} at once, in {languages}.")


def _stop_requests(from_stdin: bool) -> SimpleQueue[object]:
    requests: SimpleQueue[object] = SimpleQueue()  # unlike a lock, this is safe in a signal handler
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda number, frame: requests.put(number))
    if from_stdin:
        threading.Thread(target=lambda: requests.put(os.read(sys.stdin.fileno(), 1)), daemon=True).start()
    return requests


def _leave_if_asked(requests: SimpleQueue[object], service: Service) -> None:
    requests.get()
    service.leave()
    os._exit(1)  # closing the judge would end its runs, and their results would be recorded as errors
