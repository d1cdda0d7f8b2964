"""The routes that only read."""

from collections.abc import Callable, Mapping
from http import HTTPStatus
from typing import Any

import msgspec
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseBase, StreamingHttpResponse
from ninja import NinjaAPI

from judge import __version__
from judge.model import Frozen
from judge.server.access import Viewer, Visitor
from judge.server.api import activity, configuration, scoreboard, shapes
from judge.server.api.callers import signed_in, viewer_of, visitor_of
from judge.server.api.feed import feed_for
from judge.server.api.replies import ERRORS, reply
from judge.server.api.shapes import Objects
from judge.server.client import zipped
from judge.server.judging.availability import why_waiting
from judge.server.models import Contest, Judgement, Phase, Submission, User
from judge.server.refusals import Refusal
from judge.server.standings import team_lookup, with_board

CONTEST = "/contests/{contest_id}"
_NDJSON = "application/x-ndjson"

Filters = Mapping[str, str]


class _Collection(Frozen):
    shape: Any
    read: Callable[..., Objects]  # takes a Viewer and, if there are `lookups`, the submissions to look among
    # For each API property that the database can filter on, its lookup from Submission.
    lookups: Mapping[str, str] = {}

    def select(self, viewer: Viewer, filters: Filters) -> Objects:
        found = self.read(viewer, self._narrowed(viewer, filters)) if self.lookups else self.read(viewer)
        for key, value in filters.items():
            found = [each for each in found if (each[key] or "") == value]
        return found

    def _narrowed(self, viewer: Viewer, filters: Filters) -> QuerySet[Submission]:
        lookups = {"team_id": team_lookup(viewer.contest), **self.lookups}
        # What is left out of the lists can still be asked for by its id.
        by_id = {name for name in filters if lookups.get(name, "").endswith("pk")}
        among = viewer.submissions() if by_id else activity.listed(viewer)
        for name, value in filters.items():
            if name in by_id:
                among = among.filter(**{lookups[name]: primary_key(value.partition("-")[0])})
            elif name in lookups and value and value.isprintable():
                among = among.filter(**{lookups[name]: value})
        return among


def primary_key(id: str) -> int:
    """The primary key that an id stands for; 0, which no row has, if none."""
    return int(id) if id.isascii() and id.isdecimal() and len(id) < 19 else 0


COLLECTIONS = {
    "judgement-types": _Collection(shapes.JudgementType, configuration.judgement_types),
    "languages": _Collection(shapes.Language, configuration.languages),
    "problems": _Collection(shapes.Problem, configuration.problems),
    "groups": _Collection(shapes.Group, configuration.groups),
    "organizations": _Collection(shapes.Organization, configuration.organizations),
    "teams": _Collection(shapes.Team, configuration.teams),
    "accounts": _Collection(shapes.Account, configuration.accounts),
    "submissions": _Collection(
        shapes.Submission, activity.submissions, {"id": "pk", "problem_id": "task__name"}
    ),
    "judgements": _Collection(
        shapes.Judgement, activity.judgements, {"id": "judgements__pk", "submission_id": "pk"}
    ),
    "runs": _Collection(
        shapes.Run, activity.runs, {"id": "judgements__pk", "judgement_id": "judgements__pk"}
    ),
    "clarifications": _Collection(shapes.Clarification, activity.clarifications),
    "awards": _Collection(shapes.Award, scoreboard.awards),
}
_FOR_ACCOUNTS_ONLY = ("accounts", "runs", "max_run_time")


