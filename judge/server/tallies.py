"""Keeps the figures that would be slow to count on each visit: who solved what, and how many.

Each can be rebuilt from the current verdicts. A problem's figures include frozen verdicts, so they may be
shown only where the problem is public. A user's `solved_count` includes only problems that are public; since
the clock can change which those are, call `catch_up_archive` before reading it.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from datetime import datetime

from django.db import transaction
from django.db.models import F, Min, Q, QuerySet
from django.utils import timezone

from judge.model import Verdict
from judge.server.access import rules
from judge.server.models import (
    ARCHIVE,
    Attempt,
    Change,
    Contest,
    Event,
    Problem,
    Role,
    Submission,
    Task,
    User,
    changing,
    lock_problems,
    log_in_archive,
)
from judge.server.models.batches import BATCH, batches
from judge.server.models.rows import built_once, execute, insert_row, row_where, update_row

_REVISE = "UPDATE server_problem SET revision = revision + 1 WHERE id = %s RETURNING counted"
_ADD_TO_PROBLEM = """
UPDATE server_problem SET tried_count = tried_count + %s, solved_count = solved_count + %s WHERE id = %s
"""


def recount(users_by_problem: Mapping[int, Collection[int] | None]) -> None:
    """Counts again the verdicts of these users, or of everyone, on each problem. All are given by id.

    Call it at the end of the transaction that changes the verdicts.
    """
    gains: Counter[int] = Counter()
    with transaction.atomic(savepoint=False):
        lock_problems(users_by_problem)
        for problem_id, users in users_by_problem.items():
            _recount(problem_id, None if users is None or len(users) > BATCH else users, gains)
        _credit(gains)


def count_verdict(submission: Submission, verdict: Verdict) -> None:
    """Does what `recount` would after a submission's first verdict, which can only add to the figures.

    Every job calls it, so it takes far less time.
    """
    user_id, problem_id = submission.user_id, submission.problem_id
    [is_counted] = execute(_REVISE, problem_id)  # which also locks the problem
    before = row_where(Attempt, "user_id = %s AND problem_id = %s", user_id, problem_id)
    solved = submission.received if verdict is Verdict.AC else None
    is_news = before is None or (solved and (before.solved is None or solved < before.solved))
    if verdict is Verdict.JE or not is_news or not (roles := _role_if_it_counts(submission.pk)):
        return
    if before is None:
        insert_row(Attempt(problem_id=problem_id, user_id=user_id, solved=solved))
    else:
        update_row(Attempt, {"id": before.pk}, solved=solved)
    is_first_try, is_first_solve = before is None, bool(solved and not (before and before.solved))
    if roles == [[Role.CONTESTANT]] and (is_first_try or is_first_solve):
        execute(_ADD_TO_PROBLEM, int(is_first_try), int(is_first_solve), problem_id)
    if is_first_solve and is_counted:
        _credit(Counter([user_id]))


@built_once
def _role_if_it_counts(submission_id: int) -> QuerySet[Submission, tuple[str]]:
    return Submission.objects.filter(rules.counts_for_site(), pk=submission_id).values_list("user__role")


def count_new_role(user: User, role: Role) -> None:
    """The problems' figures count only contestants. Call it in the transaction that changes the role."""
    step = 1 if role == Role.CONTESTANT else -1
    tried = Problem.objects.filter(pk__in=user.attempts.values("problem"))
    tried.update(tried_count=F("tried_count") + step, revision=F("revision") + 1)
    solved = Problem.objects.filter(pk__in=user.attempts.exclude(solved=None).values("problem"))
    solved.update(solved_count=F("solved_count") + step)


def recount_contest(contest: Contest) -> None:
    """Call it after changing a contest's times or `public`, outside any transaction."""
    for problem_id in contest.submissions.values_list("problem", flat=True).distinct():
        recount({problem_id: None})


def rebuild() -> None:
    """Makes every figure again from nothing. Nothing may be judged meanwhile."""
    with transaction.atomic():
        Attempt.objects.all().delete()
        User.objects.update(solved_count=0)
        Problem.objects.update(tried_count=0, solved_count=0, counted=False)
        recount(dict.fromkeys(Problem.objects.values_list("pk", flat=True)))
    catch_up_archive()


