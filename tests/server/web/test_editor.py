"""The submit form: its editor and its draft in a real browser, and what it keeps without JavaScript."""

import threading

import pytest
from django.contrib.sessions.models import Session
from django.core.handlers.wsgi import WSGIHandler
from django.core.servers.basehttp import ThreadedWSGIServer, WSGIRequestHandler
from django.db import OperationalError
from playwright.sync_api import expect

from judge.server.judging import submitting
from judge.server.models import SourceFile, Submission
from tests.browser import PHONE, chromium, open_page, overflows  # noqa: F401
from tests.server.conftest import PASSWORD

SUBMIT = "/contests/test/problems/sum/submit"


@pytest.fixture(autouse=True)
def _database_beside_playwright(monkeypatch):
    """Playwright's event loop shares the tests' thread, where Django would refuse to query."""
    monkeypatch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")


@pytest.fixture
def visit(scene, open_page):  # noqa: F811
    """Opens a page as ada. The site runs in this process, so that a test can reach its database."""
    with ThreadedWSGIServer(("127.0.0.1", 0), WSGIRequestHandler) as server:
        server.set_app(WSGIHandler())
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        site, pages = f"http://127.0.0.1:{server.server_port}", []

        def open_one(path=SUBMIT, **options):
            page = open_page(base_url=site, **options)
            page.set_default_timeout(90_000)
            pages.append(page)
            key = scene.client("ada").cookies["judge_session"].value
            page.context.add_cookies([{"name": "judge_session", "value": key, "url": site}])
            page.goto(path)
            return page

        open_one.faults = open_page.faults
        yield open_one
        for page in pages:  # or they would go on asking the stopped server for news
            page.close()
        server.shutdown()


def press(page, name):
    with page.expect_navigation():
        page.get_by_role("button", name=name, exact=True).click()


def shows(page, text):
    expect(page.locator(".ace_content")).to_contain_text(text)


def test_the_editor_works_by_keyboard_and_keeps_its_draft(visit):
    page = visit()
    page.select_option("[name=language]", "python")
    page.click(".editor")
    page.keyboard.type("if 1")
    expect(page.locator(".ace_keyword")).to_have_text("if")
    page.keyboard.type(":\nprint('합')")
    page.keyboard.press("Escape")
    page.keyboard.press("Tab")
    expect(page.locator("#use-editor")).to_be_focused()
    page.click(".trial summary")
    page.fill("[name=input]", "4 5")

    for code in ("ko", "en"):
        with page.expect_navigation():
            page.click(f"#status a[lang={code}]")
        shows(page, "print('합')")
    Session.objects.all().delete()
    press(page, "Submit")
    assert len(visit.faults) == 1 and "401" in visit.faults.pop()
    page.fill("[name=username]", "ada")
    page.fill("[name=password]", PASSWORD)
    press(page, "Log in")
    page.click(".editor")
    with page.expect_navigation():
        page.keyboard.press("Control+Enter")
    assert Submission.objects.get(kind="solution").sources() == {
        "main.py": "if 1:\n    print('합')\n".encode()
    }

    page.get_by_text("Edit and send again").click()
    expect(page.locator("[name=input]")).to_have_value("4 5")
    page.goto("/account")
    press(page, "Log out")
    assert not page.evaluate("Object.keys(localStorage).filter((key) => key.includes('draft'))")


def test_a_past_submission_a_draft_and_a_file_do_not_destroy_each_other(visit, scene):
    earlier, page = scene.submit("ada", 5, source="EARLIER"), visit()
    page.click(".editor")
    page.keyboard.type("DRAFT")
    page.goto(f"{SUBMIT}?from={earlier.pk}")
    shows(page, "EARLIER")
    page.click("#restore-draft")
    page.reload()
    shows(page, "DRAFT")

    page.set_input_files(
        "[name=upload]", {"name": "a.py", "mimeType": "text/plain", "buffer": b"#" * (8 << 20)}
    )
    page.get_by_role("button", name="Submit").click()
    expect(page.locator("#too-large")).to_be_visible()
    page.set_input_files("[name=upload]", {"name": "a.py", "mimeType": "text/plain", "buffer": b"FILE"})
    press(page, "Submit")
    assert Submission.objects.latest("pk").sources() == {"a.py": b"FILE"}
    page.goto(SUBMIT)
    shows(page, "DRAFT")


@pytest.mark.parametrize("options", [{"java_script_enabled": False}, {"has_touch": True, "is_mobile": True}])
def test_a_plain_text_box_serves_a_phone_and_a_browser_without_scripts(visit, options):
    page = visit(viewport=PHONE, **options)
    page.select_option("[name=language]", "python")
    page.fill("[name=source]", "print(3)")
    assert page.locator(".editor").count() == 0
    if "has_touch" in options:
        page.check("#use-editor")
        shows(page, "print(3)")
        assert not overflows(page)
    press(page, "Submit")
    assert Submission.objects.get().sources() == {"main.py": b"print(3)\n"}


def test_the_browser_counts_a_message_as_the_server_does(visit):
    page = visit("/clarifications")
    page.fill("[name=text]", "😀\n" + "a" * 3999)
    assert not page.evaluate("document.querySelector('[name=text]').checkValidity()")
    page.fill("[name=text]", "😀\n" + "a" * 3998)
    with page.expect_navigation():
        page.evaluate("document.querySelector('[name=text]').form.requestSubmit()")
    expect(page.locator("main")).to_contain_text("Your question was sent")


@pytest.mark.parametrize("status", [401, 403, 404, 413, 500])
def test_a_source_that_is_not_taken_is_handed_back(scene, monkeypatch, status):
    def full_disk(*_, **__):
        raise OperationalError("database or disk is full")

    client = scene.client(
        status != 401 and "ada", raise_request_exception=False, enforce_csrf_checks=status == 403
    )
    if status == 404:
        scene.contest.tasks.update(visible=False)
    if status == 500:
        monkeypatch.setattr(submitting, "enqueue_judgement", full_disk)
    source = "KEPT <b>" + "#" * (status == 413 and 7 << 20)
    response = client.post(
        SUBMIT, {"source": source, "input": "ALSO", "language": "python", "csrfmiddlewaretoken": "x"}
    )
    assert response.status_code == status
    assert "KEPT &lt;b&gt;" in response.text and "ALSO" in response.text
    assert not Submission.objects.exists()


def test_editing_one_of_several_files_keeps_the_others(scene):
    earlier = scene.submit("ada", 5, source="HELPER = 1\n", file="helper.py", entry="main.py")
    SourceFile.objects.create(submission=earlier, name="main.py", content=b"import helper\n")
    assert "import helper" in scene.text("ada", f"{SUBMIT}?from={earlier.pk}")
    address = f"{SUBMIT}?from={earlier.pk}&file=helper.py"
    assert "HELPER = 1" in scene.text("ada", address) and "HELPER" not in scene.text("bob", address)
    scene.client("ada").post(address, {"source": "HELPER = 2", "language": "python"})
    sent = Submission.objects.latest("pk")
    assert (sent.sources(), sent.entry) == (
        {"helper.py": b"HELPER = 2\n", "main.py": b"import helper\n"},
        "main.py",
    )


def test_a_team_mate_s_submission_can_be_edited(scene):
    earlier = scene.submit("ada", 5, source="OURS")
    scene.users["bob"].memberships.update(participation=earlier.participation)
    scene.contest.participations.update(user=None)
    assert "OURS" in scene.text("bob", f"{SUBMIT}?from={earlier.pk}")
