"""A manager and the solution's processes talk over real named pipes, and each failure is blamed rightly."""

from fractions import Fraction
from pathlib import Path
from textwrap import dedent

import pytest
from msgspec.structs import replace

from judge.grading import Judge
from judge.model import Communication, Convention, Group, Limits, Problem, Program, Tool
from judge.model import TestCase as Case
from judge.sandbox import Level

# Passes a number through each process in turn, and expects each to add 1.
MANAGER = """
    import os, stat, sys
    n = first = int(input())
    assert open("input.txt").read() == f"{n}\\n"
    assert all(stat.S_ISFIFO(os.stat(name).st_mode) for name in sys.argv[1:])
    for source, sink in zip(sys.argv[1::2], sys.argv[2::2]):
        sink, source = open(sink, "w"), open(source)
        print(n, file=sink, flush=True)
        n = int(source.readline())
    print(1.0 if n == first + len(sys.argv) // 2 else 0.0)
"""
OPENS = "import sys\nsys.stdin, sys.stdout = open(sys.argv[1]), open(sys.argv[2], 'w')\n"
RIGHT = "print(int(input()) + 1, flush=True)\n"
CONNECTS = "import sys\nsink, source = open(sys.argv[2], 'w'), open(sys.argv[1])\n"
REJECTS = CONNECTS + "source.readline(); print(0)"
REOPENS = """
    import sys
    first = open(sys.argv[1]).read()
    open(sys.argv[2], "w").write("got it")
    print(int([first, open(sys.argv[1]).read()] == ["a", "b"]))
"""
SENDS_TWICE = """import sys, time
open(sys.argv[2], "w").write("a")
open(sys.argv[1]).read()
time.sleep(0.05)  # leaves the manager waiting in open
open(sys.argv[2], "w").write("b")
"""
SENDS_MUCH = OPENS + "for _ in range(120): print('x' * 10**5)"
FLOODS = OPENS + "while True: print('x' * 10**5)"
HOARDS = CONNECTS + "held = list(source)"
BLAME = {
    "a crash takes the manager down too": (MANAGER, OPENS + "input(); raise SystemExit(1)", "RTE"),
    "a crash after the answer": (MANAGER, OPENS + RIGHT + "raise SystemExit(1)", "RTE"),
    "each waits for the other": (MANAGER, OPENS + "input(); input()", "TLE"),
    "never opens the pipes": (MANAGER, "while True: pass", "TLE"),
    "out of memory": (MANAGER, OPENS + "input(); held = b'x' * (300 << 20)", "MLE"),
    "the manager's crash takes the solution down too": (CONNECTS + "raise ValueError", OPENS + RIGHT, "JE"),
    "the manager crashes while the solution spins": ("raise ValueError", "while True: pass", "JE"),
    "no score": (CONNECTS + "print('fine')", OPENS, "JE"),
    "a score above 1": (CONNECTS + "print(1.5)", OPENS, "JE"),
    "crashes after the rejection": (REJECTS, OPENS + "print(1, flush=True); input()", "WA"),
    "floods after the rejection": (REJECTS, OPENS + "while True: print('x' * 99)", "WA"),
    "rejected only for crashing": (REJECTS, OPENS + "raise SystemExit(1)", "RTE"),
    "ends without a word": (REJECTS, "pass", "WA"),
    "the manager spins after the crash": (CONNECTS + "while True: source.readline()", OPENS + "1 / 0", "RTE"),
    "floods a manager that keeps it all": (HOARDS, FLOODS, "OLE"),
    "floods the manager, and then ends": (HOARDS, OPENS + "for _ in range(900): print('x' * 10**5)", "OLE"),
    "the manager runs out of memory by itself": (CONNECTS + "b'x' * (99 << 20)", SENDS_MUCH, "JE"),
    "it does so during a flood": (CONNECTS + "source.read(9 << 20); b'x' * (99 << 20)", FLOODS, "JE"),
    "the manager cannot hold a long answer": (CONNECTS + "[each * 50 for each in source]", SENDS_MUCH, "JE"),
    "the manager rules, and logs an error": (
        CONNECTS + "source.readline(); print(1); print('MemoryError', file=sys.stderr)",
        SENDS_MUCH,
        "AC",
    ),
    "the manager hoards while they take turns": (
        CONNECTS
        + "held = []\nwhile True: print(1, file=sink, flush=True); held += source.readline() * 99999",
        OPENS + "while True: " + RIGHT,
        "JE",
    ),
    "much is left unread": (CONNECTS + "sink.write('x' * 10**6); print(1)", OPENS, "AC"),
    "the manager crashes on a pipe that was closed on purpose": (
        "import sys, time\nsink = open(sys.argv[2], 'w'); time.sleep(0.2); int(open(sys.argv[1]).read())",
        OPENS + "sys.stdout.close(); input()",
        "JE",
    ),
    "the manager writes and closes before the solution opens": (
        "import sys\nopen(sys.argv[2], 'w').write('7')\nprint(int(open(sys.argv[1]).read() == '8\\n'))",
        "import time\ntime.sleep(0.2)\n" + OPENS + "print(int(sys.stdin.read()) + 1)",
        "AC",
    ),
}


