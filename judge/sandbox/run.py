"""A run, as its caller sees it at every level."""

import os
import signal
import stat
import threading
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import BinaryIO, Self

from judge.errors import SandboxError
from judge.model import RunResult, Usage
from judge.sandbox.command import Command
from judge.sandbox.inherited import MachineCheck

_FOLDER_FLAGS = os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW
_MAX_DEPTH = 64


class Run(ABC):
    """A command that has been started. Close it, or use it in `with`, to free what it holds."""

    def __init__(self, command: Command) -> None:
        self._command = command
        self.machine_check: MachineCheck | None = None
        self.was_forked = False  # from a started interpreter; known once the run has ended
        self._sent_kill = False  # whether the program was seen to send SIGKILL
        self._waiting = threading.Lock()
        self._outcome: RunResult | SandboxError | None = None
        self._closed = False
        self._stdout: BinaryIO | None = None
        self._stderr = b""
        self._folder_fd: int | None = None
        self._given_bytes = 0  # the size of `Command.files`

    @abstractmethod
    def kill(self) -> None:
        """Ends the run with `Stop.CANCELLED`, unless it has ended. Safe from any thread, at any time."""

    @abstractmethod
    def fileno(self) -> int:
        """A descriptor that becomes readable when the run has ended, and stays so."""

    @abstractmethod
    def is_waiting(self) -> bool:
        """Whether the run is alive and all its threads sleep. Waiting for a core or a disk is not sleep."""

    @abstractmethod
    def _live_usage(self) -> Usage | None:
        """None if the run has ended."""

    @abstractmethod
    def _collect(self) -> RunResult:
        """Blocks until the run has ended, and takes over its output and folder."""

    @abstractmethod
    def _release(self) -> None:
        """Frees what the level holds for a run that has ended."""

    def wait(self) -> RunResult:
        """Raises SandboxError if the sandbox failed, or the machine may have caused the run to fail."""
        with self._waiting:
            if self._outcome is None:
                try:
                    result = self._collect()
                    wants_cold_run = self.was_forked and result.signal == signal.SIGABRT and not result.stop
                    if self.machine_check and not wants_cold_run:  # see Command.preloads
                        self.machine_check.require_fair(result, self._stderr, sent_kill=self._sent_kill)
                    self._outcome = result
                except SandboxError as error:
                    self._outcome = error
        if isinstance(self._outcome, SandboxError):
            raise self._outcome
        return self._outcome

    def usage(self) -> Usage:
        """What the run has used so far, whether or not it has ended."""
        return self._live_usage() or Usage(self.result.cpu_s, self.result.starved_s, self.result.memory_bytes)

    @property
    def result(self) -> RunResult:
        return self.wait()

    @property
    def stdout(self) -> BinaryIO:
        """The captured output: a real file, at offset 0 until it is read."""
        self.wait()
        if self._stdout is None:
            raise ValueError("this run's standard output was not captured")
        return self._stdout

    @property
    def stderr(self) -> bytes:
        """All of standard error or, past 64 KiB, its start and its end."""
        self.wait()
        return self._stderr

    def open(self, name: str) -> BinaryIO | None:
        """A file of the working folder, or None unless it is a regular file reached without links."""
        path = PurePosixPath(name)
        folder = os.dup(self._kept_folder())
        try:
            if path.is_absolute() or ".." in path.parts:
                return None
            for part in path.parts[:-1]:
                folder, parent = os.open(part, _FOLDER_FLAGS, dir_fd=folder), folder
                os.close(parent)
            return _open_regular(folder, path.name)
        except (FileNotFoundError, NotADirectoryError, PermissionError):
            return None
        finally:
            os.close(folder)

    def copy_files(self, destination: Path) -> None:
        """Copies every regular file of the working folder, world-readable and keeping its executable bit."""
        import shutil

        try:
            _make_public_folder(destination)
            room_bytes = self.result.memory_bytes + self._command.output_bytes + self._given_bytes
            for name, source in _regular_files(self._kept_folder(), PurePosixPath()):
                status = os.fstat(source.fileno())
                # Sparse files and hard links cost a run nothing, but copies of them could fill the disk.
                room_bytes -= status.st_size
                if room_bytes < -self._command.memory_bytes:
                    raise SandboxError(f"the run's files are larger than its limits allow ({name})")
                for parent in reversed(name.parents[:-1]):
                    _make_public_folder(destination / parent)
                with (destination / name).open("wb") as copy:
                    shutil.copyfileobj(source, copy)
                    os.fchmod(copy.fileno(), 0o755 if status.st_mode & stat.S_IXUSR else 0o644)
        except OSError as error:
            raise SandboxError(f"cannot copy the run's files to {destination}: {error.strerror}") from error

    def _kept_folder(self) -> int:
        self.wait()
        if self._folder_fd is None:
            raise ValueError("the working folder is kept only with keep_files, and until the run is closed")
        return self._folder_fd

    def close(self) -> None:
        if self._outcome is None:
            self.kill()
            with suppress(SandboxError):  # the caller did not ask for the result
                self.wait()
        with self._waiting:
            if self._closed:
                return
            self._closed = True
            if self._stdout is not None:
                self._stdout.close()
            if self._folder_fd is not None:
                os.close(self._folder_fd)
                self._folder_fd = None
            self._release()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


def _open_regular(folder: int, name: str) -> BinaryIO | None:
    if not stat.S_ISREG(os.stat(name, dir_fd=folder, follow_symlinks=False).st_mode):
        return None
    return os.fdopen(os.open(name, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK, dir_fd=folder), "rb")


def _regular_files(folder: int, prefix: PurePosixPath) -> Iterator[tuple[PurePosixPath, BinaryIO]]:
    if len(prefix.parts) > _MAX_DEPTH:
        raise SandboxError(f"the run's folders are nested more than {_MAX_DEPTH} deep")
    with os.scandir(folder) as listing:
        entries = [(entry.name, entry.is_dir(follow_symlinks=False)) for entry in listing]
    for name, is_folder in entries:
        if is_folder:
            inner = os.open(name, _FOLDER_FLAGS, dir_fd=folder)
            try:
                yield from _regular_files(inner, prefix / name)
            finally:
                os.close(inner)
        elif file := _open_regular(folder, name):
            with file:
                yield prefix / name, file


def _make_public_folder(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    folder.chmod(0o755)
