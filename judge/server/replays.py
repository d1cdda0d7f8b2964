"""The scoreboard of a virtual run: the real one as it stood after the same time, with the run's own row."""

import threading
from collections import deque
from datetime import datetime, timedelta
from functools import lru_cache

from msgspec.structs import replace

from judge.server.models import Contest, Judgement, Participation, window_of
from judge.server.standings import as_ranked, standings
from judge.standings import model
from judge.standings.incremental import RunningStandings
from judge.standings.ranking import submission_order

_REPLAYS_KEPT = 64  # in each process


def replay(contest: Contest, run: Participation, now: datetime) -> model.Standings:
    """It freezes as the real one did, and thaws when the run ends."""
    return _replay_of(run.pk, run.created).standings(contest, run, now)


def team_id_of(run: Participation) -> str:
    """No handle has a colon, so somebody who also took part live gets a second row."""
    return f"virtual:{run.pk}"


def freeze_after(contest: Contest) -> timedelta | None:
    """How far into a virtual run its scoreboard freezes."""
    length = contest.window or contest.duration
    if not (length and contest.freeze_duration) or contest.freeze_duration > length:
        return None
    return length - contest.freeze_duration


class _Replay:
    """Takes in the real submissions as their times come, so that a view costs only what is new."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._basis: tuple[model.Standings, bool] | None = None
        self._to_come: deque[model.Submission] = deque()
        self._running: RunningStandings

    def standings(self, contest: Contest, run: Participation, now: datetime) -> model.Standings:
        window, final = window_of(contest, run), standings(contest, frozen=False)
        is_open, elapsed_ms = now in window, window.time_ms(now)
        with self._lock:
            if self._basis is None or self._basis[0] is not final or self._basis[1] != is_open:
                self._load(contest, run, final, is_open)
            while self._to_come and (not is_open or (self._to_come[0].time_ms or 0) <= elapsed_ms):
                self._running.set_submission(self._to_come.popleft())
            own = Judgement.objects.filter(current=True, submission__participation=run)
            for submission in as_ranked(contest, own, virtual=True):
                self._running.set_submission(replace(submission, team=team_id_of(run)))
            shown = self._running.standings()
        return replace(shown, frozen=shown.frozen and elapsed_ms >= (shown.contest.freeze_ms or 0))

    def _load(self, contest: Contest, run: Participation, final: model.Standings, is_open: bool) -> None:
        freeze = freeze_after(contest)
        defined = replace(
            final.contest,
            teams=(*final.contest.teams, model.Team(team_id_of(run), run.name)),
            freeze_ms=None if freeze is None else freeze // timedelta(milliseconds=1),
        )
        real = Judgement.objects.filter(current=True, submission__contest=contest)
        self._to_come = deque(sorted(as_ranked(contest, real), key=submission_order))
        self._running = RunningStandings(defined, frozen=is_open)
        self._basis = final, is_open


@lru_cache(maxsize=_REPLAYS_KEPT)
def _replay_of(run_id: int, created: datetime) -> _Replay:
    """`created` is part of the key because, after a restore, another run may have the same id."""
    return _Replay()
