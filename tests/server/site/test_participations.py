"""Entries, teams and clocks, and what they put on a scoreboard."""

from datetime import timedelta

import pytest

from judge.server import participating
from judge.server.accounts import update_account
from judge.server.models import Team
from judge.server.refusals import Refusal
from tests.server.queue.sums import WRONG


def solved_in(minutes):
    return 1, f"{minutes // 60}:{minutes % 60:02}:00.000"


def test_a_first_submission_enters_its_author_and_a_finished_board_stays(season):
    spring, autumn = season.contest("spring"), season.contest("autumn", 200, name="tree")
    season.minute = 10
    season.send("ada", spring), season.send("bob", spring, input=b"1 2\n")
    season.minute = 210
    season.send("ada", autumn), season.send("cyd", spring)
    update_account(season.users["ada"], display_name="Countess")
    assert [season.api(None, f"{id}/teams")[0]["name"] for id in ("spring", "autumn")] == ["ada", "Countess"]
    update_account(season.users["ada"], is_active=False)
    assert (season.board("spring"), season.board("autumn")) == ({"ada": solved_in(10)}, {})


def test_enabling_an_account_again_does_not_undo_a_disqualification(season):
    task = season.contest("cup")
    ada, bob, _cyd = (season.send(who, task).participation for who in ("ada", "bob", "cyd"))
    participating.set_ranked(ada, False)
    participating.set_ranked(bob, False), participating.set_ranked(bob, True)
    for is_active, ranked in ((False, set()), (True, {"bob", "cyd"})):
        for who in ("ada", "bob", "cyd"):
            update_account(season.users[who], is_active=is_active)
        assert season.board("cup").keys() == ranked


@pytest.mark.parametrize("entry", ["code", "list"])
def test_other_entries_need_a_participation(season, entry):
    task = season.contest("cup", entry=entry)
    assert season.status("ada", "/contests/cup/problems/sum") == 404
    with pytest.raises(Refusal, match="taking part"):
        season.send("ada", task)
    participating.enter(task.contest, season.users["ada"])
    season.send("ada", task)
    assert season.board("cup") == {"ada": solved_in(0)}


def test_a_team_shares_one_row_and_its_frozen_verdicts(season):
    task = season.contest("cup", team_size=2, freeze_duration=timedelta(minutes=90))
    team = Team.objects.create(name="Pair")
    team.members.add(season.users["ada"], season.users["bob"])
    handle = participating.enter(task.contest, team).handle
    with pytest.raises(Refusal, match="bob has entered"):
        participating.enter(task.contest, season.users["bob"])
    season.minute = 20
    season.send("ada", task, WRONG)
    path = f"/submissions/{season.send('bob', task).pk}"
    assert "Accepted" in season.text("ada", path) and season.status("ada", f"{path}/source") == 200
    assert "Accepted" not in season.text("cyd", path) and season.status("cyd", f"{path}/source") == 403
    assert season.board("cup", "olga") == {handle: solved_in(40)}
    assert {each["team_id"] for each in season.api(None, "cup/submissions")} == {handle}


def test_each_window_has_its_own_clock(season):
    task = season.contest("cup", window=timedelta(minutes=30))
    ada, bob = (participating.enter(task.contest, season.users[name]) for name in ("ada", "bob"))
    participating.start_window(ada)
    season.minute = 40
    assert season.status("bob", "/contests/cup/problems/sum") == 404
    participating.start_window(bob)
    season.minute = 45
    season.send("ada", task), season.send("bob", task)
    news = season.client("bob").get("/contests/cup/news").json()
    assert (news["phase"], news["end_ms"]) == ("running", season.at(70).timestamp() * 1000)
    assert season.board("cup") == {"bob": solved_in(5), "ada": (0, "0:00:00.000")}
    assert [each["team_id"] for each in season.api("olga", "cup/submissions")] == ["bob"]
    participating.set_clock(ada, ada.own_start, season.at(50))
    assert season.board("cup") == {"bob": solved_in(5), "ada": solved_in(45)}


def test_a_virtual_run_stays_off_the_scoreboard(season):
    task = season.contest("cup")
    season.send("ada", task, WRONG)
    with pytest.raises(Refusal):
        participating.start_virtual(task.contest, season.users["ada"])
    season.minute = 200
    before = season.api(None, "cup/scoreboard")["rows"], season.api(None, "cup/submissions")
    run = participating.start_virtual(task.contest, season.users["ada"])
    assert season.send("ada", task).participation == run
    assert (season.api(None, "cup/scoreboard")["rows"], season.api(None, "cup/submissions")) == before
