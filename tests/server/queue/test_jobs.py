"""The life of a job, with the test in the part of the workers that fail."""

from datetime import timedelta
from uuid import uuid4

import pytest
from django.db import OperationalError, connection, transaction
from django.test import Client
from django.utils import timezone
from msgspec.structs import replace

from judge.grading import Progress, Stage
from judge.model import TestResult, Verdict
from judge.server.judging.claims import Superseded, claim, finishing
from judge.server.judging.rejudging import start_rejudge
from judge.server.models import ExtraTest, Judgement, ProblemVersion, Submission, Worker
from judge.server.problems.versions import load_version, package_in
from judge.server.queue import engine as queue
from judge.server.queue import upkeep
from judge.server.queue.pools import pool_name
from judge.server.worker.progress import ProgressWriter
from judge.server.worker.runner import MAX_ATTEMPTS, JobRunner
from judge.server.worker.worker import jobs_to_reserve
from tests.server.queue.inline import judge_pending, ticketed
from tests.server.queue.sums import HACKABLE, RIGHT, SUM, UNTIMED, WRONG


def fresh(row):
    return type(row).objects.get(pk=row.pk)


def entry_of(judgement):
    return next(iter(queue.entries(workflow_ids=[str(fresh(judgement).ticket)])), None)


def mark_entry(judgement, status, worker):
    """Does what the DBOS of that worker would."""
    with connection.cursor() as cursor:
        cursor.execute(
            "UPDATE workflow_status SET status = %s, executor_id = %s WHERE workflow_uuid = %s",
            [status, worker.name, str(judgement.ticket)],
        )


def silence(worker):
    Worker.objects.filter(pk=worker.pk).update(heartbeat=timezone.now() - timedelta(minutes=5))


def test_a_result_records_its_worker_and_version(send, problem, add_problem, engine):
    first = send(RIGHT)
    judge_pending(engine)
    add_problem({**HACKABLE, "cases/1.ans": "0\n"})
    second = send(RIGHT)
    judge_pending(engine)
    assert [
        (each.verdict, each.version.number, each.worker.name) for each in map(fresh, [first, second])
    ] == [
        ("AC", 1, "inline"),
        ("WA", 2, "inline"),
    ]
    assert not Judgement.objects.exclude(ticket=None).exists()


def test_a_flood_takes_turns_and_rejudges_come_last(send, contest, make_user, make_worker, engine):
    make_worker("w")
    send(RIGHT)
    judge_pending(engine)
    rejudged = start_rejudge(contest, Submission.objects.all(), author=None).judgements.get()
    flood = [send(WRONG) for _ in range(5)]
    other = send(RIGHT, make_user("bob"))
    assert entry_of(rejudged) is None
    upkeep.enqueue_unticketed()
    order = sorted([rejudged, *flood, other], key=lambda each: entry_of(each).priority)
    assert order == [flood[0], other, *flood[1:], rejudged]


def test_nothing_is_queued_for_a_submission_that_is_rolled_back(send, make_worker):
    make_worker("w")
    with transaction.atomic():
        judgement = send(RIGHT)
        assert entry_of(judgement).status == "ENQUEUED"
        transaction.set_rollback(True)
    assert not queue.entries(workflow_ids=[str(judgement.ticket)])


def test_nothing_is_stored_if_the_queue_cannot_take_it(send, make_worker):
    make_worker("w")
    with transaction.atomic():
        connection.cursor().execute("DROP TABLE workflow_input")
        with pytest.raises(OperationalError, match="workflow_input"):
            send(RIGHT)
        assert not Submission.objects.exists()
        transaction.set_rollback(True)


def test_a_job_that_a_lost_worker_had_reserved_is_queued_again(send, make_worker):
    lost, alive = make_worker("lost"), make_worker("alive")
    orphan, kept = send(RIGHT), send(RIGHT)
    mark_entry(orphan, "PENDING", lost), mark_entry(kept, "PENDING", alive)
    silence(lost)
    upkeep.take_back_from_lost_workers()
    upkeep.enqueue_unticketed()
    assert [entry_of(each).status for each in (orphan, kept)] == ["ENQUEUED", "PENDING"]
    assert entry_of(orphan).priority == orphan.priority


