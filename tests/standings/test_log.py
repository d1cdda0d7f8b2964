import unicodedata
from datetime import datetime
from fractions import Fraction

import pytest

from judge.errors import UsageError
from judge.model import Verdict
from judge.standings.logs.log import read_log
from judge.standings.logs.times import parse_moment, parse_start
from judge.standings.model import Rules
from judge.standings.ranking import rank

CLEAN = (
    "team,problem,time,verdict\n김철수,A,0:10:00,WA\n김철수,A,0:30:00,AC\nbob,A,0:45:00,AC\nbob,B,1:00:00,\n"
)
START = datetime(2026, 4, 1, 10)


def read(text, start=None):
    return read_log("log.csv", text if isinstance(text, bytes) else text.encode(), start)


def table(log):
    rows = rank(log.contest, log.submissions).rows
    return [
        (row.team.name, row.score, row.penalty_min, sum(cell.pending for cell in row.cells)) for row in rows
    ]


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", ";"),
        "sep=;\n" + CLEAN.replace(",", ";"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", " , "),
        CLEAN.replace("\n", ",,\n"),
        CLEAN.replace("1:00:00,\n", "1:00:00"),
        CLEAN.replace("\n", "\n,,,\n\n"),
        "Spring contest, round 1\n\n" + CLEAN,
        CLEAN.replace("bob,A", "team,problem,time,verdict\nbob,A"),
        CLEAN.replace("team,problem,time,verdict", "Team Name,TASK,Contest_Time,Result"),
        CLEAN.replace("team,problem,time,verdict", "이름,문제,제출 시간,결과"),
        CLEAN.replace("AC", "Accepted").replace("WA", "wrong-answer").replace("00,\n", "00,Pending\n"),
        CLEAN.replace("WA", "Wrong answer on test 3").replace("AC", "ok"),
        CLEAN.replace("김철수,A,0:10", unicodedata.normalize("NFD", "김철수") + ",a,00:10"),
    ],
)
def test_a_log_as_people_save_it(text):
    assert table(read(text)) == [("bob", 1, 45, 1), ("김철수", 1, 50, 0)]


@pytest.mark.parametrize(
    ("heading", "time", "start", "time_ms"),
    [
        ("time", "26:03:04.5", None, 93_784_500),
        ("time", "0:00:59.9999", None, 59_999),
        ("time", "-0:01:00", None, -60_000),
        ("time", "90", None, 5_400_000),
        ("minute", '"1,5"', None, 90_000),
        ("Time (s)", "90.5", None, 90_500),
        ("time", "90 s", None, 90_000),
        ("time (m:ss)", "100:59", None, 6_059_000),
        ("time (h:mm)", "1:30", None, 5_400_000),
        ("time", "2026-04-01T10:05:00", START, 300_000),
        ("time", "2026-04-01T01:05:00Z", parse_moment("2026-04-01T10:00+09:00"), 300_000),
        ("time", "2026/04/01 10:05:00 AM GMT+9", parse_moment("2026-04-01T01:00Z"), 300_000),
        ("time", "1775037900", parse_moment("2026-04-01T10:00Z"), 300_000),
        ("time", "01/04/2026 10:05", START, 300_000),
        ("time", "4/1/2026 10:05 AM", START, 300_000),
        ("time", "01.04.2026 10:05:00", START, 300_000),
        ("time", "1 Apr 2026 10:05", START, 300_000),
        ("time", "2026. 4. 1 오후 1:00:00", START, 10_800_000),
        ("time", "10:05", START, 300_000),
        ("time", "10:05:00", parse_moment("10:00"), 300_000),
        ("time", "01/04/2026 10:05", parse_moment("10:00"), 300_000),
        ("date,time", "2026-04-02,10:00", START, 86_400_000),
    ],
)
def test_times(heading, time, start, time_ms):
    assert read(f"team,problem,{heading},verdict\na,A,{time},AC", start).submissions[0].time_ms == time_ms


def test_what_is_assumed_is_said():
    log = read("team,problem,time,verdict\nAnn,A,5,WA\nAnn,A,6,WA\nann,A,7,AC")
    assert table(log) == [("Ann", 1, 47, 0)]
    assert "'ann' is taken to be 'Ann'" in log.warnings[0]
    assert "read as minutes" in log.warnings[1]
    assert read(CLEAN).warnings == ()
    assert "different teams" in read(CLEAN + "bob.,A,0:01:00,AC").warnings[0]


@pytest.mark.parametrize("score", ["1250.5", "1250,5", "1,250.5", "1.250,5", "1\u00a0250,5", "1.2505E+03"])
def test_numbers(score):
    assert read(f"team;problem;score\na;A;{score}").submissions[0].score == Fraction(2501, 2)


def test_scores_choose_ioi_rules():
    log = read("team;problem;minute;subtask 1;subtask 2\na;A;1;30;0\na;A;2;0;70\nb;A;3;0,1;0,2\n")
    assert log.contest.rules is Rules.IOI
    assert table(log) == [("a", 100, 0, 0), ("b", Fraction(3, 10), 0, 0)]


