import os
import shutil
import stat
import subprocess
import sys
import zipfile
from datetime import timedelta

import psycopg
import pytest
from django.apps import apps
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder
from django.test import Client
from django.utils import timezone

from judge.errors import UsageError
from judge.server import bootstrap, migrations, models
from judge.server.backups import back_up, restore
from judge.server.judging.claims import claim
from judge.server.models import Announcement, Hack, Judgement, Token, User
from judge.server.problems.editing import link_problem
from judge.server.queue.jobs import enqueue_hack
from judge.server.queue.upkeep import take_back_from_lost_workers
from judge.server.teams import create_team, invite
from tests.conftest import write_files
from tests.server.conftest import empty_database
from tests.server.live import wait_for
from tests.server.queue.inline import judge_pending, ticketed
from tests.server.queue.processes import WorkerProcess
from tests.server.queue.sums import LUCKY, RIGHT

PENDING = """
SELECT 1 FROM (SELECT state FROM server_judgement UNION SELECT state FROM server_hack) AS jobs
WHERE state IN ('queued', 'running')
"""


def everything():
    tables = [*apps.get_app_config("server").get_models(), apps.get_model("sessions.Session")]
    return {table.__name__: list(table.objects.order_by("pk").values()) for table in tables}


def edit_backup(path, copy, member, edit):
    with zipfile.ZipFile(path) as source, zipfile.ZipFile(copy, "w") as target:
        for name in source.namelist():
            target.writestr(name, edit(source.read(name)) if name == member else source.read(name))


@pytest.fixture
def site(send, problem, ada, contest, engine, home, monkeypatch):
    """One with a session, a token, a trial, a hack and its rejudge; a submission and a hack still wait."""
    monkeypatch.setenv("JUDGE_HOME", str(home))
    Client().force_login(ada)
    Token.issue(ada)
    Announcement.objects.create(contest=contest, text="안녕\n<b> \\ \U0001f600")
    send(RIGHT, input=b"7 7\n")
    target = send(LUCKY).submission
    enqueue_hack(Hack(hacker=ada, target=target, task=problem, input=b"5 5\n"))
    luckier = send("print(3 if input() == '1 2' else 10)").submission
    judge_pending(engine)
    enqueue_hack(Hack(hacker=ada, target=luckier, task=problem, input=b"6 6\n"))
    return send(RIGHT)


def fill_the_other_tables(submission):
    contest, task, ada = submission.contest, submission.task, submission.user
    bob, now = User.objects.create(username="bob"), timezone.now()
    models.Site.change(name="Club")
    models.Throttle.objects.create(key="any", full_at_s=1.5)
    contest.managers.add(bob), task.problem.setters.add(bob), task.problem.tags.create(name="maths")
    invite(create_team(ada, "Pair"), bob, ada)
    ada.problem_lists.create(title="Mine").entries.create(problem=task.problem, position=0)
    bob.attempts.create(problem=task.problem, solved=now)
    contest.clarifications.create(author=ada, question="Why?")
    task.comments.create(author=ada, text="Easy."), task.issue_reports.create(author=ada, text="Too easy.")
    models.RatedResult.objects.create(contest=contest, revision=1, ended=now, places=[[ada.pk]])
    contest.rating_changes.create(user=ada, ended=now, place=1, after=1600, performance=1700)
    course = models.Course.objects.create(name="Loops")
    models.CourseRoster.objects.create(course=course, name="a.csv", content=b"\xff\0")
    holder = models.Contest.objects.create(slug="work", public=False)
    homework = course.homework.create(contest=holder, due=now, grace=timedelta(days=1, milliseconds=1))
    homework.placed.create(task=link_problem(holder, task.problem))
    homework.terms.create(enrolment=course.enrolments.create(user=ada), marks={"sum": "1/3"})
    submission.remarks.create(author=bob, text="Good.")


def test_a_move_to_postgresql_keeps_everything(site, postgres, cli, home, tmp_path):
    fill_the_other_tables(site.submission)
    before = everything()
    assert [table for table, rows in before.items() if not rows] == []
    back_up(tmp_path / "site.zip")
    assert stat.S_IMODE((tmp_path / "site.zip").stat().st_mode) == 0o600
    env = {"JUDGE_DATABASE_URL": postgres.create_database()}
    assert cli("restore", "site.zip", "--json", env=env).json["submissions"] == 4
    assert cli("backup", "moved.zip", env=env).returncode == 0
    assert cli("backup", "moved.zip", "--force", env=env).returncode == 0
    (tmp_path / "notes.zip").write_text("precious")
    assert "did not write" in cli("backup", "notes.zip", "--force", env=env).stderr
    empty_database()
    restore(tmp_path / "moved.zip")
    assert everything() == before

    worker = WorkerProcess(home, "--jobs", 1, env=env)
    try:
        with psycopg.connect(env["JUDGE_DATABASE_URL"], autocommit=True) as database:
            wait_for(lambda: not database.execute(PENDING).fetchone(), "the verdicts")
            current = "SELECT verdict FROM server_judgement WHERE current ORDER BY submission_id"
            assert database.execute(current).fetchall() == [("AC",), ("WA",), ("WA",), ("AC",)]
    finally:
        worker.kill()


