"""Searches for a small input on which a submission fails, for `judge stress`."""

import shlex
from pathlib import Path

from judge.api import make_options, read_submission
from judge.atomic_write import write_atomically
from judge.authoring.explain import Explanation, explain_run
from judge.authoring.stress import StandIns, StressResult, stress, stress_problem
from judge.authoring.stress.setup import DEFAULT_GENERATOR_ARGS
from judge.authoring.wording import counted
from judge.cache import cached, digest
from judge.checking import TestData
from judge.languages import CompileError
from judge.model import Frozen, Program, Verdict
from judge.overwriting import Receipt, real_path, refuse_overwrite
from judge.workflows.run_submission import SubmissionFlags
from judge.workflows.session import Session

_KEY_DIGITS = 10


class StressRequest(SubmissionFlags, kw_only=True):
    problem: str | None  # None: `gen` and `brute` stand in for it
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
    replay: str | None = None  # the command that runs the submission on the input that was found
    explanation: Explanation | None = None
    compile_error: CompileError | None = None


def stress_submission(session: Session, request: StressRequest) -> Stressed:
    options = make_options(
        time_limit_s=request.time_limit, memory_limit_mib=request.memory_limit, tolerance=request.tolerance
    )
    package = None if request.problem is None else session.load(request.problem)
    paths = request.gen, request.brute, request.validator
    generator, brute, validator = (read_submission(path) if path else None for path in paths)
    problem = stress_problem(package, StandIns(generator, brute, validator, request.gen_args), session.config)
    program = read_submission(request.submission, request.language)
    if save := request.save:
        refuse_overwrite("--save", [save], Receipt(save).covers, (package, paths, Path(request.submission)))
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
    if request.explain or (request.explain_crash and found.result.verdict is Verdict.RTE):
        session.update("Running it again under the sanitizers")
        data = TestData(found.input, result.answer)
        explanation = explain_run(judge, problem, program, problem.tests()[-1], data, found.result)
    kept = keep_input(found.input, result.answer if brute else None)
    return Stressed(program, result, _replay_command(request, kept), explanation)


def save_input(path: Path, input: bytes) -> None:
    write_atomically(real_path(path), input)
    Receipt(path).add([path])


def keep_input(input: bytes, answer: bytes | None = None) -> Path:
    """Stores an input in the cache, so that a printed command can name it.

    With an answer, the file's folder is a problem of one test.
    """

    def write(folder: Path) -> None:
        (folder / "found.in").write_bytes(input)
        if answer is not None:
            (folder / "found.ans").write_bytes(answer)

    return cached("stress", digest(input, answer)[:_KEY_DIGITS], write) / "found.in"


def _replay_command(request: StressRequest, kept: Path) -> str:
    if request.problem is None:
        words = [str(kept.parent), request.submission, "--no-record"]
    else:
        # Only the copy in the cache has the brute force's answer beside it.
        input = request.save if request.save and not request.brute else kept
        words = [request.problem, request.submission, "--input", str(input)]
    flags = {
        "--lang": request.language,
        "--time-limit": request.time_limit,
        "--memory-limit": request.memory_limit,
        "--tolerance": request.tolerance,
    }
    words += [word for flag, value in flags.items() if value is not None for word in (flag, str(value))]
    return shlex.join(["judge", "run", *words])
