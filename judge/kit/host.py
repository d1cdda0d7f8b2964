"""The process in which a package's Python program runs: `host.py serve|interact PROGRAM`.

`serve` answers requests on standard input, a socket, until it closes. A request or reply is a line of
JSON whose "sizes" give the lengths of the byte strings that follow it. `interact` talks to a solution
over standard input and output, and leaves its reply in the file `reply`.
"""

# pathlib is slow to import, and this starts afresh for every interactive test.
# ruff: noqa: PTH100, PTH120, PTH123

from __future__ import annotations

import json
import os
import signal
import sys
from collections.abc import Callable
from importlib.machinery import SourceFileLoader
from types import ModuleType
from typing import Any

_KIT = os.path.dirname(os.path.abspath(__file__))
Reply = tuple[dict[str, Any], bytes]


def _load(path: str) -> ModuleType:
    # The rest of judge is not in the sandbox, so an empty package stands in for it.
    package = sys.modules["judge"] = ModuleType("judge")
    package.__path__ = [_KIT.rpartition("/")[0]]
    sys.path[:1] = []
    # At level landlock the folder above the kit cannot be listed, so the kit is loaded by its path.
    kit = ModuleType("judge.kit")
    kit.__path__, kit.__file__ = [_KIT], f"{_KIT}/__init__.py"
    sys.modules["judge.kit"] = package.__dict__["kit"] = kit
    SourceFileLoader("judge.kit", kit.__file__).exec_module(kit)
    build = os.environ["JUDGE_BUILD"]
    sys.path += [path.rpartition("/")[0], build]
    module = sys.modules["program"] = ModuleType("program")
    module.__file__ = path
    with open(path, "rb") as source:
        code = compile(source.read(), path, "exec")
    try:
        exec(code, module.__dict__)
    except (SystemExit, IndexError, EOFError) as error:  # what a script does without arguments or input
        from judge.kit.calls import SCRIPT_ADVICE, Misuse

        misuse = Misuse(f"importing it raised {error!r}. {SCRIPT_ADVICE}")
        raise misuse.with_traceback(error.__traceback__) from None
    return module


def _guarded(work: Callable[[], Reply]) -> Reply:
    try:
        return work()
    except BaseException as error:
        import traceback

        build = os.environ["JUDGE_BUILD"]
        own = [frame for frame in traceback.extract_tb(error.__traceback__) if build in frame.filename]
        place = f" ({own[-1].filename}, line {own[-1].lineno})" if own else ""
        kind = "" if type(error).__name__ == "Misuse" else f"{type(error).__name__}: "
        return {"error": f"{kind}{str(error)[:1000]}{place}"}, b""


def _serve(path: str) -> None:
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(0), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # a stray print must not add up to the output limit
    loaded: list[ModuleType] = []

    def answer() -> Reply:
        loaded[:] = loaded or [_load(path)]
        from judge.kit import calls

        made = getattr(calls, request["call"])(loaded[0], *blobs, **request["arguments"])
        return ({}, made) if isinstance(made, bytes) else (made, b"")

    for line in requests:
        request = json.loads(line)
        blobs = [requests.read(size) for size in request["sizes"]]
        # The sandbox limits only the total CPU time. This timer kills the process if one call takes too long.
        signal.setitimer(signal.ITIMER_PROF, request["cpu_s"])
        reply, blob = _guarded(answer)
        replies.write(json.dumps({**reply, "sizes": [len(blob)]}).encode() + b"\n")
        replies.write(blob)
        replies.flush()


def _interact(path: str) -> None:
    read_fd, write_fd = os.dup(0), os.dup(1)
    os.dup2(2, 1)

    def converse() -> Reply:
        module = _load(path)
        from judge.kit import Dialogue, calls

        with open("input", "rb") as input, open("answer", "rb") as answer:
            return calls.interact(module, input.read(), Dialogue(read_fd, write_fd), answer.read()), b""

    reply, _ = _guarded(converse)
    with open("reply", "w", encoding="ascii") as file:
        json.dump(reply, file)


if __name__ == "__main__":
    {"serve": _serve, "interact": _interact}[sys.argv[1]](sys.argv[2])
