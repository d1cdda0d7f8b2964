"""The pages that ask for a link by mail, and those that the links lead to."""

from http import HTTPStatus

from django.conf import settings
from django.http import Http404, HttpResponse

from judge.server import mail, throttle
from judge.server.accounts import change_password
from judge.server.models import User
from judge.server.refusals import Refusal
from judge.server.text import gettext as _
from judge.server.web.account_forms import LostPasswordForm, NewPasswordForm
from judge.server.web.pages import Visit, Who, page
from judge.server.web.templating import url


@page(Who.OUTSIDERS, "GET", "POST")
def lost_password(visit: Visit) -> HttpResponse:
    if not settings.SENDS_MAIL:
        raise Http404
    form = LostPasswordForm(**visit.posted())
    if form.is_valid():
        with form.attempt() as given:
            throttle.RESET_REQUESTS.spend(throttle.client_address(visit.request))
            mail.send_reset_links(given["email"])
            notice = _("If an account has that address, a link is on its way. It works for an hour.")
            return visit.done(url("login"), notice)
    return visit.render("lost_password.html", form=form)


@page(Who.OUTSIDERS, "GET", "POST")
def new_password(visit: Visit, pk: int) -> HttpResponse:
    if (user := mail.user_to_reset(pk, visit.query("token"))) is None:
        raise _dead_link()
    form = NewPasswordForm(**visit.posted())
    if form.is_valid():
        change_password(user, form.cleaned_data["password"])
        notice = _("The password is changed. Your token and your other logins have ended.")
        return visit.done(url("login"), notice)
    return visit.render_secret("new_password.html", account=user, form=form)


@page(Who.USERS)
def confirm_mail(visit: Visit) -> HttpResponse:
    """Only the account's owner can open it, so a program that scans their mail confirms nothing."""
    if (address := mail.address_to_confirm(visit.user, visit.request.GET.get("token", ""))) is None:
        raise _dead_link()
    User.objects.filter(pk=visit.user.pk).update(email=address)
    return visit.done(url("account"), _("Your mail address is confirmed."))


def _dead_link() -> Refusal:
    message = _("This link has been used, has expired, or is for another account. Ask for a new one.")
    return Refusal(message, HTTPStatus.NOT_FOUND)
