"""What a contest or homework forbids with its problem, wherever else that problem is."""

from datetime import timedelta

import pytest

from judge.server import participating
from judge.server.access import Viewer
from judge.server.judging import submitting
from judge.server.models import Contest, Course, Hack, Homework
from judge.server.problems.editing import link_problem
from judge.server.refusals import Refusal
from tests.server.queue.sums import HACKABLE, LUCKY


def test_a_virtual_run_is_no_place_to_try_a_running_contests_problem(season):
    past = season.contest("past")
    live = season.contest("live", 200)
    season.minute = 210
    participating.start_virtual(past.contest, season.users["ada"])
    with pytest.raises(Refusal, match="A contest is using"):
        season.send("ada", past)
    season.send("ada", live)
    season.minute = 300
    assert season.send("ada", past).participation.is_virtual


@pytest.mark.parametrize("why", ["time is up", "disqualified"])
def test_somebody_who_is_out_of_a_running_contest_reads_and_hacks_nothing(season, why):
    task = season.contest("cup", window=timedelta(minutes=30))
    ada, bob = (participating.enter(task.contest, season.users[name]) for name in ("ada", "bob"))
    participating.start_window(ada), participating.start_window(bob)
    season.send("ada", task)
    target = f"/submissions/{season.send('bob', task).pk}"

    def statuses():
        return {season.status("ada", f"{target}/{end}") for end in ("source", "hack")}

    assert statuses() == {200}
    if why == "disqualified":
        participating.set_ranked(ada, False)
    else:
        season.minute = 30
    assert statuses() == {403}
    season.minute = 100
    assert statuses() == {200}


def test_the_editorial_waits_for_the_last_entrants_extra_time(season):
    task = season.contest("cup", files=HACKABLE | {"editorial.en.md": "THE_TRICK"})
    entry = participating.enter(task.contest, season.users["ada"])
    participating.set_extra_time(entry, timedelta(minutes=20))
    for season.minute, shown in [(119, "opens when the contest is over"), (120, "THE_TRICK")]:
        for who in ("ada", None):
            assert shown in season.text(who, "/contests/cup/problems/sum/editorial")


def test_a_hack_tells_nothing_of_a_managers_tests(season):
    task = season.contest("cup")
    task.contest.managers.add(season.users["cyd"])
    tested, solved = season.send("cyd", task), season.send("ada", task)
    season.send("bob", task)
    for who, target in [("cyd", tested), ("cyd", solved), ("ada", solved)]:
        submitting.hack(Viewer(Contest.objects.get(slug="cup"), season.users[who]), target, b"5 5\n")
    assert [season.status("bob", f"/hacks/{each.pk}") for each in Hack.objects.order_by("pk")] == [
        404,
        404,
        200,
    ]


def test_a_package_that_the_site_has_comes_without_the_hacks_of_a_hidden_contest(season):
    task = season.contest("club", public=False)
    participating.enter(task.contest, season.users["ada"])
    submitting.hack(Viewer(task.contest, season.users["olga"]), season.send("ada", task, LUCKY), b"5 5\n")
    season.judge(), task.refresh_from_db()
    assert [each.version.test_count for each in (task, season.contest("cup", 200))] == [2, 1]


def test_homework_closes_the_hints_to_its_problem_for_each_student_until_their_time_is_up(season):
    task = season.publish(files=HACKABLE | {"editorial.en.md": "THE_TRICK"})
    source = f"/submissions/{season.send('cyd', task).pk}/source"
    season.send("ada", task), season.send("bob", task)
    course, holder = Course.objects.create(), Contest.objects.create(slug="work", public=False)
    times = {"opens": season.at(10), "due": season.at(100), "grace": timedelta(minutes=5)}
    homework = Homework.objects.create(course=course, contest=holder, **times)
    homework.placed.create(task=link_problem(holder, task.problem))
    ada, _bob = (course.enrolments.create(user=season.users[name]) for name in ("ada", "bob"))
    course.enrolments.create(user=season.users["cyd"], role="teacher")
    homework.terms.create(enrolment=ada, due=season.at(200))

    def has_hints(who):
        [answer] = {
            "THE_TRICK" in season.text(who, "/archive/sum/editorial"),
            season.client(who).post("/archive/sum/discussion", {"text": "Easy."}).status_code == 302,
            season.status(who, source) == 200,
        }
        return answer

    for season.minute, locked in [
        (9, []),
        (10, ["ada", "bob"]),
        (105, ["ada", "bob"]),
        (106, ["ada"]),
        (206, []),
    ]:
        assert [who for who in ("ada", "bob", "cyd") if not has_hints(who)] == locked, season.minute
    season.minute = 10
    assert "your homework" in season.client("ada").post("/archive/sum/discussion", {"text": "Easy."}).text
