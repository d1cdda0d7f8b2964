"""Clarifications, announcements, discussions and issue reports."""

from http import HTTPStatus

from django.db.models import F, QuerySet
from django.db.models.functions import Coalesce
from django.http import HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404
from django.utils.text import Truncator

from judge.server import clarifying, throttle
from judge.server.models import Announcement, Change, Comment, IssueReport, changing
from judge.server.refusals import Refusal
from judge.server.text import gettext as _
from judge.server.web.forms import TextForm, TopicForm, offered
from judge.server.web.organiser_forms import AnnouncementForm, AnswerForm, ReplyForm
from judge.server.web.pages import Visit, Who, page
from judge.server.web.templating import url
from judge.server.web.views.problems import find_task

_SHOWN = 200
_NEWS_OF_A_KIND = 3


@page(Who.ANYONE, "GET", "POST")
def clarifications(visit: Visit) -> HttpResponse:
    """The form asks a question, or for an organiser makes an announcement."""
    viewer, here = visit.viewer, url("clarifications", visit.contest)
    if visit.is_post:
        visit.require_user()
    about = visit.chosen("problem")
    form = TopicForm(offered(viewer.tasks(), about), initial={"problem": about}, **visit.posted())
    if form.is_valid():
        with form.attempt() as given:
            if viewer.is_organiser:
                clarifying.announce(viewer, given["problem"], given["text"])
                return visit.done(here, _("Announced."))
            clarifying.ask(viewer, given["problem"], given["text"])
            return visit.done(here, _("Your question was sent. The answer will appear here."))
    questions = viewer.clarifications().select_related("task__contest", "author")
    return visit.live(
        "clarifications.html",
        10,
        form=form,
        announcements=list(viewer.announcements().select_related("task__contest").order_by("-pk")[:_SHOWN]),
        questions=list(questions.order_by(F("answered").desc(nulls_first=True), "pk")[:_SHOWN]),
    )


@page(Who.ORGANISERS, "GET", "POST")
def answer(visit: Visit, pk: int) -> HttpResponse:
    question = get_object_or_404(visit.viewer.clarifications(), pk=pk)
    form = AnswerForm(initial={"answer": question.answer, "public": question.public}, **visit.posted())
    if form.is_valid():
        with form.attempt() as given:
            clarifying.answer(visit.viewer, question, given["answer"], public=given["public"])
            return visit.done(url("clarifications", visit.contest), _("Answered."))
    return visit.render("organise/answer.html", question=question, form=form)


@page(Who.ORGANISERS, "GET", "POST")
def edit_announcement(visit: Visit, pk: int) -> HttpResponse:
    announcement = get_object_or_404(visit.viewer.announcements(), pk=pk)
    if "delete" in visit.request.POST:
        with changing(visit.contest.pk) as changes:
            announcement.delete()
            changes.add(Change.ANNOUNCEMENT, pk)
        return visit.done(url("clarifications", visit.contest), _("Deleted."))
    form = AnnouncementForm(initial={"text": announcement.text}, **visit.posted())
    if form.is_valid():
        if (text := form.cleaned_data["text"]) != announcement.text:
            with changing(visit.contest.pk) as changes:
                Announcement.objects.filter(pk=pk).update(text=text, edited=visit.viewer.now)
                changes.add(Change.ANNOUNCEMENT, pk)
        return visit.done(url("clarifications", visit.contest), _("Saved."))
    return visit.render("organise/announcement.html", announcement=announcement, form=form)


