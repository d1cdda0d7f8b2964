"""The pages for requests that never reach a view, or fail in one."""

from http import HTTPStatus

from django.http import HttpRequest, HttpResponse

from judge.server.refusals import Refusal
from judge.server.text import gettext as _
from judge.server.web.pages import Visit, refused, typed_in


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    return refused(request, Refusal(_("The request is malformed, or has too many fields or files.")))


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    """A new Visit belongs to no contest, so a hidden page looks like a missing one."""
    refusal = Refusal(_("There is no such page, or it is not open to you."), HTTPStatus.NOT_FOUND)
    return refused(request, refusal) if request.path.startswith("/api/") else Visit(request).refuse(refusal)


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    message = _(
        "The form has expired, or came from another site. Go back, reload the page and send it again."
    )
    return refused(request, Refusal(message, HTTPStatus.FORBIDDEN), typed_in(request))


def server_error(request: HttpRequest) -> HttpResponse:
    message = _("The site failed. Try again in a moment, and tell the organisers if it goes on.")
    return refused(request, Refusal(message, HTTPStatus.INTERNAL_SERVER_ERROR), typed_in(request))
