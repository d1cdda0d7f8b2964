"""A problem with unit tests, from the stored package to the student's page."""

from django.test import Client

from judge.server.judging import submitting
from judge.server.models import Judgement
from judge.server.problems import editing
from tests.conftest import ROOT
from tests.server.live import wait_for

EXAMPLE = ROOT / "examples/unit-tests"


def test_a_student_sees_the_visible_tests_alone(contest, ada, start_worker):
    task = editing.add_problem(contest, EXAMPLE)
    source = (EXAMPLE / "solutions/wrong_answer/replaces_balance.py").read_bytes()
    source = source.replace(b"amount > self.balance", b"False")
    submission = submitting.submit(ada, task, {"mine.py": source})
    start_worker("--jobs", 1)
    judged = wait_for(Judgement.objects.filter(submission=submission, verdict="WA").first, "the verdict")
    assert judged.result.score == 40 and not submitting.takes_trials(task)

    client = Client()
    client.force_login(ada)
    page = client.get(f"/submissions/{submission.pk}", follow=True).content.decode()
    assert "Account(100).balance gave 30, expected 70" in page
    assert "test_overdraft" not in page and "withdraw(101)" not in page
