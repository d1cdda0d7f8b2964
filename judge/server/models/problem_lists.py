"""Ordered lists of problems, which anyone with an account may make."""

from django.db import models
from django.utils import timezone

from judge.server.models.accounts import User
from judge.server.models.problems import Problem


class ProblemList(models.Model):
    owner = models.ForeignKey(User, models.CASCADE, related_name="problem_lists")
    title = models.CharField(max_length=100)
    description = models.TextField(blank=True)
    public = models.BooleanField(default=False)
    created = models.DateTimeField(default=timezone.now)


class ListEntry(models.Model):
    """It stays while its problem is hidden, but shows only to those who see the problem."""

    problem_list = models.ForeignKey(ProblemList, models.CASCADE, related_name="entries", db_index=False)
    problem = models.ForeignKey(Problem, models.CASCADE, related_name="list_entries")
    position = models.PositiveIntegerField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["problem_list", "problem"], name="one_entry_of_a_problem")
        ]
