"""The forms for accounts and names. Their labels are in the templates."""

import re
from functools import cache
from typing import Any
from zoneinfo import available_timezones

from django import forms
from django.contrib.auth.password_validation import validate_password

from judge.naming import ID_PATTERN, tidy
from judge.server.models import Role, Team, User
from judge.server.models.names import name_key
from judge.server.participating import find_users
from judge.server.text import gettext as _
from judge.server.web.edit_forms import EditForm
from judge.server.web.forms import VERBATIM, Form


def visible_name(typed: str) -> str:
    """The name as it is stored. It may be empty, but not invisible."""
    if typed and not name_key(typed):
        raise forms.ValidationError(_("A name needs a character that can be seen."))
    return tidy(typed)


def free_name(typed: str, holder: User | Team | None = None) -> str:
    """Like `visible_name`, but unlike that of any other user or team. `holder` may keep theirs."""
    name, key = visible_name(typed), name_key(typed)
    if not name or (holder and key == holder.name_key):
        return name
    users = User.objects.exclude(pk=holder.pk) if isinstance(holder, User) else User.objects.all()
    rivals = (
        users & User.objects.called(name),
        users & User.objects.named(key),
        Team.objects.filter(name_key=key),
    )
    if any(each.exists() for each in rivals):
        raise forms.ValidationError(_("Someone else has that name, or one that looks the same."))
    return name


@cache
def _time_zones() -> list[tuple[str, str]]:
    # Some systems list stray files too, such as conda's build/etc/localtime.
    places = sorted(each for each in available_timezones() if "/" in each and each[0].isupper())
    return [(each, each) for each in ("UTC", *places)]


def _password_field(*, is_new: bool) -> forms.CharField:
    widget = forms.PasswordInput({"autocomplete": "new-password" if is_new else "current-password"})
    validators = [validate_password] if is_new else []
    return forms.CharField(max_length=200, strip=False, widget=widget, validators=validators)


class _MailField(forms.EmailField):
    def __init__(self, *, required: bool) -> None:
        super().__init__(max_length=254, required=required)

    def clean(self, value: Any) -> str:
        return str(super().clean(value)).lower()


class IdField(forms.CharField):
    """A name that can stand in an address."""

    widget = forms.TextInput(VERBATIM)

    def clean(self, value: Any) -> str:
        text: str = super().clean(value)
        if text and not re.fullmatch(ID_PATTERN, text):
            raise forms.ValidationError(
                _("Use up to 36 Latin letters, digits, dots, hyphens or underscores.")
            )
        return text


class UsersField(forms.CharField):
    """User names, apart by spaces, commas or lines."""

    widget = forms.TextInput(VERBATIM)

    def clean(self, value: Any) -> list[User]:
        users, unknown = find_users(re.findall(r"[^\s,;]+", super().clean(value)))
        if unknown:
            raise forms.ValidationError(
                _("There is no account named {names}.", names=", ".join(unknown[:20]))
            )
        return users


class LoginForm(Form):
    username = forms.CharField(
        max_length=100, widget=forms.TextInput({"autocomplete": "username", "autofocus": True, **VERBATIM})
    )
    password = _password_field(is_new=False)


class _NamesForm(Form):
    account: User | None = None
    display_name = forms.CharField(max_length=100, required=False)
    affiliation = forms.CharField(max_length=100, required=False)

    def clean_display_name(self) -> str:
        return free_name(self.cleaned_data["display_name"], self.account)


class _AccountForm(_NamesForm, EditForm):
    def __init__(self, account: User, **arguments: Any) -> None:
        super().__init__(initial={name: getattr(account, name) for name in self.base_fields}, **arguments)
        self.account = account


class ProfileForm(_AccountForm):
    time_zone = forms.ChoiceField(choices=_time_zones)

    def __init__(self, account: User, *, may_rename: bool, **arguments: Any) -> None:
        super().__init__(account, **arguments)
        self.keep_if_left_out("time_zone")
        if not may_rename:
            self.keep_if_left_out("display_name", "affiliation")


def role_choices() -> dict[str, str]:
    return {Role.CONTESTANT: _("Contestant"), Role.ORGANISER: _("Administrator")}


class UserForm(_AccountForm):
    """For administrators, whose word for an address needs no confirmation."""

    email = _MailField(required=False)
    role = forms.ChoiceField(choices=role_choices)
    is_active = forms.BooleanField(required=False)

    def __init__(self, account: User, **arguments: Any) -> None:
        super().__init__(account, **arguments)
        self.keep_if_left_out("email", "role")


class NewUserForm(_NamesForm):
    username = IdField(widget=forms.TextInput({"autocomplete": "username", **VERBATIM}))

    def clean_username(self) -> str:
        name: str = self.cleaned_data["username"]
        if User.objects.named(name).exists():
            raise forms.ValidationError(_("That user name is taken."))
        return free_name(name)  # it is shown whenever they have no other name


class RegisterForm(NewUserForm):
    password = _password_field(is_new=True)
    email = _MailField(required=False)
    time_zone = forms.CharField(required=False, widget=forms.HiddenInput({"data-own-zone": True}))

    def clean_time_zone(self) -> str:
        """site.js fills it in, so the user could not correct one that is unknown here."""
        return dict(_time_zones()).get(self.cleaned_data["time_zone"], "UTC")


class NewPasswordForm(Form):
    password = _password_field(is_new=True)


class PasswordForm(NewPasswordForm):
    old_password = _password_field(is_new=False)


class MailForm(Form):
    email = _MailField(required=False)
    current_password = _password_field(is_new=False)


class LostPasswordForm(Form):
    email = _MailField(required=True)