def judged(engine, manager, source, processes=1, uses_streams=False, time_s=3):
    program = Program("manager.py", {"manager.py": dedent(manager).encode()})
    tool = Tool(program, Convention.CMS, communication=Communication(processes, uses_streams))
    root = Group("", (Case("1", b"5\n", b"", points=Fraction(100)),), Fraction(100))
    problem = Problem("p", Path("/absent"), "CMS", root, limits=Limits(time_s), interactor=tool)
    return engine.run(problem, Program("a.py", {"a.py": source.encode()}))


@pytest.mark.slow
@pytest.mark.parametrize("level", Level)
def test_several_processes_talk_to_the_manager_at_every_level(level):
    by_index = "import sys\nprint(int(input()) + [2, 0, 1][int(sys.argv[-1])], flush=True)"
    with Judge(sandbox=level) as engine:
        assert judged(engine, MANAGER, OPENS + by_index, 3).verdict == "AC"
        assert judged(engine, MANAGER, by_index, 3, uses_streams=True).verdict == "AC"
        assert judged(engine, MANAGER, OPENS + "input(); print(0)", 2).verdict == "WA"
        assert judged(engine, REOPENS, SENDS_TWICE).verdict == "AC"
        assert judged(engine, MANAGER, "raise SystemExit(3)", 2).verdict == "RTE"
        assert judged(engine, "raise SystemExit(3)", OPENS + RIGHT).verdict == "JE"


def test_an_old_task_uses_both_pipes_backwards(engine):
    manager = MANAGER.replace("source, sink in", "sink, source in")
    source = "import sys\nsys.stdin, sys.stdout = open(sys.argv[2]), open(sys.argv[1], 'w')\n" + RIGHT
    assert judged(engine, manager, source).verdict == "AC"


@pytest.fixture(scope="module")
def frugal_engine(engine):
    limits = replace(engine.config.checker_limits, memory_mib=64)
    with Judge(replace(engine.config, checker_limits=limits)) as frugal:
        yield frugal


@pytest.mark.parametrize("case", BLAME)
def test_blame(frugal_engine, case):
    manager, source, verdict = BLAME[case]
    result = judged(frugal_engine, manager, source, time_s=0.5)
    assert result.verdict == verdict, result.cause
    assert verdict != "JE" or "the manager manager.py" in result.cause


def test_the_times_of_the_processes_add_up(engine):
    source = "import time\nwhile time.process_time() < 0.3: pass\n" + RIGHT
    assert judged(engine, MANAGER, source, 1, uses_streams=True, time_s=0.8).verdict == "AC"
    assert judged(engine, MANAGER, source, 3, uses_streams=True, time_s=0.8).verdict == "TLE"


def test_a_share_is_partial_credit(engine):
    result = judged(engine, "import sys\nprint(0.25)\nprint('translate:partial', file=sys.stderr)", "")
    assert (result.verdict, result.score, result.cause) == ("WA", 25, "Output is partially correct")


@pytest.mark.slow
@pytest.mark.parametrize("level", [Level.FULL, Level.LANDLOCK])
def test_a_process_cannot_open_the_pipes_of_another(level):
    source = """
import os, sys
mine = os.readlink(os.readlink(sys.argv[1]))
try:
    os.open(os.path.dirname(mine) + f"/to{1 - int(sys.argv[3])}", os.O_RDONLY | os.O_NONBLOCK)
except OSError:
    exec(%r)
"""
    with Judge(sandbox=level) as engine:
        assert judged(engine, MANAGER, source % (OPENS + RIGHT), 2).verdict == "AC"
