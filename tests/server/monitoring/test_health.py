from datetime import timedelta

from django.db import connection
from django.test import Client
from django.utils import timezone
from prometheus_client.parser import text_string_to_metric_families

from judge.server.judging.claims import claim
from judge.server.models import Token
from judge.server.monitoring.health import queue_status
from tests.server.queue.inline import judge_pending, ticketed
from tests.server.queue.sums import RIGHT


def test_a_waiting_job_shows_why(send, make_worker):
    python = send(RIGHT)
    send("class A {}", name="A.java")
    assert [job.reason for job in queue_status().jobs] == ["no-worker"] * 2
    claim(ticketed(python), make_worker("w"))
    status = queue_status()
    assert [(job.worker, job.reason, job.missing) for job in status.jobs] == [
        ("w", "", ()),
        ("", "no-language", ("java",)),
    ]
    assert (status.running, status.waiting, status.blocked, status.workers[0].state) == (1, 1, 1, "busy")


def test_only_live_workers_count_for_the_speed_warning(make_worker):
    make_worker("fast", calibration_s=0.10)
    make_worker("near", calibration_s=0.12, stopping=True)
    make_worker("lost", calibration_s=0.50, heartbeat=timezone.now() - timedelta(minutes=1))
    make_worker("left", calibration_s=0.01, stopped=timezone.now())
    make_worker("forgotten", heartbeat=timezone.now() - timedelta(days=1))
    status = queue_status()
    assert [each.state for each in status.workers] == ["idle", "stopping", "stopped", "lost"]
    assert not status.speeds_differ
    make_worker("slow", calibration_s=0.20)
    assert (queue_status().speeds_differ, queue_status().speed_ratio) == (True, 2)


def test_health(contest, make_worker, monkeypatch):
    assert Client().get("/health").json() == {"status": "no-workers"}
    make_worker("w")
    assert Client().get("/health").json() == {"status": "ok"}
    connection.close()
    monkeypatch.setitem(connection.settings_dict, "NAME", "/no/such/folder/site.sqlite3")
    reply = Client().get("/health")
    assert (reply.status_code, reply.json()) == (503, {"status": "no-database"})


def test_metrics_are_for_organisers(send, ada, make_user, make_worker, engine):
    def get(user):
        return Client().get("/metrics", headers={"Authorization": f"Bearer {user and Token.issue(user)}"})

    send(RIGHT)
    judge_pending(engine)
    send(RIGHT)
    make_worker('w"\n', calibration_s=0.25)
    assert [get(None).status_code, get(ada).status_code] == [401, 403]
    text = get(make_user("olga", role="organiser")).content.decode()
    samples = {
        (sample.name, *sample.labels.values()): sample.value
        for family in text_string_to_metric_families(text)
        for sample in family.samples
    }
    assert samples["judge_jobs_waiting",] == samples["judge_workers",] == 1
    assert samples["judge_submissions", "AC"] == samples["judge_worker_jobs_total", "inline"] == 1
    assert samples["judge_worker_calibration_seconds", 'w"\n'] == 0.25
