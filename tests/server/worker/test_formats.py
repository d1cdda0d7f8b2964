"""Packages of other judges, from `judge archive add` to the worker's verdict."""

import shutil

from django.test import Client

from judge.server import throttle
from judge.server.judging import submitting
from judge.server.models import Contest, Judgement
from judge.server.problems.importing import import_problems
from tests.formats.every import PACKAGES, WRONG, WRONG_SCORES, write_all
from tests.server.live import wait_for


def test_each_format_is_shown_and_judged_without_its_folder(ada, start_worker, tmp_path, monkeypatch):
    monkeypatch.setattr(throttle.Limit, "spend", lambda self, who: None)
    added = list(import_problems([write_all(tmp_path / "all")], hidden=False))
    assert {each.name: each.outcome for each in added} == dict.fromkeys(PACKAGES, "added")
    shutil.rmtree(tmp_path / "all")
    start_worker("--jobs", 1)
    for task in Contest.archive().tasks.all():
        assert b"Double it." in Client().get(f"/archive/{task.name}", follow=True).content
        submission = submitting.submit(ada, task, {"a.py": WRONG.encode()})
        judged = wait_for(Judgement.objects.filter(submission=submission, verdict="WA").first, task.name)
        assert judged.result.score == WRONG_SCORES[task.name]
