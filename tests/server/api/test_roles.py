"""Every route against every role, in every phase."""

import io
import re
import zipfile

import pytest

from judge.server.api.reading import COLLECTIONS
from judge.server.models import Announcement, Clarification, Rejudge, Submission, User
from tests.server.api.scene import END, FREEZE, Scene, at, upload
from tests.server.conftest import PASSWORD, empty_database
from tests.server.live import basic

ROLES = (None, "bob", "ada", "org")  # the public, a rival, the author, an organiser
ALL, SIGNED_IN, OWN = (200, 200, 200, 200), (404, 200, 200, 200), (404, 404, 200, 200)


def routes(scene):
    """Each route's example, and its status by role."""
    id = scene.submit("ada", "sums", 10, "WA", id=9001)
    program = {"problem_id": "nothing", "files": upload({"a.py": "1"})}
    return {
        ("get", "/api/"): ("/api/", None, ALL),
        ("get", "/api/contests"): ("/api/contests", None, ALL),
        ("get", ""): ("", None, ALL),
        **{("get", name): (name, None, ALL) for name in (*COLLECTIONS, "access", "state", "scoreboard")},
        ("get", "event-feed"): ("event-feed?stream=false", None, ALL),
        ("get", "account"): ("account", None, SIGNED_IN),
        ("get", "accounts/{id}"): ("accounts/ada", None, OWN),
        ("get", "judgement-types/{id}"): ("judgement-types/AC", None, ALL),
        ("get", "languages/{id}"): ("languages/python3", None, ALL),
        ("get", "problems/{id}"): ("problems/sums", None, ALL),
        ("get", "groups/{id}"): ("groups/any", None, (404,) * 4),
        ("get", "organizations/{id}"): (f"organizations/{scene.ids('organizations')[0]}", None, ALL),
        ("get", "teams/{id}"): ("teams/ada", None, ALL),
        ("get", "awards/{id}"): ("awards/winner", None, ALL),
        ("get", "submissions/{id}"): (f"submissions/{id}", None, ALL),
        ("get", "submissions/{id}/files"): (f"submissions/{id}/files", None, (401, 403, 200, 200)),
        ("get", "submissions/{id}/outcome"): (f"submissions/{id}/outcome", None, (401, 403, 200, 200)),
        ("get", "judgements/{id}"): (f"judgements/{id}", None, ALL),
        ("get", "runs/{id}"): (f"runs/{id}-2", None, OWN),
        ("get", "clarifications/{id}"): (
            f"clarifications/{scene.call('clarifications', 'ada', {'text': 'Why?'}).json()['id']}",
            None,
            OWN,
        ),
        ("post", "submissions"): ("submissions", program, (401, 400, 400, 400)),
        ("post", "clarifications"): ("clarifications", {"text": "Hello"}, (401, 201, 201, 201)),
        ("patch", ""): ("", {"id": "cup", "scoreboard_thaw_time": at(999).isoformat()}, (401, 403, 403, 204)),
    }


def test_every_route_against_every_role(scene):
    examples = routes(scene)
    described = scene.get("/api/openapi.json")["paths"]
    assert set(examples) == {
        (method, re.sub(r"/api/contests/\{contest_id\}/?", "", path))
        for path, methods in described.items()
        for method in methods
    }
    assert described["/api/contests"]["get"]["security"] == [{"Bearer": []}, {"Basic": []}, {}]
    for (method, _), (path, data, statuses) in examples.items():
        responses = [scene.call(path, who, data, method.upper()) for who in ROLES]
        assert tuple(each.status_code for each in responses) == statuses, (method, path)
        for who, response in zip(ROLES, responses, strict=True):
            assert response["Access-Control-Allow-Origin"] == "*"
            assert who == "org" or b"SECRET" not in response.content
            if response.status_code >= 400:
                assert response.json().keys() == {"code", "message"}
                assert response.json()["code"] == response.status_code
        assert scene.call(path, None, data, method.upper(), Authorization="Bearer wrong").status_code == 401
        assert scene.call(path, "org", None, "DELETE").json()["code"] == 405


