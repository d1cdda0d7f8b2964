"""The mail that the site sends: links that confirm an address, and links that reset a password."""

import logging
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

from django.conf import settings
from django.contrib.auth.tokens import default_token_generator
from django.core import signing
from django.core.mail import EmailMessage
from django.urls import reverse

from judge.naming import tidy
from judge.server import throttle
from judge.server.models import Site, User
from judge.server.text import gettext as _

_CONFIRM_WITHIN = timedelta(days=1)
_MOST_ACCOUNTS = 10  # that share one address
# No request waits for the mail server, so the time that a reply takes does not tell who has an account.
_OUTBOX = ThreadPoolExecutor(1, "mail")

log = logging.getLogger(__name__)


def send_confirmation(user: User, address: str) -> None:
    """Raises Refusal after too many."""
    throttle.MAILS.spend(user.pk)
    throttle.MAILS.spend(address)
    link = _link(reverse("confirm-mail"), _signer(user).sign_object(address))
    text = _("Open this link within a day to confirm the address of the account {name}:", name=user.username)
    _send(address, _("Confirm your mail address"), f"{text}\n\n{link}")


def address_to_confirm(user: User, token: str) -> str | None:
    """None unless the token was made for this user, since their password or address last changed."""
    try:
        return str(_signer(user).unsign_object(token, max_age=_CONFIRM_WITHIN))
    except signing.BadSignature:
        return None


def send_reset_links(address: str) -> None:
    """Raises Refusal after too many, whether or not an account has this address."""
    throttle.MAILS.spend(address)
    for user in User.objects.filter(email=address, is_active=True).order_by("pk")[:_MOST_ACCOUNTS]:
        link = _link(reverse("new-password", args=[user.pk]), default_token_generator.make_token(user))
        text = _("Open this link within an hour to choose a new password for {name}:", name=user.username)
        _send(address, _("Reset your password"), f"{text}\n\n{link}")


def user_to_reset(pk: int, token: str) -> User | None:
    """A link ends with its first use, a login, or a change of the password or the address."""
    user = User.objects.filter(pk=pk, is_active=True).first()
    return user if default_token_generator.check_token(user, token) else None


def _signer(user: User) -> signing.TimestampSigner:
    return signing.TimestampSigner(salt=f"confirm-mail:{user.pk}:{user.password}:{user.email}")


def _link(path: str, token: str) -> str:
    return f"{settings.PUBLIC_URL}{path}?token={token}"


def _send(address: str, subject: str, text: str) -> None:
    ending = _("If you did not ask for this, ignore this mail. Nothing has changed.")
    subject = f"[{tidy(Site.current().name)}] {subject}"
    _OUTBOX.submit(_deliver, EmailMessage(subject, f"{text}\n\n{ending}\n", to=[address]))


def _deliver(message: EmailMessage) -> None:
    try:
        message.send()
    except (OSError, ValueError) as error:
        log.error("Cannot send mail; check JUDGE_MAIL_URL and JUDGE_MAIL_FROM: %s", error)
