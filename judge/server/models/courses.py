"""Courses, their people and their homework."""

from datetime import datetime, timedelta
from fractions import Fraction
from functools import cached_property

from django.db import models
from django.utils import timezone

from judge.classroom.rules import Counted, LateRule, Policy, Terms, cutoff_for
from judge.server.models.accounts import User
from judge.server.models.contests import Contest
from judge.server.models.problems import Task
from judge.server.models.submissions import Submission


class Course(models.Model):
    name = models.CharField(max_length=200)
    description = models.TextField(blank=True)  # Markdown
    time_zone = models.CharField(max_length=64, default="UTC")  # in which its staff type times
    code = models.CharField(max_length=16, null=True, unique=True)  # whoever knows it may join
    created = models.DateTimeField(default=timezone.now)


class CourseRoster(models.Model):
    """The teacher's latest export from their platform, as it was uploaded."""

    course = models.OneToOneField(Course, models.CASCADE, related_name="+")
    name = models.CharField(max_length=255)
    content = models.BinaryField()


class Enrolment(models.Model):
    """A person in a course. A row of the roster has no user until its student joins."""

    class Role(models.TextChoices):
        TEACHER = "teacher"
        ASSISTANT = "assistant"
        STUDENT = "student"

    course = models.ForeignKey(Course, models.CASCADE, related_name="enrolments")
    user = models.ForeignKey(User, models.PROTECT, null=True, related_name="enrolments")
    role = models.CharField(max_length=12, choices=Role, default=Role.STUDENT)
    # These three are the roster's, and are empty for someone who is not on it.
    roster_id = models.TextField(blank=True)
    roster_name = models.TextField(blank=True)
    roster_ids = models.JSONField(default=list)
    code = models.CharField(max_length=16, null=True, unique=True)  # gives this row to one account, once

    class Meta:
        constraints = [models.UniqueConstraint(fields=["course", "user"], name="one_enrolment_of_a_user")]

    @property
    def name(self) -> str:
        return self.roster_name or (self.user.name if self.user else "")


class Homework(models.Model):
    """An assignment. Its numbers are exact decimals, as text.

    Its contest only holds its tasks and submissions. That contest has no clock, entrants or managers, and no
    page or API route of contests shows it.
    """

    course = models.ForeignKey(Course, models.CASCADE, related_name="homework")
    contest = models.OneToOneField(Contest, models.CASCADE, related_name="homework")
    title = models.CharField(max_length=200)
    description = models.TextField(blank=True)  # Markdown
    opens = models.DateTimeField(null=True)  # null: at once
    due = models.DateTimeField()
    late_percent = models.CharField(max_length=16, default="0")
    late_period = models.DurationField(default=timedelta(days=1))
    grace = models.DurationField(default=timedelta(0))
    floor_percent = models.CharField(max_length=16, default="0")
    cutoff = models.DateTimeField(null=True)
    counted = models.CharField(max_length=8, default=Counted.LAST.value)
    reveals_data = models.BooleanField(default=False)  # of secret tests, along with their verdicts
    published = models.BooleanField(default=False)  # whether its grades are

    @cached_property
    def problems(self) -> list["HomeworkProblem"]:
        found = self.placed.select_related("task__version", "task__contest")
        return list(found.order_by("task__ordinal", "pk"))

    @cached_property
    def policy(self) -> Policy:
        percent = Fraction(self.late_percent)
        late = LateRule(
            percent=percent,
            period=self.late_period,
            grace=self.grace,
            floor_percent=Fraction(self.floor_percent),
            # With neither, a student could read the hidden tests and then send work for full marks.
            cutoff=self.cutoff or (None if percent else self.due),
        )
        points = {each.task.name: each.worth for each in self.problems}
        return Policy(points=points, due=self.due, late=late, counted=Counted(self.counted))

    def results_come(self, terms: Terms) -> datetime:
        """After this moment, a student sees their scores and the tests that were held back."""
        return cutoff_for(self.policy, terms) or (terms.due or self.due) + self.grace


class HomeworkProblem(models.Model):
    homework = models.ForeignKey(Homework, models.CASCADE, related_name="placed")
    task = models.OneToOneField(Task, models.CASCADE, related_name="+")
    points = models.CharField(max_length=16, blank=True)  # empty: the problem's own
    # Whether its secret tests are the course's to show: the teacher uploaded it, or is its setter.
    is_own = models.BooleanField(default=False)

    @property
    def worth(self) -> Fraction | None:
        return Fraction(self.points) if self.points else self.task.version.max_score


class StudentTerms(models.Model):
    """What the staff decided about one student's homework. No rejudge changes it."""

    homework = models.ForeignKey(Homework, models.CASCADE, related_name="terms", db_index=False)
    enrolment = models.ForeignKey(Enrolment, models.CASCADE, related_name="terms")
    due = models.DateTimeField(null=True)
    score = models.CharField(max_length=16, blank=True)
    marks = models.JSONField(default=dict)  # by the task's name
    excused = models.BooleanField(default=False)
    comment = models.TextField(blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["homework", "enrolment"], name="one_set_of_terms_of_a_student")
        ]

    def under(self, policy: Policy) -> Terms:
        """An extension lapses if the deadline moves past it, and a mark if its problem is removed."""
        return Terms(
            due=self.due if self.due and policy.due and self.due > policy.due else None,
            score=Fraction(self.score) if self.score else None,
            marks={name: Fraction(text) for name, text in self.marks.items() if name in policy.points},
            excused=self.excused,
            comment=self.comment,
        )


class Remark(models.Model):
    """A comment by a course's staff on a submission."""

    submission = models.ForeignKey(Submission, models.CASCADE, related_name="remarks")
    author = models.ForeignKey(User, models.PROTECT, related_name="+")
    text = models.TextField()
    created = models.DateTimeField(default=timezone.now)
