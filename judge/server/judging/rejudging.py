"""A rejudge makes new judgements beside the current ones, which they replace only when it is applied."""

from collections import defaultdict

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from judge.errors import UsageError
from judge.model import Verdict
from judge.server.models import (
    Change,
    Changes,
    Contest,
    Hack,
    Judgement,
    Rejudge,
    Submission,
    User,
    changing,
    lock_problems,
)
from judge.server.models.batches import batches
from judge.server.notices import notify_of_verdicts
from judge.server.queue.jobs import enqueue_rejudged
from judge.server.tallies import recount

PENDING = (Judgement.State.QUEUED, Judgement.State.RUNNING)


def start_rejudge(
    contest: Contest, submissions: QuerySet[Submission], *, author: User | None, reason: str = ""
) -> Rejudge:
    """Queues a new judgement of each of the submissions that belongs to this contest."""
    with changing(contest.pk):
        _lock_in_archive(contest, submissions)
        return add_rejudge(contest, submissions, author=author, reason=reason)


def add_rejudge(
    contest: Contest,
    submissions: QuerySet[Submission],
    *,
    author: User | None,
    reason: str = "",
    hack: Hack | None = None,
) -> Rejudge:
    """Like `start_rejudge`, for a caller that holds the lock. After a hack, each verdict counts at once."""
    chosen = submissions.filter(contest=contest, kind=Submission.Kind.SOLUTION)
    rejudge = Rejudge.objects.create(
        contest=contest, author=author, reason=reason[:200], hack=hack, automatic=hack is not None
    )
    enqueue_rejudged(rejudge.pk, chosen, first=hack.target_id if hack else None)
    return rejudge


def _lock_in_archive(contest: Contest, submissions: QuerySet[Submission]) -> None:
    """The archive's verdicts wait for their problem's lock, and not for the archive's."""
    if contest.is_archive:
        lock_problems(submissions.values_list("problem", flat=True))


def apply_rejudge(rejudge: Rejudge) -> None:
    """Makes the rejudge's judgements current. Raises UsageError unless it is open and fully judged."""
    with changing(rejudge.contest_id) as changes:
        _lock_in_archive(changes.contest, Submission.objects.filter(judgements__rejudge=rejudge))
        _require_open(rejudge)
        if pending := rejudge.judgements.filter(state__in=PENDING).count():
            raise UsageError(f"this rejudge has {pending} more to judge: apply it once they are done.")
        has_effect = rejudge.judgements.filter(~is_overtaken()).exists() or not rejudge.judgements.exists()
        _make_current(changes, rejudge.judgements.all())
        _close(rejudge, Rejudge.State.APPLIED if has_effect else Rejudge.State.OVERTAKEN)


def cancel_rejudge(rejudge: Rejudge) -> None:
    """Stops the rejudge, and keeps the old verdicts. Raises UsageError unless it is open."""
    with changing(rejudge.contest_id) as changes:
        _lock_in_archive(changes.contest, Submission.objects.filter(judgements__rejudge=rejudge))
        _require_open(rejudge)
        _cancel(rejudge.judgements.all())
        _close(rejudge, Rejudge.State.CANCELLED)


def follow_judgement(changes: Changes, judgement: Judgement) -> None:
    """Makes a judgement of an automatic rejudge current. Call it in the transaction that finishes it."""
    rejudge = judgement.rejudge
    if rejudge is None or not rejudge.automatic:
        return
    # No organiser previews this rejudge, so a judge error must not replace the earlier verdict.
    _make_current(changes, Judgement.objects.filter(pk=judgement.pk).exclude(verdict=Verdict.JE))
    if not rejudge.judgements.filter(state__in=PENDING).exists():
        _close(rejudge, Rejudge.State.APPLIED)


def unresolved_errors() -> QuerySet[Judgement]:
    """The judge errors that no later judgement has replaced, including those of automatic rejudges."""
    errors = Q(verdict=Verdict.JE) & (Q(current=True) | Q(rejudge__automatic=True))
    later = Judgement.objects.filter(
        errors | Q(current=True), submission=OuterRef("submission"), pk__gt=OuterRef("pk")
    )
    return Judgement.objects.filter(errors, ~Exists(later))


def judge_again(judgements: QuerySet[Judgement]) -> None:
    """Replaces these judgements of open rejudges with new ones, because a test has been added."""
    for rejudge in set(judgements.values_list("rejudge", flat=True)):
        stale = list(judgements.filter(rejudge=rejudge).values_list("pk", "submission"))
        for batch in batches(stale):
            ids, submissions = zip(*batch, strict=True)
            Judgement.objects.filter(pk__in=ids).only("pk").delete()
            enqueue_rejudged(rejudge, Submission.objects.filter(pk__in=submissions))


def is_overtaken() -> Exists:
    """A filter for the judgements whose submission's current one is newer, or made on a newer version."""
    number = OuterRef("version__number")
    newer = Judgement.objects.filter(
        Q(version__number__gt=number) | Q(version__number=number, pk__gt=OuterRef("pk")),
        submission=OuterRef("submission"),
        current=True,
    )
    return Exists(newer)


def _make_current(changes: Changes, judgements: QuerySet[Judgement]) -> None:
    winners = judgements.filter(~is_overtaken(), state=Judgement.State.DONE, current=False)
    rows = list(winners.values_list("pk", "submission", "submission__problem", "submission__user"))
    for batch in batches(rows):
        ids, submissions, *_ = zip(*batch, strict=True)
        notify_of_verdicts(ids)
        replaced = Judgement.objects.filter(submission__in=submissions, current=True)
        changes.extend(Change.JUDGEMENT, replaced.values_list("pk", flat=True))
        _cancel(replaced)
        replaced.update(current=False)
        Judgement.objects.filter(pk__in=ids).update(current=True)
        changes.extend(Change.JUDGEMENT, ids)
    authors = defaultdict(set)
    for *_, problem, user in rows:
        authors[problem].add(user)
    recount(authors)


def _cancel(judgements: QuerySet[Judgement]) -> None:
    pending = judgements.filter(state__in=PENDING)
    pending.update(state=Judgement.State.CANCELLED, ticket=None, pool="", stage="", progress=[])


def _require_open(rejudge: Rejudge) -> None:
    rejudge.refresh_from_db()
    if rejudge.state != Rejudge.State.OPEN:
        raise UsageError(f"this rejudge was already {rejudge.state}.")


def _close(rejudge: Rejudge, state: Rejudge.State) -> None:
    rejudge.state, rejudge.closed = state, timezone.now()
    rejudge.save(update_fields=["state", "closed"])
