"""Writes a whole site to one file, and restores it into SQLite or PostgreSQL.

The file is a zip: `backup.json`, and for each table a file with one row a line, as a JSON object.
"""

import os
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import msgspec
from django.apps.registry import Apps
from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.management.color import no_style
from django.db import DatabaseError, IntegrityError, connection, models, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder

from judge import __version__
from judge.errors import UsageError
from judge.model import MIB, Frozen
from judge.overwriting import real_path, refuse_overwrite
from judge.server import bootstrap
from judge.server.models import Contest, User, Worker
from judge.server.outages import first_line
from judge.server.queue.jobs import jobs_in
from judge.server.queue.pools import live_workers

FORMAT = 1
_MANIFEST = "backup.json"
_APP = "server"
_BATCH_BYTES = 8 * MIB
_DAMAGE = (
    zipfile.BadZipFile, zlib.error, EOFError, KeyError, msgspec.DecodeError, ValidationError, IntegrityError
)  # fmt: skip

Table = type[models.Model]


class Manifest(Frozen):
    format: int
    judge: str
    migration: str  # the latest migration that the site had applied
    secret_key: str  # without it, everyone would have to log in again
    rows: dict[str, int]  # the number in each table

    @property
    def counts(self) -> dict[str, int]:
        """The figures that users are shown."""
        return {
            f"{each}s": self.rows[f"server_{each}"] for each in ("contest", "problem", "user", "submission")
        }


def back_up(path: Path, *, force: bool = False) -> Manifest:
    """Saves the site as it is at one moment, even while it runs. The file appears whole, or not at all."""
    if path.exists() and not force:
        raise UsageError(f"{path} exists. Choose another name, or give --force to replace an earlier backup.")
    if not path.parent.is_dir():
        raise UsageError(f"{path}: there is no folder {path.parent}")
    refuse_overwrite("FILE", [path], _is_backup)
    path = real_path(path)
    with _reporting_errors(), tempfile.TemporaryDirectory(dir=path.parent, prefix=".backup-") as scratch:
        draft = Path(scratch, "draft")
        draft.touch(0o600)  # it holds the secret tests and the hashes of passwords
        with draft.open("wb") as file:
            with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive, _snapshot():
                loader = MigrationLoader(connection)
                migration = _latest_migration(loader)
                rows = {table._meta.db_table: _write(archive, table) for table in _tables(loader, migration)}
                manifest = Manifest(FORMAT, __version__, migration, settings.SECRET_KEY, rows)
                archive.writestr(_MANIFEST, msgspec.json.encode(manifest))
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    return manifest


def _is_backup(path: Path) -> bool:
    with suppress(OSError, zipfile.BadZipFile), zipfile.ZipFile(path) as archive:
        return _MANIFEST in archive.namelist()
    return False


def restore(path: Path, *, replace: bool = False) -> Manifest:
    """Fills this site's database in one transaction. The database must be empty, unless `replace` is set."""
    with _reporting_errors(), _reporting_damage(path), zipfile.ZipFile(path) as archive:
        manifest = msgspec.json.decode(archive.read(_MANIFEST), type=Manifest)
        bootstrap.setup(migrate=True)
        loader = MigrationLoader(connection)
        if manifest.format > FORMAT or (_APP, manifest.migration) not in loader.graph.nodes:
            raise UsageError(f"{path} was made by judge {manifest.judge}: upgrade this one to read it.")
        _require_vacant(replace)
        # SQLite can alter tables inside a transaction only while foreign key checks are off.
        with connection.constraint_checks_disabled(), transaction.atomic():
            _remake_tables(loader, manifest.migration)
            _load(archive, _tables(loader, manifest.migration), manifest)
            connection.check_constraints()
    bootstrap.setup(migrate=True)  # upgrades an older backup, as it would have upgraded its site
    Worker.objects.filter(stopped=None).update(stopped=models.F("heartbeat"))
    for waiting in jobs_in("queued"):
        waiting.update(ticket=None, pool="")  # a backup leaves out the queue's entries
    key_file = bootstrap.site_folder() / "secret-key"
    key_file.touch(0o600)
    key_file.write_text(manifest.secret_key)
    return manifest


