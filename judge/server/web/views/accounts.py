"""Registering, logging in, and a user's own settings."""

from datetime import datetime
from http import HTTPStatus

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
    form = LoginForm(**visit.posted())
    if form.is_valid():
        with form.attempt() as given:
            if not (user := throttle.authenticate(visit.request, given["username"], given["password"])):
                raise Refusal(_("The user name or the password is wrong."))
            auth.login(visit.request, user)
            return visit.done(_next(visit))
    return visit.render("login.html", form=form, next=visit.request.GET.get("next"), typed=[])


@page(Who.OUTSIDERS, "POST")
def logout(visit: Visit) -> HttpResponse:
    auth.logout(visit.request)
    return visit.done("/")


@page(Who.OUTSIDERS, "GET", "POST")
def register(visit: Visit) -> HttpResponse:
    if not visit.visitor.site.sign_up_open:
        raise Refusal(_("Registration is closed. Ask the organisers for an account."), HTTPStatus.FORBIDDEN)
    form = RegisterForm(**visit.posted())
    if form.is_valid():
        with form.attempt() as given:
            throttle.REGISTRATIONS.spend(throttle.client_address(visit.request))
            address = given.pop("email")
            user = _create_user(**given)
            if address and settings.SENDS_MAIL:
                try:
                    messages.success(visit.request, _ask_to_confirm(user, address))
                except Refusal:
                    message = _("No mail could be sent just now. Add the address later.")
                    messages.warning(visit.request, message)
            auth.login(visit.request, user)
            return visit.done(_next(visit), _("Welcome, {name}.", name=user.name))
    return visit.render("register.html", form=form)


@page(Who.USERS, "GET", "POST")
def account(visit: Visit) -> HttpResponse:
    user, action, here = visit.user, visit.action, url("account")
    # Where the organisers make the accounts, they also choose the names.
    may_rename = visit.visitor.site.sign_up_open or user.is_admin
    profile = ProfileForm(user, may_rename=may_rename, **visit.posted(action == "profile"))
    if profile.is_valid():
        with profile.attempt() as given:
            if not may_rename and {"display_name", "affiliation"} & visit.request.POST.keys():
                raise Refusal(_("Ask the organisers to change your name."), HTTPStatus.FORBIDDEN)
            throttle.MESSAGES.charge(user)
            update_account(user, **given)
            return visit.done(here, _("Saved."))
    password = PasswordForm(**visit.posted(action == "password"))
    if password.is_valid():
        with password.attempt() as given:
            _require_password(visit, given["old_password"])
            change_password(user, given["password"])
            auth.update_session_auth_hash(visit.request, user)
            return visit.done(
                here, _("The password is changed. Your token and your other logins have ended.")
            )
    address = MailForm(
        initial={"email": user.email}, **visit.posted(action == "mail" and settings.SENDS_MAIL)
    )
    if address.is_valid():
        with address.attempt() as given:
            _require_password(visit, given["current_password"])
            if given["email"] not in ("", user.email):
                return visit.done(here, _ask_to_confirm(user, given["email"]))
            User.objects.filter(pk=user.pk).update(email=given["email"])
            return visit.done(here, _("Saved."))
    if action == "token" and is_outdated(visit.request.POST, _token_made(user)):
        messages.warning(visit.request, _("Your token was not replaced again. It is shown only once."))
        return visit.done(here)
    token = Token.issue(user) if action == "token" else None
    return visit.render_secret(
        "account.html",
        profile=profile,
        password=password,
        address=address,
        may_rename=may_rename,
        token=token,
        token_mark=mark_of(_token_made(user)),
        server=settings.PUBLIC_URL or visit.request.build_absolute_uri("/").rstrip("/"),
    )


def _ask_to_confirm(user: User, address: str) -> str:
    """Sends the link, and returns the notice."""
    mail.send_confirmation(user, address)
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
