"""The forms of courses. Their labels are in the templates."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from decimal import Decimal
from typing import Any
from zoneinfo import ZoneInfo

from django import forms
from django.utils import timezone

from judge.classroom.rules import PERIODS
from judge.server.models import Course, Homework, HomeworkProblem, StudentTerms
from judge.server.text import gettext as _
from judge.server.web.account_forms import UsersField
from judge.server.web.contest_forms import TimeZoneField
from judge.server.web.edit_forms import EditForm
from judge.server.web.forms import Form, message_field

_MINUTE = timedelta(minutes=1)


class _Number(forms.DecimalField):
    """Gives an exact decimal as text, or `empty` for none."""

    def __init__(self, most: int = 1_000_000, empty: str = "") -> None:
        super().__init__(min_value=0, max_value=most, decimal_places=2, required=False)
        self._empty = empty

    def clean(self, value: Any) -> str:
        number: Decimal | None = super().clean(value)
        return self._empty if number is None else f"{abs(number).normalize():f}"


class _Moment(forms.DateTimeField):
    """A time in the course's time zone."""

    def __init__(self, course: Course, *, required: bool = False) -> None:
        super().__init__(required=required, widget=forms.TextInput({"type": "datetime-local", "step": 1}))
        self._zone = ZoneInfo(course.time_zone)

    def prepare_value(self, value: Any) -> Any:
        return f"{value.astimezone(self._zone):%Y-%m-%dT%H:%M:%S}" if isinstance(value, datetime) else value

    def to_python(self, value: Any) -> datetime | None:
        with timezone.override(self._zone):
            moment: datetime | None = super().to_python(value)
        if moment and not 2000 <= moment.year < 3000:
            raise forms.ValidationError(self.error_messages["invalid"])
        return moment


def _description() -> forms.CharField:
    return forms.CharField(max_length=20_000, required=False, widget=forms.Textarea({"rows": 5}))


class JoinForm(Form):
    code = forms.CharField(
        max_length=64, widget=forms.TextInput({"autocomplete": "off", "spellcheck": "false"})
    )


class CourseForm(EditForm):
    name = forms.CharField(max_length=200)
    description = _description()
    time_zone = TimeZoneField(max_length=64, initial="UTC", required=False)


class NewCourseForm(CourseForm):
    def __init__(self, **arguments: Any) -> None:
        super().__init__(**arguments)
        self.fields["time_zone"].widget.attrs["data-own-zone"] = not self.is_bound


class StaffForm(Form):
    users = UsersField(max_length=1000)
    role = forms.ChoiceField(choices=lambda: {"assistant": _("Assistant"), "teacher": _("Teacher")})


class RosterForm(Form):
    roster = forms.FileField()


class ExportForm(Form):
    export = forms.FileField(required=False)
    column = forms.CharField(max_length=300, required=False)
    anyway = forms.BooleanField(required=False)

    def __init__(self, **arguments: Any) -> None:
        super().__init__(**arguments)
        # A browser forgets the file when the form comes back. The older roster must not take its place.
        self.fields["export"].required = "had_export" in self.data or "export" in self.files


class HomeworkForm(EditForm):
    """Its `cleaned_data` are the fields of a Homework."""

    title = forms.CharField(max_length=200)
    description = _description()
    late_percent = _Number(100, "0")
    late_period = forms.ChoiceField(
        choices=lambda: {"day": _("Each day begun"), "hour": _("Each hour begun")}, required=False
    )
    grace = forms.IntegerField(min_value=0, max_value=100_000, required=False)
    floor_percent = _Number(100, "0")
    counted = forms.TypedChoiceField(
        choices=lambda: {"last": _("The last attempt"), "best": _("The best attempt")},
        empty_value="last",
        required=False,
    )
    reveals_data = forms.BooleanField(required=False)

    def __init__(self, course: Course, homework: Homework | None, **arguments: Any) -> None:
        super().__init__(**arguments)
        self.fields |= {
            "opens": _Moment(course),
            "due": _Moment(course, required=True),
            "cutoff": _Moment(course),
        }
        if homework:
            self.initial = {name: getattr(homework, name) for name in self.fields}
            self.initial["grace"] = homework.grace // _MINUTE
            self.initial["late_period"] = "hour" if homework.late_period == PERIODS["hour"] else "day"

    def clean_grace(self) -> timedelta:
        return _MINUTE * int(self.cleaned_data["grace"] or 0)

    def clean_late_period(self) -> timedelta:
        return PERIODS[self.cleaned_data["late_period"] or "day"]

    def clean(self) -> None:
        opens, due, cutoff = map(self.cleaned_data.get, ("opens", "due", "cutoff"))
        if due and opens and opens >= due:
            self.add_error("opens", _("This must be before the deadline."))
        if due and cutoff and cutoff < due:
            self.add_error("cutoff", _("This must not be before the deadline."))


class AddProblemForm(Form):
    existing = forms.CharField(max_length=100, required=False)
    package = forms.FileField(required=False)
    points = _Number()

    def clean(self) -> None:
        if not self.errors and bool(self.cleaned_data["existing"]) == bool(self.cleaned_data["package"]):
            raise forms.ValidationError(_("Either name a problem of the archive or choose a package."))


def _numbers_for(problems: Sequence[HomeworkProblem]) -> dict[str, forms.Field]:
    return {f"problem-{each.task.name}": _Number() for each in problems}


class PointsForm(EditForm):
    def __init__(self, problems: Sequence[HomeworkProblem], **arguments: Any) -> None:
        super().__init__(initial={f"problem-{each.task.name}": each.points for each in problems}, **arguments)
        self.fields |= _numbers_for(problems)
        self.keep_if_left_out(*self.fields)


class TermsForm(EditForm):
    score = _Number()
    excused = forms.BooleanField(required=False)
    comment = message_field(required=False)

    def __init__(self, homework: Homework, stored: StudentTerms, **arguments: Any) -> None:
        initial = {name: getattr(stored, name) for name in ("due", "score", "excused", "comment")}
        initial |= {f"problem-{name}": stored.marks.get(name, "") for name in homework.policy.points}
        super().__init__(initial=initial, **arguments)
        self._homework = homework
        self.fields |= {"due": _Moment(homework.course), **_numbers_for(homework.problems)}

    def clean(self) -> None:
        given = self.cleaned_data
        if given.get("due") and given["due"] != self.initial["due"] and given["due"] < self._homework.due:
            self.add_error("due", _("This must not be before the deadline."))
        marks = {name: given.pop(f"problem-{name}", "") for name in self._homework.policy.points}
        given["marks"] = {name: mark for name, mark in marks.items() if mark}
