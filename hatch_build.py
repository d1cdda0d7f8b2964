"""Builds the sandbox's launcher with the wheel. `python hatch_build.py` rebuilds it in a checkout."""

import os
import platform
import shlex
import subprocess
import sys
import sysconfig
from collections.abc import Sequence
from pathlib import Path
from typing import Any

SANDBOX = Path(__file__).resolve().parent / "judge" / "sandbox"
FLAGS = ("-std=gnu11", "-O2", "-Wall", "-Wextra", "-fstack-protector-strong")
# The library that makes Python fork runs. It shares the launcher's code for confining them.
LIBRARY, LIBRARY_SOURCE = "interpreter.so", "interpreter.c"
LIBRARY_FLAGS = (
    "-shared",
    "-fPIC",
    "-s",
    "-fvisibility=hidden",
    "-ffunction-sections",
    "-Wl,--gc-sections,-z,now",
)


def compile_launcher(target: Path, flags: Sequence[str]) -> subprocess.CompletedProcess[str]:
    sources = sorted(
        str(source)
        for source in (SANDBOX / "launcher").glob("*.c")
        if "-shared" in flags or source.name != LIBRARY_SOURCE
    )
    compiler = shlex.split(os.environ.get("CC") or "cc")
    command = [*compiler, *FLAGS, *flags, "-o", str(target), *sources]
    return subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)


def build_launcher(target: Path) -> str | None:
    """Returns None on success, or else the reason that the launcher cannot be built."""
    if sys.platform != "linux" or platform.machine() not in ("x86_64", "aarch64"):
        return f"it needs Linux on x86-64 or aarch64, and this is {platform.system()} on {platform.machine()}"
    unfinished = target.with_name(f"{target.name}.{os.getpid()}")
    # A static launcher forks faster, but not every system has a static C library.
    for linking in (["-static", "-s"], ["-s"]):
        try:
            compiled = compile_launcher(unfinished, linking)
        except OSError as error:
            return f"there was no C compiler ({error.filename}: {error.strerror})"
        if compiled.returncode == 0:
            unfinished.replace(target)
            return None
    return f"the C compiler failed: {compiled.stderr.strip()[:1000]}"


def build_library(target: Path) -> None:
    """Without it, every Python run starts cold."""
    unfinished = target.with_name(f"{target.name}.{os.getpid()}")
    if compile_launcher(unfinished, LIBRARY_FLAGS).returncode == 0:
        unfinished.chmod(0o755)
        unfinished.replace(target)


def build(folder: Path = SANDBOX / "bin") -> Path:
    """Writes the launcher into `folder`. If that fails, it writes the reason, which `judge doctor` shows."""
    folder.mkdir(exist_ok=True)
    launcher, reason_file = folder / "launcher", folder / "not-built.txt"
    (folder / LIBRARY).unlink(missing_ok=True)
    if reason := build_launcher(launcher):
        launcher.unlink(missing_ok=True)
        reason_file.write_text(reason, encoding="utf-8")
        return reason_file
    reason_file.unlink(missing_ok=True)
    build_library(folder / LIBRARY)
    return launcher


def get_build_hook() -> type:
    from hatchling.builders.hooks.plugin.interface import BuildHookInterface

    class LauncherHook(BuildHookInterface):
        def initialize(self, version: str, build_data: dict[str, Any]) -> None:
            built = build()
            if version == "editable":
                return
            build_data["force_include"]["config.yaml"] = "judge/bundled/config.yaml"
            build_data["artifacts"].append(f"/judge/sandbox/bin/{built.name}")
            if built.name == "launcher":
                build_data["artifacts"].append(f"/judge/sandbox/bin/{LIBRARY}")
                build_data["pure_python"] = False
                build_data["tag"] = "py3-none-" + sysconfig.get_platform().replace("-", "_").replace(".", "_")

    return LauncherHook


if __name__ == "__main__":
    result = build()
    sys.exit(0 if result.name == "launcher" else f"The launcher was not built: {result.read_text()}")
