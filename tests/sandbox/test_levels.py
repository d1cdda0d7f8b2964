import json
import subprocess
import sys

import pytest

import hatch_build
from judge.errors import SandboxError
from judge.sandbox import Level, Sandbox, cache, survey

# Prints the level chosen, what a request for `full` gives, and the survey.
REPORT = """
import json, msgspec
from judge.errors import SandboxError
from judge.sandbox import *
with Sandbox() as sandbox, sandbox.run(Command(("/bin/echo", "hello"), 9, 60, 1 << 26, 99)) as run:
    assert run.stdout.read() == b"hello\\n"
try:
    named = Sandbox(Level.FULL).level
except SandboxError as error:
    named = str(error)
print(json.dumps([sandbox.level, named, msgspec.to_builtins(survey())]))
"""
NO_MORE_NAMESPACES = [
    "unshare",
    "-Ur",
    "sh",
    "-c",
    'echo 0 >/proc/sys/user/max_user_namespaces; exec "$@"',
    "-",
]
MASKED_PROC = ["unshare", "-Urm", "sh", "-c", 'mount --bind /dev/null /proc/uptime; exec "$@"', "-"]


@pytest.fixture(autouse=True)
def home(folder, monkeypatch):
    monkeypatch.setenv("JUDGE_HOME", str(folder / "home"))
    return folder / "home"


def report(wrapper, preamble=""):
    return json.loads(subprocess.check_output([*wrapper, sys.executable, "-c", preamble + REPORT]))


@pytest.mark.parametrize("denial", ["setting", "filter", "masked /proc"])
def test_where_namespaces_are_denied_it_falls_back_despite_the_cache(denial, sandbox_tools):
    filtered = [sandbox_tools / "actor/actor", "without-call", "unshare"]
    assert Sandbox().level is Level.FULL
    level, named, found = report(
        {"setting": NO_MORE_NAMESPACES, "filter": filtered, "masked /proc": MASKED_PROC}[denial]
    )
    assert level == "landlock"
    assert "level full does not work here: cannot" in named
    assert [entry["works"] for entry in found["levels"]] == [False, True, True]
    assert found["levels"][0]["reason"] in named
    assert found["levels"][0]["advice"]
    assert Sandbox().level is Level.FULL


def test_without_namespaces_or_landlock_only_limits_remain(sandbox_tools):
    without = [sandbox_tools / "actor/actor", "without-call"]
    level, _, found = report([*without, "unshare", *without, "444"])
    assert level == "none"
    assert "Linux 5.13" in found["levels"][1]["advice"]


def test_level_full_needs_no_recent_system_call(sandbox_tools):
    without = [sandbox_tools / "actor/actor", "without-call"]
    assert report([*without, "436", *without, "442", *without, "444"])[0] == "full"


def test_a_folder_with_nested_mounts_is_shown_read_only_without_mount_setattr(sandbox_tools, folder):
    (folder / "a mount").mkdir()
    mount = ["unshare", "-Urm", "sh", "-c", 'mount -t tmpfs x "$0" && echo in >"$0/file" && exec "$@"']
    without = [sandbox_tools / "actor/actor", "without-call"]
    preamble = f"""
import pathlib
from judge.sandbox import *
script = ("/bin/sh", "-c", 'echo out >"$0"; cat "$0"', "{folder}/a mount/file")
command = Command(script, 9, 60, 1 << 26, 99, Profile.FORKING, readable=(pathlib.Path("{folder}"),))
with Sandbox(Level.FULL) as sandbox, sandbox.run(command) as run:
    assert run.stdout.read() == b"in\\n" and b"Read-only" in run.stderr, run.stderr
"""
    assert report([*mount, folder / "a mount", *without, "442", *without, "444"], preamble)[0] == "full"


def test_level_full_needs_nothing_that_condas_python_lacks():
    preamble = """
import os
del os.memfd_create
spawn = os.posix_spawn
os.posix_spawn = lambda path, argv, env, file_actions: spawn(path, argv, env, file_actions=file_actions)
"""
    assert report([], preamble)[0] == "full"


def test_an_ordinary_user_gets_level_full(folder, sandbox_tools):
    folder.chmod(0o777)
    # The interpreter and the checkout may be private, so all is loaded before the change of user.
    preamble = f"""
import ctypes, json, os, pathlib, resource
from judge.sandbox import cache, isolated, seccomp, unisolated
cache.LAUNCHER, cache._POLICY = pathlib.Path({str(sandbox_tools / "launcher")!r}), ()
if os.geteuid() == 0:
    os.setgroups([]), os.setgid(54321), os.setuid(54321), ctypes.CDLL(None).prctl(4, 1)
"""
    level, _, found = report([], preamble)
    assert (level, found["levels"][1]["works"]) == ("full", True)


def test_a_damaged_or_unwritable_cache_changes_nothing(home, monkeypatch):
    Sandbox().close()
    entries = list((home / "cache/sandbox").iterdir())
    assert entries
    for entry in entries:
        entry.write_bytes(entry.read_bytes()[:-8])
    assert all(level.works for level in survey().levels)
    monkeypatch.setenv("JUDGE_HOME", "/dev/null/home")
    assert Sandbox().level is Level.FULL


def test_a_hard_stack_limit_is_pointed_out():
    warnings = report(["sh", "-c", 'ulimit -s 8192; exec "$@"', "-"])[2]["warnings"]
    assert any("ulimit -Hs" in warning for warning in warnings)


def test_without_a_compiler_the_build_succeeds_and_keeps_the_reason(folder, monkeypatch):
    monkeypatch.setenv("CC", "absent-compiler")
    hatch_build.build(folder / "bin")
    monkeypatch.setattr(cache, "LAUNCHER", folder / "bin/launcher")
    assert Sandbox().level is Level.NONE
    with pytest.raises(SandboxError, match="no C compiler"):
        Sandbox(Level.LANDLOCK)
    assert "Install a C compiler" in survey().levels[0].advice


def test_the_launcher_builds_without_warnings(folder):
    built = hatch_build.compile_launcher(folder / "launcher", [])
    assert (built.returncode, built.stderr) == (0, "")
