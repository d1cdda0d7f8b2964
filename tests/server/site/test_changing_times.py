"""Entries and virtual runs, when their contest is moved, extended or hidden."""

from datetime import timedelta

import pytest

from judge.server import participating
from judge.server.contest_settings import update_contest
from judge.server.final_standings import Unconfirmed
from judge.server.models import Contest, Team
from tests.server.queue.sums import SUM

CUP = "/contests/cup"


def minutes(count):
    return timedelta(minutes=count)


def change(**fields):
    """Changes the cup, and confirms the preview if there is one."""
    try:
        update_contest(Contest.objects.get(slug="cup"), fields, None)
    except Unconfirmed as asked:
        update_contest(Contest.objects.get(slug="cup"), fields, None, asked.preview.token)


def test_extra_time_moves_with_a_start_that_is_set_through_the_api(season):
    task = season.contest("cup", 10)
    participating.set_extra_time(participating.enter(task.contest, season.users["ada"]), minutes(20))
    body = {"id": "cup", "start_time": season.at(500).isoformat()}
    assert season.client("olga").patch(f"/api{CUP}", body, "application/json").status_code == 200
    season.minute = 619
    sent = [season.send(who, task) for who in ("ada", "bob")]
    assert season.board("cup") == {"ada": (1, "1:59:00.000")}
    outcomes = [season.api("olga", f"cup/submissions/{each.pk}/outcome") for each in sent]
    assert [each["late"] for each in outcomes] == [False, True]


def test_an_extension_enters_those_whose_first_submission_it_makes_in_time(season):
    task = season.contest("cup")
    task.contest.managers.add(season.users["cyd"])
    for season.minute, who in [(101, "ada"), (102, "cyd"), (102, "olga"), (110, "bob")]:
        season.send(who, task)
    assert season.board("cup") == {}
    change(duration=minutes(110))
    assert season.board("cup") == {"ada": (1, "1:41:00.000")}


def test_a_window_that_starts_after_a_submission_drops_it_from_the_scoreboard_in_memory(season):
    task = season.contest("cup")
    entry = season.send("ada", task).participation
    season.minute = 10
    change(window=minutes(30))
    assert season.board("cup")["ada"][0] == 1
    participating.start_window(entry)
    assert season.board("cup")["ada"][0] == 0


def test_a_virtual_run_ends_when_its_contest_is_hidden(season):
    season.publish()
    task = season.contest("cup")
    season.minute = 200
    season.post("ada", f"{CUP}/virtual")
    sent = season.send("ada", task)
    change(public=False)
    assert {season.status("ada", path) for path in (CUP, f"/api{CUP}", f"/submissions/{sent.pk}")} == {404}
    assert season.send("ada", season.archive.tasks.get()).judgements.get().verdict == "AC"


def test_a_virtual_run_lets_no_team_mate_into_a_hidden_contest(season):
    task = season.contest("cup", public=False, entry="list", team_size=2)
    participating.enter(task.contest, season.users["ada"])
    team = Team.objects.create(name="Pair")
    team.members.add(season.users["ada"], season.users["bob"])
    season.minute = 200
    season.post("ada", f"{CUP}/virtual", team=team.pk)
    assert [season.status(who, f"{CUP}/problems/sum") for who in ("ada", "bob")] == [200, 404]


@pytest.mark.parametrize("path", [f"{CUP}/problems/sum", f"/api{CUP}/problems/sum"])
def test_a_virtual_run_shows_no_problem_of_a_contest_that_was_put_off(season, path):
    season.contest("cup", files=SUM)
    season.minute = 200
    season.post("ada", f"{CUP}/virtual")
    assert season.status("ada", path) == 200
    change(start=season.at(1000))
    assert season.status("ada", path) == 404
