"""Rejudges, and the hacks that cause them."""

from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from judge.errors import UsageError
from judge.server.judging.claims import Superseded, claim, finishing
from judge.server.judging.rejudging import apply_rejudge, cancel_rejudge, start_rejudge
from judge.server.models import Contest, ExtraTest, Hack, Judgement, Rejudge, Submission, Worker
from judge.server.queue.jobs import enqueue_hack
from judge.server.standings import standings
from judge.server.worker.runner import JobRunner
from tests.server.queue.inline import judge_pending, next_job, ticketed
from tests.server.queue.sums import HACKABLE, LUCKY, RIGHT, SUM, WRONG


def verdicts():
    """One for each submission, or the test fails."""
    return [each.judgements.get(current=True).verdict for each in Submission.objects.order_by("pk")]


@pytest.fixture
def rejudge_all(contest):
    return lambda: start_rejudge(contest, Submission.objects.all(), author=None)


@pytest.fixture
def hack(problem, make_user):
    hacker = make_user("eve")

    def send(judgement, input):
        return enqueue_hack(Hack(hacker=hacker, target=judgement.submission, task=problem, input=input))

    return send


def test_a_rejudge_counts_only_once_applied(send, add_problem, rejudge_all, contest, engine):
    def penalty():
        contest.refresh_from_db()
        return standings(contest, frozen=False).to_json()["rows"][0]["penalty"]

    send(WRONG), send(RIGHT)
    judge_pending(engine)
    add_problem({**SUM, "cases/1.ans": "0\n"})
    rejudge = rejudge_all()
    with pytest.raises(UsageError, match="2 more to judge"):
        apply_rejudge(rejudge)
    send(LUCKY)
    judge_pending(engine)
    assert verdicts() == ["WA", "AC", "WA"]
    before = penalty()

    apply_rejudge(rejudge)
    assert verdicts() == ["AC", "WA", "WA"]
    assert before - penalty() == 20
    with pytest.raises(UsageError, match="already applied"):
        cancel_rejudge(rejudge)


def test_cancelling_stops_work_in_flight(send, rejudge_all, make_worker, engine):
    send(RIGHT), send(WRONG)
    judge_pending(engine)
    rejudge = rejudge_all()
    held = claim(next_job(), make_worker("w"))
    cancel_rejudge(rejudge)
    with pytest.raises(Superseded), finishing(held, state="done"):
        pass
    assert judge_pending(engine) == 0
    assert verdicts() == ["AC", "WA"]


def test_applying_replaces_a_judgement_that_is_still_running(send, rejudge_all, make_worker, engine):
    held = claim(ticketed(send(RIGHT)), make_worker("slow"))
    rejudge = rejudge_all()
    judge_pending(engine)
    apply_rejudge(rejudge)
    with pytest.raises(Superseded), finishing(held, state="done", verdict="TLE"):
        pass
    assert verdicts() == ["AC"]
    assert not Judgement.objects.exclude(ticket=None).exists()


def test_an_older_rejudge_does_not_undo_a_newer_one(send, add_problem, rejudge_all, engine):
    send(RIGHT)
    older = rejudge_all()
    judge_pending(engine)
    add_problem({**SUM, "cases/1.ans": "0\n"})
    newer = rejudge_all()
    judge_pending(engine)
    apply_rejudge(newer)
    apply_rejudge(older)
    assert verdicts() == ["WA"]


def test_a_successful_hack_becomes_a_test_for_everyone(send, hack, problem, engine):
    lucky = send(LUCKY)
    send(RIGHT), send(LUCKY), send(WRONG)
    judge_pending(engine)
    hack(lucky, b"5 5\r\n"), hack(lucky, b"5 5\r\n")
    judge_pending(engine)
    assert list(Hack.objects.values_list("state", "verdict")) == [("succeeded", "WA")] * 2
    assert ExtraTest.objects.count() == 1
    assert verdicts() == ["WA", "AC", "WA", "WA"]
    assert (Rejudge.objects.get().state, Rejudge.objects.get().judgements.count()) == ("applied", 3)

    later = send(LUCKY)
    judge_pending(engine)
    later.refresh_from_db()
    assert (later.failed_test, later.version.number, later.version.test_count) == ("hack-1", 2, 2)


@pytest.mark.parametrize(
    ("files", "input", "state"),
    [
        (HACKABLE, b"2 1\n", "failed"),
        (HACKABLE, b"2 101\n", "invalid"),
        (HACKABLE, b"\xff\0\n", "invalid"),
        ({**HACKABLE, "solutions/accepted/main.py": "1 / 0\n"}, b"5 5\n", "error"),
        ({**SUM, "solutions/accepted/main.py": RIGHT}, b"5 5\n", "error"),
    ],
    ids=["passes", "out-of-range", "binary", "jury-crashes", "no-validator"],
)
def test_other_hacks_change_nothing(files, input, state, send, hack, add_problem, engine):
    add_problem(files)
    hack(send(LUCKY), input)
    judge_pending(engine)
    assert Hack.objects.get().state == state
    assert verdicts() == ["AC"]
    assert not ExtraTest.objects.exists()


