"""Plans what a run sees of the file system, as steps for the launcher to carry out."""

import os
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from judge.errors import SandboxError
from judge.sandbox.command import Level

# The kinds of step.
SHOW = "r"  # show `source`, read-only, at `path`
DEVICE = "w"  # the same for a device, which can be written
LIST = "d"  # level landlock: the names beneath `path`, but no contents
HIDE = "h"  # level full: cover `path` with something empty
LINK = "l"  # level full: a symbolic link at `path` to `source`

_SYSTEM = (
    *("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/nix/store", "/gnu/store"),
    *("/etc/ld.so.cache", "/etc/alternatives", "/etc/crypto-policies"),
    "/sys/devices/system/cpu",  # runtimes size their pools and heaps by the cores and caches
)
_JAVA_SETTINGS = "java*"  # in /etc, where distributions' JDKs keep their configuration
_DEVICES = ("/dev/null", "/dev/zero", "/dev/random", "/dev/urandom")
_DEVICE_LINKS = {
    "/dev/fd": "/proc/self/fd",
    "/dev/stdin": "/proc/self/fd/0",
    "/dev/stdout": "/proc/self/fd/1",
    "/dev/stderr": "/proc/self/fd/2",
    "/dev/shm": "/tmp",
}
# Under Landlock a denied file is unreadable rather than absent. Some runtimes fail if these are unreadable.
_LANDLOCK_FILES = (
    *("/proc/cpuinfo", "/proc/meminfo", "/proc/stat", "/proc/sys/vm/overcommit_memory"),
    *("/etc/ssl/openssl.cnf", "/etc/pki/tls/openssl.cnf"),
)


class Step(NamedTuple):
    kind: str
    path: str
    source: str


def temporary_folder() -> Path:
    """Where level landlock makes working folders."""
    return Path(os.environ.get("TMPDIR") or "/tmp").resolve()


def plan_view(level: Level, readable: Iterable[Path], hidden: Iterable[Path]) -> list[Step]:
    """The steps that show `readable` and hide `hidden`. Where one is inside the other, the inner decides.

    Paths are handled as strings, because pathlib is too slow for work that every submission repeats.
    """
    covered = {os.path.realpath(path) for path in hidden if path.exists()}
    shown = _system() | {os.path.normpath(path.absolute()): os.path.realpath(path) for path in readable}
    shown = {path: source for path, source in shown.items() if source not in covered}
    if "/" in shown.values():
        raise SandboxError("the whole file system cannot be made readable to a run")
    if level is Level.FULL:
        return list(_mounts(shown, covered))
    return list(_landlock_rules(set(shown.values()), covered))


@cache
def _system() -> dict[str, str]:
    """The system's folders that exist here, and where each really is."""
    paths = (*map(Path, _SYSTEM), *Path("/etc").glob(_JAVA_SETTINGS))
    return {str(path): os.path.realpath(path) for path in paths if path.exists()}


def _is_within(path: str, folder: str) -> bool:
    return f"{path}/".startswith(f"{folder.rstrip('/')}/")


def _mounts(shown: dict[str, str], covered: set[str]) -> Iterator[Step]:
    steps = {source: Step(SHOW, source, source) for source in shown.values()}
    for path, source in shown.items():
        # A link to a file stays a link, as a program such as gcc finds its parts from where it really is.
        is_link = path != source and (path in _system() or os.path.isfile(source))  # noqa: PTH113
        steps[path] = Step(LINK if is_link else SHOW, path, source)
    for step in [step for step in steps.values() if step.kind == SHOW]:
        for secret in covered:
            if _is_within(secret, step.source):
                place = step.path + secret.removeprefix(step.source)
                steps[place] = Step(HIDE, place, secret)
    enclosing: list[Step] = []
    for path in sorted(steps, key=lambda path: path.split("/")):  # a folder, then all that it holds
        while enclosing and not _is_within(path, enclosing[-1].path):
            enclosing.pop()
        in_view = bool(enclosing) and enclosing[-1].kind != HIDE
        if in_view == (steps[path].kind == HIDE):
            yield steps[path]
        enclosing.append(steps[path])
    yield from (Step(DEVICE, device, device) for device in _DEVICES)
    yield from (Step(LINK, link, target) for link, target in _DEVICE_LINKS.items())


def _landlock_rules(shown: set[str], covered: set[str]) -> Iterator[Step]:
    covered = covered | {str(temporary_folder())}  # it holds the folders of other runs
    for source in sorted(shown):
        yield from _all_but(source, covered)
    for path in (*Path("/etc").glob("python3*"), *map(Path, (*_DEVICES, *_LANDLOCK_FILES))):
        if path.exists():
            yield Step(DEVICE if path.name == "null" else SHOW, str(path), str(path))


def _all_but(path: str, covered: set[str]) -> Iterator[Step]:
    """Landlock can only allow, so a folder that holds something hidden is allowed piece by piece."""
    if not any(_is_within(secret, path) for secret in covered):
        yield Step(SHOW, path, path)
    elif path not in covered:
        yield Step(LIST, path, path)
        for child in Path(path).iterdir():
            if not child.is_symlink():
                yield from _all_but(str(child), covered)
