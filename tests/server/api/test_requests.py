"""The shapes of replies, filters, and what may be posted."""

import re
from datetime import timedelta

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from pydantic import TypeAdapter

from judge.server.api import shapes
from judge.server.api.reading import COLLECTIONS
from judge.server.models import Problem, ProblemVersion, Submission, Task
from judge.server.problems.editing import add_problem
from tests.conftest import write_files
from tests.server.api.scene import END, Scene, at, upload

TIME = r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z"
RELTIME = r"-?\d+:[0-5]\d:[0-5]\d\.\d{3}"


@pytest.mark.parametrize("rules", ["icpc", "ioi"])
def test_replies_have_the_described_shapes(db, rules):
    scene = Scene(rules=rules)
    scene.submit("ada", "sums", 10.5, "AC")
    scene.submit("bob", "sums", 11, "WA", ["small"])
    scene.call("clarifications", "ada", {"text": "Why?"})
    kinds = {name: list[each.shape] for name, each in COLLECTIONS.items()}
    kinds |= {"": shapes.Contest, "state": shapes.State, "scoreboard": shapes.Scoreboard}
    for who in (None, "ada", "org"):
        listed = {each["type"]: set(each["properties"]) for each in scene.get("access", who)["endpoints"]}
        for path, kind in kinds.items():
            found = scene.get(path, who)
            assert TypeAdapter(kind).validate_python(found, strict=True) == found
            for each in found if isinstance(found, list) else [found]:
                assert each.keys() <= listed[path or "contest"]
                for key, value in each.items():
                    if value and re.search("contest_time|duration|penalty_time", key):
                        assert re.fullmatch(RELTIME, value)
                    elif value and key in ("time", "start_time", "end_time", "started"):
                        assert re.fullmatch(TIME, value)
    best, *_, last = scene.get("scoreboard")["rows"]
    won = {"solved": True} if rules == "icpc" else {"score": 100}
    assert best["problems"][0] == {
        "problem_id": "sums",
        "num_judged": 1,
        "num_pending": 0,
        "time": "0:10:00.000",
        **won,
    }
    assert last["score"].get("time") is None and "time" not in last["problems"][1]
    assert ("penalty_time" in scene.get("")) == (rules == "icpc")


def test_relative_times():
    spans = [0, 59_999, -1, timedelta(hours=100, minutes=1)]
    assert list(map(shapes.relative, spans)) == [
        "0:00:00.000",
        "0:00:59.999",
        "-0:00:00.001",
        "100:01:00.000",
    ]


def test_filters(scene):
    ids = [
        scene.submit(*each)
        for each in (("ada", "sums", 1, "AC"), ("ada", "tree", 2, "WA"), ("bob", "tree", 3))
    ]
    assert scene.ids("submissions?team_id=ada") == ids[:2]
    assert scene.ids("submissions?team_id=ada&problem_id=tree&language_id=python3") == ids[1:2]
    assert scene.ids("teams?organization_id=") == ["bob", "cyd"]
    assert [each["submission_id"] for each in scene.get("judgements?judgement_type_id=WA")] == ids[1:2]
    assert len(scene.get(f"judgements?submission_id={ids[0]}")) == 1
    for odd in ("", "%00", "x", "9" * 40, "-1"):
        assert scene.ids(f"submissions?team_id={odd}") == scene.ids(f"judgements?submission_id={odd}") == []
    assert (
        scene.call("/api/contests/other/teams").json()["code"] == scene.call("nothing").json()["code"] == 404
    )
    assert scene.call("/api/contests/cup/teams/?a=1")["Location"] == "/api/contests/cup/teams?a=1"


def test_more_submissions_take_no_more_queries(db):
    scene = Scene(rules="ioi")

    def queries():
        with CaptureQueriesContext(connection) as captured:
            for path in (*COLLECTIONS, "scoreboard", "event-feed?stream=false"):
                scene.call(path, "org")
        return len(captured)

    counts = []
    for number in (1, 2, 20):
        for minute in range(number):
            scene.submit("ada", "sums", minute, "WA", ["small"])
        counts.append(queries())
    assert counts[1] == counts[2]


@pytest.fixture
def post(scene, tmp_path):
    Task.objects.all().delete()
    Problem.objects.all().delete()
    add_problem(scene.contest, write_files(tmp_path / "sums", {"1.in": "1 2\n", "1.ans": "3\n"}))

    def post(who="ada", **changes):
        body = {"problem_id": "sums", "language_id": "python3", "files": upload({"a.py": "print(3)"})}
        return scene.call("submissions", who, body | changes)

    return post


