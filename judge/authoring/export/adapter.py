"""Calls a problem's own validator, checker or interactor as the ICPC package format requires.

As an input validator:   PROGRAM [NAME=LEAST..GREATEST]... < input
As an output validator:  PROGRAM input answer feedback/ [worth=POINTS] [score=FILE] [partial=RULE] < output

A partial score is rounded down to whole points under `partial=whole`, and is a rejection under `partial=no`.

`judge export` copies this file into packages, where it needs only Python 3.9 and what `build` makes.
"""

# pathlib is slow to import, and this starts afresh for every test.
# ruff: noqa: PTH100, PTH107, PTH110, PTH118, PTH120, PTH123

from __future__ import annotations

import os
import sys
from collections.abc import Callable
from math import inf  # noqa: F401  (an open bound, in the settings that are appended)
from types import ModuleType
from typing import Any

ACCEPT, REJECT = 42, 43
HERE = os.path.dirname(os.path.abspath(__file__))
OPTIONS = ("worth=", "score=", "partial=")
BOM = b"\xef\xbb\xbf"

Settings = dict[str, Any]
Outcome = dict[str, Any]  # as judge.kit.calls gives it


class Test:
    """The paths of one test's files and of its feedback folder, and its points."""

    def __init__(self, input: str, answer: str, feedback: str, worth: float) -> None:
        memo = os.path.join(feedback, "memo")  # the previous pass may have left one, to read as the answer
        self.input, self.answer = input, memo if os.path.exists(memo) else answer
        self.feedback, self.worth = feedback, worth


def main(settings: Settings) -> None:
    sys.path.insert(0, HERE)
    if "validator" in settings:
        is_valid = program(settings["validator"]).validate(settings["constraints"], sys.argv[1:])
        sys.exit(ACCEPT if is_valid else REJECT)
    input, answer, feedback, *args = sys.argv[1:]
    options = dict(word.split("=", 1) for word in args if word.startswith(OPTIONS))
    args = [word for word in args if not word.startswith(OPTIONS)]
    test = Test(input, answer, feedback, float(options.get("worth", 0)))
    if "interactor" in settings:
        outcome, output = program(settings["interactor"]).interact(test)
    else:
        outcome, output = {}, sys.stdin.buffer.read()
    checker = settings["checker"]
    if (
        output is not None
        and not outcome
        and (output or "interactor" not in settings or "convention" in checker)
    ):
        outcome = check(checker, test, output, args)
    sys.exit(report(outcome, feedback, test.worth, options.get("score"), options.get("partial")))


class KitProgram:
    """A function written with judge.kit."""

    def __init__(self, tool: Settings) -> None:
        from judge.kit import calls

        self.calls, self.path = calls, os.path.join(HERE, tool["folder"], tool["entry"])
        sys.path += [os.path.dirname(self.path), os.path.join(HERE, tool["folder"])]

    def validate(self, constraints: dict[str, list[float]], args: list[str]) -> bool:
        for word in args:
            name, _, bounds = word.rpartition("=")
            constraints[name] = [
                int(each) if each.lstrip("-").isdigit() else float(each) for each in bounds.split("..")
            ]
        outcome = self.calls.validate(self.load(), sys.stdin.buffer.read(), constraints)
        print(outcome.get("message", ""), end="", file=sys.stderr)
        return bool(outcome["valid"])

    def interact(self, test: Test) -> tuple[Outcome, bytes | None]:
        from judge.kit import Dialogue

        solution = Dialogue(os.dup(0), os.dup(1))
        os.dup2(2, 1)  # a stray print must not reach the solution
        return self.calls.interact(self.load(), read(test.input), solution, read(test.answer)), None

    def check(self, test: Test, output: bytes, args: list[str]) -> Outcome:
        return self.calls.check(self.load(), read(test.input), output, read(test.answer), args)

    def load(self) -> ModuleType:
        module = sys.modules["program"] = ModuleType("program")
        module.__file__ = self.path
        exec(compile(read(self.path), self.path, "exec"), module.__dict__)
        return module


class TestlibProgram:
    """A program that takes file names and answers with testlib's exit codes."""

    def __init__(self, tool: Settings) -> None:
        entry = os.path.join(HERE, tool["folder"], tool["entry"])
        self.tool, self.command = tool, [sys.executable, entry] if entry.endswith(".py") else [entry]

    def validate(self, constraints: dict[str, list[float]], args: list[str]) -> bool:
        import subprocess

        return subprocess.run(self.command + args).returncode == 0

    def interact(self, test: Test) -> tuple[Outcome, bytes | None]:
        output = write(test.feedback, "output", b"")
        return self.run(test, output, self.tool["args"]), read(output)

    def check(self, test: Test, output: bytes, args: list[str]) -> Outcome:
        path = write(test.feedback, "output", output)
        outcome = self.run(test, path, args)
        os.remove(path)
        return outcome

    def run(self, test: Test, output: str, args: list[str]) -> Outcome:
        import subprocess
        from fractions import Fraction

        from judge.kit.testlib import read_decision

        run = subprocess.run([*self.command, test.input, output, test.answer, *args], stderr=subprocess.PIPE)
        said, worth = run.stderr.decode(errors="replace"), Fraction(str(test.worth))
        code = run.returncode
        return self.outcome(lambda: read_decision(code, said, worth, *self.tool["scales"]), code, said)

    def outcome(self, decide: Callable[[], Any], code: int, said: str) -> Outcome:
        from judge.kit.testlib import Fault

        try:
            decision = decide()
        except Fault as fault:
            return {"rejected": "files", "message": f"the {self.tool['folder']} {fault}"}
        if decision is None:
            return {"rejected": self.tool["folder"], "message": f"it exited with {code}: {said}"}
        if decision.credit is not None:
            return {"credit": decision.credit, "message": decision.message}
        return {} if decision.accepted else {"rejected": "output", "message": decision.message}


