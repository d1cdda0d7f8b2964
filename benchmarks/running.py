"""The cost of `judge run`, beside a shell loop and problemtools. Usage: running.py [PART...]

Wall times, as the median of runs that alternate between the things compared. Use a quiet machine.
The part `bundled` also times the checkout that JUDGE_BASE names.
"""

import io
import os
import shutil
import subprocess
import sys
import time
import venv
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from timing import CHECKOUTS, SUM_CPP, SUM_PY, alternating, in_scratch_folder, write, write_sums

from judge.checking.standard import compare
from judge.grading import Judge
from judge.languages import read_program
from judge.model import StandardChecker, Verdict
from judge.packages import load_problem

ROOT = Path(__file__).resolve().parent.parent
BIN = Path(sys.executable).parent
JUDGE = str(BIN / "judge")
PYTHON = sys.executable

TYPICAL_CPP = """#include <bits/stdc++.h>
using namespace std;
int main() {
    vector<long long> values(2);
    for (auto& value : values) cin >> value;
    sort(values.begin(), values.end());
    map<long long, int> seen;
    for (auto value : values) seen[value]++;
    cout << accumulate(values.begin(), values.end(), 0LL) << endl;
}
"""
INTERACTOR_C = """#include <stdio.h>
int main(void) {
    for (int i = 0, reply; i < 100000; i++) {
        printf("%d\\n", i), fflush(stdout);
        if (scanf("%d", &reply) != 1 || reply != i) return 43;
    }
    return 42;
}
"""
ECHO_C = """#include <stdio.h>
int main(void) {
    for (int i = 0, n; i < 100000 && scanf("%d", &n) == 1; i++) printf("%d\\n", n), fflush(stdout);
}
"""
# Prints its peak memory in KiB. Unlike `ru_maxrss`, VmHWM is not inherited from the parent.
PEAK = (
    "print(next(line.split()[1] for line in open('/proc/self/status') if 'VmHWM' in line), file=sys.stderr)"
)


def run(*command: str | Path, check: bool = True) -> subprocess.CompletedProcess[str]:
    return subprocess.run(command, capture_output=True, text=True, check=check)


def medians(*works: Callable[[], object], repeats: int = 5, warm_up: bool = True) -> list[float]:
    if warm_up:
        alternating(*works, repeats=1)
    return [each.wall_s for each in alternating(*works, repeats=repeats)]


def report(what: str, ours: float, base: float, most: float, unit: str = "s") -> None:
    verdict = "met" if ours <= most * base else "MISSED"
    print(
        f"{what:46} {ours:7.3f} / {base:7.3f} {unit} = {ours / base:5.2f}, at most {most:g}: {verdict}",
        flush=True,
    )


def tiny_tests() -> None:
    """200 a+b tests. The shell loop is serial and has no sandbox; the others use two jobs."""
    tests = write_sums(Path("sums/data/secret"), 200)
    write("sums/problem.yaml", "name: Sums\n")
    run("g++", "-O2", "-o", "sum", write("sum.cpp", SUM_CPP))
    write("sum.py", SUM_PY)
    for name, source, bare, most in (
        ("C++", "sum.cpp", "./sum", 1.0),
        ("Python", "sum.py", f"{PYTHON} sum.py", 0.65),
    ):
        loop = f'for test in {tests}/*.in; do {bare} <"$test" >out; cmp out "${{test%.in}}.ans" || exit; done'
        ours, shell = medians(
            lambda source=source: run(JUDGE, "run", tests, source, "--jobs", "2"),
            lambda loop=loop: run("bash", "-c", loop),
        )
        report(f"200 tests, {name}: judge / shell loop", ours, shell, most)
        shutil.rmtree("sums/submissions", ignore_errors=True)
        write(f"sums/submissions/accepted/{source}", Path(source).read_text())
        verify = (BIN / "verifyproblem", "sums", "-p", "submissions", "-j", "2", "-t", "2")
        if "OK: AC" not in run(*verify, check=False).stdout:
            sys.exit("problemtools did not accept the solution")
        [theirs] = medians(lambda verify=verify: run(*verify, check=False), repeats=3, warm_up=False)
        print(f"{'':11}problemtools, which compiles each time: {theirs:.3f} s", flush=True)


def recompile() -> None:
    with Judge() as judge:

        def ours() -> None:
            source = write("typical.cpp", f"{TYPICAL_CPP}// {time.time()}\n")
            judge.toolbox.builder.build(read_program(source))

        plain = ("g++", "-std=gnu++20", "-O2", "typical.cpp")
        report(
            "recompile with bits/stdc++.h: judge / g++", *medians(ours, lambda: run(*plain), repeats=3), 0.4
        )


