"""Calls a problem's own validator, checker or interactor in the way of the ICPC package format.

As an input validator:   PROGRAM [NAME=LEAST..GREATEST]... < input
As an output validator:  PROGRAM input answer feedback/ [worth=POINTS] [score=FILE] < output

`judge export` copies this file into packages, where it needs only Python 3.9 and what `build` makes.
"""

# pathlib is slow to import, and this starts afresh for every test.
# ruff: noqa: PTH100, PTH107, PTH110, PTH118, PTH120, PTH123

from __future__ import annotations

import os
import re
import sys
from math import inf  # noqa: F401  (an open bound, in the settings that are appended)
from types import ModuleType
from typing import Any

ACCEPT, REJECT = 42, 43
HERE = os.path.dirname(os.path.abspath(__file__))
BOM = b"\xef\xbb\xbf"
PARTIAL = re.compile(r"^partially correct \((\d+)\)", re.MULTILINE)
POINTS = re.compile(r"^points ([\d.]+)", re.MULTILINE)
POINTS_ROUNDING = 1e-5
# An uncaught error exits with 1, which is also testlib's "wrong answer".
CRASH = re.compile(r"^(?:Traceback \(most recent call last\)|\w*SyntaxError: )", re.MULTILINE)

Settings = dict[str, Any]
Outcome = dict[str, Any]  # as judge.kit.calls gives it


def main(settings: Settings) -> None:
    sys.path.insert(0, HERE)
    if "validator" in settings:
        sys.exit(validate(settings["validator"], settings["constraints"], sys.argv[1:]))
    input, answer, feedback, *args = sys.argv[1:]
    options = dict(word.split("=", 1) for word in args if word.startswith(("worth=", "score=")))
    args = [word for word in args if not word.startswith(("worth=", "score="))]
    worth, memo = float(options.get("worth", 0)), os.path.join(feedback, "memo")
    if os.path.exists(memo):  # left by the last pass
        answer = memo
    if "interactor" in settings:
        outcome, output = interact(settings["interactor"], input, answer, feedback, worth)
    else:
        outcome, output = {}, sys.stdin.buffer.read()
    checker = settings["checker"]
    if (
        output is not None
        and not outcome
        and (output or "interactor" not in settings or "convention" in checker)
    ):
        outcome = check(checker, input, output, answer, feedback, worth, args)
    sys.exit(report(outcome, feedback, worth, options.get("score")))


def validate(tool: Settings, constraints: dict[str, list[float]], args: list[str]) -> int:
    if tool["convention"] == "testlib":
        import subprocess

        return ACCEPT if subprocess.run(command(tool) + args).returncode == 0 else REJECT
    from judge.kit import calls

    for word in args:
        name, _, bounds = word.rpartition("=")
        constraints[name] = [
            int(each) if each.lstrip("-").isdigit() else float(each) for each in bounds.split("..")
        ]
    outcome = calls.validate(load(tool), sys.stdin.buffer.read(), constraints)
    print(outcome.get("message", ""), end="", file=sys.stderr)
    return ACCEPT if outcome["valid"] else REJECT


def interact(
    tool: Settings, input: str, answer: str, feedback: str, worth: float
) -> tuple[Outcome, bytes | None]:
    """The outcome, and what the interactor left for the checker."""
    if tool["convention"] == "testlib":
        output = write(feedback, "output", b"")
        return run_testlib(tool, [input, output, answer, *tool["args"]], worth), read(output)
    from judge.kit import Dialogue, calls

    solution = Dialogue(os.dup(0), os.dup(1))
    os.dup2(2, 1)  # a stray print must not reach the solution
    return calls.interact(load(tool), read(input), solution, read(answer)), None


def check(
    tool: Settings, input: str, output: bytes, answer: str, feedback: str, worth: float, args: list[str]
) -> Outcome:
    if "comparison" in tool:
        same = units(tool, output) == units(tool, read(answer))
        return {} if same else {"rejected": "output", "message": "the output differs from the answer"}
    if tool["convention"] == "testlib":
        path = write(feedback, "output", output)
        outcome = run_testlib(tool, [input, path, answer, *args], worth)
        os.remove(path)
        return outcome
    from judge.kit import calls

    return calls.check(load(tool), read(input), output, read(answer))


def units(standard: Settings, text: bytes) -> list[bytes]:
    """What a standard checker compares."""
    text = (text.lower() if standard["ignore_case"] else text).removeprefix(BOM)
    if standard["comparison"] == "exact":
        return [text.replace(b"\r\n", b"\n")]
    if standard["comparison"] == "lines":
        return [line.rstrip() for line in text.rstrip().split(b"\n")]
    return text.split()


def run_testlib(tool: Settings, args: list[str], worth: float) -> Outcome:
    import subprocess

    run = subprocess.run(command(tool) + args, stderr=subprocess.PIPE)
    said = run.stderr.decode(errors="replace")
    code, partial, points = run.returncode, PARTIAL.search(said), POINTS.search(said)
    if partial and code == int(partial[1]):
        return share(code / 100, said)
    if points and code == 7:
        given, whole = float(points[1]), 100 if tool["points_are_percent"] else worth
        if whole and abs(given - whole) > POINTS_ROUNDING:
            return share(given / whole, said)
        return share(given > 0, said)
    if code == 0:
        return {}
    is_rejection = code in (1, 2, 4, 8) and not CRASH.search(said)
    return {"rejected": "output" if is_rejection else "files", "message": said}


def share(credit: float, message: str) -> Outcome:
    if credit > 1:
        return {"rejected": "files", "message": f"more than the test's points were given: {message}"}
    return {} if credit == 1 else {"credit": float(credit), "message": message}


def report(outcome: Outcome, feedback: str, worth: float, score_file: str | None) -> int:
    """Writes the feedback files, and gives the exit code."""
    write(feedback, "judgemessage.txt", outcome.get("message", "").encode(errors="backslashreplace"))
    if "rejected" in outcome:
        if outcome["rejected"] != "output":
            sys.exit(f"a fault in the problem's own {outcome['rejected']}: {outcome['message']}")
        return REJECT
    if "next_input" in outcome:
        write(feedback, "nextpass.in", outcome["next_input"].encode())
        if outcome["memo"] is not None:
            write(feedback, "memo", outcome["memo"].encode())
        return ACCEPT
    numerator, _, denominator = str(outcome.get("credit", 1)).partition("/")
    credit = float(numerator) / float(denominator or 1)
    if credit == 0 or (credit < 1 and score_file is None):
        return REJECT
    if score_file is not None:
        write(feedback, score_file, str(credit * worth if score_file == "score.txt" else credit).encode())
    return ACCEPT


def command(tool: Settings) -> list[str]:
    entry = os.path.join(HERE, tool["folder"], tool["entry"])
    return [sys.executable, entry] if entry.endswith(".py") else [entry]


def load(tool: Settings) -> ModuleType:
    path = os.path.join(HERE, tool["folder"], tool["entry"])
    sys.path += [os.path.dirname(path), os.path.join(HERE, tool["folder"])]
    module = sys.modules["program"] = ModuleType("program")
    module.__file__ = path
    exec(compile(read(path), path, "exec"), module.__dict__)
    return module


def read(path: str) -> bytes:
    with open(path, "rb") as file:
        return file.read()


def write(folder: str, name: str, content: bytes) -> str:
    with open(os.path.join(folder, name), "wb") as file:
        file.write(content)
    return os.path.join(folder, name)
