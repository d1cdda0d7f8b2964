"""The languages that a site offers, and what it says when nothing can judge a submission."""

import html
import json
import re
from datetime import timedelta

from django.core.files.uploadedfile import SimpleUploadedFile as Upload
from django.db.models import F
from django.utils import timezone

from judge.server.models import Judgement, Submission, Token, Worker

SUBMIT = "/problems/sum/submit"


def offered(scene):
    """The form's languages, in the order in which a chosen file is matched against them."""
    found = re.search(r'data-extensions="(.*?)"', scene.text("ada", SUBMIT))[1]
    return [id for id, _extensions in json.loads(html.unescape(found))]


def send(scene, name, language=""):
    return scene.client("ada").post(SUBMIT, {"upload": Upload(name, b"1"), "language": language})


def test_a_python_file_means_python_or_the_users_last_choice(scene):
    assert offered(scene)[:2] == ["python", "pypy"]
    send(scene, "a.py")
    send(scene, "a.py", "pypy")
    send(scene, "a.c")
    assert list(Submission.objects.order_by("pk").values_list("language", flat=True)) == [
        "python",
        "pypy",
        "c",
    ]
    assert offered(scene)[:3] == ["c", "pypy", "python"]


def test_only_languages_that_a_worker_has_had_are_offered(scene):
    def in_the_feed():
        events = map(
            json.loads, scene.client().get("/api/contests/test/event-feed?stream=false").text.splitlines()
        )
        return [each["id"] for each in events if each["type"] == "languages" and each["data"]]

    assert "rust" in offered(scene) and "rust" in in_the_feed()  # no worker has run yet
    Worker.objects.create(name="gone", languages=["c", "python"], stopped=timezone.now())
    Worker.objects.create(name="here", languages=["python"])
    assert offered(scene) == ["python", "c"]
    listed = [each["id"] for each in scene.client().get("/api/contests/test/languages").json()]
    assert listed == in_the_feed() == ["python3", "c"]
    assert "This site cannot judge Rust. Choose one of Python (python), C (c)." in send(scene, "a.rs").text
    assert not Submission.objects.exists()


def test_a_submission_that_nothing_can_judge_says_why(scene):
    page = send(scene, "a.c")["Location"]
    Judgement.objects.update(queued=F("queued") - timedelta(minutes=1))
    client = scene.client(headers={"Authorization": f"Bearer {Token.issue(scene.users['ada'])}"})

    def reason():
        said = client.get(f"/api/contests/test{page}/outcome").json()["reason"]
        assert said in scene.text("ada", page)
        return said

    assert reason().startswith("No judging machine is running.")
    Worker.objects.create(name="one", languages=["python"])
    assert reason().startswith("No running judging machine has C, which this submission needs.")
    Worker.objects.create(name="two", languages=["c", "python"])
    assert reason() == ""
