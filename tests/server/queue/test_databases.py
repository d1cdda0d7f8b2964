"""Setting up a database, and the mistakes that are made in it."""

import psycopg
import pytest
from django.core.management import call_command
from django.db import connection
from sqlalchemy import make_url

from judge.errors import UsageError
from judge.server import settings
from judge.server.queue import engine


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


def test_the_queue_lies_beside_the_site_whatever_the_folders_name(db, tmp_path, monkeypatch):
    monkeypatch.setitem(connection.settings_dict, "NAME", str(tmp_path / "a%41?b" / "site.sqlite3"))
    assert make_url(engine._queue_url()).database == str(tmp_path / "a%41?b" / "queue.sqlite3")
