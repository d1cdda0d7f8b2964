"""Finding problems in the archive, and what a problem's pages tell whom."""

import re

import pytest

from judge.server.models import Attempt, Problem, User
from judge.server.participating import start_virtual
from judge.server.problems import search
from judge.server.problems.difficulty import ENOUGH_PEOPLE, estimate, update_estimates
from judge.server.web.views import archive
from tests.server.queue.sums import RIGHT, SUM, WRONG


def described(about, **files):
    return {**SUM, "problem.yaml": SUM["problem.yaml"] + about, **files}


EXPLAINED = described(
    "summary: THE_GIST\ntags: [DP, rare trick]\ndifficulty: 7\nsource: Far Cup\n",
    **{
        "statement.md": "Add the zebras.\n",
        "editorial.en.md": "THE_TRICK\n",
        "editorial.ko.md": "더하면 됩니다.\n",
        "attachments/tools/try it.py": "print(1)\n",
    },
)


def listed(season, who=None, path="/archive", **query):
    page = season.client(who).get(path, query).text
    return "".join(re.findall(r'<th scope="row"><a href="/archive/([\w-]+)"', page))


@pytest.mark.parametrize("rare", [0, 500])  # the search's two plans
def test_the_filters_combine(season, monkeypatch, rare):
    monkeypatch.setattr(search, "_RARE", rare)
    a = season.publish("a", EXPLAINED)
    b = season.publish(
        "b", described("tags: [dynamic_programming]\ndifficulty: 2\n", **{"statement.ko.md": "직사각형"})
    )
    c = season.publish("c", described("source: Near Cup\n"))
    season.send("ada", a), season.send("ada", b, WRONG)
    Problem.objects.filter(name="b").update(estimated_difficulty=4.5)
    expected = {
        "tag=dp": "ab", "tag=rare trick": "a", "min=6": "a", "max=4": "", "min=5&max=5": "b",
        "min=9&max=5": "ab",
        "source=near": "c", "source=cup&tag=dp": "a", "status=solved": "a", "status=unsolved": "bc",
        "status=tried": "b", "q=사각": "b", "q=zebra add": "a", "q=zebra 사각": "", "q=THE_TRICK": "",
        f"q=#{c.problem_id}": "c", f"q={b.problem_id}&tag=dp": "b", "min=x&after=y": "ab",
    }  # fmt: skip
    found = {q: listed(season, "ada", **dict(part.split("=") for part in q.split("&"))) for q in expected}
    assert found == expected
    for path in (f"/p/{c.problem_id}", f"/archive/{c.problem_id}", "/archive/C"):
        assert season.client().get(path).url == "/archive/c"


def test_pages_lead_forwards_and_back_and_keep_the_filters(season, monkeypatch):
    monkeypatch.setattr(archive, "PAGE_SIZE", 2)
    for name in "abcde":
        season.publish(name, described("source: Cup\n" * (name != "b")))

    def follow(path, label):
        return re.search(f'href="([^"]+)">{label}<', season.text(None, path))[1].replace("&amp;", "&")

    second = follow("/archive?source=cup", "Next")
    assert listed(season, path=second) == "de" and ">Next<" not in season.text(None, second)
    assert listed(season, path=follow(second, "Previous")) == "ac"


def test_a_problems_page_tells_of_it_in_the_readers_language(season):
    task = season.publish(files=EXPLAINED)
    season.send("ada", task, RIGHT + "# longer\n"), season.send("bob", task), season.send("cyd", task, WRONG)
    page = season.text(None, "/archive/sum")
    assert "THE_GIST" in page and re.search(r'<details class="tags">.*dynamic programming', page)
    assert re.findall("ada|bob|cyd", page.split("Shortest solutions")[1]) == ["bob", "ada"]
    assert re.findall(r'"/users/(\w+)', season.text(None, "/archive/sum/solvers")) == ["ada", "bob"]
    download = season.client().get(re.search(r'href="(/archive/sum/attachments/[^"]+)', page)[1])
    assert download.getvalue() == b"print(1)\n" and download["Content-Disposition"].startswith("attachment")
    assert season.status(None, "/archive/sum/attachments/../cases/1.ans") == 404
    assert "THE_TRICK" in season.text(None, "/archive/sum/editorial")
    for path, text in (("/archive", "동적 계획법"), ("/archive/sum/editorial", "더하면")):
        assert text in season.client().get(path, headers={"Accept-Language": "ko"}).text


