"""The banner with a contest's news, in a real browser."""

from datetime import timedelta

from django.utils import timezone
from playwright.sync_api import expect

from judge.server.models import Announcement
from tests.browser import chromium, open_page  # noqa: F401
from tests.server.web.test_editor import _database_beside_playwright, visit  # noqa: F401

PROBLEM = "/contests/test/problems/sum"


def test_the_banner_leaves_out_what_was_read_in_the_inbox(scene, visit):  # noqa: F811
    now = timezone.now()
    Announcement.objects.create(contest=scene.contest, text="First", created=now)
    page = visit(PROBLEM)
    expect(page.locator("#news:visible span")).to_have_text("First", timeout=90_000)
    with page.expect_request_finished(lambda request: request.url.endswith("/news")):
        page.goto("/inbox")
    Announcement.objects.create(contest=scene.contest, text="Second", created=now + timedelta(seconds=1))
    page.goto(PROBLEM)
    expect(page.locator("#news:visible span")).to_have_text("Second", timeout=90_000)
