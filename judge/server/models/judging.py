"""Judgements, and the workers and rejudges that make them."""

import zlib

import msgspec
from django.db import models
from django.utils import timezone

from judge.model import SubmissionResult
from judge.records.results import judged_submission
from judge.server.models.accounts import User
from judge.server.models.contests import Contest
from judge.server.models.jobs import JobFields
from judge.server.models.problems import ProblemVersion
from judge.server.models.submissions import Hack, Submission


class Worker(models.Model):
    """One run of a judging process."""

    name = models.CharField(max_length=100, unique=True)
    host = models.CharField(max_length=255, blank=True)
    version = models.CharField(max_length=32, blank=True)  # of judge
    sandbox = models.CharField(max_length=16, blank=True)
    slots = models.PositiveIntegerField(default=1)
    languages = models.JSONField(default=list)  # the ids of the languages that it can judge
    calibration_s = models.FloatField(null=True)  # CPU time of the calibration program
    started = models.DateTimeField(default=timezone.now)
    heartbeat = models.DateTimeField(default=timezone.now)  # by the database's clock
    stopping = models.BooleanField(default=False)  # it is finishing its work, and takes no more
    stopped = models.DateTimeField(null=True)  # when it left
    judged = models.PositiveIntegerField(default=0)
    busy_s = models.FloatField(default=0)  # summed over its slots


class Rejudge(models.Model):
    """A request to judge submissions again. Its judgements do not count until it is applied."""

    class State(models.TextChoices):
        OPEN = "open"  # being judged, or waiting for an organiser's decision
        APPLIED = "applied"
        OVERTAKEN = "overtaken"  # newer judgements counted already, so none of its own ever did
        CANCELLED = "cancelled"

    contest = models.ForeignKey(Contest, models.CASCADE, related_name="rejudges")
    author = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    hack = models.ForeignKey(Hack, models.SET_NULL, null=True, related_name="rejudges")
    reason = models.CharField(max_length=200, blank=True)
    automatic = models.BooleanField(default=False)  # applied without a preview
    state = models.CharField(max_length=12, choices=State, default=State.OPEN)
    created = models.DateTimeField(default=timezone.now)
    closed = models.DateTimeField(null=True)


class Judgement(JobFields):
    """One judging of a submission. Every submission has exactly one current judgement, which counts."""

    class State(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        DONE = "done"
        CANCELLED = "cancelled"

    submission = models.ForeignKey(Submission, models.CASCADE, related_name="judgements")
    current = models.BooleanField(default=True)
    rejudge = models.ForeignKey(Rejudge, models.CASCADE, null=True, related_name="judgements")
    state = models.CharField(max_length=12, choices=State, default=State.QUEUED)
    worker = models.ForeignKey(Worker, models.SET_NULL, null=True, related_name="judgements")
    version = models.ForeignKey(ProblemVersion, models.CASCADE, null=True, related_name="+")
    queued = models.DateTimeField(default=timezone.now)
    started = models.DateTimeField(null=True)
    finished = models.DateTimeField(null=True)

    # Set while it runs.
    stage = models.CharField(max_length=12, blank=True)  # a judge.grading.Stage
    tests_total = models.PositiveIntegerField(default=0)
    progress = models.JSONField(default=list)  # the verdict of each test settled so far, in order

    # Set when it is done, from `result_fields`.
    verdict = models.CharField(max_length=3, blank=True)
    score_text = models.TextField(blank=True)  # an exact fraction
    group_scores = models.JSONField(default=dict)  # exact fractions, where they add up to the score
    time_s = models.FloatField(default=0)
    memory_mib = models.FloatField(default=0)
    failed_test = models.TextField(blank=True)
    result_data = models.BinaryField(null=True)  # a SubmissionResult as JSON, compressed

    class Meta:
        constraints = [
            *JobFields.Meta.constraints,
            models.UniqueConstraint(
                fields=["submission"], condition=models.Q(current=True), name="one_current_judgement"
            ),
        ]
        indexes = [
            models.Index(fields=["state", "id"], name="judgements_by_state"),
            models.Index(fields=["verdict", "id"], name="judgements_by_verdict"),
        ]

    @property
    def is_pending(self) -> bool:
        return self.state in (self.State.QUEUED, self.State.RUNNING)

    @property
    def result(self) -> SubmissionResult | None:
        """The whole result, secret data included. For contestants, use `access.Viewer.result`."""
        if self.result_data is None:
            return None
        return msgspec.json.decode(zlib.decompress(self.result_data), type=SubmissionResult, dec_hook=_exact)

    @classmethod
    def result_fields(cls, result: SubmissionResult) -> dict[str, object]:
        """The fields of a judgement that has just ended, for `update` or `create`."""
        groups = judged_submission("", "", "", None, result).groups
        return {
            "state": cls.State.DONE,
            "finished": timezone.now(),
            "stage": "",
            "progress": [],
            "verdict": result.verdict.value,
            "score_text": str(result.score),
            "group_scores": {name: str(score) for name, score in groups.items()},
            "time_s": result.time_s,
            "memory_mib": result.memory_mib,
            "failed_test": result.failure.name if result.failure else "",
            "result_data": zlib.compress(msgspec.json.encode(result, enc_hook=str)),
        }


def _exact(kind: type, text: str) -> object:
    return kind(text)
