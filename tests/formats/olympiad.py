"""Small CMS and TPS tasks in which a solution doubles a number."""

import json

from tests.formats.packages import DOUBLE

# Gives half marks for an output that is one too large.
CHECKER = """
import sys
_, answer, output = (open(name).read().strip() for name in sys.argv[1:4])
share = {answer: 1, str(int(answer) + 1): 0.5}.get(output, 0)
print(share)
print({1: "translate:success", 0: "translate:wrong"}.get(share, "translate:partial"), file=sys.stderr)
"""
GENERATOR = "import sys\nprint(sys.argv[1])\n"
# Sends the input to each process, and keeps the replies in `replies`.
TALKS = """
import sys
n, replies = int(input()), []
for source, sink in zip(sys.argv[1::2], sys.argv[2::2]):
    sink, source = open(sink, "w"), open(source, errors="replace")
    print(n, file=sink, flush=True)
    replies.append(source.readline().strip())
"""
MANAGER = TALKS + "print(int(set(replies) == {str(2 * n)}))\n"
FIFO_STUB = """
import sys, double
with open(sys.argv[1]) as source, open(sys.argv[2], "w") as sink:
    print(double.f(int(source.readline())), file=sink)
"""
STREAM_STUB = "import double\nprint(double.f(int(input())), flush=True)\n"
FUNCTION = "def f(n): return 2 * n\n"


def off_by(error, *numbers):
    return f"n = int(input())\nprint(2 * n + {error} * (n in {list(numbers)}))\n"


def cms(settings="", gen="#ST: 40\n1\n2\n#ST: 60\n3\n"):
    """Its tests must be generated."""
    return {
        "task.yaml": "name: double\ntitle: Double\ntime_limit: 4\nmemory_limit: 128\n"
        f"infile: ''\noutfile: ''\n{settings}",
        "gen/GEN": gen,
        "gen/generator.py": GENERATOR,
        "sol/solution.py": DOUBLE,
    }


def stored(*numbers):
    """CMS's input/ and output/."""
    return {
        f"{kind}/{kind}{index}.txt": f"{factor * number}\n"
        for index, number in enumerate(numbers)
        for kind, factor in (("input", 1), ("output", 2))
    }


def tps(solutions=None, **settings):
    """Its tests must be generated. A setting of None is left out."""
    usual = {"name": "double", "title": "Double", "type": "Batch", "time_limit": 4.0, "memory_limit": 128}
    settings = usual | {"has_grader": False} | settings
    subtasks = {"samples": (0, 0), "full": (2, 70), "small": (1, 30)}
    return {
        "problem.json": json.dumps({key: value for key, value in settings.items() if value is not None}),
        "subtasks.json": json.dumps(
            {
                "subtasks": {
                    name: {"index": index, "score": score} for name, (index, score) in subtasks.items()
                }
            }
        ),
        "solutions.json": json.dumps({"main.py": {"verdict": "model_solution"}} | (solutions or {})),
        "gen/data": "@subtask samples\nmanual a.in\n# a comment\n@testset extra\ngen '7'\n"
        "@subtask small\n@include samples\ngen 2\n\n@subtask full\n@include small extra\ngen\t3\n",
        "gen/manual/a.in": "1\n",
        "gen/gen.py": GENERATOR,
        "checker/checker.py": CHECKER,
        "solution/main.py": DOUBLE,
    }
