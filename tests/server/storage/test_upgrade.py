"""A site of the first release opens whole, and its unfinished work is judged.

make_first_release.py made first-release.zip with commit 22e98b4, and kept that release's API replies in
first-release.json.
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
from tests.server.queue.processes import WorkerProcess

BACKUP = Path(__file__).with_name("first-release.zip")
# Columns that the upgrade renames, removes or gives other values.
REPLACED = {"active", "registration_open", "problem_id", "since_version", "number"}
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


def as_far_as(old, new):
    """The new reply without the properties that have been added since the old one."""
    if isinstance(old, list):
        return [as_far_as(*pair) for pair in zip(old, new, strict=True)]
    if not isinstance(old, dict):
        return new
    # The public no longer gets a link to a submission's files, which it could never open.
    return {key: old[key] if key == "files" else as_far_as(old[key], new[key]) for key in old}


@pytest.mark.parametrize("source", ["database", "backup"])
@pytest.mark.parametrize("kind", ["sqlite", "postgresql"])
def test_a_site_of_the_first_release_is_upgraded(kind, source, home, tmp_path, request):
    url = request.getfixturevalue("postgres").create_database() if kind == "postgresql" else ""
    env = {"JUDGE_DATABASE_URL": url, "JUDGE_WORKER_TIMEOUT": "3"}
    server = LiveServer(home, "--workers", 0, env=env, cwd=tmp_path)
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
    places = {row["id"]: row for row in new["server_task"]}
    by_name = {(row["contest_id"], row["name"]): row for row in places.values()}
    for problem in old.pop("server_problem"):
        task = by_name[problem["contest_id"], problem["name"]]
        assert all(task[name] == problem[name] for name in problem.keys() - {"id"})
    for table, rows in old.items():
        kept = [{name: row[name] for name in row.keys() - REPLACED} for row in rows]
        assert [{name: now[name] for name in row} for row, now in zip(kept, new[table], strict=True)] == kept
    assert sorted((row["name"], row["status"]) for row in new["server_problem"]) == [
        ("sum", "public"),
        ("sum-2", "contest"),
    ]

    with server:
        for path, before in json.loads(BACKUP.with_suffix(".json").read_text()).items():
            assert as_far_as(before, server.request(path).json) == before, path
        assert [each["id"] for each in server.request("/api/contests").json] == [
            "autumn",
            "practice",
            "spring",
        ]
        assert server.request("/register").status == 403
        assert b"Add them." in server.request("/archive/sum/discussion").body
        assert b"/archive/sum" in server.request("/archive?q=sum").body
        assert server.request("/archive/sum-2").status == 404  # its contest is still frozen
        assert query("SELECT solved_count, tried_count FROM server_problem ORDER BY name") == [(3, 3), (2, 2)]

        worker = WorkerProcess(home, env=env)
        try:
            states = "SELECT state FROM server_judgement UNION SELECT state FROM server_hack"
            wait_for(lambda: sorted(query(states)) == [("done",), ("succeeded",)], "verdicts", every_s=0.2)
        finally:
            worker.kill()
    verdicts = query("SELECT verdict FROM server_judgement WHERE current ORDER BY submission_id")
    assert " ".join(verdict for (verdict,) in verdicts) == "WA AC AC AC AC WA AC AC WA WA AC AC AC AC"
    assert not old_queue.exists()
