"""What reaches whose inbox."""

import re
from datetime import timedelta

from django.utils import timezone

from judge.server.access import Viewer
from judge.server.judging import submitting
from judge.server.judging.rejudging import apply_rejudge, start_rejudge
from judge.server.models import Announcement, Clarification, Contest, Judgement, Notice, User
from judge.server.notices import notify
from judge.server.participating import enter
from judge.server.teams import create_team
from tests.server.queue.sums import LUCKY, WRONG


def unread(season, who):
    return re.search(r'id="unread"[^>]*>([^<]*)', season.text(who, "/contests"))[1]


def inbox(season, who):
    return season.text(who, "/inbox").partition("<main")[2]


def as_a_team(season, contest):
    team = create_team(season.users["ada"], "Owls")
    team.members.add(season.users["bob"])
    enter(contest, team)


def test_a_hack_s_victim_is_told_and_sees_why(season):
    task = season.contest("cup")
    victim = season.send("ada", task, LUCKY)
    season.send("bob", task)
    hack = submitting.hack(Viewer(task.contest, season.users["olga"]), victim, b"41 42\n")
    season.judge()
    assert [unread(season, each) for each in ("ada", "bob")] == ["2", ""]
    assert season.client("ada").get("/news").json()["unread"] == "2"
    assert re.search("AC.*→.*WA.*A hack added a test.*was hacked", inbox(season, "ada"), re.S)
    assert unread(season, "ada") == ""
    assert f'href="/hacks/{hack.pk}"' in season.text("ada", f"/submissions/{victim.pk}")
    assert "41 42" not in season.text("ada", f"/hacks/{hack.pk}")
    assert season.status("bob", f"/hacks/{hack.pk}") == 404


def test_a_frozen_verdict_s_change_reaches_only_its_team(season):
    task = season.contest("cup", freeze_duration=timedelta(minutes=50), team_size=2)
    as_a_team(season, task.contest)
    season.minute = 60
    changed, _same = season.send("ada", task), season.send("cyd", task, WRONG)
    Judgement.objects.filter(submission=changed).update(verdict="TLE")
    rejudge = start_rejudge(task.contest, task.submissions.all(), author=None, reason="SECRET")
    season.judge()
    assert not Notice.objects.exists()
    apply_rejudge(rejudge)
    assert [unread(season, each) for each in ("ada", "bob", "cyd")] == ["1", "1", ""]
    assert "TLE" in inbox(season, "bob") and "SECRET" not in inbox(season, "bob")
    assert "TLE" not in season.text("cyd", f"/submissions/{changed.pk}")
    assert f'/submissions/{changed.pk}"' in season.text("cyd", "/contests/cup/submissions?user=owls")


def test_messages_reach_those_who_may_read_them_with_no_row_each(season):
    task = season.contest("cup", start=10, team_size=2, public=False)
    cup, cyd = task.contest, season.users["cyd"]
    as_a_team(season, cup)
    season.minute = 5
    now = {"created": timezone.now()}
    Announcement.objects.create(contest=season.archive, text="TO_ALL", **now)
    Announcement.objects.create(contest=cup, text="TO_ENTRANTS", **now)
    Announcement.objects.create(contest=cup, task=task, text="ON_A_PROBLEM", **now)
    answered = {"answered": timezone.now(), "question": "?"}
    Clarification.objects.create(contest=cup, author=season.users["ada"], answer="TO_THE_TEAM", **answered)
    Clarification.objects.create(contest=season.archive, author=cyd, answer="TO_CYD", **answered)

    def told(who):
        return set(re.findall(r"\b(?:TO|ON)_\w+", inbox(season, who)))

    assert [unread(season, each) for each in ("ada", "bob", "cyd")] == ["3", "3", "2"]
    assert told("ada") == told("bob") == {"TO_ALL", "TO_ENTRANTS", "TO_THE_TEAM"}
    season.minute = 11
    assert "ON_A_PROBLEM" in told("bob")
    assert told("cyd") == {"TO_ALL", "TO_CYD"}
    assert not Notice.objects.exists()
    Announcement.objects.filter(text="TO_ALL").update(edited=timezone.now())
    assert unread(season, "cyd") == "1"
    season.users["new"] = User.objects.create(username="new", joined=season.at(12))
    assert told("new") == set()


def test_the_featured_contest_tells_everyone_but_not_of_problems_that_they_cannot_see(season):
    task = season.contest("cup", featured=True)
    season.minute = 5
    Announcement.objects.create(contest=task.contest, task=task, text="Hello", created=timezone.now())
    assert unread(season, "ada") == "1"
    for closed in ({"entry": "code"}, {"window": timedelta(minutes=5)}, {"public": False}):
        Contest.objects.filter(slug="cup").update(**{"entry": "open", "window": None, **closed})
        assert unread(season, "ada") == ""


def test_a_long_inbox_is_paged_and_its_text_stays_text(season):
    notify([season.users["ada"].pk] * 101, "Welcome, {name}.", "/teams", name="<i>{x}")
    assert unread(season, "ada") == "99+"
    assert season.text("ada", "/inbox?page=3").count("Welcome, &lt;i&gt;{x}.") == 1
