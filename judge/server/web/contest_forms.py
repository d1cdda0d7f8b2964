"""The forms for a contest's settings and entries, and for teams. Their labels are in the templates."""

import re
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from typing import Any
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from django import forms
from django.utils import timezone

from judge.contest_file import MOST_MEMBERS
from judge.server.models import ARCHIVE, Contest, Feedback, Team, User
from judge.server.text import gettext as _
from judge.server.web.account_forms import IdField, UsersField, free_name, visible_name
from judge.server.web.edit_forms import EditForm
from judge.server.web.forms import VERBATIM, Form
from judge.server.web.organiser_forms import language_choices
from judge.server.web.templating import span
from judge.standings.model import Rules

_LOCAL_TIME = "%Y-%m-%dT%H:%M:%S"
_OPTIONAL = ("entry", "entry_code", "team_size", "window", "public", "rated", "managers")


class _LengthField(forms.CharField):
    """A length of time in hours and minutes. Django's DurationField would read 5:00 as five minutes."""

    def clean(self, value: Any) -> timedelta | None:
        if not (text := super().clean(value)):
            return None
        if not (found := re.fullmatch(r"(\d{1,5}):([0-5]\d)(?::([0-5]\d))?", text)):
            raise forms.ValidationError(_("Give hours and minutes, such as 5:00 or 0:45."))
        return timedelta(hours=int(found[1]), minutes=int(found[2]), seconds=int(found[3] or 0)) or None


class TimeZoneField(forms.CharField):
    def clean(self, value: Any) -> str:
        name = super().clean(value)
        try:
            return ZoneInfo(name or "UTC").key
        except (ZoneInfoNotFoundError, ValueError, OSError):
            raise forms.ValidationError(_("Name a time zone, such as UTC or Asia/Seoul.")) from None


def _yes_or_no(choices: Callable[[], dict[str, str]]) -> forms.TypedChoiceField:
    return forms.TypedChoiceField(choices=choices, coerce=lambda text: text == "True", required=False)


def _length_text(length: timedelta | None) -> str | None:
    return span(length).removesuffix(":00") if length else None


class ContestForm(EditForm):
    name = forms.CharField(max_length=200)
    description = forms.CharField(max_length=50_000, required=False, widget=forms.Textarea({"rows": 4}))
    time_zone = TimeZoneField(max_length=64, initial="UTC")
    start = forms.CharField(required=False, widget=forms.TextInput({"type": "datetime-local", "step": 1}))
    duration = _LengthField(required=False)
    freeze_duration = _LengthField(required=False)
    window = _LengthField(required=False)
    rules = forms.ChoiceField(
        choices=lambda: {
            Rules.ICPC: _("ICPC: problems solved, then penalty"),
            Rules.IOI: _("IOI: the best score in each group"),
            Rules.BEST: _("The best submission to each problem"),
        }
    )
    penalty_min = forms.IntegerField(min_value=0, max_value=10_000)
    feedback = forms.ChoiceField(
        choices=lambda: {
            Feedback.VERDICT: _("The verdict alone"),
            Feedback.GROUPS: _("Groups, and the samples in full"),
            Feedback.TESTS: _("Every test's verdict, and the samples in full"),
        }
    )
    languages = forms.MultipleChoiceField(
        choices=language_choices, required=False, widget=forms.CheckboxSelectMultiple
    )
    entry = forms.ChoiceField(
        required=False,
        choices=lambda: {
            Contest.Entry.OPEN: _("Open to anyone"),
            Contest.Entry.CODE: _("With a code"),
            Contest.Entry.LIST: _("By the managers' list"),
        },
    )
    entry_code = forms.CharField(max_length=64, required=False, widget=forms.TextInput(VERBATIM))
    team_size = forms.IntegerField(min_value=1, max_value=MOST_MEMBERS, required=False)
    public = _yes_or_no(lambda: {"True": _("Everyone"), "False": _("Only its managers and entrants")})
    rated = _yes_or_no(lambda: {"False": _("No"), "True": _("Yes")})
    managers = UsersField(max_length=2000, required=False)

    def __init__(self, contest: Contest, *, is_admin: bool, **arguments: Any) -> None:
        """Only an administrator may publish or rate a contest, since both reach the whole site."""
        stored = ContestForm.base_fields.keys() - {"time_zone", "managers"}
        initial = {name: getattr(contest, name) for name in stored}
        initial["start"] = contest.start and contest.start.astimezone(UTC).strftime(_LOCAL_TIME)
        initial |= {name: _length_text(initial[name]) for name in ("duration", "freeze_duration", "window")}
        managers = contest.managers.order_by("username") if contest.pk else ()
        initial["managers"] = ", ".join(each.username for each in managers)
        super().__init__(initial=initial, **arguments)
        self._contest = contest
        self.keep_if_left_out(*_OPTIONAL)
        for name in _OPTIONAL:
            self.fields[name].disabled = contest.is_archive or (name in ("public", "rated") and not is_admin)

    def shown(self, name: str) -> str:
        if name == "start" and self.initial[name]:
            return f"{self.initial[name].replace('T', ' ')} UTC"
        return super().shown(name)

    def settings(self) -> dict[str, Any]:
        """The values for the contest's own fields."""
        return {name: self.cleaned_data[name] for name in self.initial if name != "managers"}

    def clean_start(self) -> datetime | None:
        with timezone.override(self.cleaned_data.get("time_zone", UTC)):
            start: datetime | None = forms.DateTimeField(required=False).clean(self.cleaned_data["start"])
        if start and not 2000 <= start.year < 3000:
            raise forms.ValidationError(_("Check the year."))
        # The form shows whole seconds, so an unchanged value must keep the old start's fraction of a second.
        old = self._contest.start
        return old if old and old.replace(microsecond=0) == start else start

    def clean(self) -> None:
        if self.errors:
            return
        given = self.cleaned_data
        for name in ("entry", "team_size", "public", "rated"):
            given[name] = self.initial[name] if given[name] in ("", None) else given[name]
        start, duration, freeze = given["start"], given["duration"], given["freeze_duration"]
        if self._contest.is_archive and (start or duration or freeze):
            self.add_error(None, _("The archive has no clock. Add a contest instead."))
        elif start and not duration:
            self.add_error("duration", _("A contest with a start needs a duration."))
        elif duration and not start:
            self.add_error("start", _("A contest with a duration needs a start."))
        elif freeze and freeze > (duration or timedelta()):
            self.add_error("freeze_duration", _("The freeze cannot be longer than the contest."))
        elif given["window"] and given["window"] > (duration or timedelta()):
            self.add_error("window", _("A window cannot be longer than the contest."))
        elif given["entry"] == Contest.Entry.CODE and not given["entry_code"]:
            self.add_error("entry_code", _("Give the code that entrants must type."))
        elif given["rated"] and not (duration and given["public"] and given["team_size"] == 1):
            self.add_error("rated", _("A rated contest needs a clock, must be public, and has no teams."))


