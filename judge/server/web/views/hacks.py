"""Challenging accepted submissions."""

from http import HTTPStatus

from django.http import HttpResponse
from django.shortcuts import get_object_or_404

from judge.reports.messages import translate_message
from judge.server.judging import submitting
from judge.server.models import ExtraTest, Hack
from judge.server.refusals import Refusal
from judge.server.text import gettext as _
from judge.server.text import language
from judge.server.web.forms import InputForm
from judge.server.web.listing import PAGE_SIZE, list_submissions
from judge.server.web.pages import Visit, Who, page
from judge.server.web.statements import package_to_translate
from judge.server.web.templating import url
from judge.server.web.views.problems import find_task
from judge.server.web.views.submissions import find_submission

_SHOWN_BYTES = 4096


@page(Who.ANYONE)
def index(visit: Visit, name: str) -> HttpResponse:
    viewer, task = visit.viewer, find_task(visit, name)
    hacks = viewer.hacks().filter(task=task).select_related("hacker", "target__user")
    targets = None
    if viewer.may_hack_on(task):
        targets = list_submissions(viewer, viewer.hack_targets(task), visit.number("before"))
    newest = hacks.defer("input", "target__input").order_by("-pk")[:PAGE_SIZE]
    return visit.render("hacks.html", task=task, hacks=list(newest), targets=targets)


@page(Who.USERS, "GET", "POST")
def challenge(visit: Visit, pk: int) -> HttpResponse:
    target = find_submission(visit, pk)
    if not visit.viewer.may_hack(target):
        raise Refusal(_("You may not hack this submission."), HTTPStatus.FORBIDDEN)
    form = InputForm(**visit.posted())
    if form.is_valid():
        with form.attempt():
            return visit.done(url("hack", submitting.hack(visit.viewer, target, form.input_bytes()).pk))
    return visit.render(
        "challenge.html", task=target.task, target=target, form=form, sources=target.sources()
    )


@page(Who.ANYONE)
def detail(visit: Visit, pk: int) -> HttpResponse:
    visit.turn_to_owner(Hack.objects.filter(pk=pk).values_list("task__contest__slug", flat=True))
    viewer = visit.viewer
    known = viewer.hacks().select_related("hacker", "target__user", "task__version", "task__contest")
    hack = get_object_or_404(known.defer("input", "target__input"), pk=pk)
    is_private = viewer.sees_hack_input(hack)
    input = bytes(hack.input) if is_private and not visit.is_poll else None
    refused = hack.task.version.refused_tests or []
    return visit.live(
        "hack.html",
        1 if hack.is_pending else None,
        hack=hack,
        task=hack.task,
        is_refused=bool(refused) and ExtraTest.objects.filter(hack=hack, pk__in=refused).exists(),
        # A checker's message could tell the jury's answer.
        message=translate_message(hack.message, language(), package_to_translate(hack.task))
        if viewer.is_jury(hack.task.problem_id) or (is_private and hack.state == Hack.State.INVALID)
        else "",
        input=None if input is None else input[:_SHOWN_BYTES].decode(errors="replace"),
        is_cut=len(input or b"") > _SHOWN_BYTES,
    )
