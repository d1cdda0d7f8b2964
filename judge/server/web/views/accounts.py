"""Registering, logging in, and a user's own settings."""

from datetime import datetime
from http import HTTPStatus
from typing import Any

from django.conf import settings
from django.contrib import auth, messages
from django.db import IntegrityError, transaction
from django.http import Http404, HttpResponse
from django.utils.http import url_has_allowed_host_and_scheme

from judge.reports.translation import LANGUAGES
from judge.server import mail, throttle
from judge.server.accounts import change_password, update_account
from judge.server.models import Change, Token, User, log_in_archive
from judge.server.refusals import Refusal
from judge.server.text import gettext as _
from judge.server.web.account_forms import LoginForm, MailForm, PasswordForm, ProfileForm, RegisterForm
from judge.server.web.edit_forms import is_outdated, mark_of
from judge.server.web.pages import Visit, Who, page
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
    return visit.render("login.html", form=form, next=visit.request.GET.get("next"), typed=[])


@page(Who.OUTSIDERS, "POST")
def logout(visit: Visit) -> HttpResponse:
    auth.logout(visit.request)
    return visit.done("/")


@page(Who.OUTSIDERS, "GET", "POST")
def register(visit: Visit) -> HttpResponse:
    def create(given: dict[str, Any]) -> User:
        throttle.REGISTRATIONS.spend(throttle.client_address(visit.request))
        address = given.pop("email")
        user = _create_user(**given)
        if address and settings.SENDS_MAIL:
            try:
                mail.send_confirmation(user, address)
                messages.success(visit.request, _link_sent(address))
            except Refusal:
                messages.warning(visit.request, _("No mail could be sent just now. Add the address later."))
        return user

    if not visit.visitor.site.sign_up_open:
        raise Refusal(_("Registration is closed. Ask the organisers for an account."), HTTPStatus.FORBIDDEN)
    form = RegisterForm(**visit.posted())
    if user := form.attempt(create):
        auth.login(visit.request, user)
        return visit.done(_next(visit), _("Welcome, {name}.", name=user.name))
    return visit.render("register.html", form=form)


@page(Who.USERS, "GET", "POST")
def account(visit: Visit) -> HttpResponse:
    user, action = visit.user, visit.request.POST.get("action")
    # Where the organisers make the accounts, they also choose the names.
    may_rename = visit.visitor.site.sign_up_open or user.is_admin

    def save_profile(given: dict[str, Any]) -> str:
        if not may_rename and {"display_name", "affiliation"} & visit.request.POST.keys():
            raise Refusal(_("Ask the organisers to change your name."), HTTPStatus.FORBIDDEN)
        throttle.MESSAGES.charge(user)
        update_account(user, **given)
        return _("Saved.")

    def save_password(given: dict[str, Any]) -> str:
        _require_password(visit, given["old_password"])
        change_password(user, given["password"])
        auth.update_session_auth_hash(visit.request, user)
        return _("The password is changed. Your token and your other logins have ended.")

    def save_address(given: dict[str, Any]) -> str:
        _require_password(visit, given["current_password"])
        if given["email"] in ("", user.email):
            User.objects.filter(pk=user.pk).update(email=given["email"])
            return _("Saved.")
        mail.send_confirmation(user, given["email"])
        return _link_sent(given["email"])

    def posted(name: str) -> dict[str, Any]:
        return visit.posted() if action == name else {}

    profile = ProfileForm(user, may_rename=may_rename, **posted("profile"))
    password = PasswordForm(**posted("password"))
    address = MailForm(initial={"email": user.email}, **posted("mail") if settings.SENDS_MAIL else {})
    if (
        notice := profile.attempt(save_profile)
        or password.attempt(save_password)
        or address.attempt(save_address)
    ):
        return visit.done(url("account"), notice)
    token = None
    if action == "token":
        if is_outdated(visit.request.POST, _token_made(user)):
            messages.warning(visit.request, _("Your token was not replaced again. It is shown only once."))
            return visit.done(url("account"))
        token = Token.issue(user)
    response = visit.render(
        "account.html",
        profile=profile,
        password=password,
        address=address,
        may_rename=may_rename,
        token=token,
        token_mark=mark_of(_token_made(user)),
        server=settings.PUBLIC_URL or visit.request.build_absolute_uri("/").rstrip("/"),
    )
    response["Cache-Control"] = "no-store"
    return response


def _link_sent(address: str) -> str:
    return _("A link is on its way to {address}. Open it to confirm the address.", address=address)


def _require_password(visit: Visit, password: str) -> None:
    if not throttle.authenticate(visit.request, visit.user.username, password):
        raise Refusal(_("The current password is wrong."))


def _token_made(user: User) -> list[datetime]:
    return list(Token.objects.filter(user=user).values_list("created", flat=True))


@page(Who.OUTSIDERS)
def set_language(visit: Visit, code: str) -> HttpResponse:
    if code not in LANGUAGES:
        raise Http404
    response = visit.done(_next(visit))
    response.set_cookie(settings.LANGUAGE_COOKIE_NAME, code, max_age=365 * 86400, samesite="Lax")
    return response
