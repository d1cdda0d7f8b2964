"""Every route under /api/."""

import logging
from functools import cached_property
from http import HTTPStatus
from typing import Any

from django.core.exceptions import RequestDataTooBig, SuspiciousOperation
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, HttpResponsePermanentRedirect
from django.urls import URLPattern, re_path
from ninja import NinjaAPI
from ninja.errors import AuthenticationError, HttpError, ValidationError
from ninja.openapi.schema import OpenAPISchema

from judge.server.api import reading, shapes, writing
from judge.server.api.callers import SIGN_IN, Basic, Bearer, anonymous
from judge.server.api.replies import error, for_any_origin
from judge.server.api.submit_form import JsonOrSubmitForm
from judge.server.refusals import Refusal
from judge.server.web.pages import with_status


class _Api(NinjaAPI):
    @cached_property
    def _schema(self) -> OpenAPISchema:
        return super().get_openapi_schema()

    def get_openapi_schema(self, **options: Any) -> OpenAPISchema:
        """It is built once, since that is slow and anyone may ask for it."""
        return self._schema


app_name = "api"
api = _Api(
    urls_namespace=app_name,
    title="judge",
    version=shapes.VERSION,
    description="The CLICS Contest API. What is public needs no credentials.",
    auth=[Bearer(), Basic(), anonymous],
    parser=JsonOrSubmitForm(),
    docs_url=None,  # that page loads scripts from another site
)
reading.add_routes(api)
writing.add_routes(api)


@api.exception_handler(Exception)
@api.exception_handler(HttpError)
@api.exception_handler(AuthenticationError)
@api.exception_handler(ValidationError)
def _as_error(request: HttpRequest, fault: Exception) -> HttpResponse:
    match fault:
        case Refusal():
            return with_status(error(fault.status, str(fault)), fault)
        case HttpError(__cause__=Refusal() | SuspiciousOperation() as cause):  # raised while parsing
            return _as_error(request, cause)
        case ValidationError():
            faults = (f"{'.'.join(map(str, each['loc'][1:]))}: {each['msg']}" for each in fault.errors[:10])
            return error(HTTPStatus.BAD_REQUEST, "; ".join(each.removeprefix("body.") for each in faults))
        case RequestDataTooBig():
            return error(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, "The request is too large.")
        case AuthenticationError():
            return error(HTTPStatus.UNAUTHORIZED, SIGN_IN)
        case HttpError():
            return error(fault.status_code, f"{fault}: send a JSON object.")
        case SuspiciousOperation():
            return error(HTTPStatus.BAD_REQUEST, "The request is malformed.")
    logging.getLogger(__name__).error("%s %r failed", request.method, request.path, exc_info=fault)
    if isinstance(fault, OperationalError | InterfaceError):
        return error(HTTPStatus.SERVICE_UNAVAILABLE, "The database is not answering. Try again shortly.")
    return error(HTTPStatus.INTERNAL_SERVER_ERROR, "The server failed; its log says why.")


def _unknown(request: HttpRequest) -> HttpResponse:
    if request.path.endswith("/") and request.path.rstrip("/") != "/api":
        location = request.get_full_path().partition("?")
        return HttpResponsePermanentRedirect(
            location[0].rstrip("/") + "".join(location[1:]), preserve_request=True
        )
    return error(HTTPStatus.NOT_FOUND, "There is no such endpoint. /api/openapi.json lists them.")


urlpatterns = [
    *(
        URLPattern(each.pattern, for_any_origin(each.callback), each.default_args, each.name)
        for each in api.urls[0]
        if isinstance(each, URLPattern)
    ),
    re_path("", for_any_origin(_unknown)),
]
