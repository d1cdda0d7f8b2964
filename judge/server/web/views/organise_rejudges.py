"""Rejudges, with a preview of what each would change."""

from collections import Counter
from http import HTTPStatus

from django.db.models import Count, OuterRef, Q, Subquery
from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from msgspec.structs import replace

from judge.errors import UsageError
from judge.server.final_standings import Move, moves_between
from judge.server.judging.rejudging import apply_rejudge, cancel_rejudge, is_overtaken, start_rejudge
from judge.server.models import Contest, Judgement, Rejudge
from judge.server.refusals import Refusal, as_refusal
from judge.server.standings import as_ranked, standings
from judge.server.text import gettext as _
from judge.server.web.forms import offered
from judge.server.web.organiser_forms import RejudgeForm
from judge.server.web.pages import Visit, Who, page
from judge.server.web.templating import url
from judge.standings.ranking import place, rank

_SHOWN = 200


@page(Who.ORGANISERS, "GET", "POST")
def index(visit: Visit) -> HttpResponse:
    tasks = offered(visit.viewer.tasks(), visit.chosen("problem"))
    form = RejudgeForm(tasks, initial=visit.request.GET.dict(), **visit.posted())
    if form.is_valid():
        with form.attempt() as given:
            chosen = form.select(visit.viewer.submissions())
            if not chosen.exists():
                raise Refusal(_("No submission matches."))
            with as_refusal(HTTPStatus.CONFLICT):
                rejudge = start_rejudge(visit.contest, chosen, author=visit.user, reason=given["reason"])
            return visit.done(url("organise-rejudge", visit.contest, rejudge.pk))
    earlier = (
        visit.contest.rejudges.select_related("author").annotate(size=Count("judgements")).order_by("-pk")
    )
    shown = list(earlier[:50])
    lost = Judgement.objects.filter(is_overtaken(), rejudge__in=shown).values_list("rejudge")
    overtaken = dict(lost.annotate(Count("pk")))
    return visit.render("organise/rejudges.html", form=form, rejudges=shown, overtaken=overtaken)


@page(Who.ORGANISERS, "GET", "POST")
def detail(visit: Visit, pk: int) -> HttpResponse:
    rejudge = get_object_or_404(visit.contest.rejudges, pk=pk)
    is_open = rejudge.state == Rejudge.State.OPEN
    if visit.is_post:
        return _decide(visit, rejudge)
    # An open rejudge is compared with the current judgement, and a closed one with the judgement before it.
    others = Judgement.objects.filter(submission=OuterRef("submission"))
    earlier = others.filter(Q(rejudge=None) | Q(rejudge__state=Rejudge.State.APPLIED), pk__lt=OuterRef("pk"))
    old = (others.filter(current=True) if is_open else earlier).order_by("-pk")
    pairs = rejudge.judgements.annotate(
        old_verdict=Subquery(old.values("verdict")[:1]),
        old_score=Subquery(old.values("score_text")[:1]),
        overtaken=is_overtaken(),
    )
    fields = "pk", "state", "old_verdict", "verdict", "old_score", "score_text", "overtaken"
    facts = list(pairs.order_by("pk").values_list(*fields, named=True))
    judged = [each for each in facts if each.state == Judgement.State.DONE]
    has_counted = rejudge.state == Rejudge.State.APPLIED
    changed = [
        each
        for each in judged
        if (has_counted or not each.overtaken)
        and (each.old_verdict != each.verdict or each.old_score != each.score_text)
    ]
    waiting = sum(each.state in (Judgement.State.QUEUED, Judgement.State.RUNNING) for each in facts)
    shown = pairs.filter(pk__in=[each.pk for each in changed[:_SHOWN]]).defer(
        "result_data", "submission__input"
    )
    return visit.live(
        "organise/rejudge.html",
        1 if is_open and (waiting or rejudge.automatic) else None,
        rejudge=rejudge,
        total=len(facts),
        waiting=waiting,
        overtaken=sum(each.overtaken for each in facts),
        judged=len(judged),
        changed=len(changed),
        transitions=Counter((each.old_verdict, each.verdict) for each in changed).most_common(),
        judgements=list(shown.select_related("submission__user", "submission__task__contest").order_by("pk")),
        moves=_moves(visit.contest, rejudge) if is_open and not waiting else [],
    )


def _decide(visit: Visit, rejudge: Rejudge) -> HttpResponse:
    if rejudge.state != Rejudge.State.OPEN or visit.action not in ("apply", "cancel"):
        raise Refusal(_("This rejudge has already been decided."), HTTPStatus.CONFLICT)
    try:
        (apply_rejudge if visit.action == "apply" else cancel_rejudge)(rejudge)
    except UsageError:
        raise Refusal(_("Wait until every submission has been judged again."), HTTPStatus.CONFLICT) from None
    return visit.done(url("organise-rejudge", visit.contest, rejudge.pk))


def _moves(contest: Contest, rejudge: Rejudge) -> list[Move]:
    """The rows of the scoreboard whose totals or rank would change, before and after."""
    if contest.is_archive:
        return []
    before = standings(contest, frozen=False)
    fresh = rejudge.judgements.filter(~is_overtaken(), state=Judgement.State.DONE)
    of_those_teams = Judgement.objects.filter(
        current=True, submission__participation__in=fresh.values("submission__participation")
    )
    submissions = {each.id: each for found in (of_those_teams, fresh) for each in as_ranked(contest, found)}
    touched = {each.team for each in submissions.values()}
    teams = tuple(team for team in before.contest.teams if team.id in touched)
    old = {row.team.id: row for row in before.rows}
    new = {row.team.id: row for row in rank(replace(before.contest, teams=teams), submissions.values()).rows}
    return moves_between(before.rows, place(before.contest, list((old | new).values())))
