"""A contest's entrants: entering people, extra time, and disqualifying."""

from datetime import timedelta

from django.db.models import Q
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404

from judge.server import participating
from judge.server.final_standings import guarding
from judge.server.models import changing
from judge.server.text import gettext as _
from judge.server.web.contest_forms import EntrantForm, EntrantsForm
from judge.server.web.pages import Visit, Who, page
from judge.server.web.paging import Paging
from judge.server.web.previews import previewing, token_of
from judge.server.web.templating import url

_SHOWN = 100
_MINUTE = timedelta(minutes=1)


@page(Who.ORGANISERS, "GET", "POST")
def index(visit: Visit) -> HttpResponse:
    contest = visit.contest
    if contest.is_archive:
        raise Http404
    form = EntrantsForm(**visit.posted())
    if form.is_valid():
        with form.attempt() as given:
            participating.enter_listed(contest, given["users"], given["team_name"])
            return visit.done(url("organise-entrants", contest), _("Saved."))
    entries, query = contest.participations.filter(is_virtual=False), visit.query("q")
    total = entries.count()
    if query:
        entries = entries.filter(Q(name__icontains=query) | Q(members__user__username__icontains=query))
    paging = Paging(visit, _SHOWN)
    ordered = entries.distinct().order_by("name", "pk").prefetch_related("members__user")
    return visit.render(
        "organise/entrants.html",
        form=form,
        entries=[(each, participating.extra_time(contest, each)) for each in paging.cut(ordered)],
        total=total,
        query=query,
        paging=paging,
    )


@page(Who.ORGANISERS, "GET", "POST")
@previewing
def edit(visit: Visit, pk: int) -> HttpResponse:
    contest = visit.contest
    entry = get_object_or_404(contest.participations, pk=pk, is_virtual=False)
    extra_min = participating.extra_time(contest, entry) // _MINUTE
    form = EntrantForm(initial={"extra_min": extra_min, "disqualified": not entry.ranked}, **visit.posted())
    if form.is_valid():
        with form.attempt() as given:
            with guarding(contest, token_of(visit)), changing(contest.pk):
                if "remove" in visit.request.POST:
                    participating.withdraw(entry)
                else:
                    if given["extra_min"] != extra_min:
                        participating.set_extra_time(entry, given["extra_min"] * _MINUTE)
                    participating.set_ranked(entry, not given["disqualified"])
            return visit.done(url("organise-entrants", contest), _("Saved."))
    return visit.render("organise/entrant.html", form=form, entry=entry)
