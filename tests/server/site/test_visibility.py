"""Who sees a problem, a contest or a count, as contests start, end and thaw."""

from datetime import timedelta

import pytest

from judge.server import participating, tallies
from judge.server.access import Viewer, rules
from judge.server.models import Attempt, Contest, Problem, Site, User
from judge.server.refusals import Refusal
from judge.server.web.urls import CONTEST_PAGES, PROBLEM_PAGES
from tests.server.queue.sums import SUM, WRONG

FREEZE = {"freeze_duration": timedelta(minutes=50)}


def in_archive(season, who="ada"):
    """Whether `sum` is there. Every page, the search and the API must agree."""
    ends = [end for end, *_ in PROBLEM_PAGES if "pdf" not in end and "<" not in end]
    seen = {season.status(who, f"/archive/sum{end}") == 200 for end in ends}
    seen |= {"/archive/sum" in season.text(who, path) for path in ("/archive", "/archive?q=SU")}
    seen.add([each["id"] for each in season.api(who, "practice/problems")] == ["sum"])
    [answer] = seen
    return answer


def solved_counts():
    tallies.catch_up_archive()
    return dict(User.objects.filter(solved_count__gt=0).values_list("username", "solved_count"))


def test_a_problem_is_public_once_every_contest_is_over(season):
    first, second = season.contest("first", 10, **FREEZE), season.contest("second", 100)
    assert first.problem == second.problem
    entry = participating.enter(second.contest, season.users["bob"])
    participating.set_clock(entry, None, season.at(230))
    Contest.objects.filter(slug="first").update(thawed=season.at(240))
    for season.minute, expected in ((0, False), (150, False), (210, False), (235, False), (240, True)):
        assert in_archive(season) == expected, season.minute
        assert in_archive(season, "olga")
        over = {each for each in Contest.objects.all() if each.is_over()}
        assert set(Contest.objects.filter(rules.is_over(season.at(season.minute)))) == over


def test_a_coming_contest_takes_its_problem_out_of_the_archive_and_the_counts(season):
    solution = season.send("ada", season.publish())
    assert in_archive(season) and solved_counts() == {"ada": 1}
    task = season.contest("cup", 10, **FREEZE)
    season.minute = 70
    season.send("bob", task), season.send("cyd", task, WRONG)
    assert not in_archive(season) and solved_counts() == {}
    assert season.status("bob", f"/submissions/{solution.pk}") == 404
    assert season.api(None, "practice/submissions") == []
    Contest.objects.filter(slug="cup").update(thawed=season.at(120))
    season.minute = 120
    assert in_archive(season) and solved_counts() == {"ada": 1, "bob": 1}
    assert '2<span class="muted"> / 3' in season.text(None, "/archive")

    def figures():
        problems = Problem.objects.values_list("tried_count", "solved_count", "counted")
        return set(Attempt.objects.values_list("user", "solved")), list(problems), solved_counts()

    kept = figures()
    tallies.rebuild()
    assert figures() == kept


def test_a_draft_is_seen_by_its_setters(season):
    task = season.publish(hidden=True)
    task.problem.setters.add(season.users["bob"])
    assert [in_archive(season, who) for who in ("ada", "bob", "olga")] == [False, True, True]
    with pytest.raises(Refusal):
        season.send("ada", task)
    season.send("bob", task)
    assert solved_counts() == {}
    season.client("olga").post("/organise/problems/sum", {"label": "1", "ordinal": 1, "visible": "on"})
    assert in_archive(season) and solved_counts() == {"bob": 1}


def test_a_contest_that_is_not_public_looks_like_a_missing_one(season):
    task = season.contest("secret", public=False, entry="list", featured=True)
    participating.enter(task.contest, season.users["ada"])
    solution = season.send("ada", task)
    ends = [
        end.replace("<name:name>", "sum") for end, *_ in CONTEST_PAGES if "<" not in end or ":name>" in end
    ]
    for season.minute in (0, 200):
        for who in (None, "bob"):
            for start in ("/contests/", "/api/contests/"):
                for end in ends:
                    hidden, missing = (season.status(who, f"{start}{id}{end}") for id in ("secret", "other"))
                    assert hidden == missing, end
            assert season.status(who, f"/submissions/{solution.pk}") == 404
            assert "Secret" not in season.text(who, "/contests") + season.text(who, "/")
            assert [each["id"] for each in season.api(who, "")] == ["practice"]
    assert "Secret" in season.text("ada", "/") and not in_archive(season)
    season.publish()
    assert in_archive(season) and solved_counts() == {}


def test_a_manager_runs_one_contest_and_nothing_else(season):
    own, other = season.contest("own", 10), season.contest("other", 10, name="tree", files=SUM)
    own.contest.managers.add(season.users["bob"])
    paths = ["own/organise", "own/problems/sum", "other/organise", "other/problems/tree", "practice/organise"]
    assert [season.status("bob", f"/contests/{path}") for path in paths] == [200, 200, 403, 404, 403]
    assert {season.status("bob", path) for path in ("/organise/users", "/organise/site", "/metrics")} == {403}
    season.minute = 20
    tried = season.send("bob", own)
    season.send("bob", other)
    assert season.status("ada", f"/submissions/{tried.pk}") == 404
    assert (list(season.board("own")), list(season.board("other"))) == ([], ["bob"])


def test_a_private_site_shows_only_its_login(season):
    solution = season.send("ada", season.publish())
    season.client("olga").post("/organise/site", {"name": "Club", "private": "on"})
    assert (Site.current().private, season.status(None, "/register")) == (True, 403)
    for path in ("/", "/archive/sum", "/archive/no", "/contests", "/news", f"/submissions/{solution.pk}"):
        assert season.client().get(path)["Location"].startswith("/login"), path
    assert {season.status(None, f"/api/contests{end}") for end in ("", "/practice/event-feed", "/no")} == {
        401
    }
    assert "Club" in season.text(None, "/login") and in_archive(season)


@pytest.mark.parametrize("how", ["virtual run", "another contest"])
def test_contest_rules_follow_the_problem_to_its_other_addresses(season, how):
    past = season.contest("past")
    accepted = season.send("bob", past)
    season.send("ada", past)
    season.minute = 200
    places = [past, season.archive.tasks.get()]

    def freedoms(task):
        viewer = Viewer(Contest.objects.get(pk=task.contest_id), season.users["ada"])
        return {
            viewer.trials_are_checked(task.problem_id),
            viewer.discussion_is_open(task),
            viewer.sees_editorial(task),
            viewer.may_hack_on(task),
        }

    assert [freedoms(each) for each in places] == [{True}] * 2
    if how == "virtual run":
        participating.start_virtual(past.contest, season.users["ada"])
    else:
        season.contest("again", 200)
    assert [freedoms(each) for each in places] == [{False}] * 2
    assert season.status("ada", f"/submissions/{accepted.pk}/source") == (
        404 if how == "virtual run" else 403
    )
    with pytest.raises(Refusal, match="A contest is using"):
        season.send("ada", places[1] if how == "virtual run" else past)
    season.minute = 300
    assert [freedoms(each) for each in places] == [{True}] * 2
