"""Lets a starting web server find out whether another one is serving from the same database.

Each server holds a shared lock for as long as it runs. The lock ends with its process, even a killed one.
"""

import fcntl
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager

from django.db import DEFAULT_DB_ALIAS, connection, connections

from judge.server.bootstrap import site_folder
from judge.server.outages import OUTAGE

_LOCK = 0x7365727665  # any number: "serve" in ASCII
_RENEW_S = 1
# PostgreSQL would otherwise keep the lock of a machine that has vanished for two hours.
_NOTICE_LOSS = "SET tcp_keepalives_idle = 10; SET tcp_keepalives_interval = 5; SET tcp_keepalives_count = 3"


def present() -> AbstractContextManager[bool]:
    """Counts this process as a server. Gives True if there are others. Enter it inside `bootstrap.alone`."""
    return _by_file_lock() if connection.vendor == "sqlite" else _by_advisory_lock()


@contextmanager
def _by_file_lock() -> Iterator[bool]:
    with (site_folder() / "serving.lock").open("w") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            has_others = False
        except BlockingIOError:
            has_others = True
        fcntl.flock(file, fcntl.LOCK_SH)
        yield has_others


@contextmanager
def _by_advisory_lock() -> Iterator[bool]:
    """On a connection of its own, which takes the lock again if the database restarts."""
    link, ended = connections.create_connection(DEFAULT_DB_ALIAS), threading.Event()
    link.inc_thread_sharing()

    def hold() -> None:
        with link.cursor() as cursor:
            cursor.execute(f"{_NOTICE_LOSS}; SELECT pg_advisory_lock_shared({_LOCK})")

    def keep_holding() -> None:
        with closing(link):
            while not ended.wait(_RENEW_S):
                try:
                    hold()
                except OUTAGE:
                    link.close()

    with connection.cursor() as cursor:  # outside a transaction, this lock is given back at once
        cursor.execute("SELECT NOT pg_try_advisory_xact_lock(%s)", [_LOCK])
        [has_others] = cursor.fetchone()
    hold()
    threading.Thread(target=keep_holding, name="presence", daemon=True).start()
    try:
        yield has_others
    finally:
        ended.set()
