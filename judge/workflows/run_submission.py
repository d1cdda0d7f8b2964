"""Judges one submission and records the run, for `judge run`."""

import getpass
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from judge.api import make_options, read_submission
from judge.atomic_write import write_atomically
from judge.authoring.wording import some
from judge.config import Config
from judge.errors import UsageError
from judge.folders import bundled_folder
from judge.grading import Options
from judge.grading.selection import matching, with_checkers
from judge.model import Frozen, Problem, Program, SubmissionResult, TestCase, TestResult, Verdict
from judge.naming import storable
from judge.overwriting import check_page, real_path
from judge.packages.plain import one_group
from judge.records.store import new_record, read_sources, save_record
from judge.workflows.choose_problem import SubmissionFlags, choose_problem, with_checking
from judge.workflows.session import Session

if TYPE_CHECKING:
    from judge.authoring.explain import Explanation

_NAMED_INPUTS = 5
_SCRATCH_OUTPUTS = ("output.txt", "out.txt")


class RunRequest(SubmissionFlags, kw_only=True):
    problem: str | None  # None: the tests are found from the submission's path
    submission: Path
    all_tests: bool = False
    verbose: bool = False
    tests: str | None = None
    input: Path | None = None
    html: Path | None = None
    author: str | None = None
    no_record: bool = False


class Job(Frozen):
    """A request with its problem and submission read."""

    request: RunRequest
    problem: Problem
    program: Program
    options: Options
    language_names: dict[str, str]  # by id
    has_tests: bool  # otherwise there are only unanswered inputs to run
    test_files: tuple[Path, ...] = ()  # where the tests were found, if they lie loose beside the source
    recorded_package: Path | None = None  # None: the run is not recorded


class Run(Frozen):
    result: SubmissionResult | None  # None: no input has an answer
    explanation: "Explanation | None" = None
    # The runs on unanswered inputs. AC means only that the program ended normally.
    unanswered: tuple[TestResult, ...] = ()


def read_job(config: Config, request: RunRequest) -> Job:
    options = make_options(
        request.all_tests or request.verbose,
        request.time_limit,
        request.memory_limit,
        request.tolerance,
        request.tests,
        request.input,
    )
    chosen = choose_problem(request.problem, request.submission, config)
    problem = with_checking(chosen.problem, request, config)
    program = read_submission(
        request.submission,
        request.language,
        output_only=problem.output_only,
        config=config,
        debug=request.debug,
    )
    check_page(request.html, (problem, request.submission, options))
    has_tests, unanswered = bool(problem.tests()), problem.unanswered
    if options.input is not None and not problem.unit_tests:  # judging refuses an input for those
        has_tests = options.answer is not None or problem.checks_new_inputs()
        unanswered = () if has_tests else (TestCase(storable(str(request.input)), options.input),)
    elif request.tests is not None and unanswered:
        names = matching([test.name for test in (*problem.tests(), *unanswered)], request.tests)
        unanswered = tuple(test for test in unanswered if test.name in names)
        has_tests = has_tests and not 0 < len(names) == len(unanswered)
    if not has_tests and not unanswered:
        raise UsageError(_without_tests(problem, chosen.package, request.submission))
    # A run on part of the tests, or by other rules, says nothing about the problem as a whole.
    is_partial = request.tests is not None or request.input is not None
    is_recorded = not (request.no_record or is_partial or request.changes_checking or request.debug)
    package = chosen.package if is_recorded else None
    options = replace(
        options,
        pictures=package is not None or request.html is not None,
        show_accepted=options.show_accepted or request.verbose,
        keep_files=True,
    )
    files = chosen.files if request.input is None else ()
    languages = {identifier: language.name for identifier, language in config.languages.items()}
    doubts = _scratch_answers(problem, request.submission) if request.problem is None else []
    problem = replace(problem, unanswered=unanswered, warnings=(*problem.warnings, *doubts))
    return Job(request, problem, program, options, languages, has_tests, files, package)