@page(Who.ANYONE)
def news(visit: Visit) -> HttpResponse:
    """What every open page asks for now and then: the state of the contest, and the latest messages."""
    viewer = visit.viewer
    if viewer.is_organiser:
        asked = viewer.clarifications().filter(answered=None).order_by("-pk")
        items = list(asked.values_list("asked", "question")[:_NEWS_OF_A_KIND])
    else:
        announced = viewer.announcements().annotate(when=Coalesce("edited", "created")).order_by("-when")
        items = list(announced.values_list("when", "text")[:_NEWS_OF_A_KIND])
        answered = viewer.clarifications().exclude(answered=None).order_by("-answered")
        for when, question, reply in answered.values_list("answered", "question", "answer")[:_NEWS_OF_A_KIND]:
            items.append((when or viewer.now, f"{Truncator(question).chars(80)} → {reply}"))
    recent = [
        {"time_ms": when.timestamp() * 1000, "text": Truncator(text).chars(300)}
        for when, text in sorted(items, reverse=True)
    ]
    return JsonResponse(
        {
            "phase": viewer.phase,
            "end_ms": viewer.window.end and viewer.window.end.timestamp() * 1000,
            "start_ms": viewer.window.end and viewer.window.start.timestamp() * 1000,
            "latest": next(iter(recent), None),
            "recent": recent,
            "unread": visit.visitor.unread,
        }
    )


@page(Who.ANYONE, "GET", "POST")
def discussion(visit: Visit, name: str) -> HttpResponse:
    task = find_task(visit, name)
    if visit.is_post:
        visit.require_user()
        if not visit.viewer.discussion_is_open(task):
            message = _("The discussion is closed while a contest or your homework is using this problem.")
            raise Refusal(message, HTTPStatus.FORBIDDEN)
    form = TextForm(**visit.posted())
    if form.is_valid():
        with form.attempt() as given:
            throttle.MESSAGES.charge(visit.user)
            comment = Comment.objects.create(task=task, author=visit.user, text=given["text"])
            return visit.done(f"{url('discussion', task)}#comment-{comment.pk}")
    comments = visit.viewer.comments(task).select_related("author").order_by("-pk")
    if before := visit.number("before"):
        comments = comments.filter(pk__lt=before)
    found = list(comments[: _SHOWN + 1])
    older = found[_SHOWN - 1].pk if len(found) > _SHOWN else None
    return visit.render("discussion.html", task=task, form=form, comments=found[:_SHOWN][::-1], older=older)


@page(Who.USERS, "POST")
def delete_comment(visit: Visit, pk: int) -> HttpResponse:
    visit.turn_to_owner(Comment.objects.filter(pk=pk).values_list("task__contest__slug", flat=True))
    task = get_object_or_404(visit.viewer.tasks(), comments=pk)
    comment = get_object_or_404(visit.viewer.comments(task), pk=pk)
    if comment.author_id != visit.user.pk and not visit.viewer.is_jury(task.problem_id):
        visit.require_organiser()
    comment.delete()
    return visit.done(url("discussion", task), _("Deleted."))


@page(Who.USERS, "GET", "POST")
def issues(visit: Visit, name: str) -> HttpResponse:
    task = find_task(visit, name)
    form = TextForm(**visit.posted())
    if form.is_valid():
        with form.attempt() as given:
            throttle.MESSAGES.charge(visit.user)
            IssueReport.objects.create(task=task, author=visit.user, text=given["text"])
            return visit.done(url("issues", task), _("Thank you. The organisers will look into it."))
    reports = visit.viewer.issue_reports().filter(task=task).select_related("author", "task__contest")
    return visit.render("issues.html", task=task, form=form, reports=_with_forms(reports.order_by("-pk")))


@page(Who.ORGANISERS)
def all_issues(visit: Visit) -> HttpResponse:
    reports = (
        visit.viewer.issue_reports().select_related("author", "task__contest").order_by("resolved", "-pk")
    )
    return visit.render("organise/issues.html", reports=_with_forms(reports))


def _with_forms(reports: QuerySet[IssueReport]) -> list[tuple[IssueReport, ReplyForm]]:
    return [(each, ReplyForm(each)) for each in reports[:_SHOWN]]


@page(Who.ORGANISERS, "POST")
def reply(visit: Visit, pk: int) -> HttpResponse:
    report = get_object_or_404(visit.viewer.issue_reports(), pk=pk)
    form = ReplyForm(report, **visit.posted())
    if form.is_valid():
        IssueReport.objects.filter(pk=pk).update(**form.cleaned_data)
        return visit.done(url("organise-issues", visit.contest), _("Saved."))
    return visit.render("organise/issues.html", reports=[(report, form)], refused_form=form)
