"""The messages between judge and a keeper, the process that watches a run. See launcher/launcher.h."""

import _socket as socket  # `socket` itself is slower, both to import and to use
import os
import struct
import sys
from collections.abc import Sequence

from judge.errors import SandboxError
from judge.model import RunResult, Stop, Usage
from judge.sandbox.command import UNLIMITED, Command
from judge.sandbox.inputs import BASE_ENVIRONMENT

COPY_STDIN, CAPTURE_STDOUT, KEEP_FILES, STDIN_HAS_PATH, OUTPUT_IS_TOTAL, READ_ONLY = 1, 2, 4, 8, 16, 32
MAY_FORK = 64
KILL, IS_WAITING, USAGE = b"k", b"w", b"u"

_REQUEST, _REPORT = struct.Struct("9q"), struct.Struct("8q")
_MAX_REQUEST_BYTES, _MAX_REPORT_BYTES = 128 << 10, 65 << 10
_STOPS = (None, Stop.CPU, Stop.WALL, Stop.MEMORY, Stop.OUTPUT, Stop.THREADS, Stop.CANCELLED)
_FD_SPACE = socket.CMSG_SPACE(8)


def encode_request(command: Command, flags: int, entries: int) -> bytes:
    environment = [f"{name}={value}" for name, value in {**BASE_ENVIRONMENT, **command.env}.items()]
    modules = " ".join(command.preloads or ())
    strings = os.fsencode("\0".join((*command.argv, *environment, command.start_in, modules, "")))
    if not command.argv or strings.count(0) != len(command.argv) + len(environment) + 2:
        raise SandboxError("cannot execute a command that is empty or holds a NUL character")
    if _REQUEST.size + len(strings) > _MAX_REQUEST_BYTES:
        raise SandboxError(f"cannot execute {command.argv[0]}: its arguments take more than 128 KiB")
    header = _REQUEST.pack(
        round(min(command.cpu_s * 1e9, UNLIMITED)),
        round(min(command.wall_s * 1e9, UNLIMITED)),
        min(command.memory_bytes, UNLIMITED),
        min(command.output_bytes, UNLIMITED),
        command.threads,
        flags | OUTPUT_IS_TOTAL * command.output_is_total | READ_ONLY * command.read_only,
        len(command.argv),
        len(environment),
        entries,
    )
    return header + strings


def connected_pair() -> tuple[socket.socket, socket.socket]:
    ends = socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)
    if socket.getdefaulttimeout() is not None:
        for end in ends:
            end.setblocking(True)
    return ends


def send(channel: socket.socket, message: bytes, fds: Sequence[int]) -> None:
    rights = [(socket.SOL_SOCKET, socket.SCM_RIGHTS, struct.pack(f"{len(fds)}i", *fds))] if fds else []
    channel.sendmsg([message], rights, socket.MSG_NOSIGNAL)


def receive(channel: socket.socket) -> tuple[bytes, list[int]]:
    """The keeper's report and its descriptors. The report is empty if the keeper died.

    It is left in the socket, which therefore stays readable, as `Run.fileno` promises.
    """
    flags = socket.MSG_PEEK | socket.MSG_CMSG_CLOEXEC
    try:
        message, rights, _, _ = channel.recvmsg(_MAX_REPORT_BYTES, _FD_SPACE, flags)
    except ConnectionResetError:  # the keeper left files unread; its report is still to come
        return receive(channel)
    return message, [fd for _, _, data in rights for fd in memoryview(data).cast("i")]


def decode_usage(answer: bytes) -> Usage:
    cpu_ns, starved_ns, memory_bytes = struct.unpack("3q", answer)
    return Usage(cpu_ns / 1e9, starved_ns / 1e9, memory_bytes)


def decode_report(message: bytes) -> tuple[RunResult, bytes, bool, bool]:
    """The result, standard error, whether the program sent SIGKILL, and whether it was forked."""
    stop, status, cpu_ns, wall_ns, starved_ns, memory_bytes, sent_kill, forked = _REPORT.unpack_from(message)
    text = message[_REPORT.size :]
    if stop >= len(_STOPS):
        raise SandboxError(text.decode(sys.getfilesystemencoding(), "replace"))
    code = os.waitstatus_to_exitcode(status)
    result = RunResult(
        stop=_STOPS[stop],
        exit_code=code if code >= 0 else None,
        signal=-code if code < 0 else None,
        cpu_s=cpu_ns / 1e9,
        wall_s=wall_ns / 1e9,
        starved_s=starved_ns / 1e9,
        memory_bytes=memory_bytes,
    )
    return result, text, bool(sent_kill), bool(forked)
