"""The event feed tells what the other endpoints do, and ranks as the scoreboard does."""

import asyncio
import random
from collections import defaultdict

import pytest

from judge.model import round_score
from judge.server.api import feed as streaming
from judge.server.api.journal import Journal
from judge.server.api.shapes import relative
from judge.server.models import Judgement, Rejudge
from judge.standings.logs.feed import Feed as FeedReader
from judge.standings.ranking import rank
from tests.server.api.scene import END, FREEZE, GROUPS, Scene, at

LISTS = (
    "judgement-types",
    "languages",
    "problems",
    "organizations",
    "teams",
    "submissions",
    "judgements",
    "awards",
)
REFERENCES = {
    "language_id": "languages",
    "problem_id": "problems",
    "organization_id": "organizations",
    "team_id": "teams",
    "submission_id": "submissions",
    "judgement_type_id": "judgement-types",
}


class Follower:
    """A client that resumes from its last token, and checks each reference as it arrives."""

    def __init__(self, scene, who):
        self.scene, self.who, self.token, self.objects = scene, who, None, defaultdict(dict)

    def catch_up(self):
        for event in self.scene.events(self.who, self.token):
            self.token, data = event["token"], event["data"]
            if data is None:
                self.objects[event["type"]].pop(event["id"], None)
                continue
            for key, kind in REFERENCES.items():
                assert data.get(key) is None or data[key] in self.objects[kind], event
            self.objects[event["type"]][event["id"]] = data
            current = [j["submission_id"] for j in self.objects["judgements"].values() if j["current"]]
            assert len(current) == len(set(current))

    def check(self):
        self.catch_up()
        for kind in LISTS:
            assert self.objects[kind] == {each["id"]: each for each in self.scene.get(kind, self.who)}, kind
        assert self.objects["state"][None] == self.scene.get("state", self.who)
        assert self.objects["contest"][None] == self.scene.get("", self.who)
        assert ranked_from_feed(self.scene, self.who) == ranked_by_server(self.scene, self.who)


def ranked_from_feed(scene, who):
    reader = FeedReader("feed")
    reader.read_events(scene.feed(who).splitlines(keepends=True))
    standings = rank(reader.contest(), reader.submissions())
    return [
        (
            row.rank,
            row.team.id,
            round_score(row.score),
            relative(row.penalty_min * 60_000),
            [(round_score(cell.score), cell.attempts, cell.pending) for cell in row.cells],
        )
        for row in standings.rows
    ]


def ranked_by_server(scene, who):
    return [
        (
            row["rank"],
            row["team_id"],
            row["score"].get("score", row["score"].get("num_solved")),
            row["score"].get("total_time", relative(0)),
            [(c.get("score", c.get("solved")), c["num_judged"], c["num_pending"]) for c in row["problems"]],
        )
        for row in scene.get("scoreboard", who)["rows"]
    ]


@pytest.mark.parametrize("rules", ["icpc", "ioi"])
@pytest.mark.slow
def test_followers_agree_with_the_server_through_a_random_contest(db, rules):
    chance, scene, ids = random.Random(rules), Scene(rules=rules), []
    followers = [Follower(scene, None), Follower(scene, "org")]

    def outcome():
        return chance.choice(["WA"] * 6 + ["AC", "TLE", "CE", "JE"]), chance.sample(
            GROUPS, chance.randrange(3)
        )

    for step, scene.minute in enumerate(range(0, END + 20, 8)):
        team, problem = chance.choice(["ada", "bob", "cyd"]), chance.choice(["sums", "tree"])
        ids.append(scene.submit(team, problem, scene.minute, *(outcome() if step % 5 else ())))
        if step % 3 == 0:
            scene.judge(chance.choice(ids), *outcome())
        if step in (10, 14):
            scene.change_user("bob", is_active=step == 14, display_name="Bob", affiliation="MIT")
        if step in (18, 22):
            scene.change_problem("tree", visible=step == 22)
        for follower in followers:
            follower.check() if step % 8 == 3 else follower.catch_up()
    scene.change(thawed=at(END))
    for follower in followers:
        follower.check()
    assert ranked_by_server(scene, None) == ranked_by_server(scene, "org")


def test_ioi_scores_add_up_across_submissions_without_rounding(db):
    scene = Scene(rules="ioi")
    for minute, passed in enumerate([["small"], ["medium"], ["small"], ["large"]]):
        scene.submit("ada", "sums", minute, "WA", passed)
    scene.submit("bob", "sums", 9, "AC")
    assert [each["score"] for each in scene.get("judgements")] == [100 / 3, 200 / 3, 100 / 3, 100, 100]
    assert [row[:3] for row in ranked_from_feed(scene, None)] == [
        (1, "ada", 100),
        (1, "bob", 100),
        (3, "cyd", 0),
    ]


