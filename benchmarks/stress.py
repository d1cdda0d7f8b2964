"""`judge stress`: inputs a second, and how soon and how small it finds each wrong solution's failure.

Give `speed` or `finds` to run one part. `speed` also times the checkout that JUDGE_BASE names.
"""

import statistics
import sys
import time
from collections.abc import Callable, Iterator
from itertools import count, islice, product

import psutil
from timing import CHECKOUTS, Checkout, in_scratch_folder

from judge.api import read_submission
from judge.authoring.stress import Inputs, Jury, Search, Trial, stress
from judge.folders import bundled_folder
from judge.grading import Judge, Options
from judge.model import Problem, Program
from judge.packages import load_problem

TARGET_RATE = 300
TARGET_S = 20
TARGET_RATIO = 2
SPEED_S = 2
ROUNDS = 3
ENUMERATED_INPUTS = 300  # at least, and always every input below half the size found
RIGHT_IN_CPP = (
    "matrix-flip/accepted/bitmasks.cpp",
    "make-white/accepted/chessboard.cpp",
    "beautiful-square/accepted/cycle_or_trail.cpp",
    "logo/accepted/knapsack.cpp",
)
REFERENCE = bundled_folder() / "reference"


def grids(rows: int, columns: int, letters: str, gap: str = "") -> Iterator[str]:
    lines = [gap.join(line) + "\n" for line in product(letters, repeat=columns)]
    return map("".join, product(lines, repeat=rows))


def shapes(size_of: Callable[[int, int], int]) -> list[tuple[int, int]]:
    return sorted(product(range(1, 10), repeat=2), key=lambda shape: size_of(*shape))


# Every input, smallest first, as far as the enumeration goes.
EVERY_INPUT: dict[str, Callable[[], Iterator[str]]] = {
    "beautiful-square": lambda: (
        f"1\n{n} {r} {c}\n" for n in count(1) for r, c in product(range(1, n + 1), repeat=2)
    ),
    "logo": lambda: (
        f"{w} {h} {k}\n{grid}"
        for h, w in shapes(lambda h, w: h * w)
        for grid in grids(h, w, "01", " ")
        for k in range(1, grid.count("1"))
    ),
    "make-white": lambda: (
        f"{n} {m}\n{grid}" for n, m in shapes(lambda n, m: n * (m + 1)) for grid in grids(n, m, "BW")
    ),
    # The answer depends only on where the matrices differ, so the first is all zeros.
    "matrix-flip": lambda: (
        f"{n} {m}\n{next(grids(n, m, '0'))}{grid}"
        for n, m in shapes(lambda n, m: n * (m + 1))
        for grid in grids(n, m, "01")
    ),
}


def load(judge: Judge, solution: str) -> tuple[Problem, Program]:
    name = solution.partition("/")[0]
    return load_problem(bundled_folder() / "problems" / name, judge.config), read_submission(
        REFERENCE / solution
    )


def cpu_s() -> float:
    """Of this process and all below it, living or reaped."""
    family = [psutil.Process(), *psutil.Process().children(recursive=True)]
    return sum(sum(each.cpu_times()[:4]) for each in family)


def print_rate(solution: str) -> None:
    """Inputs a second, and the CPU time of each in ms. Each checkout's own interpreter runs this."""
    with Judge(jobs=2) as judge:
        problem, program = load(judge, solution)
        jury = Jury(judge, problem)
        inputs = Inputs(jury)
        search, makers = Search(Trial(jury, program, problem.limits), inputs, 2), inputs.fresh()
        search.find(islice(makers, 50), TARGET_S)  # starts the warm programs
        before, before_s, start_s = search.tried, cpu_s(), time.monotonic()
        search.find(makers, SPEED_S)
        tried = search.tried - before
        print(tried / (time.monotonic() - start_s), 1000 * (cpu_s() - before_s) / tried)


def rate_in(checkout: Checkout, solution: str) -> list[float]:
    return list(map(float, checkout.run("python", __file__, "rate", solution).split()))


def speed() -> bool:
    print(f"{'solution':52} {'inputs/s':>8} {'CPU ms each':>12}  target")
    met = True
    with in_scratch_folder():
        for solution in RIGHT_IN_CPP:
            # The checkouts take turns, since a machine's speed drifts.
            rounds = [[rate_in(each, solution) for each in CHECKOUTS] for _ in range(ROUNDS)]
            for checkout, *figures in zip(CHECKOUTS, *rounds, strict=True):
                rate, each_ms = map(statistics.median, zip(*figures, strict=True))
                print(
                    f"{solution:46}{checkout.name:6} {rate:8.0f} {each_ms:12.1f}  {TARGET_RATE}/s", flush=True
                )
                met &= rate >= TARGET_RATE or checkout is not CHECKOUTS[0]
    return met


def smallest_bytes(judge: Judge, problem: Problem, program: Program, found_bytes: int) -> tuple[int, bool]:
    """The size of the smallest failing input or, with False, one that it cannot be below."""
    jury = Jury(judge, problem)
    inputs: list[bytes] = []
    for text in EVERY_INPUT[problem.name]():
        is_enough = len(inputs) >= ENUMERATED_INPUTS and len(text) * TARGET_RATIO >= found_bytes
        if is_enough or len(text) >= found_bytes:
            break
        inputs.append(text.encode())
    search = Search(Trial(jury, program, problem.limits), Inputs(jury), 2)
    if smaller := search.find((lambda input=input: (input, 0) for input in inputs), 3600):
        return len(smaller.input), True
    return min(len(text), found_bytes), len(text) >= found_bytes


def finds() -> bool:
    print(f"{'solution':50} {'found in':>8} {'in all':>7} {'bytes':>6} {'smallest':>9}  target")
    met = True
    with Judge(jobs=2) as judge:
        for name in EVERY_INPUT:
            for path in sorted((REFERENCE / name / "wrong_answer").iterdir()):
                solution = path.relative_to(REFERENCE).as_posix()
                problem, program = load(judge, solution)
                start_s = time.monotonic()
                result = stress(judge, problem, program, Options(), budget_s=TARGET_S)
                total_s = time.monotonic() - start_s
                if result.counterexample is None:
                    print(f"{solution:50} not found")
                    met = False
                    continue
                size = len(result.counterexample.input)
                least, is_exact = smallest_bytes(judge, problem, program, size)
                met &= total_s <= TARGET_S and size <= TARGET_RATIO * least
                shown = f"{'' if is_exact else '≥ '}{least}"
                figures = f"{result.seconds:6.1f} s {total_s:5.1f} s {size:6} {shown:>9}"
                print(f"{solution:50} {figures}  {TARGET_S} s, {TARGET_RATIO}×", flush=True)
    return met


if __name__ == "__main__":
    if sys.argv[1:2] == ["rate"]:
        sys.exit(print_rate(sys.argv[2]))
    parts = [{"speed": speed, "finds": finds}[name]() for name in sys.argv[1:] or ("speed", "finds")]
    sys.exit(not all(parts))
