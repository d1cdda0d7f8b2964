"""What leads people from one page to the next."""

import re

from judge.server import participating
from judge.server.models import Site
from tests.server.queue.sums import SUM, WRONG


def links(html):
    return set(re.findall(r'href="([^"]*)"', html))


def test_the_front_page_tells_of_the_contests_that_are_on_or_coming(season):
    season.contest("past", -200)
    season.contest("running")
    season.contest("coming", 500)
    season.contest("secret", public=False)
    shown = {each for each in links(season.text(None, "/")) if re.fullmatch(r"/contests/\w+", each)}
    assert shown == {"/contests/running", "/contests/coming"}


def test_only_an_administrator_is_led_to_the_site_s_settings(season):
    assert "/organise/site" in links(season.text("olga", "/ranking")) - links(season.text("ada", "/ranking"))
    assert {"/organise/users", "/organise/new-contest"} <= links(season.text("olga", "/organise/site"))


def test_a_link_to_a_hidden_contest_offers_a_login_and_tells_nothing(season):
    Site.change(name="Owl Club")
    season.contest("secret", public=False)
    hidden, missing = (season.client().get(f"/contests/{slug}") for slug in ("secret", "absent"))
    assert hidden.status_code == 404 and hidden.text.replace("secret", "absent") == missing.text
    assert "Owl Club" in hidden.text and "/login?next=%2Fcontests%2Fsecret" in links(hidden.text)


def test_the_archive_s_organisers_see_that_a_contest_hides_a_problem(season):
    season.contest("cup")
    assert "Hidden for a contest" in season.text("olga", "/contests/practice/organise/problems")
    season.minute = 200
    assert "Hidden for a contest" not in season.text("olga", "/contests/practice/organise/problems")


def test_a_problem_s_origin_is_told_only_after_the_contest(season):
    season.contest("cup", files=SUM | {"problem.yaml": SUM["problem.yaml"] + "source: BOJ 1000\n"})
    assert "BOJ 1000" not in season.text("ada", "/contests/cup/problems/sum")
    season.minute = 200
    assert "BOJ 1000" in season.text("ada", "/contests/cup/problems/sum")


def test_submissions_name_their_team_and_are_found_by_it(season):
    task = season.contest("cup", team_size=2)
    participating.enter_listed(task.contest, [season.users["ada"], season.users["bob"]], "Night Owls")
    ours, theirs = (f"/submissions/{season.send(who, task, WRONG).pk}" for who in ("bob", "cyd"))
    page = season.text(None, "/contests/cup/submissions?user=night+owls")
    assert "<bdi>Night Owls</bdi>" in page and links(page) & {ours, theirs} == {ours}
    assert links(season.text("ada", "/contests/cup/problems/sum")) >= {ours}
    season.minute = 200
    assert "/status?user=bob" in links(season.text(None, "/users/bob"))
    assert "/status?problem=sum" in links(season.text(None, "/archive/sum"))
    assert {ours, theirs} <= links(season.text(None, "/status?problem=sum"))