def test_a_rejudge_moves_the_penalty_and_the_first_solve(scene):
    first, *_ = [scene.submit("ada", "sums", *each) for each in ((10, "TLE"), (20, "TLE"), (30, "AC"))]
    scene.submit("bob", "sums", 25, "AC")
    before = scene.events()[-1]["token"]
    assert scene.get("scoreboard")["rows"][1]["score"] == {
        "num_solved": 1,
        "total_time": "1:10:00.000",
        "time": "0:30:00.000",
    }
    scene.judge(first, "AC")
    assert scene.get("scoreboard")["rows"][0]["score"]["total_time"] == "0:10:00.000"
    news = scene.events(since=before)
    assert [(e["data"]["judgement_type_id"], e["data"]["current"]) for e in news[:2]] == [
        ("TLE", False),
        ("AC", True),
    ]
    assert {e["id"]: e["data"].get("team_ids") for e in news}["first-to-solve-sums"] == ["ada"]


def test_a_hacks_rejudge_counts_while_it_is_still_open(scene):
    ids = [scene.submit(team, "sums", 10, "AC") for team in ("ada", "bob")]
    follower, rejudge = Follower(scene, None), Rejudge.objects.create(contest=scene.contest, automatic=True)
    for id in ids:
        scene.judge(id, "AC")
        Judgement.objects.filter(submission=id, current=True).update(rejudge=rejudge)
        follower.check()
    assert sum(each["current"] for each in follower.objects["judgements"].values()) == 2


@pytest.mark.parametrize("allowed", [[], ["cpp"]])
def test_outputs_have_a_language_to_refer_to(scene, allowed):
    scene.change(languages=allowed)
    follower = Follower(scene, None)
    for language in ("cpp", "text", "outputs"):
        scene.submit("ada", "sums", 10, "WA", language=language)
        follower.check()


def test_any_token_resumes_and_an_unknown_one_is_refused(scene):
    scene.submit("ada", "sums", 10, "AC")
    events = scene.events()
    for index in (0, 7, len(events) - 1):
        assert scene.events(since=events[index]["token"]) == events[index + 1 :]
    for token in ("", "0", "1-000000000000", "9999-a", "²-a", "9" * 5000):
        assert scene.call(f"event-feed?since_token={token}").json()["code"] == 400


def test_what_is_withdrawn_is_not_replayed(scene):
    scene.submit("ada", "tree", 10, "AC")
    assert b"Title of tree" in scene.feed()
    scene.change_problem("tree", visible=False)
    assert b"Title of tree" not in scene.feed() and b"judgement_type_id" not in scene.feed()


def test_the_state_follows_the_clock_and_ends_the_feed(scene):
    def reached(minute, who=None):
        scene.minute = minute
        (state,) = [event["data"] for event in scene.events(who) if event["type"] == "state"][-1:]
        return [name for name, time in state.items() if time]

    assert [reached(-1), reached(0), reached(FREEZE)] == [[], ["started"], ["started", "frozen"]]
    last = scene.submit("ada", "sums", END - 1)
    assert reached(END, "org") == ["started", "frozen", "ended"]
    scene.judge(last, "AC")
    assert reached(END + 1, "org")[-1] == "finalized" and reached(END + 1)[-1] == "ended"
    scene.change(thawed=at(END + 10))
    assert b"judgement_type_id" not in scene.feed()
    assert reached(END + 10)[-3:] == ["thawed", "finalized", "end_of_updates"]
    assert scene.events()[-1]["type"] == "state" and b'"judgement_type_id":"AC"' in scene.feed()

    rejudge = Rejudge.objects.create(contest=scene.contest)
    assert reached(END + 11)[-1] == "thawed"
    rejudge.delete()
    scene.judge(last, "WA")
    events = scene.events()
    assert [event for event in events if event["data"].get("end_of_updates")] == events[-1:]


def test_a_silent_feed_sends_newlines_until_its_reader_loses_the_right(scene, monkeypatch):
    monkeypatch.setattr(streaming, "KEEP_ALIVE_S", 0.01)
    scene.change(start=None)
    chunks = []

    async def read():
        feed = streaming.Feed(Journal(scene.contest.pk, for_organisers=True))
        async for chunk in feed.follow(0, lambda: b"\n" not in chunks):
            chunks.append(chunk)

    asyncio.run(asyncio.wait_for(read(), 60))
    assert chunks[0].startswith(b'{"type":"contest"') and chunks[1:] == [b"\n"]
