"""The site's standings, which each process keeps in memory and brings up to date from the event log."""

import threading
from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache

from django.db.models import QuerySet

from judge.model import Verdict
from judge.server.models import Change, Contest, Event, Judgement, Problem, Submission, User
from judge.standings import model
from judge.standings.incremental import RunningStandings

BOARDS_KEPT = 128  # in each process; a contest has two, the public's and the organisers'
_MOST_EVENTS = 20_000  # beyond this, reading everything afresh is as quick
_fraction = lru_cache(maxsize=4096)(Fraction)


def standings(contest: Contest, *, frozen: bool) -> model.Standings:
    """The standings, at least as new as `contest.revision`. It is the same object until they change.

    A team's id is its user name, a task's its problem's name, and a submission's its primary key.
    """
    return _cache_for(contest.pk, contest.created.timestamp(), frozen).standings(contest)


def definition(contest: Contest) -> model.Contest:
    """The contest as the ranking takes it, without its teams."""
    problems = Problem.objects.filter(contest=contest, visible=True).select_related("version")
    return model.Contest(
        name=contest.name,
        tasks=tuple(model.Task(p.name, p.label, p.latest.title(), p.latest.max_score) for p in problems),
        teams=(),
        rules=model.Rules(contest.rules),
        penalty_min=contest.penalty_min,
        duration_ms=contest.time_ms(contest.end) if contest.end else None,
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
        self._basis = contest.origin, defined
        self._running = RunningStandings(defined, frozen=self._frozen)
        self._set_teams(contest.teams())
        for submission in as_ranked(contest, _current().filter(submission__contest=contest)):
            self._running.set_submission(submission)

    def _catch_up(self, contest: Contest, revision: int) -> bool:
        """Applies the events since `revision`. False if the standings must be loaded from scratch instead."""
        events = Event.objects.filter(contest=contest, id__gt=revision, id__lte=contest.revision)
        kinds = list(events.values_list("kind", flat=True)[:_MOST_EVENTS])
        if len(kinds) == _MOST_EVENTS:
            return False
        redefined = Change.CONTEST in kinds or Change.PROBLEM in kinds
        if redefined and self._basis != (contest.origin, definition(contest)):
            return False

        def changed(kind: Change) -> QuerySet[Event, int]:
            return events.filter(kind=kind).values_list("object_id", flat=True)

        if Change.USER in kinds:
            users = User.objects.filter(pk__in=changed(Change.USER))
            for username in users.exclude(pk__in=contest.teams()).values_list("username", flat=True):
                self._running.remove_team(username)
            self._set_teams(contest.teams() & users)
        touched = {
            Change.SUBMISSION: changed(Change.SUBMISSION),
            Change.JUDGEMENT: Judgement.objects.filter(pk__in=changed(Change.JUDGEMENT)).values("submission"),
        }
        for kind, submissions in touched.items():
            if kind in kinds:
                for submission in as_ranked(contest, _current().filter(submission__in=submissions)):
                    self._running.set_submission(submission)
        return True

    def _set_teams(self, teams: QuerySet[User]) -> None:
        for user in teams.order_by("pk"):
            self._running.set_team(model.Team(user.username, user.name, user.affiliation))


@lru_cache(maxsize=BOARDS_KEPT)
def _cache_for(contest_id: int, created_s: float, frozen: bool) -> _StandingsCache:
    """`created_s` is part of the key because, after a restore, another contest may have the same id."""
    return _StandingsCache(frozen)


def _current() -> QuerySet[Judgement]:
    return Judgement.objects.filter(current=True)


def as_ranked(contest: Contest, judgements: QuerySet[Judgement]) -> Iterator[model.Submission]:
    """The submissions as the ranking takes them, each with the verdict of its judgement here."""
    rows = judgements.filter(submission__kind=Submission.Kind.SOLUTION).values_list(
        "submission_id",
        "submission__user__username",
        "submission__problem__name",
        "submission__received",
        "verdict",
        "score_text",
        "group_scores",
    )
    for pk, team, task, received, verdict, score, groups in rows:
        yield model.Submission(
            str(pk),
            team,
            task,
            contest.time_ms(received),
            Verdict(verdict) if verdict else None,
            _fraction(score) if score else None,
            {name: _fraction(each) for name, each in groups.items()},
        )
