"""The list of contests, and a contest's front page and scoreboard."""

from django.db.models import F
from django.http import HttpResponse
from django.shortcuts import get_object_or_404

from judge.reports.board import ROWS_AT_ONCE
from judge.server.access.rules import has_closed
from judge.server.models import ARCHIVE, Member, Participation, Phase
from judge.server.replays import team_id_of
from judge.server.web.board import board_for
from judge.server.web.description import description_html
from judge.server.web.pages import Visit, Who, page
from judge.server.web.paging import Links, Paging
from judge.server.web.templating import url
from judge.server.web.views import archive

_LISTED = 100


@page(Who.ANYONE)
def index(visit: Visit) -> HttpResponse:
    """Those under way and coming, and then the past ones, page by page."""
    visitor, paging = visit.visitor, Paging(visit, _LISTED)
    known = visitor.contests().exclude(slug=ARCHIVE).defer("description", "applied_file")
    ended = has_closed(visitor.now)
    others = () if paging.skipped else known.exclude(ended).order_by(F("start").asc(nulls_last=True), "pk")
    entries = visitor.user.memberships.filter(is_virtual=False) if visitor.user else Member.objects.none()
    return visit.render(
        "contests.html",
        running=[each for each in others if each.phase(visitor.now) is not Phase.BEFORE],
        coming=[each for each in others if each.phase(visitor.now) is Phase.BEFORE],
        past=paging.cut(known.filter(ended).order_by("-start", "-pk")),
        entered=set(entries.values_list("contest", flat=True)),
        invitations=visitor.user.invitations.count() if visitor.user else 0,
        paging=paging,
    )


@page(Who.ANYONE)
def home(visit: Visit) -> HttpResponse:
    viewer = visit.viewer
    if visit.contest.is_archive:
        return archive.listing(visit)
    board = board_for(viewer, _run_to_show(visit))
    return visit.live(
        "home.html",
        30,
        description=description_html(visit.contest.description),
        tasks=list(viewer.tasks()),
        runs=viewer.virtual_runs()[:5],
        has_ratings=visit.contest.rated and visit.contest.rating_changes.exists(),
        summaries={each.task.id: each for each in board.standings.summary},
        announcements=list(viewer.announcements().select_related("task__contest").order_by("-pk")[:3]),
    )


@page(Who.ANYONE)
def problems(visit: Visit) -> HttpResponse:
    return visit.done(url("contest", visit.contest))


@page(Who.ANYONE)
def scoreboard(visit: Visit) -> HttpResponse:
    """With `?run=N`, it shows where one of the viewer's virtual runs would have placed."""
    viewer, run = visit.viewer, _run_to_show(visit)
    board, query = board_for(viewer, run), visit.query("q")
    rows = board.search(query)
    pages = max(1, -(-len(rows) // ROWS_AT_ONCE))
    paging = Paging(visit, ROWS_AT_ONCE, last=pages)
    first = paging.skipped
    shown = paging.trim(rows[first : first + ROWS_AT_ONCE + 1])
    is_frozen_for_others = viewer.is_organiser and viewer.contest.is_frozen(viewer.now)
    part = board.live_part(
        shown,
        first,
        team_id_of(run) if run else viewer.team_id,
        query=query,
        is_replay=run is not None,
        sees_problems=viewer.sees_problems,
        thaw_url=url("organise-results", viewer.contest) if is_frozen_for_others else "",
        links=Links(paging.earlier, paging.later),
        position=f"{paging.number} / {pages}",
    )
    every_s = 3 if len(board.standings.rows) <= ROWS_AT_ONCE else 10
    return visit.live("standings.html", every_s, part, board=board, run=run, query=query)


def _run_to_show(visit: Visit) -> Participation | None:
    """None if the contest has been reopened or frozen again, since a replay shows the real verdicts."""
    viewer, run = visit.viewer, None
    if viewer.is_replaying:
        run = viewer.participation
    elif pk := visit.number("run"):
        run = get_object_or_404(viewer.virtual_runs(), pk=pk)
    return run if run and viewer.contest.is_over(viewer.now) else None


@page(Who.ANYONE)
def ratings(visit: Visit) -> HttpResponse:
    paging = Paging(visit, _LISTED)
    changes = paging.cut(visit.contest.rating_changes.select_related("user").order_by("place", "user"))
    return visit.render("ratings.html", changes=changes, paging=paging)
