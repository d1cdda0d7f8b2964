import json
import re
from fractions import Fraction
from html import unescape

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from judge.errors import UsageError
from judge.model import Excerpt, Markup, TestResult, Verdict
from judge.records.results import rank_records
from judge.reports import charts, listing
from judge.reports.folder import check_folder
from judge.reports.images import svg_url
from judge.reports.pages import run_page, standings_page
from judge.reports.site import write_site
from judge.reports.statistics import Attempt, HardTest, problem_statistics
from judge.standings.model import Task
from tests.reports.builders import contest_standings, evidence, handback, problem, record, result, svg

SUM = Task("sum", "sum", "Sum", Fraction(100))


def words(html):
    return " ".join(unescape(re.sub(r"<[^>]*>", " ", html[html.index("<main") :])).split())


def build(out, records, problems=None):
    return write_site(out, rank_records("Class", records), records, problems or {})


@pytest.mark.parametrize("verdict", Verdict)
def test_pages_name_a_verdict_as_the_terminal_does(verdict):
    assert verdict.label in words(run_page(problem(), result(verdict), {}))


@pytest.mark.parametrize("verdict", [Verdict.WA, Verdict.RTE, Verdict.JE])
def test_a_handback_page_holds_no_secret(verdict):
    secret = TestResult("main/CANARY", verdict, message="CANARY", evidence=evidence("CANARY"))
    outcome = result(verdict, tests=(secret,), message="CANARY" if verdict is Verdict.JE else "")
    full = run_page(problem(), outcome, {})
    page = handback("Ada", record("Ada", outcome))
    for leak in ("CANARY", svg_url(svg())):
        assert leak in full
        assert leak not in page
    assert "1 test failed whose data is not shown" in words(page)


def test_a_handback_page_explains_a_failed_sample_and_totals_the_work():
    failed = TestResult("sample/1", Verdict.WA, message="too big", sample=True, evidence=evidence("seen"))
    third = result(Verdict.WA, Fraction(100, 3), tests=(failed,))
    text = words(handback("Ada", record("Ada", third), others={"other": Fraction(50)}))
    for expected in ("too big", "output seen", "other Not submitted 0 / 50", "Total 33.33 / 150"):
        assert expected in text


def test_every_failure_is_on_the_page():
    tests = tuple(TestResult(f"t{n}", Verdict.WA, message=f"reason-{n}.") for n in range(7))
    text = words(run_page(problem(), result(Verdict.WA, tests=tests), {}))
    assert "3 more failures" in text
    assert [text.count(test.message) for test in tests] == [1] * 7


def test_a_judge_error_is_not_handed_back_as_a_zero():
    assert "Judge error ? / 100 Total ? / 100" in words(handback("Ada", record("Ada", result(Verdict.JE))))


def test_a_judge_error_is_not_listed_as_a_zero(tmp_path):
    build(tmp_path, [record("Ada", result(Verdict.JE)), record("Ada", result(), 1)])
    for page in ("submissions.html", "submission/r1.html"):
        assert "JE ?" in words((tmp_path / page).read_text())


def test_a_frozen_board_says_so_and_shows_pending_cells():
    page = standings_page(contest_standings(5, 100, frozen=True))
    assert "Submissions from 4:00 on are shown as pending" in page
    assert 'td class="pending"' in page
    assert 'td class="pending"' not in standings_page(contest_standings(5, 100))


@given(
    st.sampled_from(["a.py", "a.cpp", "a.java", "a.rs", "a.go", "a.js", "a.txt", "a"]),
    st.lists(st.sampled_from([*"\"'<>&#\\\n\t{}(x1 가", "/*", "*/", '"""', "//", "def ", "int "])).map(
        "".join
    ),
)
def test_highlighting_changes_no_character(name, text):
    lines = listing.highlight(name, text.encode()).lines
    assert [unescape(re.sub(r"</?span[^>]*>", "", line)) for line in lines] == text.removesuffix("\n").split(
        "\n"
    )
    assert all(line.count("<span") == line.count("</span>") == line.count("<") / 2 for line in lines)


@pytest.mark.parametrize(
    "name", ["a.py", "A.PY", "a.c", "a.C", "a.cpp", "a.h", "a.java", "a.go", "a.rs", "a.js"]
)
def test_source_is_highlighted_by_its_extension(name):
    assert '<span class="k">return</span>' in listing.highlight(name, b"return 1;").lines[0]


