"""The worker that `judge serve` runs beside itself: the `judge worker` command, restarted if it dies."""

import logging
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from judge.grading.slots import default_jobs
from judge.sandbox import Level, Sandbox, require_isolation

_RESTART_AFTER_S = 1
_SLOWEST_RESTART_S = 30

log = logging.getLogger(__name__)


@contextmanager
def embedded_workers(count: int | None, sandbox: Level | None) -> Iterator[None]:
    """Judges `count` submissions at once, by default one per core. On exit, waits for the running ones.

    Raises SandboxError if programs cannot be isolated, unless `sandbox` is NONE.
    """
    if count == 0:
        yield
        return
    with Sandbox(sandbox) as probe:
        level = probe.level
    require_isolation(level, sandbox)
    command = [sys.executable, "-P", "-m", "judge", "worker", "--embedded"]
    supervisor = _Supervisor([*command, f"--jobs={count or default_jobs()}", f"--sandbox={level.value}"])
    try:
        yield
    finally:
        supervisor.stop()


class _Supervisor:
    def __init__(self, command: list[str]) -> None:
        self._command = command
        self._lock = threading.Lock()
        self._stopping = threading.Event()
        self._process = self._spawn()
        threading.Thread(target=self._watch, daemon=True).start()

    def stop(self) -> None:
        with self._lock:
            self._stopping.set()
        assert self._process.stdin is not None
        self._process.stdin.close()
        try:
            self._process.wait()
        except BaseException:  # a second Ctrl-C
            self._process.terminate()
            raise

    def _spawn(self) -> "subprocess.Popen[bytes]":
        # The worker stops when this pipe closes, which happens however the server ends. It runs in a new
        # session, so that the terminal's Ctrl-C does not reach it.
        return subprocess.Popen(
            self._command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, start_new_session=True
        )

    def _watch(self) -> None:
        delay_s = _RESTART_AFTER_S
        while True:
            status = self._process.wait()
            # Restart a killed worker soon. One that exited with an error may fail again, so wait longer.
            delay_s = min(2 * delay_s, _SLOWEST_RESTART_S) if status > 0 else _RESTART_AFTER_S
            if self._stopping.wait(delay_s):
                return
            with self._lock:
                if self._stopping.is_set():
                    return
                log.warning("The worker ended with status %s, and is started again", status)
                assert self._process.stdin is not None
                self._process.stdin.close()
                self._process = self._spawn()
