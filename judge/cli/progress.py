"""A live progress bar on standard error, shown only on a terminal and only for work that takes a while."""

import os
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Self

from judge.cli.terminal import printable, warn
from judge.sandbox import Level
from judge.workflows.session import Session

if TYPE_CHECKING:
    import rich.progress

_DELAY_S = 0.25


@contextmanager
def terminal_session(sandbox: Level | None = None, jobs: int | None = None) -> Iterator[Session]:
    """A session for a workflow, which shows its progress and warnings on standard error."""
    with ProgressBar() as bar, Session(bar, sandbox, jobs) as session:
        yield session


class ProgressBar:
    """Use it in `with`. It appears shortly after an `update`, and is safe to share between threads."""

    def __init__(self) -> None:
        self._state = "", 0, 0
        self._display: rich.progress.Progress | None = None
        self._timer: threading.Timer | None = None
        self._lock = threading.RLock()
        self._is_visible = sys.stderr.isatty() and os.environ.get("TERM") != "dumb"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._is_visible = False
        self.clear()

    def clear(self) -> None:
        """Removes the bar until the next `update`, so that something else can be printed."""
        with self._lock:
            if self._timer:
                self._timer.cancel()
            if self._display:
                self._display.stop()
            self._timer = self._display = None

    def warn(self, message: str) -> None:
        with self._lock:
            self.clear()
            warn(message)

    def update(self, label: str, done: int = 0, total: int = 0) -> None:
        with self._lock:
            self._state = label, done, total
            if self._display:
                count = f"{done}/{total}" if total else ""
                task = self._display.task_ids[0]
                self._display.update(
                    task, description=printable(label), completed=done, total=total or 1, count=count
                )
            elif self._is_visible and not self._timer:
                self._timer = threading.Timer(_DELAY_S, self._show)
                self._timer.start()

    def _show(self) -> None:
        from rich import progress
        from rich.console import Console

        display = progress.Progress(
            progress.SpinnerColumn(),
            progress.TextColumn("{task.description}", markup=False),
            progress.BarColumn(),
            progress.TextColumn("{task.fields[count]}"),
            console=Console(stderr=True),
            transient=True,
            redirect_stdout=False,
            refresh_per_second=8,
        )
        display.add_task("", count="")
        with self._lock:
            if self._timer is threading.current_thread():  # otherwise the bar was cleared meanwhile
                self._display = display
                self.update(*self._state)
                display.start()
