"""What every page shares: who may open it, and how it is drawn, kept live or refused."""

from collections.abc import Callable, Sequence
from enum import Enum, auto
from functools import cached_property, wraps
from hashlib import sha256
from http import HTTPStatus
from typing import Any, NamedTuple

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.middleware import get_user
from django.core.exceptions import SuspiciousOperation
from django.db.models import QuerySet
from django.http import (
    Http404,
    HttpRequest,
    HttpResponse,
    HttpResponseBase,
    HttpResponseRedirect,
    JsonResponse,
)
from django.middleware.csrf import get_token
from django.utils.functional import SimpleLazyObject
from markupsafe import Markup

from judge.server.access import Viewer, Visitor
from judge.server.models import Contest, User
from judge.server.refusals import Refusal
from judge.server.text import gettext as _
from judge.server.text import remembering_language
from judge.server.web.account_forms import LoginForm
from judge.server.web.forms import Form
from judge.server.web.templating import environment, url

View = Callable[..., HttpResponseBase]
_LIVE_PART = Markup("<!--live-->")
_LONG_FIELDS = ("source", "input", "text", "answer", "reply", "description")


class Who(Enum):
    OUTSIDERS = auto()  # anyone, even on a private site
    ANYONE = auto()
    USERS = auto()
    ORGANISERS = auto()  # the contest's managers, and the administrators
    ADMINS = auto()


class LivePart(NamedTuple):
    html: bytes
    digest: str  # of the part alone, so that the ETag reveals no change that the user may not see


def user_of(request: HttpRequest) -> User | None:
    user = getattr(request, "user", None)
    if type(user) is SimpleLazyObject:  # which is slow to pass on each attribute
        user = get_user(request)
    return user if isinstance(user, User) else None


class Visit:
    """One request for a page. A page that belongs to no contest has the archive as its `contest`."""

    def __init__(self, request: HttpRequest) -> None:
        self.request = request
        self.is_post = request.method == "POST"
        # The web server notes when the last byte arrived, so that waiting for a thread makes nobody late.
        received = getattr(request, "received", None) if self.is_post else None
        self.visitor = Visitor(user_of(request), received)
        self.is_in_contest = False  # or in the archive
        self.is_poll = not self.is_post and "live" in request.GET

    @cached_property
    def viewer(self) -> Viewer:
        return Viewer.of(self.visitor, Contest.archive())

    @property
    def contest(self) -> Contest:
        return self.viewer.contest

    def turn_to(self, slug: str | None) -> None:
        """Makes this a page of that contest, or of the featured one. Raises Http404 if it is hidden."""
        if (contest := self.visitor.contest(slug)) is None:
            raise Http404
        self.viewer, self.is_in_contest = Viewer.of(self.visitor, contest), True

    def turn_to_owner(self, contests: QuerySet[Any, str]) -> None:
        """For the page of one object. `contests` holds its contest's slug, if the object exists."""
        self.turn_to(next(iter(contests), ""))

    @property
    def route(self) -> str:
        """The name of the page, the same at each of its addresses."""
        name = self.request.resolver_match and self.request.resolver_match.url_name
        return (name or "").removeprefix("featured-").removeprefix("archive-")

    @property
    def user(self) -> User:
        return self.require_user()

    def require_user(self) -> User:
        """Sends anyone who is not logged in to do so."""
        if self.visitor.user is None:
            raise Refusal(_("Log in first."), HTTPStatus.UNAUTHORIZED)
        return self.visitor.user

    @property
    def action(self) -> str:
        """Which of the page's forms or buttons was used."""
        return self.request.POST.get("action", "")

    def posted(self, when: bool = True) -> dict[str, Any]:
        """The arguments that bind a form, if one was sent. `when` tells a page's forms apart."""
        return {"data": self.request.POST, "files": self.request.FILES} if self.is_post and when else {}

    def query(self, name: str) -> str:
        return self.request.GET.get(name, "").replace("\0", "").strip()[:200]

    def chosen(self, name: str) -> str:
        """A field's value from the form that was sent, or else from the query."""
        return self.request.POST.get(name, "").replace("\0", "")[:200] or self.query(name)

    def number(self, name: str) -> int | None:
        text = self.query(name)
        return int(text) if text.isdecimal() and len(text) < 16 else None

    def require_organiser(self, *, of_site: bool = False) -> None:
        self.require_user()
        if not (self.visitor.is_admin if of_site else self.viewer.is_organiser):
            raise Refusal(_("This is for the organisers."), HTTPStatus.FORBIDDEN)

    def render(self, template: str, **context: object) -> HttpResponse:
        """If a form in `context` was refused, the page has that refusal's status."""
        # Going through them clears their cookie, which is wasted work if there are none.
        notices = list(messages.get_messages(self.request) or ())
        refusals = (each.refusal for each in context.values() if isinstance(each, Form) and each.refusal)
        response = HttpResponse(self._html(template, notices=notices, **context))
        return with_status(response, next(refusals, None))

    def render_secret(self, template: str, **context: object) -> HttpResponse:
        """For a page with a password or a token, which no browser may store."""
        response = self.render(template, **context)
        response["Cache-Control"] = "no-store"
        return response

    def live(
        self, template: str, every_s: float | None, part: LivePart | None = None, /, **context: object
    ) -> HttpResponse:
        """A page with a part that the browser fetches again, until `every_s` is None.

        Unless `part` is given, it is drawn from `live/TEMPLATE`.
        """
        if part is None:
            drawn = self._html(f"live/{template}", **context).encode()
            part = LivePart(drawn, sha256(drawn).hexdigest())
        html, tag = part.html, f'"{part.digest[:24]}"'
        if not self.is_poll:  # the part is put in afterwards, because templates are slow to copy long HTML
            live = {"html": _LIVE_PART, "tag": tag, "every_s": every_s, "url": self._poll_url()}
            response = self.render(template, live=live, **context)
            response.content = response.content.replace(_LIVE_PART.encode(), html, 1)
            return response
        headers = {"ETag": tag, "X-Poll-Seconds": str(every_s or 0), "Cache-Control": "no-store"}
        if self.request.headers.get("If-None-Match", "").removeprefix("W/") == tag:
            return HttpResponse(status=HTTPStatus.NOT_MODIFIED, headers=headers)
        return HttpResponse(html, headers=headers)

    def refuse(self, refusal: Refusal) -> HttpResponse:
        """The page for a refusal, with the site's navigation and whatever was typed."""
        html = self._html("refused.html", notices=[], refusal=refusal, typed=typed_in(self.request))
        return with_status(HttpResponse(html), refusal)

    def done(self, address: str, notice: str = "") -> HttpResponse:
        if notice:
            messages.success(self.request, notice)
        return HttpResponseRedirect(address)

    def _poll_url(self) -> str:
        query = self.request.GET.copy()
        query["live"] = "1"
        match, path = self.request.resolver_match, self.request.path
        if match and match.kwargs.get("contest_id", "") is None:  # another contest may be featured later
            path = url(
                self.route, self.contest, *(each for each in match.kwargs.values() if each is not None)
            )
        return f"{path}?{query.urlencode()}"

    def _html(self, template: str, **context: object) -> str:
        def csrf() -> Markup:
            return Markup('<input type="hidden" name="csrfmiddlewaretoken" value="%s">') % get_token(
                self.request
            )

        shared: dict[str, object] = {
            "request": self.request,
            "viewer": self.viewer,
            "contest": self.contest,
            "csrf": csrf,
        }
        shared |= {"visit": self, "visitor": self.visitor, "sends_mail": settings.SENDS_MAIL}
        with remembering_language():
            return environment().get_template(template).render(shared | context)


