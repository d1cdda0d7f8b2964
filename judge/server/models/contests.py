"""A contest's times and rules."""

from datetime import datetime, timedelta
from enum import StrEnum

from django.db import models
from django.utils import timezone

from judge.model import Frozen
from judge.server.models.accounts import User
from judge.server.models.rows import row_where
from judge.standings.model import Rules

ARCHIVE = "practice"  # the id of the archive among the contests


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


class Window(Frozen):
    """The time in which somebody's submissions are scored. `window_of` gives it."""

    start: datetime
    end: datetime | None  # None: there is no clock

    def __contains__(self, moment: datetime) -> bool:
        return moment >= self.start and (self.end is None or moment < self.end)

    def time_ms(self, moment: datetime) -> int:
        return (moment - self.start) // timedelta(milliseconds=1)

    def phase(self, now: datetime) -> Phase:
        if self.end is None:
            return Phase.PRACTICE
        return Phase.BEFORE if now < self.start else Phase.RUNNING if now < self.end else Phase.ENDED


class Contest(models.Model):
    """A contest. Without `start` it has no clock, and never ends.

    The row whose slug is ARCHIVE holds the archive's name and rules. The archive has no clock and no
    participations, and its submissions do not lock that row.
    """

    class Entry(models.TextChoices):
        OPEN = "open"  # a first submission enters its author
        CODE = "code"  # whoever knows `entry_code` may enter
        LIST = "list"  # only its managers enter people

    slug = models.CharField(max_length=36, unique=True)  # its id in addresses and in the API
    name = models.CharField(max_length=200)
    description = models.TextField(blank=True)  # Markdown, for its front page
    featured = models.BooleanField(default=False)  # the addresses that name no contest lead to it
    public = models.BooleanField(default=True)  # False: only its managers and entrants know of it
    rated = models.BooleanField(default=False)
    managers = models.ManyToManyField(User, related_name="managed_contests", through="Manager")
    entry = models.CharField(max_length=8, choices=Entry, default=Entry.OPEN)
    entry_code = models.CharField(max_length=64, blank=True)
    team_size = models.PositiveIntegerField(default=1)  # the most people in one participation
    # If set, each entrant starts a clock of this length, at any time while the contest runs.
    window = models.DurationField(null=True, blank=True)
    last_own_end = models.DateTimeField(null=True, blank=True)  # the latest `own_end` of a live participation
    created = models.DateTimeField(default=timezone.now)
    start = models.DateTimeField(null=True, blank=True)
    duration = models.DurationField(null=True, blank=True)
    freeze_duration = models.DurationField(null=True, blank=True)  # counted back from the end
    thawed = models.DateTimeField(null=True, blank=True)  # when the freeze ends; may be in the future
    rules = models.CharField(max_length=8, default=Rules.ICPC.value)
    penalty_min = models.PositiveIntegerField(default=20)
    feedback = models.CharField(max_length=8, choices=Feedback, default=Feedback.TESTS)
    languages = models.JSONField(default=list, blank=True)  # the ids of those allowed; empty: all
    # The contest file as it was last applied, so that a restart does not undo the organisers' edits.
    applied_file = models.JSONField(default=dict, blank=True)
    revision = models.BigIntegerField(default=0)  # the id of its latest event

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["featured"], condition=models.Q(featured=True), name="one_featured_contest"
            )
        ]

    @classmethod
    def current(cls) -> "Contest":
        """The featured contest, or else the archive."""
        return row_where(cls, "featured") or cls.archive()

    @classmethod
    def archive(cls) -> "Contest":
        found = row_where(cls, "slug = %s", ARCHIVE)
        defaults = {"name": "Practice", "rules": Rules.IOI.value}
        return found or cls.objects.get_or_create(slug=ARCHIVE, defaults=defaults)[0]

    @property
    def is_archive(self) -> bool:
        return self.slug == ARCHIVE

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

    @property
    def closes(self) -> datetime | None:
        """When the time of the last entrant runs out. Extra time can make this later than the end."""
        return self.end and max(self.end, self.last_own_end or self.end)

    def time_ms(self, moment: datetime) -> int:
        return (moment - self.origin) // timedelta(milliseconds=1)

    def phase(self, now: datetime | None = None) -> Phase:
        """It counts as running until it closes. For one entrant's phase, use `window_of`."""
        return Window(self.origin, self.closes).phase(now or timezone.now())

    @property
    def enters_on_submission(self) -> bool:
        return self.entry == self.Entry.OPEN and self.public and not self.is_archive

    def takes_entries(self, now: datetime) -> bool:
        return not self.is_archive and (self.end is None or now < self.end)

    def is_frozen(self, now: datetime | None = None) -> bool:
        now = now or timezone.now()
        return self.freeze is not None and now >= self.freeze and not (self.thawed and now >= self.thawed)

    def is_over(self, now: datetime | None = None) -> bool:
        """Whether it has closed and thawed. `access.rules.is_over` says the same in SQL."""
        return self.phase(now) is Phase.ENDED and not self.is_frozen(now)


class Manager(models.Model):
    """Gives a user an administrator's rights within one contest."""

    contest = models.ForeignKey(Contest, models.CASCADE, related_name="+", db_index=False)
    user = models.ForeignKey(User, models.CASCADE, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["contest", "user"], name="one_manager_of_a_user")]
