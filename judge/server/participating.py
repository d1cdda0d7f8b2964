"""Enters people in contests, and sets their clocks."""

from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta
from http import HTTPStatus
from itertools import chain, count

from django.db.models import Max
from django.db.models.functions import Lower
from django.utils import timezone
from django.utils.crypto import constant_time_compare

from judge.naming import fold
from judge.server import tallies, throttle
from judge.server.access import Viewer, Visitor
from judge.server.models import (
    Change,
    Changes,
    Contest,
    Member,
    Participation,
    Phase,
    Submission,
    Team,
    User,
    changing,
    window_of,
)
from judge.server.models.batches import batches
from judge.server.refusals import Refusal
from judge.server.text import gettext as _


def join(viewer: Viewer, entrant: User | Team, code: str = "") -> Participation:
    """Enters the viewer, or a team of theirs, if the contest lets them enter. Raises Refusal."""
    contest = viewer.contest
    assert viewer.user is not None
    if contest.entry == Contest.Entry.LIST or not contest.public:
        raise Refusal(_("Only the contest's managers can enter people."), HTTPStatus.FORBIDDEN)
    if contest.entry == Contest.Entry.CODE:
        guesser = viewer.user.pk, contest.pk
        throttle.WRONG_CODES.check(guesser)
        if not (contest.entry_code and constant_time_compare(fold(code), fold(contest.entry_code))):
            throttle.WRONG_CODES.spend(guesser)
            raise Refusal(_("That is not this contest's code."), HTTPStatus.FORBIDDEN)
    return enter(contest, entrant, viewer.now)


def enter(contest: Contest, entrant: User | Team, now: datetime | None = None) -> Participation:
    """Puts a person or a team on the scoreboard, whatever the way of entry. Raises Refusal."""
    with changing(contest.pk) as changes:
        contest, people = changes.contest, _people(changes.contest, entrant)
        if not contest.takes_entries(now or timezone.now()):
            raise Refusal(_("This contest takes no more entries."), HTTPStatus.CONFLICT)
        for person in people:
            if person.memberships.filter(contest=contest, is_virtual=False).exists():
                raise Refusal(_("{name} has entered already.", name=person.name), HTTPStatus.CONFLICT)
        return _add_live(changes, entrant, people)


def enter_listed(contest: Contest, users: Sequence[User], team_name: str = "") -> None:
    """A manager's way to enter people: as one team if it has a name, else each alone. Raises Refusal.

    An entry that is there already is left as it is.
    """
    with changing(contest.pk):
        members = Member.objects.filter(contest=contest, is_virtual=False)
        if not team_name:
            entered = set(members.values_list("user", flat=True))
            for user in users:
                if user.pk not in entered:
                    enter(contest, user)
        elif set(members.filter(participation__name=team_name).values_list("user", flat=True)) != {
            user.pk for user in users
        }:
            team = Team.objects.create(name=team_name)
            team.members.set(users)
            enter(contest, team)
            team.delete()  # its members never agreed to it, so it must not enter other contests


def find_users(names: Iterable[str]) -> tuple[list[User], list[str]]:
    """The active accounts with these user names in any letter case, and the names that have none."""
    wanted = {name.lower(): name for name in names}
    keys, active = list(wanted), User.objects.alias(folded=Lower("username")).filter(is_active=True)
    found = {
        user.username.lower(): user for batch in batches(keys) for user in active.filter(folded__in=batch)
    }
    return [found[key] for key in keys if key in found], [wanted[key] for key in keys if key not in found]


def withdraw(participation: Participation) -> None:
    """Deletes an entry. Raises Refusal if it has submitted."""
    with changing(participation.contest_id) as changes:
        if participation.submissions.exists():
            raise Refusal(_("This entry can no longer be taken back."), HTTPStatus.CONFLICT)
        _set_clock(changes, participation, None, None)
        changes.add(Change.CLOCK, participation.pk)  # scoreboards are then read afresh
        participation.delete()


def participation_for(viewer: Viewer, changes: Changes) -> Participation | None:
    """The participation that the viewer acts in. Where entry is open, this enters them."""
    if viewer.user is None or not viewer.enters_by_acting:
        return viewer.participation
    # Another of their requests may have entered them since the viewer was made.
    return _own_or_new_entry(changes, viewer.user)


def _own_or_new_entry(changes: Changes, user: User) -> Participation:
    own = Participation.objects.filter(members__user=user, members__contest=changes.contest)
    return own.filter(is_virtual=False).first() or _add_live(changes, user, [user])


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
        extra = extra_time(contest, participation)
        _set_clock(changes, participation, now, _own_end(contest, now, extra))
        if participation.submissions.exists():  # from before the contest had windows; they no longer count
            changes.add(Change.CLOCK, participation.pk)


def set_clock(participation: Participation, start: datetime | None, end: datetime | None) -> None:
    """Gives a live participation its own times, such as extra time. None means the contest's time."""
    with changing(participation.contest_id) as changes:
        _set_clock(changes, participation, start, end)
        changes.add(Change.CLOCK, participation.pk)


