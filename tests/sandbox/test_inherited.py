"""Inherited resource limits and kills from outside give the right verdict or JE."""

import json
import resource
import signal
from functools import partial

import pytest

import judge
from judge.errors import SandboxError
from judge.model import MIB, RunResult
from judge.sandbox import Command, Profile, inherited
from tests.conftest import write_files

SUM = {"sum/1.in": "1 2\n", "sum/1.ans": "3\n"}
# The limit's letter in `ulimit`, its value, and a correct solution that needs more.
LIMITS = {
    "t": (resource.RLIMIT_CPU, 2, "import time\nwhile time.process_time() < 2.1: pass\nprint(3)"),
    "f": (resource.RLIMIT_FSIZE, MIB, "import os\nos.write(1, b' ' * 2**21 + b'3')"),
    "n": (resource.RLIMIT_NOFILE, 64, "files = [open(__file__) for _ in range(100)]\nprint(3)"),
    "v": (resource.RLIMIT_AS, 1000 * MIB, "try: bytes(1200 << 20); print(3)\nexcept MemoryError: print(0)"),
    "d": (resource.RLIMIT_DATA, 1000 * MIB, "bytes(1200 << 20)\nprint(3)"),
    "u": (resource.RLIMIT_NPROC, 40, "print(3)"),
    "i": (resource.RLIMIT_SIGPENDING, 0, "import signal as s\ns.signal(40, max)\ns.pthread_sigmask(0, [40])\n"
          "s.raise_signal(40)\nprint(3)"),
}  # fmt: skip
ABORTS_A_FORK = "kept = [open(1, 'w')]\nkept.append(kept)\nprint(3, flush=True)"
CASES = [(letter, level) for letter in LIMITS for level in ("full", "landlock", "none")]


def judge_under(cli, tmp_path, kind, limits, source, *options):
    write_files(tmp_path, {**SUM, "a.py": source})
    arguments = ("run", "sum", "a.py", "--time-limit", 9, "--json", *options)
    return cli(*arguments, preexec_fn=lambda: resource.setrlimit(kind, limits))


@pytest.mark.parametrize(("letter", "level"), [case for case in CASES if case[0] != "t"] + [("t", "full")])
def test_a_hard_limit_is_a_judge_error_that_names_it(cli, tmp_path, letter, level):
    kind, value, source = LIMITS[letter]
    done = judge_under(cli, tmp_path, kind, (value, value), source, "--sandbox", level)
    assert done.returncode == 3
    assert letter == "u" or f"ulimit -H{letter}" in done.stdout  # judge itself may lack processes


@pytest.mark.parametrize(("letter", "level"), [case for case in CASES if case[0] != "t"])
def test_a_soft_limit_changes_nothing(cli, tmp_path, letter, level):
    kind, value, source = LIMITS[letter]
    done = judge_under(cli, tmp_path, kind, (value, resource.getrlimit(kind)[1]), source, "--sandbox", level)
    assert done.json["verdict"] == "AC"


@pytest.mark.parametrize(
    ("letter", "value", "source", "verdict"),
    [
        ("t", 60, "1 // 0", "RTE"),
        ("f", MIB, "print(4)", "WA"),
        ("v", 8000 * MIB, "print(4)", "WA"),
        ("v", 1000 * MIB, "print(3)", "AC"),
        ("v", 8000 * MIB, ABORTS_A_FORK, "AC"),
        ("v", 1000 * MIB, "b'x' * (400 << 20)", "MLE"),
    ],
)
def test_a_hard_limit_that_played_no_part_changes_nothing(cli, tmp_path, letter, value, source, verdict):
    assert judge_under(cli, tmp_path, LIMITS[letter][0], (value, value), source).json["verdict"] == verdict


