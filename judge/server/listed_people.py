"""Applies the `managers` and `entrants` of a contest file."""

from collections.abc import Callable
from typing import Any

import msgspec

from judge.contest_file import Entrant, People
from judge.server.contest_settings import set_managers
from judge.server.models import Contest, User
from judge.server.participating import enter_listed, find_users, withdraw
from judge.server.refusals import Refusal


def apply_people(contest: Contest, listed: People, placed_before: Any, warn: Callable[[str], None]) -> Any:
    """Places those who are new in the file, and takes out those who have left it.

    It returns those who are now in place, as JSON, to be given as `placed_before` the next time. Somebody
    who cannot be placed, for want of an account, gets a warning and is tried again then.
    """
    before = msgspec.convert(placed_before or {}, People)

    def succeeds(who: str, action: Callable[..., None], *arguments: object) -> bool:
        try:
            action(contest, *arguments)
        except Refusal as refusal:
            warn(f"{who}: {refusal}")
            return False
        return True

    contest.managers.remove(*find_users(set(before.managers) - set(listed.managers))[0])
    for each in set(before.entrants) - set(listed.entrants):
        succeeds(f"{each.shown} stays entered", _take_out, each)
    managers = tuple(
        name
        for name in listed.managers
        if name in before.managers or succeeds(f"{name} is not a manager", _add_manager, name)
    )
    entered = set(before.entrants)
    entrants = tuple(
        each
        for each in listed.entrants
        if each in entered or succeeds(f"{each.shown} is not entered", _enter, each)
    )
    return msgspec.to_builtins(People(managers, entrants))


def _accounts(*names: str) -> list[User]:
    users, unknown = find_users(names)
    if unknown:
        raise Refusal(f"there is no account named {', '.join(unknown)}. Make it, and add the contest again.")
    return users


def _add_manager(contest: Contest, name: str) -> None:
    set_managers(contest, {*contest.managers.all(), *_accounts(name)})


def _enter(contest: Contest, entrant: Entrant) -> None:
    enter_listed(contest, _accounts(*entrant.members), entrant.name)


def _take_out(contest: Contest, entrant: Entrant) -> None:
    entries = contest.participations.filter(is_virtual=False)
    users = find_users(entrant.members)[0]
    for entry in (
        entries.filter(name=entrant.name, user=None) if entrant.name else entries.filter(user__in=users)
    ):
        withdraw(entry)
