"""The organisers' view of the queue, the contest's settings, and exports."""

import json
import tempfile
from http import HTTPStatus

from django.db import transaction
from django.db.models import F
from django.http import FileResponse, Http404, HttpResponse, HttpResponseBase

from judge.reports.pages import standings_page
from judge.server.contest_settings import delete_contest, set_managers, update_contest
from judge.server.judging.rejudging import unresolved_errors
from judge.server.models import Change, Contest, Phase, Rejudge, changing
from judge.server.monitoring.health import queue_status
from judge.server.refusals import Refusal
from judge.server.standings import standings
from judge.server.text import gettext as _
from judge.server.text import language
from judge.server.web.contest_forms import ContestForm, NewContestForm
from judge.server.web.exports import results_csv, write_site_zip
from judge.server.web.pages import Visit, Who, page
from judge.server.web.previews import previewing, token_of
from judge.server.web.templating import url

_SHOWN_ERRORS = 20


@page(Who.ORGANISERS)
def overview(visit: Visit) -> HttpResponse:
    viewer = visit.viewer
    # Adding 0 keeps SQLite on the index of verdicts, and off that of the contest's submissions.
    errors = unresolved_errors().alias(within=F("submission__contest") + 0)
    errors = errors.filter(within=visit.contest.pk)
    newest = errors.select_related("submission__user", "submission__task").order_by("-pk")
    return visit.live(
        "organise/overview.html",
        3,
        queue=queue_status(contest=None if visit.visitor.is_admin else visit.contest),
        error_count=errors.count(),
        errors=[(each.submission, each.result, each.current) for each in newest[:_SHOWN_ERRORS]],
        questions=viewer.clarifications().filter(answered=None).count(),
        reports=viewer.issue_reports().filter(resolved=False).count(),
        rejudges=visit.contest.rejudges.filter(state=Rejudge.State.OPEN, automatic=False).count(),
    )


@page(Who.ORGANISERS, "GET", "POST")
@previewing
def settings(visit: Visit) -> HttpResponse:
    if "delete" in visit.request.POST:
        visit.require_organiser(of_site=True)
        delete_contest(visit.contest)
        return visit.done(url("contests"), _("Deleted."))
    form = ContestForm(visit.contest, is_admin=visit.visitor.is_admin, **visit.posted())
    if form.is_valid():
        with form.attempt() as given:
            if not visit.visitor.is_admin and visit.user not in given["managers"]:
                raise Refusal(_("You cannot remove yourself from the managers."))
            update_contest(visit.contest, form.settings(), given["managers"], token_of(visit))
            return visit.done(url("organise-contest", visit.contest), _("Saved."))
    return visit.render("organise/contest.html", form=form)


@page(Who.ADMINS, "GET", "POST")
def new_contest(visit: Visit) -> HttpResponse:
    form = NewContestForm(**visit.posted())
    if form.is_valid():
        with form.attempt() as given, transaction.atomic():
            made, is_new = Contest.objects.get_or_create(slug=given["slug"], defaults=form.settings())
            if not is_new:
                raise Refusal(_("Another contest has this id."), HTTPStatus.CONFLICT)
            set_managers(made, given["managers"])
            return visit.done(url("organise-problems", made), _("The contest is made. Now add its problems."))
    return visit.render("organise/new_contest.html", form=form)


@page(Who.ORGANISERS, "POST")
def unfreeze(visit: Visit) -> HttpResponse:
    now = visit.viewer.now
    with changing(visit.contest.pk) as changes:
        contest = changes.contest
        if not contest.is_frozen(now):
            raise Refusal(_("The scoreboard is not frozen."), HTTPStatus.CONFLICT)
        if contest.phase(now) is not Phase.ENDED:
            raise Refusal(
                _("The scoreboard can be unfrozen once the contest has ended."), HTTPStatus.CONFLICT
            )
        contest.thawed = now
        contest.save(update_fields=["thawed"])
        changes.add(Change.CONTEST, contest.pk)
    return visit.done(url("scoreboard", visit.contest), _("Everyone now sees the final scoreboard."))


@page(Who.ORGANISERS)
def results(visit: Visit) -> HttpResponse:
    summary = standings(visit.contest, frozen=False).summary
    return visit.render("organise/results.html", pending=sum(each.pending for each in summary))


@page(Who.ORGANISERS)
def export(visit: Visit, file: str) -> HttpResponseBase:
    final = standings(visit.contest, frozen=False)
    response: HttpResponseBase
    if file == "results.csv":
        response = HttpResponse(results_csv(final), content_type="text/csv; charset=utf-8")
    elif file == "standings.json":
        response = HttpResponse(json.dumps(final.to_json()), content_type="application/json")
    elif file == "scoreboard.html":
        response = HttpResponse(standings_page(final, language=language()))
    elif file == "site.zip":
        archive = tempfile.TemporaryFile()  # noqa: SIM115 (the response closes it)
        write_site_zip(archive, visit.contest, final, language())
        archive.seek(0)
        response = FileResponse(archive, content_type="application/zip")
    else:
        raise Http404
    response["Content-Disposition"] = f'attachment; filename="{visit.contest.slug}-{file}"'
    return response
