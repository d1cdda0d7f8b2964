"""A contest on PostgreSQL during which everything fails in turn. The test and the benchmark both play it."""

import base64
import http.client
import io
import json
import random
import signal
import subprocess
import sys
import threading
import time
import zipfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from itertools import zip_longest
from pathlib import Path
from typing import NamedTuple

import psycopg

from tests.conftest import ROOT, write_files
from tests.server.live import LiveServer, wait_for
from tests.server.queue.processes import WorkerProcess
from tests.server.queue.sums import SUM

_SOURCE = "#include <stdio.h>\n#include <unistd.h>\nint main(void) {{ usleep(150000); {} }}\n"
# They sleep, so that a fault finds work in flight at no cost in CPU.
SOURCES = {
    "AC": _SOURCE.format('int a, b; if (scanf("%d %d", &a, &b) == 2) printf("%d\\n", a + b);'),
    "WA": _SOURCE.format('puts("0");'),
    "RTE": _SOURCE.format("return 3;"),
    "CE": _SOURCE.format("no such thing"),
}
_PER_TEAM = 8  # within the burst that the rate limit allows
_SLOTS = 2
_PENDING = "SELECT 1 FROM server_judgement WHERE state <> 'done' LIMIT 1"
_API = "/api/contests/drill"


class Sent(NamedTuple):
    id: int
    team: str
    verdict: str  # the right one
    time: str


