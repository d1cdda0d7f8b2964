"""Shows what `judge run` finds, once or after every save."""

import json
import os
import time
from pathlib import Path

import click
from msgspec.structs import replace

from judge.authoring.wording import some
from judge.cli.evidence import whole_text
from judge.cli.explanation import print_explanation
from judge.cli.progress import ProgressBar
from judge.cli.result import print_result, print_unanswered
from judge.cli.terminal import echo, emit_json, paint, print_error, print_written
from judge.errors import JudgeError, UsageError
from judge.model import Evidence, Problem, SubmissionResult, TestResult, Verdict
from judge.model.results import JSON_FORMAT
from judge.naming import storable
from judge.workflows.run_submission import Job, Run, without_answers, write_run_page

# Fetched samples come without the problem's checker. These are the standard checker's words for a near miss.
_OPTION_FOR = {"only the letter case differs": "--ignore-case", "has no tolerance": "--tolerance 1e-6"}


class RunDisplay:
    def __init__(self, bar: ProgressBar, *, as_json: bool) -> None:
        self._bar, self._as_json = bar, as_json

    def result(self, job: Job, result: SubmissionResult) -> None:
        self._bar.clear()
        if self._as_json:
            return
        request = job.request
        build = f"{job.language_names.get(result.language, result.language)}{', debug build' * request.debug}"
        tests = some(_relative(job.test_files)) if request.tests is None else ""
        heading = f"{job.program.name} ({build}) on {tests or job.problem.name}"
        if _has_only_samples(job.problem):
            result = replace(result, groups=result.groups[:1])
        print_result(result, heading, every_test=job.options.run_all, verbose=request.verbose)
        for sign, option in _OPTION_FOR.items() if request.problem is None else ():
            if result.verdict is Verdict.WA and sign in result.cause:
                echo(paint(f"\nIf the statement allows that, add {option}.", dim=True))
        if result.failure and result.failure.name == job.options.first_test and not result.groups:
            echo(paint("\nThis test failed last time too. The others will run once it passes.", dim=True))

    def end(self, job: Job, run: Run) -> None:
        """Raises UsageError if there was no test to judge."""
        self._bar.clear()
        if self._as_json:
            self._emit(_as_json(job, run))
        else:
            print_explanation(run.explanation, asked=job.request.explain)
            print_unanswered(run.unanswered, verbose=job.request.verbose)
        if run.result is None:
            raise UsageError(
                f"nothing was judged, as {without_answers(job.problem)}. Put the answer to X.in in X.ans."
            )
        if page := job.request.html:
            write_run_page(page, job, run)
            print_written(page)

    def _emit(self, facts: dict[str, object]) -> None:
        emit_json(facts)


class WatchDisplay(RunDisplay):
    """On a terminal each round replaces the last. With --json, each round is one line."""

    def begin(self) -> None:
        self._bar.clear()
        if not self._as_json and os.environ.get("TERM") != "dumb":
            click.clear()

    def end(self, job: Job, run: Run) -> None:
        super().end(job, run)
        self._say_waiting()

    def error(self, error: JudgeError | OSError) -> None:
        self._bar.clear()
        print_error(error)
        self._say_waiting()

    def _emit(self, facts: dict[str, object]) -> None:
        click.echo(json.dumps(facts))

    def _say_waiting(self) -> None:
        echo(paint(f"\n{time.strftime('%H:%M:%S')}  Waiting for a save. Ctrl-C stops.\n", dim=True), err=True)


def _has_only_samples(problem: Problem) -> bool:
    """Whether its second group only repeats the first, as in a folder from `judge listen`."""
    names = [[test.name for test in group.tests()] for group in problem.root.groups()]
    return len(names) == 2 and names[0] == names[1] and all(test.sample for test in problem.tests())


def _relative(files: tuple[Path, ...]) -> list[str]:
    return [storable(os.path.relpath(file)) for file in files]


def _as_json(job: Job, run: Run) -> dict[str, object]:
    facts = run.result.to_json() if run.result else {"format": JSON_FORMAT, "verdict": None, "tests": []}
    if job.request.verbose and run.result:
        facts["tests"] = [
            each | _texts(test) for each, test in zip(facts["tests"], run.result.tests, strict=True)
        ]
    if job.request.explain:
        facts["explanation"] = run.explanation and run.explanation.to_json()
    if job.test_files:
        facts["test_files"] = _relative(job.test_files)
    if run.unanswered:
        facts["unanswered"] = [
            {"name": test.name, "ok": test.verdict is Verdict.AC, "message": test.message}
            | {"time_s": test.time_s, "memory_mib": test.memory_mib}
            | _texts(test)
            for test in run.unanswered
        ]
    return facts


def _texts(test: TestResult) -> dict[str, object]:
    evidence = test.evidence or Evidence()
    parts = {"input": evidence.input, "output": evidence.output, "stderr": evidence.stderr}
    return {name: whole_text(part) for name, part in parts.items()}