class CmsProgram(TestlibProgram):
    """A program that takes file names and prints the share of the points."""

    def validate(self, constraints: dict[str, list[float]], args: list[str]) -> bool:
        import subprocess
        import tempfile

        from judge.kit.cms import INPUT_FILE, split_variables

        variables, args = split_variables(args)
        with tempfile.TemporaryDirectory() as folder:
            input = read(write(folder, INPUT_FILE, sys.stdin.buffer.read()))
            run = subprocess.run(
                self.command + args, input=input, cwd=folder, env={**os.environ, **variables}
            )
        return run.returncode == 0

    def run(self, test: Test, output: str, args: list[str]) -> Outcome:
        import subprocess

        from judge.kit.cms import read_share

        run = subprocess.run([*self.command, test.input, test.answer, output, *args], capture_output=True)
        code, said = run.returncode, run.stderr.decode(errors="replace")
        return self.outcome(lambda: None if code else read_share(run.stdout, said), code, said)


class StyledProgram(TestlibProgram):
    """A program of one of the conventions in judge.kit.replies."""

    def interact(self, test: Test) -> tuple[Outcome, bytes | None]:
        return self.call(test, None, self.tool["args"]), None

    def check(self, test: Test, output: bytes, args: list[str]) -> Outcome:
        return self.call(test, output, args)

    def call(self, test: Test, output: bytes | None, args: list[str]) -> Outcome:
        import subprocess
        import tempfile
        from fractions import Fraction

        from judge.kit.replies import STYLES, Reply

        style, worth = STYLES[self.tool["convention"]], Fraction(str(test.worth))
        with tempfile.TemporaryDirectory(dir=test.feedback) as folder:
            write(folder, "input", read(test.input))
            write(folder, "answer", read(test.answer))
            write(folder, style.output_file, output or b"")
            run = subprocess.run(
                [*self.command, *style.arguments(args, worth, interacts=output is None)],
                cwd=folder,
                stdout=None if output is None else subprocess.PIPE,
                stderr=subprocess.PIPE,
            )

            def written(name: str) -> str:
                path = os.path.join(folder, name)
                return read(path).decode(errors="replace") if os.path.exists(path) else ""

            printed, said = ((each or b"").decode(errors="replace") for each in (run.stdout, run.stderr))
            reply = Reply(run.returncode, printed, said, written, worth, self.tool["scales"])
            return self.outcome(lambda: style.decide(reply) if reply.code >= 0 else None, reply.code, said)


def program(tool: Settings) -> KitProgram | TestlibProgram:
    if tool["convention"] == "python":
        return KitProgram(tool)
    return {"testlib": TestlibProgram, "cms": CmsProgram}.get(tool["convention"], StyledProgram)(tool)


def check(checker: Settings, test: Test, output: bytes, args: list[str]) -> Outcome:
    if "convention" in checker:
        return program(checker).check(test, output, args)
    same = units(checker, output) == units(checker, read(test.answer))
    return {} if same else {"rejected": "output", "message": "the output differs from the answer"}


def units(standard: Settings, text: bytes) -> list[bytes]:
    """What a standard checker compares."""
    text = (text.lower() if standard["ignore_case"] else text).removeprefix(BOM)
    if standard["comparison"] == "exact":
        return [text.replace(b"\r\n", b"\n")]
    if standard["comparison"] == "filled-lines":
        return [b" ".join(line.split()) for line in text.splitlines() if line.strip()]
    if standard["comparison"] == "lines":
        return [line.rstrip() for line in text.rstrip().split(b"\n")]
    if standard["comparison"] == "line-tokens":
        return [b" ".join(line.split()) for line in text.rstrip().split(b"\n")]
    return text.split()


def report(outcome: Outcome, feedback: str, worth: float, score_file: str | None, partial: str | None) -> int:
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
    if credit < 1 and worth and partial == "whole":
        credit = int(credit * worth + 1e-9) / worth  # in floating point, 0.29 * 100 is just below 29
    if credit == 0 or (credit < 1 and (score_file is None or partial == "no")):
        return REJECT
    if score_file is not None:
        write(feedback, score_file, str(credit * worth if score_file == "score.txt" else credit).encode())
    return ACCEPT


def read(path: str) -> bytes:
    with open(path, "rb") as file:
        return file.read()


def write(folder: str, name: str, content: bytes) -> str:
    with open(os.path.join(folder, name), "wb") as file:
        file.write(content)
    return os.path.join(folder, name)
