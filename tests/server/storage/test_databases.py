"""Setting up a database, and the mistakes that are made in it."""

import os
import sqlite3
import subprocess
import sys
from datetime import timedelta
from urllib.parse import quote, urlsplit

import psycopg
import pytest
from django.core.management import call_command
from django.db import connection
from django.utils import timezone
from sqlalchemy import make_url

from judge.errors import UsageError
from judge.server import settings
from judge.server.models import Contest
from judge.server.models.rows import row_where
from judge.server.queue import engine
from tests.conftest import write_files
from tests.server.live import LiveServer
from tests.server.queue.sums import RIGHT, SUM


def test_the_migrations_match_the_models(db):
    call_command("makemigrations", check=True, dry_run=True)  # exits if one is missing


@pytest.mark.parametrize(
    "url", ["mysql://host/judge", "postgresql://site:a#b@host/judge", "postgresql://host"]
)
def test_a_malformed_url_is_refused(url, monkeypatch):
    monkeypatch.setenv("JUDGE_DATABASE_URL", url)
    with pytest.raises(UsageError, match="must look like"):
        settings._database()


@pytest.mark.parametrize(
    ("name", "options", "advice"),
    [
        ("foreign", "", "should own the database"),
        ("ascii", "OWNER ascii ENCODING 'SQL_ASCII' TEMPLATE template0", "ENCODING 'UTF8'"),
    ],
)
def test_an_unfit_database_is_refused(name, options, advice, postgres, cli):
    with psycopg.connect(postgres.url("postgres"), autocommit=True) as administrator:
        administrator.execute(f"CREATE ROLE \"{name}\" LOGIN PASSWORD 'password'")
        administrator.execute(f'CREATE DATABASE "{name}" {options}')
    with psycopg.connect(postgres.url(name), autocommit=True) as administrator:
        administrator.execute("REVOKE CREATE ON SCHEMA public FROM PUBLIC")  # as from PostgreSQL 15 on
    url = f"postgresql://{name}:password@127.0.0.1:{postgres.port}/{name}"
    done = cli("user", "list", env={"JUDGE_DATABASE_URL": url})
    assert (done.returncode, advice in done.stderr) == (2, True), done.stderr


@pytest.mark.parametrize(
    "form",
    [
        "postgresql://{login}@/{name}?host={folder}&port={port}",
        "postgres://{login}@{encoded}:{port}/{name}",
        "postgresql:///{name}",
    ],
    ids=["query", "percent-encoded", "no-host"],
)
def test_a_url_may_name_a_socket(form, postgres, home, tmp_path):
    made, folder = urlsplit(postgres.create_database()), str(postgres.folder)
    parts = {"login": f"{made.username}:{made.password}", "name": made.path[1:], "port": made.port}
    env = {"JUDGE_DATABASE_URL": form.format(folder=folder, encoded=quote(folder, safe=""), **parts)}
    if "{login}" not in form:  # libpq's defaults then come from these
        env |= {"PGHOST": folder, "PGPORT": str(made.port), "PGUSER": "judge", "PGPASSWORD": made.password}
    write_files(tmp_path / "sum", SUM)
    write_files(tmp_path, {"contest.yaml": "name: Socket\nproblems: [sum]\n", "sum.py": RIGHT})
    with LiveServer(home, "contest.yaml", "--workers", 1, env=env, cwd=tmp_path) as server:
        login = {"JUDGE_TOKEN": server.add_user("ada")["token"], "JUDGE_SERVER": server.url}
        done = server.judge("submit", "sum", "sum.py", env=login)
        assert done.returncode == 0, done.stderr + server.log
        with psycopg.connect(made.geturl()) as database:
            clients = "SELECT DISTINCT client_addr FROM pg_stat_activity WHERE datname = current_database()"
            assert database.execute(f"{clients} AND pid <> pg_backend_pid()").fetchall() == [(None,)]


@pytest.mark.parametrize("command", ["serve", "worker", "user list", "backup new.zip", "restore old.zip"])
def test_an_old_sqlite_is_refused_at_the_start(command, home, tmp_path):
    (tmp_path / "old.zip").touch()
    old = "import sqlite3; sqlite3.sqlite_version, sqlite3.sqlite_version_info = '3.34.1', (3, 34, 1)"
    done = subprocess.run(
        [sys.executable, "-c", f"{old}; from judge.cli import main; main()", *command.split()],
        cwd=tmp_path,
        env={**os.environ, "JUDGE_HOME": str(home)},
        capture_output=True,
        text=True,
        timeout=60,
    )
    assert done.returncode == 2
    assert "needs SQLite 3.35 or later, but this Python has 3.34.1" in done.stderr


def test_postgresql_needs_no_new_sqlite(monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    monkeypatch.setenv("JUDGE_DATABASE_URL", "postgresql:///judge")
    assert settings._database()["NAME"] == "judge"


def test_the_queue_finds_the_site_whatever_the_folders_name(db, tmp_path, monkeypatch):
    monkeypatch.setitem(connection.settings_dict, "NAME", str(tmp_path / "a%41?b" / "site.sqlite3"))
    url = engine._database_url().render_as_string()
    assert make_url(url).database == str(tmp_path / "a%41?b" / "site.sqlite3")


STALL_WITH_THE_LOCK = """
import sys
from judge.server import bootstrap
bootstrap.setup(migrate=True)
from django.db import connection
from judge.server.models import Contest, changing
from judge.server.outages import limit_idle_transactions
contest = Contest.objects.create(slug="test", name="Test")
limit_idle_transactions(2)
connection.close()
with changing(contest.pk):
    print("locked", flush=True)
    sys.stdin.read()
"""


def test_a_process_that_stands_still_loses_the_contest_s_lock(postgres, home):
    url = postgres.create_database()
    environment = {**os.environ, "JUDGE_HOME": str(home), "JUDGE_DATABASE_URL": url}
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([sys.executable, "-c", STALL_WITH_THE_LOCK], env=environment, **pipes) as stalled:
        assert stalled.stdout.readline() == b"locked\n"
        with psycopg.connect(url, options="-c lock_timeout=60s") as other:
            assert other.execute("SELECT slug FROM server_contest FOR UPDATE").fetchall() == [("test",)]
        assert b"idle-in-transaction timeout" in stalled.communicate()[1]


def test_a_row_is_read_as_the_orm_reads_it(contest, problem, ada):
    Contest.objects.filter(featured=True).update(
        start=timezone.now(), duration=timedelta(hours=5), languages=["c"]
    )
    for stored in (contest, problem, problem.version, ada):
        table = type(stored)
        ours, theirs = row_where(table, "id = %s", stored.pk), table.objects.get(pk=stored.pk)
        for field in table._meta.concrete_fields:
            assert repr(getattr(ours, field.attname)) == repr(getattr(theirs, field.attname))
    assert row_where(Contest, "id = %s", -1) is None
