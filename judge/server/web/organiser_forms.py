"""The organisers' forms. Their labels are in the templates."""

from collections.abc import Iterable
from typing import Any

from django import forms
from django.db.models import QuerySet

from judge.model import Verdict
from judge.server.judging.rejudging import unresolved_errors
from judge.server.models import IssueReport, Problem, ProblemVersion, Submission, Task
from judge.server.problems.editing import bundled_problems, site_config
from judge.server.text import gettext as _
from judge.server.text import ngettext
from judge.server.web.account_forms import IdField, NewUserForm, role_choices
from judge.server.web.edit_forms import EditForm
from judge.server.web.forms import Form, message_field, problem_choices


def language_choices() -> dict[str, str]:
    return {key: each.name for key, each in site_config().languages.items() if not each.is_output}


def _bundled_choices() -> dict[str, str]:
    return {"": "–"} | {name: name for name in bundled_problems()}


class SiteForm(EditForm):
    name = forms.CharField(max_length=100)
    private = forms.BooleanField(required=False)
    sign_up_open = forms.BooleanField(required=False)
    teaching_open = forms.BooleanField(required=False)


class PackageForm(Form):
    package = forms.FileField(required=False, widget=forms.FileInput({"accept": ".zip,.kpp"}))
    bundled = forms.ChoiceField(required=False, choices=_bundled_choices)
    existing = forms.CharField(max_length=36, required=False)
    name = IdField(required=False)

    def clean(self) -> None:
        sources = [name for name in ("package", "bundled", "existing") if self.cleaned_data.get(name)]
        if not self.errors and len(sources) != 1:
            self.add_error(None, _("Choose one: a package, a bundled problem or a problem of the archive."))


class ProblemForm(EditForm):
    label = forms.CharField(max_length=8)
    ordinal = forms.IntegerField(min_value=0, max_value=100_000)
    visible = forms.BooleanField(required=False)
    open_to_hacks = forms.BooleanField(required=False)
    version = forms.ChoiceField()

    def __init__(self, task: Task, versions: Iterable[ProblemVersion] = (), **arguments: Any) -> None:
        stored = {name: getattr(task, name) for name in ("label", "ordinal", "visible", "open_to_hacks")}
        if task.contest.is_archive:
            stored["visible"] = task.problem.status != Problem.Status.DRAFT
        super().__init__(initial=stored | {"version": str(task.version.number)}, **arguments)
        self.keep_if_left_out("version")
        self._versions = {str(each.number): each for each in versions}
        self.offer("version", {key: _version_text(each) for key, each in self._versions.items()})

    def clean_version(self) -> ProblemVersion:
        return self._versions[self.cleaned_data["version"]]


def _version_text(version: ProblemVersion) -> str:
    tests = ngettext("{n} test", "{n} tests", version.test_count)
    return f"{version.number} · {tests} · {version.created:%Y-%m-%d}"


class AddUserForm(NewUserForm):
    role = forms.ChoiceField(choices=role_choices)


class ImportForm(Form):
    accounts = forms.FileField(widget=forms.FileInput({"accept": ".csv,.tsv,.txt"}))


class AnswerForm(EditForm):
    answer = message_field(rows=2)
    public = forms.BooleanField(required=False)


class AnnouncementForm(EditForm):
    text = message_field()


class ReplyForm(EditForm):
    reply = message_field(required=False, rows=2)
    resolved = forms.BooleanField(required=False)

    def __init__(self, report: IssueReport, **arguments: Any) -> None:
        stored = {"reply": report.reply, "resolved": report.resolved}
        super().__init__(initial=stored, auto_id=f"report-{report.pk}-%s", **arguments)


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
        self.offer("language", anything | language_choices())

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
