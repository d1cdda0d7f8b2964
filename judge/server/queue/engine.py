"""The site's use of DBOS, the library that keeps the queue in order and gives each entry to one worker.

DBOS keeps its tables in the site's database. An entry holds only a job's ticket, so backups leave these
tables out. Importing DBOS takes a second, so each function here imports it only when called.
"""

import logging
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any
from uuid import UUID

from django.db import connection

from judge.errors import UsageError
from judge.server.bootstrap import OWNER_ADVICE
from judge.server.outages import IDLE_TRANSACTION_LIMIT

if TYPE_CHECKING:
    from dbos import DBOSClient, DBOSConfig, WorkflowStatus
    from sqlalchemy import URL, Engine

APPLICATION = "judge"
WORKFLOW = "run_job"
# DBOS gives a worker only entries of its own version. This never changes, as every release reads tickets.
_VERSION = "1"
IDLE_TRANSACTION_S = 5  # after this long, PostgreSQL takes a paused worker's locks away
# A worker's DBOS does not wait for the disk when it marks an entry as taken or finished. If a power cut
# loses such a mark, the entry runs again, and does nothing unless its job is still waiting.
_WORKER_SETTINGS = {
    "sqlite": ["PRAGMA busy_timeout=30000", "PRAGMA foreign_keys=ON", "PRAGMA synchronous=NORMAL"],
    "postgresql": [IDLE_TRANSACTION_LIMIT.format(IDLE_TRANSACTION_S), "SET synchronous_commit = off"],
}


def _database_url() -> "URL":
    """Built from Django's own parameters, so that both reach the same database by the same route."""
    from sqlalchemy import URL

    if connection.vendor == "sqlite":
        return URL.create("sqlite", database=connection.settings_dict["NAME"])
    connection.ensure_connection()
    given = connection.get_connection_params()
    query = {name: str(value) for name, value in given.items() if isinstance(value, str | int)}
    query.pop("dbname", None)
    query.pop("prepare_threshold")  # psycopg takes it only as a number
    user, password = query.pop("user", None), query.pop("password", None)
    return URL.create(
        "postgresql+psycopg", user, password, database=connection.connection.info.dbname, query=query
    )


def migrate_queue() -> None:
    """Creates or upgrades the queue's tables."""
    from dbos import DBOS
    from sqlalchemy.exc import ProgrammingError

    logging.getLogger("dbos").setLevel(logging.WARNING)
    try:
        DBOS.migrate(_database_url().render_as_string(hide_password=False))
    except ProgrammingError as error:
        raise UsageError(f"cannot make the queue's tables: {error.orig}. {OWNER_ADVICE}") from None
    if connection.vendor == "sqlite":  # earlier releases kept the entries in a file of their own
        for suffix in ("", "-wal", "-shm"):
            Path(connection.settings_dict["NAME"]).with_name(f"queue.sqlite3{suffix}").unlink(missing_ok=True)
    _client()  # now, so that the first submission does not wait for it


def worker_config(name: str) -> "DBOSConfig":
    from dbos import DBOSPortableJSONSerializer
    from sqlalchemy import create_engine, event

    database = create_engine(_database_url(), pool_size=3, max_overflow=0)

    @event.listens_for(database, "connect")
    def configure(opened: Any, _: object) -> None:
        for statement in _WORKER_SETTINGS[database.name]:
            opened.execute(statement)
        opened.commit()

    return {
        "name": APPLICATION,
        "system_database_engine": database,
        "application_version": _VERSION,
        "executor_id": name,
        "serializer": DBOSPortableJSONSerializer(),  # the default would unpickle what the database holds
        "use_listen_notify": False,
        "log_level": "ERROR",
    }


class _DjangoConnection:
    """Lends the calling thread's Django connection to SQLAlchemy. Django still ends the transaction."""

    def cursor(self) -> Any:
        connection.ensure_connection()
        if connection.vendor == "sqlite":
            return sqlite3.Cursor(connection.connection)
        import psycopg

        return psycopg.Cursor(connection.connection)

    def __getattr__(self, name: str) -> Any:
        if name in ("commit", "rollback", "close", "create_function", "add_notice_handler"):
            return lambda *args, **options: None
        return getattr(connection.connection, name)


@cache
def _client() -> "tuple[DBOSClient, Engine]":
    from dbos import DBOSClient, DBOSPortableJSONSerializer
    from sqlalchemy import NullPool, create_engine

    options = {} if connection.vendor == "sqlite" else {"use_native_hstore": False}
    url = "sqlite://" if connection.vendor == "sqlite" else "postgresql+psycopg://"
    database = create_engine(url, creator=_DjangoConnection, poolclass=NullPool, **options)
    made = DBOSClient(
        system_database_engine=database,
        application_name=APPLICATION,
        serializer=DBOSPortableJSONSerializer(),
        lazy=True,
        retry_connection_errors=False,  # the caller's whole transaction has to be repeated
        observability_query_timeout_sec=0,
    )
    return made, database


@contextmanager
def client() -> "Iterator[DBOSClient]":
    """A DBOS client that works in the caller's Django transaction, and raises Django's database errors."""
    from sqlalchemy.exc import DBAPIError

    with connection.wrap_database_errors:
        try:
            yield _client()[0]
        except DBAPIError as error:
            raise error.orig or error from None


def add_entry(ticket: UUID, pool: str, priority: int) -> None:
    with client() as queue, _client()[1].connect() as shared:
        queue.enqueue_in_transaction(
            shared,
            {
                "workflow_name": WORKFLOW,
                "workflow_id": str(ticket),
                "queue_name": pool,
                "priority": priority,
                "app_version": _VERSION,
            },
            str(ticket),
        )


def entries(**filters: Any) -> "list[WorkflowStatus]":
    """Takes the filters of DBOS's `list_workflows`. An entry's `workflow_id` is its ticket."""
    with client() as queue:
        return queue.list_workflows(load_input=False, load_output=False, **filters)
