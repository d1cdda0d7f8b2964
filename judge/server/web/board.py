"""The scoreboard as HTML. A row is rendered only when it changes, and each request joins the rows."""

from collections.abc import Hashable, Sequence
from functools import cached_property
from hashlib import sha256
from typing import NamedTuple

from markupsafe import Markup
from msgspec.structs import replace

from judge.naming import unaccented
from judge.server.access import Viewer
from judge.server.models import Contest, Participation, Task, window_of
from judge.server.replays import replay, team_id_of
from judge.server.standings import standings, with_board
from judge.server.text import gettext as _
from judge.server.text import language, remembering_language
from judge.server.web.pages import LivePart
from judge.server.web.revision_cache import RevisionCache
from judge.server.web.templating import environment, macros, url
from judge.standings.model import Row, Standings

_ALWAYS_FRESH_TEAMS = 200
_PAGES_KEPT = 32
_ROWS = Markup("<!--rows-->")


class _SharedPart(NamedTuple):
    above: bytes
    rows: dict[str, bytes]  # by team
    below: bytes
    digest: bytes


class Board:
    """One state of the standings, in one language."""

    def __init__(self, contest: Contest, shown: Standings, before: "Board | None") -> None:
        self._contest = contest
        self.standings = shown
        self._macros = macros("macros/scoreboard.html")
        same_rules = before and before.standings.contest.rules is shown.contest.rules
        self._drawn: dict[str, tuple[Row, str, str, bytes]] = before._drawn if before and same_rules else {}
        self._shared_parts: dict[Hashable, _SharedPart] = {}

    @cached_property
    def legend(self) -> Markup:
        return Markup(self._macros.board_legend(self.standings))

    @cached_property
    def chart(self) -> Markup:
        return Markup(self._macros.score_chart(self.standings))

    def search(self, query: str) -> Sequence[Row]:
        words = unaccented(query).split()
        if not words:
            return self.standings.rows
        rows = zip(self.standings.rows, self._names, strict=True)
        return [row for row, name in rows if all(word in name for word in words)]

    @cached_property
    def table(self) -> Markup:
        """With a mark in place of its rows."""
        table = self._macros.board_table(
            self.standings,
            lambda name: url("problem", Task(contest=self._contest, name=name)),
            caller=lambda: _ROWS,
        )
        return Markup(table)

    def live_part(
        self, rows: Sequence[Row], first: int, own_team: str | None, *, query: str, **context: Hashable
    ) -> LivePart:
        """`rows` are those of the search for `query`, from index `first` on. `context` is for the template.

        Viewers share all of it but their own row, which is added if it belongs on another page.
        """
        with remembering_language():
            shared = self._shared_part(rows, query=query, first=first, **context)
            drawn, own = shared.rows, {}
            if (place := self._places.get(own_team or "")) is not None:
                row = self.standings.rows[place]
                own[row.team.id] = _joined(self._macros.row_start(row, own=True), row, self._draw(row)[0])
                if not query or row.team.id in drawn:
                    drawn = own | drawn if place < first and not query else drawn | own
        digest = sha256(b"".join([shared.digest, *own.values()])).hexdigest()
        return LivePart(b"".join([shared.above, *drawn.values(), shared.below]), digest)

    def _shared_part(self, rows: Sequence[Row], **context: Hashable) -> _SharedPart:
        key = tuple(context.items())
        if (part := self._shared_parts.get(key)) is None:
            template = environment().get_template("live/standings.html")
            html = template.render(board=self, rows=rows, **context).encode()
            above, _mark, below = html.partition(_ROWS.encode())
            drawn = {row.team.id: self._draw(row)[1] for row in rows}
            digest = sha256(b"".join([above, *drawn.values(), below])).digest()
            if len(self._shared_parts) >= _PAGES_KEPT:
                self._shared_parts.clear()
            part = self._shared_parts[key] = _SharedPart(above, drawn, below, digest)
        return part

    @cached_property
    def _places(self) -> dict[str, int]:
        """Each team's index in the rows."""
        return {row.team.id: index for index, row in enumerate(self.standings.rows)}

    @cached_property
    def _names(self) -> list[str]:
        return [
            unaccented(f"{row.team.name} {row.team.id} {row.team.affiliation}") for row in self.standings.rows
        ]

    def _draw(self, row: Row) -> tuple[str, bytes]:
        """The cells after the rank, and the whole row."""
        before, start, rest, html = self._drawn.get(row.team.id, (None, "", "", b""))
        if before is not row:
            # One verdict moves hundreds of teams by a place, and changes nothing else about them.
            if before is None or replace(before, rank=row.rank) != row:
                start = self._macros.row_start(row)
                rest = self._macros.row_rest(row, self.standings.contest, "/submissions/{}".format)
            html = _joined(start, row, rest)
            self._drawn[row.team.id] = row, start, rest, html
        return rest, html


def _joined(start: str, row: Row, rest: str) -> bytes:
    return f'{start}<td class="rank">{row.rank}</td>{rest}'.encode()


def board_hold_s(shown: Standings) -> float:
    """For how many seconds a scoreboard of this size may be served after it has changed."""
    teams = len(shown.rows)
    return 0 if teams <= _ALWAYS_FRESH_TEAMS else min(teams / 2000, 10)


_boards: RevisionCache[Board] = RevisionCache(lambda board: board_hold_s(board.standings))
_replays: RevisionCache[Board] = RevisionCache(lambda board: board_hold_s(board.standings), most_keys=64)


def board_for(viewer: Viewer, run: Participation | None = None) -> Board:
    """With a virtual run, it is the replay for that run."""
    if run:
        return _replayed(viewer, run)
    contest = with_board(viewer.contest)

    def draw(before: Board | None) -> Board:
        shown = replace(standings(contest, frozen=viewer.hidden_from is not None), frozen=viewer.frozen)
        if before and before.standings.contest is shown.contest:  # the events changed nothing that it shows
            return before
        return Board(contest, shown if viewer.sees_problems else _without_problems(shown), before)

    key = contest.pk, contest.created, viewer.hidden_from, viewer.frozen, viewer.sees_problems, language()
    return _boards.get(key, contest.revision, draw)


def _replayed(viewer: Viewer, run: Participation) -> Board:
    contest, now = viewer.contest, viewer.now
    window = window_of(contest, run)
    elapsed_s = window.time_ms(min(now, window.end or now)) // 1000
    key = "run", run.pk, run.created, now in window, language()

    def marked(row: Row) -> Row:
        is_own = row.team.id == team_id_of(run)
        return replace(row, team=replace(row.team, affiliation=_("Virtual run"))) if is_own else row

    def draw(before: Board | None) -> Board:
        shown = replay(contest, run, now)
        return Board(contest, replace(shown, rows=tuple(map(marked, shown.rows))), before)

    # Both numbers only grow, so their sum does whenever either changes.
    return _replays.get(key, contest.revision + elapsed_s, draw)


def _without_problems(shown: Standings) -> Standings:
    rows = tuple(replace(row, cells=()) for row in shown.rows)
    return replace(shown, contest=replace(shown.contest, tasks=()), rows=rows, summary=())
