"""Rules of the CLICS specification, and what DOMjudge's submit client needs beyond them."""

import re
from datetime import UTC, datetime

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile as Upload
from django.test import Client

from judge.server.api import shapes
from judge.server.api.reading import COLLECTIONS
from judge.server.models import Contest, Submission
from judge.server.problems.editing import add_problem
from tests.conftest import write_files
from tests.server.live import basic

ID = r"[A-Za-z0-9_]([A-Za-z0-9_.-]{0,34}[A-Za-z0-9_-])?"


@pytest.mark.parametrize("time", ["10:00:00+01", "07:00:00.000-02", "10:00:00.000+01:00", "09:00:00Z"])
def test_every_way_to_write_a_zone(scene, time):
    scene.minute = -100
    assert (
        scene.call("", "org", {"id": "cup", "start_time": f"2099-01-02T{time}"}, "PATCH").status_code == 200
    )
    assert Contest.current().start == datetime(2099, 1, 2, 9, tzinfo=UTC)
    thaw = {"id": "cup", "scoreboard_thaw_time": f"2099-01-03T{time}"}
    assert scene.call("", "org", thaw, "PATCH").status_code == 204
    assert Contest.current().thawed == datetime(2099, 1, 3, 9, tzinfo=UTC)


def test_every_id_is_one_that_clics_allows(scene):
    scene.submit("ada", "sums", 10, "AC", language="c++ 17")
    for name in ("sums", "tree"):
        scene.contest.tasks.filter(name=name).update(name=f"{'long-' * 6}{name}")
    for name in COLLECTIONS:
        ids = scene.ids(name, "org")
        assert all(re.fullmatch(ID, id) for id in ids) and len(set(ids)) == len(ids), ids
    assert scene.get("submissions")[0]["language_id"] in scene.ids("languages")
    award = scene.get("awards")[-2]
    assert award["team_ids"] == ["ada"] and scene.get(f"awards/{award['id']}") == award
    assert shapes.identifier("first-to-solve-sums") == "first-to-solve-sums"


@pytest.mark.parametrize(("who", "links"), [(None, 0), ("ada", 1), ("cyd", 0), ("org", 2)])
def test_a_link_to_files_works_for_whoever_is_given_it(scene, who, links):
    scene.submit("ada", "sums", 10, "AC")
    scene.submit("bob", "sums", 11, "AC")
    listed = scene.get("submissions", who)
    assert sum(len(each["files"]) for each in listed) == links
    for each in listed + [event["data"] for event in scene.events(who) if event["type"] == "submissions"]:
        assert all(scene.call(f"/api/{file['href']}", who).status_code == 200 for file in each["files"])


def test_teams_list_their_groups_since_there_is_an_endpoint_for_them(scene):
    assert [team["group_ids"] for team in scene.get("teams")] == [[], [], []]
    assert scene.call("clarifications", "org", {"text": "Hi", "to_group_ids": []}).status_code == 201
    assert scene.call("clarifications", "org", {"text": "Hi", "to_group_ids": ["a"]}).status_code == 400


def test_what_domjudges_submit_client_needs(scene, tmp_path):
    add_problem(scene.contest, write_files(tmp_path / "sums", {"1.in": "1 2\n", "1.ans": "3\n"}))
    scene.submit("bob", "sums", 1, language="outputs")
    assert scene.get("/api/contests")[0]["shortname"] == "cup"
    assert all(each["extensions"] for each in scene.get("languages"))
    client = Client(headers={"Authorization": basic("ada", scene.tokens["ada"])})

    def post(*names, **headers):
        form = {"problem": "sums", "language": "python3", "entry_point": "b.py"}
        files = [Upload(name, b"print(3)") for name in names]
        return client.post("/api/contests/cup/submissions", form | {"code[]": files}, headers=headers)

    made = post("a.py", "b.py").json()
    stored = Submission.objects.get(pk=made["id"])
    assert (list(stored.sources()), stored.language, stored.entry) == (["a.py", "b.py"], "python", "b.py")
    assert made["time"].endswith("+00:00")
    assert client.get(f"/team/submission/{stored.pk}")["Location"] == f"/submissions/{stored.pk}"
    assert "same name" in post("b.py", "b.py").json()["message"]
    assert post().status_code == 400
    assert post("b.py", Origin="http://elsewhere.invalid").status_code == 415  # a form on another site
