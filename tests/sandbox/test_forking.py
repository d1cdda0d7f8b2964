"""A Python run that is forked from a started interpreter must not differ from one that starts cold."""

import re
import signal
import textwrap
from pathlib import Path

import psutil
import pytest
from msgspec.structs import replace

from judge import checking, model
from judge.checking.toolbox import Call
from judge.execution import executor_for
from judge.execution.forking import needs_cold_run
from judge.languages.warm_start import allowing_fork
from judge.model import MIB, Limits, Program, RunResult, Stop
from judge.packages import load_problem
from judge.sandbox import Level
from judge.testdata.generate import generate_input
from tests.conftest import ROOT, write_files
from tests.sandbox.awkward import AWKWARD, FORKING, INPUT

LIMITS = Limits(time_s=20, memory_mib=256, output_mib=8)


# An ordinary user may be unable to reach the tests' own interpreter. This one is also built differently.
SYSTEM_PYTHON = "/usr/bin/python3"
ENDLESS = "random_search"  # the bundled solution that cannot finish even its first test
# Whether these writers are flushed depends on the moments at which garbage is collected.
LEFT_TO_THE_COLLECTOR = [
    "import re\nout = open(1, 'w')\ndef solve():\n    out.write('never flushed')\nsolve()",
    "kept = [open(1, 'w')]\nkept.append(kept)\nkept[0].write('1')",
    "import gc\nkept = [open(1, 'wb', closefd=False)]\nkept.append(kept)\ndel kept\ngc.collect()",
    "import io, sys\nkept = [io.TextIOWrapper(sys.stdout.buffer)]\nkept.append(kept)",
    "import pathlib\ndef main(out):\n    def again(): again, out\nmain(pathlib.Path('a').open('w+b'))",
]


@pytest.fixture
def build(engine):
    def build_one(source, **others):
        name = "main.py"
        files = {name: source} | {f"{module}.py": text for module, text in others.items()}
        files = {each: textwrap.dedent(text).encode() + b"\n" for each, text in files.items()}
        return engine.toolbox.builder.build(Program(name, files, {}, "python", name)).as_carried()

    return build_one


@pytest.fixture(params=["full", "landlock", "full/user", "landlock/user"])
def as_each_user(request, open_stage):
    return open_stage(request.param)


def command_for(stage, executable, limits=LIMITS, *, forks=False):
    if stage.circumstance:
        executable = replace(
            executable,
            toolchain=replace(executable.toolchain, executable=SYSTEM_PYTHON, readable=()),
        )
    return allowing_fork(executable.command(limits, ("an argument", "é"), forks=forks), executable)


def outcome(stage, executable, *, forked, stdin=INPUT, limits=LIMITS, forks=False):
    """All that a verdict can depend on, and then the memory."""
    command = command_for(stage, executable, limits, forks=forks)
    with stage.sandbox.run(command if forked else replace(command, preloads=None), stdin=stdin) as run:
        assert run.was_forked == (forked and stage.sandbox.level is not Level.NONE)
        texts = [re.sub(rb"judge-run-\w+", b"", each) for each in (run.stdout.read(), run.stderr)]
        return (*texts, run.result.stop, run.result.exit_code, run.result.signal), run.result.memory_bytes


def assert_same(stage, executable, label="", **options):
    cold, cold_bytes = outcome(stage, executable, forked=False, **options)
    forked, forked_bytes = outcome(stage, executable, forked=True, **options)
    assert forked == cold, label
    assert cold[2] is Stop.CPU or abs(forked_bytes - cold_bytes) <= 2 * MIB, label
    return cold


def test_awkward_programs_end_alike(build, as_each_user):
    for name, source in AWKWARD.items():
        assert_same(as_each_user, build(source), name)


@pytest.fixture(scope="module")  # made before a stage replaces the launcher
def first_inputs(engine):
    inputs = {}
    for folder in filter(Path.is_dir, (ROOT / "problems").iterdir()):
        first = next(load_problem(folder, engine.config).root.tests()).input
        inputs[folder.name] = (
            generate_input(engine.toolbox, first) if isinstance(first, model.Generated) else first
        )
    return inputs


def test_bundled_solutions_end_alike(build, first_inputs, as_each_user):
    paths = sorted((ROOT / "reference").glob("*/*/*.py"))
    assert len(paths) > 20
    for path in paths:
        stdin = first_inputs[path.parts[-3]]
        limits = replace(LIMITS, time_s=0.1) if path.stem == ENDLESS else LIMITS
        ending = assert_same(as_each_user, build(path.read_text()), path, stdin=stdin, limits=limits)
        assert ending[2] is (Stop.CPU if path.stem == ENDLESS else None), path


