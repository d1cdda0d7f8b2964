"""Remembers compiled seccomp filters, and which levels work, until something they depend on changes."""

import os
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from judge.atomic_write import write_atomically
from judge.errors import UsageError
from judge.folders import cache_folder

LAUNCHER = Path(__file__).parent / "bin" / "launcher"

_POLICY = (Path(__file__).with_name("syscalls.py"), Path(__file__).with_name("seccomp.py"))
_SETTINGS = (
    "/proc/sys/kernel/random/boot_id",
    "/proc/sys/user/max_user_namespaces",
    "/proc/sys/kernel/unprivileged_userns_clone",
    "/proc/sys/kernel/apparmor_restrict_unprivileged_userns",
    "/proc/self/attr/current",
    "/proc/self/uid_map",
)
_STATUS_FIELDS = (b"Uid", b"Gid", b"Cap", b"NoNewPrivs", b"Seccomp")


def circumstances() -> bytes:
    """The facts about this process and machine that decide which levels work. They are the cache's key."""
    facts: list[object] = [os.environ.get("TMPDIR")]
    for path in (LAUNCHER, *_POLICY):
        status = path.stat()
        facts.append((str(path), status.st_size, status.st_mtime_ns))
    facts += [_read(Path(setting)) for setting in _SETTINGS]
    facts += [
        line for line in _read(Path("/proc/self/status")).split(b"\n") if line.startswith(_STATUS_FIELDS)
    ]
    with suppress(OSError):
        facts += [Path("/proc/self/ns", kind).readlink() for kind in ("user", "mnt")]
    return repr(facts).encode()


def remembered(name: str, key: bytes, compute: Callable[[], bytes]) -> bytes:
    """The stored value if its key is `key`, or else what `compute` gives. A broken cache is ignored."""
    path = _folder() / name
    stored = _read(path)
    value = stored[4 + len(key) :]
    if stored == _entry(key, value):
        return value
    value = compute()
    with suppress(UsageError):
        write_atomically(path, _entry(key, value))
    return value


def forget(name: str) -> None:
    with suppress(OSError):
        (_folder() / name).unlink()


def _folder() -> Path:
    return cache_folder() / "sandbox"


def _entry(key: bytes, value: bytes) -> bytes:
    return zlib.crc32(value).to_bytes(4) + key + value


def _read(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError:
        return b""
