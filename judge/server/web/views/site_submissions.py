"""The submissions to public problems, from the archive and from every contest."""

from django.http import HttpResponse

from judge.model import Verdict
from judge.server.models import Submission, User
from judge.server.problems.pinning import find_in
from judge.server.web.listing import list_submissions, with_verdict
from judge.server.web.pages import Visit, Who, page


@page(Who.ANYONE)
def index(visit: Visit) -> HttpResponse:
    visitor = visit.visitor
    filters = {name: visit.query(name) for name in ("user", "problem", "verdict")}
    user, problem, verdict = filters.values()
    by = (User.objects.named(user).first() or User.objects.called(user).first()) if user else None
    of = find_in(visitor.problems(), problem) if problem else None
    found = visitor.submissions(by=by, of=of.pk if of else None)
    if (user and by is None) or (problem and of is None):
        found = Submission.objects.none()
    elif verdict:
        found = with_verdict(found, verdict, are_few=by is not None)
    listing = list_submissions(visit.viewer, found, visit.number("before"))
    is_own = by is not None and by == visitor.user
    return visit.live(
        "site_submissions.html",
        3 if is_own and listing.is_waiting else 60,
        listing=listing,
        filters=filters,
        is_own=is_own,
        verdicts=list(Verdict),
    )
