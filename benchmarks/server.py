"""Measures the contest site on loopback. It needs wrk.

Usage: python -m benchmarks.server [PART...]. If JUDGE_BASE names another checkout, the parts `scoreboard` and
`burst` measure that too.
"""

import json
import statistics
import subprocess
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import cached_property

from benchmarks.server_load.seeding import PROBLEMS, TEAMS, contest_id
from benchmarks.server_load.sites import new_home, report, timed_s, times_base
from benchmarks.server_load.traffic import API, Visits, cookie_of, cpu_s, following, submitting, visit
from benchmarks.timing import CHECKOUTS, Checkout
from judge.folders import bundled_folder
from tests.server.live import LiveServer

STORED = 50_000
ARRIVING_PER_S = 3  # the mean rate of 50,000 submissions in five hours
LIVE_CONNECTIONS = 500
CONTESTS = 20
ORDINARY_PAGES = ["/", "/problems/p3", "/submissions", "/submissions/777"]
OTHER_PAGES = ["/scoreboard", "/submissions?problem=p3", f"{API}/scoreboard"]
SCOREBOARD_LOAD = {"visitors": 50, "pause_ms": 100, "seconds": 8}  # at most 500 views a second
SCOREBOARD_ROUNDS = 3
# Each checkout fills its own tables.
_SEED = """
import json, pathlib, sys
from benchmarks.server_load.seeding import seed
print(json.dumps(seed(pathlib.Path(sys.argv[1]), *map(int, sys.argv[2:]))))
"""


@contextmanager
def seeded_site(
    *sizes: int, workers: int, checkout: Checkout = CHECKOUTS[0]
) -> Iterator[tuple[LiveServer, list[str]]]:
    """`sizes` are the number of submissions and, if there are several, of contests. Gives the tokens too."""
    with new_home() as home:
        python = checkout.bin / "python"
        command = [python, "-c", _SEED, home, *map(str, sizes)]
        tokens = json.loads(subprocess.check_output(command, cwd=checkout.bin.parents[1]))
        env = {"JUDGE_DATABASE_URL": ""}
        with LiveServer(home, "--workers", workers, env=env, python=python) as server:
            for path in (*ORDINARY_PAGES, *OTHER_PAGES):
                assert server.request(path).status == 200, (path, server.log)
            assert b'href="/account"' in server.request("/scoreboard", headers=cookie_of(TEAMS)).body
            yield server, tokens


class Bench(ExitStack):
    @cached_property
    def sites(self) -> list[tuple[LiveServer, list[str]]]:
        """One for each checkout."""
        print(f"{TEAMS:,} teams, {PROBLEMS} problems and {STORED:,} submissions; one worker")
        return [self.enter_context(seeded_site(STORED, workers=1, checkout=each)) for each in CHECKOUTS]


def summary(visits: Visits) -> str:
    speed = f"{visits.per_s:.0f}/s, p95 {visits.p95_ms:.0f} ms"
    return f"{speed}, {visits.failures} failed, {visits.cpu_ms:.1f} ms CPU each"


