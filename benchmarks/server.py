"""Measures the contest site on loopback. Name some of the parts to run only those. It needs wrk."""

import multiprocessing
import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import cached_property
from pathlib import Path

from benchmarks.server_load.seeding import PROBLEMS, SESSION_PREFIX, TEAMS, contest_id, seed
from benchmarks.server_load.traffic import API, Visits, cpu_s, following, submitting, visit
from judge.folders import bundled_folder, cache_folder
from tests.server.live import LiveServer

STORED = 50_000
ARRIVING_PER_S = 3  # the mean rate of 50,000 submissions in five hours
LIVE_CONNECTIONS = 500
CONTESTS = 20
ORDINARY_PAGES = ["/", "/problems/p3", "/submissions", "/submissions/777"]
OTHER_PAGES = ["/scoreboard", "/submissions?problem=p3", f"{API}/scoreboard"]


@contextmanager
def new_home() -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        cache_folder().mkdir(parents=True, exist_ok=True)
        Path(folder, "cache").symlink_to(cache_folder())
        yield Path(folder)


@contextmanager
def seeded_site(submissions: int, workers: int, contests: int = 1) -> Iterator[tuple[LiveServer, list[str]]]:
    with new_home() as home:
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
            tokens = process.submit(seed, home, submissions, contests).result()
        with LiveServer(home, "--workers", workers, env={"JUDGE_DATABASE_URL": ""}) as server:
            for path in (*ORDINARY_PAGES, *OTHER_PAGES):
                assert server.request(path).status == 200, (path, server.log)
            cookie = {"Cookie": f"judge_session={SESSION_PREFIX}{TEAMS}"}
            assert b'href="/account"' in server.request("/scoreboard", headers=cookie).body
            yield server, tokens


class Bench(ExitStack):
    @cached_property
    def site(self) -> tuple[LiveServer, list[str]]:
        print(f"{TEAMS:,} teams, {PROBLEMS} problems and {STORED:,} submissions; one worker")
        return self.enter_context(seeded_site(STORED, workers=1))


def report(label: str, figure: str, target: str) -> None:
    print(f"  {label:<34}{figure:<58}target: {target}", flush=True)


def summary(visits: Visits) -> str:
    speed = f"{visits.per_s:.0f}/s, p95 {visits.p95_ms:.0f} ms"
    return f"{speed}, {visits.failures} failed, {visits.cpu_ms:.1f} ms CPU each"


def timed_s(work: Callable[..., object], *args: object, **options: object) -> float:
    began = time.monotonic()
    work(*args, **options)
    return time.monotonic() - began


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
    server, tokens = bench.site
    with submitting(server, tokens, ARRIVING_PER_S):
        for label, path, public in (
            ("scoreboard page, the public", "/scoreboard", True),
            ("scoreboard page, logged-in teams", "/scoreboard", False),
            ("scoreboard in the API", f"{API}/scoreboard", True),
        ):
            visits = visit(server, [path], visitors=50, pause_ms=200, seconds=30, public=public)
            report(label, summary(visits), "200/s, p95 under 200 ms")


def live(bench: Bench) -> None:
    server, tokens = bench.site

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
    server, tokens = bench.site
    before_s = cpu_s(server)
    with submitting(server, tokens, per_s=50, most=500) as delays_s:
        pass
    p95_ms, cpu_ms = statistics.quantiles(delays_s, n=20)[-1] * 1000, (cpu_s(server) - before_s) * 2
    figure = f"{len(delays_s)} acknowledged, p95 {p95_ms:.0f} ms, {cpu_ms:.1f} ms CPU each"
    report("500 submissions in 10 s", figure, "p95 under 500 ms")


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
        seeded_site(STORED, workers=1, contests=CONTESTS) as (server, tokens),
        submitting(server, tokens, ARRIVING_PER_S, contests=CONTESTS),
    ):
        for label, pattern, public in (
            ("scoreboard pages, the public", "/contests/{}/scoreboard", True),
            ("scoreboard pages, logged-in teams", "/contests/{}/scoreboard", False),
            ("scoreboards in the API", "/api/contests/{}/scoreboard", True),
        ):
            paths = [pattern.format(contest_id(number)) for number in range(CONTESTS)]
            assert all(server.request(path).status == 200 for path in paths), server.log
            visits = visit(server, paths, visitors=50, pause_ms=200, seconds=15, public=public)
            report(label, summary(visits), "200/s, p95 under 200 ms")


def main() -> None:
    parts = {part.__name__: part for part in (latency, scoreboard, live, burst, tenfold, contests)}
    if not set(sys.argv[1:]) <= set(parts):
        sys.exit(f"The parts are: {' '.join(parts)}")
    chosen = [part for name, part in parts.items() if name in (sys.argv[1:] or parts)]
    with Bench() as bench:
        for part in chosen:
            if part in (tenfold, contests):
                bench.close()  # its worker is still judging the burst
            part(bench)


if __name__ == "__main__":
    main()
