"""The routes that submit, ask, answer, and set the contest's times."""

import base64
import re
from copy import copy
from datetime import datetime, timedelta
from http import HTTPStatus
from typing import Annotated, Any, Literal

from django.http import HttpRequest, HttpResponse
from ninja import Field, NinjaAPI, Schema
from pydantic import AwareDatetime, BeforeValidator

from judge.errors import suggestion
from judge.server import clarifying
from judge.server.access import Viewer
from judge.server.api import activity, configuration, shapes
from judge.server.api.callers import Basic, Bearer, signed_in, viewer_of
from judge.server.api.reading import CONTEST, primary_key
from judge.server.api.replies import ERRORS, reply
from judge.server.api.submit_form import FORM
from judge.server.contest_settings import save_settings
from judge.server.judging import submitting
from judge.server.models import (
    Clarification,
    Contest,
    Phase,
    Task,
    User,
    changing,
)
from judge.server.refusals import Refusal

_NOTICE = timedelta(seconds=30)  # CLICS lets a start be moved only while it is this far away
_MOST_NAMED = 30  # problems in a message
_Text = Annotated[str, Field(max_length=10_000, pattern=r"^[^\x00]*$")]
# CLICS lets a zone be written as +01, which pydantic does not read.
_Time = Annotated[
    AwareDatetime,
    BeforeValidator(
        lambda text: re.sub(r"(?<=:\d\d)([.\d]*[+-]\d\d)$", r"\1:00", text) if isinstance(text, str) else text
    ),
]


class Upload(Schema):
    data: str = Field(description="A zip of the sources, in base64.")
    mime: Literal["application/zip"] = "application/zip"


class _Created(Schema):
    """Properties that a client must leave out, since the server sets them."""

    id: None = None
    time: None = None
    contest_time: None = None


class NewSubmission(_Created):
    problem_id: _Text
    language_id: _Text | None = Field(None, description="If left out, the file names tell.")
    team_id: _Text | None = None
    entry_point: _Text | None = None
    files: list[Upload] = Field(min_length=1, max_length=1)


class NewClarification(_Created):
    text: _Text
    problem_id: _Text | None = None
    from_team_id: _Text | None = None
    reply_to_id: _Text | None = Field(None, description="For organisers: the question that this answers.")
    to_team_id: _Text | None = None
    to_team_ids: list[_Text] | None = Field(None, description="The asker, or nobody to tell everyone.")
    to_group_ids: list[_Text] | None = Field(None, max_length=0, description="The site has no groups.")


class NewTimes(Schema):
    id: str
    start_time: _Time | None = None
    scoreboard_thaw_time: _Time | None = None


def add_routes(api: NinjaAPI) -> None:
    def options(name: str, replies: dict[int, Any]) -> dict[str, Any]:
        return {"auth": [Bearer(), Basic()], "operation_id": name, "response": {**replies, **ERRORS}}

    api.post(f"{CONTEST}/submissions", **options("submit", {201: shapes.Submission}))(submit)
    api.post(f"{CONTEST}/clarifications", **options("clarify", {201: shapes.Clarification}))(clarify)
    api.patch(CONTEST, **options("set_times", {200: shapes.Contest, 204: None}))(set_times)


def submit(request: HttpRequest, contest_id: str, body: NewSubmission) -> HttpResponse:
    """The submission is stored before the reply is sent."""
    viewer = viewer_of(request, contest_id)
    user = _acting_for(viewer, body.team_id)
    try:
        archive = base64.b64decode(body.files[0].data)
    except ValueError:
        raise Refusal("files.0.data: this is not base64.") from None
    submission = submitting.submit(
        user,
        _task(viewer, body.problem_id),
        submitting.unzip(archive),
        language=configuration.own_language((body.language_id or "").lower()),
        entry=body.entry_point or "",
        viewer=viewer,
    )
    shape = activity.own_submission(viewer, submission)
    if request.content_type == FORM:  # DOMjudge's client cannot read a Z on Pythons before 3.11
        shape["time"] = shape["time"].replace("Z", "+00:00")
    return _created(request, shape["id"], shape)


def clarify(request: HttpRequest, contest_id: str, body: NewClarification) -> HttpResponse:
    """A team asks a question. An organiser answers one or, without `reply_to_id`, announces."""
    viewer = viewer_of(request, contest_id)
    _acting_for(viewer, body.from_team_id)
    task = _task(viewer, body.problem_id) if body.problem_id else None
    recipients = {*(body.to_team_ids or ()), *filter(None, [body.to_team_id])}
    if not (text := body.text.strip()):
        raise Refusal("text: it is empty.")
    if recipients and not (viewer.is_organiser and body.reply_to_id):
        raise Refusal("Only an organiser's answer to a question can go to one team.", HTTPStatus.FORBIDDEN)
    if not viewer.is_organiser:
        id = f"q{clarifying.ask(viewer, task, text).pk}"
    elif body.reply_to_id:
        id = f"a{_answer(viewer, body.reply_to_id, text, recipients).pk}"
    else:
        id = f"n{clarifying.announce(viewer, task, text).pk}"
    return _created(request, id, next(each for each in activity.clarifications(viewer) if each["id"] == id))


