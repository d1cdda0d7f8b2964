"""A contest's times and rules."""

from datetime import datetime, timedelta
from enum import StrEnum

from django.db import models
from django.utils import timezone

from judge.server.models.accounts import Role, User
from judge.server.models.rows import row_where
from judge.standings.model import Rules


class Feedback(models.TextChoices):
    """What contestants learn of their own submissions before the end. Secret data is never shown."""

    VERDICT = "verdict"  # the verdict, the score and the compiler's messages
    GROUPS = "groups"  # also each group's result, and the samples in full
    TESTS = "tests"  # also each test's verdict, time and memory


class Phase(StrEnum):
    PRACTICE = "practice"  # no clock
    BEFORE = "before"
    RUNNING = "running"
    ENDED = "ended"


class Contest(models.Model):
    """The site shows the active contest; earlier ones keep their data. Without `start`, it is practice."""

    slug = models.CharField(max_length=36, unique=True)  # its id in the API
    name = models.CharField(max_length=200)
    description = models.TextField(blank=True)  # Markdown, for the front page
    active = models.BooleanField(default=False)
    created = models.DateTimeField(default=timezone.now)
    start = models.DateTimeField(null=True, blank=True)
    duration = models.DurationField(null=True, blank=True)
    freeze_duration = models.DurationField(null=True, blank=True)  # counted back from the end
    thawed = models.DateTimeField(null=True, blank=True)  # when the freeze ends; may be in the future
    rules = models.CharField(max_length=8, default=Rules.ICPC.value)
    penalty_min = models.PositiveIntegerField(default=20)
    feedback = models.CharField(max_length=8, choices=Feedback, default=Feedback.TESTS)
    registration_open = models.BooleanField(default=True)
    languages = models.JSONField(default=list, blank=True)  # the ids of those allowed; empty: all
    # The contest file as it was last applied, so that a restart does not undo the organisers' edits.
    applied_file = models.JSONField(default=dict, blank=True)
    revision = models.BigIntegerField(default=0)  # the id of its latest event

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["active"], condition=models.Q(active=True), name="one_active_contest"
            )
        ]

    @classmethod
    def current(cls) -> "Contest":
        if contest := row_where(cls, "active"):
            return contest
        raise cls.DoesNotExist("no contest is active")

    @property
    def origin(self) -> datetime:
        """The moment that contest times are counted from."""
        return self.start or self.created

    @property
    def end(self) -> datetime | None:
        return self.start + self.duration if self.start and self.duration else None

    @property
    def freeze(self) -> datetime | None:
        return self.end - self.freeze_duration if self.end and self.freeze_duration else None

    def teams(self) -> "models.QuerySet[User]":
        """The accounts that are on its scoreboard."""
        return User.objects.filter(role=Role.CONTESTANT, is_active=True)

    def time_ms(self, moment: datetime) -> int:
        return (moment - self.origin) // timedelta(milliseconds=1)

    def phase(self, now: datetime | None = None) -> Phase:
        if self.start is None:
            return Phase.PRACTICE
        now = now or timezone.now()
        if now < self.start:
            return Phase.BEFORE
        return Phase.ENDED if self.end and now >= self.end else Phase.RUNNING

    def is_frozen(self, now: datetime | None = None) -> bool:
        now = now or timezone.now()
        return self.freeze is not None and now >= self.freeze and not (self.thawed and now >= self.thawed)

    def counts(self, received: datetime) -> bool:
        """Whether a submission received at this time is scored."""
        return received >= self.origin and (self.end is None or received < self.end)
