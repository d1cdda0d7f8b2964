"""`judge run` beside `oj test -j 2` from online-judge-tools, on 200 tiny tests. Usage: peer.py [CASE...]

The cases are cpp, python, imports and java. OJ may name an installed `oj`; otherwise one is installed in a
scratch folder. oj has no sandbox and is given a compiled program. judge's compile is cached.
"""

import json
import os
import shutil
import subprocess
import sys
import time
import venv
from functools import partial
from pathlib import Path

from timing import CHECKOUTS, SUM_CPP, SUM_PY, against, alternating, in_scratch_folder, write, write_sums

TESTS = 200
ROUNDS = 3
TEN_IMPORTS = "import bisect, collections, functools, heapq, itertools, math, random, re, string, typing\n"
SUM_JAVA = """public class Main {
    public static void main(String[] args) {
        java.util.Scanner in = new java.util.Scanner(System.in);
        System.out.println(in.nextLong() + in.nextLong());
    }
}
"""
# The source's name and text, how the peer compiles and runs it, and the target.
CASES = {
    "cpp": ("sum.cpp", SUM_CPP, "g++ -O2 -o sum sum.cpp", "./sum", 0.33),
    "python": ("sum.py", SUM_PY, "", "empty/bin/python sum.py", 0.33),
    "imports": ("ten.py", TEN_IMPORTS + SUM_PY, "", "empty/bin/python ten.py", 0.33),
    "java": ("Main.java", SUM_JAVA, "javac -d classes Main.java", "java -cp classes Main", 0.65),
}


def installed_oj() -> str:
    venv.create("oj", with_pip=True)
    subprocess.run(["oj/bin/pip", "install", "-q", "online-judge-tools==11.5.1", "setuptools"], check=True)
    return "oj/bin/oj"


def run_oj(oj: str, command: str, *tests: str) -> None:
    # A recent answer in its cache keeps oj from asking the network for a newer version.
    checked = {"time": time.time(), "version": "0.0.0"}
    packages = dict.fromkeys(("online-judge-tools", "online-judge-api-client"), checked)
    write("cache/online-judge-tools/pypi.json", json.dumps(packages))
    env = os.environ | {"XDG_CACHE_HOME": str(Path("cache").resolve())}
    subprocess.run([oj, "test", "-j", "2", "-c", command, *tests], env=env, capture_output=True, check=True)


def compare(oj: str, case: str) -> None:
    name, source, compile, command, target = CASES[case]
    write(name, source)
    subprocess.run(compile, shell=True, check=True)
    run_oj(oj, command, "test/0.in", "test/0.out")
    for checkout in CHECKOUTS:
        checkout.run("judge", "run", "one", name)  # fills its caches
    judges = [partial(each.run, "judge", "run", "sums", name, "--jobs", "2") for each in CHECKOUTS]
    theirs, *ours = alternating(partial(run_oj, oj, command), *judges, repeats=ROUNDS)
    print(f"{case:8}{'oj':6}{theirs}")
    for checkout, timing in zip(CHECKOUTS, ours, strict=True):
        print(f"{'':8}{checkout.name:6}{timing} over oj: {against(timing.wall_s / theirs.wall_s, target)}")
    sys.stdout.flush()


def main() -> None:
    given = os.environ.get("OJ") and os.path.abspath(os.environ["OJ"])  # noqa: PTH100
    with in_scratch_folder():
        oj = given or installed_oj()
        venv.create("empty", symlinks=True)  # as submissions get: no package's start-up hook slows it
        write_sums(Path("one"), 1)
        shutil.copytree(write_sums(Path("sums"), TESTS), "test")
        for answer in list(Path("test").glob("*.ans")):
            answer.rename(answer.with_suffix(".out"))
        for case in sys.argv[1:] or CASES:
            compare(oj, case)


if __name__ == "__main__":
    main()
