"""A second `judge serve` on the same database never changes what the first one serves."""

import signal

import psycopg
import pytest

from judge.server.threads import threads_for
from tests.conftest import write_files
from tests.server.live import LiveServer, wait_for

FINAL = "name: final\nstart_time: 2090-01-01 10:00 +09:00\nduration: 1h\nproblems: [p]\n"
FILES = {
    "final.yaml": FINAL,
    "longer.yaml": FINAL.replace("1h", "2h"),
    "rehearsal.yaml": FINAL.replace("final", "rehearsal"),
    "p/1.in": "1 2\n",
    "p/1.ans": "3\n",
}


def is_refused(server, *args):
    done = server.judge("serve", *args, "--port", 0, "--workers", 0)
    return done.returncode == 2 and "another judge serve is running 'final'" in done.stderr


def served(server):
    contest = server.request("/api/contests").json[0]
    return contest["id"], contest["duration"]


@pytest.mark.parametrize("database", ["sqlite", "postgresql"])
def test_a_second_server_joins_or_is_refused(database, request, home, tmp_path):
    here, there = write_files(tmp_path / "here", FILES), write_files(tmp_path / "there", FILES)
    env, other_home = {}, home
    if database == "postgresql":  # as on two machines
        env, other_home = {"JUDGE_DATABASE_URL": request.getfixturevalue("postgres").create_database()}, there
    second = LiveServer(other_home, "final.yaml", "--workers", 0, cwd=there, env=env | {"TZ": "Asia/Seoul"})
    with LiveServer(home, "final.yaml", "--workers", 0, cwd=here, env=env) as first:
        if database == "postgresql":
            drop_connections(env["JUDGE_DATABASE_URL"])
        assert is_refused(second, "rehearsal.yaml")
        with second:
            assert served(first) == served(second) == ("final", "1:00:00.000")
            first.stop(signal.SIGKILL)
            if database == "sqlite":
                (here / "p/1.ans").write_text("4\n")
                assert all(is_refused(first, each) for each in ("longer.yaml", "--practice", "final.yaml"))
            else:
                assert is_refused(first, "longer.yaml")
            assert served(second) == ("final", "1:00:00.000")
    with LiveServer(home, "rehearsal.yaml", "--workers", 0, cwd=here, env=env) as third:
        assert served(third)[0] == "rehearsal"


def drop_connections(url):
    """As a restart of the database does. Returns once the server has taken its lock again."""
    holders = "SELECT pid FROM pg_locks, pg_database WHERE (oid, datname, mode) = (database, %s, 'ShareLock')"
    with psycopg.connect(url, autocommit=True) as database:
        name = [database.info.dbname]
        [(old,)] = database.execute(holders, name).fetchall()
        database.execute("SELECT pg_terminate_backend(%s)", [old])
        wait_for(lambda: set(database.execute(holders, name).fetchall()) - {(old,)}, "the lock")


def test_the_scoreboard_page_has_a_thread_of_its_own():
    others = {
        threads_for("GET", path) for path in ("/", "/problems/scoreboard", "/api/contests/a/scoreboard")
    }
    assert len(others) == 1 and threads_for("GET", "/scoreboard") not in others