def add_routes(api: NinjaAPI) -> None:
    def get(path: str, view: Callable[..., HttpResponseBase], shape: Any, **extra: Any) -> None:
        """`extra` goes into its OpenAPI description."""
        options: dict[str, Any] = {"operation_id": view.__name__, "response": {200: shape, **ERRORS}}
        optional: dict[str, Any] = {"security": [{}]}  # says that credentials may be left out
        api.get(path, openapi_extra=optional | extra, **options)(view)

    def other_than_json(media_type: str) -> dict[int, Any]:
        return {200: {"content": {media_type: {"schema": {"type": "string"}}}}}

    get("/", information, shapes.Information)
    get("/contests", contests, list[shapes.Contest])
    get(CONTEST, contest, shapes.Contest)
    get(f"{CONTEST}/access", access, shapes.Access)
    get(f"{CONTEST}/account", account, shapes.Account)
    get(f"{CONTEST}/state", state, shapes.State)
    get(f"{CONTEST}/scoreboard", standings, shapes.Scoreboard)
    get(f"{CONTEST}/event-feed", event_feed, None, responses=other_than_json(_NDJSON))
    for name, collection in COLLECTIONS.items():
        every, one = _views(name, collection)
        filters = [
            {"in": "query", "name": each, "schema": {"type": "string"}, "description": "Empty matches null."}
            for each in _filterable(collection)
        ]
        get(f"{CONTEST}/{name}", every, list[collection.shape], parameters=filters)  # type: ignore[name-defined]
        get(f"{CONTEST}/{name}/{{id}}", one, collection.shape)
    submission = f"{CONTEST}/submissions/{{id}}"
    get(f"{submission}/files", files, None, responses=other_than_json("application/zip"))
    get(f"{submission}/outcome", outcome, shapes.Outcome)


def _filterable(collection: _Collection) -> list[str]:
    return [name for name in collection.shape.__annotations__ if name.endswith("_id")]


def _views(name: str, collection: _Collection) -> tuple[Callable[..., HttpResponse], ...]:
    def every(request: HttpRequest, contest_id: str) -> HttpResponse:
        filters = {key: request.GET[key] for key in _filterable(collection) if key in request.GET}
        return reply(collection.select(viewer_of(request, contest_id), filters))

    def one(request: HttpRequest, contest_id: str, id: str) -> HttpResponse:
        if found := collection.select(viewer_of(request, contest_id), {"id": id}):
            return reply(found[0])
        raise Refusal(f"There is nothing with this id among the {name}.", HTTPStatus.NOT_FOUND)

    plural = name.replace("-", "_")
    every.__name__, one.__name__ = f"list_{plural}", f"get_{plural.removesuffix('s')}"
    return every, one


def information(request: HttpRequest) -> HttpResponse:
    return reply(
        shapes.Information(
            version=shapes.VERSION,
            version_url=f"https://ccs-specs.icpc.io/{shapes.VERSION}/contest_api",
            provider={"name": "judge", "version": __version__},
        )
    )


def contests(request: HttpRequest) -> HttpResponse:
    """The featured contest comes first, and then the others from the newest. `practice` is the archive."""
    visitor, archive = visitor_of(request), Contest.archive()
    first = visitor.contest(None) or archive
    others = visitor.contests().exclude(pk=first.pk).defer("description", "applied_file").order_by("-pk")
    return reply([configuration.contest(each) for each in (first, *others)])


def contest(request: HttpRequest, contest_id: str) -> HttpResponse:
    return reply(configuration.contest(viewer_of(request, contest_id).contest))


def state(request: HttpRequest, contest_id: str) -> HttpResponse:
    return reply(configuration.state(viewer_of(request, contest_id)))


def access(request: HttpRequest, contest_id: str) -> HttpResponse:
    """What the caller may see and do."""
    viewer = viewer_of(request, contest_id)
    kinds = {"contest": shapes.Contest, "state": shapes.State, "scoreboard": shapes.Scoreboard}
    kinds |= {name: collection.shape for name, collection in COLLECTIONS.items()}
    hidden = () if viewer.user else _FOR_ACCOUNTS_ONLY
    endpoints: list[shapes.Endpoint] = [
        {"type": name, "properties": [each for each in shape.__annotations__ if each not in hidden]}
        for name, shape in kinds.items()
        if name not in hidden
    ]
    endpoints.append({"type": "event-feed", "properties": ["type", "id", "data", "token"]})
    capabilities = ["contest_start", "contest_thaw"] if viewer.is_organiser else ["team_submit"]
    return reply(
        shapes.Access(capabilities=[*capabilities, "post_clar"] if viewer.user else [], endpoints=endpoints)
    )


