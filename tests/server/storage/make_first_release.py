"""Makes first-release.zip and first-release.json, the site that test_upgrade.py upgrades.

It uses the code of commit 22e98b4. Run it in a checkout of that commit, with an empty JUDGE_HOME:
PYTHONPATH=. python PATH/TO/make_first_release.py
"""

import json
import os
from datetime import UTC, datetime, timedelta
from pathlib import Path

from judge.server import bootstrap

HERE = Path(__file__).parent


def make():
    from django.test import Client
    from judge.server.queue.claims import claim
    from judge.server.queue.rejudging import start_rejudge
    from judge.server.submitting import submit

    from judge.grading import Judge
    from judge.server import backups, models, throttle
    from judge.server.problems import add_problem
    from judge.server.queue import engine
    from judge.server.queue.jobs import enqueue_hack
    from tests.conftest import write_files
    from tests.server.queue.inline import judge_pending
    from tests.server.queue.sums import HACKABLE, LUCKY, RIGHT, SUM, WRONG

    engine.migrate_queue()
    throttle.Limit.spend = lambda self, who: None
    home, start = Path(os.environ["JUDGE_HOME"]), datetime(2020, 4, 1, 10, tzinfo=UTC)
    ada, eve, gone, _idle = (models.User.objects.create(username=n) for n in ("ada", "eve", "gone", "idle"))
    olga = models.User.objects.create(username="olga", role="organiser")
    models.User.objects.filter(pk=ada.pk).update(display_name="에이다", affiliation="Club")

    def contest(slug, files, **fields):
        made = models.Contest.objects.create(slug=slug, name=slug.title(), created=start, **fields)
        return add_problem(made, write_files(home / slug / "sum", files))

    def send(user, problem, source, minute, **options):
        problem.refresh_from_db()
        received = start + timedelta(minutes=minute)
        return submit(user, problem, {"sum.py": source.encode()}, received=received, **options)

    def hack(target, input, minute):
        fields = {"problem": target.problem, "input": input, "received": start + timedelta(minutes=minute)}
        enqueue_hack(models.Hack.objects.create(hacker=eve, target=target, **fields))

    # Spring's `sum` has the package of the practice site's. Autumn's is another problem of that name.
    timed = {"start": start, "duration": timedelta(hours=5)}
    spring = contest("spring", HACKABLE, **timed)
    autumn = contest("autumn", {**SUM, "cases/1.ans": "0\n"}, freeze_duration=timedelta(hours=1), **timed)
    practice = contest("practice", HACKABLE, rules="ioi")
    models.Contest.objects.filter(slug="autumn").update(registration_open=False)
    models.Comment.objects.create(problem=spring, author=ada, text="Add them.")
    models.IssueReport.objects.create(problem=autumn, author=ada, text="Is it 0?")
    models.Announcement.objects.create(contest=autumn.contest, problem=autumn, text="It is 0.")
    models.Clarification.objects.create(contest=spring.contest, problem=spring, author=eve, question="How?")
    with Judge(jobs=1) as judge:
        hacked = send(ada, spring, LUCKY, 10)
        hacked_late = send(ada, spring, "print(3 if input() == '1 2' else 10)", 20)
        send(eve, spring, RIGHT, 30), send(gone, spring, RIGHT, 5), send(olga, spring, RIGHT, 1)
        send(ada, autumn, RIGHT, 10), send(ada, autumn, WRONG, 20), send(eve, autumn, WRONG, 250)
        lucky, wrong = send(ada, practice, LUCKY, 400), send(eve, practice, WRONG, 401)
        judge_pending(judge)
        hack(hacked, b"5 5\n", 40)
        judge_pending(judge)
        hack(hacked_late, b"6 6\n", 310)
        judge_pending(judge)
    models.User.objects.filter(pk=gone.pk).update(is_active=False)

    # Unfinished work: a running judgement, waiting ones, a trial, a hack, a rejudge, and one without a job.
    worker = models.Worker.objects.create(name="old-worker", languages=["python"], slots=1)
    claim(send(ada, practice, RIGHT, 402).judgements.get().job, worker)
    send(ada, autumn, WRONG, 310), send(ada, practice, RIGHT, 403, input=b"7 7\n")
    hack(lucky, b"5 5\n", 404)
    start_rejudge(practice.contest, models.Submission.objects.filter(pk=wrong.pk), author=None)
    send(ada, practice, RIGHT, 405).judgements.get().job.delete()

    replies = {}
    for slug in ("spring", "practice", "autumn"):
        models.Contest.objects.update(active=False)
        models.Contest.objects.filter(slug=slug).update(active=True)
        for part in ("scoreboard", "teams", "problems", "submissions", "judgements", "clarifications"):
            replies[f"/api/contests/{slug}/{part}"] = Client().get(f"/api/contests/{slug}/{part}").json()
    lines = (f"{json.dumps(path)}: {json.dumps(reply)}" for path, reply in replies.items())
    (HERE / "first-release.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")
    backups.back_up(HERE / "first-release.zip")


if __name__ == "__main__":
    bootstrap.setup(migrate=True)
    make()