@pytest.mark.parametrize("how", ["draft", "coming contest", "frozen contest"])
def test_no_list_search_or_count_tells_of_a_hidden_problem(season, how):
    task = season.publish("secret", EXPLAINED)
    season.send("ada", task)
    mine = season.users["bob"].problem_lists.create(title="Mine", public=True)
    mine.entries.create(problem=task.problem, position=0)
    paths = ["/archive", "/archive?q=zebra", "/archive?tag=dp", f"/archive?q={task.problem_id}", "/status"]
    paths += ["/archive?source=far", "/status?user=ada", "/status?verdict=AC&live=1", f"/lists/{mine.pk}"]
    assert all("Sum" in season.text("bob", path) for path in paths)
    if how == "draft":
        season.client("olga").post("/archive/secret/manage", {"action": "withdraw"})
    else:
        frozen = {"freeze_duration": season.at(10) - season.at(0)}
        season.contest("cup", 50, name="secret", files=EXPLAINED, **frozen)
        season.minute = 200 if how == "frozen contest" else 1
    for path in paths:
        assert not re.search("Sum|secret|rare trick|Far Cup", season.text("bob", path)), path
    assert "0 of 0 solved" in season.text("bob", "/lists")
    ends = ("", "/solvers", "/editorial", "/manage", "/attachments/tools/try it.py")
    hidden = [
        f"/p/{task.problem_id}",
        f"/archive/{task.problem_id}",
        *(f"/archive/secret{end}" for end in ends),
    ]
    assert {season.status("bob", path) for path in hidden} == {404}


def test_hints_are_locked_in_a_contest_and_for_a_virtual_runner_alone(season):
    task = season.contest("cup", files=EXPLAINED)
    inside, outside = "/contests/cup/problems/sum", "/archive/sum"

    def hints(who, path):
        text = season.text(who, path) + season.text(who, f"{path}/editorial")
        return set(re.findall("THE_GIST|THE_TRICK|rare trick", text))

    season.send("bob", task)
    assert not hints("ada", inside) and len(hints("olga", inside)) == 3
    assert "opens when the contest is over" in season.text("ada", f"{inside}/editorial")
    assert season.status("ada", f"{inside}/attachments/tools/try it.py") == 200
    assert "bob" not in season.text(None, "/status")
    season.minute = 100
    assert "bob" in season.text(None, "/status")
    start_virtual(task.contest, season.users["ada"])
    assert not hints("ada", inside) and not hints("ada", outside) and len(hints("bob", outside)) == 3
    assert "while you are taking part in Cup" in season.text("ada", f"{outside}/editorial")
    assert (listed(season, "ada"), listed(season, "ada", tag="dp")) == ("sum", "")
    assert 'class="tags"' not in season.text("ada", "/archive")
    season.minute = 200
    assert len(hints("ada", outside)) == 3


def test_the_estimate_is_the_rating_that_explains_the_solvers():
    assert estimate({1500: ENOUGH_PEOPLE - 1}, 10) is None
    assert estimate({1500: 70}, 35) == 5 and estimate({1300: 35, 2100: 35}, 35) == pytest.approx(6, abs=0.01)
    assert estimate({1500: 70}, 10) == pytest.approx(7, abs=0.01)  # 400 points make the odds 1 to 6
    assert (estimate({900: 70}, 70), estimate({2400: 70}, 0)) == (1, 10)


def test_the_setters_difficulty_stands_until_enough_rated_people_have_tried(season):
    task = season.publish(files=EXPLAINED)
    people = User.objects.bulk_create(User(username=f"u{n}", rating=1100) for n in range(ENOUGH_PEOPLE - 1))
    Attempt.objects.bulk_create(
        Attempt(user=each, problem=task.problem, solved=season.at(0) if n % 2 else None)
        for n, each in enumerate(people)
    )
    Problem.objects.update(tried_count=len(people))
    User.objects.filter(username="bob").update(rating=1100)
    for who, level in (("ada", 7), ("bob", 3)):  # ada has no rating
        season.send(who, task)
        update_estimates()
        assert Problem.objects.get().level == level
    assert "Estimated from who solved it" in season.text(None, "/archive/sum")


def test_a_list_keeps_its_order_its_hidden_entries_and_each_readers_progress(season):
    a, _b, c = (season.publish(name) for name in "abc")
    ada = season.client("ada")
    edit = ada.post("/lists", {"title": "Warm-up"}).url
    address = edit.removesuffix("/edit")
    refused = ada.post(edit, {"title": "Warm-up", "problems": "c nothing"})
    assert refused.status_code == 400 and "no problem nothing" in refused.text
    ada.post(edit, {"title": "Warm-up", "problems": f"#{c.problem_id},\r\nA c"})
    ada.post("/archive/b/list", {"list": address.split("/")[-1]})
    assert listed(season, "ada", address) == "cab"
    assert season.status("bob", address) == 404 and "Warm-up" not in season.text("bob", "/lists")
    season.publish("a", hidden=True)
    ada.post(edit, {"title": "Warm-up", "problems": "b c", "public": "on"})
    season.publish("a")
    season.send("bob", a)
    assert listed(season, "bob", address) == "bac"
    for path in ("/lists", address):
        assert "1 of 3 solved" in season.text("bob", path) and "0 of 3 solved" in season.text("ada", path)
    assert season.client("bob").post("/archive/b/list", {"list": address.split("/")[-1]}).status_code == 403
    ada.post(edit, {"action": "delete"})
    assert season.status("ada", address) == 404