def run_job(session: Session, job: Job, on_result: Callable[[SubmissionResult], None]) -> Run:
    """Gives the result to `on_result` as soon as it is known, since what follows may take seconds."""
    request, problem, program = job.request, job.problem, job.program
    session.warn(*problem.warnings)
    result = explanation = None
    if job.has_tests:
        if problem.unanswered:
            session.warn(f"{without_answers(problem)}, so the verdict leaves {_them(problem)} out")
        result = session.judge.run(problem, program, job.options, session.listen)
        on_result(result)
        if request.explains(result.verdict):
            from judge.authoring.explain import explain_result

            session.update("Looking for the cause")
            explanation = explain_result(session.judge, problem, program, job.options, result)
        _record(session, job, result, explanation)
    if not problem.unanswered or (result and result.verdict is Verdict.CE) or problem.output_only:
        return Run(result, explanation)
    tried = _run_unanswered(session, job)
    if result is None and not tried.tests:  # it did not compile, or the judge failed
        on_result(tried)
        return Run(tried)
    return Run(result, explanation, tried.tests)


def without_answers(problem: Problem) -> str:
    """A clause that names the unanswered inputs."""
    names = [each.input.name if isinstance(each.input, Path) else each.name for each in problem.unanswered]
    return f"{some(names, _NAMED_INPUTS)} {'has' if len(names) == 1 else 'have'} no answer"


def write_run_page(path: Path, job: Job, run: Run) -> None:
    from judge.reports.pages import run_page

    assert run.result is not None
    author, cause = job.request.author or "", _cause(run.explanation)
    page = run_page(job.problem, run.result, read_sources(job.program), author=author, cause=cause)
    write_atomically(real_path(path), page.encode())


def _without_tests(problem: Problem, package: Path | None, source: Path) -> str:
    if package is None:
        return (
            f"found no tests for {source}. Put 1.in and 1.ans beside it, fetch them with `judge listen`, "
            f"or name the problem: judge run PROBLEM {source}"
        )
    if problem.interactor:
        return f"{problem.name} has no tests. Put an input for the interactor in its folder, as 1.in."
    if problem.samples:
        return (
            f"{problem.name} has no tests, as its samples are not judged. If it is interactive, put "
            f"interactor.py and 1.in in its folder, or play the judge yourself with: judge exec {source}"
        )
    return f"{problem.name} has no tests. Put 1.in and 1.ans in its folder."


def _scratch_answers(problem: Problem, source: Path) -> list[str]:
    """Many editors and templates send a program's output to output.txt, which would then be its answer."""
    return [
        f"{test.answer.name} is taken as an answer. If your program wrote it, delete it; "
        "if it is right, rename it to expected.txt"
        for test in problem.tests()
        if isinstance(test.answer, Path)
        and test.answer.name.lower() in _SCRATCH_OUTPUTS
        and test.answer.parent == source.parent.resolve()
    ]


def _them(problem: Problem) -> str:
    return "it" if len(problem.unanswered) == 1 else "them"


def _run_unanswered(session: Session, job: Job) -> SubmissionResult:
    """Judges with no checker, so that only a crash or a limit can fail."""
    root = one_group(replace(test, answer=b"") for test in job.problem.unanswered)
    problem = with_checkers(replace(job.problem, root=root), lambda _: ())
    options = replace(
        job.options, run_all=True, show_accepted=True, pictures=False, tests=None, input=None, first_test=None
    )
    return session.judge.run(problem, job.program, options, session.listen)


def _record(session: Session, job: Job, result: SubmissionResult, explanation: "Explanation | None") -> None:
    if job.recorded_package is None:
        return
    package = job.recorded_package.resolve()
    # A bundled problem is recorded by name, so that the record outlives this installation.
    source = package.name if package.parent == bundled_folder() / "problems" else str(package)
    tests = tuple(
        replace(each, evidence=None) if each.verdict is Verdict.AC else each for each in result.tests
    )
    try:
        record = new_record(job.request.author or _login(), source, job.program, replace(result, tests=tests))
        save_record(replace(record, changed_rules=_changes_rules(job.options), cause=_cause(explanation)))
    except (UsageError, OSError) as error:
        session.warn(f"the run was not recorded: {error}")


def _cause(explanation: "Explanation | None") -> str:
    """Worded as a verdict's message is, with no full stop, so that pages can translate it."""
    if not (explanation and explanation.found):
        return ""
    return f"{explanation.sentence.removesuffix('.')}\n{explanation.source_line}".strip()


def _changes_rules(options: Options) -> bool:
    """Whether the options replace a limit or the tolerance."""
    return any(each is not None for each in (options.time_s, options.memory_mib, options.tolerance))


def _login() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # a user id without a name, as in many containers
        return "me"
