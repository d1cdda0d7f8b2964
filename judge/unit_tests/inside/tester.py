"""The process that runs the tests. Its standard input is the link, and its standard output a socket to judge.

It sends judge one line of JSON when the tests are loaded. Then, for each line that judge sends, it runs the
next test and answers with the outcome. Without `tests` in its settings, it only lists the tests.
"""

import io
import json
import math
import os
import random
import sys
import unittest
from collections import Counter
from os import _exit
from typing import Any, NoReturn

from . import gradescope
from .failures import explain, headline, places
from .guard import Guard
from .handles import is_handle
from .importing import CannotCross, Importer
from .programs import redirect_programs
from .runners import Failure, Found, run_unittest
from .subclassing import allow_subclasses


class _Sink(io.TextIOBase):
    def write(self, text: str) -> int:
        return len(text)


class Tester:
    def __init__(self, settings: dict[str, Any]) -> None:
        self._keys: list[str] | None = settings["tests"]
        self._root = os.getcwd()  # noqa: PTH109
        self._reports = open(os.dup(1), "w", encoding="utf-8", errors="replace")  # noqa: SIM115, PTH123
        link, nothing = os.dup(0), os.open(os.devnull, os.O_RDWR)
        self.guard = None
        if self._keys is not None:
            self._orders = open(os.dup(1), "rb")  # noqa: SIM115, PTH123
            self.guard = Guard(link, settings, self._end)
        os.dup2(nothing, 0)
        os.dup2(nothing, 1)
        sys.stdout = _Sink()
        self.importer = Importer(settings, self.guard)

    def report(self, message: dict[str, Any]) -> None:
        self._reports.write(json.dumps(message, default=repr, ensure_ascii=False) + "\n")
        self._reports.flush()

    def _report_outcome(self, outcome: dict[str, Any]) -> None:
        assert self.guard
        journal = self.guard.journal
        calls = [f"{call.text} {call.outcome}" for call in journal.calls]
        if outcome["status"] != "passed":
            outcome = {"calls": calls, "unfinished": journal.unfinished, **journal.printed, **outcome}
        self.report(outcome)

    def _end(self, status: str, message: str) -> NoReturn:
        self._report_outcome({"status": status, "message": message, "is_last": True})
        _exit(0)

    def serve(self, found: list[Found], errors: dict[str, BaseException]) -> None:
        self.importer.finish_loading(self._root)
        # A parameter's name may come from the submission, so a test is known by its place.
        places, tests = Counter[tuple[str, str]](), {}
        for test in found:
            places[test.file, test.function] += 1
            tests[f"{test.file}::{test.function}::{places[test.file, test.function]}"] = test
        if self.guard is None or self._keys is None:
            self._list(tests, errors)
        else:
            self._run(self.guard, self._keys, tests, errors)
        _exit(0)

    def _list(self, tests: dict[str, Found], errors: dict[str, BaseException]) -> None:
        listed = [
            {"key": key, "file": test.file, "name": test.name, **test.marks}
            for key, test in tests.items()
            if test.counts
        ]
        faults = []
        for file, error in errors.items():
            file, line = next(reversed(places(error, self._root)), (file, 0))
            cause = str(error) if type(error) is CannotCross else headline(error)
            lacking = error.name if isinstance(error, ModuleNotFoundError) else None
            faults.append({"file": file, "line": line, "cause": cause, "module": lacking})
        self.report({"tests": listed, "faults": faults})

    def _run(
        self, guard: Guard, keys: list[str], tests: dict[str, Found], errors: dict[str, BaseException]
    ) -> None:
        # Code outside the tests may hold a hidden test's values, so its lines are not shown.
        unloaded = {
            file: {**explain(Failure(error), guard, self.importer), "assertion": ()}
            for file, error in errors.items()
        }
        lost = {"status": "error", "message": "the test is no longer there once the submission is imported"}
        self.report({"status": "passed"})
        for key, following in zip(keys, [*keys[1:], ""], strict=True):
            if not self._orders.readline():
                return
            guard.begin_test()
            gradescope.scores.clear()
            if key not in tests:
                self._report_outcome(
                    unloaded.get(key.partition("::")[0]) or next(iter(unloaded.values()), lost)
                )
                continue
            failure = tests[key].run(tests.get(following))
            refusal = guard.journal.refusal
            outcome: dict[str, Any] = (
                explain(failure, guard, self.importer) if failure else {"status": "passed"}
            )
            if refusal:
                outcome |= {"status": "failed", "message": refusal}
            elif gradescope.scores and math.isfinite(gradescope.scores[-1]):
                outcome["score"] = gradescope.scores[-1]
            self._report_outcome({**outcome, "description": tests[key].description})


def _adapt_standard_library() -> None:
    import dataclasses
    import inspect

    def getsource(target: Any, local: Any = inspect.getsource) -> Any:
        if hasattr(target, "_judge_number"):
            raise CannotCross("the submission's source cannot cross to the tests")
        return local(target)

    def fields(target: Any, local: Any = dataclasses.fields) -> Any:
        return target._judge_owner.request("fields", target) if is_handle(target) else local(target)

    dataclasses.fields = fields  # type: ignore[assignment]
    inspect.getsource = getsource  # type: ignore[assignment]
    unittest.main = lambda *args, **kwargs: None  # type: ignore[assignment]


def main(settings: dict[str, Any]) -> None:
    run = run_unittest
    if settings["packages"]:
        from .with_pytest import run_pytest as run
    random.seed(0)  # parameters that are drawn at random are the same when listed and when run
    tester = Tester(settings)
    _adapt_standard_library()
    allow_subclasses()
    redirect_programs(tester.guard, settings["submitted"], settings["modules"])
    gradescope.install(settings["submitted"])
    for name in settings["modules"]:
        sys.modules.pop(name, None)
    sys.meta_path.insert(0, tester.importer)
    sys.path.append(os.getcwd())  # noqa: PTH109
    run(settings["test_files"], tester.serve)