def _recount(problem_id: int, users: Collection[int] | None, gains: Counter[int]) -> None:
    scope = Q(problem=problem_id) if users is None else Q(problem=problem_id, user__in=users)
    verdicts = [each for each in Verdict if each is not Verdict.JE]
    judged = Submission.objects.filter(
        scope, rules.counts_for_site(), judgements__current=True, judgements__verdict__in=verdicts
    )
    first = Min("received", filter=Q(judgements__verdict=Verdict.AC))
    now: dict[int, datetime | None] = dict(judged.values_list("user").annotate(solved=first))
    before: dict[int, datetime | None] = dict(Attempt.objects.filter(scope).values_list("user", "solved"))
    problem, tried, solved = Problem.objects.filter(pk=problem_id), 0, 0
    for batch in batches(sorted({user for user, _ in now.items() ^ before.items()})):
        Attempt.objects.filter(problem=problem_id, user__in=batch).delete()
        Attempt.objects.bulk_create(
            Attempt(problem_id=problem_id, user_id=user, solved=now[user]) for user in batch if user in now
        )
        is_counted = problem.filter(counted=True).exists()
        for user, role in User.objects.filter(pk__in=batch).values_list("pk", "role"):
            gain = bool(now.get(user)) - bool(before.get(user))
            gains[user] += gain * is_counted
            if role == Role.CONTESTANT:
                tried, solved = tried + (user in now) - (user in before), solved + gain
    problem.update(
        tried_count=F("tried_count") + tried,
        solved_count=F("solved_count") + solved,
        revision=F("revision") + 1,
    )


def _credit(gains: Counter[int]) -> None:
    for batch in batches(sorted(user for user, gain in gains.items() if gain)):
        # Locking in one order keeps two of these from waiting for each other.
        list(
            User.objects.filter(pk__in=batch).order_by("pk").select_for_update(no_key=True).values_list("pk")
        )
        by_gain = defaultdict(list)
        for user in batch:
            by_gain[gains[user]].append(user)
        for gain, users in by_gain.items():
            User.objects.filter(pk__in=users).update(solved_count=F("solved_count") + gain)


def catch_up_archive() -> Contest:
    """Brings the users' counts and the archive's log up to this moment, and returns the archive.

    Submissions and verdicts in the archive share no lock, so their events wait outside its log. Whoever
    reads the log first moves them into it. If nothing has changed, this writes nothing.
    """
    _follow_public_problems()
    archive, waiting = Contest.archive(), Event.objects.filter(contest=None).order_by("pk")
    while waiting.exists():
        with changing(archive.pk) as changes:
            archive, events = changes.contest, list(waiting[:BATCH])
            Event.objects.filter(pk__in=[each.pk for each in events]).delete()
            changes.events += [Event(kind=e.kind, object_id=e.object_id, time=e.time) for e in events]
        if len(events) < BATCH:
            break
    return archive


def _follow_public_problems() -> None:
    now, status = timezone.now(), Problem.Status
    public, counted = rules.is_public(now), Problem.objects.filter(counted__in=[True])
    # Each of these starts from an index, so that none reads every problem.
    stale = (
        Problem.objects.filter(public, counted__in=[False], status__in=[status.PUBLIC, status.CONTEST]),
        counted.filter(~public, status__in=[status.DRAFT, status.CONTEST]),
        Problem.objects.filter(pk__in=rules.held_problems(now), counted=True),
    )
    for problems in stale:
        for batch in batches(list(problems.values_list("pk", flat=True))):
            with transaction.atomic():
                lock_problems(batch)
                gains: Counter[int] = Counter()
                flipped = dict(problems.filter(pk__in=batch).values_list("pk", "counted"))
                solves = Attempt.objects.filter(problem__in=flipped).exclude(solved=None)
                for user, problem_id in solves.values_list("user", "problem"):
                    gains[user] += -1 if flipped[problem_id] else 1
                Problem.objects.filter(pk__in=flipped).update(counted=~F("counted"))
                _credit(gains)
                tasks = Task.objects.filter(contest__slug=ARCHIVE, problem__in=flipped)
                log_in_archive(Change.TASK, tasks.values_list("pk", flat=True))
