"""A real `judge serve` on a free port of the loopback interface."""

import base64
import contextlib
import json
import os
import re
import signal
import subprocess
import sys
import tempfile
import time
import urllib.error
import urllib.request
from pathlib import Path

import psutil

_PATIENCE_S = 120
_OPENER = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def wait_for(probe, what="it", patience_s=_PATIENCE_S, every_s=0.05):
    """The first true value that `probe` gives."""
    deadline = time.monotonic() + patience_s
    while not (value := probe()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(every_s)
    return value


def basic(name, password):
    return "Basic " + base64.b64encode(f"{name}:{password}".encode()).decode()


class Reply:
    def __init__(self, response):
        with response:
            self.status, self.headers, self.body = response.status, response.headers, response.read()

    @property
    def json(self):
        return json.loads(self.body)


class LiveServer:
    """`with LiveServer(home, "contest.yaml", "--workers", "1") as server:`. A restart keeps the port."""

    def __init__(self, home, *args, env=None, cwd=None, python=sys.executable):
        self.home, self.args, self.cwd, self.python = Path(home), args, cwd or home, python
        self.env = {**os.environ, "JUDGE_HOME": str(home), **(env or {})}
        self.port, self.process = 0, None
        self._log = Path(tempfile.mkdtemp(dir=home), "serve.log")

    def __enter__(self):
        return self.start()

    def __exit__(self, *exception):
        self.stop()

    @property
    def url(self):
        """Without a slash at the end."""
        return f"http://127.0.0.1:{self.port}"

    @property
    def log(self):
        """All that the latest run has printed."""
        return self._log.read_text()

    def start(self):
        command = [self.python, "-m", "judge", "serve", "--port", *map(str, (self.port, *self.args))]
        with self._log.open("w") as log:
            self.process = subprocess.Popen(
                command, cwd=self.cwd, env=self.env, stdin=subprocess.DEVNULL, stdout=log, stderr=log
            )

        def announced():
            assert self.process.poll() is None, self.log
            return re.search(r"at http://127\.0\.0\.1:(\d+)/", self.log)

        try:
            self.port = int(wait_for(announced, "the server to start")[1])
        except BaseException:
            self.stop(signal.SIGKILL)
            raise
        return self

    def stop(self, how=signal.SIGTERM):
        """Signals the server alone, checks that all its processes end, and gives its exit code."""
        if self.process.poll() is not None:
            return self.process.returncode
        family = psutil.Process(self.process.pid).children(recursive=True)
        self.process.send_signal(how)
        try:
            self.process.wait(_PATIENCE_S)
            wait_for(lambda: not any(map(_is_alive, family)), "the server's processes to end", 30)
        finally:
            self.process.kill()
            for process in filter(_is_alive, family):
                with contextlib.suppress(psutil.NoSuchProcess):
                    process.kill()
        return self.process.returncode

    def judge(self, *args, env=None):
        """Runs another judge command on the same site."""
        command = [self.python, "-m", "judge", *map(str, args)]
        environment = {**self.env, **(env or {})}
        return subprocess.run(
            command, cwd=self.cwd, env=environment, capture_output=True, text=True, timeout=_PATIENCE_S
        )

    def add_user(self, name, *options):
        """Its `name`, `password` and `token`. An option may be "--organiser"."""
        done = self.judge("user", "add", name, "--json", *options)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    def open(self, path, *, token=None, data=None, method=None, headers=None):
        """The response, unread and whatever its status. `data` is bytes, or else is sent as JSON."""
        headers = {**({"Authorization": f"Bearer {token}"} if token else {}), **(headers or {})}
        if data is not None and not isinstance(data, bytes):
            data, headers["Content-Type"] = json.dumps(data).encode(), "application/json"
        try:
            request = urllib.request.Request(self.url + path, data, headers, method=method)
            return _OPENER.open(request, timeout=_PATIENCE_S)
        except urllib.error.HTTPError as error:
            return error

    def request(self, path, **options):
        return Reply(self.open(path, **options))


def _is_alive(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
