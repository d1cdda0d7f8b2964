"""Registering, logging in, and a user's own settings."""

from http import HTTPStatus
from typing import Any

from django.conf import settings
from django.contrib import auth
from django.db import IntegrityError, transaction
from django.http import Http404, HttpResponse
from django.utils.http import url_has_allowed_host_and_scheme

from judge.reports.translation import LANGUAGES
from judge.server import throttle
from judge.server.accounts import update_account
from judge.server.models import Change, Token, User, log_in_archive
from judge.server.refusals import Refusal
from judge.server.text import gettext as _
from judge.server.web.forms import LoginForm, PasswordForm, ProfileForm, RegisterForm
from judge.server.web.pages import Visit, Who, page, with_status
from judge.server.web.templating import url


def _next(visit: Visit) -> str:
    address = visit.request.GET.get("next", "")
    is_ours = address.startswith("/") and url_has_allowed_host_and_scheme(address, allowed_hosts=None)
    return address if is_ours else "/"


def _create_user(password: str, **fields: str) -> User:
    user = User(**fields)
    user.set_password(password)
    try:
        with transaction.atomic():
            user.save()
            log_in_archive(Change.ENTRANT, [user.pk])
    except IntegrityError:
        raise Refusal(_("That user name is taken.")) from None
    return user


@page(Who.OUTSIDERS, "GET", "POST")
def login(visit: Visit) -> HttpResponse:
    def check(given: dict[str, Any]) -> User:
        if user := throttle.authenticate(visit.request, given["username"], given["password"]):
            return user
        raise Refusal(_("The user name or the password is wrong."))

    form = LoginForm(**visit.posted())
    if user := form.attempt(check):
        auth.login(visit.request, user)
        return visit.done(_next(visit))
    return with_status(visit.render("login.html", form=form), form.refusal)


@page(Who.OUTSIDERS, "POST")
def logout(visit: Visit) -> HttpResponse:
    auth.logout(visit.request)
    return visit.done("/")


@page(Who.OUTSIDERS, "GET", "POST")
def register(visit: Visit) -> HttpResponse:
    def create(given: dict[str, Any]) -> User:
        throttle.REGISTRATIONS.spend(throttle.client_address(visit.request))
        return _create_user(**given)

    if not visit.visitor.site.sign_up_open:
        raise Refusal(_("Registration is closed. Ask the organisers for an account."), HTTPStatus.FORBIDDEN)
    form = RegisterForm(**visit.posted())
    if user := form.attempt(create):
        auth.login(visit.request, user)
        return visit.done(_next(visit), _("Welcome, {name}.", name=user.name))
    return with_status(visit.render("register.html", form=form), form.refusal)


@page(Who.USERS, "GET", "POST")
def account(visit: Visit) -> HttpResponse:
    user, action = visit.user, visit.request.POST.get("action")
    # Where the organisers make the accounts, they also choose the names.
    may_rename = visit.visitor.site.sign_up_open or user.is_admin

    def rename(given: dict[str, Any]) -> bool:
        if not may_rename:
            raise Refusal(_("Ask the organisers to change your name."), HTTPStatus.FORBIDDEN)
        throttle.MESSAGES.charge(user)
        update_account(user, **given)
        return True

    def change_password(given: dict[str, Any]) -> bool:
        if not throttle.authenticate(visit.request, user.username, given["old_password"]):
            raise Refusal(_("The current password is wrong."))
        user.set_password(given["password"])
        user.save(update_fields=["password"])
        auth.update_session_auth_hash(visit.request, user)
        return True

    names = {"display_name": user.display_name, "affiliation": user.affiliation}
    profile = ProfileForm(initial=names, **visit.posted() if action == "profile" else {})
    password = PasswordForm(**visit.posted() if action == "password" else {})
    if profile.attempt(rename) or password.attempt(change_password):
        return visit.done(url("account"), _("Saved."))
    response = visit.render(
        "account.html",
        profile=profile,
        password=password,
        may_rename=may_rename,
        token=Token.issue(user) if action == "token" else None,
        server=settings.PUBLIC_URL or visit.request.build_absolute_uri("/").rstrip("/"),
    )
    response["Cache-Control"] = "no-store"
    return with_status(response, profile.refusal or password.refusal)


@page(Who.OUTSIDERS)
def set_language(visit: Visit, code: str) -> HttpResponse:
    if code not in LANGUAGES:
        raise Http404
    response = visit.done(_next(visit))
    response.set_cookie(settings.LANGUAGE_COOKIE_NAME, code, max_age=365 * 86400, samesite="Lax")
    return response