def test_a_submission_is_stored_at_the_time_of_receipt(scene, post):
    response = post(team_id="ada", entry_point="a.py")
    assert response.status_code == 201
    assert scene.get(response["Location"], "ada") == response.json()
    stored = Submission.objects.get()
    assert (stored.received, stored.language, stored.sources()) == (at(100), "python", {"a.py": b"print(3)"})
    assert post(problem_id="a", language_id=None).json()["problem_id"] == "sums"
    scene.minute = END
    assert post().status_code == 201 and len(scene.get("submissions")) == 2


def test_a_label_wins_over_a_name_in_another_case(scene, post, tmp_path):
    add_problem(scene.contest, tmp_path / "sums", name="a")
    assert [post(problem_id=each).json()["problem_id"] for each in "AaBb"] == ["sums", "a", "a", "a"]


def test_an_entry_point_that_would_fail_every_test_is_refused(post):
    assert "a.py" in post(entry_point="Main").json()["message"]
    cpp = post(entry_point="main", language_id="cpp", files=upload({"a.cpp": "int main() {}"}))
    java = post(entry_point="Main", language_id="java", files=upload({"Main.java": "class Main {}"}))
    assert (cpp.json()["entry_point"], java.json()["entry_point"]) == (None, "Main")


def test_a_time_limit_is_not_told_until_it_is_derived(scene):
    ProblemVersion.objects.filter(problem__name="tree").update(time_limit_pending=True)
    assert [each.get("time_limit") for each in scene.get("problems")] == [2, None]


def test_bad_submissions_are_refused_with_the_cause(scene, post):
    for changes, status, words in [
        ({"problem_id": "sum"}, 400, "Did you mean 'sums'?"),
        ({"problem_id": None}, 400, "problem_id"),
        ({"problem_id": "\ud800"}, 400, "problem_id"),
        ({"language_id": "cobol"}, 400, "Choose one of"),
        ({"team_id": "bob"}, 403, "another team"),
        ({"time": "2026-04-01T10:00:00Z"}, 400, "time"),
        ({"files": []}, 400, "files"),
        ({"files": [{"data": "é"}]}, 400, "base64"),
        ({"files": [{"data": "AAAA"}]}, 400, "zip"),
        ({"files": [{"data": "", "mime": "text/plain"}]}, 400, "mime"),
        ({"files": upload({"../a.py": "1"})}, 400, "../a.py"),
        ({"files": upload({"a\x1b.py": "1"})}, 400, "a\\x1b.py"),
        ({"files": upload({"a.py": "#" * 7_000_000})}, 413, "limit"),
        ({"files": [{"data": "A" * 9_000_000}]}, 413, "too large"),
    ]:
        error = post(**changes).json()
        assert error["code"] == status and words in error["message"], (error, str(changes)[:80])
    for body in (b"{", b"[]", b"\xff", b"[" * 100_000):
        assert scene.call("submissions", "ada", body).json()["code"] == 400
    scene.minute = -1
    assert post().json() == {"code": 403, "message": "The contest has not started."}
    assert not Submission.objects.exists()


def test_a_burst_passes_and_a_flood_is_told_when_to_return(post):
    responses = [post() for _ in range(14)]
    assert [each.status_code for each in responses[:5]] == [201] * 5
    assert responses[-1].status_code == 429 and int(responses[-1]["Retry-After"]) > 0
    assert post("bob").status_code == 201


def test_another_site_can_read_but_not_post_a_form(scene):
    headers = {"Origin": "https://example.org", "Authorization": f"Bearer {scene.tokens['org']}"}
    url = "/api/contests/cup/clarifications"
    assert Client().post(url, '{"text": "x"}', "text/plain", headers=headers).status_code == 415
    assert "Authorization" in Client().options(url)["Access-Control-Allow-Headers"]


def test_organisers_move_the_start_and_thaw(scene):
    def patch(minute, key, target, id="cup"):
        scene.minute = minute
        return scene.call("", "org", {"id": id, key: at(target).isoformat()}, "PATCH").status_code

    start, thaw = "start_time", "scoreboard_thaw_time"
    assert [patch(-0.4, start, 60), patch(-9, start, -8.6), patch(-9, start, 60, "other")] == [403, 403, 409]
    assert patch(-9, start, 60) == 200 and scene.get("")[start] == "2026-04-01T11:00:00.000Z"
    assert [patch(END, thaw, END), patch(END + 70, thaw, 0), patch(END + 71, thaw, 999)] == [403, 200, 403]
    assert scene.get("state")["thawed"] == "2026-04-01T16:10:00.000Z"
