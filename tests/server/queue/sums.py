"""A tiny problem, and submissions to it."""

SUM = {
    "problem.yaml": "title: Sum\ntime_limit: 5\ntests:\n  - cases/*.in\n",
    "cases/1.in": "1 2\n",
    "cases/1.ans": "3\n",
}
RIGHT = "print(sum(map(int, input().split())))\n"
WRONG = "print(0)\n"
LUCKY = "print(3)\n"  # right on the one test only
UNTIMED = {  # its time limit is to be derived
    "problem.yaml": "name: Sum\n",
    "data/secret/1.in": "1 2\n",
    "data/secret/1.ans": "3\n",
    "submissions/accepted/main.py": RIGHT,
}
HACKABLE = {
    **SUM,
    "problem.yaml": SUM["problem.yaml"] + "open_to_hacks: true\n",
    "solutions/accepted/main.py": RIGHT,
    "validator.py": """
        def validate(input):
            input.integers(2, "a", 0, 100)
            input.end_line()
    """,
}
