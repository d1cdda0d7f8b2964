"""Loads a package of 2,000 tests in each format, and counts the test files that were opened."""

import os
import sys
import tempfile
import time
import tracemalloc
from pathlib import Path
from unittest.mock import patch

from judge.config import Config, load_config
from judge.model import MIB
from judge.packages import load_problem

TESTS = 2000
REPEATS = 5

POLYGON_XML = f"""<problem><judging><testset name="tests">
<time-limit>1000</time-limit><memory-limit>268435456</memory-limit><test-count>{TESTS}</test-count>
<input-path-pattern>tests/%02d.in</input-path-pattern><answer-path-pattern>tests/%02d.ans</answer-path-pattern>
<tests>{'<test method="manual" points="1"/>' * TESTS}</tests></testset></judging>
<assets><checker><source path="check.py" type="python.3"/></checker></assets></problem>"""

TPS = {
    "problem.json": '{"type": "Batch", "has_grader": false, "has_checker": false, "time_limit": 1}',
    "subtasks.json": '{"subtasks": {"all": {"score": 100}}}',
}

NUMBERS = range(1, TESTS + 1)
DMOJ_YAML = "test_cases:\n" + "".join(f"- {{in: {n}.in, out: {n}.ans, points: 1}}\n" for n in NUMBERS)
UOJ_CONF = f"n_tests {TESTS}\ninput_suf in\noutput_suf ans\nuse_builtin_checker wcmp"
FPS_TEST = "<test_input>{0}</test_input><test_output>{0}</test_output>"
LARGE_FPS_MIB, MAX_FPS_MEMORY_MIB = 200, 16

# Each format's own files, and the pattern of its tests' names, or those of their inputs and answers.
FORMATS = {
    "native": ({"problem.yaml": "tests: [cases/*.in]"}, "cases/{:02}"),
    "icpc": ({"problem.yaml": "problem_format_version: 2025-09\ntype: scoring"}, "data/secret/{:02}"),
    "polygon": ({"problem.xml": POLYGON_XML, "check.py": ""}, "tests/{:02}"),
    "library-checker": (
        {
            "info.toml": f'timelimit = 1.0\n[[tests]]\nname = "case.in"\nnumber = {TESTS}',
            "gen/case_00.in": "",
            "checker.cpp": "",
            "sol/correct.cpp": "",
        },
        "gen/case_{:02}",
    ),
    "CMS": (
        {
            "task.yaml": "",
            "gen/GEN": "#ST: 100\n" + "1\n" * TESTS,
            "input/input0.txt": "",
            "output/output0.txt": "",
        },
        "input/input{}.txt output/output{}.txt",
    ),
    "TPS": (TPS | {"gen/data": "@subtask all\n" + "gen 1\n" * TESTS}, "tests/0-{:02}.in tests/0-{:02}.out"),
    "DMOJ": ({"init.yml": DMOJ_YAML}, "{}"),
    "Hydro": ({"testdata/config.yaml": "time: 1s"}, "testdata/{}"),
    "UOJ": ({"problem.conf": UOJ_CONF}, "input{}.in output{}.ans"),
    "FPS": ({"a.xml": f"<fps><item>{FPS_TEST.format(1) * TESTS}</item></fps>"}, "unused unused"),
}


def write_package(folder: Path, files: dict[str, str], pattern: str) -> None:
    patterns = pattern.split() if " " in pattern else (f"{pattern}.in", f"{pattern}.ans")
    tests = {each.format(index): "1\n" for index in range(1, TESTS + 1) for each in patterns}
    for name, text in (files | tests).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def large_fps_peak_mib(config: Config) -> float:
    """The most memory that Python holds while it loads one problem of a large FPS file."""
    with tempfile.TemporaryDirectory() as folder, patch.dict(os.environ, JUDGE_HOME=folder):
        path = Path(folder, "large.xml")
        item = f"<item>{FPS_TEST.format('1 ' * (5 * MIB))}</item>"  # 20 MiB
        with path.open("w") as file:
            file.writelines(["<fps>", *[item] * (LARGE_FPS_MIB // 20), "</fps>"])
        tracemalloc.start()
        load_problem(f"{path}#2", config)
        return tracemalloc.get_traced_memory()[1] / MIB


def main() -> int:
    config = load_config()
    opened: list[str] = []
    sys.addaudithook(lambda event, args: opened.append(str(args[0])) if event == "open" else None)
    print(f"{'format':16} {'tests':>6} {'CPU ms':>7} {'test files opened':>18}  target")
    missed = False
    for name, (files, pattern) in FORMATS.items():
        with tempfile.TemporaryDirectory() as folder:
            write_package(Path(folder), files, pattern)
            opened.clear()
            times_s = []
            for _ in range(REPEATS):
                start_s = time.process_time()
                problem = load_problem(folder, config)
                times_s.append(time.process_time() - start_s)
            read = len({path for path in opened if path.endswith((".in", ".ans", ".out", ".txt"))})
            print(f"{problem.format:16} {len(problem.tests()):6} {min(times_s) * 1000:7.0f} {read:18}  0")
            missed |= read > 0 or problem.format != name
    peak_mib = large_fps_peak_mib(config)
    print(f"an FPS file of {LARGE_FPS_MIB} MiB: {peak_mib:.1f} MiB of memory; target {MAX_FPS_MEMORY_MIB}")
    return int(missed or peak_mib > MAX_FPS_MEMORY_MIB)


if __name__ == "__main__":
    sys.exit(main())
