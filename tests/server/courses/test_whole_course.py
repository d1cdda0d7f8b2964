"""One course from joining to the gradebook, in a browser, against the real server and PostgreSQL."""

from playwright.sync_api import expect

from tests.browser import PHONE, chromium, open_page  # noqa: F401
from tests.server.courses.term import CANVAS, PACKAGE, zipped
from tests.server.live import LiveServer
from tests.server.queue.sums import LUCKY
from tests.server.web.test_whole_contest import Person


def follow(person, *links):
    for name in links:
        person.page.locator("main").get_by_role("link", name=name, exact=True).click()
        person.page.wait_for_load_state()


def test_a_whole_course(home, tmp_path, postgres, open_page):  # noqa: F811
    (tmp_path / "sum.zip").write_bytes(zipped(PACKAGE))
    (tmp_path / "canvas.csv").write_bytes(CANVAS.encode())
    (tmp_path / "mine.py").write_text("print(0)")
    env = {"JUDGE_DATABASE_URL": postgres.create_database()}
    with LiveServer(home, "--workers", "1", env=env, cwd=tmp_path) as server:
        tess, ada = (
            Person(open_page(timezone_id="Asia/Seoul"), server),
            Person(open_page(viewport=PHONE), server),
        )
        tess.register("tess")
        tess.go("/courses")
        tess.fill({"name": "Programming 1"}, "Make the course")
        code = tess.page.locator("#code").inner_text()
        follow(tess, "New homework")
        tess.fill({"title": "Loops", "due": "2090-01-01T09:00"}, "Save")
        tess.page.locator("[name=package]").set_input_files(tmp_path / "sum.zip")
        tess.fill({"points": "50"}, "Add")

        ada.register("ada")
        ada.go("/courses")
        ada.fill({"code": code}, "Join")
        expect(ada.page.locator("main time")).to_have_attribute("datetime", "2090-01-01T00:00:00.000+00:00")
        follow(ada, "Loops", "A. Homework sum")
        ada.page.locator("[name=upload]").set_input_files(tmp_path / "mine.py")
        ada.fill({}, "Submit")
        ada.sees("Visible tests: 0 passed, 1 failed")
        follow(ada, "Edit and send again")
        expect(ada.page.locator(".editor")).to_contain_text("print(0)")
        ada.fill({"source": LUCKY}, "Submit")
        ada.sees("Visible tests: 1 passed, 0 failed")

        follow(tess, "Grades", "25")
        tess.fill({"text": "Read the input."}, "Add the comment")
        follow(tess, "Gradebook")
        expect(tess.page.locator("#gradebook tbody")).to_contain_text("25Not due yet")
        follow(tess, "25")
        tess.fill({"score": "25"}, "Save")
        follow(tess, "Gradebook")
        expect(tess.page.locator("#gradebook tbody")).to_contain_text("25 / 50")
        ada.page.reload()
        ada.sees("Read the input.")

        follow(tess, "Members")
        tess.page.locator("[name=roster]").set_input_files(tmp_path / "canvas.csv")
        tess.fill({}, "Save the roster")
        personal_code = tess.page.locator("tr", has_text="Lee, Ann").locator("code").inner_text()
        ada.go(f"/courses?code={personal_code}")
        ada.fill({}, "Join")
        follow(tess, "Homework", "Loops", "Upload file")
        tess.page.locator("[name=anyway]").check()
        with tess.page.expect_download() as download:
            tess.press("Download")
        assert b"ann@example.org,A,5,4\r\n" in download.value.path().read_bytes()
