"""Fills a site with a contest in its fourth hour. It sets up Django, so it runs in a process of its own."""

import os
import random
from datetime import UTC, datetime, timedelta
from pathlib import Path

TEAMS = 2_000
SESSION_PREFIX = "session-of-"  # with a number from 1 to TEAMS, it is the key of a team's session
PROBLEMS = 13
ELAPSED = timedelta(hours=3, minutes=30)
SOURCE = b"print(sum(map(int, input().split())))\n"


def seed(home: Path, submissions: int) -> list[str]:
    """Gives each team's token."""
    os.environ.update(JUDGE_HOME=str(home), JUDGE_DATABASE_URL="")
    from judge.server import bootstrap

    bootstrap.setup(migrate=True)
    from django.db import transaction

    from judge.server import models, tallies
    from judge.server.accounts import import_accounts
    from judge.server.participating import enter
    from judge.server.problems.editing import add_problem

    start = datetime.now(UTC).replace(microsecond=0) - ELAPSED
    contest = models.Contest.objects.create(
        slug="load",
        name="Load",
        featured=True,
        start=start,
        duration=timedelta(hours=5),
        freeze_duration=timedelta(hours=1),
    )
    (package := home / "sums").mkdir()
    (package / "1.in").write_text("1 2\n")
    (package / "1.ans").write_text("3\n")
    problems = [add_problem(contest, package, name=f"p{index}") for index in range(PROBLEMS)]
    roster = "".join(f"team{index},Team {index},School {index % 150}\n" for index in range(TEAMS))
    accounts = import_accounts(f"username,name,school\n{roster}".encode(), "teams.csv")
    with transaction.atomic():
        entries = [enter(contest, user) for user in models.User.objects.all()]

    rng, ids = random.Random(1), range(1, submissions + 1)
    times = [str((start + ELAPSED * id / (submissions + 1)).replace(tzinfo=None)) for id in ids]
    chosen = rng.choices(problems, k=submissions)
    authors = rng.choices(entries, k=submissions)
    verdicts = rng.choices(["AC", "WA", "TLE", "RTE", "CE"], [30, 45, 15, 7, 3], k=submissions)
    with transaction.atomic():
        _insert(
            models.Submission(contest=contest, language="python", name="a.py", size_bytes=len(SOURCE)),
            id=ids,
            task_id=[each.pk for each in chosen],
            problem_id=[each.problem_id for each in chosen],
            participation_id=[each.pk for each in authors],
            user_id=[each.user_id for each in authors],
            received=times,
        )
        _insert(models.SourceFile(name="a.py", content=SOURCE), id=ids, submission_id=ids)
        judged = models.Judgement(**models.Judgement.result_fields(_result()))
        _insert(
            judged,
            id=ids,
            submission_id=ids,
            version_id=[each.version_id for each in chosen],
            verdict=verdicts,
            score_text=["100" if each == "AC" else "0" for each in verdicts],
            started=times,
            finished=times,
        )
        _log_everyone_in()
    tallies.rebuild()
    return [each.token for each in accounts]


def _log_everyone_in() -> None:
    from django.conf import settings
    from django.contrib import auth

    from judge.server.models import User
    from judge.server.sessions import SessionStore

    for number, user in enumerate(User.objects.all(), 1):
        session = SessionStore()
        data = {
            auth.SESSION_KEY: str(user.pk),
            auth.BACKEND_SESSION_KEY: settings.AUTHENTICATION_BACKENDS[0],
            auth.HASH_SESSION_KEY: user.get_session_auth_hash(),
        }
        session.model.objects.save(f"{SESSION_PREFIX}{number}", data, session.get_expiry_date())


def _result():
    from fractions import Fraction

    from judge.model import Limits, SubmissionResult, TestResult, Verdict

    tests = tuple(TestResult(str(number), Verdict.AC, 0.01, 0.01, 9.0) for number in range(20))
    return SubmissionResult(
        "sums", "python", "full", Verdict.AC, Fraction(100), Fraction(100), Limits(), tests=tests
    )


def _insert(template, **columns) -> None:
    """Rows like `template` but for `columns`, many times faster than the ORM writes them."""
    from django.db import connection

    fixed = {
        field.column: field.get_db_prep_save(getattr(template, field.attname), connection)
        for field in template._meta.concrete_fields
        if field.column not in columns
    }
    names = [f'"{name}"' for name in (*fixed, *columns)]
    places = ", ".join(["%s"] * len(names))
    statement = f"INSERT INTO {template._meta.db_table} ({', '.join(names)}) VALUES ({places})"
    with connection.cursor() as cursor:
        cursor.executemany(
            statement, [(*fixed.values(), *row) for row in zip(*columns.values(), strict=True)]
        )
