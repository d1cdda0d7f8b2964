"""Many connections change one site at once. What was kept up to date on the way must equal a fresh count.

test_races.py runs this on PostgreSQL, where, unlike on SQLite, transactions really overlap.
"""

import random
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import timedelta
from pathlib import Path

from judge.server import bootstrap

THREADS, STEPS = 6, 40


def race(folder):
    from django.db import connection
    from django.utils import timezone

    from judge.server import final_standings, participating, tallies, teams, throttle
    from judge.server.accounts import update_account
    from judge.server.judging import rejudging, submitting
    from judge.server.models import Attempt, Change, Contest, Judgement, Member, Problem, User, changing
    from judge.server.problems.editing import add_problem, link_problem
    from judge.server.problems.setting import set_status
    from judge.server.queue.engine import migrate_queue
    from judge.server.refusals import Refusal
    from judge.server.standings import standings
    from tests.conftest import write_files
    from tests.server.queue.sums import SUM
    from tests.server.web.scene import result_of

    migrate_queue()
    throttle.Limit.spend = lambda self, who: None
    users = [User.objects.create(username=f"user{number}") for number in range(4)]
    pair = teams.create_team(users[0], "Pair")
    pair.members.add(users[1])

    def package(name):
        return write_files(folder / name, SUM | {"statement.md": name})

    now, day = timezone.now(), timedelta(days=1)
    running = Contest.objects.create(slug="running", start=now, duration=day, team_size=2)
    past = Contest.objects.create(slug="past", start=now - 2 * day, duration=day)
    listed = [add_problem(Contest.archive(), package(name)) for name in ("one", "two")]
    tasks = [
        add_problem(running, package("three")),
        *listed,
        *(link_problem(past, t.problem) for t in listed),
    ]
    Problem.objects.filter(name__in=["one", "two"]).update(status="public")

    def solve(choose):
        task, user = choose(tasks), choose(users)
        sent = submitting.submit(user, task, {"a.py": b"1"})
        with changing(sent.contest_id, sent.problem_id) as changes:
            judgement = sent.judgements.earliest("pk")
            fields = Judgement.result_fields(result_of(choose(["AC", "WA", "WA"])))
            Judgement.objects.filter(pk=judgement.pk).update(**fields)
            changes.add(Change.JUDGEMENT, judgement.pk)
            tallies.recount({sent.problem_id: [user.pk]})

    def rejudge(choose):
        contest = choose(tasks).contest
        started = rejudging.start_rejudge(
            contest, contest.submissions.filter(user=choose(users)), author=None
        )
        fields = Judgement.result_fields(result_of(choose(["AC", "WA"])))
        started.judgements.update(version=listed[0].version, **fields)
        rejudging.apply_rejudge(started)

    def board(contest):
        return standings(Contest.objects.get(pk=contest.pk), frozen=False).rows

    actions = [
        *[solve] * 5,
        rejudge,
        lambda choose: participating.enter(running, choose([pair, *users])),
        lambda choose: set_status(choose(listed), choose(["public", "public", "draft"])),
        lambda choose: update_account(User.objects.get(pk=choose(users).pk), display_name=choose("abc")),
        lambda choose: board(choose(tasks).contest),
    ]
    together = threading.Barrier(THREADS)

    def act(seed):
        choose = random.Random(seed).choice
        together.wait()
        for _ in range(STEPS):
            with suppress(Refusal):
                choose(actions)(choose)
        connection.close()

    with ThreadPoolExecutor(THREADS) as pool:
        list(pool.map(act, range(THREADS)))

    for task in listed:
        set_status(task, "public")
    for contest in (running, Contest.archive()):
        kept = board(contest)
        assert kept == final_standings._standings(contest).rows and any(row.solved for row in kept)
    assert sorted(Member.objects.values_list("user", flat=True)) == [each.pk for each in users]

    def figures():
        attempts = set(Attempt.objects.values_list("user", "problem", "solved"))
        problems = set(Problem.objects.values_list("pk", "tried_count", "solved_count"))
        return attempts, problems, set(User.objects.values_list("pk", "solved_count"))

    kept = figures()
    tallies.rebuild()
    assert kept == figures()


if __name__ == "__main__":
    bootstrap.setup(migrate=True)
    race(Path(sys.argv[1]))
