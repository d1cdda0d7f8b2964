"""Enters people in contests, and sets their clocks. The caller checks the right to enter, such as a code."""

from collections.abc import Sequence
from datetime import datetime
from http import HTTPStatus
from itertools import chain, count

from django.db.models import Max
from django.utils import timezone

from judge.server.access import Viewer, Visitor
from judge.server.models import (
    Change,
    Changes,
    Contest,
    Member,
    Participation,
    Phase,
    Team,
    User,
    changing,
)
from judge.server.refusals import Refusal
from judge.server.text import gettext as _


def enter(contest: Contest, entrant: User | Team, now: datetime | None = None) -> Participation:
    """Puts a person or a team on the scoreboard, or raises Refusal."""
    with changing(contest.pk) as changes:
        contest, people = changes.contest, _people(changes.contest, entrant)
        if contest.is_archive or (contest.end and (now or timezone.now()) >= contest.end):
            raise Refusal(_("This contest takes no more entries."), HTTPStatus.CONFLICT)
        for person in people:
            if Visitor(person).manages(contest):
                raise Refusal(_("{name} runs this contest, and cannot enter it.", name=person.name))
            if person.memberships.filter(contest=contest, is_virtual=False).exists():
                raise Refusal(_("{name} has entered already.", name=person.name), HTTPStatus.CONFLICT)
        return _add_live(changes, entrant, people)


def participation_for(viewer: Viewer, changes: Changes) -> Participation | None:
    """The participation that the viewer acts in. Where entry is open, this enters them."""
    if viewer.user is None or not viewer.enters_by_acting:
        return viewer.participation
    # Another of their requests may have entered them since the viewer was made.
    own = Participation.objects.filter(members__user=viewer.user, members__contest=viewer.contest)
    return own.filter(is_virtual=False).first() or _add_live(changes, viewer.user, [viewer.user])


def start_window(participation: Participation, now: datetime | None = None) -> None:
    """Starts an entrant's own clock, in a contest that has windows. A second call changes nothing."""
    now = now or timezone.now()
    with changing(participation.contest_id) as changes:
        contest = changes.contest
        participation.refresh_from_db()
        if participation.own_start:
            return
        if not (contest.window and contest.end and contest.origin <= now < contest.end):
            raise Refusal(_("This contest cannot be started now."), HTTPStatus.CONFLICT)
        _set_clock(changes, participation, now, min(now + contest.window, contest.end))


def set_clock(participation: Participation, start: datetime | None, end: datetime | None) -> None:
    """Gives a live participation its own times, such as extra time. None means the contest's time."""
    with changing(participation.contest_id) as changes:
        _set_clock(changes, participation, start, end)
        changes.add(Change.CLOCK, participation.pk)


def set_ranked(participation: Participation, ranked: bool) -> None:
    """Takes an entrant off the scoreboard, or puts them back. Their submissions are kept."""
    with changing(participation.contest_id) as changes:
        participation.ranked = ranked
        participation.save(update_fields=["ranked"])
        changes.add(Change.ENTRANT, participation.pk)


def start_virtual(contest: Contest, entrant: User | Team, now: datetime | None = None) -> Participation:
    """Starts a replay of a contest that is over, or raises Refusal."""
    now = now or timezone.now()
    with changing(contest.pk) as changes:
        contest, people = changes.contest, _people(changes.contest, entrant)
        if not (contest.duration and contest.is_over(now)):
            raise Refusal(_("This contest cannot be started now."), HTTPStatus.CONFLICT)
        for person in people:
            if person.memberships.filter(contest=contest, participation__own_end__gt=now).exists():
                raise Refusal(_("{name} has entered already.", name=person.name), HTTPStatus.CONFLICT)
        end = now + (contest.window or contest.duration)
        return _create(contest, entrant, people, is_virtual=True, own_start=now, own_end=end)


def update_entries(user: User, **fields: object) -> None:
    """Changes the user's own entries in the contests that have not closed. Past standings stay."""
    for entry in Participation.objects.filter(user=user, is_virtual=False).select_related("contest"):
        if entry.contest.phase() is not Phase.ENDED:
            with changing(entry.contest_id) as changes:
                Participation.objects.filter(pk=entry.pk).update(**fields)
                changes.add(Change.ENTRANT, entry.pk)


def _people(contest: Contest, entrant: User | Team) -> list[User]:
    people = [entrant] if isinstance(entrant, User) else list(entrant.members.order_by("pk"))
    if not 0 < len(people) <= contest.team_size:
        raise Refusal(_("A team in this contest has from 1 to {n} members.", n=contest.team_size))
    return people


def _add_live(changes: Changes, entrant: User | Team, people: Sequence[User]) -> Participation:
    made = _create(changes.contest, entrant, people, is_virtual=False)
    changes.add(Change.ENTRANT, made.pk)
    return made


def _create(
    contest: Contest, entrant: User | Team, people: Sequence[User], *, is_virtual: bool, **times: datetime
) -> Participation:
    handle = entrant.username if isinstance(entrant, User) else f"team-{entrant.pk}"
    if not is_virtual:  # a user's name can be the same as a team's handle
        live = contest.participations.filter(is_virtual=False)
        options = chain([handle], (f"{handle[:30]}-{number}" for number in count(2)))
        handle = next(each for each in options if not live.filter(handle=each).exists())
    made = Participation.objects.create(
        contest=contest,
        user=entrant if isinstance(entrant, User) else None,
        team=entrant if isinstance(entrant, Team) else None,
        is_virtual=is_virtual,
        handle=handle,
        name=entrant.name,
        affiliation=entrant.affiliation,
        **times,
    )
    Member.objects.bulk_create(
        Member(participation=made, user=person, contest=contest, is_virtual=is_virtual) for person in people
    )
    return made


def _set_clock(
    changes: Changes, participation: Participation, start: datetime | None, end: datetime | None
) -> None:
    contest = changes.contest
    participation.own_start, participation.own_end = start, end
    participation.save(update_fields=["own_start", "own_end"])
    live = contest.participations.filter(is_virtual=False)
    contest.last_own_end = live.aggregate(last=Max("own_end"))["last"]
    contest.save(update_fields=["last_own_end"])
    changes.add(Change.ENTRANT, participation.pk)