def page(who: Who, *methods: str) -> Callable[[View], View]:
    """Makes a Django view of a function that takes a Visit. Without `methods`, it allows GET and HEAD."""
    allowed = {*methods, "HEAD"} if "GET" in methods else set(methods or ("GET", "HEAD"))

    def decorate(view: View) -> View:
        @wraps(view)
        def handle(request: HttpRequest, **arguments: Any) -> HttpResponseBase:
            visit = Visit(request)
            try:
                if who is not Who.OUTSIDERS and not (who is Who.ANYONE and visit.visitor.may_visit):
                    visit.require_user()
                if "contest_id" in arguments:
                    visit.turn_to(arguments.pop("contest_id"))
                if who in (Who.ORGANISERS, Who.ADMINS):
                    visit.require_organiser(of_site=who is Who.ADMINS)
                if request.method in allowed:
                    return view(visit, **arguments)
                message = _("This address cannot be opened that way.")
                response = refused(request, Refusal(message, HTTPStatus.METHOD_NOT_ALLOWED))
                response["Allow"] = ", ".join(sorted(allowed))
            except Refusal as refusal:
                if refusal.status == HTTPStatus.UNAUTHORIZED:
                    return _to_login(visit, request.get_full_path() if "GET" in allowed else "")
                response = visit.refuse(refusal)
            return response

        return handle

    return decorate


def _to_login(visit: Visit, back: str) -> HttpResponse:
    if typed := typed_in(visit.request):  # a redirect would lose it
        response = visit.render("login.html", form=LoginForm(), next=back, typed=typed)
        return with_status(response, Refusal("", HTTPStatus.UNAUTHORIZED))
    return HttpResponseRedirect(url("login", next=back))


def typed_in(request: HttpRequest) -> list[str]:
    """The long texts of a form from one of the site's pages, to hand back if it cannot be taken."""
    try:
        sent = request.POST
    except (OSError, SuspiciousOperation):  # reading the body is what failed
        return []
    texts = (sent.get(name, "") for name in _LONG_FIELDS if "csrfmiddlewaretoken" in sent)
    return [each for each in texts if each.strip()]


def refused(request: HttpRequest, refusal: Refusal, typed: Sequence[str] = ()) -> HttpResponse:
    """A bare page for a refusal. It reads neither the body nor the database, as either may be at fault."""
    if request.path.startswith("/api/"):
        response: HttpResponse = JsonResponse({"code": refusal.status, "message": str(refusal)})
    else:
        response = HttpResponse(
            environment().get_template("failed.html").render(refusal=refusal, typed=typed)
        )
    return with_status(response, refusal)


def with_status(response: HttpResponse, refusal: Refusal | None) -> HttpResponse:
    if refusal:
        response.status_code = refusal.status
        if refusal.retry_after_s:
            response["Retry-After"] = refusal.retry_after_s
    return response
