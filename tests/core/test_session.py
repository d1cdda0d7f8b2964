from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

import judge
from tests.conftest import write_files

RIGHT = "print(sum(map(int, input().split())))\n"
CHECKER = "def check(input, output, answer):\n    if output.integer() != {}:\n        output.reject('no')\n"


@pytest.fixture
def session(tmp_path, monkeypatch):
    write_files(tmp_path, {"p/1.in": "1 2\n", "p/1.ans": "3\n", "right.py": RIGHT, "wrong.py": "print(4)"})
    monkeypatch.chdir(tmp_path)
    with judge.Session(jobs=2) as session:
        yield session


def outcome(result):
    return result.verdict, result.score, result.limits, [(t.name, t.verdict, t.message) for t in result.tests]


def test_a_session_sees_each_edit_as_a_plain_call_does(session, tmp_path):
    edits = [
        ({}, "AC"),
        ({"right.py": "from helper import total\nprint(total)", "helper.py": "total = 4"}, "WA"),
        ({"helper.py": "total = 3"}, "AC"),
        ({"p/1.ans": "4\n"}, "WA"),
        ({"p/problem.yaml": "tolerance: 0.5\ntime_limit: 3"}, "AC"),
        ({"p/2.in": "0 9\n", "p/2.ans": "9\n"}, "WA"),
        ({"p/problem.yaml": "checker: checker.py", "p/checker.py": CHECKER.format(3)}, "AC"),
        ({"p/checker.py": CHECKER.format(4)}, "WA"),
    ]
    for files, verdict in edits:
        write_files(tmp_path, files)
        result = session.run("p", "right.py", all_tests=True)
        assert result.verdict == verdict, (files, result.message)
        assert outcome(result) == outcome(judge.run("p", "right.py", all_tests=True))


def test_the_options_of_one_call_do_not_reach_the_next(session):
    assert session.run("p", "wrong.py", tolerance=0.5).verdict == "AC"
    with pytest.raises(judge.UsageError, match="time limit"):
        session.run("p", "wrong.py", time_limit_s=0)
    assert session.run("p", "wrong.py").verdict == "WA"


def test_threads_can_share_a_session(session):
    with ThreadPoolExecutor(4) as threads:
        results = threads.map(lambda name: session.run("p", name), ["right.py", "wrong.py"] * 4)
        assert [each.verdict for each in results] == ["AC", "WA"] * 4


def test_closing_ends_its_processes_and_refuses_more_calls(session):
    before = set(psutil.Process().children())
    session.run("p", "right.py")
    session.close()
    assert set(psutil.Process().children()) <= before
    with pytest.raises(judge.UsageError, match="closed"):
        session.run("p", "right.py")
