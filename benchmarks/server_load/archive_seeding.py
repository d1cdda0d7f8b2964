"""Fills a site with years of problems, people and submissions. It runs in a process of its own."""

import random
from datetime import UTC, datetime, timedelta
from itertools import accumulate, product
from pathlib import Path

from benchmarks.server_load.seeding import SOURCE, insert, log_in, set_up, tiny_package

KEEN_USER = "user1"  # has KEEN_SUBMISSIONS on a site of any size, and the first session
KEEN_SUBMISSIONS = 1_000
WORDS = ["".join(letters) for letters in product("bcdfglmnprst", "aeiou", "bdgklmnrst", "aeiou", "lnrs")]
KOREAN_WORDS = ["".join(pair) for pair in product("수열정점간선배합최대소길이격자문제", repeat=2)]
TAGS = ["greedy", "maths", "graphs", "strings", "trees", "geometry", "sorting", "flows", "games", "hashing"]
_AT_ONCE = 100_000
_ATTEMPTS = """
INSERT INTO server_attempt (user_id, problem_id, solved)
SELECT user_id, problem_id, MIN(CASE verdict WHEN 'AC' THEN received END)
FROM server_submission s JOIN server_judgement j ON j.id = s.id GROUP BY user_id, problem_id
"""
_COUNTS = (
    """UPDATE server_problem SET (tried_count, solved_count) =
    (SELECT COUNT(*), COUNT(solved) FROM server_attempt WHERE problem_id = server_problem.id)""",
    """UPDATE server_user SET solved_count =
    (SELECT COUNT(solved) FROM server_attempt WHERE user_id = server_user.id)""",
)


def seed_archive(home: Path, problems: int, people: int, submissions: int) -> None:
    set_up(home)
    from django.db import connection, transaction

    from judge.server import models

    rng = random.Random(1)
    with connection.cursor() as cursor:
        cursor.execute("PRAGMA cache_size = -500000")
        with transaction.atomic():
            _problems(home, problems, rng)
            ids = range(1, people + 1)
            ratings = [round(rng.gauss(1500, 350)) if id % 3 == 1 else None for id in ids]
            insert(models.User(password="!"), id=ids, username=[f"user{id}" for id in ids], rating=ratings)
            log_in(models.User.objects.filter(username=KEEN_USER))
            _submissions(problems, people, submissions, rng)
            for statement in (_ATTEMPTS, *_COUNTS):  # `tallies.rebuild` would take minutes
                cursor.execute(statement)
    connection.close()


def _zipf(count: int, offset: int = 1) -> list[float]:
    """Cumulative weights by which the first of `count` things are much the commonest."""
    return list(accumulate(1 / (rank + offset) for rank in range(count)))


def _problems(home: Path, count: int, rng: random.Random) -> None:
    """They share one package, but each has its own tags and up to 100 words to be found by."""
    from judge.server import models
    from judge.server.problems.packages import store_package

    package = store_package(tiny_package(home))
    ids = range(1, count + 1)
    names = [f"p{id}" for id in ids]
    insert(
        models.Problem(status="public", counted=True),
        id=ids,
        name=names,
        difficulty=[rng.randint(1, 10) for _ in ids],
        source=[f"Round {id // 10}" for id in ids],
    )
    titles = [f'{{"en": "Problem {id}"}}' for id in ids]
    version = models.ProblemVersion(number=1, package=package, max_score_text="100")
    insert(version, id=ids, problem_id=ids, titles=titles)
    task = models.Task(contest=models.Contest.archive())
    insert(task, id=ids, problem_id=ids, version_id=ids, name=names, label=ids, ordinal=ids)
    english, korean = _zipf(len(WORDS)), _zipf(len(KOREAN_WORDS))
    tags, terms = [], []
    for id in ids:
        tags += [(id, tag) for tag in rng.sample(TAGS, 3)]
        words = rng.choices(WORDS, cum_weights=english, k=70)
        words += rng.choices(KOREAN_WORDS, cum_weights=korean, k=30)
        terms += [(id, word) for word in sorted(set(words))]
    for row, column, pairs in ((models.Tag(), "name", tags), (models.SearchTerm(), "term", terms)):
        problem_ids, values = zip(*pairs, strict=True)
        insert(row, problem_id=problem_ids, **{column: values})


def _submissions(problems: int, people: int, count: int, rng: random.Random) -> None:
    """Over three years."""
    from judge.server import models

    now, step = datetime.now(UTC).replace(tzinfo=None), timedelta(days=1095) / count
    sent = models.Submission(contest=models.Contest.archive(), language="python", size_bytes=len(SOURCE))
    popularity, keen_every = _zipf(problems, 20), count // KEEN_SUBMISSIONS
    for first in range(1, count + 1, _AT_ONCE):
        ids = range(first, min(first + _AT_ONCE, count + 1))
        chosen = rng.choices(range(1, problems + 1), cum_weights=popularity, k=len(ids))
        insert(
            sent,
            id=ids,
            task_id=chosen,
            problem_id=chosen,
            user_id=[rng.randint(2, people) if id % keen_every else 1 for id in ids],
            received=[str(now - step * (count - id)) for id in ids],
        )
        verdicts = rng.choices(["AC", "WA", "TLE", "RTE", "CE"], [30, 45, 15, 7, 3], k=len(ids))
        insert(models.Judgement(state="done"), id=ids, submission_id=ids, version_id=chosen, verdict=verdicts)
