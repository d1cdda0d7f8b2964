"""Entering a contest, starting one's own window, and virtual runs."""

from http import HTTPStatus

from django.http import HttpResponse

from judge.server import participating, throttle
from judge.server.models import Participation
from judge.server.refusals import Refusal
from judge.server.text import gettext as _
from judge.server.web.contest_forms import EntryForm
from judge.server.web.pages import Visit, Who, page
from judge.server.web.templating import url


@page(Who.USERS, "GET", "POST")
def enter(visit: Visit) -> HttpResponse:
    form = EntryForm(visit.contest, visit.user, **visit.posted())
    if form.is_valid():
        with form.attempt() as given:
            participating.join(visit.viewer, given["team"], given["code"])
            return visit.done(url("contest", visit.contest), _("You have entered."))
    return visit.render("enter.html", form=form, is_virtual=False)


@page(Who.USERS, "GET", "POST")
def virtual(visit: Visit) -> HttpResponse:
    form = EntryForm(visit.contest, visit.user, **visit.posted())
    if form.is_valid():
        with form.attempt() as given:
            throttle.ENTRIES.charge(visit.user)
            participating.start_virtual(visit.contest, given["team"], visit.viewer.now)
            return visit.done(url("contest", visit.contest), _("Your clock has started."))
    return visit.render("enter.html", form=form, is_virtual=True)


@page(Who.USERS, "POST")
def start(visit: Visit) -> HttpResponse:
    participating.start_window(_own_entry(visit), visit.viewer.now)
    return visit.done(url("contest", visit.contest), _("Your clock has started."))


@page(Who.USERS, "POST")
def leave(visit: Visit) -> HttpResponse:
    """Ends a virtual run early, or takes back an entry before its start."""
    entry = _own_entry(visit)
    if entry.is_virtual:
        participating.end_virtual(entry, visit.viewer.now)
        return visit.done(url("scoreboard", visit.contest, run=entry.pk))
    if not visit.viewer.may_withdraw:
        raise Refusal(_("This entry can no longer be taken back."), HTTPStatus.CONFLICT)
    participating.withdraw(entry)
    return visit.done(url("contests"), _("The entry was taken back."))


def _own_entry(visit: Visit) -> Participation:
    if visit.viewer.participation is None:
        raise Refusal(_("You have not entered this contest."), HTTPStatus.CONFLICT)
    return visit.viewer.participation
