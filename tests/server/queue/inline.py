"""Judges in the test's own process, through the code that a worker runs."""

from uuid import uuid4

from judge.grading.admission import OUTPUTS
from judge.server.models import Worker
from judge.server.queue.jobs import jobs_in
from judge.server.worker.runner import JobRunner


def ticketed(job):
    """The job as it is now. If no pool has given it a ticket, it gets one without an entry in the queue."""
    rows = type(job).objects.filter(pk=job.pk)
    rows.filter(ticket=None).update(ticket=uuid4())
    return rows.get()


def next_job():
    firsts = (waiting.order_by("priority", "pk").first() for waiting in jobs_in("queued"))
    job = min(filter(None, firsts), key=lambda job: job.priority, default=None)
    return job and ticketed(job)


def judge_pending(engine, limit=None):
    """Does the waiting jobs in turn, and those that they cause. Returns how many it did."""
    # It counts as stopped, so that nothing is sent to the queue for it.
    languages = [*engine.config.languages, OUTPUTS]
    defaults = {"sandbox": engine.level.value, "languages": languages, "stopped": "2000-01-01T00:00Z"}
    runner = JobRunner(engine, Worker.objects.get_or_create(name="inline", defaults=defaults)[0])
    done = 0
    while done != limit and (job := next_job()):
        runner.run(job.ticket)
        done += 1
    Worker.objects.filter(name="inline").update(**runner.totals)
    return done
