"""Fills a site with contests in their fourth hour. It sets up Django, so it needs its own process."""

import os
import random
from datetime import UTC, datetime, timedelta
from pathlib import Path

TEAMS = 2_000
SESSION_PREFIX = "session-of-"  # with a number from 1 to TEAMS, it is the key of a team's session
PROBLEMS = 13
ELAPSED = timedelta(hours=3, minutes=30)
SOURCE = b"print(sum(map(int, input().split())))\n"


def set_up(home: Path) -> None:
    os.environ.update(JUDGE_HOME=str(home), JUDGE_DATABASE_URL="")
    from judge.server import bootstrap

    bootstrap.setup(migrate=True)


def tiny_package(home: Path) -> Path:
    (package := home / "sums").mkdir(exist_ok=True)
    (package / "1.in").write_text("1 2\n")
    (package / "1.ans").write_text("3\n")
    return package


def contest_id(number: int) -> str:
    return f"load-{number}" if number else "load"


def seed(home: Path, submissions: int, contests: int = 1) -> list[str]:
    """Gives each team's token. The teams are dealt to the contests in turn, and the submissions shared."""
    set_up(home)
    from django.db import transaction

    from judge.server import models, tallies
    from judge.server.accounts import import_accounts

    roster = "".join(f"team{index},Team {index},School {index % 150}\n" for index in range(TEAMS))
    accounts = import_accounts(f"username,name,school\n{roster}".encode(), "teams.csv")
    users, each = list(models.User.objects.order_by("pk")), submissions // contests
    with transaction.atomic():
        for number in range(contests):
            ids = range(number * each + 1, (number + 1) * each + 1)
            _seed_contest(home, number, users[number::contests], ids)
        log_in(users)
    tallies.rebuild()
    return [each.token for each in accounts]


def _seed_contest(home: Path, number: int, users: list, ids: range) -> None:
    from judge.server import models
    from judge.server.participating import enter
    from judge.server.problems.editing import add_problem

    start = datetime.now(UTC).replace(microsecond=0) - ELAPSED
    contest = models.Contest.objects.create(
        slug=contest_id(number),
        name="Load",
        featured=number == 0,
        start=start,
        duration=timedelta(hours=5),
        freeze_duration=timedelta(hours=1),
    )
    problems = [add_problem(contest, tiny_package(home), name=f"p{index}") for index in range(PROBLEMS)]
    entries = [enter(contest, user) for user in users]

    rng, count = random.Random(number + 1), len(ids)
    times = [str((start + ELAPSED * (at + 1) / (count + 1)).replace(tzinfo=None)) for at in range(count)]
    chosen = rng.choices(problems, k=count)
    authors = rng.choices(entries, k=count)
    verdicts = rng.choices(["AC", "WA", "TLE", "RTE", "CE"], [30, 45, 15, 7, 3], k=count)
    insert(
        models.Submission(contest=contest, language="python", name="a.py", size_bytes=len(SOURCE)),
        id=ids,
        task_id=[each.pk for each in chosen],
        problem_id=[each.problem_id for each in chosen],
        participation_id=[each.pk for each in authors],
        user_id=[each.user_id for each in authors],
        received=times,
    )
    insert(models.SourceFile(name="a.py", content=SOURCE), id=ids, submission_id=ids)
    insert(
        models.Judgement(**models.Judgement.result_fields(_result())),
        id=ids,
        submission_id=ids,
        version_id=[each.version_id for each in chosen],
        verdict=verdicts,
        score_text=["100" if each == "AC" else "0" for each in verdicts],
        started=times,
        finished=times,
    )


def log_in(users) -> None:
    from django.conf import settings
    from django.contrib import auth

    from judge.server.sessions import SessionStore

    for number, user in enumerate(users, 1):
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


def insert(template, **columns) -> None:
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
