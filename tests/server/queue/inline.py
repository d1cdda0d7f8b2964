"""Judges in the test's own process, through the code that a worker runs."""

from judge.server.models import Job, Worker
from judge.server.queue import sweeping
from judge.server.queue.jobs import QUEUED
from judge.server.worker.runner import JobRunner


def judge_pending(engine, limit=None):
    """Does the waiting jobs in turn, and those that they cause. Returns how many it did."""
    # It counts as stopped, so that nothing is sent to the queue for it.
    languages = list(engine.config.languages)
    defaults = {"sandbox": engine.level.value, "languages": languages, "stopped": "2000-01-01T00:00Z"}
    runner = JobRunner(engine, Worker.objects.get_or_create(name="inline", defaults=defaults)[0])
    sweeping.adopt_work_without_jobs()
    done = 0
    while done != limit and (job := Job.objects.filter(QUEUED).order_by("priority", "pk").first()):
        runner.run(job.ticket)
        done += 1
    return done
