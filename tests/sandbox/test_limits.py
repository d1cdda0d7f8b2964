import os
import signal
import subprocess

import pytest

from judge.model import MIB, Stop
from judge.sandbox import Level, Profile

FORKING = {"profile": Profile.FORKING}

# The actor's part, what differs from the default limits (64 MiB, 2 MiB of output), and the stop.
EVERYWHERE = [
    ("burn 5000", {"cpu_s": 0.02}, Stop.CPU),
    ("burn-in-threads 10", {"cpu_s": 0.03}, Stop.CPU),
    ("burn-in-children 10", {"cpu_s": 0.03, **FORKING}, Stop.CPU),
    ("sleep 600000", {"wall_s": 0.03}, Stop.WALL),
    ("sleep 60", {"cpu_s": 0.04}, None),
    ("fill 400", {"memory_mib": 24}, Stop.MEMORY),
    ("fill 16", {"memory_mib": 24}, None),
    ("fill-files 30", {"memory_mib": 24}, Stop.MEMORY),
    ("fill-in-children 8", {"memory_mib": 24, **FORKING}, Stop.MEMORY),
    ("reserve 1000", {}, None),
    ("recurse 12", {}, None),
    ("recurse 400", {"memory_mib": 24}, Stop.MEMORY),
    ("recurse-in-thread 12", {}, None),
    ("recurse-in-thread 12 1024", {}, None),
    ("threads 8 30", {"threads": 8}, None),
    ("threads 100 20000", {"threads": 8}, Stop.THREADS),
    ("orphans 30 20000", {"threads": 8, "memory_mib": 256, **FORKING}, Stop.THREADS),
    ("daemons 30", {"threads": 8, "memory_mib": 256, **FORKING}, Stop.THREADS),
    ("print 1000", {"output_bytes": 1000}, None),
    ("print 1001", {"output_bytes": 1000}, Stop.OUTPUT),
    ("flood 100", {}, Stop.OUTPUT),
    ("flood-deaf 100", {}, Stop.OUTPUT),
    ("flood-file 100", {}, Stop.OUTPUT),
    ("exit 0", {"cpu_s": float("inf"), "wall_s": 1e6, "memory_mib": 1 << 30}, None),
]
ISOLATED = [
    ("reserve 100000000", {}, Stop.MEMORY),
    ("fill-without-main 100", {"memory_mib": 24}, Stop.MEMORY),
    ("fill-nameless-files 30", {"memory_mib": 24}, Stop.MEMORY),
    ("fill-shared 100", {"memory_mib": 24}, Stop.MEMORY),
    ("fill-shared 4", {}, None),
    ("fill-then-fork 12", {"memory_mib": 32, **FORKING}, None),
]


def test_each_limit_stops_the_run_that_passes_it_and_no_other(anywhere):
    for part, limits, stop in EVERYWHERE + ([] if anywhere.sandbox.level is Level.NONE else ISOLATED):
        result = anywhere.result(*part.split(), **limits)
        assert (result.stop, result.succeeded) == (stop, stop is None), (part, result)


def test_exit_codes_and_signals_are_reported_as_they_are(briefly):
    endings = [briefly.result(*part) for part in (("exit", 7), ("abort",), ("reserve-and-abort", 1000))]
    assert [(ending.stop, ending.exit_code, ending.signal) for ending in endings] == [
        (None, 7, None),
        (None, None, signal.SIGABRT),
        (None, None, signal.SIGABRT),
    ]


def test_figures_are_the_runs_own(each_isolating_level):
    stage = each_isolating_level
    ballast = b"x" * (100 * MIB)
    for _ in range(2):  # the second time, by keepers that have seen a larger run
        assert 40 * MIB < stage.result("fill", 40).memory_bytes < 43 * MIB
        assert 0.05 <= stage.result("burn", 50).cpu_s < 0.09
        for small in [stage.result("exit", 0) for _ in range(3)]:
            assert small.memory_bytes < 3 * MIB
            assert small.cpu_s < 0.04
    del ballast


def test_a_run_that_ends_between_samples_is_still_judged(each_level):
    assert each_level.result("burn", 2, cpu_s=0.001).stop is Stop.CPU
    assert each_level.result("fill", 3, memory_mib=2).stop is Stop.MEMORY


def test_waiting_for_a_core_is_told_apart_from_sleeping(each_isolating_level):
    stage = each_isolating_level
    core = min(os.sched_getaffinity(0))
    crowded = stage.result("/usr/bin/taskset", "-c", core, stage.actor, "burn-in-threads", 80)
    asleep = stage.result("sleep", 200)
    assert crowded.starved_s > 0.05
    assert asleep.wall_s - asleep.starved_s > 0.15


def test_inputs_and_given_files_are_not_the_runs_memory(isolated, folder):
    large = folder / "large"
    large.write_bytes(b"\1" * (24 * MIB))
    for mode in (0o644, 0o600):
        large.chmod(mode)
        assert isolated.result("stream", stdin=large, memory_mib=16).succeeded
        assert isolated.output("map-stdin", stdin=large, memory_mib=16) == f"{24 * MIB} {24 * 256}"
    assert isolated.result("sleep", 30, files={"large": large}, memory_mib=16).succeeded


@pytest.mark.parametrize(("place", "stop"), [("&2", Stop.OUTPUT), ("file", Stop.OUTPUT), ("/dev/null", None)])
def test_a_total_output_limit_adds_standard_error_and_files(each_level, place, stop):
    script = f"printf %6000s; printf %6000s >{place}"
    limits = {"output_bytes": 10_000, "files": {"given": bytes(9000)}}
    assert each_level.result("/bin/sh", "-c", script, output_is_total=True, **limits).stop is stop
    assert each_level.result("/bin/sh", "-c", script, **limits).stop is None


def test_captured_output_is_capped(each_level):
    with each_level.run("flood", 100, output_bytes=1000) as run:
        assert run.stdout.read() == b"x" * 1000


def test_a_flood_on_stderr_keeps_its_start_and_end(briefly):
    with briefly.run("flood-stderr", 3) as run:
        assert run.result.succeeded
        left_out = 3 * MIB + len("firstlast") - 65536
        assert (
            run.stderr
            == b"first" + b"x" * 32763 + b"\n[%d bytes left out]\n" % left_out + b"x" * 32764 + b"last"
        )


@pytest.mark.parametrize("size", ["400L << 20", "1L << 42"])
def test_a_huge_static_array_is_over_the_memory_limit(each_isolating_level, folder, size):
    source = f"char a[{size}]; int main() {{ for (long i = 0; i < 400L << 20; i += 4096) a[i] = 1; }}"
    subprocess.run(["cc", "-xc", "-", "-o", folder / "array"], input=source.encode(), check=True)
    assert each_isolating_level.result(folder / "array", readable=[folder]).stop is Stop.MEMORY
