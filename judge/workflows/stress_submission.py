"""Searches for a small input on which a submission fails, for `judge stress`."""

import shlex
from pathlib import Path

from msgspec.structs import replace

from judge.api import make_options, read_submission
from judge.atomic_write import write_atomically
from judge.authoring.add_test import takes_new_tests
from judge.authoring.explain import Explanation, explain_run
from judge.authoring.stress import StandIns, StressResult, stress, stress_problem
from judge.authoring.stress.setup import DEFAULT_GENERATOR_ARGS, blank_problem, is_seeded_by_clock
from judge.authoring.wording import counted
from judge.cache import cached, digest
from judge.checking import TestData
from judge.errors import PackageError, UsageError
from judge.languages import CompileError
from judge.model import Frozen, Group, Program
from judge.overwriting import Receipt, real_path, refuse_overwrite
from judge.packages.beside import is_known_to_cph, package_of
from judge.packages.plain import answer_path
from judge.workflows.choose_problem import Chosen, SubmissionFlags, choose_problem, with_checking
from judge.workflows.session import Session

_KEY_DIGITS = 10


class StressRequest(SubmissionFlags, kw_only=True):
    problem: str | None  # None: the submission's own package or CPH problem, or else `gen` and `brute`
    submission: str
    gen: Path | None = None
    gen_args: str = DEFAULT_GENERATOR_ARGS
    brute: Path | None = None
    validator: Path | None = None
    budget: float  # in seconds
    seed: int = 0
    save: Path | None = None


class Stressed(Frozen):
    program: Program
    result: StressResult
    answer: bytes | None = None  # to the input that was found, if a solution gave one
    replay: str | None = None  # the command that runs the submission on that input
    keep: str | None = None  # the command that adds it to the tests, if one can
    explanation: Explanation | None = None
    compile_error: CompileError | None = None


def stress_submission(session: Session, request: StressRequest) -> Stressed:
    options = make_options(
        time_limit_s=request.time_limit, memory_limit_mib=request.memory_limit, tolerance=request.tolerance
    )
    config = session.config
    program = read_submission(request.submission, request.language, config=config, debug=request.debug)
    chosen = _choose(session, request)
    given = with_checking(chosen.problem, request, config)
    paths = request.gen, request.brute, request.validator
    generator, brute, validator = (read_submission(path, config=config) if path else None for path in paths)
    stand_ins = StandIns(generator, brute, validator, request.gen_args)
    problem = stress_problem(given, stand_ins, has_own_checker=request.checker is not None)
    if save := request.save:
        # The files of an earlier search may have become tests of this problem, and may still be replaced.
        reads = replace(given, root=Group("", ()), unanswered=()), paths, program
        refuse_overwrite("--save", [save, answer_path(save)], Receipt(save).covers, reads)
    session.warn(*problem.warnings)
    if not problem.checkers:
        session.warn("without --brute nothing checks the output, so only crashes and broken limits are found")
    if generator and is_seeded_by_clock(generator):
        session.warn(
            f"{generator.name} takes its seed from the clock, so its inputs may repeat, and cannot be made "
            "again. Seed it with its first argument, as in mt19937 rng(atoi(argv[1]))"
        )
    judge = session.judge
    try:
        result = stress(
            judge,
            problem,
            program,
            options,
            budget_s=request.budget,
            seed=request.seed,
            progress=session.update,
        )
    except CompileError as error:
        return Stressed(program, StressResult(None, 0, 0.0), compile_error=error)
    if result.unanswered:
        session.warn(
            f"passed over {counted(result.unanswered, 'input')} that took too long to make or to answer"
        )
    if not (found := result.counterexample):
        return Stressed(program, result)
    explanation = None
    if request.explains(found.result.verdict):
        session.update("Running it again under the sanitizers")
        data = TestData(found.input, result.answer)
        explanation = explain_run(judge, problem, program, problem.tests()[-1], data, found.result)
    answer = result.answer if problem.main_solution and not problem.interactor else None
    kept = keep_input(found.input, answer if brute else None)
    replay = _replay_command(request, chosen, kept, is_checked=bool(problem.checkers))
    can_keep = request.gen and not request.save and (answer is not None or chosen.problem.checks_new_inputs())
    keep = ["judge", "add", request.problem or request.submission, str(kept)]
    can_keep = can_keep and (chosen.package is None or takes_new_tests(chosen.problem))
    return Stressed(program, result, answer, replay, shlex.join(keep) if can_keep else None, explanation)


def save_test(path: Path, input: bytes, answer: bytes | None) -> list[Path]:
    """Writes the input and its answer, and returns their paths."""
    files = {path: input} | ({} if answer is None else {answer_path(path): answer})
    for file, content in files.items():
        write_atomically(real_path(file), content)
    if answer is None:
        answer_path(path).unlink(missing_ok=True)  # an earlier search wrote it, for another input
    Receipt(path).add(files)
    return list(files)


def keep_input(input: bytes, answer: bytes | None = None) -> Path:
    """Stores an input in the cache, so that a printed command can name it.

    With an answer, the file's folder is a problem of one test.
    """

    def write(folder: Path) -> None:
        (folder / "found.in").write_bytes(input)
        if answer is not None:
            (folder / "found.ans").write_bytes(answer)

    return cached("stress", digest(input, answer)[:_KEY_DIGITS], write) / "found.in"


def _choose(session: Session, request: StressRequest) -> Chosen:
    source = Path(request.submission)
    if request.problem is not None or package_of(source) or is_known_to_cph(source, session.config):
        try:
            return choose_problem(request.problem, source, session.config)
        except PackageError as error:
            if request.problem is not None or request.gen is None:
                raise
            session.warn(f"the problem beside {source} is not used: {error}")
    if request.gen is None:
        raise UsageError("give a problem before the submission, or a program that prints inputs with --gen")
    return Chosen(blank_problem(session.config))


def _replay_command(request: StressRequest, chosen: Chosen, kept: Path, *, is_checked: bool) -> str:
    flags = {
        "--lang": request.language,
        "--time-limit": request.time_limit,
        "--memory-limit": request.memory_limit,
    }
    input = ["--input", str(request.save or kept)]
    if chosen.package or chosen.files:
        words = ["run", *filter(None, [request.problem]), request.submission, *input]
    elif is_checked:
        words = ["run", str(kept.parent), request.submission, "--no-record"]
    else:
        words = ["exec", request.submission, *input]
    if words[0] == "run":
        flags |= {
            "--tolerance": request.tolerance,
            "--checker": request.checker,
            "--interactor": request.interactor,
        }
        words += ["--ignore-case"] * request.ignore_case
    words += [word for flag, value in flags.items() if value is not None for word in (flag, str(value))]
    return shlex.join(["judge", *words, *["--debug"] * request.debug])
