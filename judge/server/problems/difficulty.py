"""Estimates how hard each problem is from the ratings of those who tried it. A worker does this.

Somebody rated `r` is taken to solve a problem rated `d` with the chance 1 / (1 + 6 ** ((d - r) / 400)). The
problem's rating is the `d` at which the expected number of solvers is the real one.
"""

from bisect import bisect_left
from collections.abc import Mapping

from django.db.models import CharField, Count, Max, Value
from django.db.models.functions import Cast, Concat

from judge.server.access import Visitor
from judge.server.models import Attempt, Problem, RatingChange, Role

ENOUGH_PEOPLE = 40
_RATING_OF_LEVEL_1, _RATINGS_A_LEVEL = 700, 200  # so a newcomer's rating, 1500, is level 5
_AT_ONCE = 500


def update_estimates() -> None:
    """Estimates anew some of the public problems whose verdicts, or anybody's ratings, have changed."""
    ratings = RatingChange.objects.aggregate(count=Count("pk"), last=Max("pk"))
    basis = Concat(Cast("revision", CharField()), Value("/{count}/{last}".format(**ratings)))
    public = Visitor(None).problems()  # the others' figures may hold frozen verdicts
    too_few = Problem.objects.filter(tried_count__lt=ENOUGH_PEOPLE, estimated_difficulty__isnull=False)
    due = (public.filter(tried_count__gte=ENOUGH_PEOPLE) | too_few).annotate(basis=basis)
    for pk, read_at in due.exclude(estimate_basis=basis).order_by("?").values_list("pk", "basis")[:_AT_ONCE]:
        Problem.objects.filter(pk=pk).update(estimated_difficulty=_estimate_of(pk), estimate_basis=read_at)


def _estimate_of(problem_id: int) -> float | None:
    rated = Attempt.objects.filter(
        problem=problem_id, user__rating__isnull=False, user__role=Role.CONTESTANT, user__is_active=True
    ).exclude(user__set_problems=problem_id)
    rows = list(rated.values_list("user__rating").annotate(tried=Count("pk"), solvers=Count("solved")))
    return estimate({rating: tried for rating, tried, _ in rows}, sum(solvers for *_, solvers in rows))


def estimate(people_by_rating: Mapping[int, int], solvers: int) -> float | None:
    """The difficulty from 1 to 10 of a problem that these people tried, or None if they are too few."""
    people = sum(people_by_rating.values())
    if people < ENOUGH_PEOPLE:
        return None
    # If all or none solved it, no rating would fit. Half a person is taken to have done otherwise.
    solved = min(max(solvers, 0.5), people - 0.5)

    def is_too_hard(offset: int) -> bool:
        own = _RATING_OF_LEVEL_1 + offset
        return sum(n / (1 + 6 ** ((own - rating) / 400)) for rating, n in people_by_rating.items()) <= solved

    return 1 + bisect_left(range(9 * _RATINGS_A_LEVEL), True, key=is_too_hard) / _RATINGS_A_LEVEL