@pytest.mark.parametrize(("time_s", "jobs"), [(1.41, 1), (1.21, 2)])
def test_a_hard_limit_just_above_the_time_limit_leaves_tle(monkeypatch, tmp_path, time_s, jobs):
    """judge would let these runs go on past the time limit, to see how far they miss it."""
    # A real limit would be enforced by clock ticks, which run ahead on a busy machine.
    real = resource.getrlimit
    monkeypatch.setattr(
        resource, "getrlimit", lambda kind: (2, 2) if kind == resource.RLIMIT_CPU else real(kind)
    )
    write_files(tmp_path, {**SUM, "a.py": "while True: pass"})
    assert judge.run(tmp_path / "sum", tmp_path / "a.py", jobs=jobs, time_limit_s=time_s).verdict == "TLE"


@pytest.mark.parametrize(("profile", "cpu_s"), [(Profile.SOLUTION, 9.5), (Profile.FORKING, 9)])
def test_only_a_run_with_children_is_stopped_short_of_the_hard_limit(monkeypatch, profile, cpu_s):
    monkeypatch.setattr(inherited, "raise_limits", lambda: {"t": 10})
    assert inherited.MachineCheck(Command(("a",), 9.5, 40, MIB, MIB, profile)).command.cpu_s == cpu_s


@pytest.mark.parametrize(("cpu_s", "cause"), [(7, "ulimit -Ht"), (1, "out of memory")])
def test_the_kernel_may_kill_for_cpu_time_before_it_has_been_used(monkeypatch, cpu_s, cause):
    monkeypatch.setattr(inherited, "raise_limits", lambda: {"t": 10})
    check = inherited.MachineCheck(Command(("a",), cpu_s=20, wall_s=40, memory_bytes=MIB, output_bytes=MIB))
    killed = RunResult(
        stop=None, exit_code=None, signal=9, cpu_s=cpu_s, wall_s=9, starved_s=0, memory_bytes=1
    )
    with pytest.raises(SandboxError, match=cause):
        check.require_fair(killed, b"", sent_kill=False)


def test_a_compiler_under_a_hard_limit_does_not_give_ce(cli, tmp_path):
    write_files(tmp_path, {**SUM, "a.c": 'char big[3 << 20] = {1};\nint main() { __builtin_puts("3"); }'})
    done = cli("run", "sum", "a.c", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (MIB, MIB)))
    assert done.returncode == 3 and "ulimit -Hf" in done.stdout


def test_a_compiler_that_worked_without_the_limit_is_not_trusted_under_it(cli, tmp_path):
    """It fails with words that judge does not know, as Java's does."""
    compile = (
        """/bin/sh -c '[ "$(ulimit -v)" = unlimited ] && exec "$0" -o main "$@"' {executable} {sources}"""
    )
    config = json.dumps({"languages": {"c": {"compile": compile}}})
    write_files(tmp_path, {**SUM, "config.yaml": config, "bad.c": "?", "a.c": 'main() { puts("3"); }'})
    assert cli("run", "sum", "bad.c", "--json").json["verdict"] == "CE"
    limit = partial(resource.setrlimit, resource.RLIMIT_AS, (4000 * MIB, 4000 * MIB))
    assert cli("run", "sum", "a.c", "--json", preexec_fn=limit).json["verdict"] == "JE"


@pytest.mark.parametrize("is_child", [False, True])
def test_a_kill_from_outside_is_not_the_programs_fault(each_level, is_child):
    """The kernel ends a program in just this way when the machine is out of memory."""
    stage = each_level
    script = ("/bin/sh", "-c", '"$0" sleep 20000 || exit', stage.actor)
    command = stage.command(*script, profile=Profile.FORKING) if is_child else stage.command("sleep", 20000)
    with stage.sandbox.start(command) as run:
        stage.until(stage.actors)
        stage.actors()[0].kill()
        with pytest.raises(SandboxError, match="out of memory"):
            run.wait()


def test_a_program_that_kills_itself_has_crashed(isolated):
    assert isolated.result("kill-itself").signal == signal.SIGKILL
