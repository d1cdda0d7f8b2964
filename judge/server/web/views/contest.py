"""The list of contests, and a contest's front page and scoreboard."""

from django.db.models import F
from django.http import HttpResponse

from judge.reports.board import ROWS_AT_ONCE
from judge.server.models import ARCHIVE
from judge.server.web.board import board_for
from judge.server.web.description import description_html
from judge.server.web.pages import Visit, Who, page
from judge.server.web.templating import url
from judge.server.web.views import archive

_LISTED = 100


@page(Who.ANYONE)
def index(visit: Visit) -> HttpResponse:
    """The latest start comes first."""
    known = visit.visitor.contests().exclude(slug=ARCHIVE).defer("description", "applied_file")
    number = min(visit.number("page") or 1, 1 << 20)
    first = (number - 1) * _LISTED
    found = list(known.order_by(F("start").desc(nulls_first=True), "-pk")[first : first + _LISTED + 1])
    return visit.render(
        "contests.html", contests=found[:_LISTED], number=number, has_more=len(found) > _LISTED
    )


@page(Who.ANYONE)
def home(visit: Visit) -> HttpResponse:
    viewer = visit.viewer
    if visit.contest.is_archive:
        return archive.listing(visit)
    return visit.live(
        "home.html",
        30,
        description=description_html(visit.contest.description),
        tasks=list(viewer.tasks()),
        summaries={each.task.id: each for each in board_for(viewer).standings.summary},
        announcements=list(viewer.announcements().select_related("task__contest").order_by("-pk")[:3]),
    )


@page(Who.ANYONE)
def problems(visit: Visit) -> HttpResponse:
    return visit.done(url("contest", visit.contest))


@page(Who.ANYONE)
def scoreboard(visit: Visit) -> HttpResponse:
    board, query = board_for(visit.viewer), visit.query("q")
    rows = board.search(query)
    pages = max(1, -(-len(rows) // ROWS_AT_ONCE))
    number = min(visit.number("page") or 1, pages)
    first = (number - 1) * ROWS_AT_ONCE
    shown = list(rows[first : first + ROWS_AT_ONCE])
    own_team = visit.viewer.team_id
    own_place = board.places.get(own_team or "")
    if own_place is not None and not query and not first <= own_place < first + ROWS_AT_ONCE:
        shown.insert(0 if own_place < first else len(shown), rows[own_place])
    return visit.live(
        "standings.html",
        3 if len(board.standings.rows) <= ROWS_AT_ONCE else 10,
        board=board,
        table=board.table(shown, own_team) if shown else None,
        query=query,
        number=number,
        pages=pages,
    )
