"""For `judge doctor`: which levels work here, what each stops, and what would improve things."""

import os
import sys
from pathlib import Path

from judge.errors import SandboxError
from judge.model import Frozen
from judge.sandbox import cache
from judge.sandbox.command import Level
from judge.sandbox.inherited import limit_warnings
from judge.sandbox.sandbox import probe


class LevelReport(Frozen):
    level: Level
    works: bool
    reason: str | None  # why it does not work
    advice: str | None  # the step that would make it work, where one is known
    stops: tuple[str, ...]
    does_not_stop: tuple[str, ...]


class Survey(Frozen):
    levels: tuple[LevelReport, ...]  # the strongest comes first
    warnings: tuple[str, ...]  # settings that can change verdicts at any level, each with its fix


_LIMITS = "going over the time, memory, output and thread limits"
_ISOLATION = (
    _LIMITS,
    "reading answers or your files",
    "changing files outside its own folder",
    "using the network",
    "signalling or tracing other processes",
    "leaving a process behind",
)
_KERNEL = "attacks on the kernel, and timing signals between runs"
_STOPS = {
    Level.FULL: (*_ISOLATION, "seeing other processes, or the names and sizes of your files"),
    Level.LANDLOCK: _ISOLATION,
    Level.NONE: (f"{_LIMITS} by mistake",),
}
_DOES_NOT_STOP = {
    Level.FULL: (_KERNEL,),
    Level.LANDLOCK: (
        _KERNEL,
        "learning the size and dates of a file whose path it guesses",
        "compilers and other forking programs seeing the list of processes",
        "a burst of disk writes or threads in the moment before it is killed",
    ),
    Level.NONE: ("anything deliberate: a program can read, change and send whatever you can",),
}

# A kernel setting, the value at which it denies user namespaces, and one that allows them.
_NAMESPACE_SWITCHES = (
    ("user.max_user_namespaces", "0", "15000"),
    ("kernel.unprivileged_userns_clone", "0", "1"),
    ("kernel.apparmor_restrict_unprivileged_userns", "1", "0"),
)


def survey() -> Survey:
    """Makes a real run at every level, whatever has been cached."""
    warnings = tuple(_warnings())  # first, because this also raises the soft limits for the runs below
    return Survey(tuple(_report(level) for level in Level), warnings)


def _report(level: Level) -> LevelReport:
    reason = advice = None
    try:
        probe(level)
    except SandboxError as error:
        cache.forget(f"works-{level}")
        reason, advice = str(error), _advice(level, str(error))
    return LevelReport(level, reason is None, reason, advice, _STOPS[level], _DOES_NOT_STOP[level])


def _advice(level: Level, reason: str) -> str | None:
    if "working folder" in reason or level is Level.NONE:
        return "Set TMPDIR to a writable folder that has free space."
    if sys.platform != "linux":
        return "Run judge on Linux, for example in a virtual machine or a container."
    if "was not built" in reason:
        return (
            "Install a C compiler (`sudo apt install gcc libc6-dev`), "
            "then install judge again with `pip install --no-cache-dir`."
        )
    if "libseccomp" in reason:
        return "Install libseccomp: `sudo apt install libseccomp2` or `sudo dnf install libseccomp`."
    if level is Level.LANDLOCK:
        if "no Landlock" in reason:
            return (
                "Use Linux 5.13 or later with `landlock` in its `lsm=` boot option, and Docker 23 or later."
            )
        return None
    if Path("/.dockerenv").exists() or Path("/run/.containerenv").exists():
        return (
            "Start the container with `--security-opt seccomp=unconfined --security-opt apparmor=unconfined "
            "--security-opt systempaths=unconfined`. This weakens the container's own isolation."
        )
    for name, denying, allowing in _NAMESPACE_SWITCHES:
        if _setting(name) == denying:
            return (
                f"Allow user namespaces: `sudo sysctl -w {name}={allowing}`, and put the same setting in "
                "/etc/sysctl.d/60-judge.conf to keep it. This applies to every program on the machine."
            )
    return "Let this process create user namespaces: in a systemd service, turn off RestrictNamespaces."


def _setting(name: str) -> str | None:
    path = Path("/proc/sys", *name.split("."))
    return path.read_text().strip() if os.access(path, os.R_OK) else None


def _warnings() -> list[str]:
    warnings = limit_warnings()
    if _setting("vm.overcommit_memory") == "2":
        warnings.append(
            "The kernel refuses to overcommit memory, so threads with large stacks may not start. "
            "Run `sudo sysctl -w vm.overcommit_memory=0`."
        )
    return warnings
