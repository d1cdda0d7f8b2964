"""Does one job, from its claim to its recorded result."""

import logging
import threading
import time
from functools import partial
from uuid import UUID

from msgspec.structs import replace

from judge.errors import JudgeError, PackageError, UsageError, describe_error
from judge.grading import Judge, Options
from judge.grading.slots import Slots
from judge.languages import MissingToolchain
from judge.model import Limits, Problem, Program, SubmissionResult, Verdict, judge_error_result
from judge.server.access import Viewer
from judge.server.judging.claims import Claim, Superseded, claim, find_job, finishing
from judge.server.judging.hacks import HackResult, record_hack, try_hack
from judge.server.judging.rejudging import follow_judgement
from judge.server.models import Hack, Judgement, Submission, Worker
from judge.server.outages import persistently
from judge.server.problems.versions import languages_of, load_version
from judge.server.queue.jobs import needs_of, requeue
from judge.server.tallies import count_verdict
from judge.server.worker.disturbances import Disturbances
from judge.server.worker.progress import ProgressWriter

MAX_ATTEMPTS = 3

log = logging.getLogger(__name__)


class JobRunner:
    """Runs the jobs of one worker. It is safe to share between threads."""

    def __init__(self, judge: Judge, worker: Worker) -> None:
        self.progress = ProgressWriter()
        self.disturbances = Disturbances()
        self._is_stopping = False
        self._judge = judge
        self._worker = worker
        self._places = Slots(worker.slots)
        self._counting = threading.Lock()
        self.totals = {"judged": 0, "busy_s": 0.0}  # fields of the worker's row, saved with each heartbeat

    def stop(self) -> None:
        """From now on, jobs that have not started are put back into the queue."""
        self._is_stopping = True
        self.disturbances.note()  # a machine that shuts down sends its signal to the submissions too

    def run(self, ticket: UUID) -> None:
        """Does the job that has this ticket. If no waiting job has it any more, does nothing."""
        job = persistently(lambda: find_job(ticket))
        if job is None:
            return
        # A job's last attempt runs alone, so that it is not blamed for a crash that another job causes.
        with self._places.take(alone=job.attempt + 1 == MAX_ATTEMPTS):
            if self._is_stopping:
                persistently(lambda: requeue(job))
                return
            started_s = time.monotonic()
            try:
                self._do(persistently(lambda: claim(job, self._worker)))
            except Superseded:
                return
            with self._counting:
                self.totals["judged"] += 1
                self.totals["busy_s"] += time.monotonic() - started_s

    def _do(self, held: Claim) -> None:
        try:
            if held.job.attempt > MAX_ATTEMPTS:
                raise JudgeError(f"judging was given up after {MAX_ATTEMPTS} attempts that did not finish")
            self._require_languages(held)
            problem = persistently(
                lambda: load_version(self._judge, held.version, held.late_tests, name=held.task.name)
            )
            program = persistently(held.submission.program)
            if isinstance(held.job, Hack):
                attempt = partial(try_hack, self._judge, problem, program, bytes(held.job.input))
                outcome = self.disturbances.avoiding(
                    attempt, lambda each: each.state is not Hack.State.FAILED
                )
                persistently(lambda: record_hack(held, outcome))
            else:
                judging = partial(self._judged, held, problem, program)
                self._end(held, self.disturbances.avoiding(judging, _has_failure))
        except Superseded:
            raise
        except (JudgeError, OSError) as error:
            self._fail(held, describe_error(error))
        except Exception as error:  # even after a bug in judge, the job must get a result
            log.exception("Judging submission %s failed", held.submission.pk)
            self._fail(held, f"the judge failed: {error!r}")

    def _require_languages(self, held: Claim) -> None:
        """Puts the job back if this worker lacks a language that it needs.

        The list made when the job was queued can be too short: hacks and trials also run the validators,
        and the package may have been replaced.
        """
        own_input = isinstance(held.job, Hack) or held.submission.kind == Submission.Kind.TRIAL
        tools = persistently(
            lambda: languages_of(held.version, held.task.name, self._judge.config, own_input=own_input)
        )
        needs = needs_of(held.submission.language, tools)
        if not set(needs.split()) <= set(self._worker.languages):
            persistently(lambda: requeue(held.job, needs))
            raise Superseded

    def _judged(self, held: Claim, problem: Problem, program: Program) -> SubmissionResult:
        options = Options(pictures=True)
        if held.submission.kind == Submission.Kind.TRIAL:
            options = persistently(lambda: _trial_options(held.submission))
        try:
            return self._judge.run(problem, program, options, self.progress.listener(held))
        except UsageError as error:
            if options.input is None or isinstance(error, PackageError | MissingToolchain):
                raise
            # The user has to correct an invalid input, just as a source that does not compile.
            return replace(self._no_result(held, str(error)), verdict=Verdict.CE)
        finally:
            self.progress.forget(held)

    def _fail(self, held: Claim, message: str) -> None:
        if isinstance(held.job, Hack):
            persistently(lambda: record_hack(held, HackResult(Hack.State.ERROR, message, Verdict.JE)))
        else:
            self._end(held, self._no_result(held, message))

    def _no_result(self, held: Claim, message: str) -> SubmissionResult:
        version = held.version
        return judge_error_result(
            held.task.name,
            held.submission.language,
            self._worker.sandbox,
            version.max_score,
            Limits(version.time_limit_s, version.memory_limit_mib, version.output_limit_mib),
            message,
        )

    def _end(self, held: Claim, result: SubmissionResult) -> None:
        is_trial = held.submission.kind == Submission.Kind.TRIAL
        if result.verdict is Verdict.JE and not is_trial:
            log.warning("Judge error on submission %s: %r", held.submission.pk, result.cause)
            if held.job.attempt == 1:  # try once more: the fault may be temporary, or this machine's
                persistently(lambda: requeue(held.job))
                raise Superseded
        persistently(lambda: _record(held, result))


def _trial_options(trial: Submission) -> Options:
    """If trials are not checked, the output shown must not reveal where it differs from the answer."""
    is_checked = Viewer(trial.contest, trial.user).trials_are_checked(trial.problem_id)
    return Options(
        pictures=True, input=bytes(trial.input or b""), show_accepted=True, locate_difference=is_checked
    )


def _has_failure(result: SubmissionResult) -> bool:
    return result.verdict is not Verdict.AC or any(test.verdict is not Verdict.AC for test in result.tests)


def _record(held: Claim, result: SubmissionResult) -> None:
    assert isinstance(held.job, Judgement)
    with finishing(held, **Judgement.result_fields(result)) as changes:
        follow_judgement(changes, held.job)
        if held.job.current and held.submission.kind == Submission.Kind.SOLUTION:
            count_verdict(held.submission, result.verdict)