def test_it_is_confined_alike_in_every_circumstance(build, isolated):
    output, *_, exit_code, _ = assert_same(isolated, build(AWKWARD["surroundings"] + AWKWARD["denied"]))
    assert exit_code == 0 and b"Operation not permitted" in output


def test_level_none_starts_cold(build, open_stage):
    assert outcome(open_stage("none"), build("print(input())"), forked=True)[0][0] == b"3 4\r\n"


@pytest.mark.parametrize("name", ["full", "full/no-landlock", "full/sanitized", "landlock/user"])
def test_programs_that_may_start_processes_end_alike(name, build, open_stage):
    for label, source in (FORKING | {"surroundings": AWKWARD["surroundings"]}).items():
        stage = open_stage(name)  # at level full, a run that starts a process takes the parents with it
        cold, forked = (outcome(stage, build(source), forked=each, forks=True)[0] for each in (False, True))
        assert forked == cold and cold[3] == 0, label


def test_a_forked_run_leaves_no_process_behind(build, each_isolating_level):
    stage = each_isolating_level
    executable = build(f"""
        import contextlib, os
        ready, writer = os.pipe()
        if not os.fork():
            with contextlib.suppress(OSError):
                os.setsid()
            os.execv("{stage.actor}", ["{stage.actor}", "sleep", "20000"])
        os.close(writer)
        os.read(ready, 1)
    """)
    command = replace(
        command_for(stage, executable, forks=True),
        readable=(*executable.toolchain.readable, stage.actor.parent),
    )
    with stage.sandbox.run(command) as run:
        assert run.was_forked and run.result.succeeded and not run.stderr and not stage.actors()


def test_a_packages_script_is_forked_and_starts_in_its_folder(engine):
    source = b"import os, sys\nprint(os.listdir(), sys.argv[1:], input())\nexit(42)\n"
    tool = model.Tool(Program("check.py", {"check.py": source}), model.Convention.ICPC)
    call = Call(["a"], b"line", {"inner/given": b""}, start_in="inner")
    for _ in range(4):
        with engine.toolbox.run(tool, "checker", LIMITS, call) as run:
            assert run.was_forked and run.result.exit_code == 42
            assert run.stdout.read() == b"['given'] ['a'] line\n"


def test_a_packages_script_that_leaves_a_writer_to_the_collector_is_run_cold(engine):
    tool = model.Tool(Program("gen.py", {"gen.py": LEFT_TO_THE_COLLECTOR[0].encode()}), model.Convention.ICPC)
    with engine.toolbox.run(tool, "generator", LIMITS, Call()) as run:
        assert run.result.succeeded and not run.was_forked


def test_a_sibling_takes_the_place_of_a_standard_module(build, each_isolating_level):
    executable = build("import random, sys\nprint(random.__name__, sys.path)", bisect="raise SystemExit(5)")
    assert assert_same(each_isolating_level, executable)[3] == 5


def test_nothing_passes_from_one_run_to_the_next(build, each_isolating_level):
    executable = build("""
        import math, os, random
        print(hasattr(math, "seen"), os.listdir(), random.getrandbits(64))
        math.seen = open("left", "w")
    """)
    outputs = {outcome(each_isolating_level, executable, forked=True)[0][0] for _ in range(6)}
    assert len(outputs) == 6
    assert all(each.startswith(b"False ['.program'] ") for each in outputs)


def parents():
    own = psutil.Process().children(recursive=True)
    found = (each for each in psutil.process_iter(["cmdline"]) if each in own)
    return [each for each in found if (each.info["cmdline"] or [])[1:] == ["-B", "/dev/null"]]


@pytest.mark.parametrize("name", ["full", "full/no-landlock", "landlock", "landlock/first-version"])
@pytest.mark.parametrize("forks", [False, True])
def test_a_run_cannot_reach_its_parent(name, forks, build, open_stage):
    executable = build("""
        import os
        for pid in map(int, input().split()):
            for attempt in lambda: os.kill(pid, 0), lambda: open(f"/proc/{pid}/mem"):
                try:
                    print(pid == os.getpid() or (attempt(), "reached"))
                except OSError:
                    print("denied")
    """)
    others = parents()
    stage = open_stage(name)
    for _ in range(4):
        outcome(stage, executable, forked=True, stdin=b"\n", forks=forks)
    own = [each for each in parents() if each not in others]
    statuses = [Path(f"/proc/{each.pid}/status").read_text() for each in own]
    pids = [re.search(r"NSpid:.*?(\d+)\n", each)[1] for each in statuses]
    output = outcome(stage, executable, forked=True, stdin=" ".join(pids).encode(), forks=forks)[0][0]
    assert pids and output.split() == [b"denied"] * 2 * len(pids)


