"""Problems, results and contests to draw."""

import random
from datetime import UTC, datetime, timedelta
from fractions import Fraction
from pathlib import Path

from judge.classroom.rules import Attempt, Policy, Terms, grade_student
from judge.model import (
    Evidence,
    Excerpt,
    Group,
    GroupResult,
    Limits,
    Markup,
    Problem,
    Sample,
    Statement,
    SubmissionResult,
    TestResult,
    Verdict,
)
from judge.records.store import Record
from judge.reports.pages import handback_page
from judge.standings.model import Contest, Rules, Submission, Task, Team
from judge.standings.ranking import rank

START = datetime(2026, 3, 2, 9, tzinfo=UTC)
SOURCE = b'# Adds two numbers.\na, b = map(int, input().split())\nif a < b:\n    print("sum", a + b + 1)\n'
SAMPLES = (Sample("1", b"1 2\n", b"3\n"), Sample("2", b"40 2\n", b"42\n"))


def problem(text="Add them.", markup=Markup.MARKDOWN, *, folder=Path("/nowhere"), language="en", **fields):
    content = text if isinstance(text, bytes) else text.encode()
    defaults = {
        "name": "sum",
        "format": "native",
        "root": Group("all", (), Fraction(100)),
        "titles": {"en": "Sum", "ko": "합"},
        "statements": (Statement(language, markup, content, folder / "statement"),),
        "samples": SAMPLES,
    }
    return Problem(folder=folder, **defaults | fields)


def svg(inside='<circle cx="20" cy="20" r="15"/>'):
    return f'<svg xmlns="http://www.w3.org/2000/svg" width="40" height="40">{inside}</svg>'


def evidence(text):
    def excerpt(role):
        return Excerpt((f"{role} {text}", "more"), 100, first_line=7, more=True, mark=(0, 0, len(role)))

    return Evidence(*map(excerpt, ("input", "output", "expected", "stderr", "<dialogue")), picture=svg())


def result(verdict=Verdict.AC, score=None, *, text="4", name="sum", time_s=0.3, **fields):
    accepted = verdict is Verdict.AC
    score = Fraction((100 if accepted else 0) if score is None else score)
    last = TestResult("main/03", verdict, time_s, time_s, 30.5)
    if not accepted:
        last = TestResult("main/03", verdict, time_s, time_s, 30.5, f"why {text}", evidence=evidence(text))
    defaults = {
        "tests": (TestResult("sample/1", Verdict.AC, 0.01, 0.01, 9.0, sample=True), last),
        "groups": (
            GroupResult("sample", Verdict.AC, Fraction(0), Fraction(0), 1, 1),
            GroupResult("main", verdict, score, Fraction(100), int(accepted), 1),
        ),
    }
    return SubmissionResult(
        name, "python", "full", verdict, score, Fraction(100), Limits(), **defaults | fields
    )


def record(who, outcome, minute=0, sources=None):
    when = START + timedelta(minutes=minute)
    sources = sources or {"sum.py": SOURCE}
    return Record(
        f"r{minute}", who, when, outcome.problem, outcome.problem, next(iter(sources)), sources, outcome
    )


def contest_standings(teams, submissions, *, tasks=12, frozen=False, rules=Rules.ICPC):
    """A five-hour contest of seeded random submissions."""
    rng = random.Random(1)
    contest = Contest(
        "Spring Open",
        tuple(Task(str(n), chr(65 + n), f"Problem {n}", Fraction(100)) for n in range(tasks)),
        tuple(Team(str(n), f"Team {n:04}", f"University {n % 40}") for n in range(teams)),
        rules,
        duration_ms=300 * 60_000,
        freeze_ms=240 * 60_000,
    )
    made = []
    for number in range(submissions):
        task = rng.randrange(tasks)
        verdict = Verdict.AC if rng.random() < 0.6 / (1 + task / 2) else Verdict.WA
        time_ms = rng.randrange(contest.duration_ms)
        made.append(Submission(str(number), str(rng.randrange(teams)), str(task), time_ms, verdict))
    return rank(contest, made, frozen=frozen)


def handback(name, record, others=None, comment="", **options):
    """The hand-back page of a student with one submission. `others` are more problems, with their points."""
    outcome = record.result
    score = None if outcome.verdict is Verdict.JE else outcome.score
    policy = Policy(points={record.problem: outcome.max_score, **(others or {})})
    attempt = Attempt(record.id, record.problem, None, score, outcome.max_score)
    return handback_page(name, grade_student(policy, Terms(comment=comment), [attempt]), [record], **options)
