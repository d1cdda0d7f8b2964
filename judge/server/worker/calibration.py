"""What a worker finds out about its machine: which languages it has, and how fast it is."""

from contextlib import suppress

from judge.errors import JudgeError
from judge.folders import cache_folder
from judge.grading import Judge
from judge.grading.admission import OUTPUTS
from judge.languages import MissingToolchain
from judge.model import Group, Limits, Problem, Program, TestCase, Verdict

# Keep this program as it is, so that the times of workers on different releases can be compared.
_PROGRAM = b"""
size = 1 << 17
cells, x = [0] * size, 1
for step in range(300_000):
    x = x * 48271 % 2147483647
    cells[x % size] += step
print(sum(cells))
"""
_ANSWER = str(sum(range(300_000))).encode()
_RUNS = 3


def find_languages(judge: Judge) -> list[str]:
    found = [OUTPUTS]
    for identifier, language in judge.config.languages.items():
        with suppress(MissingToolchain):
            judge.toolbox.builder.toolchain(language)
            found.append(identifier)
    return sorted(found)


def calibrate(judge: Judge) -> float | None:
    """Returns the calibration program's least CPU time, or None if this machine has no Python.

    Raises JudgeError if the program, which is correct, is not accepted here.
    """
    root = Group("", (TestCase("calibration", b"", _ANSWER),))
    problem = Problem("calibration", cache_folder(), "native", root, limits=Limits(time_s=30))
    program = Program("calibration.py", {"calibration.py": _PROGRAM}, language="python")
    try:
        results = [judge.run(problem, program) for _ in range(_RUNS)]
    except MissingToolchain:
        return None
    for result in results:
        if result.verdict is not Verdict.AC:
            raise JudgeError(
                f"a correct program gets {result.verdict} here ({result.cause}). See `judge doctor`."
            )
    return min(result.time_s for result in results)
