"""The list of the archive's problems."""

from django.http import HttpResponse

from judge.server.models import Attempt
from judge.server.problems.search import matching
from judge.server.web.description import description_html
from judge.server.web.pages import Visit, Who, page

PAGE_SIZE = 100


@page(Who.ANYONE)
def index(visit: Visit) -> HttpResponse:
    return listing(visit)


def listing(visit: Visit) -> HttpResponse:
    """In the order of their numbers. `?after=` is the last number of the page before."""
    viewer, query, tag = visit.viewer, visit.query("q"), visit.query("tag")
    problems = visit.visitor.problems().filter(matching(query), pk__gt=visit.number("after") or 0)
    problems = problems.filter(tags__name=tag) if tag else problems
    ids = list(problems.order_by("pk").values_list("pk", flat=True)[: PAGE_SIZE + 1])
    tasks = visit.contest.tasks.filter(problem__in=ids[:PAGE_SIZE]).select_related("problem", "version")
    own = Attempt.objects.filter(user=viewer.user, problem__in=ids) if viewer.user else Attempt.objects.none()
    public = viewer.as_public().visitor.problems().filter(pk__in=ids)
    return visit.render(
        "archive.html",
        description=description_html(visit.contest.description),
        announcements=list(viewer.announcements().select_related("task__contest").order_by("-pk")[:3]),
        tasks=list(tasks.order_by("problem")),
        public=set(public.values_list("pk", flat=True) if viewer.user else ids),
        attempts=dict(own.values_list("problem", "solved")),
        query=query,
        tag=tag,
        after=ids[PAGE_SIZE - 1] if len(ids) > PAGE_SIZE else None,
    )
