"""The way into DBOS, which orders the jobs and hands each to one worker.

It holds only tickets. What is owed is in the site's own tables, so the queue needs no backup.
DBOS takes a second to import, so this module does that only when it must.
"""

import logging
import os
import sqlite3
import threading
from collections.abc import Collection
from contextlib import closing
from datetime import timedelta
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING
from uuid import UUID

from django.db import connection
from django.utils import timezone

from judge.errors import UsageError
from judge.server.bootstrap import OWNER_ADVICE, alone

if TYPE_CHECKING:
    from dbos import DBOSClient, DBOSConfig, WorkflowStatus

APPLICATION = "judge"
WORKFLOW = "run_job"
# DBOS gives a worker only the entries of its own version, and a ticket means the same to every release.
_VERSION = "1"
_FINISHED = ["SUCCESS", "ERROR", "CANCELLED", "MAX_RECOVERY_ATTEMPTS_EXCEEDED"]
_PURGED_AT_ONCE = 2000
# After this, PostgreSQL takes the locks of a paused worker away.
IDLE_TRANSACTION_S = 5

_creating_client = threading.Lock()


def _queue_url() -> str:
    from sqlalchemy import URL

    if connection.vendor == "sqlite":
        return URL.create("sqlite", database=str(_queue_file())).render_as_string()
    return "postgresql://" + os.environ["JUDGE_DATABASE_URL"].partition("://")[2]


def _queue_file() -> Path:
    """A file of its own, as SQLite has one writer a file."""
    return Path(connection.settings_dict["NAME"]).with_name("queue.sqlite3")


def migrate_queue() -> None:
    """Creates or upgrades the queue's tables."""
    from dbos import DBOS
    from sqlalchemy.exc import ProgrammingError

    logging.getLogger("dbos").setLevel(logging.WARNING)
    if connection.vendor == "sqlite":
        with alone(), closing(sqlite3.connect(_queue_file(), timeout=30)) as database:
            database.execute("PRAGMA journal_mode=WAL")
    try:
        DBOS.migrate(_queue_url())
    except ProgrammingError as error:
        raise UsageError(f"cannot make the queue's tables: {error.orig}. {OWNER_ADVICE}") from None


def worker_config(name: str, threads: int) -> "DBOSConfig":
    from dbos import DBOSPortableJSONSerializer

    return {
        "name": APPLICATION,
        "system_database_url": _queue_url(),
        "application_version": _VERSION,
        "executor_id": name,
        "serializer": DBOSPortableJSONSerializer(),  # the default would unpickle what the database holds
        "max_executor_threads": threads,
        "sys_db_pool_size": 3,
        "sys_db_idle_transaction_timeout_sec": IDLE_TRANSACTION_S,
        "use_listen_notify": False,
        "log_level": "ERROR",
    }


def client() -> "DBOSClient":
    with _creating_client:
        return _client()


@cache
def _client() -> "DBOSClient":
    from dbos import DBOSClient, DBOSPortableJSONSerializer

    return DBOSClient(
        system_database_url=_queue_url(),
        application_name=APPLICATION,
        serializer=DBOSPortableJSONSerializer(),
        system_database_pool_size=3,
        sys_db_idle_transaction_timeout_sec=IDLE_TRANSACTION_S,
        lazy=True,
        retry_connection_errors=False,  # a later sweep makes up for whatever fails now
    )


def enqueue(ticket: UUID, pool: str, priority: int) -> None:
    """Does nothing if the queue knows the ticket."""
    client().enqueue(
        {
            "workflow_name": WORKFLOW,
            "workflow_id": str(ticket),
            "queue_name": pool,
            "priority": priority,
            "app_version": _VERSION,
        },
        str(ticket),
    )


def entries(tickets: Collection[UUID]) -> "dict[UUID, WorkflowStatus]":
    if not tickets:
        return {}
    found = client().list_workflows(workflow_ids=list(map(str, tickets)), load_input=False, load_output=False)
    return {UUID(entry.workflow_id): entry for entry in found}


def purge() -> None:
    """Forgets finished entries, and those that a dead worker held long ago."""
    long_ago = (timezone.now() - timedelta(days=1)).isoformat()
    for status, ends in ((_FINISHED, None), (["PENDING"], long_ago)):
        found = client().list_workflows(
            status=status, end_time=ends, limit=_PURGED_AT_ONCE, load_input=False, load_output=False
        )
        if found:
            client().delete_workflows([entry.workflow_id for entry in found])
