import json
import shutil
from fractions import Fraction

import pytest

from judge.errors import UsageError
from judge.standings.logs.detect import read_source
from judge.standings.model import Rules
from judge.standings.ranking import rank

CONTEST = {"id": "c", "name": "Cup", "duration": "5:00:00", "scoreboard_freeze_duration": "1:00:00.000"}


def submission(id, team, time, verdict=None, **more):
    yield "submissions", {"id": id, "team_id": team, "problem_id": "p", "contest_time": time}
    yield "judgements", {"id": f"j{id}", "submission_id": id, "judgement_type_id": None}
    yield "judgements", {"id": f"j{id}", "submission_id": id, "judgement_type_id": verdict, **more}


OBJECTS = [
    ("contest", CONTEST | {"penalty_time": "0:10:00"}),
    ("problems", {"id": "q", "label": "B", "ordinal": 1}),
    ("problems", {"id": "p", "label": "A", "name": "Apples", "ordinal": 0}),
    ("organizations", {"id": "o", "name": "Uni"}),
    ("teams", {"id": "1", "name": "one", "display_name": "One", "organization_id": "o", "group_ids": ["g"]}),
    ("teams", {"id": "2", "name": "Two", "group_ids": None}),
    *submission("1", "1", "0:05:59.999", "WTL"),
    *submission("2", "1", "0:06:00.000", "CE"),
    *submission("3", "1", "0:30:00.000", "AC"),
    *submission("4", "2", "4:00:00.000", "AC"),
]
STANDINGS = [("One", 1, 40), ("Two", 1, 240)]


def events(objects):
    return [
        {"type": type, "id": None if type == "contest" else data["id"], "data": data}
        for type, data in objects
    ]


@pytest.fixture
def read(tmp_path):
    def read(events, tail="", line_end="\n"):
        path = tmp_path / "event-feed.ndjson"
        path.write_text("".join(json.dumps(event) + line_end for event in events) + tail)
        return read_source(path)

    return read


def table(log, frozen=False):
    rows = rank(log.contest, log.submissions, frozen=frozen).rows
    return [(row.team.name, row.score, row.penalty_min) for row in rows]


def test_a_current_feed(read):
    log = read([*events(OBJECTS), {"type": "commentary", "id": "1", "data": 5}], line_end="\r\n\n")
    assert table(log) == STANDINGS
    assert table(log, frozen=True) == [("One", 1, 40), ("Two", 0, 0)]
    assert [(task.label, task.title) for task in log.contest.tasks] == [("A", "Apples"), ("B", "")]
    assert (log.contest.name, log.contest.teams[0].affiliation, log.warnings) == ("Cup", "Uni", ())


def test_a_public_feed_may_have_only_simplified_verdicts(read):
    rejected = "judgement-types", {"id": "RE", "solved": False, "penalty": True}
    tries = [
        *submission("5", "2", "0:01:00", simplified_judgement_type_id="RE"),
        *submission("6", "2", "0:02:00", "CE", simplified_judgement_type_id="RE"),
        *submission("7", "2", "0:03:00", simplified_judgement_type_id="AC"),
    ]
    assert table(read(events([*OBJECTS, rejected, *tries]))) == [("Two", 1, 13), ("One", 1, 40)]


def test_a_feed_of_2020_has_event_ids_operations_and_a_penalty_in_minutes(read):
    objects = [
        ("contests", CONTEST | {"penalty_time": 10}),
        *OBJECTS[1:],
        *submission("5", "2", "0:01:00", "AC"),
    ]
    old = [
        {"type": type, "id": f"e{at}", "op": "create", "data": data}
        for at, (type, data) in enumerate(objects)
    ]
    assert (
        table(read([*old, {"type": "submissions", "id": "1", "op": "delete", "data": {"id": "5"}}]))
        == STANDINGS
    )


def test_deleting_an_object_and_replacing_a_collection(read):
    changes = [
        {"type": "judgements", "id": "j1", "data": None},
        {"type": "teams", "id": None, "data": [{"id": "1", "name": "Only"}]},
    ]
    log = read(events(OBJECTS) + changes)
    assert table(log) == [("Only", 1, 30)]
    assert "unlisted team or problem: 1" in log.warnings[0]


