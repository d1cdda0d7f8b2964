"""Changes a contest's settings, and what depends on them. The form and the contest file both use this."""

from collections.abc import Collection, Mapping
from copy import copy
from http import HTTPStatus

from django.utils import timezone

from judge.server.final_standings import guarding
from judge.server.models import Change, Changes, Contest, Phase, User, changing
from judge.server.participating import follow_times
from judge.server.refusals import Refusal
from judge.server.tallies import recount_contest
from judge.server.text import gettext as _


def update_contest(
    contest: Contest, fields: Mapping[str, object], managers: Collection[User] | None, token: str = ""
) -> None:
    """Raises Refusal, or Unconfirmed for a finished contest unless `token` is that of the preview."""
    with guarding(contest, token), changing(contest.pk) as changes:
        before = copy(changes.contest)
        for name, value in fields.items():
            setattr(changes.contest, name, value)
        save_settings(changes, before)
        if managers is not None:
            set_managers(changes.contest, managers)
    recount_if_needed(before, changes.contest)


def save_settings(changes: Changes, before: Contest) -> None:
    """Stores `changes.contest`. `before` is a copy from before it was edited."""
    contest = changes.contest
    contest.save()
    follow_times(changes, before)
    if contest.thawed and (contest.closes is None or contest.thawed < contest.closes):
        contest.thawed = None  # the contest was moved or extended, and will freeze again
        contest.save(update_fields=["thawed"])
    changes.add(Change.CONTEST, contest.pk)


def recount_if_needed(before: Contest, after: Contest) -> None:
    """Call it outside any transaction."""
    if (before.start, before.end, before.public) != (after.start, after.end, after.public):
        recount_contest(after)


def set_managers(contest: Contest, managers: Collection[User]) -> None:
    """Raises Refusal for somebody who is competing, since a manager sees the tests."""
    for user in managers if contest.phase(timezone.now()) is not Phase.ENDED else ():
        if user.memberships.filter(contest=contest, is_virtual=False, participation__ranked=True).exists():
            raise Refusal(_("{name} has entered this contest, and cannot manage it.", name=user.name))
    contest.managers.set(managers)


def delete_contest(contest: Contest) -> None:
    """Raises Refusal once it has a submission. Its problems stay on the site."""
    with changing(contest.pk) as changes:
        if contest.is_archive or contest.submissions.exists():
            raise Refusal(_("A contest with submissions cannot be deleted."), HTTPStatus.CONFLICT)
        changes.contest.delete()
