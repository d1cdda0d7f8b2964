"""/health and /metrics. Both read only the database, so every web process gives the same answer."""

from collections.abc import Iterator
from http import HTTPStatus

from django.db.models import Count
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from judge.model import Verdict
from judge.server.access.rules import is_over
from judge.server.models import Contest, Judgement, Submission, Token, User
from judge.server.monitoring.health import queue_status
from judge.server.outages import OUTAGE
from judge.server.queue.pools import live_pools

LATEST_OF_ARCHIVE = 10_000  # counting all of its submissions would be too slow for every scrape


@require_safe
@never_cache
def health(request: HttpRequest) -> HttpResponse:
    """Answers 200 even without workers, because the site still takes submissions then."""
    try:
        status = "ok" if live_pools() else "no-workers"
    except OUTAGE:
        return JsonResponse({"status": "no-database"}, status=HTTPStatus.SERVICE_UNAVAILABLE)
    return JsonResponse({"status": status})


@require_safe
@never_cache
def metrics(request: HttpRequest) -> HttpResponse:
    """For administrators only, because the counts of verdicts would reveal results during a freeze."""
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    user = Token.owner(token.strip()) if scheme.lower() == "bearer" else request.user
    if isinstance(user, User) and user.is_admin:
        return HttpResponse(generate_latest(_SiteCollector()), content_type=CONTENT_TYPE_LATEST)
    return HttpResponse(
        "The metrics need an administrator's token: send Authorization: Bearer TOKEN.\n",
        status=HTTPStatus.FORBIDDEN if isinstance(user, User) else HTTPStatus.UNAUTHORIZED,
        headers={"Content-Type": "text/plain", "WWW-Authenticate": "Bearer"},
    )


class _SiteCollector(Collector):
    def collect(self) -> Iterator[Metric]:
        status = queue_status(listed_jobs=0)
        alive = [each.worker for each in status.workers if each.is_alive]
        for name, meaning, value in (
            ("jobs_waiting", "Jobs that wait for a worker.", status.waiting),
            ("jobs_blocked", "Waiting jobs that no live worker can take.", status.blocked),
            ("jobs_running", "Jobs being judged.", status.running),
            ("oldest_wait_seconds", "The longest wait of a job that is no rejudge.", status.oldest_wait_s),
            ("workers", "Live workers.", len(alive)),
            ("slots", "Jobs that the live workers can do at once.", sum(each.slots for each in alive)),
            ("speed_ratio", "The slowest worker's calibration time over the fastest's.", status.speed_ratio),
        ):
            yield GaugeMetricFamily(f"judge_{name}", meaning, value)

        labels = ["worker"]
        up = GaugeMetricFamily("judge_worker_up", "Whether the worker is alive.", labels=labels)
        speed = GaugeMetricFamily("judge_worker_calibration_seconds", "Its calibration time.", labels=labels)
        jobs = CounterMetricFamily("judge_worker_jobs", "Jobs that it has done.", labels=labels)
        busy = CounterMetricFamily(
            "judge_worker_busy_seconds", "Time on jobs, summed over its slots.", labels=labels
        )
        for each in status.workers:
            worker = each.worker
            up.add_metric([worker.name], each.is_alive)
            speed.add_metric([worker.name], worker.calibration_s or 0)
            jobs.add_metric([worker.name], worker.judged)
            busy.add_metric([worker.name], worker.busy_s)
        yield from (up, speed, jobs, busy)

        verdicts = GaugeMetricFamily(
            "judge_submissions", "Those of the featured contest, or the archive's latest.", labels=["verdict"]
        )
        for verdict, count in _verdict_counts(Contest.current()).items():
            verdicts.add_metric([verdict], count)
        yield verdicts
        by_contest = GaugeMetricFamily(
            "judge_contest_submissions", "Those of each contest under way.", labels=["contest", "verdict"]
        )
        now = timezone.now()
        for contest in Contest.objects.filter(~is_over(now), start__lte=now):
            for verdict, count in _verdict_counts(contest).items():
                by_contest.add_metric([contest.slug, verdict], count)
        yield by_contest


def _verdict_counts(contest: Contest) -> dict[str, int]:
    counted = contest.submissions.filter(kind=Submission.Kind.SOLUTION)
    if contest.is_archive:
        counted = counted.order_by("-pk")[:LATEST_OF_ARCHIVE]
    current = Judgement.objects.filter(current=True, submission__in=counted)
    counts = dict(current.values_list("verdict").annotate(Count("pk")))
    return {verdict or "pending": counts.get(verdict, 0) for verdict in (*Verdict, "")}
