"""Keeps a finished contest's standings as they are, until a manager has seen what a change would do."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from hashlib import sha256

from msgspec.structs import replace

from judge.errors import UsageError
from judge.model import Frozen, round_score
from judge.server.models import Contest, Judgement, Phase, changing
from judge.server.standings import as_ranked, definition, teams_of
from judge.server.text import gettext as _
from judge.standings.model import Row, Rules, Standings
from judge.standings.ranking import rank

_MOVES_IN_TEXT = 20

Move = tuple[Row | None, Row | None]  # one team's row before and after; None: not on the scoreboard


class Preview(Frozen):
    settings: list[tuple[str, object, object]]  # each one's name, with its value before and after
    moves: list[Move]
    by_penalty: bool  # whether the new rules are ICPC's

    @property
    def token(self) -> str:
        """Confirms this very outcome, and no other."""
        moves = [(totals(old), totals(new)) for old, new in self.moves]
        return sha256(repr((self.settings, moves)).encode()).hexdigest()[:24]

    def text(self) -> str:
        """For a terminal."""

        def shown(value: object) -> str:
            if isinstance(value, Row):
                total = (
                    f"penalty {value.penalty_min}" if self.by_penalty else f"score {round_score(value.score)}"
                )
                return f"rank {value.rank} ({value.solved} solved, {total})"
            if isinstance(value, datetime):
                return f"{value.astimezone():%Y-%m-%d %H:%M:%S %Z}"
            return "none" if value in (None, "") else str(value)

        moves = [(row.team.id, old, new) for old, new in self.moves if (row := new or old)]
        listed = [*self.settings, *moves[:_MOVES_IN_TEXT]]
        lines = [f"  {name}: {shown(old)} -> {shown(new)}" for name, old, new in listed]
        if rest := len(moves[_MOVES_IN_TEXT:]):
            lines.append(f"  and {rest} more rows")
        return "\n".join(lines)


class Unconfirmed(UsageError):
    def __init__(self, preview: Preview) -> None:
        super().__init__(
            f"this would change a contest that has ended, so nothing was saved:\n{preview.text()}\n"
            "If the file is for a new contest, give it an `id` of its own. To make this change, run "
            "`judge contest add` on it with --yes."
        )
        self.preview = preview


@contextmanager
def guarding(contest: Contest, token: str = "") -> Iterator[None]:
    """If the block changes a finished contest's times, rules or standings, it is undone.

    This then raises Unconfirmed. To keep the change, make it again with the token of that preview.
    """
    if contest.phase() is not Phase.ENDED:
        yield
        return
    with changing(contest.pk) as changes:
        settings, before = _settings(changes.contest), _standings(changes.contest)
        yield
        changed = Contest.objects.get(pk=contest.pk)
        preview = Preview(
            [
                (name, settings[name], new)
                for name, new in _settings(changed).items()
                if new != settings[name]
            ],
            moves_between(before.rows, _standings(changed).rows),
            changed.rules == Rules.ICPC,
        )
        if (preview.settings or preview.moves) and token != preview.token:
            raise Unconfirmed(preview)


def totals(row: Row | None) -> tuple[object, ...] | None:
    return (row.team.id, row.rank, row.solved, row.penalty_min, row.score) if row else None


def moves_between(before: tuple[Row, ...], after: tuple[Row, ...]) -> list[Move]:
    old, new = ({row.team.id: row for row in rows} for rows in (before, after))
    pairs = [(old.get(team), new.get(team)) for team in new | old]
    return [(was, now) for was, now in pairs if totals(was) != totals(now)]


def _settings(contest: Contest) -> dict[str, object]:
    return {
        _("Start"): contest.start,
        _("Last moment to submit"): contest.closes,
        _("Freeze"): contest.freeze_duration,
        _("Own window"): contest.window,
        _("Rules"): contest.rules.upper(),
        _("Penalty"): contest.penalty_min,
        _("Problems"): ", ".join(sorted(contest.tasks.filter(visible=True).values_list("name", flat=True))),
    }


def _standings(contest: Contest) -> Standings:
    """Read afresh, since the standings in memory must not take in a change that may be undone."""
    teams = tuple(team for team, is_ranked in teams_of(contest).items() if is_ranked)
    judgements = Judgement.objects.filter(current=True, submission__contest=contest)
    return rank(replace(definition(contest), teams=teams), as_ranked(contest, judgements))
