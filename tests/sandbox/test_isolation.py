import os
import subprocess
from pathlib import Path

import pytest

from judge.model import MIB
from judge.sandbox import Level, Profile
from tests.sandbox.conftest import USER


def verdicts(output):
    return {line.split()[0] for line in output.splitlines()}


def fingerprint(path):
    status = path.stat()
    return path.read_bytes(), status.st_mode, status.st_mtime_ns, status.st_ctime_ns, status.st_nlink


def test_dangerous_calls_fail_and_harmless_ones_work(isolated):
    assert verdicts(output := isolated.output("forbidden")) == {"denied"}, output
    assert verdicts(output := isolated.output("harmless")) == {"allowed"}, output


def test_only_readable_paths_can_be_read(isolated, folder):
    for name in ("secret", "shown/file", "shown/answer", "shown/data/answer", "shown/data/build/file"):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text("text")
    (folder / "alias").symlink_to("shown")
    (folder / "shown/way-out").symlink_to(folder / "secret")
    view = {
        "readable": [folder / "alias", folder / "shown/data/build"],
        "hidden": (folder / "shown/answer", folder / "alias/data", folder / "absent", folder),
    }
    expected = {
        "shown/file": True,
        "alias/file": True,
        "shown/data/build/file": True,
        "secret": False,
        "shown/way-out": False,
        "shown/answer": False,
        "alias/answer": False,
        "shown/data/answer": False,
        "alias/data/answer": False,
    }
    assert {
        name: isolated.result("/bin/cat", folder / name, **view).succeeded for name in expected
    } == expected


def test_a_path_inside_a_system_folder_can_be_hidden(each_isolating_level):
    header = Path("/usr/include/stdio.h")
    assert each_isolating_level.result("/bin/cat", header).succeeded
    assert not each_isolating_level.result("/bin/cat", header, hidden=(header.parent,)).succeeded


def test_the_view_follows_files_that_are_replaced_or_appear(each_isolating_level, folder):
    stage, shown = each_isolating_level, folder / "shown"
    view = {"readable": [shown], "hidden": (shown / "answer",)}
    for text in ("old", "new"):
        shown.mkdir()
        (shown / "file").write_text(text)
        assert stage.output("/bin/cat", shown / "file", **view) == text
        (shown / "answer").write_text("secret")
        assert not stage.result("/bin/cat", shown / "answer", **view).succeeded
        shown.rename(folder / text)


def test_a_readable_folder_may_lie_in_a_private_one(isolated, folder):
    build = folder / "비밀 home" / "build"
    build.mkdir(parents=True)
    (build / "file").write_text("text")
    isolated.own(build.parent).chmod(0o700)
    assert isolated.output("/bin/cat", build / "file", readable=[build]) == "text"


def test_files_outside_cannot_be_changed(isolated, folder):
    canary = isolated.own(folder) / "canary"
    canary.write_text("intact")
    isolated.own(canary).chmod(0o666)
    before = fingerprint(canary)
    for profile in Profile:
        for readable in ([], [canary]):
            assert isolated.result("deface", canary, profile=profile, readable=readable).succeeded
            assert fingerprint(canary) == before, profile


def test_the_input_file_cannot_be_changed_yet_can_be_reopened(isolated, folder):
    test = folder / "test.in"
    for size, mode in ((5, 0o600), (MIB, 0o600), (MIB, 0o666)):
        test.write_bytes(b"input".ljust(size))
        isolated.own(test).chmod(mode)
        before = fingerprint(test)
        for profile in (Profile.SOLUTION, Profile.COMPILER):
            assert isolated.result("deface-stdin", stdin=test, profile=profile).succeeded
            assert fingerprint(test) == before, (size, mode, profile)
        with isolated.run("reopen", stdin=test) as run:
            assert (run.stdout.read(), run.stderr) == (b"input", b"input")


def test_other_processes_are_out_of_reach(isolated):
    user = USER if isolated.circumstance == "user" else None
    with subprocess.Popen(["sleep", "60"], user=user) as bystander:
        try:
            for profile in Profile:
                assert verdicts(output := isolated.output("meddle", bystander.pid, profile=profile)) == {
                    "denied"
                }, output
            assert isolated.result("kill-keeper").succeeded
            assert bystander.poll() is None
        finally:
            bystander.kill()


def test_no_child_outlives_its_run(isolated):
    assert isolated.output("orphans", 100, 0, profile=Profile.FORKING, threads=200) == "forked\n"
    assert isolated.actors() == []


def test_nothing_of_the_judge_is_inherited(anywhere, monkeypatch):
    monkeypatch.setenv("TOKEN", "secret")
    with Path(os.devnull).open() as stray:
        os.set_inheritable(stray.fileno(), True)
        assert anywhere.output("descriptors") == "0 1 2 "
    environment = dict(
        line.split("=", 1) for line in anywhere.output("/usr/bin/env", env={"A": "b=c"}).splitlines()
    )
    assert sorted(environment) == ["A", "HOME", "LANG", "LSAN_OPTIONS", "PATH", "TMPDIR"]
    assert (environment["A"], environment["HOME"]) == ("b=c", environment["TMPDIR"])
    assert "SigBlk:\t0000000000000000\nSigIgn:\t0000000000000000" in anywhere.output(
        "/bin/cat", "/proc/self/status"
    )


def test_files_pass_neither_to_a_later_run_nor_to_a_parallel_one(isolated):
    forking = {"profile": Profile.FORKING}
    there, back = os.pipe(), os.pipe()
    script = "echo note | tee note /tmp/judge-test-note /dev/shm/judge-test-note >/dev/null; pwd; read line"
    with isolated.sandbox.start(
        isolated.command("/bin/sh", "-c", script, **forking), stdin=there[0], stdout=back[1]
    ):
        home = os.read(back[0], 4096).decode().strip()
        search = f"cat note {home}/note /tmp/judge-test-note /dev/shm/judge-test-note; ls -A"
        assert isolated.output("/bin/sh", "-c", search, **forking) == ""
    assert [isolated.output("/bin/sh", "-c", search, **forking) for _ in range(4)] == [""] * 4
    for fd in (*there, *back):
        os.close(fd)


@pytest.mark.parametrize("name", ["full", "full/user"])
def test_counters_tell_nothing_of_earlier_runs(open_stage, name):
    stage = open_stage(name)
    first = stage.output("traces")
    for count in range(2, 8):
        stage.result("threads", count, 0)
        stage.result("fill-files", count % 3)
        assert stage.output("traces") == first


def test_working_folders_are_removed_whatever_they_hold(anywhere, scratch):
    if anywhere.sandbox.level is not Level.NONE:
        anywhere.result("burrow")
    anywhere.result("traps", "/", "/", keep_files=True)
    anywhere.sandbox.close()
    assert list(scratch.iterdir()) == []


def test_kept_files_are_read_without_following_links(anywhere, folder):
    (folder / "canary").write_text("secret")
    with anywhere.run("traps", folder / "canary", folder, keep_files=True) as run:
        for name in (
            "link",
            "fifo",
            "linked/canary",
            "folder",
            "absent",
            "fifo/x",
            "../x",
            str(folder / "canary"),
            "",
        ):
            assert run.open(name) is None, name
        with run.open("folder/plain") as plain:
            assert plain.read() == b"plain"
        run.copy_files(folder / "copy")
    modes = {
        str(path.relative_to(folder / "copy")): path.lstat().st_mode for path in (folder / "copy").rglob("*")
    }
    assert modes == {"folder": 0o40755, "folder/plain": 0o100644, "program": 0o100755}
