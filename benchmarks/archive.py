"""Times the pages of a large permanent site, beside those of one a tenth of its size.

Run it as `python -m benchmarks.archive`. Making the sites takes most of the time, so keep them with --keep.
"""

import argparse
import multiprocessing
import shutil
import statistics
import tempfile
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from urllib.parse import quote

from benchmarks.server_load.archive_seeding import KEEN_USER, KOREAN_WORDS, WORDS, seed_archive
from benchmarks.server_load.sites import report, timed_s
from benchmarks.server_load.traffic import cookie_of
from judge.cache import digest
from tests.server.live import LiveServer

SIZES = {"archive-tenth": (1_000, 5_000, 100_000), "archive-whole": (10_000, 50_000, 1_000_000)}
ROUNDS = 40
PAGES = {
    "archive": "/archive",
    "  by tag, difficulty, unsolved": "/archive?tag=greedy&min=4&max=8&status=unsolved",
    "  by a rare source": "/archive?source=Round+77",
    "search: a common word": f"/archive?q={WORDS[0]}",
    "  a rare word": f"/archive?q={WORDS[3000]}",
    "  two words that seldom meet": f"/archive?q={WORDS[60]}+{WORDS[70]}",
    "  one letter": "/archive?q=b",
    "  Korean": f"/archive?q={KOREAN_WORDS[20]}",
    "profile": "/users/user2500",
    "  with 1,000 submissions": f"/users/{KEEN_USER}",
    "ranking": "/ranking",
    "  by rating": "/ranking?by=rating",
    "submissions": "/status",
    "  of a user": f"/status?user={KEEN_USER}",
    "  to a problem": "/status?problem=7",
    "  with a verdict": "/status?verdict=CE",
    "  in the archive alone": "/submissions",
    "a popular problem": "/archive/p1",
    "  its solvers": "/archive/p1/solvers",
}


def seed(folder: Path) -> None:
    """Makes each site, unless it was made with the same tables and by the same code."""
    root = Path(__file__).parents[1]
    code = [*root.glob("judge/server/migrations/*.py"), *root.glob("benchmarks/server_load/*seeding.py")]
    for name, size in SIZES.items():
        home = folder / name
        if not (done := home / "site" / f"seeded-{digest(size, sorted(code))}").exists():
            shutil.rmtree(home / "site", ignore_errors=True)
            home.mkdir(parents=True, exist_ok=True)
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
                process.submit(seed_archive, home, *size).result()
            done.touch()


def measure(folder: Path) -> None:
    print("{:,} problems, {:,} people and {:,} submissions".format(*SIZES["archive-whole"]))
    print(f"One page at a time, logged in; medians of {ROUNDS}, beside a site a tenth of the size")
    cookie = cookie_of(1)
    with ExitStack() as stack:
        servers = [
            stack.enter_context(LiveServer(folder / name, "--workers", 0, env={"JUDGE_DATABASE_URL": ""}))
            for name in SIZES
        ]
        for label, page in PAGES.items():
            path = quote(page, safe="/?=&+")
            for server in servers:
                reply = server.request(path, headers=cookie)
                assert reply.status == 200 and b'href="/login' not in reply.body, (path, server.log)
            rounds = [
                [timed_s(each.request, path, headers=cookie) for each in servers] for _ in range(ROUNDS)
            ]
            small_s, large_s = map(statistics.median, zip(*rounds, strict=True))
            p95_s = statistics.quantiles((large for _, large in rounds), n=20)[-1]
            figure = f"{large_s / small_s:.2f} times ({large_s * 1000:.1f} ms beside {small_s * 1000:.1f} ms)"
            report(label, f"{figure}, p95 {p95_s * 1000:.0f} ms", "2 times, 200 ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="keep the sites here, for later runs")
    parser.add_argument("--seed-only", action="store_true", help="make the sites, and measure nothing")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = (arguments.keep or Path(scratch)).absolute()
        seed(folder)
        if not arguments.seed_only:
            measure(folder)


if __name__ == "__main__":
    main()
