import pytest

from tests.classroom.sums import CRASHING_CHECKER, LARGE_ONLY, RIGHT, SMALL_ONLY, write_problems
from tests.conftest import write_files

LOG = """\
team,problem,time,verdict
Owls,A,0:10:00,WA
Owls,A,0:30:00,AC
Owls,B,0:40:00,TLE
<i>김\x1b[2J,A,0:45:00,AC
<i>김\x1b[2J,B,4:10:00,{frozen_verdict}
Late,A,5:00:00,AC
"""
FREEZE = ("--duration", "5:00:00", "--freeze-at", "240")


def totals(done):
    return [
        (row["rank"], row["team"], row["solved"], row["penalty"], row["score"]) for row in done.json["rows"]
    ]


def test_the_table(cli):
    done = cli(
        "scoreboard", "-", *FREEZE, "--penalty", "5", "--title", "Cup", input=LOG.format(frozen_verdict="AC")
    )
    assert [line.split() for line in done.stdout.splitlines()[:-1]] == [
        ["Cup"],
        ["Rank", "Team", "Solved", "Penalty", "A", "B"],
        ["1", "<i>김␛[2J", "2", "295", "+", "45", "*+", "250"],
        ["2", "Owls", "1", "35", "*+1", "30", "-1"],
        ["3", "Late", "0", "0", ".", "."],
        ["Solved/tried", "2/2", "1/2"],
    ]
    assert "after the end: 1" in done.stderr


def test_frozen_boards_are_the_same_whatever_was_judged_in_the_freeze(cli, tmp_path):
    views = []
    for verdict in ("AC", "CE"):
        log = LOG.format(frozen_verdict=verdict)
        done = cli("scoreboard", "-", *FREEZE, "--frozen", "--json", "--html", "board.html", input=log)
        views.append((done.stdout, done.stderr, (tmp_path / "board.html").read_text()))
    assert views[0] == views[1]
    assert totals(done)[:2] == [(1, "<i>김\x1b[2J", 1, 45, 1), (2, "Owls", 1, 50, 1)]
    assert "Owls" in views[0][2]


def test_files_are_judged_and_ranked_under_either_rules(cli, tmp_path):
    write_problems(tmp_path)
    log = "team,problem,minute,file\na,Two Sum,1,src\\Small.py\n"
    log += "a,two_sum,2,src/large.py\nb,two-sum,9,src/right.py\n"
    sources = {"src/small.py": SMALL_ONLY, "src/large.py": LARGE_ONLY, "src/right.py": RIGHT}
    write_files(tmp_path / "round", {"log.csv": log, **sources})
    assert totals(cli("scoreboard", "round/log.csv", "--json")) == [(1, "b", 1, 9, 1), (2, "a", 0, 0, 0)]
    by_score = cli("scoreboard", "round/log.csv", "--json", "--rules", "IOI")
    assert totals(by_score) == [(1, "a", 1, 0, 100), (1, "b", 1, 0, 100)]


def test_a_judge_error_is_pending(cli, tmp_path):
    write_files(write_problems(tmp_path), {"two-sum/checker.py": CRASHING_CHECKER})
    write_files(tmp_path, {"log.csv": "team,problem,minute,file\na,two-sum,1,a.py\n", "a.py": RIGHT})
    done = cli("scoreboard", "log.csv", "--json")
    [cell] = done.json["rows"][0]["problems"]
    assert (done.returncode, cell["attempts"], cell["pending"]) == (3, 0, 1)
    assert "log.csv:2: " in done.stderr


@pytest.mark.parametrize(
    ("arguments", "messages"),
    [
        (["log.csv"], ["log.csv:2: gone.py: no such file", "log.csv:3: no problem is named 'lgo'"]),
        (["log.csv", "--frozen"], ["--freeze-at"]),
        (["log.csv", "--html", "log.csv"], ["would overwrite"]),
        (["log.csv", "--duration", "5:00"], ["may be h:mm or m:ss"]),
        (["log.csv", "--start", "01/04/2026 10:00"], ["day or the month first"]),
        (["nothing.csv"], ["nothing.csv: cannot be read"]),
    ],
)
def test_faults_are_named(cli, tmp_path, arguments, messages):
    write_files(
        tmp_path, {"log.csv": "team,problem,minute,file\na,logo,1,gone.py\na,lgo,2,a.py\n", "a.py": RIGHT}
    )
    done = cli("scoreboard", *arguments)
    assert (done.returncode, done.stdout) == (2, "")
    assert all(message in done.stderr for message in messages), done.stderr