def test_work_that_was_running_is_judged_after_a_restore(site, make_worker, engine, tmp_path):
    claim(ticketed(site), make_worker("busy"))
    back_up(tmp_path / "site.zip")
    with pytest.raises(UsageError, match="worker busy is using this site"):
        restore(tmp_path / "site.zip", replace=True)
    empty_database()
    restore(tmp_path / "site.zip")
    take_back_from_lost_workers()
    judge_pending(engine)
    assert Judgement.objects.get(pk=site.pk).verdict == "AC"


def test_a_refused_restore_changes_nothing(site, make_user, tmp_path):
    good, bad = tmp_path / "good.zip", tmp_path / "bad.zip"
    back_up(good)
    make_user("latecomer")
    before = everything()
    with pytest.raises(UsageError, match="--replace"):
        restore(good)
    for member, edit, cause in [
        ("tables/server_judgement.jsonl", lambda data: data.partition(b"\n")[2], "not a whole backup"),
        ("tables/server_user.jsonl", lambda data: data[:-20], "not a whole backup"),
        ("tables/server_token.jsonl", lambda data: data.replace(b'_id":', b'_id":9'), "not a whole backup"),
        ("backup.json", lambda data: data.replace(b'"migration":"0', b'"migration":"9'), "upgrade this one"),
    ]:
        edit_backup(good, bad, member, edit)
        with pytest.raises(UsageError, match=cause):
            restore(bad, replace=True)
    bad.write_bytes(good.read_bytes()[:-30])
    with pytest.raises(UsageError, match="not a whole backup"):
        restore(bad, replace=True)
    assert everything() == before

    restore(good, replace=True)
    assert not User.objects.filter(username="latecomer").exists()


def test_backup_needs_a_site_and_overwrites_nothing(cli, tmp_path):
    assert "there is no site" in cli("backup", "site.zip").stderr
    assert list(tmp_path.iterdir()) == []
    (tmp_path / "site.zip").write_text("precious")
    assert "--force" in cli("backup", "site.zip").stderr


# It cannot be undone, as most changes to data cannot.
_LATER_MIGRATION = """
    from django.db import migrations, models

    class Migration(migrations.Migration):
        dependencies = [("server", "{latest}")]
        operations = [
            migrations.AddField("announcement", "note", models.TextField(null=True)),
            migrations.RunSQL("UPDATE server_announcement SET note = 'upgraded'"),
        ]
"""
_LATER_RELEASE = """
from django.conf import settings
from django.db import connection
from judge.cli import main
from judge.server import bootstrap
bootstrap.setup()
settings.MIGRATION_MODULES = {"server": "later"}
for file in ("old.zip", "damaged.zip"):
    print(main(["restore", file, "--replace"], standalone_mode=False))
    with connection.cursor() as cursor:
        cursor.execute("SELECT note FROM server_announcement")
        print(cursor.fetchall())
        cursor.execute("UPDATE server_announcement SET note = 'edited'")
"""


@pytest.mark.parametrize("kind", ["sqlite", "postgresql"])
def test_a_later_release_restores_an_older_backup(kind, contest, send, make_worker, home, tmp_path, request):
    claim(ticketed(send(RIGHT)), make_worker("w"))  # some rows refer to tables that are loaded after theirs
    Announcement.objects.create(contest=contest, text="Hello")
    latest = back_up(tmp_path / "old.zip").migration
    shutil.copytree(migrations.__path__[0], tmp_path / "later")
    write_files(tmp_path, {"later/9999_later.py": _LATER_MIGRATION.format(latest=latest)})
    edit_backup(tmp_path / "old.zip", tmp_path / "damaged.zip", "tables/server_contest.jsonl", lambda _: b"")
    url = request.getfixturevalue("postgres").create_database() if kind == "postgresql" else ""
    env = {**os.environ, "JUDGE_HOME": str(home), "JUDGE_DATABASE_URL": url}
    done = subprocess.run(
        [sys.executable, "-c", _LATER_RELEASE], cwd=tmp_path, env=env, capture_output=True, text=True
    )
    assert done.stdout.splitlines()[1:] == ["None", "[('upgraded',)]", "2", "[('edited',)]"], done.stderr


def test_a_database_of_a_later_release_is_refused(contest, tmp_path):
    back_up(tmp_path / "site.zip")
    recorder = MigrationRecorder(connection)
    recorder.record_applied("server", "9999_later")
    try:
        for use in (
            lambda: bootstrap.setup(migrate=True),
            lambda: back_up(tmp_path / "other.zip"),
            lambda: restore(tmp_path / "site.zip", replace=True),
        ):
            with pytest.raises(UsageError, match="upgraded by a newer judge"):
                use()
    finally:
        recorder.record_unapplied("server", "9999_later")
