"""Passes each test's verdict to the live pages, without making the judging wait for the database."""

import logging
import threading

from judge.grading import Progress, Stage
from judge.grading.options import Listener
from judge.server.judging.claims import Claim, Superseded

WRITE_EVERY_S = 0.2

log = logging.getLogger(__name__)


class ProgressWriter:
    """Judging threads note their progress in memory. One other thread calls `write` to store it."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._unwritten: list[_Notes] = []

    def listener(self, held: Claim) -> Listener:
        """A listener for `Judge.run`. Once the claim is lost, it raises Superseded to stop the judging."""
        notes = _Notes(held)

        def listen(progress: Progress) -> None:
            if notes.is_superseded:
                raise Superseded
            if progress.warning:
                log.warning("%s: %s", held.task.name, progress.warning)
            with self._lock:
                notes.add(progress)
                if notes not in self._unwritten:
                    self._unwritten.append(notes)

        return listen

    def forget(self, held: Claim) -> None:
        with self._lock:
            self._unwritten = [notes for notes in self._unwritten if notes.held is not held]

    def write(self) -> None:
        with self._lock:
            due = [(notes, notes.fields()) for notes in self._unwritten]
            self._unwritten = []
        for notes, fields in due:
            notes.is_superseded = not notes.held.write(**fields)


class _Notes:
    def __init__(self, held: Claim) -> None:
        self.held = held
        self.is_superseded = False
        self._stage = Stage.COMPILING
        self._total = 0
        self._verdicts: list[str] = []

    def add(self, progress: Progress) -> None:
        self._stage = progress.stage
        if progress.stage is Stage.JUDGING:
            self._total = progress.total
        if progress.test:
            self._verdicts.append(progress.test.verdict.value)

    def fields(self) -> dict[str, object]:
        return {"stage": self._stage.value, "tests_total": self._total, "progress": list(self._verdicts)}
