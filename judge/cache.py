"""The cache on disk. Each entry is a folder, named by a digest of everything that it was made from.

An entry is either complete or absent, and several judges can use the cache at once.
"""

import fcntl
import hashlib
import os
import shutil
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import msgspec

from judge.errors import JudgeError
from judge.folders import cache_folder

# An entry used this recently may be in use by another judge, so it is never evicted.
_IN_USE_S = 3600
_HASHED_FILE_BYTES = 1 << 20
_GREW = "grew"  # a file that is created with the first new entry after a trim
_TRIM_AFTER_S = 600


def digest(*parts: object) -> str:
    """A cache key for any values, including the model's types. A Path stands for its file's content."""
    try:
        encoded = msgspec.msgpack.encode(parts, enc_hook=_identify)
    except (UnicodeEncodeError, OverflowError):  # a file name that is not UTF-8, or a bound past 64 bits
        encoded = ascii(msgspec.to_builtins(parts, enc_hook=_identify, builtin_types=(bytes,))).encode()
    return hashlib.sha256(encoded).hexdigest()[:32]


def sha256(content: Path | bytes) -> bytes:
    if isinstance(content, bytes):
        return hashlib.sha256(content).digest()
    with content.open("rb") as file:
        return hashlib.file_digest(file, "sha256").digest()


def _identify(value: object) -> object:
    if not isinstance(value, Path):
        return str(value)
    status = value.stat()
    if status.st_size <= _HASHED_FILE_BYTES:
        return hashlib.sha256(value.read_bytes()).digest()
    # Hashing a large file would slow every run. Any change to the file also changes its ctime.
    return os.fsencode(value), status.st_size, status.st_mtime_ns, status.st_ctime_ns


def find(kind: str, key: str) -> Path | None:
    """Returns the entry's folder if it exists, and marks it as recently used."""
    entry = cache_folder() / kind / key
    try:
        if time.time() - entry.stat().st_mtime > _IN_USE_S / 10:
            os.utime(entry)
    except OSError:
        return None
    return entry


def cached(kind: str, key: str, make: Callable[[Path], object]) -> Path:
    """Returns the entry's folder, calling `make` to fill it if it is new. Only one caller makes an entry."""
    if entry := find(kind, key):
        return entry
    root = cache_folder()
    entry = root / kind / key
    draft = entry.with_suffix(".draft")
    try:
        root.mkdir(0o700, parents=True, exist_ok=True)
        entry.parent.mkdir(exist_ok=True)
        lock = _lock(entry.with_suffix(".lock"))
    except OSError as error:
        raise JudgeError(
            f"cannot write to the cache in {root}: {error.strerror}. Set JUDGE_HOME to another folder."
        ) from None
    try:
        if not entry.exists():
            shutil.rmtree(draft, ignore_errors=True)  # left by a judge that was killed
            draft.mkdir()
            make(draft)
            _publish(draft, entry)
            with suppress(FileExistsError):
                (root / _GREW).touch(exist_ok=False)
        return entry
    finally:
        shutil.rmtree(draft, ignore_errors=True)
        entry.with_suffix(".lock").unlink(missing_ok=True)
        os.close(lock)


def _lock(path: Path) -> int:
    while True:
        descriptor = os.open(path, os.O_CREAT | os.O_RDWR, 0o600)
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        if os.fstat(descriptor).st_nlink:
            return descriptor
        os.close(descriptor)  # the last holder deleted this lock file, so lock the new one


def _publish(draft: Path, entry: Path) -> None:
    for path in (draft, *draft.rglob("*")):
        if path.is_symlink():
            continue
        # Sandboxed programs may run under another id. The cache's own folder keeps other users out.
        path.chmod(0o755 if path.stat().st_mode & 0o100 else 0o644)
        if path.is_file():
            with path.open("rb") as file:
                os.fsync(file.fileno())  # a file cut short by a power failure would give wrong verdicts
    draft.rename(entry)


def trim(limit_bytes: int) -> None:
    """Deletes the least recently used entries until the cache fits. This is slow, so most calls skip it."""
    root = cache_folder()
    # Another judge may be trimming too; whatever is missed is caught the next time.
    with suppress(OSError):
        if time.time() - (root / _GREW).stat().st_mtime < _TRIM_AFTER_S:
            return
        (root / _GREW).unlink()
        entries = sorted((path.stat().st_mtime, _size(path), path) for path in root.glob("*/*/"))
        excess = sum(size for _, size, _ in entries) - limit_bytes
        for used, size, path in entries:
            if excess <= 0 or time.time() - used < _IN_USE_S:
                break
            shutil.rmtree(path.rename(path.with_suffix(f".evicted{os.getpid()}")))
            excess -= size


def _size(entry: Path) -> int:
    return sum(path.lstat().st_size for path in entry.rglob("*"))
