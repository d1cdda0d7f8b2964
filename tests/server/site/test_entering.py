"""Making a contest, entering it alone or as a team, own windows and virtual runs, all through the pages."""

import re
from datetime import timedelta

import pytest

from judge.server import participating, throttle
from judge.server.models import Change, Contest, Team, changing
from tests.server.queue.sums import WRONG
from tests.server.site.browsing import form_with

SPEND = throttle.Limit.spend  # the season turns rate limits off
CUP = "/contests/cup"


def minutes(count):
    return timedelta(minutes=count)


def rows(html):
    """The scoreboard's rows as (name, solved), with * after the viewer's own name."""
    found = re.findall(
        r'<tr data-search="[^"]*"( class="own")?.*?<bdi>(.*?)</bdi>.*?"total">(\d+)', html, re.S
    )
    return [(name + "*" * bool(own), int(solved)) for own, name, solved in found]


def test_a_contest_from_the_form_uses_a_problem_of_the_archive(season):
    problem = season.publish().problem
    form = form_with("slug", season.text("olga", "/organise/new-contest"))
    form |= {"name": "Cup", "start": f"{season.at(60):%Y-%m-%dT%H:%M}", "duration": "2:00", "managers": "ADA"}
    for slug, slip in [
        ("practice", {}),
        ("cup", {"entry": "code"}),
        ("cup", {"window": "3:00"}),
        ("cup", {"managers": "ada nobody"}),
        ("cup", {"rated": "True", "team_size": 3}),
    ]:
        season.post("olga", "/organise/new-contest", 400, **form | slip | {"slug": slug})
    season.post("olga", "/organise/new-contest", **form | {"slug": "cup", "rated": "True"})
    draft = season.publish("draft", {"1.in": "1\n", "1.ans": "1\n"}, hidden=True)
    season.post("ada", f"{CUP}/organise/problems", 400, existing=draft.name)
    season.post("ada", f"{CUP}/organise/problems", existing=problem.number)
    contest = Contest.objects.get(slug="cup")
    assert (contest.rated, contest.public, contest.tasks.get().problem) == (True, True, problem)

    form = form_with("entry", season.text("ada", f"{CUP}/organise/contest"))
    season.post("ada", f"{CUP}/organise/contest", 400, **form | {"managers": "bob"})
    season.post(
        "ada", f"{CUP}/organise/contest", **form | {"rated": "False", "public": "False", "name": "New"}
    )
    contest.refresh_from_db()
    assert (contest.name, contest.rated, contest.public) == ("New", True, True)


def test_the_list_has_running_coming_and_past_contests(season):
    for slug, start in [("past", -200), ("later", 90), ("now", -5), ("soon", 30)]:
        season.contest(slug, start)
    season.contest("secret", public=False)
    Contest.objects.create(slug="endless", name="Endless")
    listed = re.findall(r'<h2>(.*?)</h2>|<a href="/contests/(\w+)"><bdi>', season.text("ada", "/contests"))
    expected = ["Under way", "now", "endless", "Coming", "soon", "later", "Ended", "past"]
    assert [title or slug for title, slug in listed] == expected


def test_a_code_lets_people_in_and_cannot_be_guessed_quickly(season, monkeypatch):
    monkeypatch.setattr(throttle.Limit, "spend", SPEND)
    season.contest("cup", entry="code", entry_code="Open Sesame")
    for path in ("/contests", CUP, f"{CUP}/enter", "/api/contests/cup"):
        assert "Sesame" not in season.text("ada", path)
    for guess in range(10):
        season.post("bob", f"{CUP}/enter", 403, code=guess)
    season.post("bob", f"{CUP}/enter", 429, code="Open Sesame")
    season.post("ada", f"{CUP}/enter", code=" open sesame")
    assert [season.status(who, f"{CUP}/problems/sum") for who in ("ada", "bob")] == [200, 404]


def test_only_a_manager_enters_people_from_a_list(season):
    season.contest("cup", 10, entry="list", team_size=2)
    season.post("ada", f"{CUP}/enter", 403)
    season.post("olga", f"{CUP}/organise/entrants", 400, users="ada, nobody")
    for _ in range(2):
        season.post("olga", f"{CUP}/organise/entrants", users="Ada")
        season.post("olga", f"{CUP}/organise/entrants", users="bob\ncyd", team_name="Pair")
    assert rows(season.text(None, f"{CUP}/scoreboard")) == [("ada", 0), ("Pair", 0)]
    season.post("ada", f"{CUP}/leave", 409)
    assert not Team.objects.exists()


def test_a_team_has_only_those_who_accepted(season):
    contest = season.contest("cup", 10, team_size=2).contest
    team = season.post("ada", "/teams", name="Pair").url
    season.post("ada", team, users="bob cyd")
    assert "You are invited to Pair" in season.text("bob", "/teams") and season.status("bob", team) == 404
    assert season.users["bob"].notices.get().values == {"name": "ada", "team": "Pair"}
    season.post("bob", f"{CUP}/enter", 400, team=Team.objects.get().pk)
    season.post("bob", f"{team}/accept"), season.post("cyd", f"{team}/leave")
    season.post("cyd", f"{team}/accept", 404)

    season.post("ada", f"{CUP}/enter")
    assert rows(season.text(None, f"{CUP}/scoreboard")) == [("ada", 0)]
    season.post("bob", f"{CUP}/enter", 409, team=Team.objects.get().pk)
    season.post("ada", f"{CUP}/leave")
    season.post("bob", f"{CUP}/enter", team=Team.objects.get().pk)
    season.minute = 10
    season.post("ada", f"{CUP}/leave", 409)
    season.post("ada", f"{team}/leave"), season.post("bob", f"{team}/leave")
    assert not Team.objects.exists() and contest.participations.get().members.count() == 2
    assert rows(season.text("ada", f"{CUP}/scoreboard")) == [("Pair*", 0)]


