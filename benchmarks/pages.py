"""How fast pages are built, and how a 2,000-team scoreboard responds in Chromium."""

import sys
import tempfile
import time
from pathlib import Path
from statistics import median

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from judge.model import Verdict
from judge.records.results import rank_records
from judge.reports.pages import standings_page
from judge.reports.site import write_site
from tests.browser import PHONE, WIDE, launched
from tests.reports.builders import SOURCE, contest_standings, problem, record, result

TEAMS = 2000
SUBMISSIONS = 100_000

# The longest wait for a frame, in milliseconds, from an action until all of its rows are shown.
LONGEST_FRAME = """async (query) => {
  const shown = () => document.querySelectorAll("[data-search]:not([hidden])").length;
  let start = performance.now();
  if (query === null) {
    document.querySelector("[data-more]").click();
  } else {
    const input = document.querySelector("input");
    input.value = query;
    input.dispatchEvent(new Event("input", { bubbles: true }));
  }
  let longest = 0;
  for (let painted = -1; painted !== shown(); start = performance.now()) {
    painted = shown();
    await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    longest = Math.max(longest, performance.now() - start);
  }
  return longest;
}"""


def report(name: str, value_ms: float, target_ms: float) -> None:
    outcome = "ok" if value_ms <= target_ms else "MISSED"
    print(f"{name:<58}{value_ms:7.0f} ms   target {target_ms:4} ms   {outcome}")


def class_site(folder: Path) -> None:
    problems = {f"p{n}": problem("Add $a$ and $b$.", name=f"p{n}") for n in range(5)}
    records = [
        record(f"student {n // 5}", result(verdict, name=f"p{n % 5}"), n, {"a.py": SOURCE * 5})
        for n, verdict in enumerate([Verdict.AC, Verdict.WA] * 75)
    ]
    standings = rank_records("Class", records)
    start = time.process_time()
    write_site(folder / "site", standings, records, problems)
    report("site of 150 submissions (CPU)", 1000 * (time.process_time() - start), 1000)


def big_board(folder: Path) -> None:
    standings = contest_standings(TEAMS, SUBMISSIONS, frozen=True)
    path = folder / "board.html"
    start = time.process_time()
    size = path.write_bytes(standings_page(standings).encode())
    report(
        f"page of {TEAMS:,} teams, {size / 2**20:.1f} MiB (CPU)", 1000 * (time.process_time() - start), 1000
    )
    with launched() as browser:
        for label, viewport in (("wide", WIDE), ("phone", PHONE)):
            page = browser.new_page(viewport=viewport)
            loads = []
            for _ in range(3):
                page.goto(path.as_uri())
                loads.append(
                    page.evaluate("() => performance.getEntriesByType('navigation')[0].loadEventStart")
                )
            report(f"{label}: load (median of 3)", median(loads), 1500)
            queries = ["t", "team 1", "team 19", "team 1999", "university 7", "nobody", ""]
            keystrokes = [page.evaluate(LONGEST_FRAME, query) for query in queries]
            report(f"{label}: keystroke in the search (slowest of {len(queries)})", max(keystrokes), 200)
            report(f"{label}: show more", page.evaluate(LONGEST_FRAME, None), 500)
            page.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        class_site(Path(scratch))
        big_board(Path(scratch))