def test_a_run_starts_cold_if_its_parent_was_killed(build, each_isolating_level):
    executable, others = build("print(1)"), parents()
    outcome(each_isolating_level, executable, forked=True)
    for parent in set(parents()) - set(others):
        parent.send_signal(signal.SIGKILL)
    for _ in range(3):
        with each_isolating_level.sandbox.run(replace(executable.command(LIMITS), preloads=())) as run:
            assert run.result.succeeded and run.stdout.read() == b"1\n"


def test_another_program_than_python_starts_cold(each_isolating_level):
    assert each_isolating_level.output("/bin/echo", "-B", "main.py", preloads=()) == "-B main.py\n"


@pytest.mark.parametrize(
    ("source", "limits", "stop"),
    [
        ("while True: pass", {"time_s": 0.1}, Stop.CPU),
        ("kept = b'x' * (60 << 20)", {"memory_mib": 32}, Stop.MEMORY),
        ("kept = b'x' * (1 << 46)", {}, Stop.MEMORY),
        ("print('x' * (2 << 20))", {"output_mib": 1}, Stop.OUTPUT),
    ],
)
def test_limits_hold(source, limits, stop, build, each_isolating_level):
    ended, _ = outcome(each_isolating_level, build(source), forked=True, limits=replace(LIMITS, **limits))
    assert ended[2] is stop


@pytest.mark.parametrize(
    ("source", "modules"),
    [
        (
            "'''Text.\nimport json\n'''\n# import re\nimport sys, math as m\nfrom heapq import *\nx = 1",
            ("heapq", "math"),
        ),
        ("import re; import numpy, threading\r\nimport json  # why\r\nx = 1", ("json", "re")),
        ("\ufeffimport sys;input = sys.stdin.readline\nsys.setrecursionlimit(10**6)\nimport re\n1", ("re",)),
        ("import sys\nsys.setrecursionlimit(10)\nimport re\n1", ()),
        ("if 0:\n    import re\nimport json", ()),
        ("text = '''\nimport re\n'''", ()),
    ],
)
def test_only_leading_imports_are_preloaded(source, modules, build):
    executable = build(source)
    assert allowing_fork(executable.command(LIMITS), executable).preloads == modules


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({}, False),
        ({"exit_code": 1}, False),
        ({"cpu_s": 17}, True),
        ({"cpu_s": 21, "stop": Stop.CPU}, True),
        ({"cpu_s": 30, "stop": Stop.CPU}, False),
        ({"stop": Stop.WALL}, True),
        ({"signal": 25, "stop": Stop.OUTPUT}, False),
        ({"cpu_s": 21, "stop": Stop.OUTPUT}, True),  # a cold run would have been stopped for time first
        ({"memory_bytes": 254 * MIB}, True),
        ({"signal": 11}, True),
        ({"signal": 9, "stop": Stop.CANCELLED}, False),
    ],
)
def test_which_endings_are_doubtful(changes, expected):
    plain = {
        "stop": None,
        "exit_code": 0,
        "signal": None,
        "cpu_s": 1,
        "wall_s": 1,
        "starved_s": 0,
        "memory_bytes": MIB,
    }
    assert needs_cold_run(RunResult(**plain | changes), LIMITS) is expected


@pytest.mark.parametrize(
    ("source", "language", "forked"),
    [
        ("print(1)", {}, [True]),
        ("kept = b'x' * (64 << 20)", {}, [True, False]),
        ("while True: pass", {}, [True]),
        ("def main():\n    with open('a', 'w') as out: print(lambda: (out, main))\nmain()", {}, [True]),
        ("def main():\n    print(1, file=open('a', 'w'))\nmain()", {}, [True]),
        ("kept = [open(0)]\nkept.append(kept)", {}, [True]),
        ("import sys, typing\nsay = sys.stdout.write\ndef main(): say('1')\nexit()", {}, [True]),
        *((source, {}, [True, False]) for source in LEFT_TO_THE_COLLECTOR),
        ("print(1)", {"forks": True}, [False]),
        ("print(1)", {"warm_start": False}, [False]),
        ("print(1)", {"env": {"PYTHONHASHSEED": "random"}}, [False]),
        ("print(1)", {"run": "{executable} -B -O {build}/{entry}"}, [False]),
    ],
)
def test_which_runs_an_executor_makes(source, language, forked, engine, build, tmp_path):
    problem = load_problem(write_files(tmp_path, {"1.in": "1\n", "1.ans": "1\n"}), engine.config)
    executable, runs = build(source), []
    executable = replace(executable, language=replace(executable.language, **language))
    test, data, limits = model.TestCase("1", b""), checking.TestData(b"", b""), replace(LIMITS, memory_mib=64)
    limits = replace(limits, time_s=0.1) if "while" in source else limits
    with executor_for(engine.toolbox, problem, executable).run(
        test, data, limits, on_start=runs.append
    ) as made:
        assert made.result is runs[-1].result
    assert [each.was_forked for each in runs] == forked
