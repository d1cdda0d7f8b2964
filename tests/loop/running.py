"""Drives the commands that keep running: `listen`, `run --watch` and `exec`."""

import http.client
import json
import os
import re
import select
import signal
import subprocess
import sys
import time
from contextlib import closing, contextmanager

RIGHT = "print(sum(map(int, input().split())))\n"
_PATIENCE_S = 120


class Running:
    def __init__(self, process, output):
        self.process, self._output, self._unread = process, output, ""

    def until(self, pattern):
        """Returns what has been printed since the last call, up to the pattern's match."""
        deadline = time.monotonic() + _PATIENCE_S
        while not (match := re.search(pattern, self._unread)):
            ready = select.select([self._output], [], [], max(0, deadline - time.monotonic()))[0]
            chunk = os.read(self._output, 1 << 16) if ready else b""
            assert chunk, f"{pattern!r} never came, after: {self._unread}"
            self._unread += chunk.decode(errors="replace")
        text, self._unread = self._unread[: match.end()], self._unread[match.end() :]
        return text

    def interrupt(self):
        self.process.send_signal(signal.SIGINT)
        return self.process.wait(_PATIENCE_S)


@contextmanager
def running(cwd, home, *args, terminal=None):
    """Standard output and standard error come as one stream. `terminal` is the two ends of a pty."""
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), terminal[1] if terminal else subprocess.PIPE)
    if not terminal:
        streams["stderr"] = subprocess.STDOUT
    command, env = [sys.executable, "-m", "judge", *map(str, args)], {**os.environ, "JUDGE_HOME": str(home)}
    with subprocess.Popen(command, cwd=cwd, env=env, **streams) as process:
        try:
            yield Running(process, terminal[0] if terminal else process.stdout.fileno())
        finally:
            process.kill()


def port_of(listener):
    return int(re.search(r"port (\d+)", listener.until(r"port \d+\."))[1])


def task(name, tests=(("1 2\n", "3\n"),), **fields):
    """A problem as Competitive Companion sends it."""
    return {
        "name": name,
        "group": "Practice - Round 1",
        "url": f"https://contest.example/{name[:1]}",
        "interactive": False,
        "memoryLimit": 128,
        "timeLimit": 1500,
        "tests": [{"input": input, "output": output} for input, output in tests],
        "testType": "single",
        "input": {"type": "stdin"},
        "output": {"type": "stdout"},
        "languages": {"java": {"mainClass": "Main", "taskClass": "Task"}},
        "batch": {"id": "one", "size": 1},
        **fields,
    }


def post(port, body, host="127.0.0.1", **headers):
    """Sends to a listener that the test started, and returns the status."""
    headers = {"Content-Type": "application/json", "Origin": "chrome-extension://abcdef"} | {
        name.replace("_", "-"): value for name, value in headers.items()
    }
    with closing(http.client.HTTPConnection(host, port, timeout=_PATIENCE_S)) as connection:
        connection.request("POST", "/", body if isinstance(body, bytes) else json.dumps(body), headers)
        return connection.getresponse().status
