"""Times fifty unit tests under `judge run`, against bare pytest."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

TESTS, ROUNDS, TARGET_S = 50, 9, 0.5
MODULE = """
class Account:
    def __init__(self, balance):
        self.balance = balance

    def deposit(self, amount):
        self.balance += amount
"""
STEPS = "account = Account({0}); account.deposit(1); assert account.balance == {0} + 1"
FILES = {
    "pytest": "from bank import Account\n"
    + "".join(f"def test_{n}():\n    {STEPS.format(n)}\n" for n in range(TESTS)),
    "unittest": "import unittest\nfrom bank import Account\nclass Test(unittest.TestCase):\n"
    + "".join(f"    def test_{n}(self):\n        {STEPS.format(n)}\n" for n in range(TESTS)),
}


def seconds(folder: Path, *words: str) -> float:
    # Installed plugins would slow bare pytest, which would flatter judge.
    environment = {**os.environ, "JUDGE_HOME": str(folder / ".home"), "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    started = time.perf_counter()
    subprocess.run(
        [sys.executable, "-m", *words], cwd=folder, env=environment, check=True, capture_output=True
    )
    return time.perf_counter() - started


def main() -> None:
    for style, tests in FILES.items():
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch)
            (folder / "bank.py").write_text(MODULE)
            (folder / "test_bank.py").write_text(tests)
            (folder / "problem.yaml").write_text("unit_tests: {file: test_bank.py, module: bank}")
            commands = ("pytest", "-q"), ("judge", "run", "--no-record", ".", "bank.py")
            rounds = [[seconds(folder, *words) for words in commands] for _ in range(ROUNDS + 1)]
        bare, judged = map(statistics.median, zip(*rounds[1:], strict=True))
        print(
            f"{TESTS} tests for {style}: {judged:.2f} s against {bare:.2f} s under bare pytest, "
            f"{judged - bare:+.2f} s (target: at most +{TARGET_S} s); the first run took {rounds[0][1]:.2f} s"
        )


if __name__ == "__main__":
    main()
