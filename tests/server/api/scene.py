"""A contest whose verdicts are dictated, and a client for its API in the test's own process."""

import base64
import io
import itertools
import json
import zipfile
from datetime import UTC, datetime, timedelta
from fractions import Fraction
from unittest import mock

from django.test import Client

from judge.model import Evidence, Excerpt, GroupResult, Limits, SubmissionResult, TestResult, Verdict
from judge.server.accounts import update_account
from judge.server.models import (
    Change,
    Contest,
    Judgement,
    Package,
    Participation,
    Problem,
    ProblemVersion,
    SourceFile,
    Submission,
    Token,
    User,
    changing,
)
from judge.server.participating import enter

START = datetime(2026, 4, 1, 10, tzinfo=UTC)
FREEZE, END = 240, 300  # minutes
GROUPS = ("small", "medium", "large")  # each is worth a third of 100
_scenes = itertools.count()


def at(minute):
    return START + timedelta(minutes=minute)


def upload(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return [{"data": base64.b64encode(buffer.getvalue()).decode()}]


def result(verdict, passed=()):
    """Its secret test's name, message and data all hold the word SECRET."""
    verdict, third = Verdict(verdict), Fraction(100, 3)
    passed = GROUPS if verdict is Verdict.AC else passed
    groups = tuple(GroupResult(name, verdict, third * (name in passed), third) for name in GROUPS)
    evidence = Evidence(input=Excerpt(("SECRET input",), 12), stderr=Excerpt(("SECRET stderr",), 13))
    tests = (
        TestResult("sample/1", Verdict.AC, 0.01, sample=True),
        TestResult("SECRET/1", verdict, 0.25, message="SECRET message", evidence=evidence),
    )
    score = sum(group.score for group in groups)
    return SubmissionResult(
        "sums", "python", "full", verdict, score, Fraction(100), Limits(), "", "", groups, tests
    )


class Scene:
    """Teams ada, bob and cyd and the organiser org, on problems sums and tree. `minute` is the clock."""

    def __init__(self, **fields):
        self.minute = 100
        self.tokens, self._client = {}, Client()
        self.contest = Contest.objects.create(
            **{
                "slug": "cup",
                "name": "The Cup",
                "featured": True,
                "created": START - timedelta(days=1, seconds=next(_scenes)),  # caches go by this
                "start": START,
                "duration": timedelta(minutes=END),
                "freeze_duration": timedelta(minutes=END - FREEZE),
                **fields,
            }
        )
        package = Package.objects.create(sha256="0" * 64, size_bytes=0)
        with changing(self.contest.pk) as changes:
            for ordinal, name in enumerate(("sums", "tree")):
                problem = Problem.objects.create(name=name, status="contest")
                version = ProblemVersion.objects.create(
                    problem=problem,
                    number=1,
                    package=package,
                    titles={"en": f"Title of {name}"},
                    test_count=2,
                    max_score_text="100",
                )
                place = {"problem": problem, "version": version, "name": name, "ordinal": ordinal}
                Contest.archive().tasks.create(label=str(problem.pk), **place)
                changes.add(Change.TASK, self.contest.tasks.create(label="AB"[ordinal], **place).pk)
        self.add_user("ada", display_name="<i>a'b&c", affiliation="서울대")
        self.add_user("bob")
        self.add_user("cyd")
        self.add_user("org", role="organiser")

    def add_user(self, name, **fields):
        user = User.objects.create(username=name, **fields)
        self.tokens[name] = Token.issue(user)
        if not user.is_admin:
            enter(self.contest, user, at(-9999))

    def change(self, **fields):
        with changing(self.contest.pk) as changes:
            Contest.objects.filter(pk=self.contest.pk).update(**fields)
            changes.add(Change.CONTEST, self.contest.pk)

    def change_problem(self, name, **fields):
        with changing(self.contest.pk) as changes:
            self.contest.tasks.filter(name=name).update(**fields)
            changes.add(Change.TASK, self.contest.tasks.get(name=name).pk)

    def change_user(self, name, **fields):
        with mock.patch("django.utils.timezone.now", lambda: at(min(self.minute, END - 1))):
            update_account(User.objects.get(username=name), **fields)

    def submit(self, team, problem, minute, verdict=None, passed=(), *, id=None, **fields):
        """Its id. Without a verdict it stays in the queue."""
        with changing(self.contest.pk) as changes:
            task = self.contest.tasks.get(name=problem)
            submission = Submission.objects.create(
                pk=id,
                contest=self.contest,
                task=task,
                problem=task.problem,
                participation=Participation.objects.filter(contest=self.contest, handle=team).first(),
                user=User.objects.get(username=team),
                received=at(minute),
                **{"language": "python", **fields},
            )
            SourceFile.objects.create(submission=submission, name="a.py", content=f"# by {team}".encode())
            Judgement.objects.create(pk=id, submission=submission, queued=at(minute))
            changes.add(Change.SUBMISSION, submission.pk)
        if verdict:
            self.judge(submission.pk, verdict, passed)
        return str(submission.pk)

    def judge(self, id, verdict, passed=(), *, took_min=0.1, rejudge=None):
        """If it has a verdict already, this one supersedes it, unless `rejudge` is given."""
        with changing(self.contest.pk) as changes:
            judgement = Judgement.objects.get(submission=id, current=True)
            if rejudge:
                judgement = Judgement(submission_id=id, current=False, rejudge=rejudge)
            elif judgement.verdict:
                Judgement.objects.filter(pk=judgement.pk).update(current=False)
                changes.add(Change.JUDGEMENT, judgement.pk)
                judgement = Judgement(submission_id=id)
            vars(judgement).update(Judgement.result_fields(result(verdict, passed)))
            judgement.started = judgement.submission.received
            judgement.finished = judgement.started + timedelta(minutes=took_min)
            judgement.save()
            changes.add(Change.JUDGEMENT, judgement.pk)

    def call(self, path, who=None, data=None, method=None, **headers):
        """`path` is below the contest, unless it starts with a slash."""
        url = path if path.startswith("/") else f"/api/contests/cup/{path}".rstrip("/")
        if who:
            headers["Authorization"] = f"Bearer {self.tokens[who]}"
        body = data if isinstance(data, bytes) else "" if data is None else json.dumps(data)
        with mock.patch("django.utils.timezone.now", lambda: at(self.minute)):
            return self._client.generic(
                method or ("GET" if data is None else "POST"), url, body, "application/json", headers=headers
            )

    def get(self, path, who=None):
        response = self.call(path, who)
        assert response.status_code == 200, response.content
        return response.json()

    def ids(self, path, who=None):
        return [each["id"] for each in self.get(path, who)]

    def feed(self, who=None, since=None):
        response = self.call("event-feed?stream=false" + (f"&since_token={since}" if since else ""), who)
        assert response.status_code == 200, response.content
        return response.content

    def events(self, who=None, since=None):
        return [json.loads(line) for line in self.feed(who, since).splitlines()]
