"""A season in a browser: an archive, overlapping contests, teams, ratings, a virtual run and upsolving."""

import json
import time
from datetime import UTC, datetime, timedelta

from playwright.sync_api import expect

from judge.server.web.templating import span
from tests.browser import PHONE, chromium, open_page  # noqa: F401
from tests.conftest import write_files
from tests.server.conftest import PASSWORD
from tests.server.live import LiveServer, wait_for
from tests.server.web.scene import PACKAGE, RIGHT
from tests.server.web.test_whole_contest import Person

RATED = "id: solo\nname: Rated Round\nduration: 5h\nrated: yes\nproblems: [{site: sum}]\n"
EDITORIAL = "Add them up."
ACCOUNTS = "username,password,role\n" + "".join(
    f"{name},{PASSWORD},{'organiser' if name == 'olga' else 'contestant'}\n"
    for name in ("olga", "ada", "bob")
)


def test_a_season(tmp_path, open_page):  # noqa: F811
    # It began an hour ago, so that its virtual run outlasts the test.
    rated = RATED + f"start_time: {datetime.now(UTC) - timedelta(hours=1):%Y-%m-%dT%H:%M:%SZ}\n"
    write_files(tmp_path / "problems/sum", PACKAGE | {"editorial.en.md": EDITORIAL})
    write_files(tmp_path / "problems/echo", {"1.in": "1\n", "1.ans": "1\n"})
    write_files(
        tmp_path, {"solo.yaml": rated, "users.csv": ACCOUNTS, "right.py": RIGHT, "wrong.py": "print()\n"}
    )
    with LiveServer(tmp_path, "--workers", "1") as server:
        for command in ("user import users.csv", "archive add problems", "contest add solo.yaml"):
            assert server.judge(*command.split()).returncode == 0
        olga, ada, bob = (Person(open_page(viewport=PHONE), server) for _ in range(3))
        for person, name in [(olga, "olga"), (ada, "ada"), (bob, "bob")]:
            person.go("/login")
            person.fill({"username": name, "password": PASSWORD}, "Log in")

        def submit(person, contest, problem, file, verdict):
            person.go(f"/contests/{contest}/problems/{problem}/submit")
            person.page.locator("[name=upload]").set_input_files(tmp_path / file)
            person.fill({}, "Submit")
            person.sees(verdict)

        def follow(person, text):
            with person.page.expect_navigation():
                person.page.locator("main").get_by_role("link", name=text).first.click()

        def end(contest):
            start = datetime.fromisoformat(server.request(f"/api/contests/{contest}").json["start_time"])
            duration = span(datetime.now(UTC) - start + timedelta(seconds=1))
            olga.go(f"/contests/{contest}/organise/contest")
            olga.fill({"duration": duration, "window": ""}, "Save")
            wait_for(lambda: server.request(f"/api/contests/{contest}/state").json["ended"], "the end")

        def rows(person):
            return person.page.locator("main tbody tr")

        ada.go("/archive")
        expect(rows(ada).filter(has_text="echo")).to_have_count(1)
        follow(ada, "Rated Round")
        olga.go("/contests")
        follow(olga, "New contest")
        olga.page.locator("[name=entry]").select_option("code")
        times = {"start": time.strftime("%Y-%m-%dT%H:%M"), "duration": "5:00", "window": "1:00"}
        olga.fill({"name": "Team Cup", "slug": "cup", "entry_code": "owl", "team_size": "2", **times}, "Save")
        olga.fill({"existing": "echo"}, "Add")
        olga.sees("Added echo")

        ada.go("/teams")
        ada.fill({"name": "Night Owls"}, "Make the team")
        ada.fill({"users": "bob"}, "Invite")
        bob.go("/contests")
        follow(bob, "1 invitation")
        bob.fill({}, "Accept")
        bob.go("/contests/cup")
        follow(bob, "Enter the contest")
        bob.page.locator("[name=team]").select_option(label="Night Owls")
        bob.fill({"code": "owl"}, "Enter the contest")
        bob.fill({}, "Start my clock")
        submit(ada, "cup", "echo", "right.py", "Accepted")
        submit(ada, "solo", "sum", "right.py", "Accepted")
        submit(bob, "solo", "sum", "wrong.py", "Wrong answer")
        assert server.request("/archive/sum").status == 404

        bob.go("/contests/cup/clarifications")
        bob.fill({"text": "Is it sorted?"}, "Ask")
        bob.go("/contests/cup/scoreboard")
        olga.go("/contests/cup/clarifications")
        follow(olga, "Answer")
        olga.fill({"answer": "It is not."}, "Send the answer")
        olga.fill({"text": "Lunch is served."}, "Announce")
        bob.go("/contests/cup/scoreboard")
        bob.sees("It is not."), bob.sees("Lunch is served."), bob.sees("Night Owls")

        end("solo"), end("cup")
        wait_for(
            lambda: b"First rating" in server.request("/contests/solo/rating-changes").body, "the ratings"
        )
        bob.go("/contests/solo")
        follow(bob, "Virtual run")
        bob.fill({}, "Start my clock")
        submit(bob, "solo", "sum", "right.py", "Accepted")
        bob.go("/contests/solo/scoreboard")
        bob.sees("This is a replay")
        # Ada solved it in the second hour, which the replay has not reached.
        expect(rows(bob).filter(has=bob.page.locator(".solved, .first"))).to_contain_text(["Virtual run"])
        expect(rows(bob).filter(has_text="ada").locator(".total")).to_have_text("0")
        bob.go("/archive/sum/editorial")
        bob.sees("locked")
        bob.go("/contests/solo")
        bob.fill({}, "End the run")

        bob.go("/archive?q=sum+of+two")
        follow(bob, "Sum of two")
        follow(bob, "Editorial")
        bob.sees(EDITORIAL)
        submit(bob, "practice", "sum", "right.py", "Accepted")
        final = server.request("/api/contests/solo/scoreboard").json["rows"]
        assert [(row["team_id"], row["score"]["num_solved"]) for row in final] == [("ada", 1), ("bob", 0)]
        [team] = server.request("/api/contests/cup/scoreboard").json["rows"]
        assert team["score"]["num_solved"] == 1
        bob.go("/ranking?by=rating")
        expect(rows(bob).locator("th")).to_have_text(["ada", "bob"])
        follow(bob, "ada")
        bob.sees("1 rated contest"), bob.sees("Sum of two"), bob.sees("echo")
        ada.go("/inbox")
        ada.sees("It is not."), ada.sees("Lunch is served.")

        olga.go("/contests/solo/organise/entrants")
        follow(olga, "ada")
        olga.page.locator("[name=disqualified]").check()
        olga.fill({}, "Save")
        olga.sees("Nothing has been saved yet")
        olga.fill({}, "Apply")
        olga.sees("Disqualified")
        for person in (olga, ada, bob):  # or they would go on asking the stopped server for news
            person.page.goto("about:blank")

        (tmp_path / "solo.yaml").write_text(rated + "rules: ioi\n")
        refused = server.judge("contest", "add", "solo.yaml")
        assert refused.returncode == 2 and "Rules: ICPC -> IOI" in refused.stderr
        assert (
            json.loads(server.judge("contest", "add", "solo.yaml", "--yes", "--json").stdout)["id"] == "solo"
        )
    # The browser logs the preview's status as an error.
    assert [fault for fault in open_page.faults if "status of 409" not in fault] == []
    open_page.faults.clear()
