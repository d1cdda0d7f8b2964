"""Filling and searching the archive, and how it shares problems with contests."""

import json
import re

import psycopg
import pytest

from judge.server.access import Viewer
from judge.server.judging import submitting
from judge.server.models import Contest, Problem
from judge.server.problems.editing import add_problem
from judge.server.problems.importing import import_problems
from tests.conftest import write_files
from tests.server.live import LiveServer
from tests.server.queue.sums import HACKABLE, LUCKY, RIGHT, SUM

PLAIN = {"1.in": "1 2\n", "1.ans": "3\n"}


def verdict(submission):
    return submission.judgements.get(current=True).verdict


def test_a_folder_of_packages_is_added_past_a_bad_one(db, tmp_path):
    packages = {"a": SUM, "b": {"problem.yaml": "time_limit: soon\n"}, "more/c": PLAIN, "more/d/tests": PLAIN}
    for name, files in (packages | {"other/a": PLAIN}).items():
        write_files(tmp_path / "all" / name, files)

    def outcomes():
        return [(each.name, each.outcome) for each in import_problems([tmp_path / "all"], hidden=False)]

    failed = (None, "failed")
    assert outcomes() == [("a", "added"), failed, ("c", "added"), ("d", "added"), failed]
    write_files(tmp_path / "all/more/c", {"1.ans": "4\n"})
    assert outcomes() == [("a", "unchanged"), failed, ("c", "updated"), ("d", "unchanged"), failed]


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("CAFE", "a"),
        ("rect", "a"),
        ("사각형", "b"),
        ("합", "b"),
        ("grid", "ab"),
        ("grid 격자", "b"),
        ("%", ""),
    ],
)
def test_a_search_reads_statements_in_both_languages(season, query, found):
    season.publish("a", {**SUM, "statement.md": "Rectangles in a café's grid.\n"})
    season.publish(
        "b", {**SUM, "statement.en.md": "A grid.\n", "statement.ko.md": "격자의 직사각형들의 총합\n"}
    )
    page = season.client().get("/archive", {"q": query}).text
    assert "".join(re.findall(r'href="/archive/(\w+)"', page)) == found


def test_another_problem_of_the_same_name_gets_its_own_place(season):
    season.publish()
    task = season.contest("cup", files={**SUM, "cases/1.ans": "0\n"})
    assert (task.name, task.problem.name) == ("sum", "sum-2")
    assert season.send("ada", task).judgements.get().result.problem == "sum"
    assert season.status(None, "/archive/sum") == 200
    assert season.publish(files={**SUM, "cases/1.ans": "0\n"}).name == "sum-2"
    assert season.status(None, "/archive/sum-2") == 404


def test_a_hack_or_a_new_package_changes_no_other_contest(season):
    listed = season.publish()
    in_archive = season.send("ada", listed, LUCKY)
    past, coming, running = (season.contest(*each) for each in (("past",), ("coming", 900), ("now", 200)))
    in_past = season.send("ada", past, LUCKY)
    season.minute = 200
    target = season.send("ada", running, LUCKY)
    season.send("bob", running)
    submitting.hack(Viewer(running.contest, season.users["bob"]), target, b"5 5\n")
    season.judge()
    assert [verdict(each) for each in (target, in_archive, in_past)] == ["WA", "WA", "AC"]
    season.publish(files={**HACKABLE, "cases/1.ans": "0\n"})
    add_problem(running.contest, season.package(files={**HACKABLE, "cases/2.in": "1 1\n"}))
    for task in (listed, past, coming, running):
        task.refresh_from_db()
    assert [each.version.number for each in (listed, past, coming, running)] == [3, 1, 1, 4]
    assert season.board("past") == {"ada": (1, "0:00:00.000")} and Problem.objects.count() == 1


def test_the_archive_is_the_contest_practice_and_a_verdict_does_not_write_its_row(season):
    task = season.publish()
    assert season.board("practice") == {"ada": (0,), "bob": (0,), "cyd": (0,)}
    revision = Contest.archive().revision
    submission = season.send("ada", task)
    assert Contest.archive().revision == revision and submission.participation is None
    assert season.board("practice")["ada"] == (100,)
    feed = season.text(None, "/api/contests/practice/event-feed?stream=false")
    assert '"judgement_type_id":"AC"' in feed
    for path in (
        "/",
        "/scoreboard",
        "/submissions",
        "/problems/sum",
        "/clarifications",
        "/organise/problems",
    ):
        assert season.status("olga", path) == 200


def test_the_commands_work_before_the_first_start_and_beside_the_server(home, tmp_path, postgres):
    write_files(tmp_path / "sum", SUM), write_files(tmp_path / "tree", PLAIN)
    write_files(tmp_path, {"cup.yaml": "name: Cup\nduration: 1h\nproblems: [tree]\n", "a.py": RIGHT})
    url = postgres.create_database()
    server = LiveServer(home, "--workers", 1, env={"JUDGE_DATABASE_URL": url}, cwd=tmp_path)
    done = server.judge("archive", "add", "sum", "nothing", "--json")
    assert done.returncode == 2 and "nothing" in done.stderr
    assert [each["outcome"] for each in json.loads(done.stdout)["problems"]] == ["added", "failed"]
    with server:
        assert "/contests/cup" in server.judge("contest", "add", "cup.yaml").stdout
        env = {"JUDGE_TOKEN": server.add_user("ada")["token"], "JUDGE_SERVER": server.url}
        with psycopg.connect(url) as holder:  # the archive's verdicts wait for no contest's lock
            holder.execute("SELECT id FROM server_contest FOR NO KEY UPDATE")
            assert server.judge("submit", "sum", "a.py", env=env).returncode == 0
        assert b'1<span class="muted"> / 1' in server.request("/archive?q=su").body
        assert server.judge("submit", "A", "a.py", "--contest", "cup", env=env).returncode == 0
        assert (
            "Did you mean 'cup'" in server.judge("submit", "A", "a.py", "--contest", "cupp", env=env).stderr
        )
        assert server.request("/api/contests/cup/scoreboard").json["rows"][0]["score"]["num_solved"] == 1
        assert [server.request(f"/archive/{name}").status for name in ("logo", "tree")] == [200, 404]
