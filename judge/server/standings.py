"""The site's standings, which each process keeps in memory and brings up to date from the event log."""

import threading
from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from http import HTTPStatus
from typing import Any

from django.db.models import F, Max, Q, QuerySet
from django.db.models.functions import Coalesce

from judge.model import Verdict
from judge.server.models import (
    Change,
    Contest,
    Event,
    Judgement,
    Participation,
    Role,
    Submission,
    Task,
    User,
    window_of,
)
from judge.server.refusals import Refusal
from judge.server.tallies import catch_up_archive
from judge.server.text import gettext as _
from judge.standings import model
from judge.standings.incremental import RunningStandings

BOARDS_KEPT = 128  # in each process; a contest has two, the public's and the organisers'
MAX_ARCHIVE_COLUMNS = 100  # a larger archive has no scoreboard
_MOST_EVENTS = 20_000  # beyond this, reading everything afresh is as quick
_fraction = lru_cache(maxsize=4096)(Fraction)


def standings(contest: Contest, *, frozen: bool) -> model.Standings:
    """The standings, at least as new as `contest.revision`. It is the same object until they change.

    A team's id is its participation's handle or, in the archive, its user name. A task's id is its name,
    and a submission's its primary key. Raises Refusal for an archive that is too large.
    """
    return _cache_for(contest.pk, contest.created.timestamp(), frozen).standings(with_board(contest))


def with_board(contest: Contest) -> Contest:
    """The contest with the revision that its scoreboard must reach. Raises Refusal if it has none."""
    if not contest.is_archive:
        return contest
    contest = catch_up_archive()
    if scored_tasks(contest)[MAX_ARCHIVE_COLUMNS:].exists():
        raise Refusal(_("The archive has too many problems for a scoreboard."), HTTPStatus.NOT_FOUND)
    return contest


def scored_tasks(contest: Contest) -> QuerySet[Task]:
    shown = {"problem__counted": True} if contest.is_archive else {"visible": True}
    return contest.tasks.filter(**shown).select_related("version")


def teams_of(contest: Contest, among: QuerySet[Any, int] | None = None) -> dict[model.Team, bool]:
    """The entrants, each with whether it is on the scoreboard. `among` narrows them to these ids."""
    chosen = {} if among is None else {"pk__in": among}
    if contest.is_archive:
        users = User.objects.filter(**chosen).annotate(ranked=Q(role=Role.CONTESTANT, is_active=True))
        rows = users.order_by("pk").values_list("username", "display_name", "affiliation", "ranked")
    else:
        entries = contest.participations.filter(is_virtual=False, **chosen).order_by("pk")
        rows = entries.values_list("handle", "name", "affiliation", "ranked")  # type: ignore[assignment]
    return {model.Team(id, name or id, affiliation): ranked for id, name, affiliation, ranked in rows}


def team_lookup(contest: Contest) -> str:
    """The lookup from a submission to its team's id."""
    return "user__username" if contest.is_archive else "participation__handle"


def definition(contest: Contest) -> model.Contest:
    """The contest as the ranking takes it, without its teams."""
    tasks, length = scored_tasks(contest), contest.window or contest.duration
    if contest.end and length and contest.last_own_end:  # extra time makes the longest window longer
        own_length = F("own_end") - Coalesce("own_start", "contest__start")
        longest = contest.participations.filter(is_virtual=False).aggregate(most=Max(own_length))["most"]
        length = max(length, longest or length)
    return model.Contest(
        name=contest.name,
        tasks=tuple(model.Task(t.name, t.label, t.version.title(), t.version.max_score) for t in tasks),
        teams=(),
        rules=model.Rules(contest.rules),
        penalty_min=contest.penalty_min,
        duration_ms=contest.time_ms(contest.origin + length) if contest.end and length else None,
        freeze_ms=contest.time_ms(contest.freeze) if contest.freeze else None,
    )


