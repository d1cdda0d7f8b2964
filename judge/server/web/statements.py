"""Caches statements. Illustrating one means making its samples' pictures and missing outputs."""

import threading
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import lru_cache
from typing import TypeVar

from django.db import connection

from judge.errors import JudgeError
from judge.grading import Judge
from judge.model import Problem as Package
from judge.reports.statements.view import StatementView, statement_view
from judge.sandbox import Level
from judge.server import text
from judge.server.models import Task
from judge.server.problems.editing import package_of, site_config

# How long readers wait for the pictures. At the start of a contest, longer waits would fill every thread.
_PATIENCE_S = 2.0

_T = TypeVar("_T")


class _Statement:
    def __init__(self) -> None:
        self.plain: StatementView | None = None
        self.illustrated: StatementView | None = None
        self.drawing = threading.Lock()
        self.wait_until_s = time.monotonic() + _PATIENCE_S


_finding = threading.Lock()


@lru_cache(maxsize=1024)
def _find(package_id: str, name: str, language: str) -> _Statement:
    return _Statement()


def statement_of(task: Task, language: str) -> tuple[StatementView, bool]:
    """The statement, and whether it is illustrated yet. The first caller does that; others wait briefly."""
    package = package_of(task)
    statement = package.statement(language)
    language = statement.language if statement else "en"
    with _finding:
        known = _find(task.version.package_id, task.name, language)
    if not known.illustrated and known.drawing.acquire(timeout=max(0, known.wait_until_s - time.monotonic())):
        try:
            known.illustrated = known.illustrated or _illustrate(package, language)
        finally:
            known.drawing.release()
    if known.illustrated:
        return known.illustrated, True
    known.plain = known.plain or statement_view(package, language)
    return known.plain, False


def prepare_statements(tasks: Iterable[Task]) -> None:
    """Illustrates them in the background, before anyone asks."""

    def prepare(chosen: list[Task]) -> None:
        for task in chosen:
            with suppress(JudgeError, OSError):  # the problem's page will show the error
                for statement in package_of(task).statements:
                    statement_of(task, statement.language)
        connection.close()

    threading.Thread(target=prepare, args=(list(tasks),), name="statements", daemon=True).start()


def package_to_translate(task: Task) -> Package | None:
    """The package whose messages a result may quote. An English page does not need it."""
    with suppress(JudgeError, OSError):  # a result is still worth showing, partly in English
        return None if text.language() == "en" else package_of(task)
    return None


def with_sample_outputs(package: Package) -> Package:
    if not package.unanswered_samples():
        return package
    return _if_isolated(lambda judge: judge.with_sample_outputs(package)) or package


def _illustrate(package: Package, language: str) -> StatementView:
    package = with_sample_outputs(package)
    drawn = package.visualiser and _if_isolated(
        lambda judge: statement_view(package, language, judge.picture)
    )
    return drawn or statement_view(package, language)


def can_isolate() -> bool:
    return bool(_if_isolated(lambda _judge: True))


def _if_isolated(make: Callable[[Judge], _T]) -> _T | None:
    """Calls `make` if this machine has a sandbox, which a web server need not. None if not, or on failure."""
    with suppress(JudgeError), Judge(site_config(), jobs=1) as judge:
        if judge.level is not Level.NONE:
            return make(judge)
    return None
