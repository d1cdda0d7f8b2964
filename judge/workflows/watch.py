"""Judges a submission again whenever one of its files is saved, for `judge run --watch`.

Folders are watched, not files, because many editors save by replacing the file. An event only says that
something may have changed: the job is then read again, and judged if it differs. So an editor's swap files
and the user's logs start nothing.
"""

import os
import stat
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import Future
from contextlib import suppress
from pathlib import Path
from typing import Protocol

import watchfiles
from msgspec.structs import replace

from judge.config import FILE_NAME, config_files
from judge.errors import JudgeError, UsageError, describe_error
from judge.grading.schedule import workers
from judge.languages import paths_to_watch, read_program
from judge.model import Frozen, SubmissionResult, Verdict
from judge.packages import find_problem
from judge.packages.beside import CPH_FOLDER
from judge.packages.paths import files_of
from judge.workflows.run_submission import Job, Run, RunRequest, read_job, run_job
from judge.workflows.session import Session

_QUIET_MS = 10  # a save is taken to be over after this long without an event
_LONGEST_BURST_MS = 200
_RECHECK_MS = 500  # some file systems, such as network ones, send no events
_ERROR_DELAY_S = 0.15  # a file that is missing in the middle of a save is not worth a message

Stamps = dict[Path, tuple[int, ...]]


class Display(Protocol):
    """Shows the rounds. Once a round is outdated, nothing more of it is shown."""

    def begin(self) -> None: ...
    def result(self, job: Job, result: SubmissionResult) -> None: ...
    def end(self, job: Job, run: Run) -> None: ...
    def error(self, error: JudgeError | OSError) -> None: ...


class _State(Frozen):
    """All that decides a round's result."""

    job: Job | None
    fault: str  # why there is no job
    stamps: Stamps


def watch(new_session: Callable[[], Session], request: RunRequest, display: Display) -> None:
    """Runs until it is interrupted. Raises UsageError if there is no such problem or submission."""
    if request.input is not None and not request.input.is_file():
        raise UsageError(f"{request.input}: with --watch, --input must be a file")
    if request.problem is not None:
        find_problem(request.problem)
    if not request.submission.exists():
        read_program(request.submission)  # which names the likely slip
    with workers(1) as pool:
        watcher = _Watcher(new_session, replace(request, no_record=True), display, pool.submit)
        try:
            watcher.run()
        finally:
            watcher.close()


class _Watcher:
    def __init__(
        self,
        new_session: Callable[[], Session],
        request: RunRequest,
        display: Display,
        start: Callable[..., Future[None]],
    ) -> None:
        self._new_session, self._request, self._display, self._start = new_session, request, display, start
        self._session = new_session()
        self._settings: Stamps = {}
        self._state = _State(None, "", {})
        self._round: Future[None] | None = None
        self._outdated = threading.Event()
        self._last_failure: str | None = None

    def run(self) -> None:
        self._refresh()
        while True:
            folders = self._folders()
            with suppress(FileNotFoundError):  # a folder was deleted just now
                self._follow(folders)

    def close(self) -> None:
        self._outdated.set()
        self._session.abandon()

    def _follow(self, folders: set[Path]) -> None:
        """Returns when other folders must be watched."""
        events = watchfiles.watch(
            *folders,
            watch_filter=None,
            recursive=False,
            step=_QUIET_MS,
            debounce=_LONGEST_BURST_MS,
            rust_timeout=_RECHECK_MS,
            yield_on_timeout=True,
            ignore_permission_denied=True,
        )
        for count, changes in enumerate(events):
            if self._round and self._round.done():
                self._round.result()  # raises if the output's reader has gone
            # A file may have been added before the watching began.
            if changes or not count or _stamps(self._state.stamps) != self._state.stamps:
                self._refresh()
                if self._folders() != folders:
                    return

    def _refresh(self) -> None:
        with suppress(JudgeError):
            settings = _stamps([Path(FILE_NAME), *self._settings, *config_files()])
            if self._settings and settings != self._settings:
                self._drop_round()
                self._renew_session()
            self._settings = settings
        state = self._read()
        if state != self._state:
            self._drop_round()
            self._state, self._outdated = state, threading.Event()
            self._round = self._start(self._play, self._session, state, self._outdated)

    def _read(self) -> _State:
        request, job, fault = self._request, None, ""
        paths = {request.submission, *self._settings}
        try:
            config = self._session.config
            paths.update(
                paths_to_watch(replace(read_program(request.submission), language=request.language), config)
            )
            job = read_job(config, request)
            paths.update(files_of((job.problem, job.program, job.options)))
        except (JudgeError, OSError) as error:
            fault = describe_error(error)
            paths.update(self._state.stamps)
        return _State(job, fault, _stamps(paths))

    def _folders(self) -> set[Path]:
        job, request = self._state.job, self._request
        roots = {request.submission.parent, job.problem.folder if job else Path(request.problem or ".")}
        folders = {*roots, request.submission, *(path.parent for path in self._state.stamps)}
        folders |= {Path(os.path.realpath(path)).parent for path in self._state.stamps if path.is_symlink()}
        for root in roots:  # a first test may be saved in a folder that had none
            with suppress(OSError):
                folders |= {each for each in root.iterdir() if each.name[0] != "." or each.name == CPH_FOLDER}
        return {each.resolve() for each in folders if os.path.isdir(each)}  # noqa: PTH112 (it never raises)

    def _drop_round(self) -> None:
        self._outdated.set()
        if self._round and not self._round.done():
            self._renew_session()
        if self._round:
            self._round.result()

    def _renew_session(self) -> None:
        """Closing a session kills its compiler and its runs."""
        old, self._session = self._session, self._new_session()
        old.abandon()

    def _play(self, session: Session, state: _State, outdated: threading.Event) -> None:
        def on_result(result: SubmissionResult) -> None:
            if outdated.is_set():
                raise JudgeError("outdated")
            if result.verdict is not Verdict.CE:
                self._last_failure = result.failure.name if result.failure else None
            self._display.result(job, result)

        if state.job is None:
            if not outdated.wait(_ERROR_DELAY_S):
                self._display.begin()
                self._display.error(UsageError(state.fault))
            return
        job = replace(state.job, options=replace(state.job.options, first_test=self._last_failure))
        self._display.begin()
        try:
            run = run_job(session, job, on_result)
            if not outdated.is_set():
                self._display.end(job, run)
        except BrokenPipeError:
            raise
        except (JudgeError, OSError) as error:
            if not outdated.is_set():
                self._display.error(error)


def _stamps(paths: Iterable[Path]) -> Stamps:
    """A stamp differs after any change to its file. It is empty for a folder, or if there is no such file."""
    stamps: Stamps = {}
    for path in paths:
        stamps[path] = ()
        with suppress(OSError):
            status = path.stat()
            if not stat.S_ISDIR(status.st_mode):
                stamps[path] = status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
    return stamps
