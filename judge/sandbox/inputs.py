"""What every level gives a run: its environment and the entries of its working folder."""

import io
import os
import stat
from pathlib import Path
from typing import BinaryIO

from judge.errors import SandboxError
from judge.sandbox.command import Command

FileSource = Path | bytes | BinaryIO

BASE_ENVIRONMENT = {
    "PATH": "/usr/local/bin:/usr/bin:/bin",
    "LANG": "C.UTF-8",
    # The sanitizers' leak check needs ptrace, which is denied, and would fail a correct program at its exit.
    "LSAN_OPTIONS": "detect_leaks=0",
}


def folder_entries(command: Command) -> list[tuple[str, FileSource | None]]:
    """The folders (None) and files to create, each after the folder that holds it."""
    entries: dict[str, FileSource | None] = {}
    for name, content in (*((folder, None) for folder in command.folders), *command.files.items()):
        parts = [part for part in name.split("/") if part not in ("", ".")]
        if name.startswith("/") or ".." in parts or not parts or "\0" in name:
            raise SandboxError(f"{name!r} is not a name inside the working folder")
        for depth in range(1, len(parts)):
            entries.setdefault("/".join(parts[:depth]), None)
        entries["/".join(parts)] = content
    return list(entries.items())


def open_content(content: FileSource) -> tuple[int, os.stat_result]:
    """A new descriptor of a regular file that holds all of `content`. It may share the source's offset."""
    if isinstance(content, bytes):
        fd = anonymous_file(content)
    elif isinstance(content, Path):
        fd = os.open(content, os.O_RDONLY)
    else:
        try:
            content.flush()
            fd = os.dup(content.fileno())
        except io.UnsupportedOperation:
            content.seek(0)
            fd = anonymous_file(content.read())
    status = os.fstat(fd)
    if stat.S_ISREG(status.st_mode):
        return fd, status
    try:
        with os.fdopen(fd, "rb", closefd=False) as stream:  # a pipe, such as a shell's <(...)
            return open_content(stream.read())
    finally:
        os.close(fd)


def is_executable(content: FileSource, status: os.stat_result) -> bool:
    return isinstance(content, Path) and bool(status.st_mode & stat.S_IXUSR)


def anonymous_file(data: bytes = b"") -> int:
    """A descriptor of a new file that has no name. Python lacks memfd_create on macOS and from conda."""
    if hasattr(os, "memfd_create"):
        fd = os.memfd_create("content")
    else:
        import tempfile

        with tempfile.TemporaryFile() as file:
            fd = os.dup(file.fileno())
    try:
        written = 0
        while written < len(data):
            written += os.pwrite(fd, memoryview(data)[written:], written)
    except BaseException:
        os.close(fd)
        raise
    return fd