def test_finished_entries_are_deleted_and_a_failed_one_loses_no_job(send, make_worker):
    worker = make_worker("w")
    failed, waiting = send(RIGHT), send(RIGHT)
    mark_entry(failed, "ERROR", worker)
    upkeep.delete_old_entries()
    upkeep.enqueue_unticketed()
    assert not queue.entries(workflow_ids=[str(failed.ticket)])
    assert [entry_of(each).status for each in (failed, waiting)] == ["ENQUEUED"] * 2
    assert fresh(waiting).ticket == waiting.ticket


def test_a_stopping_worker_gives_back_what_it_had_reserved(send, make_worker, engine):
    runner, judgement = JobRunner(engine, make_worker("w")), send(RIGHT)
    runner.stop()
    runner.run(judgement.ticket)
    assert fresh(judgement).ticket != judgement.ticket
    assert (fresh(judgement).attempt, entry_of(judgement).status) == (0, "ENQUEUED")


def test_rejudges_are_no_backlog(send, contest, make_worker):
    pool = pool_name(make_worker("w"))
    send(RIGHT)
    start_rejudge(contest, Submission.objects.all(), author=None)
    upkeep.enqueue_unticketed()
    assert not upkeep.has_backlog(pool)
    send(RIGHT)
    assert upkeep.has_backlog(pool)


@pytest.mark.parametrize(
    ("jobs_a_second", "has_backlog", "reserved"),
    [(0, False, 0), (4, False, 0), (4, True, 2), (30, False, 12), (900, True, 32)],
)
def test_only_a_backlog_or_quick_jobs_make_a_worker_reserve(jobs_a_second, has_backlog, reserved):
    assert jobs_to_reserve(4, jobs_a_second, has_backlog) == reserved


def test_a_worker_needs_the_checkers_language_too(send, add_problem, make_worker):
    add_problem({**SUM, "checker.py": "def check(*files): pass\n"})
    make_worker("python-only")
    make_worker("c-only", ["c"])
    judgement = send("int main() {}", name="sum.c")
    upkeep.enqueue_unticketed()
    assert entry_of(judgement) is None
    both = make_worker("both", ["c", "python"])
    upkeep.enqueue_unticketed()
    assert entry_of(judgement).queue_name == pool_name(both)


@pytest.mark.parametrize("cause", ["trial", "hack's test", "upload"])
def test_a_worker_passes_on_what_proves_to_need_another_language(
    cause, send, problem, add_problem, make_worker, engine
):
    judgement = send("int main() {}", name="sum.c", input=b"1 1\n" if cause == "trial" else None)
    if cause == "upload":
        add_problem({**SUM, "checker.py": "def check(*files): pass\n"})
    elif cause == "hack's test":
        test = ExtraTest.objects.create(problem=problem.problem, input=b"1 1\n")
        ProblemVersion.objects.update(test_count=2, extra_test_ids=[test.pk])
    both = make_worker("both", ["c", "python"])
    JobRunner(engine, make_worker("c-only", ["c"])).run(ticketed(judgement).ticket)
    assert (fresh(judgement).state, entry_of(judgement).queue_name) == ("queued", pool_name(both))


def test_jobs_leave_a_pool_that_died(send, make_worker):
    gone = make_worker("gone")
    judgement = send(RIGHT)
    silence(gone)
    heir = make_worker("heir", ["c", "python"])
    upkeep.move_from_dead_pools()
    assert entry_of(judgement).priority == judgement.priority
    assert entry_of(judgement).queue_name == fresh(judgement).pool == pool_name(heir) != pool_name(gone)


def test_an_idle_pool_shares_a_backlog(send, make_worker):
    make_worker("busy")
    backlog = [send(RIGHT) for _ in range(7)]
    idle = make_worker("idle", slots=2)
    for _ in range(2):
        upkeep.relieve_busy_pools(pool_name(idle))
    assert [entry_of(each).queue_name == pool_name(idle) for each in backlog] == [True] * 4 + [False] * 3


def test_a_paused_worker_can_write_nothing(send, make_worker, engine):
    paused = make_worker("paused")
    judgement = send(RIGHT)
    held = claim(ticketed(judgement), paused)
    upkeep.take_back_from_lost_workers()
    assert fresh(judgement).state == "running"

    silence(paused)
    upkeep.take_back_from_lost_workers()
    for _ in ("while it waits again", "once it is judged"):
        with pytest.raises(Superseded), finishing(held, state="done", verdict="TLE"):
            pass
        judge_pending(engine)
    assert (fresh(judgement).verdict, fresh(judgement).attempt) == ("AC", 2)


