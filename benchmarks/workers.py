"""The queue and its workers: how busy a backlog keeps them, how fast they clear it, and their ceiling.

Usage: python -m benchmarks.workers [sqlite|postgresql] [busy] [backlog] [ceiling]. By default it runs all.
If JUDGE_BASE names another checkout, its backlog and ceiling are measured too, in alternate rounds.
"""

import json
import os
import signal
import sqlite3
import statistics
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from datetime import datetime
from pathlib import Path
from typing import NamedTuple
from uuid import uuid4

import psutil
import psycopg

from benchmarks.server_load.sites import new_home, report, times_base
from benchmarks.server_load.traffic import as_files
from benchmarks.timing import CHECKOUTS, Checkout
from tests.conftest import write_files
from tests.server.live import LiveServer, wait_for
from tests.server.postgres import Postgres
from tests.server.queue.processes import WorkerProcess
from tests.server.queue.sums import RIGHT, SUM

DATABASES = ("sqlite", "postgresql")
ROUNDS = 3
TEAMS, EACH_TEAM_SENDS = 450, 3
EMPTY_JOBS = 400
PYTHON_JOBS = 30
PYTHON_TESTS = 10
ONE_SECOND_JOBS = 20
ONE_SECOND = '#include <stdio.h>\n#include <unistd.h>\nint main(void) { sleep(1); puts("3"); }\n'
# A whole worker, whose judging waits for the file `go`. On the problem `empty` it then takes no time.
GATED_WORKER = """
import os, time
from judge.cli import main
from judge.grading import Judge

real_run, results = Judge.run, {}

def run(self, problem, *args):
    while problem.name != "calibration" and not os.path.exists("go"):
        time.sleep(0.02)
    if problem.name != "empty":
        results[problem.name] = real_run(self, problem, *args)
    return results.get(problem.name) or results["calibration"]

Judge.run = run
main()
"""


class Round(NamedTuple):
    per_s: float
    web_ms: float  # CPU time for each job
    worker_ms: float
    database_ms: float


