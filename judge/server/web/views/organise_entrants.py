"""A contest's entrants: entering people, extra time, and disqualifying."""

from datetime import timedelta
from typing import Any

from django.db.models import Q
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404

from judge.server import participating
from judge.server.final_standings import guarding
from judge.server.models import changing
from judge.server.text import gettext as _
from judge.server.web.contest_forms import EntrantForm, EntrantsForm
from judge.server.web.pages import Visit, Who, page, with_status
from judge.server.web.previews import previewing, token_of
from judge.server.web.templating import url

_SHOWN = 100
_MINUTE = timedelta(minutes=1)


@page(Who.ORGANISERS, "GET", "POST")
def index(visit: Visit) -> HttpResponse:
    contest = visit.contest
    if contest.is_archive:
        raise Http404

    def add(given: dict[str, Any]) -> bool:
        participating.enter_listed(contest, given["users"], given["team_name"])
        return True

    form = EntrantsForm(**visit.posted())
    if form.attempt(add):
        return visit.done(url("organise-entrants", contest), _("Saved."))
    entries, query = contest.participations.filter(is_virtual=False), visit.query("q")
    total = entries.count()
    if query:
        entries = entries.filter(Q(name__icontains=query) | Q(members__user__username__icontains=query))
    number = min(visit.number("page") or 1, 1 << 20)
    ordered = entries.distinct().order_by("name", "pk").prefetch_related("members__user")
    found = list(ordered[(number - 1) * _SHOWN : number * _SHOWN + 1])
    response = visit.render(
        "organise/entrants.html",
        form=form,
        entries=[(each, participating.extra_time(contest, each)) for each in found[:_SHOWN]],
        total=total,
        query=query,
        number=number,
        has_more=len(found) > _SHOWN,
    )
    return with_status(response, form.refusal)


@page(Who.ORGANISERS, "GET", "POST")
@previewing
def edit(visit: Visit, pk: int) -> HttpResponse:
    contest = visit.contest
    entry = get_object_or_404(contest.participations, pk=pk, is_virtual=False)
    extra_min = participating.extra_time(contest, entry) // _MINUTE

    def save(given: dict[str, Any]) -> bool:
        with guarding(contest, token_of(visit)), changing(contest.pk):
            if "remove" in visit.request.POST:
                participating.withdraw(entry)
                return True
            if given["extra_min"] != extra_min:
                participating.set_extra_time(entry, given["extra_min"] * _MINUTE)
            participating.set_ranked(entry, not given["disqualified"])
        return True

    form = EntrantForm(initial={"extra_min": extra_min, "disqualified": not entry.ranked}, **visit.posted())
    if form.attempt(save):
        return visit.done(url("organise-entrants", contest), _("Saved."))
    response = visit.render("organise/entrant.html", form=form, entry=entry)
    return with_status(response, form.refusal)
