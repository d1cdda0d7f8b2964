"""Managers' rights, forms that two people edit at once, and messages to the contestants."""

import pytest
from django.urls import reverse

from judge.server import participating
from judge.server.judging import submitting
from judge.server.models import Announcement, Clarification, IssueReport, Rejudge
from judge.server.problems.editing import add_problem
from judge.server.web.urls import CONTEST_PAGES
from tests.server.queue.sums import RIGHT
from tests.server.site.browsing import form_with

CUP = "/contests/cup"


@pytest.fixture
def task(season):
    return season.contest("cup")


@pytest.fixture
def keys(season, task):
    """The argument of each organisers' page that takes one."""
    contest, ada = task.contest, season.users["ada"]
    return {
        "organise-export": "results.csv",
        "organise-problem": "sum",
        "organise-entrant": participating.enter(contest, ada).pk,
        "organise-announcement": Announcement.objects.create(
            contest=contest, text="Hello", created=season.at(0)
        ).pk,
        "organise-rejudge": Rejudge.objects.create(contest=contest).pk,
        "organise-answer": Clarification.objects.create(contest=contest, author=ada, question="Why?").pk,
        "organise-reply": IssueReport.objects.create(task=task, author=ada, text="A typo").pk,
    }


@pytest.mark.parametrize("minute", [-5, 50, 150])
def test_a_manager_has_every_organise_page_of_their_own_contest_only(season, task, keys, minute):
    task.contest.managers.add(season.users["cyd"])
    season.contest("other", name="tree").contest.managers.add(season.users["bob"])
    season.minute = minute
    for name in (name for *_, name in CONTEST_PAGES if name.startswith("organise")):
        own, other = (
            reverse(name, args=[slug, *filter(None, [keys.get(name)])]) for slug in ("cup", "other")
        )
        assert season.status("cyd", own) == season.status("olga", own) in (200, 405), name
        for who in ("ada", "bob"):
            assert season.status(who, own) == season.client(who).post(own).status_code == 403, name
        if name in keys.keys() - {"organise-export"}:
            assert season.client("bob").post(other).status_code == 404, name


@pytest.mark.parametrize(
    ("route", "shown_at", "field", "theirs", "mine"),
    [
        ("organise-contest", None, "name", "Theirs", "Mine"),
        ("organise-site", None, "name", "Theirs", "Mine"),
        ("organise-problem", f"{CUP}/organise/problems", "label", "X", "Y"),
        ("organise-entrant", None, "extra_min", "5", "7"),
        ("organise-announcement", None, "text", "Theirs", "Mine"),
        ("organise-answer", None, "answer", "Theirs", "Mine"),
        ("organise-reply", f"{CUP}/organise/issues", "reply", "Theirs", "Mine"),
    ],
)
def test_a_form_tells_of_a_change_made_meanwhile(season, keys, route, shown_at, field, theirs, mine):
    path = reverse(route, args=[] if route == "organise-site" else ["cup", *filter(None, [keys.get(route)])])

    def stored():
        return form_with("seen", season.text("olga", shown_at or path))

    form = stored()
    season.post("olga", path, **form | {field: theirs})
    warned = season.post("olga", path, 409, **form | {field: mine}).text
    assert f"Someone else changed this to: {theirs}" in warned and stored()[field] == theirs
    season.post("olga", path, **form_with("seen", warned))
    assert stored()[field] == mine


def test_no_notice_hides_another(season, keys):
    def news():
        return [each["text"] for each in season.client("ada").get(f"{CUP}/news").json()["recent"]]

    season.minute = 1
    season.post("olga", f"{CUP}/organise/clarifications/{keys['organise-answer']}", answer="Because.")
    season.minute = 2
    season.post("olga", f"{CUP}/clarifications", text="Lunch")
    Announcement.objects.filter(text="Lunch").update(created=season.at(2))
    assert news() == ["Lunch", "Why? → Because.", "Hello"]
    season.minute, path = 3, f"{CUP}/organise/announcements/{keys['organise-announcement']}"
    season.post("olga", path, text="Hello again")
    assert news() == ["Hello again", "Lunch", "Why? → Because."]
    assert "Hello again" in [each["text"] for each in season.api(None, "cup/clarifications")]
    season.post("olga", path, delete=1)
    assert "Hello" not in season.text("ada", f"{CUP}/clarifications")


