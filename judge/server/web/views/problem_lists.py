"""Ordered lists of problems, and the reader's progress on them."""

from http import HTTPStatus

from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import get_object_or_404

from judge.server.models import ProblemList
from judge.server.problems import lists
from judge.server.refusals import Refusal
from judge.server.text import gettext as _
from judge.server.web.archive_forms import ListForm, NewListForm
from judge.server.web.pages import Visit, Who, page
from judge.server.web.paging import Paging
from judge.server.web.problem_rows import rows_of
from judge.server.web.templating import url
from judge.server.web.views.problems import find_task

_SHOWN = 30


@page(Who.ANYONE, "GET", "POST")
def index(visit: Visit) -> HttpResponse:
    visitor, form = visit.visitor, NewListForm(**visit.posted())
    if visit.is_post:
        visit.require_user()
    if form.is_valid():
        with form.attempt() as given:
            return visit.done(url("list-edit", lists.create_list(visit.user, given["title"]).pk))
    paging = Paging(visit, _SHOWN)
    known = visitor.problem_lists().select_related("owner").order_by("-pk")
    own = list(known.filter(owner=visitor.user)) if visitor.user and not paging.skipped else []
    others = paging.cut(known.exclude(owner=visitor.user) if visitor.user else known)
    return visit.render(
        "problem_lists.html",
        own=own,
        others=others,
        progress=lists.progress_on(visitor, own + others),
        paging=paging,
        form=form,
    )


@page(Who.ANYONE)
def detail(visit: Visit, pk: int) -> HttpResponse:
    found = get_object_or_404(visit.visitor.problem_lists(), pk=pk)
    rows = rows_of(visit.visitor, lists.problems_in(visit.visitor, found))
    return visit.render("problem_list.html", problem_list=found, rows=rows)


@page(Who.USERS, "GET", "POST")
def edit(visit: Visit, pk: int) -> HttpResponse:
    visitor, found = visit.visitor, _editable(visit, pk)
    if visit.action == "delete":
        found.delete()
        return visit.done(url("lists"), _("Deleted {name}.", name=found.title))
    form = ListForm(found, lists.problems_in(visitor, found), **visit.posted())
    if form.is_valid():
        with form.attempt() as given:
            problems = lists.find_problems(visitor, given.pop("problems"))
            with transaction.atomic():
                lists.arrange(visitor, found, problems)
                ProblemList.objects.filter(pk=pk).update(**given)
            return visit.done(url("list", pk), _("Saved."))
    return visit.render("problem_list_edit.html", problem_list=found, form=form)


@page(Who.USERS, "POST")
def add(visit: Visit, name: str) -> HttpResponse:
    """Adds a problem to the end of the chosen list."""
    task, chosen = find_task(visit, name), visit.chosen("list")
    if not (chosen.isdecimal() and len(chosen) < 16):
        raise Refusal(_("Choose a list."))
    found = _editable(visit, int(chosen))
    lists.append(found, task.problem_id)
    return visit.done(url("problem", task), _("Added to {name}.", name=found.title))


def _editable(visit: Visit, pk: int) -> ProblemList:
    found = get_object_or_404(visit.visitor.problem_lists(), pk=pk)
    if not visit.visitor.may_edit_list(found):
        raise Refusal(_("Only its owner may change this list."), HTTPStatus.FORBIDDEN)
    return found
