"""A real `judge worker`."""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.server.live import wait_for


class WorkerProcess:
    def __init__(self, home, *args, env=None, program=("-m", "judge", "worker"), python=sys.executable):
        Path(home).mkdir(parents=True, exist_ok=True)
        self.home = home
        self._log = Path(tempfile.mkdtemp(dir=home), "worker.log")
        with self._log.open("w") as log:
            self.process = subprocess.Popen(
                [python, *program, *map(str, args)],
                cwd=home,
                env={**os.environ, "JUDGE_HOME": str(home), **(env or {})},
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )

    @property
    def log(self):
        return self._log.read_text()

    @property
    def name(self):
        """Waits until it is ready."""

        def announced():
            found = re.search(r"Worker (\S+) is ready", self.log)
            assert found or self.process.poll() is None, self.log
            return found

        return wait_for(announced, "the worker to start")[1]

    def signal(self, number):
        self.process.send_signal(number)

    def kill(self):
        self.process.kill()
        self.process.wait()
