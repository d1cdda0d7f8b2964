"""Security headers and size limits for every request, including the API's."""

from collections.abc import Callable
from http import HTTPStatus

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.urls import Resolver404, resolve
from django.utils import translation

from judge.model import MIB
from judge.server.access import Visitor
from judge.server.refusals import Refusal
from judge.server.text import gettext as _
from judge.server.web.pages import refused, user_of

Handler = Callable[[HttpRequest], HttpResponse]

MAX_PACKAGE_BYTES = 1024 * MIB
PACKAGE_ROUTES = {"organise-problems", "setting", "manage"}
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)


def safe_headers(inner: Handler) -> Handler:
    def handle(request: HttpRequest) -> HttpResponse:
        response = inner(request)
        response.headers.setdefault("Content-Security-Policy", _POLICY)
        response.headers.setdefault("Cache-Control", "private, no-cache")
        return response

    return handle


def english_api(inner: Handler) -> Handler:
    """Keeps the API's messages in English, whichever language the browser asks for."""

    def handle(request: HttpRequest) -> HttpResponse:
        if request.path.startswith("/api/"):
            translation.activate("en")
        return inner(request)

    return handle


def size_cap(inner: Handler) -> Handler:
    """Refuses a large request before its body is read. Django's own limit does not count uploaded files."""

    def handle(request: HttpRequest) -> HttpResponse:
        declared = request.META.get("CONTENT_LENGTH") or ""
        size_bytes = int(declared) if declared.isdecimal() else 0
        limit_bytes = settings.DATA_UPLOAD_MAX_MEMORY_SIZE
        if size_bytes > limit_bytes and _takes_packages(request):
            limit_bytes = MAX_PACKAGE_BYTES
        if size_bytes > limit_bytes:
            message = _("That is too large: at most {n} MiB can be sent at once.", n=limit_bytes // MIB)
            return refused(request, Refusal(message, HTTPStatus.REQUEST_ENTITY_TOO_LARGE))
        return inner(request)

    return handle


def _takes_packages(request: HttpRequest) -> bool:
    try:
        route = (resolve(request.path_info).url_name or "").removeprefix("featured-")
    except Resolver404:
        return False
    return route in PACKAGE_ROUTES and Visitor(user_of(request)).may_upload_packages
