"""Profiles and the ranking. They count only what is public, whoever is looking."""

from zoneinfo import ZoneInfo

from django.http import Http404, HttpResponse

from judge.server import tallies
from judge.server.models import Task, User
from judge.server.web.pages import Visit, Who, page
from judge.server.web.paging import Paging
from judge.server.web.profile_charts import calendar, rating_graph
from judge.server.web.ranking import Order, rank_of, ranking_page

PAGE_SIZE = 100


@page(Who.ANYONE)
def ranking(visit: Visit) -> HttpResponse:
    tallies.catch_up_archive()
    order = Order.RATING if visit.query("by") == "rating" else Order.SOLVED
    paging = Paging(visit, PAGE_SIZE)
    rows = ranking_page(order, paging)
    if (user := visit.visitor.user) and all(each != user for _rank, each in rows):
        user.refresh_from_db(fields=[order])
        if rows and (rank := rank_of(user, order)):
            rows.insert(0 if rank <= rows[0][0] and paging.skipped else len(rows), (rank, user))
    return visit.render("ranking.html", rows=rows, by_rating=order is Order.RATING, paging=paging)


@page(Who.ANYONE)
def profile(visit: Visit, username: str) -> HttpResponse:
    archive, visitor = tallies.catch_up_archive(), visit.visitor
    person = User.objects.named(username).first()
    if person is None or not (person.is_active or visitor.is_admin):
        raise Http404
    paging, zone = Paging(visit, PAGE_SIZE), ZoneInfo(person.time_zone)
    solves = visitor.attempts().filter(user=person).exclude(solved=None).order_by("-solved", "-problem")
    ids = paging.cut(solves.values_list("problem", flat=True))
    # Filtering by the contest too would let SQLite read the whole archive.
    tasks = Task.objects.filter(problem__in=ids).select_related("version")
    by_problem = {each.problem_id: each for each in tasks if each.contest_id == archive.pk}
    for each in by_problem.values():
        each.contest = archive
    rated = visitor.rating_changes().filter(user=person).select_related("contest")
    changes = list(rated.defer("contest__description", "contest__applied_file"))
    return visit.render(
        "profile.html",
        person=person,
        solved_rank=rank_of(person, Order.SOLVED) if person.solved_count else None,
        rating_rank=rank_of(person, Order.RATING),
        days=calendar(visitor.submissions(by=person).exclude(participation__ranked=False), visitor.now, zone),
        zone=zone,
        changes=changes,
        graph=rating_graph(changes) if changes else None,
        solved=[by_problem[each] for each in ids],
        paging=paging,
    )
