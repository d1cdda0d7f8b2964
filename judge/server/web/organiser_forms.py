"""The organisers' forms. Their labels are in the templates."""

import re
from datetime import UTC, datetime, timedelta
from typing import Any
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from django import forms
from django.db.models import QuerySet
from django.utils import timezone

from judge.model import Verdict
from judge.server.judging.rejudging import unresolved_errors
from judge.server.models import Contest, Feedback, Role, Submission, Task
from judge.server.problems.editing import site_config
from judge.server.text import gettext as _
from judge.server.web.forms import Form, NewUserForm, ProfileForm, message_field, problem_choices
from judge.server.web.templating import span
from judge.standings.model import Rules

_LOCAL_TIME = "%Y-%m-%dT%H:%M:%S"


def _language_choices() -> dict[str, str]:
    return {key: each.name for key, each in site_config().languages.items() if not each.is_output}


class _LengthField(forms.CharField):
    """A length of time in hours and minutes. Django's DurationField would read 5:00 as five minutes."""

    def clean(self, value: Any) -> timedelta | None:
        if not (text := super().clean(value)):
            return None
        if not (found := re.fullmatch(r"(\d{1,5}):([0-5]\d)(?::([0-5]\d))?", text)):
            raise forms.ValidationError(_("Give hours and minutes, such as 5:00 or 0:45."))
        return timedelta(hours=int(found[1]), minutes=int(found[2]), seconds=int(found[3] or 0)) or None


class ContestForm(Form):
    name = forms.CharField(max_length=200)
    description = forms.CharField(max_length=50_000, required=False, widget=forms.Textarea({"rows": 4}))
    time_zone = forms.CharField(max_length=64, initial="UTC")
    start = forms.CharField(required=False, widget=forms.TextInput({"type": "datetime-local", "step": 1}))
    duration = _LengthField(required=False)
    freeze_duration = _LengthField(required=False)
    rules = forms.ChoiceField()
    penalty_min = forms.IntegerField(min_value=0, max_value=10_000)
    feedback = forms.ChoiceField()
    languages = forms.MultipleChoiceField(required=False, widget=forms.CheckboxSelectMultiple)

    def __init__(self, contest: Contest, **arguments: Any) -> None:
        initial = {name: getattr(contest, name) for name in self.stored_fields()}
        initial["start"] = contest.start and contest.start.astimezone(UTC).strftime(_LOCAL_TIME)
        for name in ("duration", "freeze_duration"):
            initial[name] = initial[name] and span(initial[name]).removesuffix(":00")
        super().__init__(initial=initial, **arguments)
        self._old_start, self._is_archive = contest.start, contest.is_archive
        self.offer("languages", _language_choices())
        rules: dict[str, str] = {
            Rules.ICPC: _("ICPC: problems solved, then penalty"),
            Rules.IOI: _("IOI: the best score in each group"),
            Rules.BEST: _("The best submission to each problem"),
        }
        self.offer("rules", rules)
        feedback: dict[str, str] = {
            Feedback.VERDICT: _("The verdict alone"),
            Feedback.GROUPS: _("Groups, and the samples in full"),
            Feedback.TESTS: _("Every test's verdict, and the samples in full"),
        }
        self.offer("feedback", feedback)

    @classmethod
    def stored_fields(cls) -> list[str]:
        return [name for name in cls.base_fields if name != "time_zone"]

    def clean_time_zone(self) -> ZoneInfo:
        try:
            return ZoneInfo(self.cleaned_data["time_zone"])
        except (ZoneInfoNotFoundError, ValueError, OSError):
            raise forms.ValidationError(_("Name a time zone, such as UTC or Asia/Seoul.")) from None

    def clean_start(self) -> datetime | None:
        with timezone.override(self.cleaned_data.get("time_zone", UTC)):
            start: datetime | None = forms.DateTimeField(required=False).clean(self.cleaned_data["start"])
        if start and not 2000 <= start.year < 3000:
            raise forms.ValidationError(_("Check the year."))
        # The form shows whole seconds, so an unchanged value must keep the old start's fraction of a second.
        return (
            self._old_start if self._old_start and self._old_start.replace(microsecond=0) == start else start
        )

    def clean(self) -> None:
        if self.errors:
            return
        start, duration, freeze = (
            self.cleaned_data[each] for each in ("start", "duration", "freeze_duration")
        )
        if self._is_archive and (start or duration or freeze):
            self.add_error(None, _("The archive has no clock. Add a contest instead."))
        elif start and not duration:
            self.add_error("duration", _("A contest with a start needs a duration."))
        elif duration and not start:
            self.add_error("start", _("A contest with a duration needs a start."))
        elif freeze and freeze > (duration or timedelta()):
            self.add_error("freeze_duration", _("The freeze cannot be longer than the contest."))


