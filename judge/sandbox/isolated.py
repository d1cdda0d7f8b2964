"""Levels `full` and `landlock`: starts launchers, and hands them runs.

A launcher is the C program in launcher/. Each run is watched by one of its children, called a keeper.
A run's view is the set of files and folders that it can see.
"""

import _socket as socket  # `socket` itself is slower, both to import and to use
import io
import os
import threading
import weakref
from contextlib import suppress
from pathlib import Path

from judge.errors import SandboxError
from judge.model import RunResult, Usage
from judge.sandbox import cache, protocol
from judge.sandbox.command import Command, Level, Profile
from judge.sandbox.inputs import FileSource, anonymous_file, folder_entries, is_executable, open_content
from judge.sandbox.run import Run
from judge.sandbox.view import plan_view, temporary_folder

_MAX_LAUNCHERS = 12


class Launcher:
    """One launcher process. It serves any number of runs at once that share a profile and a view."""

    def __init__(self, arguments: list[str], filters: bytes) -> None:
        self.control, theirs = protocol.connected_pair()
        self._log = os.fdopen(anonymous_file(), "rb", buffering=0)
        self._status: int | None = None
        self.keeping: weakref.WeakSet[Run] = weakref.WeakSet()  # runs whose folders are still in use
        self.abandoned = False  # the sandbox is closed, so the last of those runs must reap this process
        filters_fd, _ = open_content(filters)
        streams = (theirs.fileno(), filters_fd, self._log.fileno())
        try:
            self._pid = os.posix_spawn(
                cache.LAUNCHER,
                ["judge-launcher", *arguments],
                {},
                file_actions=[(os.POSIX_SPAWN_DUP2, fd, number) for number, fd in enumerate(streams)],
            )
        finally:
            theirs.close()
            os.close(filters_fd)

    def accepts(self, request: bytes, fds: tuple[int, ...]) -> bool:
        try:
            protocol.send(self.control, request, fds)
        except ConnectionError:
            return False
        return True

    def has_ended(self, *, block: bool = False) -> bool:
        if self._status is None:
            try:
                pid, status = os.waitpid(self._pid, 0 if block else os.WNOHANG)
            except ChildProcessError:  # the application reaps its children itself
                pid, status = self._pid, 0
            if pid:
                self._status = status
        return self._status is not None

    def reap_if_abandoned(self) -> None:
        if self.abandoned and not self.keeping:
            self.has_ended(block=True)

    def last_words(self) -> str:
        """Why the launcher or one of its keepers died."""
        log = os.pread(self._log.fileno(), 4096, 0).decode(errors="replace").strip()
        return log or "the launcher was killed, perhaps because the machine ran out of memory"

    def retire(self) -> None:
        """Tells the launcher to take no more runs, and to exit when its present ones have ended."""
        with suppress(OSError):
            self.control.shutdown(socket.SHUT_WR)  # unlike closing, this works if a fork holds a copy
        self.control.close()

    def __del__(self) -> None:
        if hasattr(self, "_log"):
            self._log.close()  # not in `retire`, since its runs may still need `last_words`


class IsolatedRun(Run):
    def __init__(self, command: Command, channel: socket.socket, launcher: Launcher, flags: int) -> None:
        super().__init__(command)
        self._channel, self._launcher, self._flags = channel, launcher, flags
        self._closing = threading.Lock()
        if command.keep_files:
            launcher.keeping.add(self)

    def send_entries(self, entries: list[tuple[str, FileSource | None]]) -> None:
        with suppress(ConnectionError):  # the keeper has failed, and its report says why
            for name, content in entries:
                if content is None:
                    protocol.send(self._channel, b"d" + os.fsencode(name), ())
                    continue
                fd, status = open_content(content)
                try:
                    self._given_bytes += status.st_size
                    kind = b"x" if is_executable(content, status) else b"f"
                    protocol.send(self._channel, kind + os.fsencode(name), (fd,))
                finally:
                    os.close(fd)
            for name, fifo in self._command.fifos.items():
                fd = os.open(fifo, os.O_PATH)  # this is neither a reading nor a writing end
                try:
                    protocol.send(self._channel, b"p" + os.fsencode(name), (fd,))
                finally:
                    os.close(fd)

    def kill(self) -> None:
        with self._closing, suppress(OSError):
            if self._outcome is None:
                self._channel.send(protocol.KILL, socket.MSG_NOSIGNAL | socket.MSG_DONTWAIT)

    def fileno(self) -> int:
        return self._channel.fileno()

    def is_waiting(self) -> bool:
        return self._ask(protocol.IS_WAITING) == b"y"

    def _live_usage(self) -> Usage | None:
        answer = self._ask(protocol.USAGE)
        return protocol.decode_usage(answer) if answer else None

    def _ask(self, question: bytes) -> bytes:
        """The keeper's answer, which is empty if the run has ended."""
        answer, theirs = os.pipe()  # not over the channel, which is readable only once the run has ended
        try:
            with self._closing, suppress(OSError):
                protocol.send(self._channel, question, (theirs,))
        finally:
            os.close(theirs)
        with os.fdopen(answer, "rb", buffering=0) as reply:
            return reply.read(64)

    def _collect(self) -> RunResult:
        message, fds = protocol.receive(self._channel)
        if not message:
            raise SandboxError(self._launcher.last_words())
        result, self._stderr, self._sent_kill, self.was_forked = protocol.decode_report(message)
        captured, kept = bool(self._flags & protocol.CAPTURE_STDOUT), self._command.keep_files
        if len(fds) != captured + kept:
            for fd in fds:
                os.close(fd)
            raise SandboxError("cannot receive the run's output: the judge has too many open files")
        if captured:
            self._stdout = io.BufferedReader(io.FileIO(fds[0]))
        if kept:
            self._folder_fd = fds[-1]
        return result

    def _release(self) -> None:
        with self._closing:
            if self._command.keep_files:  # a tmpfs needs no removing, and then this returns at once
                with suppress(OSError):  # the keeper removes the folder, then closes its end
                    self._channel.shutdown(socket.SHUT_WR)
                    while self._channel.recv(1):
                        pass
            self._channel.close()
        if self._command.keep_files:
            self._launcher.keeping.discard(self)
            self._launcher.reap_if_abandoned()


