"""Visitors, submissions and open feeds, aimed at a server that the benchmark started."""

import base64
import io
import json
import selectors
import socket
import subprocess
import threading
import time
import zipfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from itertools import count
from typing import NamedTuple

import psutil

from benchmarks.server_load.seeding import PROBLEMS, SESSION_PREFIX, SOURCE, TEAMS, contest_id
from tests.server.live import LiveServer, wait_for

API = "/api/contests/load"
_SCRIPT = """
local paths = {%s}
function request()
  local team = math.random(%d)
  wrk.headers["Cookie"] = "%s" .. team
  return wrk.format("GET", paths[(team - 1) %% #paths + 1])
end
function delay() return math.random(0, %d) end
function done(summary, latency)
  local errors = summary.errors
  io.write(string.format("[%%d, %%f, %%f, %%d]\\n",
    summary.requests, summary.requests * 1e6 / summary.duration,
    latency:percentile(95) / 1000, errors.status + errors.timeout + errors.connect + errors.read))
end
"""


class Visits(NamedTuple):
    count: int
    per_s: float
    p95_ms: float
    failures: int
    cpu_ms: float  # of the web process, for each visit, with whatever else it did meanwhile


def cpu_s(server: LiveServer) -> float:
    return sum(psutil.Process(server.process.pid).cpu_times()[:2])


def cookie_of(number: int) -> dict[str, str]:
    """The header that logs a visit in, with the session of this number."""
    return {"Cookie": f"judge_session={SESSION_PREFIX}{number}"}


def visit(
    server: LiveServer, paths: list[str], *, visitors: int, pause_ms: int, seconds: int, public: bool = False
) -> Visits:
    """Each visit is by some logged-in team, unless `public`. A connection's pauses average `pause_ms`.

    The paths are dealt to the teams in turn, as contests are.
    """
    cookie = "other=" if public else f"judge_session={SESSION_PREFIX}"
    script = server.home / f"visit-{visitors}.lua"
    script.write_text(_SCRIPT % (", ".join(map(json.dumps, paths)), TEAMS, cookie, 2 * pause_ms))
    command = ["wrk", "-t1", f"-c{visitors}", f"-d{seconds}s", "--timeout=30s", "-HAccept-Encoding: gzip"]
    before_s = cpu_s(server)
    done = subprocess.run([*command, "-s", script, server.url], capture_output=True, text=True, check=True)
    figures = json.loads(done.stdout.splitlines()[-1])
    return Visits(*figures, (cpu_s(server) - before_s) * 1000 / max(figures[0], 1))


def as_files(name: str, source: bytes) -> list[dict[str, str]]:
    """The `files` of a submission to the API."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr(name, source)
    return [{"data": base64.b64encode(buffer.getvalue()).decode()}]


@contextmanager
def submitting(
    server: LiveServer, tokens: list[str], per_s: float, most: int = -1, contests: int = 1
) -> Iterator[list[float]]:
    """Submits on a timetable, however slow the replies. Gives each one's delay from when it was due."""
    files = as_files("a.py", SOURCE)
    delays_s: list[float] = []
    stopping = threading.Event()

    def send(number: int, due: float) -> None:
        body = {"problem_id": f"p{number % PROBLEMS}", "files": files}
        team = number * 7 % len(tokens)
        path = f"/api/contests/{contest_id(team % contests)}/submissions"
        reply = server.request(path, token=tokens[team], data=body)
        assert reply.status == 201, reply.body
        delays_s.append(time.monotonic() - due)

    def keep_time() -> None:
        began, sent = time.monotonic(), []
        with ThreadPoolExecutor(200) as senders:
            for number in count():
                due = began + number / per_s
                if number == most or (stopping.wait(due - time.monotonic()) and most < 0):
                    break
                sent.append(senders.submit(send, number, due))
        for each in sent:
            each.result()

    with ThreadPoolExecutor(1) as clock:
        running = clock.submit(keep_time)
        try:
            yield delays_s
            if most > 0:
                running.result()
        finally:
            stopping.set()
        running.result()


@contextmanager
def following(server: LiveServer, clients: int) -> Iterator[list[int]]:
    """Holds event feeds open, from the present on. Gives the number of judgements that each has heard of."""
    last = server.request(f"{API}/event-feed?stream=false").body.rsplit(b"\n", 2)[-2]
    request = f"GET {API}/event-feed?since_token={json.loads(last)['token']} HTTP/1.1\r\nHost: bench\r\n\r\n"
    heard, answered, stopping = [0] * clients, set(), threading.Event()
    with ExitStack() as stack:
        selector = stack.enter_context(selectors.DefaultSelector())
        for index in range(clients):
            connection = stack.enter_context(socket.create_connection(("127.0.0.1", server.port)))
            connection.sendall(request.encode())
            selector.register(connection, selectors.EVENT_READ, index)

        def listen() -> None:
            while not stopping.is_set():
                for key, _ in selector.select(0.1):
                    heard[key.data] += key.fileobj.recv(1 << 20).count(b'"judgement_type_id":"')
                    answered.add(key.data)

        listening = stack.enter_context(ThreadPoolExecutor(1)).submit(listen)
        stack.callback(stopping.set)
        wait_for(lambda: len(answered) == clients or listening.done(), "the feeds to open")
        yield heard
