"""Uploading, publishing, replacing, withdrawing and deleting a problem on its pages."""

import shutil
from pathlib import Path

import pytest

from judge.server.judging import submitting
from judge.server.judging.claims import Superseded, claim
from judge.server.models import Judgement, Package, Problem, User, Worker
from tests.server.queue.sums import RIGHT, SUM

MANAGE = "/archive/sum/manage"


def upload(season, who, path, files=SUM, **fields):
    folder = season.package("sum", files)
    with Path(shutil.make_archive(folder, "zip", folder)).open("rb") as file:
        return season.client(who).post(path, {"package": file, **fields}, follow=True)


def test_a_setter_takes_a_problem_from_a_draft_to_a_new_version(season):
    assert upload(season, "ada", "/setting").status_code == 403
    assert "as a draft" in upload(season, "olga", "/setting").text
    olga, ada = season.client("olga"), season.client("ada")
    assert "no account named nobody" in olga.post(MANAGE, {"setters": "Ada, nobody"}).text
    olga.post(MANAGE, {"setters": "Ada"})
    assert ada.post(MANAGE, {"setters": "bob"}).status_code == 400
    assert season.status("bob", "/archive/sum") == 404
    assert "sum-2" in upload(season, "olga", "/setting", name="sum-2").text
    assert upload(season, "ada", "/setting", name="sum-2").redirect_chain[0][0] == "/archive/sum-2-2/manage"
    assert "has a problem sum" in upload(season, "ada", "/setting").text
    ada.post(MANAGE, {"action": "publish"})
    assert (season.status("bob", "/archive/sum"), season.status("bob", MANAGE)) == (200, 403)
    broken = upload(season, "ada", MANAGE, {"problem.yaml": "time_limit: soon\n"}, action="replace")
    assert broken.status_code == 400 and "time_limit" in broken.text and "judge-upload" not in broken.text
    assert (
        "new version" in upload(season, "ada", MANAGE, {**SUM, "cases/1.ans": "4\n"}, action="replace").text
    )
    assert season.send("bob", season.archive.tasks.get(name="sum")).judgements.get().verdict == "WA"


@pytest.mark.parametrize(("start", "status"), [(0, 404), (5, 200)])
def test_an_upload_into_a_contest_that_has_begun_is_a_draft(season, start, status):
    season.contest("cup", start, name="other")
    assert upload(season, "olga", "/contests/cup/organise/problems").status_code == 200
    season.minute = 10
    assert season.status("ada", "/contests/cup/problems/sum") == status


def test_a_problem_that_others_tried_is_withdrawn_and_they_keep_their_sources(season):
    task, olga = season.publish(), season.client("olga")
    submission = season.send("ada", task)
    waiting = submitting.submit(season.users["bob"], task, {"a.py": RIGHT.encode()})
    assert olga.post(MANAGE, {"action": "delete", "confirm": "sum"}).status_code == 409
    olga.post(MANAGE, {"action": "withdraw"})
    season.judge()
    assert waiting.judgements.get().verdict == "AC"
    assert [season.status(who, f"/submissions/{submission.pk}") for who in ("ada", "bob")] == [200, 404]
    assert "/archive/sum" not in season.text("ada", "/users/ada")


def test_deleting_cancels_the_jobs_and_frees_no_number(season):
    task, ada = season.publish(), season.client("ada")
    task.problem.setters.add(season.users["ada"])
    season.send("ada", task)
    assert season.board("practice")["ada"] == (100,)
    waiting = submitting.submit(season.users["ada"], task, {"a.py": RIGHT.encode()})
    job = waiting.judgements.select_related("submission").get()
    assert ada.post(MANAGE, {"action": "delete", "confirm": "other"}).status_code == 400
    waiting.judgements.update(state="running")
    assert ada.post(MANAGE, {"action": "delete", "confirm": "sum"}).status_code == 409
    waiting.judgements.update(state="queued")
    assert ada.post(MANAGE, {"action": "delete", "confirm": "sum"}).status_code == 302
    assert not any(table.objects.exists() for table in (Problem, Package, Judgement))
    with pytest.raises(Superseded):  # a worker had read the job already
        claim(job, Worker.objects.create(name="late"))
    assert User.objects.get(username="ada").solved_count == 0 and season.board("practice")["ada"] == (0,)
    assert season.status("olga", "/api/contests/practice/event-feed?stream=false") == 200
    again = season.publish()
    assert again.problem_id > task.problem_id and season.send("ada", again).judgements.get().verdict == "AC"


def test_a_contests_problem_is_not_deleted(season):
    season.contest("cup")
    assert season.client("olga").post(MANAGE, {"action": "delete", "confirm": "sum"}).status_code == 409