class Drill(ExitStack):
    """Each worker has a home of its own, which starts empty."""

    def __init__(self, postgres, folder, *, submissions, seed, workers=2, env=None):
        super().__init__()
        self.postgres, self.folder = postgres, Path(folder)
        self.count, self.worker_count = submissions, workers
        self.random = random.Random(seed)
        self.env = {"JUDGE_DATABASE_URL": postgres.create_database(), **(env or {})}
        self.sent = []
        self.takeovers_s = []
        self.workers, self.everyone = [], []

    def open(self):
        write_files(self.folder / "web" / "sum", SUM)
        self.teams = [f"team{number}" for number in range(-(-self.count // _PER_TEAM))]
        self._sending = {team: threading.Lock() for team in self.teams}
        roster = "\n".join(["username", *self.teams])
        contest = "id: drill\nname: Drill\nduration: 5:00:00\nproblems: [sum]\n"
        web = write_files(self.folder / "web", {"contest.yaml": contest, "teams.csv": roster})
        self.workers = [
            self._start_worker(self.folder / f"worker{each}") for each in range(self.worker_count)
        ]
        self.server = self.enter_context(LiveServer(web, "contest.yaml", "--workers", "0", env=self.env))
        imported = self.server.judge("user", "import", "teams.csv", "--json")
        assert imported.returncode == 0, imported.stderr
        self._tokens = {each["name"]: each["token"] for each in json.loads(imported.stdout)}
        self._start = self.server.request(_API).json["start_time"]
        assert all(worker.name for worker in self.workers)

    def play(self, faults):
        """Each fault strikes, in a seeded order, while its share of the submissions is being sent."""
        plan = [
            (self.teams[number % len(self.teams)], verdict)
            for number, verdict in enumerate(self.random.choices(list(SOURCES), [2, 5, 2, 1], k=self.count))
        ]
        faults = self.random.sample(faults, len(faults))
        with ThreadPoolExecutor(2) as senders:
            for index, fault in enumerate(faults):
                assert all(worker.name for worker in self.workers)  # one that is starting needs the database
                sent = [senders.submit(self._submit, *each) for each in plan[index :: len(faults)]]
                getattr(self, fault)()
                for each in sent:
                    each.result()
        self._settle()

    def kill_worker(self):
        victim, held = self._freeze_busy_worker()
        victim.kill()
        since_s = time.monotonic()
        self.workers[self.workers.index(victim)] = self._start_worker(victim.home)
        self._await_takeover(held, since_s)

    def pause_worker(self):
        victim, held = self._freeze_busy_worker()
        self._await_takeover(held, time.monotonic())
        done = "SELECT * FROM server_judgement WHERE id = ANY(%s) AND state = 'done' ORDER BY id"
        wait_for(lambda: len(self.query(done, list(held))) == len(held), "the paused worker's jobs")
        before = self.query(done, list(held))
        victim.signal(signal.SIGCONT)
        alive = "SELECT 1 FROM server_worker WHERE name = %s AND heartbeat > now() - interval '1 second'"
        wait_for(lambda: self.query(alive, victim.name), "the paused worker to come back")
        time.sleep(1)
        assert self.query(done, list(held)) == before, "a paused worker overwrote a newer verdict"

    def restart_web(self):
        self._await_traffic()
        self.server.stop(signal.SIGKILL)
        self.server.start()

    def restart_database(self):
        self._await_traffic()
        self.postgres.crash()
        self.postgres.start()

    def faults(self):
        """All that went wrong, as lists by kind."""
        stored = self.query(
            "SELECT s.id, u.username, array_remove(array_agg(j.verdict), NULL) FROM server_submission s "
            "JOIN server_user u ON u.id = s.user_id "
            "LEFT JOIN server_judgement j ON j.submission_id = s.id AND j.current GROUP BY s.id, u.username"
        )
        # An id that was lost and then given again counts twice on one side only.
        sent, kept = Counter(each[:2] for each in self.sent), Counter(row[:2] for row in stored)
        verdicts = {id: current for id, _, current in stored}
        rows = zip_longest(self.server.request(f"{_API}/scoreboard").json["rows"], self._undisturbed_rows())
        return {
            "acknowledged but lost": list((sent - kept).elements()),
            "stored but not sent": list((kept - sent).elements()),
            "without exactly one current verdict": [row for row in stored if len(row[2]) != 1],
            "wrong verdicts": [each for each in self.sent if verdicts.get(each.id) != [each.verdict]],
            "rows unlike the undisturbed run's": [pair for pair in rows if pair[0] != pair[1]],
        }

    def query(self, sql, *values):
        with psycopg.connect(self.env["JUDGE_DATABASE_URL"], autocommit=True) as connection:
            return connection.execute(sql, values).fetchall()

    def _undisturbed_rows(self):
        record = {
            "start": self._start,
            "problem": str(self.folder / "web" / "sum"),
            "teams": self.teams,
            "submissions": [(each.team, SOURCES[each.verdict], each.time) for each in self.sent],
        }
        replayed = subprocess.check_output(
            [sys.executable, "-m", "tests.server.queue.replay"],
            input=json.dumps(record).encode(),
            cwd=ROOT,
            env={**self.server.env, "JUDGE_HOME": str(self.folder / "replay"), "JUDGE_DATABASE_URL": ""},
            timeout=1800,
        )
        rows = json.loads(replayed)
        assert any(row["score"]["num_solved"] for row in rows)
        return rows

    def _start_worker(self, home):
        worker = WorkerProcess(home, "--jobs", _SLOTS, env=self.env)
        self.callback(worker.kill)
        self.everyone.append(worker)
        return worker

    def _submit(self, team, verdict):
        """As a contestant would: if no answer comes, it looks at the list before it sends again."""
        archive = io.BytesIO()
        with zipfile.ZipFile(archive, "w") as files:
            files.writestr("sum.c", SOURCES[verdict])
        data = base64.b64encode(archive.getvalue()).decode()
        body = {"problem_id": "sum", "language_id": "c", "files": [{"data": data}]}

        def ask(data=None):
            """None if the site gives no answer."""
            try:
                reply = self.server.request(f"{_API}/submissions", token=self._tokens[team], data=data)
            except (OSError, http.client.HTTPException):
                return None
            assert reply.status < 300 or reply.status >= 500 or reply.status == 429, reply.body
            return reply if reply.status < 300 else None

        def attempt():
            if reply := ask(body):
                return reply.json
            known = {str(each.id) for each in self.sent if each.team == team}
            listed = wait_for(ask, "the list of submissions", every_s=0.2).json
            return next(
                (each for each in listed if each["team_id"] == team and each["id"] not in known), None
            )

        with self._sending[team]:
            stored = wait_for(attempt, "an acknowledgement", every_s=0.2)
            self.sent.append(Sent(int(stored["id"]), team, verdict, stored["time"]))

    def _await_traffic(self):
        before = len(self.sent)
        wait_for(lambda: len(self.sent) > before, "a submission", every_s=0.002)

    def _freeze_busy_worker(self):
        """Stops a worker in the middle of a job. Gives it, and its attempts by judgement."""
        running = (
            "SELECT j.id, j.attempt FROM server_judgement j JOIN server_worker w ON w.id = j.worker_id "
            "WHERE j.state = 'running' AND w.name = %s"
        )

        def caught():
            if not self.query(_PENDING):  # the workers have been too quick
                self._submit(self.random.choice(self.teams), "WA")
            victim = self.random.choice(self.workers)
            if not self.query(running, victim.name):
                return None
            victim.signal(signal.SIGSTOP)
            if held := dict(self.query(running, victim.name)):
                return victim, held
            victim.signal(signal.SIGCONT)
            return None

        return wait_for(caught, "a busy worker")

    def _await_takeover(self, held, since_s):
        def moved():
            rows = self.query(
                "SELECT id, attempt, state FROM server_judgement WHERE id = ANY(%s)", list(held)
            )
            return all(attempt > held[id] or state == "done" for id, attempt, state in rows)

        wait_for(moved, "a takeover", every_s=0.2)
        self.takeovers_s.append(time.monotonic() - since_s)

    def _settle(self):
        wait_for(lambda: not self.query(_PENDING), "the last verdict", 120 + self.count, 0.2)
