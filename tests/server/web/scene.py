"""A small contest, and browsers without a browser."""

from datetime import timedelta
from fractions import Fraction

from django.test import Client
from django.utils import timezone

from judge.model import Evidence, Excerpt, GroupResult, Limits, SubmissionResult, TestResult, Verdict
from judge.server.models import Change, Judgement, SourceFile, Submission, changing
from judge.server.problems.editing import add_problem

SECRET = "SECRET7731"  # in everything that tells of a secret test
RIGHT = "print(sum(map(int, input().split())))\n"
PACKAGE = {
    "problem.yaml": "title: Sum of two\ntime_limit: 5\nopen_to_hacks: true\ntests:\n  - cases/*.in\n",
    "statement.md": "Add $a$ and $b$.\n",
    "cases/1.in": "1 2\n",
    "cases/1.ans": "3\n",
    "solutions/accepted/main.py": RIGHT,
    "validator.py": """
        def validate(input):
            input.integers(2, "a", 0, 100)
            input.end_line()
    """,
}


def result_of(verdict, compile_output=""):
    verdict, told = Verdict(verdict), Excerpt((SECRET,), 10)
    evidence = Evidence(told, told, told, told, told, picture=f"<svg>{SECRET}</svg>")
    tests = (
        TestResult("sample/1", Verdict.AC, 0.011, 0.02, 3.0, sample=True),
        TestResult(f"main/{SECRET}", verdict, 0.25, 0.3, 9.0, SECRET, evidence=evidence),
    )
    score = Fraction(100 if verdict is Verdict.AC else 0)
    groups = (
        GroupResult("sample", Verdict.AC, Fraction(0), Fraction(0), 1, 1),
        GroupResult("hard-group", verdict, score, Fraction(100), int(verdict is Verdict.AC), 1),
    )
    message = SECRET if verdict is Verdict.JE else ""
    return SubmissionResult(
        "sum",
        "python",
        "full",
        verdict,
        score,
        Fraction(100),
        Limits(),
        compile_output,
        message,
        groups,
        tests,
    )


class Scene:
    def __init__(self, contest, make_user, package):
        self.contest = contest
        self.task = add_problem(contest, package)
        self.users = {name: make_user(name) for name in ("ada", "bob")}
        self.users["olga"] = make_user("olga", role="organiser")
        self.set(duration=timedelta(hours=5), freeze_duration=timedelta(hours=1))
        self.go_to(minute=90)

    def set(self, **fields):
        with changing(self.contest.pk) as changes:
            self.contest = changes.contest
            for name, value in fields.items():
                setattr(self.contest, name, value)
            self.contest.save()
            changes.add(Change.CONTEST, self.contest.pk)

    def go_to(self, minute):
        """Moves the start, so make submissions afterwards."""
        self.set(start=timezone.now() - timedelta(minutes=minute))

    def client(self, name=None, **options):
        client = Client(**options)
        if name:
            client.force_login(self.users[name])
        return client

    def text(self, name, path):
        response = self.client(name).get(path)
        assert response.status_code == 200, (path, response.status_code)
        return response.text

    def submit(self, name, minute, verdict=None, *, source=RIGHT, file="main.py", **fields):
        with changing(self.contest.pk) as changes:
            submission = Submission.objects.create(
                contest=self.contest,
                task=self.task,
                problem=self.task.problem,
                participation=self.contest.participations.filter(handle=name).first(),
                user=self.users[name],
                received=self.contest.start + timedelta(minutes=minute),
                language="python",
                name=file,
                **fields,
            )
            SourceFile.objects.create(submission=submission, name=file, content=source.encode())
            Judgement.objects.create(submission=submission, version=self.task.version)
            changes.add(Change.SUBMISSION, submission.pk)
        if verdict:
            self.judge(submission, result_of(verdict))
        return submission

    def judge(self, submission, result):
        with changing(self.contest.pk) as changes:
            current = submission.judgements.filter(current=True)
            current.update(**Judgement.result_fields(result))
            changes.add(Change.JUDGEMENT, current.get().pk)