def test_work_in_progress_does_not_escape_a_hack(send, hack, rejudge_all, make_worker, engine):
    lucky = send(LUCKY)
    previewed = rejudge_all()
    judge_pending(engine)
    claim(ticketed(send(LUCKY)), make_worker("slow"))
    hack(lucky, b"5 5\n")
    judge_pending(engine)
    assert (previewed.judgements.get().verdict, previewed.judgements.get().attempt) == ("WA", 1)
    apply_rejudge(previewed)
    assert verdicts() == ["WA", "WA"]


def test_a_judge_error_in_a_hacks_rejudge_takes_no_verdict_away(send, hack, add_problem, make_user, engine):
    hack(send(LUCKY), b"5 5\n")
    judge_pending(engine, limit=2)
    add_problem({**HACKABLE, "checker.py": "raise SystemExit(99)\n"})
    judge_pending(engine)
    assert Judgement.objects.get(current=False).verdict == "JE"
    assert verdicts() == ["AC"]

    client = Client()
    client.force_login(make_user("olga", role="organiser"))
    assert "the earlier verdict still counts" in client.get("/organise").text
    add_problem(HACKABLE)
    path = client.post("/organise/rejudges", {"verdict": "JE"})["Location"]
    judge_pending(engine)
    client.post(path, {"action": "apply"})
    assert verdicts() == ["WA"]
    assert "the earlier verdict still counts" not in client.get("/organise").text


def test_a_new_package_keeps_only_the_hacks_that_it_finds_valid(send, hack, add_problem, engine):
    lucky = send(LUCKY)
    too_big, _ = hack(lucky, b"99 99\n"), hack(lucky, b"5 5\n")
    judge_pending(engine)
    add_problem({**HACKABLE, "validator.py": HACKABLE["validator.py"].replace("100", "10")})
    right, wrong = send(RIGHT), send(LUCKY)
    judge_pending(engine)
    right.refresh_from_db(), wrong.refresh_from_db()
    assert (right.verdict, wrong.failed_test, wrong.version.test_count) == ("AC", "hack-2", 2)
    assert "no longer a test" in Client().get(f"/hacks/{too_big.pk}").text

    add_problem(SUM)
    send(LUCKY)
    judge_pending(engine)
    assert verdicts()[-1] == "AC"


@pytest.mark.parametrize("practice", [0, 1])
def test_a_hack_after_the_end_leaves_the_standings_alone(practice, send, hack, contest, rejudge_all, engine):
    scored = send(LUCKY)
    start = timezone.now() - timedelta(hours=2)
    Submission.objects.update(received=start)
    Contest.objects.filter(featured=True).update(start=start, duration=timedelta(hours=1))
    if practice:
        send(LUCKY)
    judge_pending(engine)
    late = hack(scored, b"5 5\n")
    judge_pending(engine)
    assert verdicts() == ["AC", *["WA"] * practice]
    assert not Rejudge.objects.filter(state="open").exists()
    assert "its results stand" in Client().get(f"/hacks/{late.pk}").text

    asked = rejudge_all()
    judge_pending(engine)
    apply_rejudge(asked)
    assert verdicts()[0] == "WA"


@pytest.fixture
def end_contest(contest):
    """Whatever has been sent so far was in time."""
    start = timezone.now() - timedelta(hours=1)
    return lambda: Contest.objects.filter(featured=True).update(start=start, duration=timezone.now() - start)


def test_a_late_hack_spares_a_scored_submission_that_still_waits(send, hack, end_contest, engine):
    target = send(LUCKY)
    judge_pending(engine)
    waiting = send(LUCKY)
    end_contest()
    send(LUCKY)
    JobRunner(engine, Worker.objects.get()).run(ticketed(hack(target, b"5 5\n")).ticket)
    judge_pending(engine)
    assert verdicts() == ["AC", "AC", "WA"]
    assert Judgement.objects.get(pk=waiting.pk).version.number == 1


@pytest.mark.parametrize("late_input", [b"6 6\n", b"5 5\n"])
def test_a_hack_in_time_rejudges_without_a_late_one_that_overtook_it(
    late_input, send, hack, end_contest, engine
):
    lucky = send(LUCKY)
    send("print(3 if input() == '1 2' else 10)")
    judge_pending(engine)
    hack(lucky, b"5 5\n")
    end_contest()
    JobRunner(engine, Worker.objects.get()).run(ticketed(hack(lucky, late_input)).ticket)
    judge_pending(engine)
    assert verdicts() == ["WA", "AC"]


def test_a_late_hack_opens_no_rejudge_for_trials_alone(send, hack, end_contest, engine):
    lucky = send(LUCKY)
    end_contest()
    send(RIGHT, input=b"1 1\n")
    judge_pending(engine)
    hack(lucky, b"5 5\n")
    judge_pending(engine)
    assert not Rejudge.objects.exists()