def test_extra_time_follows_a_window_and_a_new_end(season):
    task = season.contest("cup", 10, window=minutes(30))

    def clock():
        news = season.client("ada").get(f"{CUP}/news").json()
        return [round((news[key] / 1000 - season.at(0).timestamp()) / 60) for key in ("start_ms", "end_ms")]

    season.post("ada", f"{CUP}/enter")
    season.post("ada", f"{CUP}/start", 409)
    entry = f"{CUP}/organise/entrants/{task.contest.participations.get().pk}"
    season.post("olga", entry, extra_min=15)
    season.minute = 90
    assert "Start my clock" in season.text("ada", CUP)
    season.post("ada", f"{CUP}/start")
    assert clock() == [90, 125]
    form = form_with("entry", season.text("olga", f"{CUP}/organise/contest"))
    season.post("olga", f"{CUP}/organise/contest", **form | {"duration": "5:00"})
    assert clock() == [90, 135]

    season.minute = 134
    season.send("ada", task)
    for kind, key in [
        ("submissions", "contest_time"),
        ("judgements", "end_contest_time"),
        ("runs", "contest_time"),
    ]:
        assert [each[key] for each in season.api("olga", f"cup/{kind}")] == ["0:44:00.000"]
    season.post("olga", entry, 409, extra_min=15, remove=1)
    season.post("olga", entry, extra_min=15, disqualified="on")
    assert season.board("cup") == {}


def test_extra_time_delays_a_planned_thaw(season):
    task = season.contest("cup", freeze_duration=minutes(50), thawed=season.at(100))
    participating.set_extra_time(participating.enter(task.contest, season.users["ada"]), minutes(20))
    season.minute = 60
    season.send("bob", task)
    for season.minute, solved in [(110, 0), (120, 1)]:
        assert season.board("cup")["bob"][0] == solved


def test_a_virtual_run_replays_the_scoreboard_with_its_freeze(season):
    task = season.contest("cup", freeze_duration=minutes(30), thawed=season.at(100))
    for season.minute, who in [(20, "ada"), (80, "bob")]:
        season.send(who, task)
    season.post("cyd", f"{CUP}/virtual", 409)
    season.minute = 1000
    season.post("cyd", f"{CUP}/virtual")

    def board(minute, query=""):
        season.minute = 1000 + minute
        return season.text("cyd", f"{CUP}/scoreboard{query}")

    assert rows(board(19)) == [("ada", 0), ("bob", 0), ("cyd*", 0)]
    assert "Accepted" not in season.text("cyd", f"{CUP}/submissions").partition("<tbody>")[2]
    season.send("cyd", task, WRONG)
    assert rows(board(20)) == [("ada", 1), ("bob", 0), ("cyd*", 0)]
    season.send("cyd", task)
    assert rows(board(20)) == [("ada", 1), ("cyd*", 1), ("bob", 0)]
    assert "is frozen" not in board(69) and "is frozen" in board(70)
    assert 'td class="pending"' not in board(79) and 'td class="pending"' in board(99)
    assert rows(board(99))[2] == ("bob", 0)
    assert rows(board(100)) == rows(season.text(None, f"{CUP}/scoreboard")) == [("ada", 1), ("bob", 1)]
    [run] = re.findall(r"\?run=\d+", season.text("cyd", CUP))
    assert rows(board(100, run)) == [("ada", 1), ("cyd*", 1), ("bob", 1)]
    assert season.status("ada", f"{CUP}/scoreboard{run}") == 404


def test_a_second_virtual_run_starts_from_nothing_and_can_be_left(season):
    task = season.contest("cup")
    season.send("ada", task)
    season.minute = 200
    season.post("ada", f"{CUP}/virtual")
    season.send("ada", task)
    season.minute = 210
    assert rows(season.text("ada", season.post("ada", f"{CUP}/leave").url)) == [("ada", 1), ("ada*", 1)]
    season.post("ada", f"{CUP}/virtual")
    assert rows(season.text("ada", f"{CUP}/scoreboard")) == [("ada", 1), ("ada*", 0)]
    Contest.objects.update(public=False)
    season.post("ada", f"{CUP}/leave")
    assert "End the run" not in season.text("ada", CUP)


@pytest.mark.parametrize(
    ("minute", "statuses"),
    [(-5, (302, 409, 302)), (50, (302, 302, 409)), (110, (409, 409, 409)), (130, (409, 409, 409))],
)
def test_entering_in_each_phase(season, minute, statuses):
    season.contest("cup", window=minutes(30), freeze_duration=minutes(10), thawed=season.at(120))
    season.minute = minute
    for route, status in zip(("enter", "start", "leave"), statuses, strict=True):
        season.post("ada", f"{CUP}/{route}", status)
    season.post("bob", f"{CUP}/virtual", 302 if minute > 120 else 409)
    season.post("olga", f"{CUP}/virtual", 400)


def test_a_replay_tells_nothing_once_the_contest_is_frozen_again(season):
    task = season.contest("cup")
    season.minute = 50
    season.send("ada", task)
    season.minute = 200
    season.post("bob", f"{CUP}/virtual")
    season.minute = 260
    assert rows(season.text("bob", f"{CUP}/scoreboard"))[0] == ("ada", 1)
    with changing(task.contest_id) as changes:
        Contest.objects.filter(slug="cup").update(freeze_duration=minutes(60))
        changes.add(Change.CONTEST, task.contest_id)
    assert rows(season.text("bob", f"{CUP}/scoreboard")) == [("ada", 0)]
