"""Level `none`: limits only, watched through psutil. It needs no launcher, and isolates nothing."""

import marshal
import os
import resource
import selectors
import signal
import socket
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import BinaryIO

import psutil

from judge.errors import SandboxError
from judge.model import RunResult, Stop, Usage
from judge.sandbox import plain_keeper
from judge.sandbox.command import UNLIMITED, Command
from judge.sandbox.inherited import count_tasks
from judge.sandbox.inputs import BASE_ENVIRONMENT, FileSource, folder_entries, is_executable, open_content
from judge.sandbox.run import Run

_SAMPLE_S = 0.02
_STDERR_END_BYTES = 32 << 10
_NEARLY_FULL_BYTES = 16 << 20
_SPARE_PROCESSES = 1024  # for the user's other programs, which count against the same kernel limit


class Watcher:
    def start(self, command: Command, stdin: Path | bytes | int, stdout: int | None) -> Run:
        return WatchedRun(command, stdin, stdout)

    def close(self) -> None:
        """There is nothing to free, as runs share nothing."""


class WatchedRun(Run):
    def __init__(self, command: Command, stdin: Path | bytes | int, stdout: int | None) -> None:
        super().__init__(command)
        self._stop: Stop | None = None
        self._verdict: RunResult | SandboxError = SandboxError("the run's keeper died")
        self._processes: set[psutil.Process] = set()
        self._cpu_s, self._starved_s, self._memory_bytes = 0.0, 0.0, 0
        self._stderr_start, self._stderr_end, self._stderr_bytes = b"", b"", 0
        self._sending = threading.Lock()
        with ExitStack() as held, ExitStack() as passed:
            self._folder = Path(
                held.enter_context(tempfile.TemporaryDirectory(prefix="judge-run-"))
            ).resolve()
            self._fill_folder()
            if not isinstance(stdin, int):
                copy = passed.enter_context(tempfile.TemporaryFile())
                _copy(stdin, copy)
                copy.seek(0)
                stdin = copy.fileno()
            if stdout is None:
                self._stdout = held.enter_context(tempfile.TemporaryFile())
                stdout = self._stdout.fileno()
            self._channel, theirs = socket.socketpair()
            self._ended, self._ending = socket.socketpair()
            for end in (self._channel, self._ended, self._ending):
                held.enter_context(end).setblocking(True)
            passed.enter_context(theirs).setblocking(True)
            self._keeper = subprocess.Popen(
                [sys.executable, "-I", "-S", plain_keeper.__file__, str(theirs.fileno())],
                stdin=stdin,
                stdout=stdout,
                stderr=subprocess.PIPE,
                cwd=self._folder / self._command.start_in,
                pass_fds=[theirs.fileno()],
                start_new_session=True,
            )
            held.enter_context(self._keeper)
            held.callback(self._channel.close)  # first, or the keeper would not end
            self._channel.sendall(self._settings())
            self._held = held.pop_all()
        self._thread = threading.Thread(target=self._watch, daemon=True)
        self._thread.start()

    def _fill_folder(self) -> None:
        for name, content in folder_entries(self._command):
            if content is None:
                (self._folder / name).mkdir()
                continue
            with (self._folder / name).open("xb") as file:
                os.fchmod(file.fileno(), 0o755 if _copy(content, file) else 0o644)
        for name, fifo in self._command.fifos.items():
            (self._folder / name).symlink_to(fifo)
        sizes = self._file_sizes()
        self._given_bytes = sum(sizes)
        self._given_oversize = sum(size > self._command.output_bytes for size in sizes)

    def _settings(self) -> bytes:
        command, folder = self._command, str(self._folder)
        environment = {**BASE_ENVIRONMENT, "HOME": folder, "TMPDIR": folder, **command.env}
        limits = {
            resource.RLIMIT_CORE: 0,
            resource.RLIMIT_CPU: 2 * int(min(command.cpu_s, 1e9)) + 4,
            resource.RLIMIT_FSIZE: min(command.output_bytes, UNLIMITED) + 1,
            resource.RLIMIT_NPROC: count_tasks() + command.threads + _SPARE_PROCESSES,
            resource.RLIMIT_STACK: min(command.memory_bytes, psutil.virtual_memory().total // 2),
        }
        return marshal.dumps((list(command.argv), environment, limits))

    def kill(self) -> None:
        self._end(Stop.CANCELLED)

    def _end(self, stop: Stop) -> None:
        with self._sending, suppress(OSError):
            if self._stop is None:
                self._stop = stop
                self._channel.send(plain_keeper.KILL)

    def fileno(self) -> int:
        return self._ended.fileno()

    def is_waiting(self) -> bool:
        states = set()
        for process in list(self._processes):
            with suppress(psutil.Error):  # on Linux a process's state is only that of its first thread
                threads = process.threads() if psutil.LINUX else []
                states |= {process.status(), *(psutil.Process(thread.id).status() for thread in threads)}
        states.discard(psutil.STATUS_ZOMBIE)
        return bool(states) and not states & {psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP}

    def _live_usage(self) -> Usage | None:
        return Usage(self._cpu_s, self._starved_s, self._memory_bytes) if self._thread.is_alive() else None

    def _watch(self) -> None:
        try:
            with self._channel.makefile("rb", buffering=0) as replies:
                pid, _, error = replies.readline().decode().rstrip("\n").partition(" ")
                if error:
                    raise SandboxError(f"cannot execute {self._command.argv[0]}: {error}")
                if pid:
                    self._sample_until_reply(int(pid))
                    if reply := replies.readline():
                        self._verdict = self._conclude(*map(float, reply.split()))
        except SandboxError as error:
            self._verdict = error
        except OSError as error:
            self._verdict = SandboxError(f"cannot watch the run: {error.strerror}")
        finally:
            for process in self._processes:  # some may have left the group that the keeper kills
                with suppress(psutil.Error):
                    process.kill()
            self._ending.close()

    def _sample_until_reply(self, pid: int) -> None:
        assert self._keeper.stderr
        stderr = self._keeper.stderr.fileno()
        os.set_blocking(stderr, False)
        with suppress(psutil.Error):
            self._processes = {psutil.Process(pid)}
        started = sampled = time.monotonic()
        with selectors.DefaultSelector() as selector:
            selector.register(stderr, selectors.EVENT_READ)
            selector.register(self._channel, selectors.EVENT_READ)
            while not any(key.fd != stderr for key, _ in selector.select(_SAMPLE_S)):
                self._read_stderr(stderr)
                if time.monotonic() - sampled >= _SAMPLE_S:
                    if stop := self._sample(pid, time.monotonic() - started):
                        self._end(stop)
                    sampled = time.monotonic()
        self._read_stderr(stderr)

    def _read_stderr(self, fd: int) -> None:
        with suppress(BlockingIOError):
            data = os.read(fd, 1 << 20)
            if self._command.stderr_copy is not None and self._stderr_bytes <= self._command.output_bytes:
                with suppress(OSError):  # the copy must not change how the run ends
                    os.write(self._command.stderr_copy, data)
            self._stderr_bytes += len(data)
            room = _STDERR_END_BYTES - len(self._stderr_start)
            self._stderr_start += data[:room]
            self._stderr_end = (self._stderr_end + data[room:])[-_STDERR_END_BYTES:]

    def _sample(self, session: int, wall_s: float) -> Stop | None:
        with suppress(psutil.Error):
            known = {process for process in self._processes if process.is_running()}
            self._processes = known | set(psutil.Process(self._keeper.pid).children(recursive=True))
        for pid in psutil.pids():  # a process whose parent has ended is no longer among those children
            with suppress(OSError, psutil.Error):
                if os.getsid(pid) == session:
                    self._processes.add(psutil.Process(pid))
        cpu_s, resident_bytes, threads = 0.0, 0, 0
        for process in self._processes:
            with suppress(psutil.Error), process.oneshot():
                cpu_s += sum(process.cpu_times()[:4])
                resident_bytes += process.memory_info().rss
                threads += process.num_threads()
            with suppress(OSError, IndexError):  # only Linux has this file
                waited_ns = int(Path(f"/proc/{process.pid}/schedstat").read_bytes().split()[1])
                self._starved_s = max(self._starved_s, waited_ns / 1e9)
        if threads > self._command.threads:
            return Stop.THREADS
        return self._record(cpu_s, wall_s, resident_bytes)

    def _file_sizes(self) -> list[int]:
        sizes = []
        for folder, _, names in os.walk(self._folder):
            for name in names:
                with suppress(OSError):
                    sizes.append(Path(folder, name).lstat().st_size)
        return sizes

    def _record(self, cpu_s: float, wall_s: float, resident_bytes: int) -> Stop | None:
        """Updates the run's peak figures, and returns the first limit that it is over."""
        command, sizes = self._command, self._file_sizes()
        self._cpu_s = max(self._cpu_s, cpu_s)
        file_bytes = max(0, sum(sizes) - self._given_bytes)
        self._memory_bytes = max(self._memory_bytes, resident_bytes + file_bytes)
        printed_bytes = os.fstat(self._stdout.fileno()).st_size if self._stdout else 0
        if command.output_is_total:
            printed_bytes += self._stderr_bytes + file_bytes
        oversize = sum(size > command.output_bytes for size in sizes) - self._given_oversize
        passed = {
            Stop.CPU: self._cpu_s > command.cpu_s,
            Stop.WALL: wall_s > command.wall_s,
            Stop.MEMORY: self._memory_bytes > command.memory_bytes,
            Stop.OUTPUT: printed_bytes > command.output_bytes or oversize > 0,
        }
        return next((stop for stop, over in passed.items() if over), None)

    def _conclude(self, status: float, cpu_s: float, wall_s: float, peak_bytes: float) -> RunResult:
        code = os.waitstatus_to_exitcode(int(status))
        over = self._record(cpu_s, wall_s, int(peak_bytes))
        killed_for = self._stop if code == -signal.SIGKILL else None
        if not killed_for and not over:
            _require_disk_space(self._folder.parent, _NEARLY_FULL_BYTES if code else 1)
        if self._stdout:
            self._stdout.truncate(min(self._stdout.seek(0, os.SEEK_END), self._command.output_bytes))
            self._stdout.seek(0)
        left_out = self._stderr_bytes - len(self._stderr_start) - len(self._stderr_end)
        gap = b"\n[%d bytes left out]\n" % left_out if left_out else b""
        self._stderr = self._stderr_start + gap + self._stderr_end
        return RunResult(
            stop=killed_for or over or (Stop.OUTPUT if code == -signal.SIGXFSZ else None),
            exit_code=code if code >= 0 else None,
            signal=-code if code < 0 else None,
            cpu_s=self._cpu_s,
            wall_s=wall_s,
            starved_s=min(self._starved_s, wall_s),
            memory_bytes=self._memory_bytes,
        )

    def _collect(self) -> RunResult:
        self._ended.recv(1)
        if isinstance(self._verdict, SandboxError):
            raise self._verdict
        if self._command.keep_files:
            try:
                self._folder_fd = os.open(self._folder, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
            except OSError as error:
                raise SandboxError(f"cannot open the run's folder: {error.strerror}") from error
        return self._verdict

    def _release(self) -> None:
        with self._sending, suppress(OSError), self._held:
            self._channel.send(plain_keeper.DONE)


def _require_disk_space(folder: Path, needed_bytes: int) -> None:
    """A full disk is the machine's fault. A nearly full one counts too, as a failing run may free space."""
    disk = os.statvfs(folder)
    if disk.f_blocks and disk.f_bavail * disk.f_frsize < needed_bytes:  # a disk of unlimited size reports 0
        raise SandboxError(f"the run could not write in {folder}: No space left on device")


def _copy(content: FileSource, target: BinaryIO) -> bool:
    """Returns whether the copy should be executable."""
    fd, status = open_content(content)
    try:
        offset = 0
        while block := os.pread(fd, 1 << 20, offset):
            offset += target.write(block)
    finally:
        os.close(fd)
    return is_executable(content, status)
