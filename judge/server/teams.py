"""Teams of people with their own accounts. Nobody joins one without accepting an invitation."""

from http import HTTPStatus

from django.db import transaction

from judge.contest_file import MOST_MEMBERS
from judge.reports.translation import gettext_noop
from judge.server.models import Invitation, Team, TeamMember, User
from judge.server.notices import notify
from judge.server.refusals import Refusal
from judge.server.text import gettext as _


def create_team(founder: User, name: str, affiliation: str = "") -> Team:
    with transaction.atomic():
        team = Team.objects.create(name=name, affiliation=affiliation)
        TeamMember.objects.create(team=team, user=founder)
    return team


def invite(team: Team, user: User, inviter: User) -> None:
    """Raises Refusal."""
    if team.members.filter(pk=user.pk).exists():
        raise Refusal(_("{name} is in this team already.", name=user.name), HTTPStatus.CONFLICT)
    if team.members.count() + team.invitations.count() >= MOST_MEMBERS:
        raise Refusal(_("A team has at most {n} members, counting those invited.", n=MOST_MEMBERS))
    if Invitation.objects.get_or_create(team=team, user=user)[1]:
        text = gettext_noop("{name} invited you to the team {team}.")
        notify([user.pk], text, "/teams", name=inviter.name, team=team.name)


def accept(team: Team, user: User) -> None:
    """Raises Refusal without an invitation. The team's entries so far keep the members that they had."""
    with transaction.atomic():
        if not team.invitations.filter(user=user).delete()[0]:
            raise Refusal(_("You have no invitation to this team."), HTTPStatus.CONFLICT)
        TeamMember.objects.get_or_create(team=team, user=user)


def leave(team: Team, user: User) -> None:
    """Takes a member out, or ends an invitation. A team goes with its last member, but its results stay."""
    with transaction.atomic():
        team.invitations.filter(user=user).delete()
        TeamMember.objects.filter(team=team, user=user).delete()
        if not team.members.exists():
            team.delete()
