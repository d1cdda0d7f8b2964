"""Judges one submission and records the run, for `judge run`."""

import getpass
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from judge.api import make_options, read_submission
from judge.atomic_write import write_atomically
from judge.errors import UsageError
from judge.folders import bundled_folder
from judge.grading import Options
from judge.model import Frozen, Problem, Program, SubmissionResult, Verdict
from judge.overwriting import check_page, real_path
from judge.packages import find_problem
from judge.records.store import new_record, read_sources, save_record
from judge.workflows.session import Session

if TYPE_CHECKING:
    from judge.authoring.explain import Explanation


class SubmissionFlags(Frozen, kw_only=True):
    """The flags that every command which runs one submission takes."""

    language: str | None = None
    time_limit: float | None = None
    memory_limit: int | None = None
    tolerance: float | None = None
    explain: bool = False  # look for the cause of any failure with the sanitizers
    explain_crash: bool = False  # do so only for a runtime error


class RunRequest(SubmissionFlags, kw_only=True):
    problem: str
    submission: Path
    all_tests: bool = False
    tests: str | None = None
    input: Path | None = None
    html: Path | None = None
    author: str | None = None
    no_record: bool = False


class Run(Frozen):
    problem: Problem
    program: Program
    result: SubmissionResult
    explanation: "Explanation | None"


def run_submission(session: Session, request: RunRequest) -> Run:
    """Reads the problem and the submission afresh on each call."""
    # A run on part of the tests says nothing about the problem as a whole.
    recorded = not request.no_record and request.tests is None and request.input is None
    options = make_options(
        request.all_tests,
        request.time_limit,
        request.memory_limit,
        request.tolerance,
        request.tests,
        request.input,
    )
    options = replace(options, pictures=recorded or request.html is not None)
    problem = session.load(request.problem)
    program = read_submission(request.submission, request.language, output_only=problem.output_only)
    check_page(request.html, (problem, request.submission, options))
    result = session.judge.run(problem, program, options, session.listen)
    explanation = None
    if request.explain or (request.explain_crash and result.verdict is Verdict.RTE):
        from judge.authoring.explain import explain_result

        session.update("Looking for the cause")
        explanation = explain_result(session.judge, problem, program, options, result)
    if recorded:
        package = find_problem(request.problem).resolve()
        # A bundled problem is recorded by name, so that the record outlives this installation.
        source = package.name if package.parent == bundled_folder() / "problems" else str(package)
        record = new_record(request.author or _login(), source, program, result)
        try:
            save_record(replace(record, changed_rules=_changes_rules(options), cause=_cause(explanation)))
        except (UsageError, OSError) as error:
            session.warn(f"the run was not recorded: {error}")
    return Run(problem, program, result, explanation)


def write_run_page(path: Path, run: Run, author: str | None) -> None:
    from judge.reports.pages import run_page

    cause = _cause(run.explanation)
    page = run_page(run.problem, run.result, read_sources(run.program), author=author or "", cause=cause)
    write_atomically(real_path(path), page.encode())


def _cause(explanation: "Explanation | None") -> str:
    return (
        f"{explanation.sentence}\n{explanation.source_line}".strip()
        if explanation and explanation.found
        else ""
    )


def _changes_rules(options: Options) -> bool:
    """Whether the options replace a limit or the tolerance."""
    return any(each is not None for each in (options.time_s, options.memory_mib, options.tolerance))


def _login() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # a user id without a name, as in many containers
        return "me"
