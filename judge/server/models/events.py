"""The append-only log of changes, which drives the event feed and keeps caches fresh."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from django.db import connection, models, transaction
from django.utils import timezone

from judge.server.models.contests import ARCHIVE, Contest
from judge.server.models.problems import Problem
from judge.server.models.rows import execute, insert_row, row_where, row_with_id, update_row


class Change(models.TextChoices):
    CONTEST = "contest"
    TASK = "task"
    ENTRANT = "entrant"  # a participation or, in the archive, a user
    CLOCK = "clock"  # a participation whose window was moved
    SUBMISSION = "submission"
    JUDGEMENT = "judgement"  # it started, ended, or became or ceased to be current
    HACK = "hack"
    CLARIFICATION = "clarification"
    ANNOUNCEMENT = "announcement"
    # A manager's rulings on a participation. They tell a disqualified entrant from a disabled account.
    DISQUALIFIED = "disqualified"
    REINSTATED = "reinstated"


class Event(models.Model):
    """Names the object that changed. Readers look up its present state, as far as they may see it."""

    # Null for an event of the archive that `tallies.catch_up_archive` has yet to put in order.
    contest = models.ForeignKey(Contest, models.CASCADE, null=True, related_name="events", db_index=False)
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
        self.events += [Event(kind=kind, object_id=each) for each in object_ids]


@contextmanager
def changing(contest_id: int, problem_id: int | None = None) -> Iterator[Changes]:
    """A transaction that locks the contest and logs its changes. Open it before any write; keep it short.

    A contest's transactions run one at a time, so its events become visible in the order of their ids, and
    a reader that has seen one has missed no earlier one. As each takes the same lock first, they cannot
    deadlock each other.

    Give `problem_id` for a change that concerns one problem, such as a submission or a verdict. In the
    archive, only that problem is then locked. Locks are taken in this order: contest, problems, users.
    """
    with transaction.atomic():
        # A transaction on SQLite holds the lock of the whole database already.
        lock = "FOR NO KEY UPDATE" if connection.vendor == "postgresql" else ""
        spared = "" if problem_id is None else ARCHIVE
        locked = row_where(Contest, f"id = %s AND slug <> %s {lock}", contest_id, spared)
        if lock and locked is None and problem_id is not None:
            execute(f"SELECT 1 FROM server_problem WHERE id = %s {lock}", problem_id)
        changes = Changes(locked or row_with_id(Contest, contest_id))
        yield changes
        for event in changes.events:
            event.contest = locked
        Event.objects.bulk_create(changes.events[:-1], batch_size=2000)
        if changes.events:
            last = insert_row(changes.events[-1])  # usually the only one
            if locked:
                locked.revision = last.pk
                update_row(Contest, {"id": contest_id}, revision=last.pk)


def lock_problems(ids: Iterable[int]) -> None:
    """Locks the problems until the transaction ends."""
    if connection.vendor == "postgresql":
        rows = Problem.objects.filter(pk__in=ids).order_by("pk").select_for_update(no_key=True)
        list(rows.values_list("pk"))


def log_in_archive(kind: Change, object_ids: Iterable[int]) -> None:
    """Logs changes to the archive without taking a lock. Call it in the transaction that makes them."""
    Event.objects.bulk_create((Event(kind=kind, object_id=each) for each in object_ids), batch_size=2000)
