"""Ratings follow the final standings of rated contests, in the order in which those ended."""

from datetime import timedelta

import pytest

from judge.server import participating
from judge.server.judging import submitting
from judge.server.models import Contest, RatingChange, User
from judge.server.ratings import update_ratings
from tests.server.live import wait_for
from tests.server.queue.sums import RIGHT, WRONG


def play(season, task, *order):
    """They solve it one minute apart, from the start."""
    start = round((task.contest.start - season.at(0)).total_seconds() / 60)
    for season.minute, who in enumerate(order, start):
        season.send(who, task)


def ratings_at(season, minute):
    season.minute = minute
    update_ratings()
    return dict(User.objects.exclude(rating=None).values_list("username", "rating"))


def history(season, who):
    return list(season.users[who].rating_changes.values_list("contest__slug", "place", "before", "after"))


def test_only_those_who_competed_are_rated_and_only_after_the_thaw(season):
    task = season.contest("cup", rated=True, freeze_duration=timedelta(minutes=99), thawed=season.at(150))
    play(season, season.contest("friendly"), "bob", "ada")
    participating.enter(task.contest, season.users["cyd"])
    season.send("ada", task), season.send("bob", task, WRONG)
    assert ratings_at(season, 149) == {}
    rated = ratings_at(season, 150)
    assert rated.keys() == {"ada", "bob"} and rated["ada"] - 1500 == 1500 - rated["bob"] > 0
    assert str(rated["ada"]) in season.text(None, "/contests/cup/rating-changes")

    rows = list(RatingChange.objects.values())
    participating.start_virtual(task.contest, season.users["cyd"])
    season.send("cyd", task), season.send("bob", task)
    assert ratings_at(season, 400) == rated and list(RatingChange.objects.values()) == rows
    Contest.objects.update(rated=False)
    assert ratings_at(season, 400) == {} and not RatingChange.objects.exists()


def test_contests_count_in_order_of_their_ends_and_a_disqualification_replays_only_those_over(season):
    long, short = season.contest("long", 0, 300, rated=True), season.contest("short", 0, 100, rated=True)
    running = season.contest("running", 0, 9000, rated=True)
    for task in (long, short, running):
        play(season, task, "ada", "bob", "cyd")
    first = ratings_at(season, 100)["bob"]
    final = ratings_at(season, 300)["bob"]
    assert history(season, "bob") == [("short", 2, None, first), ("long", 2, first, final)]
    participating.set_ranked(short.contest.participations.get(handle="ada"), False)
    assert ratings_at(season, 300)["bob"] > final
    [(*_, first), second] = history(season, "bob")
    assert second[:3] == ("long", 2, first) and [each[0] for each in history(season, "ada")] == ["long"]


def test_ties_share_a_place_and_an_all_tied_contest_rates_nobody(season):
    tied, cup = season.contest("tied", 0, 50, rated=True), season.contest("cup", rated=True)
    for who in ("ada", "bob", "cyd"):
        season.send(who, tied), season.send(who, cup, WRONG if who == "ada" else RIGHT)
    assert ratings_at(season, 50) == {}
    rated = ratings_at(season, 100)
    assert rated["bob"] == rated["cyd"] > rated["ada"]
    assert [history(season, who)[0][:2] for who in ("ada", "bob", "cyd")] == [
        ("cup", 3),
        ("cup", 1),
        ("cup", 1),
    ]


def test_a_setter_is_not_rated_but_a_later_one_keeps_their_rating(season):
    task = season.contest("cup", rated=True)
    task.problem.setters.add(season.users["ada"])
    play(season, task, "ada", "bob", "cyd")
    rated = ratings_at(season, 100)
    assert rated.keys() == {"bob", "cyd"} and history(season, "bob")[0][:2] == ("cup", 1)
    task.problem.setters.add(season.users["bob"])
    season.send("cyd", task)  # which has the contest read again
    assert ratings_at(season, 200) == rated


@pytest.mark.parametrize("change", [{"public": False}, {"thawed": None}])
def test_a_profile_drops_a_contest_that_is_hidden_or_frozen_again(season, change):
    freeze = {"freeze_duration": timedelta(minutes=10), "thawed": season.at(100)}
    play(season, season.contest("cup", rated=True, **freeze), "ada", "bob")
    assert ratings_at(season, 100) and "/contests/cup" in season.text(None, "/users/ada")
    Contest.objects.filter(slug="cup").update(**change)
    assert "/contests/cup" not in season.text(None, "/users/ada")  # before any worker has noticed
    assert ratings_at(season, 100) == {}


def test_ratings_wait_for_every_verdict(season):
    task = season.contest("cup", rated=True)
    season.send("bob", task, WRONG)
    submitting.submit(season.users["ada"], task, {"a.py": RIGHT.encode()})
    assert ratings_at(season, 100) == {}
    season.judge()
    assert ratings_at(season, 100)["ada"] > 1500


def test_a_worker_rates_by_itself(season, start_worker):
    play(season, season.contest("cup", -200, rated=True), "ada", "bob")
    start_worker()
    wait_for(lambda: User.objects.filter(username="ada", rating__gt=1500).exists(), "the ratings")
