"""The administrators' pages for accounts."""

from base64 import b64encode
from collections.abc import Sequence

from django.contrib import messages
from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404

from judge.server.account_list import MAX_BYTES, Entry
from judge.server.accounts import (
    Credentials,
    create_account,
    credentials_csv,
    import_accounts,
    reset_account,
    set_role,
    update_account,
)
from judge.server.models import Role, User
from judge.server.refusals import Refusal, as_refusal
from judge.server.text import gettext as _
from judge.server.web.account_forms import UserForm
from judge.server.web.edit_forms import is_outdated, mark_of
from judge.server.web.organiser_forms import AddUserForm, ImportForm
from judge.server.web.pages import Visit, Who, page
from judge.server.web.paging import Paging
from judge.server.web.templating import url

_SHOWN = 100


@page(Who.ADMINS, "GET", "POST")
def index(visit: Visit) -> HttpResponse:
    adding = AddUserForm(**visit.posted(visit.action != "import"))
    if adding.is_valid():
        with adding.attempt() as given, as_refusal():
            names = given["username"], given["display_name"], given["affiliation"]
            return _show_once(visit, [create_account(Entry("", *names, role=given["role"]))])
    importing = ImportForm(**visit.posted(visit.action == "import"))
    if importing.is_valid():
        with importing.attempt() as given, as_refusal():
            upload = given["accounts"]
            return _show_once(visit, import_accounts(upload.read(MAX_BYTES + 1), upload.name))
    query, paging = visit.query("q"), Paging(visit, _SHOWN)
    users = User.objects.filter(
        Q(username__icontains=query) | Q(display_name__icontains=query) | Q(affiliation__icontains=query)
    )
    return visit.render(
        "organise/users.html",
        users=paging.cut(users.order_by("-role", "username")),
        total=users.count(),
        paging=paging,
        query=query,
        adding=adding,
        importing=importing,
    )


@page(Who.ADMINS, "GET", "POST")
def edit(visit: Visit, username: str) -> HttpResponse:
    user = get_object_or_404(User, username=username)
    if visit.action == "reset":
        if is_outdated(visit.request.POST, user.password):
            messages.warning(visit.request, _("The password was not replaced again. It is shown only once."))
            return visit.done(url("organise-user", username))
        return _show_once(visit, [reset_account(user.username)])
    form = UserForm(user, **visit.posted())
    if form.is_valid():
        with form.attempt() as given:
            if user == visit.user and not given["is_active"]:
                raise Refusal(_("You cannot disable your own account."))
            set_role(user, Role(given.pop("role")))
            update_account(user, **given)
            has_stepped_down = user == visit.user and not user.is_admin
            address = url("profile", username) if has_stepped_down else url("organise-users")
            return visit.done(address, _("Saved."))
    return visit.render("organise/user.html", account=user, form=form, password_mark=mark_of(user.password))


def _show_once(visit: Visit, accounts: Sequence[Credentials]) -> HttpResponse:
    """Shows new passwords. They are not stored, so the file to download is embedded in the page."""
    sheet = f"data:text/csv;base64,{b64encode(credentials_csv(accounts)).decode()}"
    return visit.render_secret("organise/credentials.html", accounts=accounts, sheet=sheet)
