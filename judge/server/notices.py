"""Puts notices in people's inboxes. Call each function in the transaction that makes the change."""

from collections import defaultdict
from collections.abc import Collection, Iterable

from judge.server.models import Hack, Judgement, Member, Notice, Submission


def notify(user_ids: Iterable[int], text: str, address: str = "", **values: str | int) -> None:
    """`text` is English, marked with `gettext_noop`, and `values` fill its placeholders.

    It writes a row for each user, who can read it from then on: pass nothing that is hidden from them.
    """
    Notice.objects.bulk_create(
        Notice(user_id=each, text=text, address=address, values=values) for each in user_ids
    )


def notify_of_hack(hack: Hack) -> None:
    """Tells the owners of a successful hack's target."""
    Notice.objects.bulk_create(
        Notice(user_id=each, kind=Notice.Kind.HACKED, submission_id=hack.target_id, hack=hack)
        for each in _owners([hack.target_id])[hack.target_id]
    )


def notify_of_verdicts(judgement_ids: Collection[int]) -> None:
    """Tells the owners of each result that these judgements change. Call it before they become current."""
    coming = Judgement.objects.filter(pk__in=judgement_ids)
    judged = Judgement.objects.filter(submission__in=coming.values("submission"), current=True)
    columns = ("submission", "verdict", "score_text")
    before = {pk: result for pk, *result in judged.exclude(verdict="").values_list(*columns)}
    changed = {
        pk: (hack_id, {"before": before[pk], "after": after})
        for hack_id, pk, *after in coming.values_list("rejudge__hack", *columns)
        if before.get(pk, after) != after
    }
    owners = _owners(changed)
    Notice.objects.bulk_create(
        Notice(user_id=user, kind=Notice.Kind.VERDICT, submission_id=pk, hack_id=hack_id, values=results)
        for pk, (hack_id, results) in changed.items()
        for user in owners[pk]
    )


def _owners(submission_ids: Collection[int]) -> dict[int, set[int]]:
    """The author of each submission and their team, who see its verdict even during a freeze.

    In a contest that is not public, only entrants do.
    """
    owners = defaultdict(set)
    authors = Submission.objects.filter(pk__in=submission_ids, contest__public=True).values_list("pk", "user")
    members = Member.objects.filter(participation__submissions__in=submission_ids)
    for submission, user in (*authors, *members.values_list("participation__submissions", "user")):
        owners[submission].add(user)
    return owners
