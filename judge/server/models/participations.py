"""Who takes part in a contest, and on which clock."""

from typing import Any

from django.db import models
from django.utils import timezone

from judge.server.models.accounts import User
from judge.server.models.contests import Contest, Window
from judge.server.models.names import KEY_LENGTH, name_key


class Team(models.Model):
    """People who enter contests together, each with their own account."""

    name = models.CharField(max_length=100)
    name_key = models.CharField(max_length=KEY_LENGTH, db_index=True, default="", db_default="")
    affiliation = models.CharField(max_length=100, blank=True)
    members = models.ManyToManyField(User, related_name="teams", through="TeamMember")
    created = models.DateTimeField(default=timezone.now)

    def save(self, **options: Any) -> None:
        self.name_key = name_key(self.name)
        super().save(**options)


class TeamMember(models.Model):
    team = models.ForeignKey(Team, models.CASCADE, related_name="+", db_index=False)
    user = models.ForeignKey(User, models.PROTECT, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["team", "user"], name="one_team_member_of_a_user")]


class Invitation(models.Model):
    """Asks a user to join a team. They become a member only by accepting."""

    team = models.ForeignKey(Team, models.CASCADE, related_name="invitations", db_index=False)
    user = models.ForeignKey(User, models.CASCADE, related_name="invitations")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["team", "user"], name="one_invitation_of_a_user")]


class Participation(models.Model):
    """A person or a team in a contest. A virtual one replays a finished contest, off its scoreboard.

    It keeps the names and the members that it had, so that later changes do not rewrite past standings.
    """

    contest = models.ForeignKey(Contest, models.CASCADE, related_name="participations")
    user = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")  # null for a team
    team = models.ForeignKey(Team, models.SET_NULL, null=True, related_name="participations")
    is_virtual = models.BooleanField(default=False)
    handle = models.CharField(max_length=36)  # its team id in the standings and the API
    name = models.CharField(max_length=100)
    affiliation = models.CharField(max_length=100, blank=True)
    ranked = models.BooleanField(default=True)  # False: it was taken off the scoreboard
    # Where these are null, the contest's times apply. Read them through `window_of`.
    own_start = models.DateTimeField(null=True)
    own_end = models.DateTimeField(null=True)
    created = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["contest", "handle"], condition=models.Q(is_virtual=False), name="one_live_handle"
            )
        ]


class Member(models.Model):
    """A person in a participation. One who enters alone has a row too."""

    participation = models.ForeignKey(Participation, models.CASCADE, related_name="members")
    user = models.ForeignKey(User, models.PROTECT, related_name="memberships", db_index=False)
    # These two repeat the participation's, for the constraint and the index.
    contest = models.ForeignKey(Contest, models.CASCADE, related_name="+", db_index=False)
    is_virtual = models.BooleanField(default=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["contest", "user"], condition=models.Q(is_virtual=False), name="one_live_entry"
            )
        ]
        indexes = [models.Index(fields=["user", "contest"], name="entries_of_user")]


def window_of(contest: Contest, participation: Participation | None) -> Window:
    """The window of a participation, or the contest's own. Clocks, access and scoring all use this."""
    if participation is None:
        return Window(contest.origin, contest.end)
    return Window(participation.own_start or contest.origin, participation.own_end or contest.end)
