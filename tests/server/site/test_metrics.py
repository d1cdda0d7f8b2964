"""What /metrics counts on a site with no featured contest."""

import re

from django.db import connection
from django.test.utils import CaptureQueriesContext

from judge.server.monitoring import views
from tests.server.queue.sums import WRONG


def test_only_the_archive_s_latest_verdicts_are_read(season, monkeypatch):
    monkeypatch.setattr(views, "LATEST_OF_ARCHIVE", 2)
    task = season.publish()
    season.send("ada", task), season.send("bob", task, WRONG), season.send("cyd", task)
    with CaptureQueriesContext(connection) as queries:
        text = season.text("olga", "/metrics")
    assert re.findall(r'judge_submissions\{verdict="(\w+)"\} ([1-9])', text) == [("AC", "1"), ("WA", "1")]
    [counting] = [each["sql"] for each in queries if "verdict" in each["sql"] and "COUNT" in each["sql"]]
    plan = str(connection.cursor().execute(f"EXPLAIN QUERY PLAN {counting}").fetchall())
    assert "submissions_of_contest" in plan and "SCAN" not in plan