@pytest.mark.parametrize(
    ("columns", "cells", "worth", "verdict"),
    [
        ("score", "100", 100, Verdict.AC),
        ("score", "40", 100, Verdict.WA),
        ("score,verdict", "40,AC", 40, Verdict.AC),
        ("group 1,group 2,verdict", "40,0,AC\na,A,2,0,30,AC", 100, Verdict.AC),
        ("score,max score", "40,40", 40, Verdict.AC),
    ],
)
def test_full_marks(columns, cells, worth, verdict):
    log = read(f"team,problem,minute,{columns}\na,A,1,{cells}")
    assert (log.contest.tasks[0].max_score, log.submissions[0].verdict) == (worth, verdict)


@pytest.mark.parametrize(
    ("rows", "total"),
    [
        ("a,A,,60,0\na,A,,0,70", 130),
        ("a,A,50,30,70", 50),
        ("a,A,33.33,16.67,16.67\na,A,50,0,50", Fraction("66.67")),
        ("a,A,33.333,33.333,0", Fraction("33.333")),
    ],
    ids=["worth over 100", "a deduction", "rounded cells", "three decimals"],
)
def test_groups_combine_as_far_as_the_scores_allow(rows, total):
    assert table(read(f"team,problem,score,group 1,group 2\n{rows}")) == [("a", total, 0, 0)]


@pytest.mark.parametrize("step", [1, -1], ids=["oldest first", "newest first"])
def test_rows_with_the_same_time_go_in_the_direction_of_the_log(step):
    rows = ["a,A,10,WA", "a,A,10,AC", "a,B,20,AC", "a,B,20,WA", "a,C,30,WA"][::step]
    log = read("\n".join(["team,problem,minute,verdict", *rows]))
    assert [cell.penalty_min for cell in rank(log.contest, log.submissions).rows[0].cells] == [30, 20, 0]


def test_numbers_in_the_name_of_a_problem_stay_apart():
    log = read("team,problem,verdict\na,1-11,AC\na,11-1,AC\nb,1_11,AC")
    assert [task.id for task in log.contest.tasks] == ["1-11", "11-1"]


def test_names_ids_and_files():
    log = read("team,name,problem,minute,verdict,file\n7,Owls,p10,1,,a.py\n7,,p9,2,WA,b.py\n")
    assert [(team.id, team.name) for team in log.contest.teams] == [("7", "Owls")]
    assert [task.id for task in log.contest.tasks] == ["p9", "p10"]
    assert log.files == {log.submissions[0].id: (2, "a.py")}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "names its columns"),
        ("a,A,10,AC", "names its columns"),
        ("team,problem,time\na,A,1", r"log.csv:1: .*'verdict', 'score' or 'file'"),
        ("team,problem,time,verdict", "no submissions"),
        ("team,problem,time,time,verdict\na,A,1,2,AC", "two columns are headed 'time'"),
        (CLEAN.encode("cp949"), "log.csv:2: not UTF-8"),
        (CLEAN + "a,A,10:59,AC", r"log.csv:6: '10:59' may be h:mm or m:ss"),
        (CLEAN + "a,A,2026-04-01 10:05,AC", "log.csv:6: .*--start"),
        (CLEAN + "a,A,soon,AC\na,A,,AC", "log.csv:6: 'soon' is not a time.*\nlog.csv:7: the time is missing"),
        (CLEAN + 'a,A,"1,234",AC', "may be 1234 or 1.234"),
        (CLEAN + "a,A,1e999999999,AC", "not a time"),
        (CLEAN + "a,A,1,ACC", "unknown verdict 'ACC'.*AC"),
        (CLEAN + 'a,A,1,"AC\nb,A,2,AC', "log.csv:6: .*stray quote"),
        (CLEAN + ",A,1,AC", "the team is missing"),
        (CLEAN + "Smith, Jo,A,1,AC", "log.csv:6: more cells"),
        (CLEAN + "a,A,1,?!x\n" * 30, "and 10 more$"),
        ("team,problem,score\na,A,-1", "negative"),
        ("team;problem;score\na;A;1,5\na;B;2.000", "log.csv:3: '2.000' may be 2000"),
    ],
)
def test_faults_are_named(text, message):
    with pytest.raises(UsageError, match=message):
        read(text)


def test_a_date_that_the_start_does_not_settle_is_refused():
    with pytest.raises(UsageError, match="day or the month first"):
        read("team,problem,time,verdict\na,A,07/08/2026 10:00,AC", START)


@pytest.mark.parametrize(
    "time", ["2026-04-01T10:30:00+09", "2026/04/01 10:30 +09", "2026-03-31 20:30:00.000-05"]
)
def test_an_offset_may_give_only_hours(time):
    log = read_log(
        "log.csv", f"team,problem,time,verdict\na,A,{time},AC\n".encode(), parse_start("2026-04-01T02:00+01")
    )
    assert log.submissions[0].time_ms == 30 * 60_000
