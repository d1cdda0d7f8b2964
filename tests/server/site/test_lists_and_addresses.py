"""What lists of submissions hold and cost, and which contest an address means."""

import re
import threading
from concurrent.futures import ThreadPoolExecutor

from django.db import connection
from django.test.utils import CaptureQueriesContext

from judge.server.access import Viewer
from judge.server.models import Contest
from judge.server.participating import start_virtual
from judge.server.web.revision_cache import RevisionCache
from judge.server.web.statistics import statistics_for
from tests.server.queue.sums import SUM


def listed(season, path):
    return set(map(int, re.findall(r'href="/submissions/(\d+)"', season.text(None, path))))


def test_a_list_and_its_live_part_leave_out_a_running_contest_alike(season):
    practised, timed = (
        season.send("ada", season.publish("easy", SUM)),
        season.send("bob", season.contest("cup")),
    )
    for season.minute, expected in [(50, {practised.pk}), (100, {practised.pk, timed.pk})]:
        assert listed(season, "/status") == listed(season, "/status?live=1") == expected


def test_lists_of_submissions_are_paged_by_key_and_count_nothing(season):
    task = season.publish()
    first, second = season.send("ada", task), season.send("bob", task)
    for path in ("/status", "/contests/practice/submissions"):
        with CaptureQueriesContext(connection) as queries:
            assert listed(season, f"{path}?before={second.pk}") == {first.pk}
        reads = [each["sql"] for each in queries if "server_submission" in each["sql"]]
        assert reads and not any(re.search(r"COUNT\(|OFFSET", each) for each in reads)


def test_managers_and_virtual_runs_are_in_none_of_a_contests_figures(season):
    task = season.contest("cup")
    task.contest.managers.add(season.users["cyd"])
    season.send("cyd", task), season.send("ada", task)
    season.minute = 200
    start_virtual(task.contest, season.users["bob"])
    season.send("bob", task)
    for who in ("ada", "olga"):
        figures = statistics_for(Viewer(Contest.objects.get(slug="cup"), season.users[who]), task)
        assert (figures.submissions, figures.solved, len(figures.fastest)) == (1, 1, 1)


def test_one_reader_renews_a_costly_value_while_the_others_go_on():
    cache, begun, finish = RevisionCache(lambda _value: 1e-9), threading.Event(), threading.Event()

    def renew(_last):
        begun.set()
        finish.wait()
        return "new"

    assert cache.get("chart", 1, lambda _last: "old") == "old"
    with ThreadPoolExecutor(1) as pool:
        renewing = pool.submit(cache.get, "chart", 2, renew)
        begun.wait()
        meanwhile = cache.get("chart", 2, lambda _last: "made twice")
        finish.set()
    assert (meanwhile, renewing.result()) == ("old", "new")


def test_the_address_alone_says_which_contest_is_meant(season):
    season.contest("spring", featured=True), season.contest("autumn")
    client = season.client("ada")

    def submit(start):
        client.get("/contests/autumn")
        client.post(f"{start}/problems/sum/submit", {"source": "1", "language": "python"})
        return season.users["ada"].submissions.latest("pk").contest.slug

    assert [submit(each) for each in ("", "/contests/autumn", "/contests/spring")] == [
        "spring",
        "autumn",
        "spring",
    ]
    assert "/contests/spring/scoreboard?live=1" in client.get("/scoreboard").text
    Contest.objects.update(featured=False)
    Contest.objects.filter(slug="autumn").update(featured=True)
    assert [submit(each) for each in ("", "/contests/spring")] == ["autumn", "spring"]
