"""Times `judge grade` on 150 small Python submissions against running them bare on the same cores.

With the argument `scale`, it compares a Canvas class of 1,000 students with one of 100 instead.
"""

import json
import os
import resource
import shutil
import subprocess
import sys
import tempfile
import time
import zipfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median

from judge.config import load_config
from judge.grading import Judge
from judge.grading.slots import default_jobs

STUDENTS = 30
PROBLEMS = 5
TESTS = 3
ROUNDS = 3
TARGET_RATIO = 1.5
CLASS_SIZES = (100, 1000)
TARGET_SCALING = 11


def write_problems(folder: Path) -> None:
    for problem in range(PROBLEMS):
        package = folder / "problems" / f"add{problem}"
        package.mkdir(parents=True)
        for test in range(TESTS):
            (package / f"{test}.in").write_text(f"{test} {problem}\n")
            (package / f"{test}.ans").write_text(f"{test + problem}\n")


def write_submissions(folder: Path, round: int) -> None:
    """Each is new, so that no cache has seen it."""
    for student in range(STUDENTS):
        own = folder / "class" / f"student{student}"
        own.mkdir(parents=True, exist_ok=True)
        for problem in range(PROBLEMS):
            source = f"# {round} {student} {problem}\na, b = map(int, input().split())\nprint(a + b)\n"
            (own / f"add{problem}.py").write_text(source)


def run_bare(folder: Path, python: str) -> None:
    def run(source: Path) -> None:
        for test in (folder / "problems" / source.stem).glob("*.in"):
            with test.open("rb") as input:
                subprocess.run([python, source], stdin=input, capture_output=True, check=True)

    with ThreadPoolExecutor(default_jobs()) as pool:
        list(pool.map(run, folder.glob("class/*/*.py")))


def grade(folder: Path) -> None:
    command = [sys.executable, "-m", "judge", "grade", "class", "--out", "out", "--json"]
    rows = json.loads(subprocess.check_output(command, cwd=folder))["rows"]
    if [row["solved"] for row in rows] != [PROBLEMS] * STUDENTS:
        sys.exit("some submissions were not accepted")


def measure(work: Callable[[], None]) -> tuple[float, float]:
    """The wall time, and the CPU time of this process and its children."""

    def cpu_s() -> float:
        children = resource.getrusage(resource.RUSAGE_CHILDREN)
        return time.process_time() + children.ru_utime + children.ru_stime

    wall_before_s, cpu_before_s = time.perf_counter(), cpu_s()
    work()
    return time.perf_counter() - wall_before_s, cpu_s() - cpu_before_s


def grade_download(folder: Path, students: int) -> tuple[float, float]:
    """Returns the wall time, and the peak memory of judge's own process in MiB. Each source has 4 KiB."""
    roster = ["Student,ID,SIS User ID,Section,Homework (1)"]
    with zipfile.ZipFile(folder / "download.zip", "w") as archive:
        for id in range(1000, 1000 + students):
            source = f"print(sum(map(int, input().split())))\n# {students} {id} {'x' * 4000}\n"
            archive.writestr(f"student{id}_{id}_{id}_add.py", source)
            roster.append(f"Student {id},{id},s{id},A,")
    (folder / "roster.csv").write_text("\n".join(roster))
    command = [sys.executable, "-m", "judge", "grade", "download.zip", "--problem", "add", "--hand-back"]
    command += ["--roster", "roster.csv", "--out", f"out{students}"]
    start_s = time.perf_counter()
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL) as grading:
        peak_kib = os.wait4(grading.pid, 0)[2].ru_maxrss
    wall_s = time.perf_counter() - start_s
    if (folder / f"out{students}/upload.csv").read_text().count(",A,100") != students:
        sys.exit("some submissions were not accepted")
    return wall_s, peak_kib / 1024


def scale() -> None:
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        os.environ["JUDGE_HOME"] = str(folder / "home")
        (folder / "add").mkdir()
        (folder / "add/1.in").write_text("1 2\n")
        (folder / "add/1.ans").write_text("3\n")
        grade_download(folder, 2)  # fills the caches, which would otherwise count against the small class
        figures = [grade_download(folder, students) for students in CLASS_SIZES]
    for students, (wall_s, peak_mib) in zip(CLASS_SIZES, figures, strict=True):
        print(f"{students:>5} students {wall_s:6.2f} s {peak_mib:5.0f} MiB")
    print(f"ratio {figures[1][0] / figures[0][0]:.1f}   target: at most {TARGET_SCALING}, in flat memory")


def main() -> None:
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        os.environ["JUDGE_HOME"] = str(folder / "home")
        config = load_config()
        with Judge(config) as judge:
            python = str(judge.toolbox.builder.toolchain(config.languages["python"]).executable)
            print(f"{STUDENTS * PROBLEMS} submissions, {default_jobs()} cores, level {judge.level}")
        write_problems(folder)
        times: dict[str, list[tuple[float, float]]] = {"bare": [], "judge grade": [], "again, unchanged": []}
        for round in range(ROUNDS):
            write_submissions(folder, round)
            shutil.rmtree(folder / "out", ignore_errors=True)
            times["bare"].append(measure(lambda: run_bare(folder, python)))
            times["judge grade"].append(measure(lambda: grade(folder)))
        times["again, unchanged"].append(measure(lambda: grade(folder)))
    wall_s = {label: median(wall for wall, _ in each) for label, each in times.items()}
    for label, each in times.items():
        print(f"{label:<18}{wall_s[label]:6.2f} s  ({median(cpu for _, cpu in each):.2f} s of CPU)")
    print(f"ratio {wall_s['judge grade'] / wall_s['bare']:.2f}   target: at most {TARGET_RATIO}")


if __name__ == "__main__":
    scale() if sys.argv[1:] == ["scale"] else main()
