"""What every page shares: who may open it, and how it is drawn, kept live or refused."""

from collections.abc import Callable
from enum import Enum, auto
from functools import wraps
from hashlib import sha256
from http import HTTPStatus
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBase, HttpResponseRedirect, JsonResponse
from django.middleware.csrf import get_token
from markupsafe import Markup

from judge.server.access import Viewer, contest_for
from judge.server.models import User
from judge.server.refusals import Refusal
from judge.server.text import gettext as _
from judge.server.web.templating import environment, url

View = Callable[..., HttpResponseBase]


class Who(Enum):
    ANYONE = auto()
    USERS = auto()
    ORGANISERS = auto()


def user_of(request: HttpRequest) -> User | None:
    user = getattr(request, "user", None)
    return user if isinstance(user, User) else None


class Visit:
    """One request for a page."""

    def __init__(self, request: HttpRequest) -> None:
        self.request = request
        self.contest = contest_for(request)
        self.is_post = request.method == "POST"
        # The web server notes when the last byte arrived, so that waiting for a thread makes nobody late.
        received = getattr(request, "received", None) if self.is_post else None
        self.viewer = Viewer(self.contest, user_of(request), received)
        self.is_poll = not self.is_post and "live" in request.GET

    @property
    def user(self) -> User:
        return self.require_user()

    def require_user(self) -> User:
        """Sends anyone who is not logged in to do so."""
        if self.viewer.user is None:
            raise Refusal(_("Log in first."), HTTPStatus.UNAUTHORIZED)
        return self.viewer.user

    def posted(self) -> dict[str, Any]:
        """The arguments that bind a form, if one was sent."""
        return {"data": self.request.POST, "files": self.request.FILES} if self.is_post else {}

    def query(self, name: str) -> str:
        return self.request.GET.get(name, "").replace("\0", "").strip()[:200]

    def number(self, name: str) -> int | None:
        text = self.query(name)
        return int(text) if text.isdecimal() and len(text) < 16 else None

    def require_organiser(self) -> None:
        self.require_user()
        if not self.viewer.is_organiser:
            raise Refusal(_("This is for the organisers."), HTTPStatus.FORBIDDEN)

    def render(self, template: str, **context: object) -> HttpResponse:
        notices = list(messages.get_messages(self.request))
        return HttpResponse(self._html(template, notices=notices, **context))

    def live(self, template: str, every_s: float | None, **context: object) -> HttpResponse:
        """A page with a part, `live/TEMPLATE`, that the browser fetches again until `every_s` is None.

        The ETag is a hash of the part alone, so it reveals no change that the user may not see.
        """
        html = Markup(self._html(f"live/{template}", **context))
        part = html.encode()
        tag = f'"{sha256(part).hexdigest()[:24]}"'
        if not self.is_poll:
            live = {"html": html, "tag": tag, "every_s": every_s, "url": self._poll_url()}
            return self.render(template, live=live, **context)
        headers = {"ETag": tag, "X-Poll-Seconds": str(every_s or 0), "Cache-Control": "no-store"}
        if self.request.headers.get("If-None-Match", "").removeprefix("W/") == tag:
            return HttpResponse(status=HTTPStatus.NOT_MODIFIED, headers=headers)
        return HttpResponse(part, headers=headers)

    def done(self, address: str, notice: str = "") -> HttpResponse:
        if notice:
            messages.success(self.request, notice)
        return HttpResponseRedirect(address)

    def _poll_url(self) -> str:
        query = self.request.GET.copy()
        query["live"] = "1"
        return f"{self.request.path}?{query.urlencode()}"

    def _html(self, template: str, **context: object) -> str:
        def csrf() -> Markup:
            return Markup('<input type="hidden" name="csrfmiddlewaretoken" value="%s">') % get_token(
                self.request
            )

        shared = {"request": self.request, "viewer": self.viewer, "contest": self.contest, "csrf": csrf}
        return environment().get_template(template).render(shared | context)


def page(who: Who, *methods: str) -> Callable[[View], View]:
    """Makes a Django view of a function that takes a Visit. Without `methods`, it allows GET and HEAD."""
    allowed = {*methods, "HEAD"} if "GET" in methods else set(methods or ("GET", "HEAD"))

    def decorate(view: View) -> View:
        @wraps(view)
        def handle(request: HttpRequest, **arguments: object) -> HttpResponseBase:
            visit = Visit(request)
            try:
                if who is Who.ORGANISERS:
                    visit.require_organiser()
                elif who is Who.USERS:
                    visit.require_user()
                if request.method in allowed:
                    return view(visit, **arguments)
                message = _("This address cannot be opened that way.")
                response = refused(request, Refusal(message, HTTPStatus.METHOD_NOT_ALLOWED))
                response["Allow"] = ", ".join(sorted(allowed))
            except Refusal as refusal:
                if refusal.status == HTTPStatus.UNAUTHORIZED:
                    return HttpResponseRedirect(
                        url("login", next="GET" in allowed and request.get_full_path())
                    )
                response = refused(request, refusal)
            return response

        return handle

    return decorate


def refused(request: HttpRequest, refusal: Refusal) -> HttpResponse:
    """The page for a refusal. It reads neither the body nor the database, since either may be the cause."""
    if request.path.startswith("/api/"):
        response: HttpResponse = JsonResponse({"code": refusal.status, "message": str(refusal)})
    else:
        response = HttpResponse(environment().get_template("refused.html").render(refusal=refusal))
    return with_status(response, refusal)


def with_status(response: HttpResponse, refusal: Refusal | None) -> HttpResponse:
    if refusal:
        response.status_code = refusal.status
        if refusal.retry_after_s:
            response["Retry-After"] = refusal.retry_after_s
    return response
