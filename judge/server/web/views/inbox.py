"""A user's inbox."""

from django.db.models import Prefetch, Q, prefetch_related_objects
from django.http import HttpResponse

from judge.server.access import inbox
from judge.server.models import Notice, Submission, User
from judge.server.web.pages import Visit, Who, page
from judge.server.web.paging import Paging

_PAGE_SIZE = 50


@page(Who.USERS)
def index(visit: Visit) -> HttpResponse:
    """Opening it marks everything as read."""
    user, paging = visit.user, Paging(visit, _PAGE_SIZE)
    found = paging.trim(inbox.entries(user, visit.visitor.now, paging.skipped, paging.size + 1))
    submissions = Prefetch("submission", Submission.objects.select_related("contest").defer("input"))
    prefetch_related_objects([each for each in found if isinstance(each, Notice)], submissions)
    prefetch_related_objects([each for each in found if not isinstance(each, Notice)], "contest")
    read, times = user.inbox_read, [inbox.time_of(each) for each in found]
    is_new = [read is None or each > read for each in times]
    if paging.number == 1 and any(is_new):
        user.inbox_read = times[0]
        behind = Q(inbox_read=None) | Q(inbox_read__lt=times[0])
        User.objects.filter(behind, pk=user.pk).update(inbox_read=times[0])
    return visit.render("inbox.html", lines=list(zip(found, times, is_new, strict=True)), paging=paging)