@pytest.mark.parametrize(
    ("old", "new", "penalty"),
    [
        ({}, {"judgement_type_id": "AC"}, 5),
        ({}, {"judgement_type_id": None}, 40),
        ({}, {"judgement_type_id": "AC", "current": False}, 40),
        ({}, {"judgement_type_id": "AC", "valid": False}, 40),
        ({"current": False}, {"judgement_type_id": None}, 30),
        (
            {"start_time": "2026-04-01T12:00:00Z"},
            {"judgement_type_id": "AC", "start_time": "2026-04-01T13:00:00+02"},
            40,
        ),
    ],
)
def test_rejudging(read, old, new, penalty):
    judgements = [
        ("judgements", {"id": "j1", "submission_id": "1", "judgement_type_id": "WA", **old}),
        ("judgements", {"id": "again", "submission_id": "1", **new}),
    ]
    assert table(read(events(OBJECTS + judgements)))[0] == ("One", 1, penalty)


@pytest.mark.parametrize(
    ("definition", "penalty"),
    [
        ({"id": "CE", "solved": False, "penalty": True}, 50),
        ({"id": "WTL", "solved": False, "penalty": False}, 30),
        ({"id": "WTL", "solved": True, "penalty": False}, 5),
    ],
)
def test_the_feed_defines_its_own_judgement_types(read, definition, penalty):
    assert table(read(events([*OBJECTS, ("judgement-types", definition)])))[0] == ("One", 1, penalty)


@pytest.mark.parametrize(
    ("change", "left"),
    [
        (("teams", {"id": "1", "name": "One", "hidden": True}), "Two"),
        (("groups", {"id": "g", "hidden": True}), "Two"),
        (("contest", CONTEST | {"main_scoreboard_group_id": "g"}), "One"),
    ],
)
def test_teams_that_are_not_on_the_board(read, change, left):
    assert [team.name for team in read(events([*OBJECTS, change])).contest.teams] == [left]


def test_a_scored_contest_adds_decimals_exactly(read):
    objects = [
        *OBJECTS[1:6],
        ("contest", CONTEST | {"scoreboard_type": "score"}),
        *submission("1", "2", "0:01:00", "AC", score=0.3),
        *submission("2", "2", "0:02:00", "WA", score=0.1),
    ]
    log = read(events(objects))
    assert log.contest.rules is Rules.IOI
    assert table(log)[0] == ("Two", Fraction(3, 10), 0)


def test_a_feed_without_its_contest_says_so(read):
    assert "--penalty" in read(events(OBJECTS[1:])).warnings[0]


def test_a_download_that_was_cut_short(read):
    log = read(events(OBJECTS), tail='{"type": "judgem')
    assert table(log) == STANDINGS
    assert f":{len(OBJECTS) + 1}: the feed stops" in log.warnings[0]


def test_a_contest_package_as_a_folder_or_a_zip(tmp_path, monkeypatch):
    monkeypatch.setenv("JUDGE_HOME", str(tmp_path / "home"))
    folder = tmp_path / "package"
    folder.mkdir()
    for endpoint in {type for type, _ in OBJECTS}:
        latest = list({data["id"]: data for type, data in OBJECTS if type == endpoint}.values())
        text = json.dumps(latest[0] if endpoint == "contest" else latest)
        (folder / f"{endpoint}.json").write_text(text, "utf-8-sig")
    shutil.make_archive(str(folder), "zip", folder)
    assert table(read_source(folder)) == table(read_source(folder.with_suffix(".zip"))) == STANDINGS


@pytest.mark.parametrize(
    ("objects", "tail", "message"),
    [
        (OBJECTS, "{oops\n", ":19: not an event"),
        (OBJECTS[3:], "", "lists no problems"),
        ([*OBJECTS, *submission("9", "1", "soon")], "", ":19: 'soon' is not a time"),
        ([*OBJECTS, *submission("9", "1", "0:01:00", "ZZ")], "", ":21: .*judgement type 'ZZ'"),
        ([*OBJECTS, ("submissions", {"id": "9"})], "", ":19: .*problem_id"),
        ([], "<contest/>", "XML"),
        ([], '{"type": "teams", "data": ' + "[" * 100_000, "not an event"),
    ],
    ids=range(7),
)
def test_faults_are_named(read, objects, tail, message):
    with pytest.raises(UsageError, match=message):
        read(events(objects), tail)


def test_judgements_are_ordered_by_times_with_hour_only_offsets(read):
    later = {
        "id": "a",
        "submission_id": "4",
        "judgement_type_id": "WA",
        "start_time": "2026-04-01T10:00:00-05",
    }
    earlier = later | {"id": "b", "judgement_type_id": "AC", "start_time": "2026-04-01T20:00:00.000+09"}
    assert table(read(events([*OBJECTS, ("judgements", later), ("judgements", earlier)])))[1] == ("Two", 0, 0)
