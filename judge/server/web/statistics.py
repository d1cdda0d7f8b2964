"""A problem's statistics, from the public verdicts or, for organisers, from all of them."""

from functools import partial

from django.db.models import Count, Q, QuerySet

from judge.model import Verdict
from judge.reports.statistics import Attempt, HardTest, Source, Statistics
from judge.server.access import Viewer, Visitor
from judge.server.models import Judgement, Role, Submission, Task
from judge.server.web.revision_cache import RevisionCache

_LISTED = 5
_ALWAYS_FRESH_SUBMISSIONS = 500


def _hold_s(statistics: Statistics) -> float:
    return 0 if statistics.submissions <= _ALWAYS_FRESH_SUBMISSIONS else statistics.submissions / 200


_statistics = RevisionCache(_hold_s, most_keys=2048)


def statistics_for(viewer: Viewer, task: Task) -> Statistics:
    """In the archive, these cover the problem's public submissions wherever they were made."""
    contest, is_jury = viewer.contest, viewer.is_jury(task.problem_id)
    if contest.is_archive:
        public = Visitor(None, viewer.now)
        shown: object = public.problems().filter(pk=task.problem_id).exists()
        revision, submissions = task.problem.revision, partial(public.submissions, of=task.problem_id)
    else:
        reader = viewer if viewer.is_organiser else viewer.as_public()
        shown, revision = (contest.origin, reader.hidden_from), contest.revision
        submissions = partial(_in_contest, reader, task)
    key = task.pk, contest.created, is_jury, shown
    return _statistics.get(key, revision, lambda _last: _count(submissions(), with_tests=is_jury))


def _in_contest(reader: Viewer, task: Task) -> QuerySet[Submission]:
    """Virtual runs and managers are left out, so that they do not change the contest's figures."""
    visible = reader.with_visible_verdicts(reader.submissions(of=task))
    contestants = visible.filter(user__role=Role.CONTESTANT).exclude(user__in=reader.contest.managers.all())
    return contestants.exclude(participation__is_virtual=True)


def _count(submissions: QuerySet[Submission], *, with_tests: bool) -> Statistics:
    judged = Judgement.objects.filter(submission__in=submissions, current=True).exclude(verdict="")
    verdicts = judged.values_list("verdict").annotate(n=Count("pk")).order_by("-n", "verdict")
    counts = tuple((Verdict(verdict), n) for verdict, n in verdicts)
    total = sum(n for _, n in counts)
    people = judged.aggregate(
        tried=Count("submission__user", distinct=True),
        solved=Count("submission__user", distinct=True, filter=Q(verdict=Verdict.AC)),
    )
    fastest = _best(judged, "time_s", "memory_mib")
    shortest = (each.submission for each in _best(judged, "submission__size_bytes"))
    failures = judged.exclude(failed_test="").values_list("failed_test").annotate(n=Count("pk"))
    hardest = failures.order_by("-n", "failed_test")[:_LISTED] if with_tests else ()
    return Statistics(
        submissions=total,
        tried=people["tried"],
        solved=people["solved"],
        verdicts=counts,
        fastest=tuple(
            Attempt(str(each.submission_id), each.submission.user.name, result)
            for each in fastest
            if (result := each.result)
        ),
        hardest=tuple(HardTest(name, n, total) for name, n in hardest),
        shortest=tuple(Source(str(s.pk), s.user.name, s.language, s.size_bytes) for s in shortest),
    )


def _best(judged: QuerySet[Judgement], *order: str) -> QuerySet[Judgement]:
    """The first few accepted judgements in this order, with at most one for each person."""
    best: dict[int, int] = {}
    accepted = judged.filter(verdict=Verdict.AC).order_by(*order, "submission")
    for user, judgement in accepted.values_list("submission__user", "pk")[:1000]:
        best.setdefault(user, judgement)
    listed = Judgement.objects.filter(pk__in=list(best.values())[:_LISTED])
    return listed.select_related("submission__user").order_by(*order, "submission")
