"""The figures that each verdict adds to are those that counting again would give."""

import random

from judge.model import Verdict
from judge.server import tallies
from judge.server.judging import submitting
from judge.server.models import Attempt, Judgement, Problem, User, changing
from tests.server.queue.sums import RIGHT


def figures():
    tallies.catch_up_archive()
    return [
        set(Attempt.objects.values_list("user", "problem", "solved")),
        set(Problem.objects.values_list("name", "tried_count", "solved_count")),
        set(User.objects.values_list("username", "solved_count")),
    ]


def test_verdicts_in_any_order_add_up_to_a_recount(season):
    rng, sent = random.Random(1), []
    tasks = [
        season.publish(),
        season.contest("cup", name="open"),
        season.contest("own", name="hid", public=False),
    ]
    tallies.catch_up_archive()
    for season.minute in range(60):
        task = rng.choice(tasks)
        user = season.users[rng.choice(list(season.users)) if task.contest.public else "olga"]
        sent.append(submitting.submit(user, task, {"a.py": RIGHT.encode()}))
    for number, submission in enumerate(rng.sample(sent, len(sent)), 1):
        verdict = rng.choice([Verdict.AC, Verdict.WA, Verdict.CE, Verdict.JE])
        with changing(submission.contest_id, submission.problem_id):
            Judgement.objects.filter(submission=submission).update(state="done", verdict=verdict)
            tallies.count_verdict(submission, verdict)
        if number % 15 == 0:
            added = figures()
            tallies.rebuild()
            assert added == figures()
    assert any(count for _name, count in figures()[2])
