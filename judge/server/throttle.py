"""Rate limits. They are kept in the database, so they hold across processes and restarts."""

import math
import time
from hashlib import sha256
from http import HTTPStatus

from django.conf import settings
from django.contrib import auth
from django.http import HttpRequest

from judge.model import Frozen
from judge.server.models import Throttle, User
from judge.server.models.rows import fetch
from judge.server.refusals import Refusal
from judge.server.text import gettext as _

# One statement where the ORM takes seven, as every submission waits on it. It changes no row if none is left.
_SPEND = """
INSERT INTO server_throttle AS bucket (key, full_at_s) VALUES (%(key)s, %(now)s + %(interval)s)
ON CONFLICT (key) DO UPDATE
SET full_at_s = CASE WHEN bucket.full_at_s > %(now)s THEN bucket.full_at_s ELSE %(now)s END + %(interval)s
WHERE bucket.full_at_s <= %(fullest)s RETURNING 1
"""


class Limit(Frozen):
    """Allows `burst` at once, and one more every `interval_s`."""

    name: str
    burst: int
    interval_s: float

    def check(self, who: object) -> None:
        """Raises Refusal if nothing is left, and uses nothing up."""
        full_at_s = Throttle.objects.filter(key=self._key(who)).values_list("full_at_s", flat=True).first()
        self._refuse_if_empty(full_at_s or 0)

    def spend(self, who: object) -> None:
        now_s = time.time()
        fullest_s = now_s + (self.burst - 1) * self.interval_s
        times = {"now": now_s, "interval": self.interval_s, "fullest": fullest_s}
        if fetch(_SPEND, {"key": self._key(who), **times}):
            return
        self.check(who)
        self.spend(who)  # a place came free just now

    def charge(self, user: User) -> None:
        """Administrators have no limit."""
        if not user.is_admin:
            self.spend(user.pk)

    def _key(self, who: object) -> str:
        return f"{self.name}:{sha256(str(who).encode(errors='replace')).hexdigest()[:32]}"

    def _refuse_if_empty(self, full_at_s: float) -> None:
        wait_s = math.ceil(full_at_s - (self.burst - 1) * self.interval_s - time.time())
        if wait_s > 0:
            message = _("That is too many in a short time. Try again in {n} s.", n=wait_s)
            raise Refusal(message, HTTPStatus.TOO_MANY_REQUESTS, wait_s)


SUBMISSIONS = Limit("submit", 10, 6)
TRIALS = Limit("trial", 10, 6)
HACKS = Limit("hack", 5, 30)
MESSAGES = Limit("message", 10, 30)
ENTRIES = Limit("entry", 10, 30)  # new teams, invitations and virtual runs
WRONG_CODES = Limit("code", 10, 60)
MAILS = Limit("mail", 3, 1200)  # to one mailbox, and at the request of one user
# A whole class may share one address.
REGISTRATIONS = Limit("register", 200, 3)
RESET_REQUESTS = Limit("reset", 30, 60)
_FAILURES_FROM_ADDRESS = Limit("address", 200, 1)
# Counted by name and address together, so that nobody can lock a rival out from elsewhere.
_FAILURES_FOR_ACCOUNT = Limit("account", 10, 30)


def client_address(request: HttpRequest) -> str:
    """Behind a proxy, it is the last forwarded address: the client chooses the earlier ones."""
    if settings.PUBLIC_URL and (forwarded := request.headers.get("X-Forwarded-For")):
        return forwarded.rpartition(",")[2].strip()
    return str(request.META.get("REMOTE_ADDR", ""))


def authenticate(request: HttpRequest, username: str, password: str) -> User | None:
    """Raises Refusal after too many wrong passwords, even for the right one."""
    address = client_address(request)
    limits = ((_FAILURES_FOR_ACCOUNT, (username.lower(), address)), (_FAILURES_FROM_ADDRESS, address))
    for limit, who in limits:
        limit.check(who)
    user = None if "\0" in username else auth.authenticate(request, username=username, password=password)
    if user is None:
        Throttle.objects.filter(full_at_s__lt=time.time() - 3600).delete()
        for limit, who in limits:
            limit.spend(who)
    return user