def extra_time(contest: Contest, participation: Participation) -> timedelta:
    usual_end, own_end = _usual_end(contest, participation.own_start), participation.own_end
    return max(own_end - usual_end, timedelta()) if own_end and usual_end else timedelta()


def set_extra_time(participation: Participation, extra: timedelta) -> None:
    """Raises Refusal in a contest without a clock."""
    with changing(participation.contest_id) as changes:
        if changes.contest.end is None:
            raise Refusal(_("This contest has no clock."), HTTPStatus.CONFLICT)
        participation.refresh_from_db()
        start = participation.own_start
        set_clock(participation, start, _own_end(changes.contest, start, extra))


def follow_times(changes: Changes, before: Contest) -> None:
    """Fits the entrants' own clocks to the contest's new times. Each keeps its extra time."""
    contest = changes.contest
    if (contest.start, contest.end, contest.window) == (before.start, before.end, before.window):
        return
    for entry in list(contest.participations.filter(is_virtual=False).exclude(own_start=None, own_end=None)):
        start = entry.own_start
        if start and (start not in window_of(contest, None) or (before.window and not contest.window)):
            start = None
        _set_clock(changes, entry, start, _own_end(contest, start, extra_time(before, entry)))
        changes.add(Change.CLOCK, entry.pk)
    if before.end and contest.end and before.end < contest.end and not contest.window:
        _enter_latecomers(changes, before.end)


def _enter_latecomers(changes: Changes, old_end: datetime) -> None:
    """A first submission after the old end entered nobody. It does now, if the new end makes it in time."""
    contest = changes.contest
    if not contest.enters_on_submission:
        return
    late = contest.submissions.filter(
        kind=Submission.Kind.SOLUTION,
        participation=None,
        received__gte=max(old_end, contest.origin),
        received__lt=contest.end,
    )
    for user in User.objects.filter(pk__in=late.values("user"), is_active=True).order_by("pk"):
        if not Visitor(user).manages(contest):
            late.filter(user=user).update(participation=_own_or_new_entry(changes, user))


def _usual_end(contest: Contest, own_start: datetime | None) -> datetime | None:
    end = contest.end
    return min(own_start + contest.window, end) if own_start and contest.window and end else end


def _own_end(contest: Contest, own_start: datetime | None, extra: timedelta) -> datetime | None:
    usual = _usual_end(contest, own_start)
    return usual + extra if usual and (own_start or extra) else None


def set_ranked(participation: Participation, ranked: bool) -> None:
    """Takes an entrant off the scoreboard, or puts them back. Their submissions are kept."""
    with changing(participation.contest_id) as changes:
        participation.ranked = ranked
        participation.save(update_fields=["ranked"])
        changes.add(Change.REINSTATED if ranked else Change.DISQUALIFIED, participation.pk)
        changes.add(Change.ENTRANT, participation.pk)
        _recount(participation)


def _recount(entry: Participation) -> None:
    """What an entrant sent counts for the site only while they are on the scoreboard."""
    sent = list(entry.submissions.values_list("problem", "user").distinct())
    authors = {user for _problem, user in sent}
    tallies.recount({problem: authors for problem, _user in sent})


def _is_disqualified(entry: Participation) -> bool:
    rulings = entry.contest.events.filter(
        kind__in=[Change.DISQUALIFIED, Change.REINSTATED], object_id=entry.pk
    )
    return rulings.order_by("pk").values_list("kind", flat=True).last() == Change.DISQUALIFIED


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


def end_virtual(run: Participation, now: datetime) -> None:
    with changing(run.contest_id):
        Participation.objects.filter(pk=run.pk, own_end__gt=now).update(own_end=now)


def update_entries(user: User, *, was_active: bool) -> None:
    """Fits the user's own entries to their account, in the contests that have not closed."""
    for entry in Participation.objects.filter(user=user, is_virtual=False).select_related("contest"):
        if entry.contest.phase() is not Phase.ENDED:
            with changing(entry.contest_id) as changes:
                stored = Participation.objects.filter(pk=entry.pk)
                stored.update(name=user.name, affiliation=user.affiliation)
                if user.is_active != was_active:
                    may_compete = user.is_active and not Visitor(user).manages(entry.contest)
                    stored.update(ranked=may_compete and not _is_disqualified(entry))
                    _recount(entry)
                changes.add(Change.ENTRANT, entry.pk)


def _people(contest: Contest, entrant: User | Team) -> list[User]:
    people = [entrant] if isinstance(entrant, User) else list(entrant.members.order_by("pk"))
    if not 0 < len(people) <= contest.team_size:
        raise Refusal(_("A team in this contest has from 1 to {n} members.", n=contest.team_size))
    for person in people:
        if Visitor(person).manages(contest):
            raise Refusal(_("{name} runs this contest, and cannot enter it.", name=person.name))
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
    thaw = contest.thawed
    if thaw and end and contest.end and contest.end <= thaw < end and timezone.now() < end:
        contest.thawed = end  # nobody may see the frozen verdicts while this entrant is still competing
    contest.save(update_fields=["last_own_end", "thawed"])
    changes.add(Change.ENTRANT, participation.pk)
