"""Which workers are alive, and which of them can take a job.

A slot is room for one job at a time. Workers with the same languages and number of slots form a pool, and
each pool has one queue. So a worker polls one queue however many languages it has, and jobs run in order of
priority whatever their language.
"""

import os
from datetime import timedelta
from typing import Any

from django.db.models import Count, QuerySet
from django.db.models.functions import Now

from judge.cache import digest
from judge.errors import UsageError
from judge.model import Frozen
from judge.server.models import Worker
from judge.server.models.rows import built_once


def _lost_after_s() -> float:
    given = os.environ.get("JUDGE_WORKER_TIMEOUT") or "15"
    if not (given.isdecimal() and 2 <= int(given) <= 3600):
        raise UsageError(f"JUDGE_WORKER_TIMEOUT must be from 2 to 3600 whole seconds, not {given!r}")
    return int(given)


LOST_AFTER_S = _lost_after_s()


class Pool(Frozen):
    name: str
    languages: frozenset[str]
    slots: int  # summed over its workers

    def takes(self, needs: str) -> bool:
        return self.languages.issuperset(needs.split())


def pool_name(worker: Worker) -> str:
    return f"judge-{worker.slots}-{digest(sorted(worker.languages))[:12]}"


def live_workers() -> QuerySet[Worker]:
    """Those with a recent heartbeat. It is timed by the database, so the machines' clocks need not agree."""
    return Worker.objects.filter(stopped=None, heartbeat__gt=Now() - timedelta(seconds=LOST_AFTER_S))


def live_pools() -> list[Pool]:
    """The pools of the live workers, leaving out workers that are stopping."""
    return [
        Pool(pool_name(Worker(slots=slots, languages=languages)), frozenset(languages), slots * count)
        for slots, languages, count in _kinds_of_worker()
    ]


@built_once
def _kinds_of_worker() -> QuerySet[Worker, Any]:
    return live_workers().filter(stopping=False).values_list("slots", "languages").annotate(Count("pk"))


def missing_languages(needs: str, pools: list[Pool]) -> tuple[str, ...]:
    """The languages that a job needs and the best suited of these pools lacks. `pools` must not be empty."""
    return min((tuple(sorted(set(needs.split()) - pool.languages)) for pool in pools), key=len)
