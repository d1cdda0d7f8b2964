"""What a page tells about a run, beyond its verdict."""

import json

from judge.reports.listing import highlight
from tests.conftest import require_tool, write_files
from tests.reports.test_pages import words


def test_the_tests_that_did_not_run_are_counted_and_samples_come_first(cli, tmp_path):
    tests = {f"p/{n}.{kind}": str(n) for n in range(1, 6) for kind in ("in", "ans")}
    write_files(
        tmp_path, tests | {"p/sample.in": "0", "p/sample.ans": "0", "a.py": "print(int(input()) % 2)"}
    )
    done = cli("run", "p", "a.py", "--html", "a.html")
    assert "2 passed, 1 failed, 3 not run" in done.stdout
    assert "2 passed, 1 failed, 3 not run" in words((tmp_path / "a.html").read_text())


def test_long_data_can_be_unfolded(cli, tmp_path):
    lines = "".join(f"line{n}\n" for n in range(99))
    write_files(tmp_path, {"p/1.in": lines, "p/1.ans": "0", "a.py": "print(1)"})
    cli("run", "p", "a.py", "--html", "a.html")
    shown, _, folded = words((tmp_path / "a.html").read_text()).partition("Show more")
    assert "line98" not in shown and "line98" in folded and "Show more" not in folded


def test_the_cause_of_a_crash_is_on_the_run_s_pages(cli, tmp_path):
    require_tool("gcc")
    source = "int main() {\n  volatile int *p = 0;\n  return *p;\n}\n"
    write_files(tmp_path, {"p/1.in": "", "p/1.ans": "0", "a.c": source})
    cli("run", "p", "a.c", "--html", "a.html")
    cli("report", "--out", "site")
    for page in (tmp_path / "a.html", *tmp_path.glob("site/submission/*")):
        assert "Cause: line 3 of a.c uses a null pointer return *p;" in words(page.read_text())


def test_a_run_with_other_limits_does_not_count(cli, tmp_path):
    write_files(tmp_path, {"p/1.in": "", "p/1.ans": "0", "a.py": "print(0)"})
    cli("run", "p", "a.py", "--as", "ann", "--time-limit", "9")
    cli("run", "p", "a.py", "--as", "bob", "--all")
    cli("report", "--out", "site")
    assert "1 bob 100 1 ★ 100 2 ann 0 0" in words((tmp_path / "site/index.html").read_text())
    assert sum("does not count" in page.read_text() for page in tmp_path.glob("site/submission/*")) == 1


def test_a_feed_that_was_saved_during_the_freeze_says_so(cli, tmp_path):
    events = [
        ("contest", {"duration": "5:00:00", "scoreboard_freeze_duration": "1:00:00"}),
        ("problems", {"id": "a"}),
        ("teams", {"id": "t"}),
        ("submissions", {"id": "1", "team_id": "t", "problem_id": "a", "contest_time": "4:30:00"}),
        ("judgements", {"id": "1", "submission_id": "1", "judgement_type_id": "AC"}),
    ]
    for count, is_frozen in ((4, True), (5, False)):
        lines = (json.dumps({"type": kind, "data": data}) + "\n" for kind, data in events[:count])
        (tmp_path / "feed.ndjson").write_text("".join(lines))
        cli("scoreboard", "feed.ndjson", "--html", "board.html")
        assert ("The scoreboard is frozen" in (tmp_path / "board.html").read_text()) is is_frozen


def test_a_source_is_shown_in_the_encoding_that_it_names():
    for source in ("# coding: cp949\n# 합".encode("cp949"), "#\n# 합".encode("utf-16")):
        listing = highlight("a.py", source)
        assert "합" in listing.lines[1] and not listing.is_garbled
    assert highlight("a.py", "# 합".encode("cp949")).is_garbled
