"""The front page and the scoreboard."""

from functools import lru_cache

from django.http import HttpResponse
from markupsafe import Markup

from judge.reports.board import ROWS_AT_ONCE
from judge.reports.statements.markdown import markdown_to_html
from judge.reports.statements.sanitise import sanitise
from judge.server.models import Submission
from judge.server.web.board import board_for
from judge.server.web.pages import Visit, Who, page


@lru_cache(maxsize=4)
def _description(source: str) -> Markup:
    return Markup(sanitise(markdown_to_html(source), lambda _name: None))


@page(Who.ANYONE)
def home(visit: Visit) -> HttpResponse:
    viewer = visit.viewer
    own = Submission.objects.filter(user=viewer.user, kind=Submission.Kind.SOLUTION)
    return visit.live(
        "home.html",
        30,
        description=_description(visit.contest.description),
        problems=list(viewer.problems()),
        summaries={each.task.id: each for each in board_for(viewer).standings.summary},
        tried=set(own.values_list("problem", flat=True)) if viewer.user else set(),
        announcements=list(viewer.announcements().select_related("problem").order_by("-pk")[:3]),
    )


@page(Who.ANYONE)
def scoreboard(visit: Visit) -> HttpResponse:
    board, query = board_for(visit.viewer), visit.query("q")
    rows = board.search(query)
    pages = max(1, -(-len(rows) // ROWS_AT_ONCE))
    number = min(visit.number("page") or 1, pages)
    first = (number - 1) * ROWS_AT_ONCE
    shown = list(rows[first : first + ROWS_AT_ONCE])
    own_team = visit.viewer.user.username if visit.viewer.user else None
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