class Isolator:
    """Keeps a launcher for each profile and view in recent use."""

    def __init__(self, level: Level) -> None:
        self._level = level
        self._circumstances = cache.circumstances()
        self._lock = threading.Lock()
        self._launchers: dict[object, Launcher] = {}  # the least recently used comes first
        self._retired: list[Launcher] = []

    def start(self, command: Command, stdin: Path | bytes | int, stdout: int | None) -> Run:
        entries = folder_entries(command) if command.files or command.folders else []
        flags = (
            (0 if isinstance(stdin, int) else protocol.COPY_STDIN)
            | (protocol.STDIN_HAS_PATH if isinstance(stdin, Path) else 0)
            | (protocol.CAPTURE_STDOUT if stdout is None else 0)
            | (protocol.KEEP_FILES if command.keep_files else 0)
        )
        if command.preloads is not None and stdout is None and not (isinstance(stdin, int) or command.fifos):
            flags |= protocol.MAY_FORK
        request = protocol.encode_request(command, flags, len(entries) + len(command.fifos))
        channel, theirs = protocol.connected_pair()
        stdin_fd = None
        try:
            try:
                stdin_fd = stdin if isinstance(stdin, int) else open_content(stdin)[0]
                streams = [fd for fd in (stdin_fd, stdout, command.stderr_copy) if fd is not None]
                launcher = self._submit(command, request, (theirs.fileno(), *streams))
            finally:
                theirs.close()
                if stdin_fd is not None and not isinstance(stdin, int):
                    os.close(stdin_fd)
            run = IsolatedRun(command, channel, launcher, flags)
            if entries or command.fifos:
                run.send_entries(entries)
        except BaseException:
            channel.close()
            raise
        return run

    def _submit(self, command: Command, request: bytes, fds: tuple[int, ...]) -> Launcher:
        # A launcher keeps showing the files that it first opened. If a path now leads to another file,
        # a new launcher is needed.
        key = (
            command.profile,
            command.preloads is None,
            *[_identity(str(path), required=True) for path in command.readable],
            None,
            *[_identity(str(path), required=False) for path in command.hidden],
        )
        with self._lock:
            if launcher := self._launchers.pop(key, None):
                self._launchers[key] = launcher
                if not launcher.has_ended() and launcher.accepts(request, fds):
                    return launcher
                self._retire(key)
            launcher = self._launchers[key] = self._start_launcher(command)
            if not launcher.accepts(request, fds):
                raise SandboxError(launcher.last_words())
            return launcher

    def _start_launcher(self, command: Command) -> Launcher:
        self._retired = [launcher for launcher in self._retired if not launcher.has_ended()]
        if len(self._launchers) >= _MAX_LAUNCHERS:
            self._retire(next(iter(self._launchers)))
        has_parents = command.preloads is not None
        name = f"filters-{self._level}-{command.profile}{'-forked' * has_parents}"
        policy = cache.remembered(
            name, self._circumstances, lambda: self._compile_policy(command.profile, has_parents)
        )
        arguments = [
            self._level.value,
            command.profile.value,
            str(policy[0]),
            str(temporary_folder()),
            str(cache.LAUNCHER.with_name("interpreter.so")) if has_parents else "",
            *(
                str(part)
                for step in plan_view(self._level, command.readable, command.hidden)
                for part in step
            ),
        ]
        return Launcher(arguments, policy[1:])

    def _compile_policy(self, profile: Profile, has_parents: bool) -> bytes:
        """Landlock's version in one byte, then the filters that go with it."""
        from judge.sandbox import seccomp

        abi = seccomp.landlock_abi()
        if self._level is Level.LANDLOCK and not abi:
            raise SandboxError("this kernel has no Landlock, or it is switched off")
        return bytes([abi]) + seccomp.compile_filters(self._level, profile, abi, has_parents=has_parents)

    def _retire(self, key: object) -> None:
        launcher = self._launchers.pop(key)
        launcher.retire()
        self._retired.append(launcher)

    def close(self) -> None:
        """Call once every run has been killed."""
        with self._lock:
            for key in list(self._launchers):
                self._retire(key)
            for launcher in self._retired:
                launcher.abandoned = True
                launcher.reap_if_abandoned()
            self._retired.clear()


def _identity(path: str, *, required: bool) -> object:
    try:
        status = os.stat(path)  # noqa: PTH116 (pathlib is slow)
    except OSError:
        if required:
            raise
        return path
    return path, status.st_dev, status.st_ino
