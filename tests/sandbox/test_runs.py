import io
import os
import select
import socket
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from judge.errors import SandboxError
from judge.model import Stop
from judge.sandbox import Profile

FORKING = {"profile": Profile.FORKING}


def test_standard_error_is_copied_whole_up_to_the_output_limit(anywhere, folder):
    for size, least, most in ((300_000, 300_000, 300_000), (9_000_000, 2 << 20, 4 << 20)):
        with (folder / "copy").open("wb") as copy:
            script = f"head -c {size} /dev/zero >&2"
            with anywhere.run("/bin/sh", "-c", script, stderr_copy=copy.fileno(), **FORKING) as run:
                assert run.result.succeeded and b"bytes left out" in run.stderr
        assert least <= (folder / "copy").stat().st_size <= most


def test_files_and_folders_are_given_to_the_run(anywhere, folder):
    script = folder / "script"
    script.write_text(
        "#!/bin/sh\necho more >>a/b/bytes; cat a/b/bytes buffer file; ls -d empty/*; ls many | wc -l"
    )
    script.chmod(0o700)
    with (folder / "file").open("w+b") as file:
        file.write(b"file\n")
        files = {"script": script, "a/b/bytes": b"bytes\n", "buffer": io.BytesIO(b"buffer\n"), "file": file}
        files |= {f"many/{number}": b"" for number in range(300)}
        output = anywhere.output("./script", files=files, folders=("empty/inner",), **FORKING)
    assert output.split() == ["bytes", "more", "buffer", "file", "empty/inner", "300"]


def test_a_command_that_cannot_start_is_the_sandboxs_error(briefly, folder):
    failures = {
        "cannot execute /absent: No such file": lambda: briefly.run("/absent"),
        "cannot execute ./text: Permission denied": lambda: briefly.run("./text", files={"text": b""}),
        "absent.in: No such file": lambda: briefly.run("exit", stdin=folder / "absent.in"),
        "absent.h: No such file": lambda: briefly.run("exit", files={"a": folder / "absent.h"}),
        "not a name inside": lambda: briefly.run("exit", files={"../a": b""}),
        "NUL|null": lambda: briefly.run("exit", "\0"),
    }
    for message, attempt in failures.items():
        with pytest.raises(SandboxError, match=message):
            attempt()
        assert briefly.result("exit", 0).succeeded


def test_two_runs_talk_over_pipes(anywhere):
    there, back = os.pipe(), os.pipe()
    anywhere.own(there[0])
    asker = anywhere.command("/bin/sh", "-c", "echo hello; read reply; echo $reply >&2")
    with (
        anywhere.sandbox.start(asker, stdin=back[0], stdout=there[1]) as first,
        anywhere.sandbox.start(
            anywhere.command("/bin/cat", "/dev/stdin"), stdin=there[0], stdout=back[1]
        ) as second,
    ):
        assert select.select([first, second], [], [], 30)[0] == [first]
        assert first.stderr == b"hello\n"
        for fd in (*there, *back):
            os.close(fd)
        assert second.result.succeeded  # so the sandbox held no end of the pipe
        assert select.select([first, second], [], [], 0)[0] == [first, second]


def test_a_run_receives_descriptors_over_a_socket(briefly, folder):
    (folder / "private").write_text("text")
    (folder / "private").chmod(0o600)
    ours, theirs = socket.socketpair()
    with ours, theirs, briefly.sandbox.start(briefly.command("take-descriptor"), stdin=theirs.fileno()):
        with (folder / "private").open() as file:
            socket.send_fds(ours, [b"."], [file.fileno()])
        assert ours.recv(100) == b"text"


def test_is_waiting_tells_a_blocked_run_from_a_busy_or_ended_one(each_level):
    stage = each_level
    with stage.sandbox.start(stage.command("threads", 3, 60000)) as blocked:
        stage.until(blocked.is_waiting)
        assert not select.select([blocked], [], [], 0)[0]
        blocked.kill()
        assert blocked.result.stop is Stop.CANCELLED
        assert not blocked.is_waiting()
    assert not blocked.is_waiting()
    with stage.sandbox.start(stage.command("burn-in-threads", 5000)) as busy:
        stage.until(lambda: any(actor.num_threads() == 5 for actor in stage.actors()))
        assert not any(busy.is_waiting() for _ in range(5))


def test_usage_grows_while_a_run_lives_and_ends_at_its_totals(each_level):
    stage = each_level
    with stage.sandbox.start(stage.command("burn-in-threads", 5000)) as run:
        stage.until(lambda: run.usage().cpu_s > 0.05)
        live = run.usage()
        assert live.memory_bytes > 0 and not select.select([run], [], [], 0)[0]
        run.kill()
        assert run.result.cpu_s == run.usage().cpu_s >= live.cpu_s - 0.01


def test_kill_is_harmless_once_the_run_has_ended(each_level):
    run = each_level.sandbox.start(each_level.command("exit", 3))
    select.select([run], [], [])
    run.kill()
    assert (run.wait().stop, run.wait().exit_code) == (None, 3)
    run.close()
    run.kill()
    run.close()


def test_runs_from_many_threads_keep_their_own_results(briefly):
    descriptors = psutil.Process().num_fds()
    count = 8 if briefly.sandbox.level == "none" else 24

    def echo(number):
        return briefly.output("/bin/cat", stdin=b"%d" % number)

    for _ in range(2):  # the threads that started the launcher are gone by the second time
        with ThreadPoolExecutor(8) as pool:
            assert list(pool.map(echo, range(count))) == [str(number) for number in range(count)]
    briefly.sandbox.close()
    assert psutil.Process().num_fds() <= descriptors


