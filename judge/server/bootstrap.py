"""Configures Django for this process. This module can be imported without the `server` extra."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path

from judge.errors import UsageError, missing_extra
from judge.folders import data_folder

OWNER_ADVICE = "The user in JUDGE_DATABASE_URL should own the database."
_MIGRATION_LOCK = 0x6A75646765  # any number: "judge" in ASCII


def site_folder() -> Path:
    """The folder of the SQLite database and the secret key. Only its owner may read it."""
    folder = data_folder() / "site"
    folder.mkdir(0o700, parents=True, exist_ok=True)
    return folder


def setup(*, migrate: bool = False) -> None:
    """Starts Django, unless it has started. With `migrate`, also creates or upgrades the tables."""
    if find_spec("django") is None:
        raise UsageError(missing_extra("this command", "server"))
    import django
    from django.apps import apps

    if not apps.ready:
        os.environ["DJANGO_SETTINGS_MODULE"] = "judge.server.settings"
        django.setup()
    if migrate:
        _migrate()


def _migrate() -> None:
    from django.core.management import call_command
    from django.db import DatabaseError, connection
    from django.db.migrations.exceptions import MigrationSchemaMissing
    from django.db.migrations.executor import MigrationExecutor

    try:
        with alone():
            _require_utf8()
            executor = MigrationExecutor(connection)
            known = executor.loader.disk_migrations or {}
            if not set(executor.loader.applied_migrations or ()) <= set(known):
                raise UsageError("the site's database was upgraded by a newer judge: upgrade this one too.")
            if executor.migration_plan(executor.loader.graph.leaf_nodes()):
                call_command("migrate", verbosity=0, interactive=False)
    except DatabaseError as error:
        cause = str(error).strip()
        if isinstance(error, MigrationSchemaMissing) and connection.vendor == "postgresql":
            cause = f"{str(error.__context__).splitlines()[0]}. {OWNER_ADVICE}"
        raise UsageError(f"cannot use the site's database: {cause}") from None


def _require_utf8() -> None:
    """Refuses other encodings now. They would fail later, on the first character that they cannot store."""
    from django.db import connection

    if connection.vendor == "postgresql":
        encoding = connection.connection.info.parameter_status("server_encoding")
        if encoding != "UTF8":
            raise UsageError(
                f"the site's database is in {encoding}: create it with ENCODING 'UTF8' TEMPLATE template0"
            )


@contextmanager
def alone() -> Iterator[None]:
    """Lets one process of the site in at a time, so that two that start together do not both set it up."""
    from django.db import connection

    if connection.vendor == "sqlite":
        with (site_folder() / "migration.lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            yield
        return
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [_MIGRATION_LOCK])
        try:
            yield
        finally:
            cursor.execute("SELECT pg_advisory_unlock(%s)", [_MIGRATION_LOCK])