def account(request: HttpRequest, contest_id: str) -> HttpResponse:
    """The caller's own account."""
    viewer = viewer_of(request, contest_id)
    if viewer.user:
        return reply(configuration.own_account(viewer, viewer.user))
    raise Refusal("The request has no credentials.", HTTPStatus.NOT_FOUND)


def standings(request: HttpRequest, contest_id: str, group_id: str = "") -> HttpResponse:
    """The scoreboard. During the freeze, only organisers see the latest results."""
    viewer = viewer_of(request, contest_id)
    if group_id:
        raise Refusal("The contest has no groups.")
    encoded = scoreboard.scoreboard(viewer)
    headers = {"Content-Type": "application/json", "Vary": "Accept-Encoding"}
    if "gzip" in request.headers.get("Accept-Encoding", ""):
        return HttpResponse(encoded.gzipped, headers=headers | {"Content-Encoding": "gzip"})
    return HttpResponse(encoded.plain, headers=headers)


def event_feed(
    request: HttpRequest, contest_id: str, since_token: str | None = None, stream: bool = True
) -> HttpResponseBase:
    """Every object, and then each change. With `stream=false` it ends once it has caught up."""
    viewer = viewer_of(request, contest_id)
    with_board(viewer.contest)  # refuses before the stream begins
    feed = feed_for(viewer)
    if not stream or (since_token is not None and not feed.journal.lines):
        feed.journal.refresh()
    position = 0 if since_token is None else feed.journal.position_after(since_token)
    if position is None:
        raise Refusal("This since_token is unknown here. Read the feed from its beginning.")
    if not stream:
        return HttpResponse(b"".join(feed.journal.lines[position:]), content_type=_NDJSON)

    def is_allowed() -> bool:
        user, contest = viewer.user, Contest.objects.get(pk=viewer.contest.pk)
        same = user and User.objects.filter(pk=user.pk, password=user.password, is_active=True).first()
        visitor = Visitor(same)
        return (
            visitor.manages(contest) if viewer.is_organiser else visitor.may_visit and visitor.sees(contest)
        )

    headers = {"X-Accel-Buffering": "no"}  # or nginx would hold lines back
    return StreamingHttpResponse(feed.follow(position, is_allowed), content_type=_NDJSON, headers=headers)


def _submission(viewer: Viewer, id: str, is_allowed: Callable[[Submission], bool]) -> Submission:
    signed_in(viewer)
    submission = viewer.submissions().filter(pk=primary_key(id)).first()
    if submission is None:
        raise Refusal("There is no submission with this id.", HTTPStatus.NOT_FOUND)
    if not is_allowed(submission):
        raise Refusal("This is somebody else's submission.", HTTPStatus.FORBIDDEN)
    return submission


def files(request: HttpRequest, contest_id: str, id: str) -> HttpResponse:
    """The sources, for their author, the organisers, and those who may hack them."""
    viewer = viewer_of(request, contest_id)
    sources = _submission(viewer, id, viewer.sees_source).sources()
    headers = {"Content-Disposition": 'attachment; filename="files.zip"'}
    return HttpResponse(zipped(sources), content_type="application/zip", headers=headers)


def outcome(request: HttpRequest, contest_id: str, id: str) -> HttpResponse:
    """Progress and feedback, for a submission's author and the organisers. Not part of CLICS."""
    viewer = viewer_of(request, contest_id)
    submission = _submission(viewer, id, lambda each: viewer.is_jury(each.problem_id) or viewer.owns(each))
    judgement = Judgement.objects.get(submission=submission, current=True)
    result = viewer.result(submission, judgement)
    return reply(
        shapes.Outcome(
            state="done" if result else "running" if judgement.state == Judgement.State.RUNNING else "queued",
            late=submission.window.phase(submission.received) is Phase.ENDED,
            reason=why_waiting(judgement),
            stage=judgement.stage,
            tests_done=len(viewer.progress(submission, judgement)),
            tests_total=judgement.tests_total,
            result=result.to_json() if result else None,
            detail=msgspec.to_builtins(result, enc_hook=str) if result else None,
        )
    )