def test_nothing_tells_of_the_problems_before_the_start(scene):
    examples = routes(scene)
    scene.submit("org", "tree", -50, "AC")
    Announcement.objects.create(
        contest=scene.contest, task=scene.contest.tasks.get(name="tree"), text="On tree"
    )
    scene.minute = -1
    for (method, _), (path, data, _) in examples.items():
        for who in ROLES[:3]:
            content = scene.call(path, who, data, method.upper()).content
            assert b"sums" not in content and b"tree" not in content, (path, who)
    assert scene.ids("problems", "org") == ["sums", "tree"]
    assert scene.get("state")["started"] is None


def public_replies(scene, who):
    paths = [*COLLECTIONS, "", "state", "scoreboard", "access", "event-feed?stream=false"]
    paths += [f"{kind}/{id}" for kind in ("submissions", "judgements") for id in range(9001, 9005)]
    paths += ["judgements?submission_id=9002", "judgements?judgement_type_id=AC", "runs?judgement_id=9002"]
    paths += ["submissions/9002/outcome", "submissions/9002/files"]
    return {path: scene.call(path, who).content for path in paths}


@pytest.mark.parametrize("rules", ["icpc", "ioi"])
@pytest.mark.slow
def test_contests_that_differ_only_after_the_freeze_look_the_same(db, rules):
    def play(verdicts, took_min):
        empty_database()
        scene, seen = Scene(rules=rules), []
        scene.change_problem("sums", open_to_hacks=True)
        scene.submit("cyd", "sums", FREEZE - 1, "AC", id=9001)
        for id, (problem, verdict) in enumerate(zip(("sums", "tree", "tree"), verdicts, strict=True), 9002):
            scene.minute = FREEZE + id - 9002
            scene.submit("ada", problem, scene.minute, id=id)
            seen.append(scene.feed())
            if verdict:
                scene.judge(id, verdict, ["small"], took_min=took_min)
        for scene.minute in (END - 1, END + 100):
            seen += [public_replies(scene, who) for who in (None, "cyd")]
        scene.change(thawed=at(END + 50))
        return seen, scene.get("scoreboard")

    one, thawed_one = play(["AC", "CE", "AC"], 1)
    other, thawed_other = play(["WA", "JE", None], 70)
    assert one == other
    assert thawed_one["rows"][0]["team_id"] == "ada" != thawed_other["rows"][0]["team_id"]


def test_a_frozen_verdict_is_seen_by_its_author_and_organisers(scene):
    early, late = scene.submit("ada", "sums", FREEZE - 0.001, "WA"), scene.submit("ada", "sums", FREEZE, "AC")
    scene.minute = FREEZE + 1
    judged = {who: [each["submission_id"] for each in scene.get("judgements", who)] for who in ROLES}
    assert judged == {None: [early], "bob": [early], "ada": [early, late], "org": [early, late]}
    assert scene.ids("submissions") == [early, late]
    cell = {"problem_id": "sums", "num_judged": 1, "num_pending": 1, "solved": False}
    assert [row["problems"][0] for row in scene.get("scoreboard")["rows"] if row["team_id"] == "ada"] == [
        cell
    ]
    assert scene.get("awards/winner")["team_ids"] == []
    assert scene.get("awards/winner", "org")["team_ids"] == ["ada"]


def test_feedback_is_no_richer_than_the_contest_allows(scene):
    id = scene.submit("ada", "sums", 10, "WA")
    assert [test["name"] for test in scene.get(f"submissions/{id}/outcome", "ada")["result"]["tests"]] == [
        "sample/1",
        "#2",
    ]
    assert len(scene.get("runs", "ada")) == 2 and scene.get("runs", "bob") == []
    assert ["max_run_time" in scene.get("judgements", who)[0] for who in ROLES] == [False, False, True, True]
    scene.change(feedback="verdict")
    assert scene.get(f"submissions/{id}/outcome", "ada")["result"]["tests"] == []
    assert scene.get("runs", "ada") == [] and "max_run_time" not in scene.get("judgements", "ada")[0]
    assert b"SECRET message" in scene.call(f"submissions/{id}/outcome", "org").content


