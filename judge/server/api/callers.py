"""Who is calling: a token, a name and password, or nobody. The API ignores the site's cookies."""

import base64
import hmac
import secrets
from http import HTTPStatus

from django.http import HttpRequest
from ninja.security.http import HttpAuthBase

from judge.model import Frozen
from judge.server import throttle
from judge.server.access import Viewer, Visitor
from judge.server.models import Token, User
from judge.server.refusals import Refusal

SIGN_IN = "This needs a token, or a name and password."
_KEY = secrets.token_bytes()
# Clients send the password with every request, and checking it takes longer than any reply. So for each
# user this keeps a quick hash of the last right password, together with the stored hash that it matched.
_verified: dict[int, bytes] = {}


class Caller(Frozen):
    user: User | None


class Bearer(HttpAuthBase):
    openapi_scheme = "bearer"

    def __call__(self, request: HttpRequest) -> Caller | None:
        token = _credentials(request, "bearer")
        return None if token is None else _known(Token.owner(token), "The token is wrong, or was replaced.")


class Basic(HttpAuthBase):
    openapi_scheme = "basic"

    def __call__(self, request: HttpRequest) -> Caller | None:
        if (encoded := _credentials(request, "basic")) is None:
            return None
        try:
            name, _, password = base64.b64decode(encoded).decode().partition(":")
        except ValueError:
            return _known(None, "Basic credentials are NAME:PASSWORD in UTF-8 and base64.")
        return _known(_by_password(request, name, password), "The name or the password is wrong.")


def anonymous(request: HttpRequest) -> Caller:
    if request.headers.get("Authorization"):
        return _known(None, "Send 'Authorization: Bearer TOKEN', or use Basic authentication.")
    return Caller(None)


def visitor_of(request: HttpRequest) -> Visitor:
    visitor = Visitor(request.auth.user, getattr(request, "received", None))  # type: ignore[attr-defined]
    if not visitor.may_visit:
        raise Refusal(SIGN_IN, HTTPStatus.UNAUTHORIZED)
    return visitor


def viewer_of(request: HttpRequest, contest_id: str) -> Viewer:
    visitor = visitor_of(request)
    if contest := visitor.contest(contest_id):
        return Viewer.of(visitor, contest)
    raise Refusal("There is no such contest. /api/contests lists them.", HTTPStatus.NOT_FOUND)


def signed_in(viewer: Viewer) -> User:
    if viewer.user is None:
        raise Refusal(SIGN_IN, HTTPStatus.UNAUTHORIZED)
    return viewer.user


def _credentials(request: HttpRequest, scheme: str) -> str | None:
    given, _, credentials = request.headers.get("Authorization", "").partition(" ")
    return credentials.strip() if given.lower() == scheme else None


def _known(user: User | None, otherwise: str) -> Caller:
    if user is None:
        raise Refusal(otherwise, HTTPStatus.UNAUTHORIZED)
    return Caller(user)


def _by_password(request: HttpRequest, name: str, password: str) -> User | None:
    """The token will do as the password, for clients that know only Basic authentication."""
    if (owner := Token.owner(password)) and owner.username.lower() == name.lower():
        return owner

    def proof(user: User) -> bytes:
        return hmac.digest(_KEY, repr((user.password, password)).encode(), "sha256")

    user = User.objects.filter(username=name, is_active=True).first() if name.isprintable() else None
    # A wrong guess clears the quick hash, so that the next attempt is subject to the rate limit too.
    if not (user and hmac.compare_digest(_verified.get(user.pk, b""), proof(user))):
        _verified.pop(user.pk if user else 0, None)
        user = throttle.authenticate(request, name, password)
    if user:
        _verified[user.pk] = proof(user)
    return user
