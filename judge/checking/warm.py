"""Keeps a package's Python programs running between tests, to save starting an interpreter for each.

A host is one such process. It runs judge/kit/host.py, which describes the requests that it answers.
"""

import json
import signal
import socket
import threading
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, BinaryIO

from msgspec.structs import replace

from judge import kit
from judge.checking.failure_messages import describe_ending
from judge.checking.pipes import wait_for
from judge.errors import SandboxError, ToolError
from judge.languages import Executable
from judge.model import MIB, Content, Limits, Stop, read_content
from judge.sandbox import Command, Sandbox

_KIT = Path(kit.__file__).resolve().parent
_LIFETIME_S = 1e6
_MAX_IDLE = 16
_MAX_HEADER_BYTES = 64 * MIB

Reply = tuple[dict[str, Any], bytes]


def host_command(executable: Executable, limits: Limits, mode: str) -> Command:
    command = executable.command(limits)
    program = executable.folder / executable.entry
    return replace(
        command,
        argv=(command.argv[0], "-B", str(_KIT / "host.py"), mode, str(program)),
        env={**command.env, "JUDGE_BUILD": str(executable.folder)},
        readable=(*command.readable, _KIT),
    )


class _Host:
    def __init__(self, sandbox: Sandbox, executable: Executable, limits: Limits) -> None:
        self.key = (executable.folder, limits)
        self._executable, self._limits = executable, limits
        command = replace(host_command(executable, limits, "serve"), cpu_s=_LIFETIME_S, wall_s=_LIFETIME_S)
        self._socket, theirs = socket.socketpair()
        with theirs:
            self._run = sandbox.start(command, stdin=theirs.fileno())
        self._replies = self._socket.makefile("rb")
        # The host limits its own CPU time. This timeout only has to catch a program that sleeps.
        self._socket.settimeout(limits.wall_s)

    def call(self, name: str, blobs: Sequence[Content | BinaryIO], arguments: Mapping[str, Any]) -> Reply:
        data = [_as_bytes(blob) for blob in blobs]
        sizes = list(map(len, data))
        request = {"call": name, "arguments": arguments, "sizes": sizes, "cpu_s": self._limits.time_s}
        parts = [json.dumps(request).encode() + b"\n", *filter(None, data)]
        try:
            for part in [b"".join(parts)] if sum(sizes) < MIB else parts:  # each send wakes the host
                self._socket.sendall(part)
            reply: dict[str, Any] = json.loads(self._replies.readline(_MAX_HEADER_BYTES))
            [size] = reply.pop("sizes")
            if size > self._limits.output_mib * MIB:
                raise ToolError(f"made more than the limit of {self._limits.output_mib} MiB")
            blob = self._replies.read(size)
            if len(blob) == size:
                return reply, blob
        except TimeoutError:
            raise ToolError(f"gave no answer in {self._limits.wall_s:g} s") from None
        except (OSError, ValueError, KeyError, TypeError, AttributeError):
            pass
        raise ToolError(self._death())

    def _death(self) -> str:
        if not wait_for(self._run.fileno(), timeout_ms=5000):
            return "broke off its answer"
        result = self._run.wait()
        if result.stop is Stop.CANCELLED:
            raise SandboxError("judging was interrupted")
        if result.signal == signal.SIGPROF:
            result = replace(result, stop=Stop.CPU)
        stderr = self._executable.as_known(self._run.stderr)
        return describe_ending(result, self._limits, self._executable.language, stderr)

    def is_alive(self) -> bool:
        """An idle host sends nothing, so a readable socket means that the host has exited."""
        return not wait_for(self._socket.fileno(), timeout_ms=0)

    def close(self) -> None:
        self._replies.close()
        self._socket.close()
        self._run.close()


def _as_bytes(blob: Content | BinaryIO) -> bytes:
    if isinstance(blob, bytes | Path):
        return read_content(blob)
    blob.seek(0)
    return blob.read()


class WarmHosts:
    """A pool of hosts, each serving one program. Safe to share between threads."""

    def __init__(self, sandbox: Sandbox) -> None:
        self._sandbox = sandbox
        self._idle: list[_Host] = []  # the longest idle first
        self._lock = threading.Lock()

    def call(
        self,
        executable: Executable,
        limits: Limits,
        name: str,
        blobs: Sequence[Content | BinaryIO],
        arguments: Mapping[str, Any],
    ) -> Reply:
        """Calls `judge.kit.calls.NAME`. The caller must put the program's name before a ToolError's text."""
        host = self._take((executable.folder, limits)) or _Host(self._sandbox, executable, limits)
        try:
            reply, blob = host.call(name, blobs, arguments)
            if "error" in reply:
                error = str(reply["error"]).encode(errors="backslashreplace")
                raise ToolError(f"failed: {executable.as_known(error)}")
        except BaseException:
            host.close()
            raise
        with self._lock:
            self._idle.append(host)
            surplus = self._idle.pop(0) if len(self._idle) > _MAX_IDLE else None
        if surplus:
            surplus.close()
        return reply, blob

    def _take(self, key: tuple[Path, Limits]) -> _Host | None:
        with self._lock:
            host = next((each for each in reversed(self._idle) if each.key == key), None)
            if host is None:
                return None
            self._idle.remove(host)
        if host.is_alive():
            return host
        host.close()
        return None

    def close(self) -> None:
        with self._lock:
            while self._idle:
                self._idle.pop().close()