def median_of(rounds: list[Visits]) -> Visits:
    """The round with the median rate, but with the failures of all."""
    middle = sorted(rounds, key=lambda each: each.per_s)[len(rounds) // 2]
    return middle._replace(failures=sum(each.failures for each in rounds))


def latency(bench: Bench) -> None:
    print("From submitting to the verdict, on an idle server (medians of 5)")
    solution = min((bundled_folder() / "reference/matrix-flip/accepted").glob("*.py"))
    with new_home() as home:
        (home / "contest.yaml").write_text("name: Latency\nproblems: [matrix-flip]\n")
        with LiveServer(home, "contest.yaml", env={"JUDGE_DATABASE_URL": ""}) as server:
            env = {"JUDGE_TOKEN": server.add_user("ada")["token"], "JUDGE_SERVER": server.url}

            def accepted(command: str) -> None:
                done = server.judge(command, "matrix-flip", solution, env=env)
                assert done.returncode == 0, done.stderr

            rounds = [[timed_s(accepted, command) for command in ("run", "submit")] for _ in range(6)]
    run_s, submit_s = map(statistics.median, zip(*rounds[1:], strict=True))
    figure = f"{submit_s - run_s:+.2f} s ({submit_s:.2f} s beside {run_s:.2f} s)"
    report("judge submit, over judge run", figure, "at most +0.5 s")


def scoreboard(bench: Bench) -> None:
    sites = bench.sites
    for server, _ in sites:  # by the fourth hour, every team has seen its own row
        for number in range(1, TEAMS + 1):
            server.request("/scoreboard", method="HEAD", headers=cookie_of(number))
    for label, path, public, per_s in (
        ("scoreboard page, the public", "/scoreboard", True, 200),
        ("scoreboard page, logged-in teams", "/scoreboard", False, 300),
        ("scoreboard in the API", f"{API}/scoreboard", True, 200),
    ):
        rounds: list[list[Visits]] = [[] for _ in sites]
        for _ in range(SCOREBOARD_ROUNDS):  # in turn, since a machine's speed drifts
            for own, (server, tokens) in zip(rounds, sites, strict=True):
                with submitting(server, tokens, ARRIVING_PER_S):
                    own.append(visit(server, [path], **SCOREBOARD_LOAD, public=public))
        figures = [summary(median_of(each)) for each in rounds]
        report(label, figures[0], f"{per_s}/s, p95 under 200 ms")
        for figure in figures[1:]:
            report("  the base", figure)


def live(bench: Bench) -> None:
    server, tokens = bench.sites[0]

    def browse() -> Visits:
        return visit(server, ORDINARY_PAGES, visitors=5, pause_ms=250, seconds=8)

    with submitting(server, tokens, ARRIVING_PER_S):
        report("ordinary pages", summary(browse()), "none; for comparison")
        with following(server, LIVE_CONNECTIONS) as heard:
            report(f"  with {LIVE_CONNECTIONS} event feeds", summary(browse()), "not starved")
        report("  verdicts that each feed heard", f"{min(heard)} to {max(heard)}", "every feed keeps up")
        with ThreadPoolExecutor(1) as beside:
            polls = ["/scoreboard?live=1"] * 2 + ["/news"]  # a browser asks every 10 s and every 20 s
            polling = beside.submit(
                visit, server, polls, visitors=LIVE_CONNECTIONS, pause_ms=6_667, seconds=8
            )
            report(f"  with {LIVE_CONNECTIONS} live scoreboards", summary(browse()), "not starved")
            report("  the live pages' own polls", summary(polling.result()), "none fails")


def burst(bench: Bench) -> None:
    p95s_ms, cpus_ms = [], []
    for server, tokens in bench.sites:
        before_s = cpu_s(server)
        with submitting(server, tokens, per_s=50, most=500) as delays_s:
            pass
        p95s_ms.append(statistics.quantiles(delays_s, n=20)[-1] * 1000)
        cpus_ms.append((cpu_s(server) - before_s) * 1000 / len(delays_s))
        server.stop()  # its worker is still judging the burst
    report("500 submissions in 10 s: p95", times_base(p95s_ms, "{:.0f} ms"), "under 500 ms")
    report("  the web process's CPU for each", times_base(cpus_ms, "{:.1f} ms"), "as 22e98b4")


def tenfold(bench: Bench) -> None:
    print(f"One page at a time, with {STORED:,} and with {10 * STORED:,} submissions (medians of 25)")
    with seeded_site(STORED, workers=0) as small, seeded_site(10 * STORED, workers=0) as large:
        for path in (*ORDINARY_PAGES, *OTHER_PAGES):
            rounds = []
            for number in range(25):
                if number % 5 == 0:  # or every page could come from a cache
                    for server, tokens in (small, large):
                        with submitting(server, tokens[number:], per_s=1, most=1):
                            pass
                rounds.append([timed_s(server.request, path) for server, _ in (small, large)])
            small_s, large_s = map(statistics.median, zip(*rounds, strict=True))
            figure = f"{large_s / small_s:.2f} times ({large_s * 1000:.1f} ms beside {small_s * 1000:.1f} ms)"
            report(path, figure, "at most 2 times")


def contests(bench: Bench) -> None:
    print(f"{CONTESTS} contests at once, which share {TEAMS:,} teams and {STORED:,} submissions; one worker")
    with (
        seeded_site(STORED, CONTESTS, workers=1) as (server, tokens),
        submitting(server, tokens, ARRIVING_PER_S, contests=CONTESTS),
    ):
        for label, pattern, public, per_s in (
            ("scoreboard pages, the public", "/contests/{}/scoreboard", True, 200),
            ("scoreboard pages, logged-in teams", "/contests/{}/scoreboard", False, 300),
            ("scoreboards in the API", "/api/contests/{}/scoreboard", True, 200),
        ):
            paths = [pattern.format(contest_id(number)) for number in range(CONTESTS)]
            assert all(server.request(path).status == 200 for path in paths), server.log
            visits = visit(server, paths, **SCOREBOARD_LOAD, public=public)
            report(label, summary(visits), f"{per_s}/s, p95 under 200 ms")


def main() -> None:
    parts = {part.__name__: part for part in (latency, scoreboard, live, burst, tenfold, contests)}
    if not set(sys.argv[1:]) <= set(parts):
        sys.exit(f"The parts are: {' '.join(parts)}")
    chosen = [part for name, part in parts.items() if name in (sys.argv[1:] or parts)]
    with Bench() as bench:
        for part in chosen:
            if part in (tenfold, contests):
                bench.close()
            part(bench)


if __name__ == "__main__":
    main()
