"""Lists of submissions, a page at a time, in a fixed number of queries."""

from fractions import Fraction

from django.db.models import Exists, OuterRef, QuerySet

from judge.model import Frozen
from judge.server.access import Viewer
from judge.server.models import Judgement, Submission, Task

PAGE_SIZE = 50
_RARE = 1000


class Line(Frozen):
    submission: Submission
    judgement: Judgement | None  # None: frozen
    verdict: str | None  # None: frozen or pending
    score: Fraction | None


class Listing(Frozen):
    lines: list[Line]
    older: int | None  # the value of `?before=` that gives the next page

    @property
    def is_waiting(self) -> bool:
        return any(line.judgement and line.judgement.is_pending for line in self.lines)


def with_verdict(submissions: QuerySet[Submission], verdict: str, *, are_few: bool) -> QuerySet[Submission]:
    """Leave out those with frozen verdicts first."""
    matching = Judgement.objects.filter(verdict=verdict, current=True)
    # Looking for a rare verdict from the newest submission back would read them all.
    if not are_few and not matching[_RARE:].exists():
        return submissions.filter(pk__in=matching.values("submission"))
    # With a join, SQLite would read and sort every judgement that has the verdict.
    return submissions.filter(Exists(matching.filter(submission=OuterRef("pk"))))


def list_submissions(
    viewer: Viewer, submissions: QuerySet[Submission], before: int | None = None, size: int = PAGE_SIZE
) -> Listing:
    """Newest first."""
    if before is not None:
        submissions = submissions.filter(pk__lt=before)
    rows = submissions.select_related("user", "participation").defer("input")
    found = list(rows.order_by("-pk")[: size + 1])
    tasks = Task.objects.select_related("version", "contest").defer(
        "contest__description", "contest__applied_file"
    )
    by_id = tasks.in_bulk({each.task_id for each in found})  # usually far fewer than the rows
    for each in found:
        each.task = by_id[each.task_id]
        each.contest = each.task.contest
    open_to_view = [each.pk for each in found[:size] if viewer.sees_verdict(each)]
    judgements = Judgement.objects.filter(submission__in=open_to_view, current=True)
    by_submission = {each.submission_id: each for each in judgements.defer("result_data", "progress")}
    lines = [_line(each, by_submission.get(each.pk)) for each in found[:size]]
    return Listing(lines, found[size - 1].pk if len(found) > size else None)


def _line(submission: Submission, judgement: Judgement | None) -> Line:
    # A trial's verdict is shown only on its own page, which hides it during a contest.
    if judgement is None or not judgement.verdict or submission.kind == Submission.Kind.TRIAL:
        return Line(submission, judgement, None, None)
    return Line(submission, judgement, judgement.verdict, Fraction(judgement.score_text or 0))
