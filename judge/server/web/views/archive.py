"""The list of the archive's problems, and who has solved each."""

import time

from django.db.models import Count, Exists, OuterRef, Q, QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404

from judge.server.access import Visitor
from judge.server.access.rules import has_closed
from judge.server.models import Contest, Problem, Role
from judge.server.problems.search import matching, number_in
from judge.server.problems.tags import tag_name, usual_tag
from judge.server.web.description import description_html
from judge.server.web.pages import Visit, Who, page
from judge.server.web.paging import Paging
from judge.server.web.problem_rows import rows_of
from judge.server.web.revision_cache import RevisionCache
from judge.server.web.templating import url
from judge.server.web.views.problems import find_task

PAGE_SIZE = 50
_FILTERS = ("q", "tag", "min", "max", "source", "status")
_MOST_TAGS_OFFERED = 300
_ALWAYS_FRESH_TAGS = 1000

# The public problems' tags, each with its number of problems.
_tags = RevisionCache[dict[str, int]](lambda counts: 0 if sum(counts.values()) <= _ALWAYS_FRESH_TAGS else 60)


@page(Who.ANYONE)
def index(visit: Visit) -> HttpResponse:
    return listing(visit)


def listing(visit: Visit) -> HttpResponse:
    """In the order of their numbers. A page begins `?after=` a number, or ends `?before=` one."""
    visitor, filters = visit.visitor, {name: visit.query(name) for name in _FILTERS}
    filters["tag"] = usual_tag(filters["tag"])
    narrowed = _narrowed(visit, filters)
    found, number = narrowed.filter(matching(filters["q"])), number_in(filters["q"])
    if before := visit.number("before"):
        nearest = list(found.filter(pk__lt=before).order_by("-pk")[: PAGE_SIZE + 1])
        shown, has_earlier, has_later = nearest[:PAGE_SIZE][::-1], len(nearest) > PAGE_SIZE, True
    else:
        after = visit.number("after") or 0
        nearest = list(found.filter(pk__gt=after).order_by("pk")[: PAGE_SIZE + 1])
        shown, has_earlier, has_later = nearest[:PAGE_SIZE], after > 0, len(nearest) > PAGE_SIZE
    numbered = list(narrowed.filter(pk=number)) if number and not has_earlier else []
    is_front = not (has_earlier or any(filters.values()))
    announcements = visit.viewer.announcements().select_related("task__contest").order_by("-pk")
    return visit.render(
        "archive.html",
        description=description_html(visit.contest.description) if is_front else "",
        announcements=list(announcements[:3]) if is_front else [],
        contests=_next_contests(visitor) if is_front else [],
        rows=rows_of(visitor, list(dict.fromkeys(numbered + shown))),
        filters=filters,
        tags=_offered_tags(filters["tag"]),
        before=shown[0].pk if shown and has_earlier else None,
        after=shown[-1].pk if shown and has_later else None,
    )


def _next_contests(visitor: Visitor) -> list[Contest]:
    """The archive is often the front page, where people look for what is on."""
    timed = visitor.contests().filter(start__isnull=False).exclude(has_closed(visitor.now))
    return list(timed.defer("description", "applied_file").order_by("start", "pk")[:3])


def _narrowed(visit: Visit, filters: dict[str, str]) -> QuerySet[Problem]:
    """By every filter but the search."""
    visitor = visit.visitor
    problems = visitor.problems()
    if filters["tag"]:
        problems = problems.filter(Exists(visitor.tags().filter(problem=OuterRef("pk"), name=filters["tag"])))
    if filters["source"]:
        problems = problems.filter(source__icontains=filters["source"])
    if filters["min"] or filters["max"]:
        low, high = sorted((visit.number("min") or 1, visit.number("max") or 10))
        estimated = Q(estimated_difficulty__gte=low - 0.5, estimated_difficulty__lt=high + 0.5)
        problems = problems.filter(estimated | Q(estimated_difficulty=None, difficulty__range=(low, high)))
    solved = visitor.own_attempts().exclude(solved=None).values("problem")
    match filters["status"]:
        case "solved":
            return problems.filter(pk__in=solved)
        case "unsolved":
            return problems.exclude(pk__in=solved)
        case "tried":
            return problems.filter(pk__in=visitor.own_attempts().filter(solved=None).values("problem"))
    return problems


def _offered_tags(chosen: str) -> list[tuple[str, str]]:
    """The commonest tags and the chosen one, each with its name, in the order of those names."""

    def count(_last: object) -> dict[str, int]:
        public = Visitor(None)
        tags = public.tags().filter(public.problem_filter("problem__")).values_list("name")
        return dict(tags.annotate(n=Count("pk")).order_by("-n", "name")[:_MOST_TAGS_OFFERED])

    offered = {*_tags.get(None, time.monotonic_ns(), count), chosen} - {""}
    return sorted(((tag, tag_name(tag)) for tag in offered), key=lambda each: each[::-1])


@page(Who.ANYONE)
def by_number(visit: Visit, pk: int) -> HttpResponse:
    return visit.done(url("archive-problem", get_object_or_404(visit.visitor.problems(), pk=pk).name))


@page(Who.ANYONE)
def solvers(visit: Visit, name: str) -> HttpResponse:
    """In the order in which they solved it."""
    task, paging = find_task(visit, name), Paging(visit, PAGE_SIZE)
    solves = visit.visitor.attempts().filter(
        problem=task.problem_id, solved__isnull=False, user__role=Role.CONTESTANT, user__is_active=True
    )
    shown = paging.cut(solves.select_related("user").order_by("solved", "pk"))
    return visit.render("solvers.html", task=task, solves=shown, paging=paging)
