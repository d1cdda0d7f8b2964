"""The order of everyone on the site. Each query reads one index, and only the rows that are shown."""

from enum import StrEnum

from django.db.models import QuerySet

from judge.server.models import Role, User
from judge.server.web.paging import Paging


class Order(StrEnum):
    """Each value is the field of `User` that is compared."""

    SOLVED = "solved_count"
    RATING = "rating"


def _ranked(order: Order) -> QuerySet[User]:
    # SQLite uses the index for `IN`, but not for the bare column that `is_active=True` becomes.
    return User.objects.filter(role=Role.CONTESTANT, is_active__in=[True], **{f"{order}__isnull": False})


def rank_of(user: User, order: Order) -> int | None:
    """Those who tie share a rank. None for somebody who is not in this ranking."""
    score = getattr(user, order)
    if score is None or user.is_admin or not user.is_active:
        return None
    return _ranked(order).filter(**{f"{order}__gt": score}).count() + 1


def ranking_page(order: Order, paging: Paging) -> list[tuple[int, User]]:
    """The ranks and the users of one page."""
    keys, skip = (
        paging.cut(_ranked(order).order_by(f"-{order}", "pk").values_list("pk", order)),
        paging.skipped,
    )
    users = User.objects.in_bulk([pk for pk, _score in keys])
    ranks: dict[int, int] = {}
    if keys and skip:  # a tie may have begun on an earlier page
        ranks[keys[0][1]] = rank_of(users[keys[0][0]], order) or skip + 1
    return [(ranks.setdefault(score, at), users[pk]) for at, (pk, score) in enumerate(keys, skip + 1)]