def test_a_run_outlasts_many_other_views(each_isolating_level, folder):
    stage = each_isolating_level
    there = os.pipe()
    with stage.sandbox.start(stage.command("stream"), stdin=there[0]) as lasting:
        for number in range(15):
            (folder / str(number)).touch()
            assert stage.result("exit", 0, readable=[folder / str(number)]).succeeded
        for fd in there:
            os.close(fd)
        assert lasting.result.succeeded


def test_closing_the_sandbox_ends_runs_but_keeps_results(each_level):
    stage, children = each_level, set(psutil.Process().children())
    ended = stage.run("/bin/echo", "text", files={"file": b"kept"}, keep_files=True)
    with ended, stage.sandbox.start(stage.command("sleep", 600000)) as asleep:
        waiter = threading.Thread(target=asleep.wait)
        waiter.start()
        stage.sandbox.close()
        waiter.join(30)
        assert asleep.result.stop is Stop.CANCELLED
        with ended.open("file") as file:
            assert (ended.stdout.read(), file.read()) == (b"text\n", b"kept")
    assert set(psutil.Process().children()) <= children
    with pytest.raises(SandboxError, match="closed"):
        stage.run("exit", 0)


@pytest.mark.parametrize(
    ("victim", "name"), [(0, "full"), (0, "landlock"), (0, "none"), (1, "full"), (1, "landlock")]
)
def test_a_dead_keeper_or_launcher_is_an_error_and_the_next_run_works(open_stage, victim, name):
    stage = open_stage(name)
    with stage.sandbox.start(stage.command("orphans", 2, 60000, **FORKING)) as run:
        stage.until(lambda: len(stage.actors()) == 3 and run.is_waiting())
        [parent for parent in stage.actors()[0].parents() if parent.name() != "actor"][victim].kill()
        with pytest.raises(SandboxError, match=r"died|killed"):
            run.wait()
    if name != "none":
        stage.until(lambda: not stage.actors())
    for actor in stage.actors():
        actor.kill()
    assert stage.result("exit", 0, **FORKING).succeeded


def test_a_killed_judge_leaves_nothing_behind(each_level, scratch):
    stage = each_level
    program = f"""
from pathlib import Path
from judge.sandbox import *
actor = Path({str(stage.actor)!r})
argv = (str(actor), "sleep", "600000")
command = Command(argv, 600, 600, 1 << 26, 1, readable=(actor.parent,), keep_files=True)
Sandbox(Level("{stage.sandbox.level}")).run(command)
"""
    with subprocess.Popen([sys.executable, "-c", program]) as judge:
        try:
            stage.until(stage.actors)
            family = psutil.Process(judge.pid).children(recursive=True)
        finally:
            judge.kill()

    def alive(process):
        try:
            return process.status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    stage.until(lambda: not any(map(alive, family)))
    assert list(scratch.iterdir()) == []
    assert not any(str(stage.actor.parent) in mount.mountpoint for mount in psutil.disk_partitions(all=True))


@pytest.mark.parametrize("level", ["landlock", "none"])
def test_a_full_disk_is_an_error_and_the_next_run_works(level, scratch, sandbox_tools):
    program = f"""
from judge.errors import SandboxError
from judge.sandbox import *
with Sandbox(Level("{level}")) as sandbox:
    for script, size in (("true", 2 << 20), ("head -c 2000000 /dev/zero >big", 0), ("true", 0)):
        files = {{"given": bytes(size)}}
        command = Command(("/bin/sh", "-c", script), 9, 60, 1 << 26, 1 << 26, Profile.FORKING, files=files)
        try:
            with sandbox.run(command, stdin=0) as run:
                print(run.result.succeeded)
        except SandboxError as error:
            print(error)
"""
    script = 'mount -t tmpfs -o size=1m tmpfs "$TMPDIR" && exec "$@"'
    command = ["unshare", "-Urm", "sh", "-c", script, "-", sys.executable, "-c", program]
    environment = os.environ | {"JUDGE_HOME": str(sandbox_tools / "homes/full-disk")}
    lines = subprocess.check_output(
        command, text=True, env=environment, stdin=subprocess.DEVNULL
    ).splitlines()
    assert ["No space left on device" in line for line in lines] == [True, True, False], lines
    assert lines[2] == "True"


def test_a_run_can_start_in_a_folder_that_it_is_given(each_level):
    files = {"inner/a": b"1", "b": b"2"}
    assert each_level.output("/bin/cat", "a", "../b", files=files, start_in="inner") == "12"


def test_a_read_only_working_folder_can_only_be_read(isolated):
    script = "read word <inner/a; for f in new inner/new inner/a; do true >$f && exit 1; done; echo $word"
    assert isolated.output("/bin/sh", "-c", script, files={"inner/a": b"kept\n"}, read_only=True) == "kept\n"


def test_two_runs_open_a_named_pipe_in_the_direction_that_they_choose(anywhere, folder):
    os.mkfifo(pipe := folder / "pipe")
    pipe.chmod(0o666)
    writing = anywhere.command("/bin/sh", "-c", "test -p out && echo hello >out", fifos={"out": pipe})
    with anywhere.sandbox.start(writing) as writer:
        assert anywhere.output("/bin/cat", "in", fifos={"in": pipe}, read_only=True).strip() == "hello"
        assert writer.result.succeeded
