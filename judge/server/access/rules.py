"""The conditions that hold for everyone alike, as filters for queries."""

from datetime import datetime
from functools import lru_cache
from typing import Any

from django.db.models import DateTimeField, Exists, ExpressionWrapper, F, OuterRef, Q, QuerySet, Value
from django.db.models.expressions import Combinable
from django.db.models.functions import Coalesce

from judge.server.models import ARCHIVE, Contest, Enrolment, Problem, Role, Submission, Task, User


def _end(prefix: str) -> Combinable:
    return ExpressionWrapper(F(f"{prefix}start") + F(f"{prefix}duration"), DateTimeField())


def _where(prefix: str, **conditions: object) -> Q:
    return Q(**{prefix + name: value for name, value in conditions.items()})


def has_closed(now: datetime, prefix: str = "") -> Q:
    """A filter for the contests in which everyone's time is up. `prefix` is the lookup that leads to them."""
    ended = _where(prefix, start__isnull=False, start__lte=Value(now) - F(f"{prefix}duration"))
    return ended & (_where(prefix, last_own_end=None) | _where(prefix, last_own_end__lte=now))


def is_over(now: datetime, prefix: str = "") -> Q:
    """A filter for the contests that have closed and thawed."""
    thawed = _where(prefix, freeze_duration=None) | _where(prefix, thawed__isnull=False, thawed__lte=now)
    return has_closed(now, prefix) & thawed


def held_problems(now: datetime) -> QuerySet[Task, Any]:
    """The ids of the problems that a contest keeps out of the archive."""
    holders = Contest.objects.filter(~is_over(now), start__isnull=False)
    return Task.objects.filter(contest__in=holders).values("problem")


@lru_cache(maxsize=16)  # a page asks for it several times, and its subqueries are slow to build
def is_public(now: datetime, prefix: str = "") -> Q:
    """A filter for the problems that the archive shows to everyone. `prefix` is the lookup to them."""
    released = Task.objects.filter(
        is_over(now, "contest__"), problem=OuterRef(f"{prefix}pk"), visible=True, contest__public=True
    )
    status = f"{prefix}status"
    published = Q(**{status: Problem.Status.PUBLIC}) | Q(Exists(released), **{status: Problem.Status.CONTEST})
    return published & ~Q(**{f"{prefix}pk__in": held_problems(now)})


def is_scored(contest: Contest, prefix: str = "") -> Q:
    """A filter for the submissions on the contest's scoreboard. It is `window_of` in SQL."""
    conditions: dict[str, object] = {"kind": Submission.Kind.SOLUTION}
    if contest.is_archive:
        conditions |= {"user__role": Role.CONTESTANT, "user__is_active": True}
    else:
        own = f"{prefix}participation__own_"
        conditions |= {"task__visible": True, "participation__ranked": True}
        conditions["participation__is_virtual"] = False
        conditions["received__gte"] = Coalesce(f"{own}start", Value(contest.origin))
        if contest.end:
            conditions["received__lt"] = Coalesce(f"{own}end", Value(contest.end))
    return _where(prefix, **conditions)


def is_listed(contest: Contest, prefix: str = "") -> Q:
    """A filter for the submissions in the contest that others than their authors may know of."""
    by_contestant = _where(prefix, user__role=Role.CONTESTANT, user__is_active=True)
    listed = _where(prefix, participation__ranked=True, received__gte=contest.origin)
    if contest.is_archive:
        listed = by_contestant
    elif contest.end:  # before the end, only managers submit without a participation
        listed |= by_contestant & _where(prefix, participation=None, received__gte=contest.end)
    return listed & _where(prefix, kind=Submission.Kind.SOLUTION)


def is_open_for(student: User, now: datetime) -> Q:
    """A filter for the homework that this student can see, and can still hand in for a grade."""
    last_due = Value(now) - F("grace")
    extended = Q(terms__enrolment__user=student, terms__due__gte=last_due)
    return Q(
        Q(opens=None) | Q(opens__lte=now),
        Q(due__gte=last_due) | Q(cutoff__gte=now) | extended,
        course__enrolments__user=student,
        course__enrolments__role=Enrolment.Role.STUDENT,
    )


def counts_for_site() -> Q:
    """A filter for the submissions that count towards profiles and the archive's figures."""
    return is_in_the_open() & ~Q(participation__ranked=False)


def is_in_the_open() -> Q:
    """A filter for the submissions that would count, unless their participation is disqualified.

    They were made in the archive, or in a public contest with a clock. So once their problem is
    public, none of them has a frozen or hidden verdict. What managers sent before the end is left out.
    """
    in_the_open = Q(participation__isnull=False, received__gte=F("contest__start")) | Q(
        received__gte=_end("contest__")
    )
    in_contest = Q(in_the_open, contest__public=True)
    return Q(Q(contest__slug=ARCHIVE) | in_contest, kind=Submission.Kind.SOLUTION)
