"""Sandboxes in each circumstance that judge meets, and a C program that plays the run."""

import os
import shlex
import shutil
import subprocess
import tempfile
import time
from functools import cache
from pathlib import Path

import psutil
import pytest

import hatch_build
from judge.model import MIB
from judge.sandbox import Command, Level, Sandbox, seccomp
from judge.sandbox import cache as sandbox_cache

USER = 54321
AS_USER = f"/usr/bin/setpriv --reuid={USER} --regid={USER} --clear-groups"
# What the launcher is started under. Those marked need root to set up.
WRAPPERS = {
    "user": (AS_USER, True),
    "no-admin": ("/usr/bin/setpriv --bounding-set=-sys_admin", True),
    "one-id": ("/usr/bin/unshare --user --map-root-user", False),
}
ISOLATING = [
    *("full", "full/user", "full/no-admin", "full/one-id", "full/no-landlock", "full/sanitized"),
    *("landlock", "landlock/user", "landlock/first-version", "landlock/sanitized"),
]
SANITIZERS = ["-g", "-O1", "-Werror", "-fsanitize=address,undefined", "-fno-sanitize-recover=all"]


class Stage:
    """A sandbox, with short ways to run the actor in it."""

    def __init__(self, sandbox, actor, circumstance):
        self.sandbox, self.actor, self.circumstance = sandbox, actor, circumstance

    def command(self, *argv, memory_mib=64, readable=(), **changes):
        """`argv` is a part for the actor, or a program's path and its arguments."""
        argv = tuple(map(str, argv if "/" in str(argv[0]) else (self.actor, *argv)))
        limits = {"cpu_s": 20, "wall_s": 60, "memory_bytes": memory_mib * MIB, "output_bytes": 2 * MIB}
        return Command(argv, **limits | changes, readable=(self.actor.parent, *readable))

    def run(self, *argv, stdin=b"", **changes):
        return self.sandbox.run(self.command(*argv, **changes), stdin=stdin)

    def result(self, *argv, **changes):
        with self.run(*argv, **changes) as run:
            return run.result

    def output(self, *argv, **changes):
        with self.run(*argv, **changes) as run:
            assert run.result.succeeded, (run.result, run.stderr)
            return run.stdout.read().decode()

    def own(self, path):
        """Gives a file to the user whom the sandbox runs as, so that only the sandbox protects it."""
        if self.circumstance == "user":
            os.chown(path, USER, USER)
        return path

    def actors(self):
        found = psutil.process_iter(["cmdline"])
        return [process for process in found if (process.info["cmdline"] or [""])[0] == str(self.actor)]

    @staticmethod
    def until(condition):
        deadline = time.monotonic() + 30
        while not condition():
            assert time.monotonic() < deadline
            time.sleep(0.005)


def public_folder():
    folder = Path(tempfile.mkdtemp(prefix="judge-test-"))
    folder.chmod(0o755)
    return folder


@pytest.fixture(scope="session")
def sandbox_tools():
    folder = public_folder()
    (folder / "actor").mkdir(0o755)
    source = Path(__file__).with_name("actor.c")
    subprocess.run(["cc", "-w", "-pthread", source, "-o", folder / "actor/actor"], check=True)
    shutil.copy(sandbox_cache.LAUNCHER, folder / "launcher")
    shutil.copy(sandbox_cache.LAUNCHER.with_name(hatch_build.LIBRARY), folder)
    yield folder
    shutil.rmtree(folder)


@cache
def launcher_for(circumstance, tools):
    path = tools / f"launcher-{circumstance}"
    if circumstance == "sanitized":
        built = hatch_build.compile_launcher(path, SANITIZERS)
        assert built.returncode == 0, built.stderr
    elif circumstance in WRAPPERS:
        path.write_text(
            f'#!/bin/sh\nexec {WRAPPERS[circumstance][0]} {shlex.quote(str(tools))}/launcher "$@"\n'
        )
        path.chmod(0o755)
    else:
        shutil.copy(tools / "launcher", path)
    return path


@pytest.fixture
def folder():
    """Unlike tmp_path, one that another user can reach, so that only the sandbox protects what is in it."""
    path = public_folder()
    yield path
    shutil.rmtree(path)


@pytest.fixture
def scratch(folder, monkeypatch):
    """Where the sandbox makes working folders."""
    path = folder / "scratch"
    path.mkdir()
    path.chmod(0o1777)
    monkeypatch.setenv("TMPDIR", str(path))
    monkeypatch.setattr(tempfile, "tempdir", str(path))
    return path


@pytest.fixture
def open_stage(sandbox_tools, scratch, monkeypatch):
    opened = []

    def open_one(name):
        level, _, circumstance = name.partition("/")
        if circumstance in WRAPPERS and WRAPPERS[circumstance][1] and os.geteuid() != 0:
            pytest.skip("only root can take another identity")
        monkeypatch.setenv("JUDGE_HOME", str(sandbox_tools / "homes" / name))
        monkeypatch.setattr(sandbox_cache, "LAUNCHER", launcher_for(circumstance, sandbox_tools))
        if circumstance in ("no-landlock", "first-version"):
            monkeypatch.setattr(seccomp, "landlock_abi", lambda: int(circumstance == "first-version"))
        opened.append(Sandbox(Level(level)))
        return Stage(opened[-1], sandbox_tools / "actor/actor", circumstance)

    yield open_one
    for sandbox in opened:
        sandbox.close()


@pytest.fixture(params=ISOLATING)
def isolated(request, open_stage):
    return open_stage(request.param)


@pytest.fixture(params=[*ISOLATING, "none"])
def anywhere(request, open_stage):
    return open_stage(request.param)


@pytest.fixture(params=["full/user", "full/sanitized", "landlock/user", "landlock/sanitized", "none"])
def briefly(request, open_stage):
    """Fewer circumstances, for what does not depend on privileges."""
    return open_stage(request.param)


@pytest.fixture(params=["full", "landlock"])
def each_isolating_level(request, open_stage):
    return open_stage(request.param)


@pytest.fixture(params=["full", "landlock", "none"])
def each_level(request, open_stage):
    return open_stage(request.param)
