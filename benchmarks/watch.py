"""`judge run --watch`: the time from a save to the verdict on three samples, beside doing the same by hand.

Wall times, as the median of rounds that alternate between the two. Use a quiet machine.
"""

import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

TARGET_MS = 100
ROUNDS = 11
PAUSE_S = 0.2
# For each file: its source, with a mark that changes at each save, and the commands that build and run it.
SOURCES = {
    "a.cpp": (
        "#include <iostream>\n"
        "int main() { long a, b; std::cin >> a >> b; std::cout << a + b << '\\n'; } // %d\n",
        "g++ -std=gnu++20 -O2 a.cpp -o a",
        "./a",
    ),
    "a.c": (
        "#include <stdio.h>\n"
        'int main() { int a, b; scanf("%%d %%d", &a, &b); printf("%%d\\n", a + b); } // %d\n',
        "gcc -std=gnu17 -O2 -w a.c -o a",
        "./a",
    ),
    "a.py": (
        "print(sum(map(int, input().split())))  # %d\n",
        "true",
        f"{os.path.realpath(sys.executable)} a.py",
    ),
}


def measure(root: Path, name: str) -> tuple[float, float]:
    """The seconds with --watch, and by hand."""
    source, build, run = SOURCES[name]
    watched, by_hand = root / name / "watched", root / name / "by-hand"
    watched.mkdir(parents=True)
    for number in range(1, 4):
        (watched / f"{number}.in").write_text(f"{number} 1\n")
        (watched / f"{number}.ans").write_text(f"{number + 1}\n")
    (watched / name).write_text(source % -1)
    shutil.copytree(watched, by_hand)
    script = f"set -e; {build}; for n in 1 2 3; do {run} <$n.in | cmp - $n.ans; done"
    command = [sys.executable, "-m", "judge", "run", name, "--watch", "--json"]
    environment = {**os.environ, "JUDGE_HOME": str(root / "home")}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    times = []
    with subprocess.Popen(command, cwd=watched, env=environment, **pipes) as watcher:
        try:
            watcher.stdout.readline()
            for number in range(ROUNDS):
                time.sleep(PAUSE_S)
                saved = time.perf_counter()
                (watched / name).write_text(source % number)
                assert json.loads(watcher.stdout.readline())["verdict"] == "AC"
                judged = time.perf_counter()
                time.sleep(PAUSE_S)
                started = time.perf_counter()
                (by_hand / name).write_text(source % number)
                subprocess.run(["sh", "-c", script], cwd=by_hand, check=True)
                times.append((judged - saved, time.perf_counter() - started))
        finally:
            watcher.terminate()
    with_watch, without = map(statistics.median, zip(*times, strict=True))
    return with_watch, without


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        for name in SOURCES:
            watch_ms, hand_ms = (1000 * seconds for seconds in measure(Path(folder), name))
            added = f"added {watch_ms - hand_ms:4.0f} ms (target {TARGET_MS})"
            print(f"{name:6} --watch {watch_ms:4.0f} ms, by hand {hand_ms:4.0f} ms, {added}")
