"""Two small problems, and submissions to them."""

from tests.conftest import write_files

SECRET = "987654"
PROBLEMS = {
    "two-sum/problem.yaml": """
        title: Two Sum
        groups:
          - {name: small, points: 30, tests: [cases/small.in]}
          - {name: large, points: 70, tests: [cases/large.in]}
    """,
    "two-sum/samples/1.in": "0 0\n",
    "two-sum/samples/1.ans": "0\n",
    "two-sum/cases/small.in": "2 2\n",
    "two-sum/cases/small.ans": "4\n",
    "two-sum/cases/large.in": f"{SECRET} 0\n",
    "two-sum/cases/large.ans": f"{SECRET}\n",
    "sum/1.in": "1 2\n",
    "sum/1.ans": "3\n",
}
RIGHT = "a, b = map(int, input().split())\nprint(a + b)\n"
SMALL_ONLY = "a, b = map(int, input().split())\nprint(a * b)\n"
LARGE_ONLY = "a, b = map(int, input().split())\nprint(a - b)\n"
CRASHING_CHECKER = "def check(input, output, answer):\n    raise KeyError('the checker is broken')\n"


def write_problems(folder):
    return write_files(folder / "problems", PROBLEMS)
