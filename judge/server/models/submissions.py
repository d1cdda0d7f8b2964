"""What contestants send."""

from typing import Any

from django.db import models
from django.utils import timezone

from judge.model import Program
from judge.server.models.accounts import User
from judge.server.models.contests import Contest, Window
from judge.server.models.jobs import JobFields
from judge.server.models.participations import Participation, window_of
from judge.server.models.problems import Problem, Task
from judge.server.models.rows import built_once


class Submission(models.Model):
    """A solution or a trial. It is stored in one transaction with its sources and first judgement."""

    class Kind(models.TextChoices):
        SOLUTION = "solution"
        TRIAL = "trial"  # a run on the user's own input, which counts nowhere

    task = models.ForeignKey(Task, models.CASCADE, related_name="submissions", db_index=False)
    # These two repeat the task's, for the indexes.
    contest = models.ForeignKey(Contest, models.CASCADE, related_name="submissions", db_index=False)
    problem = models.ForeignKey(Problem, models.CASCADE, related_name="submissions", db_index=False)
    user = models.ForeignKey(User, models.PROTECT, related_name="submissions", db_index=False)
    # Null in the archive, and for an author who had not entered. Whether it is scored depends on its time.
    participation = models.ForeignKey(Participation, models.PROTECT, null=True, related_name="submissions")
    kind = models.CharField(max_length=8, choices=Kind, default=Kind.SOLUTION)
    received = models.DateTimeField(default=timezone.now)
    language = models.CharField(max_length=36)  # an id of config.yaml
    name = models.CharField(max_length=255, blank=True)  # of its file, as shown to users
    entry = models.CharField(max_length=255, blank=True)
    size_bytes = models.PositiveIntegerField(default=0)
    input = models.BinaryField(null=True)  # of a trial

    class Meta:
        indexes = [
            models.Index(fields=["contest", "id"], name="submissions_of_contest"),
            models.Index(fields=["problem", "id"], name="submissions_to_problem"),
            models.Index(fields=["task", "id"], name="submissions_to_task"),
            models.Index(fields=["user", "id"], name="submissions_by_user"),
            models.Index(fields=["user", "problem"], name="submissions_of_attempt"),
        ]

    @property
    def window(self) -> Window:
        return window_of(self.contest, self.participation)

    @property
    def is_in_time(self) -> bool:
        """Whether it was received within its participation's window."""
        return (self.participation_id is not None or self.contest.is_archive) and self.received in self.window

    def sources(self) -> dict[str, bytes]:
        return {name: bytes(content) for name, content in _sources_of(self.pk)}

    def program(self) -> Program:
        return Program(self.name, self.sources(), language=self.language, entry=self.entry or None)


class Attempt(models.Model):
    """How far one user has come with one problem. `tallies` keeps it. Show it only for a public problem."""

    user = models.ForeignKey(User, models.CASCADE, related_name="attempts", db_index=False)
    problem = models.ForeignKey(Problem, models.CASCADE, related_name="attempts", db_index=False)
    solved = models.DateTimeField(null=True)  # when their first accepted submission was received

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "problem"], name="one_attempt_of_a_user")]
        indexes = [models.Index(fields=["problem", "solved"], name="solvers_in_order")]


class SourceFile(models.Model):
    submission = models.ForeignKey(Submission, models.CASCADE, related_name="files")
    name = models.CharField(max_length=255)
    content = models.BinaryField()


@built_once
def _sources_of(submission_id: int) -> models.QuerySet[SourceFile, Any]:
    return SourceFile.objects.filter(submission=submission_id).order_by("id").values_list("name", "content")


class Hack(JobFields):
    """An input that a contestant sends to make an accepted submission, the target, fail."""

    class State(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        INVALID = "invalid"  # the validator refused the input
        FAILED = "failed"  # the submission passed
        SUCCEEDED = "succeeded"
        ERROR = "error"  # a fault of the judge or the package

    hacker = models.ForeignKey(User, models.PROTECT, related_name="hacks")
    target = models.ForeignKey(Submission, models.CASCADE, related_name="hacks")
    task = models.ForeignKey(Task, models.CASCADE, related_name="hacks")
    received = models.DateTimeField(default=timezone.now)
    state = models.CharField(max_length=12, choices=State, default=State.QUEUED, db_index=True)
    worker = models.ForeignKey("Worker", models.SET_NULL, null=True, related_name="hacks")
    finished = models.DateTimeField(null=True)
    verdict = models.CharField(max_length=3, blank=True)  # the target's, on this input
    message = models.TextField(blank=True)  # the hacker sees it only if the input was invalid
    input = models.BinaryField()

    @property
    def is_pending(self) -> bool:
        return self.state in (self.State.QUEUED, self.State.RUNNING)
