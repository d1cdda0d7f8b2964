import csv
import io
import re
import zipfile
from datetime import UTC, datetime, timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile as Upload

from judge.server.models import Contest, User, Worker
from judge.server.participating import enter
from judge.server.problems.editing import add_problem
from tests.conftest import write_files
from tests.server.queue.inline import judge_pending
from tests.server.web.scene import PACKAGE, RIGHT, SECRET
from tests.server.web.test_contestants import PASTED, SUBMIT, rows, zipped

SETTINGS = {
    "name": "Cup",
    "time_zone": "Asia/Seoul",
    "start": "2031-03-01T10:00",
    "duration": "5:00",
    "freeze_duration": "0:45",
    "rules": "ioi",
    "penalty_min": "10",
    "feedback": "groups",
    "languages": ["c"],
}


def test_settings_are_read_in_their_time_zone(scene):
    assert scene.client("olga").post("/organise/contest", SETTINGS).status_code == 302
    saved = Contest.current()
    assert saved.start == datetime(2031, 3, 1, 1, tzinfo=UTC)
    assert (saved.duration, saved.freeze_duration) == (timedelta(hours=5), timedelta(minutes=45))
    assert (saved.rules, saved.feedback, saved.languages) == ("ioi", "groups", ["c"])


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"duration": "5"}, "hours and minutes"),
        ({"duration": ""}, "needs a duration"),
        ({"freeze_duration": "6:00"}, "longer than the contest"),
        ({"time_zone": "../Seoul"}, "Name a time zone"),
        ({"start": "0001-01-01T00:00", "time_zone": "UTC"}, "Check the year"),
    ],
)
def test_bad_settings_change_nothing(scene, change, cause):
    assert cause in scene.client("olga").post("/organise/contest", SETTINGS | change).text
    assert Contest.current().name == "Test contest"


def test_a_package_is_uploaded_replaced_and_withdrawn(scene):
    client = scene.client("olga")

    def upload(files):
        return client.post(
            "/organise/problems", {"package": Upload("My echo.zip", zipped(files))}, follow=True
        )

    assert "Added My-echo as a draft" in upload({"1.in": "1\n", "1.ans": "1\n"}).text
    assert "is unchanged" in upload({"1.in": "1\n", "1.ans": "1\n"}).text
    assert "has a new version" in upload({"1.in": "2\n", "1.ans": "2\n"}).text
    faulty = upload({"1.in": "1\n", "1.ans": "1\n", "2.in": "2\n"})
    assert (faulty.status_code, "2.in" in faulty.text, "judge-upload" in faulty.text) == (400, True, False)
    problem = scene.contest.tasks.get(name="My-echo")
    assert (problem.label, problem.version.number) == ("B", 2)
    assert "My-echo" not in scene.text(None, "/scoreboard")
    client.post("/organise/problems/My-echo", {"label": "B", "ordinal": 1, "visible": "on"})
    assert "My-echo" in scene.text(None, "/scoreboard")
    assert client.post("/organise/problems/My-echo", {"label": "A", "ordinal": 1}).status_code == 400
    client.post("/organise/problems/My-echo", {"label": "B", "ordinal": 1})
    assert "My-echo" not in scene.text(None, "/scoreboard")
    assert scene.client("ada").get("/problems/My-echo").status_code == 404


def test_a_file_name_is_not_cut_down_to_that_of_another_problem(scene):
    package = Upload("두 번째 sum.zip", zipped({"1.in": "1\n", "1.ans": "1\n"}))
    assert "Name the problem" in scene.client("olga").post("/organise/problems", {"package": package}).text
    assert scene.contest.tasks.get().version.number == 1


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({**PACKAGE, "problem.yaml": PACKAGE["problem.yaml"] + "scoring: each\n"}, "points test by test"),
        ({name: text for name, text in PACKAGE.items() if name != "validator.py"}, "has no validator"),
        ({name: text for name, text in PACKAGE.items() if "main" not in name}, "has no main solution"),
    ],
)
def test_a_problem_on_which_no_hack_could_count_takes_none(scene, files, cause):
    client, ticked = scene.client("olga"), {"label": "A", "ordinal": 0, "open_to_hacks": "on"}
    assert client.post("/organise/problems/sum", ticked).status_code == 302
    uploaded = client.post("/organise/problems", {"package": Upload("sum.zip", zipped(files))}, follow=True)
    assert cause in uploaded.text
    assert cause in client.post("/organise/problems/sum", ticked).text
    assert not scene.contest.tasks.get().open_to_hacks