def test_one_ticket_gives_one_claim(send, make_worker):
    first, second = make_worker("first"), make_worker("second")
    send(RIGHT)
    copies = [Judgement.objects.get() for _ in range(3)]
    assert claim(copies[0], first).job.attempt == 1
    assert claim(copies[1], first).job.attempt == 1  # its first answer was lost
    with pytest.raises(Superseded):
        claim(copies[2], second)


def test_a_submission_that_keeps_killing_workers_ends_as_one_judge_error(send, make_worker, engine):
    judgement = send(RIGHT)
    for number in range(MAX_ATTEMPTS):
        victim = make_worker(f"victim{number}")
        claim(ticketed(judgement), victim)
        silence(victim)
        upkeep.take_back_from_lost_workers()
    assert judge_pending(engine) == 1
    assert Judgement.objects.get().verdict == "JE"
    assert "given up" in fresh(judgement).result.message


def test_a_broken_checker_is_tried_twice(send, add_problem, engine):
    add_problem({**SUM, "checker.py": "raise SystemExit(99)\n"})
    send(RIGHT)
    assert judge_pending(engine) == 2
    assert Judgement.objects.get().verdict == "JE"


def test_a_bug_in_the_judge_still_ends_the_job(send, engine, monkeypatch):
    judgement = send(RIGHT)
    monkeypatch.setattr(engine, "run", lambda *args: 1 / 0)
    judge_pending(engine)
    assert "ZeroDivisionError" in fresh(judgement).result.message


def test_a_run_that_a_shutdown_kills_is_judged_again(send, make_worker, engine, monkeypatch):
    runner, judgement, run = JobRunner(engine, make_worker("w")), send(RIGHT), engine.run

    def killed_once(problem, program, *args):
        monkeypatch.setattr(engine, "run", run)
        runner.stop()
        return run(problem, replace(program, sources={"sum.py": b"import os; os.abort()"}), *args)

    monkeypatch.setattr(engine, "run", killed_once)
    runner.run(ticketed(judgement).ticket)
    assert fresh(judgement).verdict == "AC"


def test_a_void_ticket_does_nothing(send, make_worker, engine):
    judgement = send(RIGHT)
    JobRunner(engine, make_worker("w")).run(uuid4())
    assert fresh(judgement).state == "queued"


def test_trials(send, engine):
    valid, invalid = send(RIGHT, input=b"20 22\r\n"), send(RIGHT, input=b"20 999\n")
    judge_pending(engine)
    assert fresh(valid).result.tests[0].evidence.output.lines == ("42",)
    assert fresh(invalid).verdict == "CE"
    assert "not a valid input" in fresh(invalid).result.message


def test_progress_is_written_until_the_claim_is_gone(send, make_worker):
    worker, writer = make_worker("w"), ProgressWriter()
    judgement = send(RIGHT)
    listen = writer.listener(claim(ticketed(judgement), worker))
    listen(Progress(Stage.JUDGING, 1, 3, TestResult("a", Verdict.AC)))
    listen(Progress(Stage.JUDGING, 2, 3, TestResult("b", Verdict.WA)))
    writer.write()
    assert Judgement.objects.values_list("stage", "tests_total", "progress").get() == (
        "judging",
        3,
        ["AC", "WA"],
    )

    listen(Progress(Stage.JUDGING, 3, 3, TestResult("c", Verdict.AC)))
    silence(worker)
    upkeep.take_back_from_lost_workers()
    writer.write()
    assert fresh(judgement).progress == []
    with pytest.raises(Superseded):
        listen(Progress(Stage.JUDGING))


def test_a_derived_time_limit_is_the_same_for_every_worker(send, add_problem, engine):
    version = add_problem(UNTIMED).version
    slower_workers_copy = fresh(version)
    assert version.time_limit_pending
    first = send(RIGHT)
    judge_pending(engine)
    assert not fresh(version).time_limit_pending
    assert fresh(first).result.limits == engine.limits(package_in(version, "sum"), "python")

    ProblemVersion.objects.update(time_limit_s=37)  # as if another machine had been first
    assert load_version(engine, slower_workers_copy).limits.time_s == 37
    assert load_version(engine, fresh(version)).time_rule is None
    assert "37 s" in Client().get("/problems/sum").text
