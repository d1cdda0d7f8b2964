"""A problem's statistics, from the public verdicts or, for organisers, from all of them."""

from django.db.models import Count, Q

from judge.model import Verdict
from judge.reports.statistics import Attempt, HardTest, Statistics
from judge.server.access import Viewer
from judge.server.models import Judgement, Problem, Role
from judge.server.web.revision_cache import RevisionCache

_LISTED = 5
_ALWAYS_FRESH_SUBMISSIONS = 500


def _hold_s(statistics: Statistics) -> float:
    return 0 if statistics.submissions <= _ALWAYS_FRESH_SUBMISSIONS else statistics.submissions / 200


_statistics = RevisionCache(_hold_s)


def statistics_for(viewer: Viewer, problem: Problem) -> Statistics:
    contest = viewer.contest
    reader = viewer if viewer.is_organiser else Viewer(contest, None, viewer.now)
    key = problem.pk, contest.created, contest.origin, reader.is_organiser, reader.hidden_from
    return _statistics.get(key, contest.revision, lambda _last: _count(reader, problem))


def _count(reader: Viewer, problem: Problem) -> Statistics:
    submissions = reader.with_visible_verdicts(reader.submissions(of=problem)).filter(
        user__role=Role.CONTESTANT
    )
    judged = Judgement.objects.filter(submission__in=submissions, current=True).exclude(verdict="")
    verdicts = judged.values_list("verdict").annotate(n=Count("pk")).order_by("-n", "verdict")
    counts = tuple((Verdict(verdict), n) for verdict, n in verdicts)
    total = sum(n for _, n in counts)
    people = judged.aggregate(
        tried=Count("submission__user", distinct=True),
        solved=Count("submission__user", distinct=True, filter=Q(verdict=Verdict.AC)),
    )
    best: dict[int, int] = {}
    accepted = judged.filter(verdict=Verdict.AC).order_by("time_s", "memory_mib", "submission")
    for user, judgement in accepted.values_list("submission__user", "pk")[:1000]:
        best.setdefault(user, judgement)
    fastest = Judgement.objects.filter(pk__in=list(best.values())[:_LISTED]).select_related(
        "submission__user"
    )
    failures = judged.exclude(failed_test="").values_list("failed_test").annotate(n=Count("pk"))
    hardest = failures.order_by("-n", "failed_test")[:_LISTED] if reader.is_organiser else ()
    return Statistics(
        submissions=total,
        tried=people["tried"],
        solved=people["solved"],
        verdicts=counts,
        fastest=tuple(
            Attempt(str(each.submission_id), each.submission.user.name, result)
            for each in fastest.order_by("time_s", "memory_mib", "submission")
            if (result := each.result)
        ),
        hardest=tuple(HardTest(name, n, total) for name, n in hardest),
    )
