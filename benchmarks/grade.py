"""Times `judge grade` on 150 small Python submissions against running them bare on the same cores.

If JUDGE_BASE names another checkout, that one is timed too.
With the argument `scale`, it compares a Canvas class of 1,000 students with one of 100 instead.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from timing import CHECKOUTS, Checkout, Timing, against, in_scratch_folder, median, timed

from judge.config import load_config
from judge.grading import Judge
from judge.grading.slots import default_jobs

STUDENTS = 30
PROBLEMS = 5
TESTS = 3
ROUNDS = 3
TARGET_RATIO = 0.7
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


def grade(checkout: Checkout) -> None:
    rows = json.loads(checkout.run("judge", "grade", "class", "--out", checkout.name, "--json"))["rows"]
    if [row["solved"] for row in rows] != [PROBLEMS] * STUDENTS:
        sys.exit("some submissions were not accepted")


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
    with in_scratch_folder():
        folder, config = Path.cwd(), load_config()
        with Judge(config) as judge:
            python = str(judge.toolbox.builder.toolchain(config.languages["python"]).executable)
            print(f"{STUDENTS * PROBLEMS} submissions, {default_jobs()} cores, level {judge.level}")
        write_problems(folder)
        bare: list[Timing] = []
        graded: dict[Checkout, list[Timing]] = {checkout: [] for checkout in CHECKOUTS}
        for round in range(ROUNDS):
            write_submissions(folder, round)
            bare.append(timed(partial(run_bare, folder, python)))
            for checkout in CHECKOUTS:
                shutil.rmtree(checkout.name, ignore_errors=True)
                graded[checkout].append(timed(partial(grade, checkout)))
        again = timed(partial(grade, CHECKOUTS[0]))
    print(f"{'bare':18}{median(bare)}")
    for checkout, timings in graded.items():
        ratio = median(timings).wall_s / median(bare).wall_s
        print(f"{checkout.name:18}{median(timings)} over bare: {against(ratio, TARGET_RATIO)}")
    print(f"{'again, unchanged':18}{again}")


if __name__ == "__main__":
    scale() if sys.argv[1:] == ["scale"] else main()
