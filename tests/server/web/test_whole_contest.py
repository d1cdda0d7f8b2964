"""One contest from start to export, in a browser, against the real server and sandbox."""

import csv
import json
import re
import time
import zipfile
from datetime import UTC, datetime

from playwright.sync_api import expect

from tests.browser import PHONE, chromium, open_page, overflows  # noqa: F401
from tests.conftest import write_files
from tests.server.conftest import PASSWORD
from tests.server.live import LiveServer, wait_for
from tests.server.web.scene import PACKAGE, RIGHT

CONTEST = """
    id: cup
    name: Winter Cup
    start_time: 2090-01-01T00:00:00Z
    duration: 5:00:00
    problems:
      - path: sum
"""


class Person:
    def __init__(self, page, server):
        self.page, self.url = page, server.url
        page.set_default_timeout(90_000)

    def go(self, path):
        self.page.goto(self.url + path)
        assert not overflows(self.page), path

    def press(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()

    def fill(self, fields, button):
        for name, value in fields.items():
            self.page.locator(f"main [name={name}]").fill(value)
        with self.page.expect_navigation():
            self.press(button)

    def sees(self, text):
        expect(self.page.locator("main")).to_contain_text(text, timeout=90_000)
        assert not overflows(self.page), text

    def register(self, name):
        self.go("/register")
        self.fill({"username": name, "password": PASSWORD}, "Register")

    def submit(self, source, verdict):
        self.go("/problems/sum")
        self.page.locator("select[name=language]").select_option("python")
        self.fill({"source": source}, "Submit")
        self.sees(verdict)
        return self.page.url.removeprefix(self.url)

    def board(self):
        """Each row's rank, name, solved and penalty."""
        self.go("/scoreboard")
        rows = self.page.locator(".board tbody tr").all()
        return [row.locator(".rank, .team, .total, .tie").all_inner_texts() for row in rows]


def test_a_whole_contest(home, tmp_path, open_page):  # noqa: F811
    write_files(tmp_path, {"contest.yaml": CONTEST, "bob.py": "print(3)\n", "right.py": RIGHT})
    write_files(tmp_path / "sum", PACKAGE)
    with LiveServer(home, "contest.yaml", "--workers", "1", cwd=tmp_path) as server:
        account = server.add_user("olga", "--organiser")
        ada, bob = Person(open_page(), server), Person(open_page(viewport=PHONE), server)
        ada.page.clock.install()
        olga = Person(open_page(timezone_id="Asia/Seoul"), server)
        olga.go("/organise")
        olga.fill({"username": "olga", "password": account["password"]}, "Log in")
        ada.register("ada")
        ada.sees("when the contest starts")
        ada.page.evaluate("document.body.dataset.early = ''")
        olga.go("/organise/contest")
        expect(olga.page.locator("[name=start]")).to_have_value("2090-01-01T09:00")
        olga.fill({"start": f"{datetime.now(UTC):%Y-%m-%dT%H:%M}", "time_zone": "UTC"}, "Save")
        olga.go("/clarifications")
        olga.fill({"text": "Welcome.\nGood luck."}, "Announce")
        olga.go("/scoreboard")

        ada.page.clock.fast_forward(60_000)
        expect(ada.page.locator("body[data-early]")).to_have_count(0, timeout=90_000)  # it reloads itself
        ada.sees("Sum of two")
        ada.submit("print(0)", "Wrong answer")
        ada.submit(RIGHT, "Accepted")
        olga.sees("2 tries")  # with no reload
        bob.register("bob")
        bob.go("/problems/sum")
        expect(bob.page.locator("#news:visible")).to_contain_text("Good luck.")
        with bob.page.expect_request_finished(lambda request: request.url.endswith("/news")):
            bob.go("/")
        bob.sees("Good luck.")
        expect(bob.page.locator("#news")).to_be_hidden()  # this page shows the announcement itself
        bob.go("/problems/sum")
        bob.page.locator("[name=upload]").set_input_files(tmp_path / "bob.py")
        expect(bob.page.locator("select[name=language]")).to_have_value("python")
        bob.press("Submit")
        bob.sees("Accepted")

        ada.go(bob.page.url.removeprefix(server.url))
        ada.fill({"input": "20 22"}, "Send the hack")
        ada.sees("Successful hack")
        wait_for(lambda: bob.board()[1][1:3] == ["bob", "0"], "the rejudge", every_s=0.5)

        start = datetime.fromisoformat(server.request("/api/contests/cup").json["start_time"]).timestamp()

        def set_times(end_s, freeze_s):
            olga.go("/organise/contest")
            lengths = {"duration": end_s, "freeze_duration": end_s - freeze_s}
            olga.fill({key: time.strftime("%H:%M:%S", time.gmtime(s)) for key, s in lengths.items()}, "Save")
            olga.sees("Saved.")

        def next_second():
            second = int(time.time() - start) + 1
            time.sleep(max(0, start + second - time.time()))
            return second

        freeze_s = next_second()
        set_times(5 * 3600, freeze_s)
        frozen = bob.submit(RIGHT, "Accepted")
        assert [row[1:3] for row in ada.board()] == [["ada", "1"], ["bob", "0"]]
        ada.sees("The scoreboard is frozen")
        ada.go(frozen)
        ada.sees("The verdict is hidden")

        # A new version, with one more test.
        with zipfile.ZipFile(tmp_path / "sum.zip", "w") as mended:
            for name in PACKAGE:
                mended.write(tmp_path / "sum" / name, name)
            mended.writestr("cases/0.in", "0 0\n")
            mended.writestr("cases/0.ans", "0\n")
        olga.go("/organise/problems")
        olga.page.locator("[name=package]").set_input_files(tmp_path / "sum.zip")
        olga.press("Add")
        olga.sees("sum has a new version")
        olga.go("/organise/rejudges")
        olga.press("Judge again and preview")
        olga.press("Apply")  # waits until it is enabled
        olga.sees("Applied")

        set_times(next_second(), freeze_s)
        olga.go("/organise/results")
        olga.press("Unfreeze")
        olga.sees("final scoreboard")
        final = ada.board()
        assert sorted(row[1:3] for row in final) == [["ada", "1"], ["bob", "1"]]

        olga.go("/organise/results")
        for name in ("results.csv", "site.zip"):
            with olga.page.expect_download() as download:
                olga.page.get_by_role("link", name=name).click()
            download.value.save_as(tmp_path / name)
        keys = ("rank", "name", "solved", "penalty")
        with (tmp_path / "results.csv").open(encoding="utf-8-sig") as sheet:
            assert [[row[key] for key in keys] for row in csv.DictReader(sheet)] == final
        with zipfile.ZipFile(tmp_path / "site.zip") as site:
            assert sum(bool(re.match(r"cup/submission/\d+", name)) for name in site.namelist()) == 4

        feed = server.request("/api/contests/cup/event-feed?stream=false", token=account["token"])
        (tmp_path / "feed.ndjson").write_bytes(feed.body)
        ranked = json.loads(server.judge("scoreboard", "feed.ndjson", "--json").stdout)
        assert [[str(row[key]) for key in keys] for row in ranked["rows"]] == final
        for person in (ada, bob, olga):
            person.page.goto("about:blank")  # or it would poll a server that has gone
        assert "Traceback" not in server.log
