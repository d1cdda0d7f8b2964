"""Plays a drill's contest again with no fault, on a new site, and prints the scoreboard.

It reads what the senders noted from standard input, so nothing comes from the site under test but the times.
"""

import json
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timedelta

from judge.grading import Judge
from judge.server import bootstrap

_SLOTS = 4


def replay(start, problem, teams, submissions):
    bootstrap.setup(migrate=True)
    from django.test import Client

    from judge.server.judging.submitting import submit
    from judge.server.models import Contest, Judgement, Throttle, User, Worker
    from judge.server.problems.editing import add_problem
    from judge.server.worker.runner import JobRunner
    from tests.server.queue.inline import ticketed

    contest = Contest.objects.create(
        slug="replay", featured=True, start=datetime.fromisoformat(start), duration=timedelta(hours=5)
    )
    stored = add_problem(contest, problem)
    users = {team: User.objects.create(username=team) for team in teams}
    for team, source, time in submissions:
        submit(users[team], stored, {"sum.c": source.encode()}, received=datetime.fromisoformat(time))
        Throttle.objects.all().delete()
    with Judge(jobs=_SLOTS) as judge, ThreadPoolExecutor(_SLOTS) as threads:
        runner = JobRunner(judge, Worker.objects.create(name="replay", slots=_SLOTS, languages=["c"]))
        list(threads.map(runner.run, [ticketed(each).ticket for each in Judgement.objects.all()]))
    return Client().get("/api/contests/replay/scoreboard").json()["rows"]


if __name__ == "__main__":
    json.dump(replay(**json.load(sys.stdin)), sys.stdout)