def start_up() -> None:
    times = medians(
        lambda: run(JUDGE, "--help"), lambda: run(sys.executable, "-c", "import click"), repeats=15
    )
    report("judge --help / import click", *times, 1.5)


def large_output() -> None:
    block = "".join(f"{number * 7919 % 1000003}\n" for number in range(145_200))
    for name, text in (("answer", block), ("same", block), ("spaced", block.replace("\n", " "))):
        write(name, text * 100)

    def check(name: str) -> None:
        with io.FileIO(name) as output, io.FileIO("answer") as answer:
            assert compare(StandardChecker(), output, answer).verdict is Verdict.AC

    report(
        "100 MB, identical: judge / cmp",
        *medians(lambda: check("same"), lambda: run("cmp", "same", "answer")),
        2,
    )
    times = medians(lambda: check("spaced"), lambda: run("wc", "-w", "spaced"), repeats=3)
    report("100 MB, other blanks: judge / wc -w", *times, 4)
    tests = write_sums(Path("one"), 1)
    peak_mib = judge_peak_mib("check", str(tests), "one/0.in", "spaced", "answer")
    report("100 MB, `judge check`: peak memory / 100 MiB", peak_mib, 100, 1, "MiB")


def judge_peak_mib(*args: str) -> float:
    script = f"import sys\nfrom judge.cli import main\nassert not main(standalone_mode=False)\n{PEAK}"
    return int(run(sys.executable, "-c", script, *args).stderr) / 1024


def scaling() -> None:
    few, many = (("run", str(write_sums(Path(f"n{count}"), count)), "sum.cpp") for count in (200, 2000))
    write("sum.cpp", SUM_CPP)
    report(
        "2,000 tests / 200 tests",
        *medians(lambda: run(JUDGE, *many), lambda: run(JUDGE, *few), repeats=3),
        11,
    )
    report("  and their peak memory", judge_peak_mib(*many), judge_peak_mib(*few), 1.25, "MiB")


def interactive() -> None:
    write("talk/problem.yaml", "time_limit: 10\ninteractor: {path: interactor.c, convention: icpc}\n")
    write("talk/1.in", "")
    run("gcc", "-O2", "-o", "interactor", write("talk/interactor.c", INTERACTOR_C))
    run("gcc", "-O2", "-o", "echo", write("echo.c", ECHO_C))

    def over_pipes() -> None:
        with subprocess.Popen("./echo", stdin=subprocess.PIPE, stdout=subprocess.PIPE) as echo:
            assert (
                subprocess.run("./interactor", stdin=echo.stdout, stdout=echo.stdin, check=False).returncode
                == 42
            )

    with Judge() as judge:
        problem, program = load_problem("talk", judge.config), read_program(Path("echo.c"))

        def judged() -> None:
            assert judge.run(problem, program).verdict is Verdict.AC

        report("100,000 round trips: judge / plain pipes", *medians(judged, over_pipes), 1.3)


def bundled() -> None:
    """Each problem's Python main solution: from an empty cache, then beside the same tests run bare."""
    venv.create("empty", symlinks=True)  # as submissions get: no package's start-up hook slows it
    for problem in sorted(path.name for path in (ROOT / "problems").iterdir()):
        os.environ["JUDGE_HOME"] = str(Path(f"home-{problem}").resolve())
        solution = ROOT / "reference" / problem / "accepted/main.py"
        judges = [partial(each.run, "judge", "run", problem, solution, "--jobs", "2") for each in CHECKOUTS]
        first, *_ = medians(*judges, repeats=1, warm_up=False)
        report(f"{problem}: first run / 15 s", first, 15, 1)
        CHECKOUTS[0].run("judge", "gen", problem, "--out", problem + "-tests")
        tokens = sum(len(path.read_bytes().split()) for path in Path(problem + "-tests").rglob("*.ans"))
        one = f"exec empty/bin/python {solution} <$0 >/dev/null"
        bare = f"find {problem}-tests -name '*.in' | xargs -P2 -n1 sh -c '{one}'"
        own, *ours = medians(partial(run, "sh", "-c", bare), *judges, repeats=3, warm_up=False)
        for checkout, taken in zip(CHECKOUTS, ours, strict=True):
            label = f"  {checkout.name}: time added to {own:.2f} s / allowed"
            report(label, taken - own, 0.5 + 0.4 * tokens / 1e6, 1)


def main(names: Sequence[str]) -> None:
    parts = (tiny_tests, recompile, start_up, large_output, scaling, interactive, bundled)
    with in_scratch_folder():
        for part in parts:
            if not names or part.__name__ in names:
                part()


if __name__ == "__main__":
    main(sys.argv[1:])
