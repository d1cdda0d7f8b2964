"""Chooses a level, and starts runs at it."""

import threading
import weakref
from pathlib import Path
from typing import Protocol, Self

from judge.errors import SandboxError, describe_error
from judge.model import MIB
from judge.sandbox import cache
from judge.sandbox.command import Command, Level
from judge.sandbox.inherited import MachineCheck, raise_limits
from judge.sandbox.run import Run

_PROBE = Command(
    ("/bin/sh", "-c", "echo works"), cpu_s=10, wall_s=60, memory_bytes=256 * MIB, output_bytes=MIB
)


class Backend(Protocol):
    def start(self, command: Command, stdin: Path | bytes | int, stdout: int | None) -> Run: ...
    def close(self) -> None: ...


class Sandbox:
    """Runs commands under limits, any number at once and from any thread.

    Without `level` it takes the strongest that works here. A named level that does not work is an error.
    """

    def __init__(self, level: Level | None = None) -> None:
        raise_limits()
        self.level = _strongest_level() if level is None else _require(Level(level))
        self._backend = _backend(self.level)
        self._runs: weakref.WeakSet[Run] = weakref.WeakSet()
        self._changed = threading.Condition(threading.Lock())
        self._starting = 0
        self._closed = False

    def start(self, command: Command, *, stdin: Path | bytes | int = b"", stdout: int | None = None) -> Run:
        """Starts `command`. A descriptor is passed as it is, and stays the caller's to close."""
        with self._changed:
            if self._closed:
                raise SandboxError("the sandbox has been closed")
            self._starting += 1
        run = None
        try:
            check = MachineCheck(command)
            run = self._backend.start(check.command, stdin, stdout)
            run.machine_check = check
        except OSError as error:
            raise SandboxError(f"cannot start {command.argv[0]}: {describe_error(error)}") from error
        finally:
            with self._changed:
                if run is not None:
                    self._runs.add(run)
                self._starting -= 1
                if self._closed:
                    self._changed.notify_all()
        return run

    def run(self, command: Command, *, stdin: Path | bytes | int = b"") -> Run:
        """Starts `command` and waits for it to end."""
        run = self.start(command, stdin=stdin)
        try:
            run.wait()
        except BaseException:
            run.close()
            raise
        return run

    def close(self) -> None:
        """Kills every run in flight. Runs that have ended stay readable until they are closed."""
        with self._changed:
            self._closed = True
            self._changed.wait_for(lambda: not self._starting)
            runs = list(self._runs)
        for run in runs:
            run.kill()
        self._backend.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


def require_isolation(level: Level, asked: Level | None) -> None:
    """Refuses level `none` unless the user asked for it. For commands that run other people's code."""
    if level is Level.NONE and asked is not Level.NONE:
        raise SandboxError(
            "this machine cannot isolate programs, so they could read the answers and your files. "
            "`judge doctor` says how to change that; `--sandbox none` goes ahead regardless."
        )


def probe(level: Level) -> None:
    """Makes a real run at `level`, and raises SandboxError with the cause if it does not work."""
    try:
        backend = _backend(level)
        try:
            with backend.start(_PROBE, b"", None) as run:
                if not run.result.succeeded or run.stdout.read() != b"works\n":
                    raise SandboxError(
                        f"a trial run failed: {run.stderr.decode(errors='replace') or run.result}"
                    )
        finally:
            backend.close()
    except OSError as error:
        raise SandboxError(describe_error(error)) from error


def _backend(level: Level) -> Backend:
    if level is Level.NONE:
        from judge.sandbox.unisolated import Watcher

        return Watcher()
    _require_launcher()
    from judge.sandbox.isolated import Isolator

    return Isolator(level)


def _require_launcher() -> None:
    if not cache.LAUNCHER.exists():
        excuse = cache.LAUNCHER.with_name("not-built.txt")
        reason = f": {excuse.read_text(encoding='utf-8')}" if excuse.exists() else ""
        raise SandboxError(f"the launcher was not built when judge was installed{reason}")


def _require(level: Level) -> Level:
    """Raises SandboxError unless `level` works. A failure is not cached, as its cause may be fixed."""

    def trial() -> bytes:
        probe(level)
        return b""

    if level is not Level.NONE:
        try:
            _require_launcher()
            cache.remembered(f"works-{level}", cache.circumstances(), trial)
        except SandboxError as error:
            message = (
                f"sandbox level {level} does not work here: {error}. `judge doctor` says what would help"
            )
            raise SandboxError(message) from error
    return level


def _strongest_level() -> Level:
    for level in (Level.FULL, Level.LANDLOCK):
        try:
            return _require(level)
        except SandboxError:
            continue
    return Level.NONE
