"""What every workflow is given: the settings, a judge, and a listener for its progress and warnings."""

import os
import threading
from collections.abc import Callable
from contextlib import ExitStack
from functools import cached_property
from typing import TYPE_CHECKING, Protocol

from judge.config import Config, load_config
from judge.errors import JudgeError
from judge.grading import Judge, Progress, Stage
from judge.model import Problem
from judge.packages import load_problem
from judge.sandbox import Level, require_isolation

if TYPE_CHECKING:
    from judge.records.batch import Batch
    from judge.records.store import Record

UNISOLATED = "programs are running without isolation, so judge only code that you trust. See `judge doctor`."
_LABELS = {
    Stage.COMPILING: "Compiling",
    Stage.GENERATING: "Generating tests (first use only)",
    Stage.TIMING: "Timing the accepted solutions (first use only)",
    Stage.JUDGING: "Judging",
}


class Listener(Protocol):
    def update(self, label: str, done: int = 0, total: int = 0) -> None:
        """Hears what is being done and how far it has come. A `total` of 0 is unknown."""

    def warn(self, message: str) -> None: ...


class Session(ExitStack):
    """Use it in `with`. It can serve several workflows in turn, which then share one judge."""

    def __init__(self, listener: Listener, sandbox: Level | None = None, jobs: int | None = None) -> None:
        super().__init__()
        self._listener, self.update = listener, listener.update
        self._sandbox, self._jobs = sandbox, jobs
        self._starting, self._is_abandoned = threading.Lock(), False

    def warn(self, *messages: str) -> None:
        for message in messages:
            self._listener.warn(message)

    def abandon(self) -> None:
        """Closes the session while another thread is using it. That thread's workflow then fails."""
        with self._starting:
            self._is_abandoned = True
            self.close()

    @cached_property
    def config(self) -> Config:
        return load_config()

    @cached_property
    def quiet_judge(self) -> Judge:
        """The judge, started on first use. The caller must check its level of isolation."""
        with self._starting:
            if self._is_abandoned:
                raise JudgeError("judging was interrupted")
            return self.enter_context(Judge(self.config, self._sandbox, self._jobs))

    @cached_property
    def judge(self) -> Judge:
        """The judge for the user's own programs. It warns once if it cannot isolate them."""
        if self.quiet_judge.level is Level.NONE:
            self.warn(UNISOLATED)
        return self.quiet_judge

    def isolated_judge(self) -> Judge:
        """The judge for other people's programs. Without isolation it needs `--sandbox none`."""
        require_isolation(self.quiet_judge.level, self._sandbox)
        return self.quiet_judge

    def load(self, name: str | os.PathLike[str], *, needs_answers: bool = True) -> Problem:
        """Loads a problem, and passes on its warnings."""
        problem = load_problem(name, self.config, needs_answers=needs_answers)
        self.warn(*problem.warnings)
        return problem

    def listen(self, progress: Progress) -> None:
        """The listener to give to `Judge.run`."""
        if progress.warning:
            self.warn(progress.warning)
        else:
            self.update(_LABELS[progress.stage], progress.done, progress.total)

    def run_batch(self, batch: "Batch", keep: "Callable[[Record], object] | None" = None) -> None:
        """Judges the batch, and gives each new record to `keep` as soon as it is known."""
        self.update("Judging", 0, batch.waiting)
        for done, record in enumerate(batch.run(), 1):
            if keep:
                keep(record)
            self.update("Judging", done, batch.waiting)

    def with_sample_outputs(self, problem: Problem) -> Problem:
        """Has the main solution answer the samples. If it fails, the statement can still be shown."""
        try:
            self.update("Answering the samples (first use only)")
            return self.quiet_judge.with_sample_outputs(problem)
        except JudgeError as error:
            self.warn(f"the samples of {problem.name} are shown without their outputs: {error}")
            return problem
