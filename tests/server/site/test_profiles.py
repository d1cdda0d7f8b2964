"""Profiles and the ranking."""

import re
from datetime import UTC, datetime, timedelta

from django.db import connection
from django.http import HttpRequest
from django.test.utils import CaptureQueriesContext

from judge.server import tallies
from judge.server.accounts import update_account
from judge.server.models import Contest, Problem, RatingChange, Site, Submission, User
from judge.server.participating import enter, set_ranked
from judge.server.web import ranking
from judge.server.web.pages import Visit
from judge.server.web.paging import Paging
from judge.server.web.views import people
from tests.server.queue.sums import HACKABLE

OTHER = {**HACKABLE, "statement.md": "Another."}


def ranks(season, query="", who=None):
    page = season.text(who, f"/ranking{query}")
    return [(int(rank), name) for rank, name in re.findall(r'narrow">(\d+)</td>\s*.*?/users/(\w+)', page)]


def main(season, who, path):
    return season.text(who, path).partition("<main")[2]


def days(season, name):
    return dict(re.findall(r"<title>([\d-]{10}): (\d+)", season.text(None, f"/users/{name}")))


def test_a_disqualified_entrants_solves_count_nowhere(season):
    def counts():
        tallies.catch_up_archive()
        listed = "/archive/sum" in main(season, None, "/users/ada")
        solvers = re.findall(r"/users/(\w+)", main(season, None, "/archive/sum/solvers"))
        return (
            listed,
            User.objects.get(username="ada").solved_count,
            Problem.objects.get().solved_count,
            solvers,
        )

    task = season.contest("cup")
    entry = season.send("ada", task).participation
    season.minute = 1
    season.send("bob", task)
    update_account(season.users["ada"], is_active=False)
    tallies.rebuild()
    update_account(season.users["ada"], is_active=True)
    season.minute = 100
    assert counts() == (True, 1, 2, ["ada", "bob"])
    set_ranked(entry, False)
    season.send("ada", task)
    assert counts() == (False, 0, 1, ["bob"])
    assert set(re.findall(r"<title>[\d-]{10}: (\d+)", season.text("ada", "/users/ada"))) <= {"0"}
    set_ranked(entry, True)
    assert counts() == (True, 1, 2, ["ada", "bob"])
    set_ranked(entry, False)
    season.send("ada", season.archive.tasks.get())
    assert counts() == (True, 1, 2, ["bob", "ada"])


def test_nothing_moves_on_a_solve_until_its_problem_is_public(season):
    frozen = season.contest("cup", freeze_duration=timedelta(minutes=50))
    private = season.contest("club", name="other", public=False, files=OTHER)
    draft = season.publish("draft", {**OTHER, "statement.md": "A draft."}, hidden=True)
    enter(private.contest, season.users["bob"])

    def pages():
        paths = ("/ranking", "/users/bob", "/users/olga")
        return [
            re.sub(r"<svg.*</svg>|\d{4}-\d\d-\d\d", "", main(season, None, each), flags=re.S)
            for each in paths
        ]

    before = pages()
    season.minute = 60
    season.send("bob", frozen)
    season.send("bob", private)
    season.send("olga", draft)
    for season.minute in (60, 101):
        assert pages() == before
        assert days(season, "bob") == {}
    Contest.objects.filter(slug="cup").update(thawed=season.at(101))
    assert ranks(season) == [(1, "bob"), (2, "ada"), (2, "cyd")]
    assert re.findall(r'<li><a href="([^"]+)', main(season, None, "/users/BOB")) == ["/archive/sum"]
    assert list(days(season, "bob").values()) == ["1"]


def test_days_are_cut_in_the_zone_that_the_profile_states(season):
    season.send("ada", season.publish())
    day = season.at(0).date() - timedelta(days=9)
    Submission.objects.update(received=datetime(day.year, day.month, day.day, 3, tzinfo=UTC))
    assert days(season, "ada") == {str(day): "1"}
    User.objects.update(time_zone="America/Los_Angeles")
    assert days(season, "ada") == {str(day - timedelta(days=1)): "1"}
    assert "America/Los_Angeles" in season.text(None, "/users/ada")


def test_a_disabled_account_leaves_the_ranking_but_not_past_standings(season):
    season.send("ada", season.contest("cup"))
    season.minute = 101
    board = season.board("cup")
    update_account(season.users["ada"], is_active=False, display_name="Gone")
    assert season.board("cup") == board and board["ada"][0] == 1
    assert Submission.objects.count() == 1
    assert ranks(season) == [(1, "bob"), (1, "cyd")]
    assert [season.status(who, "/users/ada") for who in (None, "bob", "olga")] == [404, 404, 200]


def test_ties_share_a_rank_across_pages(season, monkeypatch):
    monkeypatch.setattr(people, "PAGE_SIZE", 2)
    for name, rating in {"v": 1900, "w": 1600, "x": 1600, "y": 1400, "z": 1300}.items():
        season.users[name] = User.objects.create(username=name, rating=rating)
    pages = [ranks(season, f"?by=rating&page={number}") for number in (1, 2, 3, 999_999_999_999_999)]
    assert pages == [[(1, "v"), (2, "w")], [(2, "x"), (4, "y")], [(5, "z")], []]
    assert ranks(season, "?by=rating", "z")[-1] == (5, "z")
    assert "/ranking?by=rating&amp;page=2" in season.text(None, "/ranking?by=rating")


def test_the_ranking_reads_an_index_and_sorts_nothing(season):
    for order in ranking.Order:
        with CaptureQueriesContext(connection) as queries:
            ranking.ranking_page(order, Paging(Visit(HttpRequest()), 100))
        plan = str(connection.cursor().execute(f"EXPLAIN QUERY PLAN {queries[0]['sql']}").fetchall())
        assert "COVERING INDEX ranking_by" in plan and "B-TREE" not in plan


def test_the_rating_graph_follows_the_order_in_which_contests_ended(season):
    for slug, minute, rating in (("late", 90, 1700), ("early", 10, 1450)):
        times = {"start": season.at(-100), "duration": timedelta(minutes=minute)}
        contest = Contest.objects.create(slug=slug, name=slug, **times)
        result = {"place": 1, "after": rating, "performance": rating}
        RatingChange.objects.create(contest=contest, user=season.users["ada"], ended=contest.end, **result)
    points = re.findall(r'cx="([\d.]+)%" cy="([\d.]+)%" r="4"><title>(\w+)', season.text(None, "/users/ada"))
    assert points == [("3.0", "87.5", "early"), ("97.0", "25.0", "late")]


def test_a_private_site_shows_nobody_to_the_public(season):
    Site.change(private=True)
    for path in ("/ranking", "/users/ada", "/users/nobody", "/inbox"):
        assert season.client().get(path).url.startswith("/login")
    assert season.status("bob", "/users/ada") == 200