def _answer(viewer: Viewer, question_id: str, text: str, recipients: set[str]) -> Clarification:
    asked = viewer.clarifications().filter(pk=primary_key(question_id.removeprefix("q"))).first()
    if asked is None:
        raise Refusal("reply_to_id: there is no such question.")
    if recipients - set(
        configuration.team_ids(viewer.contest, User.objects.filter(pk=asked.author_id)).values()
    ):
        raise Refusal("An answer goes to the team that asked, or to everyone.")
    clarifying.answer(viewer, asked, text, public=not recipients)
    return asked


def set_times(request: HttpRequest, contest_id: str, body: NewTimes) -> HttpResponse:
    """Moves the start, or sets when the scoreboard thaws. A thaw time in the past thaws it now."""
    viewer = viewer_of(request, contest_id)
    if not viewer.is_organiser:
        raise Refusal("Only organisers may change the contest.", HTTPStatus.FORBIDDEN)
    if body.id != contest_id:
        raise Refusal("id: this is not the contest in the address.", HTTPStatus.CONFLICT)
    with changing(viewer.contest.pk) as changes:
        contest, before = changes.contest, copy(changes.contest)
        if body.start_time and not body.scoreboard_thaw_time:
            _move_start(contest, body.start_time, viewer.now)
        elif body.scoreboard_thaw_time and not body.start_time:
            _set_thaw(contest, body.scoreboard_thaw_time, viewer.now)
        else:
            raise Refusal(
                "Give either a start_time or a scoreboard_thaw_time. The countdown cannot be paused."
            )
        save_settings(changes, before)
    if body.scoreboard_thaw_time and contest.thawed == body.scoreboard_thaw_time:
        return HttpResponse(status=HTTPStatus.NO_CONTENT)
    return reply(configuration.contest(contest))


def _move_start(contest: Contest, start: datetime, now: datetime) -> None:
    if contest.phase(now + _NOTICE) is not Phase.BEFORE or start < now + _NOTICE or start.year > 2900:
        raise Refusal("The old start and the new one must both be at least 30 s away.", HTTPStatus.FORBIDDEN)
    if contest.thawed and contest.start:  # or the scoreboard might thaw before the end
        contest.thawed += start - contest.start
    contest.start = start


def _set_thaw(contest: Contest, thaw: datetime, now: datetime) -> None:
    if contest.freeze is None or contest.closes is None or (contest.thawed and contest.thawed <= now):
        raise Refusal("The scoreboard has no freeze, or has thawed already.", HTTPStatus.FORBIDDEN)
    if max(thaw, now) < contest.closes or thaw.year > 2900:
        raise Refusal("The scoreboard can thaw only after the end.", HTTPStatus.FORBIDDEN)
    contest.thawed = max(thaw, now)


def _acting_for(viewer: Viewer, team_id: str | None) -> User:
    user = signed_in(viewer)
    if team_id is not None and (team_id != (viewer.team_id or user.username) or viewer.is_organiser):
        raise Refusal("You cannot act for another team.", HTTPStatus.FORBIDDEN)
    return user


def _task(viewer: Viewer, given: str) -> Task:
    """Finds a task by its name or its label, in any letter case. In the archive, its number will do too."""
    submitting.require_problems(viewer)
    if exact := viewer.task(given):
        return exact
    rows = list(viewer.tasks().values_list("name", "label", "problem"))
    names, by_label = [name for name, *_ in rows], {label: name for name, label, _ in rows}
    numbered = {str(number): name for name, _, number in rows} if viewer.contest.is_archive else {}
    loosely = numbered | {key.lower(): name for name, label, _ in rows for key in (label, name)}
    if found := viewer.task(by_label.get(given) or loosely.get(given.lower(), "")):
        return found
    listed = f" The problems are {', '.join(names) or 'still to come'}." if len(names) <= _MOST_NAMED else ""
    hint = suggestion(given[:40], names) or listed
    raise Refusal(f"There is no problem '{given[:40]}'.{hint}")


def _created(request: HttpRequest, id: str, shape: object) -> HttpResponse:
    response = reply(shape, HTTPStatus.CREATED)
    response["Location"] = f"{request.path}/{id}"
    return response