def test_messages_about_a_withdrawn_problem_arrive(season, task):
    season.post("ada", f"{CUP}/clarifications", text="Is it broken?", problem="sum")
    season.post("olga", f"{CUP}/organise/problems/sum", label="A", ordinal=0)
    season.post("olga", f"{CUP}/organise/clarifications/{Clarification.objects.get().pk}", answer="It is.")
    season.post("olga", f"{CUP}/clarifications", text="A is gone", problem="sum")
    for path in (f"{CUP}/clarifications", f"{CUP}/news", "/api/contests/cup/clarifications"):
        text = season.text("ada", path)
        assert "A is gone" in text and "It is." in text and "/problems/sum" not in text


def test_a_renamed_group_counts_once(season):
    def package(first):
        tests = {
            f"{name}/1.{end}": text
            for name, n in [("x", 1), ("y", 2), ("z", 3)]
            for end, text in [("in", f"{n}\n"), ("ans", f"{n}\n")]
        }
        groups = "".join(
            f"  - {{name: {name}, points: {points}, tests: [{folder}/*.in]}}\n"
            for name, folder, points in [(first, "x", 20), ("mid", "y", 30), ("big", "z", 50)]
        )
        return tests | {"problem.yaml": f"title: Echo\ntime_limit: 5\ngroups:\n{groups}"}

    task = season.contest("cup", files=package("small"), rules="ioi")
    season.send("ada", task, "print(1)\n")
    add_problem(task.contest, season.package(files=package("tiny")))
    season.send("ada", task, "print(1)\n")
    assert season.board("cup") == {"ada": (20,)}
    season.send("ada", task, "print(2)\n")
    assert season.board("cup") == {"ada": (50,)}
    assert max(each["score"] for each in season.api(None, "cup/judgements")) == 50


def test_a_submission_that_waits_while_its_problem_is_withdrawn_is_judged(season, task):
    waiting = submitting.submit(season.users["ada"], task, {"a.py": RIGHT.encode()})
    season.post("olga", f"{CUP}/organise/problems/sum", label="A", ordinal=0)
    season.judge()
    assert "Accepted" in season.text("olga", f"/submissions/{waiting.pk}")
    assert season.board("cup")["ada"][0] == 0


def test_only_an_administrator_deletes_a_contest_and_only_without_submissions(season, task):
    season.publish("echo", {"1.in": "1\n", "1.ans": "1\n"})
    mistake = season.contest("mistake", 50, name="echo", files={"1.in": "1\n", "1.ans": "1\n"}).contest
    mistake.managers.add(season.users["cyd"])
    participating.enter(mistake, season.users["bob"])
    season.send("ada", task)
    assert season.status("ada", "/archive/echo") == 404
    season.post("cyd", "/contests/mistake/organise/contest", 403, delete=1)
    for slug, status in [("cup", 409), ("practice", 409), ("mistake", 302)]:
        season.post("olga", f"/contests/{slug}/organise/contest", status, delete=1)
    assert [season.status("ada", path) for path in ("/archive/echo", "/contests/mistake")] == [200, 404]


def test_a_problem_linked_by_mistake_returns_to_the_archive(season, task):
    season.publish("echo", {"1.in": "1\n", "1.ans": "1\n"})
    season.post("olga", f"{CUP}/organise/problems", existing="echo")
    season.send("ada", task)
    assert season.status("ada", "/archive/echo") == 404 and "echo" in season.text(None, f"{CUP}/scoreboard")
    for path, status in [(f"{CUP}/organise/problems/sum", 409), (f"{CUP}/organise/problems/echo", 302)]:
        season.post("olga", path, status, remove=1)
    season.post("olga", "/contests/practice/organise/problems/echo", 409, remove=1)
    assert season.status("ada", "/archive/echo") == 200 and "echo" not in season.text(
        None, f"{CUP}/scoreboard"
    )