def test_lists_hold_what_is_scored_and_ones_own(scene):
    scored, jury = scene.submit("ada", "sums", 10, "WA"), scene.submit("org", "sums", 11, "AC")
    late, trial = (
        scene.submit("bob", "sums", END, "AC"),
        scene.submit("ada", "sums", 12, "AC", kind=Submission.Kind.TRIAL),
    )
    scene.judge(scored, "AC", rejudge=Rejudge.objects.create(contest=scene.contest))
    assert [scene.ids("submissions", who) for who in ROLES] == [
        [scored],
        [scored, late],
        [scored],
        [scored],
    ]
    assert [each["judgement_type_id"] for each in scene.get("judgements")] == ["WA"]
    assert scene.get(f"submissions/{jury}", "org")["team_id"] is None
    assert (
        scene.call(f"submissions/{jury}").status_code == scene.call(f"submissions/{trial}").status_code == 404
    )


def test_sources_come_as_a_zip(scene):
    response = scene.call(f"submissions/{scene.submit('ada', 'sums', 10)}/files", "ada")
    assert zipfile.ZipFile(io.BytesIO(response.content)).read("a.py") == b"# by ada"


def test_clarifications_reach_only_whom_they_are_for(scene):
    def post(who, **body):
        response = scene.call("clarifications", who, body)
        assert response.status_code == 201, response.content
        return response.json()["id"]

    private, shared = post("ada", text="Mine?", problem_id="sums"), post("ada", text="Ours?")
    post("org", text="Yours.", reply_to_id=private, to_team_ids=["ada"])
    post("org", text="Everyone's.", reply_to_id=shared)
    post("org", text="Lunch.")
    texts = {who: {each["text"] for each in scene.get("clarifications", who)} for who in ROLES}
    assert texts[None] == texts["bob"] == {"> Ours?\n\nEveryone's.", "Lunch."}
    assert texts["ada"] == texts["org"] == {"Mine?", "Ours?", "Yours.", "Everyone's.", "Lunch."}
    assert b"ada" not in scene.call("clarifications").content
    assert scene.ids("clarifications?from_team_id=ada&problem_id=", "org") == [shared]
    for body in ({"to_team_ids": ["ada"]}, {"from_team_id": "ada"}):
        assert scene.call("clarifications", "bob", {"text": "Psst", **body}).status_code == 403
    assert Clarification.objects.count() == 2


def test_basic_authentication(scene):
    user = User.objects.get(username="ada")
    user.set_password(password := f"{PASSWORD} %41:é")
    user.save()

    def status(name, secret):
        return scene.call("account", Authorization=basic(name, secret)).status_code

    assert [status("ada", password), status("ada", password), status("Ada", password)] == [200] * 3
    assert [status("ada", scene.tokens["ada"]), status("bob", scene.tokens["ada"])] == [200, 401]
    assert [status("ada\0", "x"), scene.call("account", Authorization="Basic é").status_code] == [401, 401]
    assert [status("ada", "wrong") for _ in range(11)] == [401] * 10 + [429]
    assert status("ada", password) == 429


def test_a_remembered_password_does_not_outlive_a_change(scene):
    user = User.objects.get(username="ada")
    for password in ("the first", "the second"):
        user.set_password(password)
        user.save()
        response = scene.call("account", Authorization=basic("ada", "the first"))
        assert response.status_code == (200 if password == "the first" else 401)
    scene.change_user("ada", is_active=False)
    assert scene.call("account", "ada").status_code == 401