class Site(ExitStack):
    """Works through the API and the table of judgements, which every release has."""

    def __init__(self, checkout: Checkout, postgres: Postgres | None) -> None:
        super().__init__()
        self._python, self._postgres, self._sent = checkout.bin / "python", postgres, 0
        self._env = {"JUDGE_DATABASE_URL": postgres.create_database() if postgres else ""}
        self._workers: list[WorkerProcess] = []

    def open(self) -> "Site":
        self._home = home = self.enter_context(new_home())
        tests = {
            f"cases/{n}.{end}": SUM[f"cases/1.{end}"] for n in range(PYTHON_TESTS) for end in ("in", "ans")
        }
        for name, files in {"empty": SUM, "one": SUM, "ten": SUM | tests}.items():
            write_files(home / name, files)
        (home / "contest.yaml").write_text(
            "id: load\nname: Load\nduration: 5:00:00\nproblems: [empty, one, ten]"
        )
        server = LiveServer(home, "contest.yaml", "--workers", 0, env=self._env, python=self._python)
        self._server = self.enter_context(server)
        (home / "teams.csv").write_text("username\n" + "".join(f"team{n}\n" for n in range(TEAMS)))
        imported = server.judge("user", "import", "teams.csv", "--json")
        self._tokens = [each["token"] for each in json.loads(imported.stdout)]
        return self

    @contextmanager
    def workers(self, count: int, slots: int) -> Iterator[None]:
        options = {"env": self._env, "program": ("-c", GATED_WORKER), "python": self._python}
        self._workers = [
            WorkerProcess(self._home, "worker", "--jobs", slots, **options) for _ in range(count)
        ]
        try:
            assert all(each.name for each in self._workers)
            yield
        finally:
            (self._home / "go").touch()
            for each in self._workers:
                each.process.terminate()
            for each in self._workers:
                each.process.wait()

    def clear(self, count: int, problem: str, name: str, source: str) -> Round:
        """Queues the submissions while the workers wait, and then times them until the last verdict."""
        (self._home / "go").unlink(missing_ok=True)
        web, workers = [self._server.process.pid], [each.process.pid for each in self._workers]
        web_s, database_s = cpu_s(web), self._database_s()
        for _ in range(count):
            self._sent += 1
            unique = f"{source}# {uuid4()}\n" if name.endswith(".py") else source  # so that none is cached
            body = {"problem_id": problem, "files": as_files(name, unique.encode())}
            token = self._tokens[self._sent // EACH_TEAM_SENDS]
            reply = self._server.request("/api/contests/load/submissions", token=token, data=body)
            assert reply.status == 201, reply.body
        began_s, workers_s = time.time(), cpu_s(workers)
        (self._home / "go").touch()
        pending = "SELECT 1 FROM server_judgement WHERE state IN ('queued', 'running') LIMIT 1"
        wait_for(lambda: not self._query(pending), "the verdicts", every_s=0.2)
        used_s = cpu_s(web) - web_s, cpu_s(workers) - workers_s, self._database_s() - database_s
        assert self._query("SELECT verdict, COUNT(*) FROM server_judgement GROUP BY 1") == [
            ("AC", self._sent)
        ]
        ended_s = max(finished for _, finished in self.spans(count))
        return Round(count / (ended_s - began_s), *(1000 * each / count for each in used_s))

    def spans(self, count: int) -> list[tuple[float, ...]]:
        """When each of the latest judgements started and finished."""
        rows = self._query(f"SELECT started, finished FROM server_judgement ORDER BY id DESC LIMIT {count}")
        zone = "" if self._postgres else "Z"
        return [tuple(datetime.fromisoformat(f"{each}{zone}").timestamp() for each in row) for row in rows]

    def _query(self, sql: str) -> list[tuple]:
        if not hasattr(self, "_database"):
            url, file = self._env["JUDGE_DATABASE_URL"], Path(self._home, "site/site.sqlite3")
            opened = psycopg.connect(url, autocommit=True) if url else sqlite3.connect(file)
            self._database = self.enter_context(closing(opened))
        return self._database.execute(sql).fetchall()

    def _database_s(self) -> float:
        return cpu_s([self._postgres.processes()[0].pid]) if self._postgres else 0


def cpu_s(pids: list[int]) -> float:
    """Of these processes and all that they started, living or ended."""
    total_s = 0.0
    for root in map(psutil.Process, pids):
        for each in (root, *root.children(recursive=True)):
            with suppress(psutil.NoSuchProcess):
                total_s += sum(each.cpu_times()[:4])
    return total_s


def in_turn(sites: list[Site], workers: int, slots: int, clear: Callable[[Site], Round]) -> list[Round]:
    """Each site's medians."""
    with ExitStack() as stack:
        for site in sites:
            stack.enter_context(site.workers(workers, slots))
        rounds = [[clear(site) for site in sites] for _ in range(ROUNDS)]
    return [Round(*map(statistics.median, zip(*own, strict=True))) for own in zip(*rounds, strict=True)]


def busy(sites: list[Site]) -> None:
    """From when every slot has had a job to the last start: after that, there is no backlog."""
    slots = 4
    with sites[0].workers(1, slots):
        sites[0].clear(ONE_SECOND_JOBS, "one", "sum.c", ONE_SECOND)
    spans = sites[0].spans(ONE_SECOND_JOBS)
    begin, end = min(finish for _, finish in spans), max(start for start, _ in spans)
    busy_s = sum(max(0, min(finish, end) - max(start, begin)) for start, finish in spans)
    report("slots busy on one-second jobs", f"{busy_s / slots / (end - begin):.1%}", "90%")


def backlog(sites: list[Site]) -> None:
    rounds = in_turn(
        sites, 1, os.cpu_count() or 1, lambda site: site.clear(PYTHON_JOBS, "ten", "sum.py", RIGHT)
    )
    rates = times_base([each.per_s for each in rounds], "{:.1f}/s")
    report(f"Python submissions of {PYTHON_TESTS} tests", rates, "2 times 22e98b4")


def ceiling(sites: list[Site]) -> None:
    rates, web, worker, database = zip(
        *in_turn(sites, 2, 4, lambda site: site.clear(EMPTY_JOBS, "empty", "sum.py", RIGHT)), strict=True
    )
    report("empty jobs, 2 workers of 4 slots", times_base(rates, "{:.0f}/s"), "3 times 22e98b4")
    for label, used_ms in {"web process": web, "workers": worker, "PostgreSQL": database}.items():
        if any(used_ms):
            report(f"  CPU for each: {label}", times_base(used_ms, "{:.1f} ms"))


def main() -> None:
    asked, parts = set(sys.argv[1:]), {part.__name__: part for part in (busy, backlog, ceiling)}
    if not asked <= {*DATABASES, *parts}:
        sys.exit(__doc__)
    for database in [each for each in DATABASES if each in asked] or DATABASES:
        print(f"{database}, medians of {ROUNDS} rounds", flush=True)
        with ExitStack() as stack:
            postgres = stack.enter_context(Postgres(durable=True)) if database == "postgresql" else None
            sites = [stack.enter_context(Site(each, postgres)).open() for each in CHECKOUTS]
            for name in [each for each in parts if each in asked] or parts:
                parts[name](sites)


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that nothing is left running
    main()