def test_odd_sources_are_shown_safely():
    assert listing.highlight("a.txt", b"\xef\xbb\xbfa\r\n\xc3\x1b\xe2\x80\xae\n").lines == (
        "a",
        "\ufffd␛\ufffd",
    )
    huge = listing.highlight("a.txt", b"1\n" * 100_000)
    assert (len(huge.lines), huge.cut) == (listing.SHOWN_LIMIT_LINES, True)


def test_the_first_difference_is_marked():
    excerpt = Excerpt(("ok", "<1 2>"), 9, mark=(1, 2, 4))
    assert listing.excerpt_lines(excerpt, show_blanks=True) == ["ok", "&lt;1<mark>·2</mark>&gt;"]


def test_bars_are_drawn_against_the_limit():
    tests = [TestResult("t", Verdict.AC, time_s) for time_s in (0, 1, 2, 60)]
    plot = charts.plot_usage(tests, "time_s", 2)
    assert ([bar.top for bar in plot.bars], plot.limit_y) == ([98, 60, 20, 0], 20)


def test_the_score_chart_follows_the_leaders_and_ones_own_team():
    standings = contest_standings(30, 600)
    last = [row for row in standings.rows if row.history][-1]
    plot = charts.plot_scores(standings, last.team.id)
    assert [line.row for line in plot.lines] == [*standings.rows[:7], last]
    assert [tick.label for tick in plot.times] == ["0:00", "1:00", "2:00", "3:00", "4:00", "5:00"]
    assert plot.lines[0].path.count("V") == standings.rows[0].solved


def test_the_score_chart_needs_times_and_counts_days_over_a_term():
    standings = rank_records("", [record("a", result()), record("b", result(), 60 * 24 * 90)])
    plot = charts.plot_scores(standings)
    assert (plot.in_days, [tick.label for tick in plot.times]) == (True, ["0", "20", "40", "60", "80"])
    timeless = replace(standings, rows=tuple(replace(row, history=()) for row in standings.rows))
    assert charts.plot_scores(timeless) is None


def test_statistics():
    runs = [("a", Verdict.AC, 0.5), ("a", Verdict.AC, 0.2), ("b", Verdict.AC, 0.4), ("c", Verdict.WA, 0.1)]
    runs.append(("c", Verdict.JE, 0.1))
    stats = problem_statistics(Attempt(str(time_s), who, result(v, time_s=time_s)) for who, v, time_s in runs)
    assert (stats.submissions, stats.tried, stats.solved) == (5, 3, 2)
    assert stats.verdicts[0] == (Verdict.AC, 3)
    assert [attempt.id for attempt in stats.fastest] == ["0.2", "0.4"]
    assert stats.hardest == (HardTest("main/03", 1, 5),)


def test_a_rebuild_removes_only_its_own_stale_pages(tmp_path):
    out = tmp_path / "site"
    build(out, [record("a", result()), record("b", result(), 1)])
    (out / "submission" / "mine.html").write_text("kept")
    build(out, [record("a", result())])
    assert sorted(path.name for path in (out / "submission").iterdir()) == ["mine.html", "r0.html"]


def test_a_foreign_page_is_never_overwritten(tmp_path):
    (tmp_path / "index.html").write_text("mine")
    for attempt in (lambda: check_folder(tmp_path), lambda: build(tmp_path, [])):
        with pytest.raises(UsageError, match=r"index\.html: judge did not write this file"):
            attempt()
    assert (tmp_path / "index.html").read_text() == "mine"


def test_an_edited_manifest_removes_nothing_outside(tmp_path):
    out, victim = tmp_path / "site", tmp_path / "victim"
    out.mkdir()
    victim.touch()
    (out / ".pages.json").write_text(json.dumps({"pages": ["../victim", str(victim)]}))
    build(out, [])
    assert victim.exists()


def test_any_problem_name_gets_a_page_of_its_own(tmp_path):
    names = ["Sum", "sum", "../..", "합", "차", "x" * 300]
    build(tmp_path / "site", [record("a", result(name=name), minute) for minute, name in enumerate(names)])
    assert len({path.name.lower() for path in (tmp_path / "site" / "problem").iterdir()}) == len(names)


def test_a_pdf_statement_is_copied_and_linked(tmp_path):
    build(tmp_path, [record("a", result())], {"sum": problem(b"%PDF-1.4", Markup.PDF)})
    assert (tmp_path / "problem" / "sum.en.pdf").read_bytes() == b"%PDF-1.4"
    assert 'href="../problem/sum.en.pdf"' in (tmp_path / "problem" / "sum.html").read_text()