class SiteForm(Form):
    name = forms.CharField(max_length=100)
    private = forms.BooleanField(required=False)
    sign_up_open = forms.BooleanField(required=False)


class PackageForm(Form):
    package = forms.FileField(required=False, widget=forms.FileInput({"accept": ".zip,.kpp"}))
    bundled = forms.ChoiceField(required=False)
    name = forms.CharField(max_length=36, required=False)

    def __init__(self, bundled: list[str], **arguments: Any) -> None:
        super().__init__(**arguments)
        self.offer("bundled", {"": "–"} | {name: name for name in bundled})

    def clean(self) -> None:
        if not self.errors and bool(self.cleaned_data["package"]) == bool(self.cleaned_data["bundled"]):
            self.add_error(None, _("Choose either a package or a bundled problem."))


class ProblemForm(Form):
    label = forms.CharField(max_length=8)
    ordinal = forms.IntegerField(min_value=0, max_value=100_000)
    visible = forms.BooleanField(required=False)
    open_to_hacks = forms.BooleanField(required=False)


class AddUserForm(NewUserForm):
    role = forms.ChoiceField()

    def __init__(self, **arguments: Any) -> None:
        super().__init__(**arguments)
        self.offer("role", {Role.CONTESTANT: _("Contestant"), Role.ORGANISER: _("Organiser")})


class UserForm(ProfileForm):
    is_active = forms.BooleanField(required=False)


class ImportForm(Form):
    accounts = forms.FileField(widget=forms.FileInput({"accept": ".csv,.tsv,.txt"}))


class AnswerForm(Form):
    answer = message_field(rows=2)
    public = forms.BooleanField(required=False)


class ReplyForm(Form):
    reply = message_field(required=False, rows=2)
    resolved = forms.BooleanField(required=False)


class RejudgeForm(Form):
    problem = forms.ChoiceField(required=False)
    verdict = forms.ChoiceField(required=False)
    language = forms.ChoiceField(required=False)
    user = forms.CharField(max_length=36, required=False)
    submission = forms.IntegerField(min_value=1, max_value=1 << 62, required=False)
    reason = forms.CharField(max_length=200, required=False)

    def __init__(self, problems: QuerySet[Task], **arguments: Any) -> None:
        super().__init__(**arguments)
        anything = {"": _("Any")}
        self.offer("problem", anything | problem_choices(problems))
        self.offer("verdict", anything | {each.value: each.value for each in Verdict})
        self.offer("language", anything | _language_choices())

    def select(self, submissions: QuerySet[Submission]) -> QuerySet[Submission]:
        lookups = {
            "problem": "task__name",
            "verdict": "judgements__verdict",
            "language": "language",
            "user": "user__username__iexact",
            "submission": "pk",
        }
        given = {
            lookup: self.cleaned_data[name] for name, lookup in lookups.items() if self.cleaned_data[name]
        }
        if self.cleaned_data["verdict"] == Verdict.JE:
            del given[lookups["verdict"]]
            submissions = submissions.filter(pk__in=unresolved_errors().values("submission"))
        return submissions.filter(judgements__current=True, **given)
