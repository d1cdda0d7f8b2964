# ruff: noqa: F811
import re
import unicodedata
from fractions import Fraction

import pytest
from playwright.sync_api import expect

from judge.classroom.similarity import Listing, Passage, SimilarPair
from judge.model import (
    Convention,
    Evidence,
    Excerpt,
    GroupResult,
    Markup,
    Program,
    Sample,
    Statement,
    TestResult,
    Tool,
    Verdict,
)
from judge.records.results import rank_records
from judge.reports.pages import run_page, standings_page
from judge.reports.site import write_site
from tests.browser import HOSTILE, PHONE, chromium, open_page, overflows, page  # noqa: F401
from tests.reports.builders import SAMPLES, SOURCE, contest_standings, handback, problem, record, result, svg

ACTIVE_SVG = svg('<script>alert(1)</script><rect width="9" height="9" onload="alert(2)"/>')
STATEMENT = f"Add $a^2$.\n\n## Input\n\n{HOSTILE}\n\n<p style='position:fixed'>Up.</p>\n\n${'x+' * 80}x$"
LONG = "W" * 200


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    out = tmp_path_factory.mktemp("site")
    hostile = result(
        Verdict.WA,
        20,
        text=f"{HOSTILE}\x1b[31m{LONG}",
        compile_output=HOSTILE,
        groups=(GroupResult(HOSTILE, Verdict.WA, Fraction(20), Fraction(100)),) * 2,
    )
    records = [
        record("김 철수", result(Verdict.TLE, time_s=2.1), 0),
        record("Chloé", result(), 5),
        record("김 철수", result(time_s=0.1), 30),
        record(HOSTILE, hostile, 40, {f"{HOSTILE}.py": HOSTILE.encode()}),
        record(
            LONG, result(Verdict.CE, name=HOSTILE, tests=(), groups=(), compile_output=HOSTILE + LONG), 50
        ),
    ]
    package = problem(
        statements=(
            Statement("en", Markup.MARKDOWN, STATEMENT.encode()),
            Statement("ko", Markup.LATEX, r"$a$를 더하세요. \InputFile 두 수.".encode()),
        ),
        samples=(*SAMPLES, Sample("3", interaction=f"<{HOSTILE}\n>! 4\n".encode(), judged=False)),
        visualiser=Tool(Program("visualiser.py", {}), Convention.PYTHON),
        source=HOSTILE,
    )
    left = Listing("r5", "Chloé", "a.py", SOURCE.decode())
    right = Listing("r40", HOSTILE, HOSTILE, "\n" * 200 + SOURCE.decode() + HOSTILE)
    pairs = [SimilarPair("sum", left, right, 0.93, (Passage((2, 4), (202, 204)),))]
    standings = rank_records(HOSTILE, records)
    write_site(
        out,
        standings,
        records,
        {"sum": package},
        picture=lambda *_: ACTIVE_SVG,
        similar=pairs,
        unplaced=[(HOSTILE, HOSTILE)],
    )
    far = Excerpt((LONG,), 200, mark=(0, 198, 200))
    drawn = TestResult(HOSTILE, Verdict.WA, evidence=Evidence(output=far, picture=ACTIVE_SVG))
    alone = {
        "run": run_page(package, result(Verdict.WA, tests=(drawn,)), {"sum.py": SOURCE}, author=HOSTILE),
        "standings": standings_page(standings),
        "handback": handback(
            HOSTILE, records[3], comment=HOSTILE, language="ko", unplaced=[(HOSTILE, HOSTILE)]
        ),
    }
    for name, html in alone.items():
        (out / "alone" / name).mkdir(parents=True)
        (out / "alone" / name / "page.html").write_text(html, "utf-8")
    return out


@pytest.fixture(scope="module")
def big_board(tmp_path_factory):
    path = tmp_path_factory.mktemp("board") / "index.html"
    path.write_text(standings_page(contest_standings(450, 3000)), "utf-8")
    return path.as_uri()


def test_clicking_through_the_site(site, page):
    page.goto((site / "index.html").as_uri())
    expect(page.locator("tbody .team")).to_have_text(["Chloé", "김 철수", HOSTILE, LONG])
    expect(page.locator("td.first")).to_have_text("★ 100")
    expect(page.get_by_role("img", name="Score over time")).to_be_visible()

    page.get_by_role("row", name="김 철수").get_by_role("link").click()
    expect(page.locator(".outcome")).to_contain_text("Accepted")
    page.get_by_role("row", name="TLE").get_by_role("link").click()
    expect(page.locator(".failure")).to_contain_text("why 4")
    expect(page.locator(".failure mark")).to_have_text(["input", "output", "expected", "stderr"])

    page.get_by_role("link", name="Sum", exact=True).click()
    base, power = (page.locator(f"msup > {tag}").bounding_box() for tag in ("mi", "mn"))
    assert power["y"] < base["y"], "the browser typesets the formula"
    expect(page.locator(".statistics a")).to_have_text(["김 철수", "Chloé"])
    page.get_by_role("link", name="한국어").click()
    expect(page.locator("h1, .statement h2")).to_have_text(["합", "입력"])
    expect(page.get_by_text("예제 입력 1")).to_be_visible()

    page.get_by_role("link", name="제출 내역", exact=True).click()
    page.get_by_role("searchbox").fill("tle")
    expect(page.locator("tbody tr:visible")).to_have_count(1)

    page.get_by_role("link", name="Similar sources").click()
    twin = page.locator("[data-n='202']")
    expect(twin).not_to_be_in_viewport()
    page.locator("[data-passage]").first.click()
    expect(twin).to_be_in_viewport()
    page.get_by_role("link", name="Chloé").click()
    expect(page.locator("h1")).to_have_text("Chloé")


