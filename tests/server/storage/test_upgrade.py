"""A site of the first release opens whole, and its unfinished work is judged.

first-release.zip is a backup that commit 22e98b4 made of a problem that is open to hacks, with these
submissions: 1 is accepted by luck, and a hack on it waits; 2 is wrong, and its rejudge waits; 3 is right, and
was running; 4 is right, and waits; 5 is a trial, and waits; 6 is right, and waits without a row in the job
table.
"""

import json
import sqlite3
import subprocess
import sys
import zipfile
from contextlib import closing
from pathlib import Path

import psycopg
import pytest

from tests.server.live import LiveServer, wait_for

BACKUP = Path(__file__).with_name("first-release.zip")
# Leaves the database as the first release did: its tables and rows, and no later migration.
LOAD_WITHOUT_UPGRADE = """
import sys, zipfile, msgspec
from judge.server import bootstrap
bootstrap.setup()
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor
from judge.server import backups
executor = MigrationExecutor(connection)
executor.migrate([("server", "0001_initial"), *executor.loader.graph.leaf_nodes("sessions")])
with zipfile.ZipFile(sys.argv[1]) as archive, transaction.atomic():
    manifest = msgspec.json.decode(archive.read("backup.json"), type=backups.Manifest)
    backups._load(archive, backups._tables(executor.loader, "0001_initial"), manifest)
"""


def tables_in(backup):
    with zipfile.ZipFile(backup) as archive:
        members = [name for name in archive.namelist() if name.startswith("tables/")]
        return {Path(name).stem: list(map(json.loads, archive.read(name).splitlines())) for name in members}


@pytest.mark.parametrize("source", ["database", "backup"])
@pytest.mark.parametrize("kind", ["sqlite", "postgresql"])
def test_a_site_of_the_first_release_is_upgraded(kind, source, home, tmp_path, request):
    url = request.getfixturevalue("postgres").create_database() if kind == "postgresql" else ""
    env = {"JUDGE_DATABASE_URL": url, "JUDGE_WORKER_TIMEOUT": "3"}
    server = LiveServer(home, "--workers", 1, env=env, cwd=tmp_path)
    old_queue = home / "site" / "queue.sqlite3"

    def query(sql):
        with closing(
            psycopg.connect(url) if url else sqlite3.connect(home / "site/site.sqlite3")
        ) as database:
            return database.execute(sql).fetchall()

    if source == "database":
        subprocess.run([sys.executable, "-c", LOAD_WITHOUT_UPGRADE, BACKUP], env=server.env, check=True)
        if not url:
            old_queue.touch()
    done = server.judge(*(["user", "list"] if source == "database" else ["restore", BACKUP]))
    assert done.returncode == 0, done.stderr

    assert server.judge("backup", "new.zip").returncode == 0
    old, new = tables_in(BACKUP), tables_in(tmp_path / "new.zip")
    for job in old.pop("server_job"):
        table = "judgement" if job["judgement_id"] else "hack"
        [row] = [row for row in old[f"server_{table}"] if row["id"] == job[f"{table}_id"]]
        row.update(needs=job["needs"], priority=job["priority"], ticket=None)
    for worker in old["server_worker"]:
        del worker["stopped"]  # a restore sets it
    for table, rows in old.items():
        assert [{name: now[name] for name in row} for row, now in zip(rows, new[table], strict=True)] == rows

    with server:
        states = "SELECT state FROM server_judgement UNION SELECT state FROM server_hack"
        wait_for(lambda: sorted(query(states)) == [("done",), ("succeeded",)], "the verdicts", every_s=0.2)
    verdicts = query("SELECT verdict FROM server_judgement WHERE current ORDER BY submission_id")
    assert [verdict for (verdict,) in verdicts] == ["WA", "WA", "AC", "AC", "AC", "AC"]
    assert not old_queue.exists()
