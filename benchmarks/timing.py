"""What the benchmarks of the commands share. If JUDGE_BASE names another checkout, they time that one too."""

import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import chdir, contextmanager
from pathlib import Path
from typing import NamedTuple

SUM_CPP = '#include <iostream>\nint main() { long a, b; std::cin >> a >> b; std::cout << a + b << "\\n"; }\n'
SUM_PY = "#!/usr/bin/env python3\nprint(sum(map(int, input().split())))\n"


class Checkout(NamedTuple):
    name: str
    bin: Path

    def run(self, program: str, *args: str | Path) -> str:
        """Runs one of its virtual environment's programs, with a cache that no other checkout uses."""
        home = f"{os.environ['JUDGE_HOME']}-{self.name}"
        # An installed judge has its bytecode, even where the environment forbids writing any.
        bytecode = {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": f"{home}-bytecode"}
        env = os.environ | {"JUDGE_HOME": home} | bytecode
        return subprocess.check_output([self.bin / program, *args], env=env, text=True)


CHECKOUTS = [Checkout("judge", Path(sys.executable).parent)]
if _base := os.environ.get("JUDGE_BASE"):
    CHECKOUTS.append(Checkout("base", Path(_base).resolve() / ".venv/bin"))


class Timing(NamedTuple):
    wall_s: float
    cpu_s: float  # of this process and its children

    def __str__(self) -> str:
        return f"{self.wall_s:6.2f} s ({self.cpu_s:5.2f} s of CPU)"


def timed(work: Callable[[], object]) -> Timing:
    def cpu_s() -> float:
        children = resource.getrusage(resource.RUSAGE_CHILDREN)
        return time.process_time() + children.ru_utime + children.ru_stime

    wall_before_s, cpu_before_s = time.perf_counter(), cpu_s()
    work()
    return Timing(time.perf_counter() - wall_before_s, cpu_s() - cpu_before_s)


def median(timings: list[Timing]) -> Timing:
    return Timing(*map(statistics.median, zip(*timings, strict=True)))


def alternating(*works: Callable[[], object], repeats: int) -> list[Timing]:
    """The median of each work. They take turns, since a machine's speed drifts."""
    rounds = [[timed(work) for work in works] for _ in range(repeats)]
    return [median(list(each)) for each in zip(*rounds, strict=True)]


def against(ratio: float, most: float) -> str:
    return f"{ratio:5.2f}, at most {most:g}: {'met' if ratio <= most else 'MISSED'}"


@contextmanager
def in_scratch_folder() -> Iterator[None]:
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        os.environ["JUDGE_HOME"] = str(Path(folder, "home"))
        yield


def write(name: str, text: str) -> Path:
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text)
    return Path(name)


def write_sums(folder: Path, count: int) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    for number in range(count):
        (folder / f"{number}.in").write_text(f"{number} {3 * number}\n")
        (folder / f"{number}.ans").write_text(f"{4 * number}\n")
    return folder
