"""Submissions, listed and one by one."""

import io
from functools import partial
from http import HTTPStatus
from typing import Any

from django.db.models import Q, QuerySet
from django.http import FileResponse, HttpResponse
from django.shortcuts import get_object_or_404
from msgspec.structs import replace

from judge.model import Verdict
from judge.reports.messages import translate_result
from judge.server.client import zipped
from judge.server.judging.availability import why_waiting
from judge.server.models import Feedback, Hack, Judgement, Notice, Submission, User
from judge.server.models.names import name_key
from judge.server.problems.pinning import find_in
from judge.server.refusals import Refusal
from judge.server.text import gettext as _
from judge.server.text import language
from judge.server.web.forms import InputForm, offered, problem_choices
from judge.server.web.listing import list_submissions, with_verdict
from judge.server.web.pages import Visit, Who, page
from judge.server.web.statements import package_to_translate
from judge.server.web.templating import url

_FILTERS = ("user", "problem", "verdict")
_MOST_NAMESAKES = 100


def find_submission(visit: Visit, pk: int) -> Submission:
    """Also turns the visit to the submission's contest."""
    visit.turn_to_owner(Submission.objects.filter(pk=pk).values_list("contest__slug", flat=True))
    known = visit.viewer.submissions(trials=True).select_related("user", "participation", "task__version")
    found = get_object_or_404(known.defer("input"), pk=pk)
    found.contest = found.task.contest = visit.contest
    return found


@page(Who.ANYONE)
def index(visit: Visit) -> HttpResponse:
    """Those made in one contest, or in the archive."""
    filters = {name: visit.query(name) for name in _FILTERS}
    problems = problem_choices(offered(visit.viewer.tasks(), filters["problem"]))
    address = partial(url, "submissions", visit.contest)
    found = _filtered(visit, **filters)
    return _history(visit, found, filters, is_site_wide=False, address=address, problems=problems)


@page(Who.ANYONE)
def site_wide(visit: Visit) -> HttpResponse:
    """Those to public problems, wherever they were made."""
    visitor, filters = visit.visitor, {name: visit.query(name) for name in _FILTERS}
    user, problem, verdict = filters.values()
    by = (User.objects.named(user).first() or User.objects.called(user).first()) if user else None
    of = find_in(visitor.problems(), problem) if problem else None
    found = visitor.submissions(by=by, of=of.pk if of else None)
    if (user and by is None) or (problem and of is None):
        found = Submission.objects.none()
    elif verdict:
        found = with_verdict(found, verdict, are_few=by is not None)
    return _history(visit, found, filters, is_site_wide=True, address=partial(url, "status"))


def _history(
    visit: Visit, found: QuerySet[Submission], filters: dict[str, str], **context: object
) -> HttpResponse:
    listing, user = list_submissions(visit.viewer, found, visit.number("before")), visit.viewer.user
    is_own = user is not None and filters["user"].lower() == user.username.lower()
    return visit.live(
        "history.html",
        3 if is_own and listing.is_waiting else 60,
        listing=listing,
        filters=filters,
        is_own=is_own,
        verdicts=[(each, each) for each in Verdict],
        **context,
    )


def _filtered(visit: Visit, user: str, problem: str, verdict: str) -> QuerySet[Submission]:
    viewer = visit.viewer
    by = User.objects.named(user).first() if user else None
    namesakes = list(User.objects.called(user)[:_MOST_NAMESAKES]) if by is None else []
    if len(namesakes) == 1:
        by = namesakes.pop()
    of = viewer.task(problem) if problem else None
    if problem and of is None:
        return Submission.objects.none()
    found = viewer.submissions(by=by, of=of, trials=by is not None and not verdict)
    if user and by is None:
        teams, key = visit.contest.participations.filter(user=None), name_key(user)
        entries = [pk for pk, name in teams.values_list("pk", "name") if name_key(name) == key]
        found = found.filter(Q(user__in=namesakes) | Q(participation__in=entries))
    if not verdict:
        return found
    return with_verdict(viewer.with_visible_verdicts(found), verdict, are_few=by is not None)


@page(Who.ANYONE)
def detail(visit: Visit, pk: int) -> HttpResponse:
    submission, viewer = find_submission(visit, pk), visit.viewer
    judgement = submission.judgements.get(current=True) if viewer.sees_verdict(submission) else None
    every_s = None
    if judgement is None:
        every_s = 30.0
    elif judgement.is_pending:
        # Quick at first, and slower behind a backlog, when many such pages are open.
        waited_s = (viewer.now - (judgement.started or judgement.queued)).total_seconds()
        every_s = 0.2 if waited_s < 3 else 0.5 if judgement.started else min(waited_s / 5, 5)
    result, feedback = judgement and viewer.result(submission, judgement), viewer.feedback(submission)
    if result:
        result = translate_result(result, language(), package_to_translate(submission.task))
    context: dict[str, Any] = {}
    if not visit.is_poll:
        history = (
            submission.judgements.select_related("worker", "version").defer("result_data").order_by("-pk")
        )
        context = {
            "sources": submission.sources() if viewer.sees_source(submission) else {},
            "hack_form": InputForm() if viewer.may_hack(submission) else None,
            "history": list(history) if viewer.is_jury(submission.problem_id) else [],
        }
    return visit.live(
        "judged.html",
        every_s,
        submission=submission,
        task=submission.task,
        judgement=judgement,
        result=result,
        # Counts and maxima over the samples alone would mislead.
        summary=replace(result, tests=()) if result and feedback is not Feedback.TESTS else result,
        progress=viewer.progress(submission, judgement) if judgement else [],
        feedback=feedback,
        changes=_changes(visit, submission) if result else [],
        obstacle=why_waiting(judgement) if judgement else "",
        is_queued=judgement is not None and judgement.state == Judgement.State.QUEUED,
        **context,
    )


def _changes(visit: Visit, submission: Submission) -> list[tuple[Notice, Hack | None]]:
    """What the user was told about their submission, each with the hack behind it if they may see that."""
    if not visit.viewer.owns(submission):
        return []
    told = list(submission.notices.filter(user=visit.user).order_by("-pk"))
    hacks = visit.viewer.hacks().only("pk").in_bulk({each.hack_id for each in told}) if told else {}
    return [(each, hacks.get(each.hack_id)) for each in told]


@page(Who.USERS)
def download(visit: Visit, pk: int) -> FileResponse:
    submission = find_submission(visit, pk)
    if not visit.viewer.sees_source(submission):
        raise Refusal(_("Only its author may read this source."), HTTPStatus.FORBIDDEN)
    return sources_file(submission)


def sources_file(submission: Submission) -> FileResponse:
    sources, archive = submission.sources(), f"submission-{submission.pk}.zip"
    [(name, content)] = sources.items() if len(sources) == 1 else [(archive, zipped(sources))]
    file = io.BytesIO(content)
    return FileResponse(file, as_attachment=True, filename=name, content_type="application/octet-stream")