class _StandingsCache:
    def __init__(self, frozen: bool) -> None:
        self._frozen = frozen
        self._lock = threading.Lock()
        self._latest: tuple[int, model.Standings] | None = None  # with its revision
        self._basis: object = None
        self._running: RunningStandings

    def standings(self, contest: Contest) -> model.Standings:
        if (latest := self._latest) and latest[0] >= contest.revision:
            return latest[1]
        with self._lock:
            if self._latest is None or self._latest[0] < contest.revision:
                # Whatever is read from here on is at least as new as this revision.
                contest = Contest.objects.get(pk=contest.pk)
                if self._latest is None or not self._catch_up(contest, self._latest[0]):
                    self._latest = None
                    self._load(contest)
                self._latest = contest.revision, self._running.standings()
            return self._latest[1]

    def _load(self, contest: Contest) -> None:
        defined = definition(contest)
        self._basis = contest.origin, contest.end, defined
        self._running = RunningStandings(defined, frozen=self._frozen)
        self._set_teams(teams_of(contest))
        self._set_submissions(contest, _current().filter(submission__contest=contest))

    def _catch_up(self, contest: Contest, revision: int) -> bool:
        """Applies the events since `revision`. False if the standings must be loaded from scratch instead."""
        events = Event.objects.filter(contest=contest, id__gt=revision, id__lte=contest.revision)
        kinds = list(events.values_list("kind", flat=True)[:_MOST_EVENTS])
        if len(kinds) == _MOST_EVENTS or Change.CLOCK in kinds:
            return False
        redefined = Change.CONTEST in kinds or Change.TASK in kinds
        if redefined and self._basis != (contest.origin, contest.end, definition(contest)):
            return False

        def changed(kind: Change) -> QuerySet[Event, int]:
            return events.filter(kind=kind).values_list("object_id", flat=True)

        if Change.ENTRANT in kinds:
            self._set_teams(teams_of(contest, changed(Change.ENTRANT)))
        touched = {
            Change.SUBMISSION: changed(Change.SUBMISSION),
            Change.JUDGEMENT: Judgement.objects.filter(pk__in=changed(Change.JUDGEMENT)).values("submission"),
        }
        for kind, submissions in touched.items():
            if kind in kinds:
                self._set_submissions(contest, _current().filter(submission__in=submissions))
        return True

    def _set_teams(self, teams: dict[model.Team, bool]) -> None:
        for team, is_ranked in teams.items():
            if is_ranked:
                self._running.set_team(team)
            else:
                self._running.remove_team(team.id)

    def _set_submissions(self, contest: Contest, judgements: QuerySet[Judgement]) -> None:
        for submission in as_ranked(contest, judgements, frozen=self._frozen):
            self._running.set_submission(submission)


@lru_cache(maxsize=BOARDS_KEPT)
def _cache_for(contest_id: int, created_s: float, frozen: bool) -> _StandingsCache:
    """`created_s` is part of the key because, after a restore, another contest may have the same id."""
    return _StandingsCache(frozen)


def _current() -> QuerySet[Judgement]:
    return Judgement.objects.filter(current=True)


def as_ranked(
    contest: Contest, judgements: QuerySet[Judgement], *, frozen: bool = False, virtual: bool = False
) -> Iterator[model.Submission]:
    """The submissions that were in time, as the ranking takes them, with these judgements' verdicts.

    Each has the time on its own participation's clock. `virtual` chooses virtual runs in place of live ones.
    """
    judgements = judgements.filter(submission__kind=Submission.Kind.SOLUTION)
    if not contest.is_archive:
        judgements = judgements.filter(submission__participation__is_virtual=virtual)
    rows = judgements.values_list(
        "submission_id",
        f"submission__{team_lookup(contest)}",
        "submission__task__name",
        "submission__received",
        "submission__participation__own_start",
        "submission__participation__own_end",
        "verdict",
        "score_text",
        "group_scores",
    )
    # The freeze begins at one moment for all, however far each entrant's own clock has run.
    hidden_from, shared = contest.freeze if frozen else None, window_of(contest, None)
    for pk, team, task, received, start, end, verdict, score, groups in rows:
        window = window_of(contest, Participation(own_start=start, own_end=end)) if start or end else shared
        if received not in window:
            continue
        if hidden_from and received >= hidden_from:
            verdict, score, groups = "", "", {}
        yield model.Submission(
            str(pk),
            team,
            task,
            window.time_ms(received),
            Verdict(verdict) if verdict else None,
            _fraction(score) if score else None,
            {name: _fraction(each) for name, each in groups.items()},
            names_all_groups=True,
        )