@contextmanager
def _reporting_errors() -> Iterator[None]:
    try:
        yield
    except DatabaseError as error:
        raise UsageError(f"cannot use the site's database: {first_line(error)}") from None


@contextmanager
def _reporting_damage(path: Path) -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        cause = first_line(error)
        raise UsageError(f"{path} is not a whole backup of a site ({cause}). Nothing was changed.") from None


@contextmanager
def _snapshot() -> Iterator[None]:
    """A read-only transaction. Django's own would take SQLite's write lock, and delay every submission."""
    is_sqlite = connection.vendor == "sqlite"
    with connection.cursor() as cursor:
        cursor.execute("BEGIN DEFERRED" if is_sqlite else "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")


def _latest_migration(loader: MigrationLoader) -> str:
    applied = sorted(name for app, name in loader.applied_migrations or () if app == _APP)
    if not applied:
        raise UsageError("there is no site to back up here. Check JUDGE_HOME and JUDGE_DATABASE_URL.")
    if (_APP, applied[-1]) not in loader.graph.nodes:
        raise UsageError("the site's database was upgraded by a newer judge: back it up with that one.")
    return applied[-1]


def _tables(loader: MigrationLoader, migration: str) -> list[Table]:
    apps: Apps = loader.project_state([(_APP, migration), *loader.graph.leaf_nodes("sessions")]).apps
    return [table for table in apps.get_models() if table._meta.app_label in (_APP, "sessions")]


def _member(table: Table) -> str:
    return f"tables/{table._meta.db_table}.jsonl"


def _write(archive: zipfile.ZipFile, table: Table) -> int:
    holds_files = any(isinstance(field, models.BinaryField) for field in table._meta.fields)
    rows = table._default_manager.order_by("pk").values().iterator(chunk_size=32 if holds_files else 2000)
    count = 0
    with archive.open(_member(table), "w", force_zip64=True) as file:
        for row in rows:
            file.write(msgspec.json.encode(row) + b"\n")
            count += 1
    return count


def _require_vacant(replace: bool) -> None:
    if worker := live_workers().first():
        raise UsageError(
            f"the worker {worker.name} is using this site: stop the server and every worker first."
        )
    if not replace and (Contest.objects.exists() or User.objects.exists()):
        raise UsageError("there is a site here already. Back it up, and give --replace to overwrite it.")


def _remake_tables(loader: MigrationLoader, migration: str) -> None:
    """Drops the tables and makes them as an older backup had them. Not every migration can be undone."""
    latest = _latest_migration(loader)
    if migration == latest:
        return
    with connection.schema_editor() as editor:
        for table in _tables(loader, latest):
            if table._meta.app_label == _APP:
                editor.delete_model(table)
    MigrationRecorder(connection).migration_qs.filter(app=_APP).delete()
    MigrationExecutor(connection).migrate([(_APP, migration)])
    connection.check_constraints()  # on PostgreSQL, this also defers the foreign key checks again


def _load(archive: zipfile.ZipFile, tables: list[Table], manifest: Manifest) -> None:
    with connection.cursor() as cursor:
        for statement in connection.ops.sql_flush(no_style(), [table._meta.db_table for table in tables]):
            cursor.execute(statement)
        for table in tables:
            for rows in _read(archive, table):
                table._default_manager.bulk_create(rows, batch_size=1000)
            if table._default_manager.count() != manifest.rows[table._meta.db_table]:
                raise EOFError(f"rows of {table._meta.db_table} are missing")
        for statement in connection.ops.sequence_reset_sql(no_style(), tables):
            cursor.execute(statement)


def _read(archive: zipfile.ZipFile, table: Table) -> Iterator[list[Any]]:
    with archive.open(_member(table)) as file:
        while lines := file.readlines(_BATCH_BYTES):
            rows = map(msgspec.json.Decoder(dict[str, Any]).decode, lines)
            fields = table._meta.fields
            yield [
                table(**{each.attname: each.to_python(row[each.attname]) for each in fields}) for row in rows
            ]