class NewContestForm(ContestForm):
    slug = IdField()

    def __init__(self, **arguments: Any) -> None:
        super().__init__(Contest(), is_admin=True, **arguments)

    def clean_slug(self) -> str:
        slug: str = self.cleaned_data["slug"]
        if slug.lower() == ARCHIVE or Contest.objects.filter(slug__iexact=slug).exists():
            raise forms.ValidationError(_("Another contest has this id."))
        return slug


class EntryForm(Form):
    """For entering a contest, or starting a virtual run of it."""

    team = forms.ChoiceField(required=False)
    code = forms.CharField(max_length=200, required=False, widget=forms.TextInput(VERBATIM))

    def __init__(self, contest: Contest, user: User, **arguments: Any) -> None:
        super().__init__(**arguments)
        teams = user.teams.order_by("name") if contest.team_size > 1 else ()
        self._user, self._teams = user, {str(each.pk): each for each in teams}
        self.offer("team", {"": _("Alone")} | {key: each.name for key, each in self._teams.items()})

    def clean_team(self) -> User | Team:
        return self._teams.get(self.cleaned_data["team"], self._user)


class TeamForm(EditForm):
    name = forms.CharField(max_length=100)
    affiliation = forms.CharField(max_length=100, required=False)

    def __init__(self, team: Team | None = None, **arguments: Any) -> None:
        stored = {"name": team.name, "affiliation": team.affiliation} if team else {}
        super().__init__(initial=stored, **arguments)
        self._team = team

    def clean_name(self) -> str:
        return free_name(self.cleaned_data["name"], self._team)


class InviteForm(Form):
    users = UsersField(max_length=1000)


class EntrantsForm(Form):
    users = UsersField(max_length=200_000, widget=forms.Textarea({"rows": 3, **VERBATIM}))
    team_name = forms.CharField(max_length=100, required=False)

    def clean_team_name(self) -> str:
        return visible_name(self.cleaned_data["team_name"])


class EntrantForm(EditForm):
    extra_min = forms.IntegerField(min_value=0, max_value=1_000_000)
    disqualified = forms.BooleanField(required=False)
