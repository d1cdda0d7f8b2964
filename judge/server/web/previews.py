"""The page that shows what a change would do to a finished contest, and sends it again once confirmed."""

from functools import wraps
from typing import Any

from django.http import HttpResponseBase

from judge.server.final_standings import Unconfirmed
from judge.server.web.pages import View, Visit

_TOKEN = "confirmed"


def token_of(visit: Visit) -> str:
    """The token for `final_standings.guarding`."""
    return visit.request.POST.get(_TOKEN, "")


def previewing(view: View) -> View:
    @wraps(view)
    def handle(visit: Visit, **arguments: Any) -> HttpResponseBase:
        try:
            return view(visit, **arguments)
        except Unconfirmed as unconfirmed:
            sent = dict(visit.request.POST.lists()) | {_TOKEN: [unconfirmed.preview.token]}
            sent.pop("csrfmiddlewaretoken", None)
            response = visit.render(
                "organise/preview.html", preview=unconfirmed.preview, sent=sent, files=visit.request.FILES
            )
            response.status_code = 409
            return response

    return handle
