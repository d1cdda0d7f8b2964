"""Handles a database that stops answering, and a process that stops in the middle of a transaction."""

import logging
import time
from collections.abc import Callable
from typing import TypeVar

from django.db import InterfaceError, InternalError, OperationalError, connection
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.backends.signals import connection_created

T = TypeVar("T")

# PostgreSQL ends a paused worker's transaction with an InternalError.
OUTAGE = (OperationalError, InterfaceError, InternalError)
IDLE_TRANSACTION_LIMIT = "SET idle_in_transaction_session_timeout = '{}s'"
_RETRY_S = 0.5

log = logging.getLogger(__name__)


def persistently(action: Callable[[], T]) -> T:
    """Repeats the action until the database answers.

    The action must be safe to repeat, because a commit can succeed although its answer is lost.
    """
    is_first = True
    while True:
        try:
            return action()
        except OUTAGE as error:
            if is_first:
                log.warning("Waiting for the database: %s", first_line(error))
            is_first = False
            connection.close()
            time.sleep(_RETRY_S)


def limit_idle_transactions(seconds: float) -> None:
    """Has PostgreSQL end a transaction that idles this long, so that a paused process loses its locks.

    It applies to the connections that Django makes from now on.
    """

    def limit(connection: BaseDatabaseWrapper, **_: object) -> None:
        if connection.vendor == "postgresql":
            with connection.cursor() as cursor:
                cursor.execute(IDLE_TRANSACTION_LIMIT.format(seconds))

    connection_created.connect(limit, weak=False, dispatch_uid=__name__)


def first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0]
