"""Rates people by their places in rated contests, with Elo-MMR. A worker does this in the background.

The ratings depend only on the contests' final orders, taken in the order in which the contests ended. So
whenever one of those changes, they are all worked out again.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby

import elo_mmr_py
from django.db import transaction
from django.utils import timezone

from judge.server.access.rules import is_over
from judge.server.models import Contest, RatedResult, RatingChange, Setter, User
from judge.server.models.batches import BATCH, batches
from judge.server.standings import scored_tasks, standings

_FIELDS = ("contest_id", "user_id", "ended", "place", "before", "after", "performance")


def update_ratings() -> None:
    """Takes in the contests that are newly over or have changed, and drops those no longer rated."""
    due = Contest.objects.filter(is_over(timezone.now()), rated=True, public=True)
    read_at = dict(RatedResult.objects.values_list("contest", "revision"))
    revisions = dict(due.values_list("pk", "revision"))
    has_changed = bool(read_at.keys() - revisions.keys())
    fresh = []
    for pk, revision in revisions.items():
        if revision == read_at.get(pk) or (result := _result_of(Contest.objects.get(pk=pk))) is None:
            continue
        stored = RatedResult.objects.filter(contest=pk)
        if list(stored.values_list("ended", "places")) == [(result.ended, result.places)]:
            stored.update(revision=result.revision)
        else:
            fresh.append(result)
    if not (fresh or has_changed):
        return
    kept = RatedResult.objects.filter(contest__in=revisions.keys() - {each.contest_id for each in fresh})
    results = [*kept, *fresh]
    changes = list(_replay(sorted(results, key=lambda each: (each.ended, each.contest_id))))
    with transaction.atomic():
        RatedResult.objects.exclude(pk__in=kept).delete()
        RatedResult.objects.bulk_create(fresh)
        _store(changes)


def _result_of(contest: Contest) -> RatedResult | None:
    """The order of those who entered alone and submitted. None while a verdict is missing or is JE."""
    board = standings(contest, frozen=False)
    if any(each.pending for each in board.summary):
        return None
    entries = contest.participations.filter(is_virtual=False)
    users = dict(entries.exclude(user__in=_unrated_setters(contest)).values_list("handle", "user"))
    rows = [row for row in board.rows if users.get(row.team.id) and any(c.submission for c in row.cells)]
    places = [sorted(users[row.team.id] for row in tied) for _, tied in groupby(rows, lambda row: row.rank)]
    assert contest.end is not None
    return RatedResult(contest=contest, revision=contest.revision, ended=contest.end, places=places)


def _unrated_setters(contest: Contest) -> set[int]:
    """The setters of its problems, but not those who became one after the contest had rated them."""
    setters = Setter.objects.filter(problem__in=scored_tasks(contest).values("problem"))
    rated = contest.rating_changes.values("user")
    return set(setters.exclude(user__in=rated).values_list("user", flat=True))


def _replay(results: Sequence[RatedResult]) -> Iterator[RatingChange]:
    """Each user's changes, in order. A contest in which everybody tied tells nothing, and rates nobody."""
    telling = [each for each in results if len(each.places) > 1]
    for name, player in elo_mmr_py.rate([_as_contest(each) for each in telling]).items():
        before = None
        for event in player.events:
            result = telling[event.contest_index]
            yield RatingChange(
                contest_id=result.contest_id,
                user_id=int(name),
                ended=result.ended,
                place=event.place + 1,
                before=before,
                after=event.rating_mu,
                performance=event.perf_score,
            )
            before = event.rating_mu


def _as_contest(result: RatedResult) -> elo_mmr_py.Contest:
    order: list[tuple[str, int, int]] = []
    for tied in result.places:
        first = len(order)
        order += [(str(user), first, first + len(tied) - 1) for user in tied]
    return elo_mmr_py.Contest(order, time_seconds=int(result.ended.timestamp()))


def _store(changes: Sequence[RatingChange]) -> None:
    """Writes only what differs, which after a new contest is that contest's rows."""
    wanted = {tuple(getattr(each, name) for name in _FIELDS): each for each in changes}
    stored = RatingChange.objects.order_by().values_list("pk", *_FIELDS)
    outdated = [pk for pk, *values in stored if wanted.pop(tuple(values), None) is None]
    for batch in batches(outdated):
        RatingChange.objects.filter(pk__in=batch).delete()
    RatingChange.objects.bulk_create(wanted.values(), batch_size=BATCH)

    latest = {each.user_id: each.after for each in changes}
    current = dict(User.objects.exclude(rating=None).values_list("pk", "rating"))
    moved = sorted(user for user in latest.keys() | current.keys() if latest.get(user) != current.get(user))
    for batch in batches(moved):
        rows = User.objects.filter(pk__in=batch).order_by("pk")
        by_rating = defaultdict(list)
        # Locking in the order that `tallies` uses keeps the two from waiting for each other.
        for user in rows.select_for_update(no_key=True).values_list("pk", flat=True):
            by_rating[latest.get(user)].append(user)
        for rating, users in by_rating.items():
            User.objects.filter(pk__in=users).update(rating=rating)
