"""The append-only log of changes, which drives the event feed and keeps caches fresh."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from django.db import connection, models, transaction
from django.utils import timezone

from judge.server.models.contests import Contest
from judge.server.models.rows import row_where


class Change(models.TextChoices):
    CONTEST = "contest"
    PROBLEM = "problem"
    USER = "user"
    SUBMISSION = "submission"
    JUDGEMENT = "judgement"  # it started, ended, or became or ceased to be current
    HACK = "hack"
    CLARIFICATION = "clarification"
    ANNOUNCEMENT = "announcement"


class Event(models.Model):
    """Names the object that changed. Readers look up its present state, as far as they may see it."""

    contest = models.ForeignKey(Contest, models.CASCADE, related_name="events", db_index=False)
    kind = models.CharField(max_length=16, choices=Change)
    object_id = models.BigIntegerField()  # the primary key
    time = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [models.Index(fields=["contest", "id"], name="events_in_order")]


class Changes:
    def __init__(self, contest: Contest) -> None:
        self.contest = contest  # as read under the lock
        self.events: list[Event] = []

    def add(self, kind: Change, *object_ids: int) -> None:
        self.extend(kind, object_ids)

    def extend(self, kind: Change, object_ids: Iterable[int]) -> None:
        self.events += [Event(contest=self.contest, kind=kind, object_id=each) for each in object_ids]


@contextmanager
def changing(contest_id: int) -> Iterator[Changes]:
    """A transaction that locks the contest and logs its changes. Open it before any write; keep it short.

    A contest's transactions run one at a time, so its events become visible in the order of their ids, and
    a reader that has seen one has missed no earlier one. As each takes the same lock first, they cannot
    deadlock each other.
    """
    with transaction.atomic():
        # A transaction on SQLite holds the lock of the whole database already.
        lock = "FOR NO KEY UPDATE" if connection.vendor == "postgresql" else ""
        contest = row_where(Contest, f"id = %s {lock}", contest_id)
        assert contest is not None
        changes = Changes(contest)
        yield changes
        if changes.events:
            contest.revision = Event.objects.bulk_create(changes.events, batch_size=2000)[-1].pk
            with connection.cursor() as cursor:
                cursor.execute(
                    "UPDATE server_contest SET revision = %s WHERE id = %s", [contest.revision, contest_id]
                )
