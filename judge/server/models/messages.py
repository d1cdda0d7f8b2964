"""What people write to each other."""

from django.db import models
from django.utils import timezone

from judge.server.models.accounts import User
from judge.server.models.contests import Contest
from judge.server.models.problems import Task


class Clarification(models.Model):
    """Seen by the asker and the organisers, or by all once it is public."""

    contest = models.ForeignKey(Contest, models.CASCADE, related_name="clarifications")
    task = models.ForeignKey(Task, models.CASCADE, null=True, related_name="+")
    author = models.ForeignKey(User, models.PROTECT, related_name="+")
    question = models.TextField()
    asked = models.DateTimeField(default=timezone.now)
    answer = models.TextField(blank=True)
    answered = models.DateTimeField(null=True)
    public = models.BooleanField(default=False)

    class Meta:
        indexes = [models.Index(fields=["contest", "answered"], name="answers_in_order")]


class Announcement(models.Model):
    contest = models.ForeignKey(Contest, models.CASCADE, related_name="announcements")
    task = models.ForeignKey(Task, models.CASCADE, null=True, related_name="+")
    text = models.TextField()
    created = models.DateTimeField(default=timezone.now)
    edited = models.DateTimeField(null=True)


class Comment(models.Model):
    """A post in a problem's discussion."""

    task = models.ForeignKey(Task, models.CASCADE, related_name="comments")
    author = models.ForeignKey(User, models.PROTECT, related_name="+")
    text = models.TextField()
    created = models.DateTimeField(default=timezone.now)


class IssueReport(models.Model):
    """A fault in a problem, seen only by its reporter and the organisers."""

    task = models.ForeignKey(Task, models.CASCADE, related_name="issue_reports")
    author = models.ForeignKey(User, models.PROTECT, related_name="+")
    text = models.TextField()
    created = models.DateTimeField(default=timezone.now)
    reply = models.TextField(blank=True)
    resolved = models.BooleanField(default=False)