def test_a_rejudge_shows_what_would_change_before_it_counts(scene, engine):
    first, *_ = (scene.submit("ada", *each) for each in ((10, "TLE"), (20, "TLE"), (30, "AC")))
    scene.submit("bob", 15, "AC")
    client = scene.client("olga")
    path = client.post("/organise/rejudges", {"submission": first.pk})["Location"]
    assert client.post(path, {"action": "apply"}).status_code == 409
    judge_pending(engine)
    preview = re.sub(r"<[^>]+>", "", client.get(path).text)
    assert re.search(r"TLE → . AC × 1.*ada2 → 1.*70 → 10.*bob1 → 2", preview, re.DOTALL)
    assert rows(scene) == [("bob", 1, 15), ("ada", 1, 70)]
    assert "Applied" in client.post(path, {"action": "apply"}, follow=True).text
    assert rows(scene) == [("ada", 1, 10), ("bob", 1, 15)]
    assert "★ 10" in scene.text(None, "/scoreboard")


def test_the_overview_says_what_is_wrong(scene):
    scene.submit("bob", 1, "JE")
    scene.client("ada").post(SUBMIT, PASTED)
    page = scene.text("olga", "/organise")
    assert SECRET in page
    assert "No worker is running" in page
    for name, time_s in (("quick", 0.1), ("slow", 0.2)):
        Worker.objects.create(name=name, languages=["c"], calibration_s=time_s)
    page = scene.text("olga", "/organise")
    assert "No worker has Python" in page
    assert "takes 2.00 times as long" in page


def test_accounts_are_imported_and_disabled(scene):
    client, roster = scene.client("olga"), "username;name\r\nkim;김민수\r\n".encode("utf-8-sig")
    page = client.post("/organise/users", {"action": "import", "accounts": Upload("a.csv", roster)}).text
    password = re.search("<code>(.*?)</code>", page)[1]
    assert scene.client().post("/login", {"username": "kim", "password": password}).status_code == 302
    enter(scene.contest, User.objects.get(username="kim"))
    assert "김민수" in scene.text(None, "/scoreboard")
    client.post("/organise/users/kim", {"display_name": "김민수"})
    assert "김민수" not in scene.text(None, "/scoreboard")
    assert scene.client().post("/login", {"username": "kim", "password": password}).status_code == 400


def test_the_exported_site_has_the_sample_outputs_that_the_statement_has(scene, engine, tmp_path):
    add_problem(scene.contest, write_files(tmp_path / "sum", {**PACKAGE, "samples/1.in": "98 99\n"}))
    assert re.search(r">197\s*<", scene.text(None, "/problems/sum"))
    content = scene.client("olga").get("/organise/results/site.zip").getvalue()
    assert re.search(rb">197\s*<", zipfile.ZipFile(io.BytesIO(content)).read("test/problem/sum.html"))


def test_exports_are_unfrozen_and_safe_in_a_spreadsheet(scene):
    scene.client("ada").post("/account", {"action": "profile", "display_name": "=1+1"})
    scene.go_to(minute=400)
    scored, late = scene.submit("ada", 250, "AC", source=RIGHT), scene.submit("bob", 300, "AC")
    content = scene.client("olga").get("/organise/results/site.zip").getvalue()
    with zipfile.ZipFile(io.BytesIO(content)) as site:
        names, sheet = site.namelist(), site.read("test/results.csv").decode("utf-8-sig")
    assert {"test/index.html", "test/problem/sum.html", f"test/submission/{scored.pk}.html"} <= set(names)
    assert f"test/submission/{late.pk}.html" not in names
    found = [(row["name"], row["solved"], row["A minute"]) for row in csv.DictReader(io.StringIO(sheet))]
    assert found == [("'=1+1", "1", "250"), ("bob", "0", "")]
    assert scene.client("olga").get("/organise/results/standings.json").json()["rows"][0]["penalty"] == 250
    assert "✓" in scene.text("olga", "/organise/results/scoreboard.html")