def test_every_page_is_sound_on_a_phone(site, open_page):
    page = open_page(viewport=PHONE, color_scheme="dark")
    for path in sorted(site.rglob("*.html")):
        page.goto(path.as_uri())
        page.evaluate("() => document.querySelectorAll('details').forEach((each) => (each.open = true))")
        assert not overflows(page), path
        assert page.locator("body script, [style], [onerror], [onload], i:not(.statement *)").count() == 0, (
            path
        )
        assert page.evaluate("() => getComputedStyle(document.body).backgroundColor") == "rgb(17, 20, 25)", (
            path
        )
        assert page.evaluate(
            "() => [...document.querySelectorAll('img[src]')].every((each) => each.naturalWidth)"
        )
        for target in page.evaluate("() => [...document.links].map((each) => each.getAttribute('href'))"):
            assert target.startswith("#") or (path.parent / target).is_file(), (path, target)


def test_hostile_text_shows_as_typed(site, page):
    page.goto((site / "submission" / "r40.html").as_uri())
    assert page.title() == f"{HOSTILE} · Sum"
    for place in ("h1", ".source figcaption", ".source code", ".dialogue", "details:not(.failure) > pre"):
        expect(page.locator(place)).to_contain_text(HOSTILE)
    expect(page.locator(".message")).to_have_text(f"why {HOSTILE}␛[31m{LONG}")


def test_copy_buttons_copy_the_exact_text(site, open_page):
    page = open_page(permissions=["clipboard-read", "clipboard-write"])
    for path, name, text in (
        ("problem/sum.html", "Copy Sample input 2", "40 2\n"),
        ("alone/run/page.html", "Copy sum.py", SOURCE.decode()),
    ):
        page.goto((site / path).as_uri())
        page.get_by_role("button", name=name).press("Enter")
        # "Copied" shows only for a moment, but the label that it displaced is kept from then on.
        expect(page.get_by_role("button", name=name)).to_have_attribute("data-label", "Copy")
        assert page.evaluate("() => navigator.clipboard.readText()") == text


def test_a_far_difference_is_in_view_and_a_picture_enlarges(site, page):
    page.goto((site / "alone" / "run" / "page.html").as_uri())
    expect(page.locator("mark")).to_be_in_viewport()
    picture = page.locator(".picture img")
    small = picture.bounding_box()["width"]
    picture.click()
    assert picture.bounding_box()["width"] > 10 * small


def test_the_scoreboard_by_keyboard(site, page):
    page.goto((site / "index.html").as_uri())
    page.keyboard.press("Tab")
    expect(page.get_by_role("link", name="Skip to the content")).to_be_in_viewport()
    for query, name in (("CHLOE", "Chloé"), (unicodedata.normalize("NFD", "철수"), "김 철수")):
        page.get_by_role("searchbox").fill(query)
        expect(page.locator("tbody .team:visible")).to_have_text([name])
    page.get_by_role("searchbox").blur()
    page.keyboard.press("/")
    expect(page.get_by_role("searchbox")).to_be_focused()
    for _ in range(4):  # the table, two problems, and the cell
        page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page).to_have_url(re.compile("r30.html"))


def test_a_long_board_shows_rows_on_demand_and_searches_them_all(big_board, page):
    page.goto(big_board)
    rows = page.locator("tbody tr:not([hidden])")
    expect(rows).to_have_count(100)
    last = page.locator("tbody .team bdi").last.text_content()
    page.locator("input").fill(last)
    expect(rows).to_have_count(1)
    expect(page.locator("output")).to_have_text("Showing 1 of 450")

    page.evaluate(
        "() => { const main = document.querySelector('main'); judge.replaceContent(main, main.innerHTML); }"
    )
    expect(page.locator("input")).to_have_value(last)
    expect(page.locator("input")).to_be_focused()

    page.locator("input").fill("")
    expect(rows).to_have_count(100)
    for count in (300, 450):
        page.locator("[data-more]").click()
        expect(rows).to_have_count(count)
    expect(page.locator("[data-more]")).to_be_hidden()


def test_without_scripts_every_row_shows(big_board, open_page):
    page = open_page(java_script_enabled=False)
    page.goto(big_board)
    expect(page.locator("tbody tr").last).to_be_visible()
    expect(page.locator("input")).to_be_hidden()


def test_the_fixture_notices_faults(open_page):
    page = open_page()
    with page.expect_console_message():
        page.set_content("<script>console.error('oops')</script>")
    assert "oops" in open_page.faults.pop()


def test_a_wide_table_keeps_its_headings_in_view(big_board, open_page):
    page = open_page(viewport={"width": 700, "height": 600})
    page.goto(big_board)
    page.locator("tbody tr").nth(60).scroll_into_view_if_needed()
    expect(page.locator("tbody tr").first).not_to_be_in_viewport()
    expect(page.locator("thead .team")).to_be_in_viewport()
