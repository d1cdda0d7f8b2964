"""A whole site whose submissions are really judged, and whose clock the test sets."""

import itertools
from datetime import timedelta

from django.test import Client
from django.utils import timezone

from judge.server import throttle
from judge.server.judging import submitting
from judge.server.models import Contest, Token, User
from judge.server.problems.editing import add_problem
from judge.server.problems.importing import import_problems
from tests.conftest import write_files
from tests.server.queue.inline import judge_pending
from tests.server.queue.sums import HACKABLE, RIGHT


class Season:
    """The users are ada, bob, cyd and the administrator olga. `minute` is the clock, which starts at 0."""

    def __init__(self, engine, folder, monkeypatch):
        self.engine, self.minute = engine, 0
        self._folders = (folder / str(number) for number in itertools.count())
        self._zero = timezone.now()
        monkeypatch.setattr(timezone, "now", lambda: self.at(self.minute))
        monkeypatch.setattr(throttle.Limit, "spend", lambda self, who: None)
        self.archive = Contest.archive()
        Contest.objects.update(created=self.at(-1))
        self.users = {name: User.objects.create(username=name) for name in ("ada", "bob", "cyd")}
        self.users["olga"] = User.objects.create(username="olga", role="organiser")

    def at(self, minute):
        return self._zero + timedelta(minutes=minute)

    def package(self, name="sum", files=HACKABLE):
        return write_files(next(self._folders) / name, files)

    def publish(self, name="sum", files=HACKABLE, *, hidden=False):
        """Adds a problem to the archive, and gives its task there."""
        [imported] = import_problems([self.package(name, files)], hidden=hidden)
        return self.archive.tasks.get(name=imported.name)

    def contest(self, slug, start=0, length=100, *, name="sum", files=HACKABLE, **fields):
        """Adds a contest with one problem, and gives that task. Its `contest` is the contest."""
        times = {"start": self.at(start), "duration": timedelta(minutes=length)}
        contest = Contest.objects.create(slug=slug, name=slug.title(), **times, **fields)
        return add_problem(contest, self.package(name, files))

    def send(self, who, task, source=RIGHT, **options):
        """Submits and judges, and gives the submission."""
        task.refresh_from_db()
        submission = submitting.submit(self.users[who], task, {"a.py": source.encode()}, **options)
        self.judge()
        return submission

    def judge(self):
        judge_pending(self.engine)

    def client(self, who=None):
        """It is logged in to the pages and to the API."""
        if who is None:
            return Client()
        client = Client(headers={"Authorization": f"Bearer {Token.issue(self.users[who])}"})
        client.force_login(self.users[who])
        return client

    def status(self, who, path):
        return self.client(who).get(path).status_code

    def text(self, who, path):
        response = self.client(who).get(path)
        assert response.status_code == 200, (path, response.status_code)
        return response.text

    def post(self, who, path, status=302, **data):
        response = self.client(who).post(path, data)
        assert response.status_code == status, (path, response.status_code, response.text[-3000:])
        return response

    def api(self, who, path):
        response = self.client(who).get(f"/api/contests/{path}".rstrip("/"))
        assert response.status_code == 200, response.content
        return response.json()

    def board(self, slug, who=None):
        """Each team's id with its problems solved and its penalty, or with its score."""
        rows = self.api(who, f"{slug}/scoreboard")["rows"]
        return {row["team_id"]: tuple(v for k, v in row["score"].items() if k != "time") for row in rows}
