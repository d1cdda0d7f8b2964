"""A user's teams and invitations."""

from django.db import transaction
from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404

from judge.server import teams, throttle
from judge.server.models import Team
from judge.server.models.names import name_key
from judge.server.text import gettext as _
from judge.server.web.contest_forms import InviteForm, TeamForm
from judge.server.web.pages import Visit, Who, page
from judge.server.web.templating import url


@page(Who.USERS, "GET", "POST")
def index(visit: Visit) -> HttpResponse:
    form = TeamForm(**visit.posted())
    if form.is_valid():
        with form.attempt() as given:
            throttle.ENTRIES.charge(visit.user)
            return visit.done(url("team", teams.create_team(visit.user, **given).pk))
    listed = Team.objects.prefetch_related("members").order_by("name")
    own, invited = listed.filter(members=visit.user), listed.filter(invitations__user=visit.user)
    return visit.render("teams.html", form=form, teams=list(own), invited=list(invited))


@page(Who.USERS, "GET", "POST")
def detail(visit: Visit, pk: int) -> HttpResponse:
    """Every member may invite, take an invitation back, and rename the team for its later entries."""
    team = get_object_or_404(visit.user.teams, pk=pk)
    if invitee := visit.request.POST.get("uninvite"):
        team.invitations.filter(user__username=invitee.replace("\0", "")).delete()
        return visit.done(url("team", pk))
    is_inviting = "users" in visit.request.POST
    inviting = InviteForm(**visit.posted(is_inviting))
    if inviting.is_valid():
        with inviting.attempt() as given:
            throttle.ENTRIES.charge(visit.user)
            with transaction.atomic():
                for user in given["users"]:
                    teams.invite(team, user, visit.user)
            return visit.done(url("team", pk), _("Invited. They join once they accept."))
    naming = TeamForm(team, **visit.posted(not is_inviting))
    if naming.is_valid():
        Team.objects.filter(pk=pk).update(
            name_key=name_key(naming.cleaned_data["name"]), **naming.cleaned_data
        )
        return visit.done(url("team", pk), _("Saved."))
    return visit.render(
        "team.html",
        team=team,
        members=list(team.members.order_by("username")),
        invitations=list(team.invitations.select_related("user").order_by("pk")),
        inviting=inviting,
        naming=naming,
    )


@page(Who.USERS, "POST")
def accept(visit: Visit, pk: int) -> HttpResponse:
    team = _known(visit, pk)
    teams.accept(team, visit.user)
    return visit.done(url("team", pk), _("You have joined {name}.", name=team.name))


@page(Who.USERS, "POST")
def leave(visit: Visit, pk: int) -> HttpResponse:
    """This also declines an invitation."""
    teams.leave(_known(visit, pk), visit.user)
    return visit.done(url("teams"))


def _known(visit: Visit, pk: int) -> Team:
    own = Q(members=visit.user) | Q(invitations__user=visit.user)
    return get_object_or_404(Team.objects.filter(own).distinct(), pk=pk)
