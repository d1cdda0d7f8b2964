"""Ranks 2,000 teams and 100,000 submissions under each of the rules, and reads them from a log."""

import random
import time
from collections.abc import Callable
from fractions import Fraction
from functools import partial

from judge.model import Verdict
from judge.standings.logs.log import read_log
from judge.standings.model import MINUTE_MS, Contest, Rules, Submission, Task, Team
from judge.standings.ranking import rank

TEAMS = 2_000
TASKS = 13
SUBMISSIONS = 100_000
DURATION_MS = 300 * MINUTE_MS
TARGET_S = 2.0
GROUPS = {"small": Fraction(20), "medium": Fraction(100, 3), "large": Fraction(140, 3)}


def make_submissions() -> list[Submission]:
    rng = random.Random(1)
    submissions = []
    for id in range(SUBMISSIONS):
        groups = {name: points * (rng.random() < 0.55) for name, points in GROUPS.items()}
        score = sum(groups.values(), Fraction(0))
        verdict = Verdict.AC if score == 100 else rng.choice([Verdict.WA, Verdict.TLE, Verdict.RTE])
        team, task = str(rng.randrange(TEAMS)), str(rng.randrange(TASKS))
        submissions.append(
            Submission(str(id), team, task, rng.randrange(DURATION_MS), verdict, score, groups)
        )
    return submissions


def as_log(submissions: list[Submission]) -> bytes:
    rows = (
        f"{each.team},{each.task},{time.strftime('%H:%M:%S', time.gmtime((each.time_ms or 0) // 1000))},"
        f"{each.verdict}\n"
        for each in submissions
    )
    return ("team,problem,time,verdict\n" + "".join(rows)).encode()


def rank_log(content: bytes) -> None:
    log = read_log("log.csv", content)
    rank(log.contest, log.submissions)


def report(label: str, work: Callable[[], object]) -> None:
    times_s = []
    for _ in range(3):
        started = time.process_time()
        work()
        times_s.append(time.process_time() - started)
    print(f"{label:<32}{sorted(times_s)[1]:6.2f} s of CPU   target: under {TARGET_S:g} s")


def main() -> None:
    tasks = tuple(Task(str(id), str(id), max_score=Fraction(100)) for id in range(TASKS))
    teams = tuple(Team(str(id), f"Team {id}") for id in range(TEAMS))
    submissions = make_submissions()
    print(f"{TEAMS:,} teams, {TASKS} problems, {SUBMISSIONS:,} submissions; the median of three runs")
    for rules in Rules:
        contest = Contest(
            "benchmark", tasks, teams, rules, duration_ms=DURATION_MS, freeze_ms=240 * MINUTE_MS
        )
        report(f"{rules} rules", partial(rank, contest, submissions))
        report(f"{rules} rules, frozen", partial(rank, contest, submissions, frozen=True))
    report("icpc rules, from a CSV log", partial(rank_log, as_log(submissions)))


if __name__ == "__main__":
    main()
