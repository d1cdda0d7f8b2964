"""An interactor that goes over its own limits: the solution is at fault only if it flooded it."""

import pytest
from msgspec.structs import replace

from judge.grading import Judge
from judge.model import Limits

HEAD = "import os, sys, time\n"
SLOW_STEP = "end = time.process_time() + 0.001\n    while time.process_time() < end: pass"
FLOOD = "while True: print(1)"
LONG_QUERY = "print('1 ' * 2000)"
TAKES_TURNS = "while True: print(1); input()"


@pytest.fixture(scope="module")
def engine(engine):
    with Judge(replace(engine.config, checker_limits=Limits(0.4, 64, 1)), jobs=1) as judge:
        yield judge


def verdict(grade, convention, interactor, solution):
    if convention == "python":
        interactor = "def interact(input, solution, answer):\n " + interactor.replace("\n", "\n ")
        interactor = interactor.replace("input()", "solution.word()").replace("print(", "solution.send(")
    problem = {
        "problem.yaml": f"time_limit: 0.2\ninteractor: {{path: i.py, convention: {convention}}}",
        "i.py": HEAD + interactor.replace("print(0)", "print(0, flush=True)"),
        "1.in": "",
    }
    return grade(problem, {"a.py": solution}).verdict


@pytest.mark.parametrize(
    ("convention", "interactor", "solution"),
    [
        ("python", f"while input():\n    {SLOW_STEP}\n    print(0)", FLOOD),
        ("icpc", f"while input():\n    {SLOW_STEP}\n    print(0)", "print('1\\n' * 5000)"),
        ("icpc", f"print(0)\nwhile input():\n    {SLOW_STEP}\n    print(0)", f"input()\n{FLOOD}"),
        ("testlib", "while input(): time.sleep(0.01)", FLOOD),
        ("python", "kept = []\nwhile len(kept) < 300: kept.append(input() * 2**20)", FLOOD),
        ("icpc", "kept = [input() * 2**20 for _ in range(300)]", "print('1\\n' * 10**7)"),
        ("testlib", "log = open('output', 'w')\nwhile True: log.write(input() * 999)", FLOOD),
        ("python", "log = open('log', 'w')\nwhile True: log.write(input() * 999)", FLOOD),
    ],
    ids=[
        "time",
        "time, finite",
        "after reading",
        "wall time",
        "memory",
        "memory, finite",
        "output",
        "output, kit",
    ],
)
def test_a_solution_that_floods_the_interactor_is_at_fault(grade, convention, interactor, solution):
    assert verdict(grade, convention, interactor, solution) == "OLE"


@pytest.mark.parametrize(
    ("convention", "interactor", "solution"),
    [
        ("python", "input()\nwhile True: pass", TAKES_TURNS),
        ("icpc", "while True: print(0)", TAKES_TURNS),
        ("icpc", "while True: os.write(1, b'0\\n' * 999)", f"while True: {LONG_QUERY}; input()"),
        ("icpc", f"while True:\n    {SLOW_STEP}\n    print(0)", f"for _ in range(9): {LONG_QUERY}; input()"),
        ("testlib", "kept = ['x' * 2**20 + str(n) for n in range(300)]", TAKES_TURNS),
        ("icpc", "while True: pass", "print(*range(10**5))"),
        ("icpc", "raise ValueError", FLOOD),
        ("icpc", "b'x' * (300 << 20)", "for _ in range(120): print('x' * 10**5)"),
    ],
    ids=[
        "hangs",
        "prints for ever",
        "prints fast",
        "prints slowly",
        "leaks",
        "hangs before a long answer",
        "crashes",
        "runs out of memory before a very long answer",
    ],
)
def test_an_interactor_that_fails_by_itself_is_a_judge_error(grade, convention, interactor, solution):
    assert verdict(grade, convention, interactor, solution) == "JE"
