"""The forms for setting problems and for lists of them. Their labels are in the templates."""

from collections.abc import Sequence
from typing import Any

from django import forms

from judge.server.models import Problem, ProblemList, Task
from judge.server.web.account_forms import IdField, UsersField
from judge.server.web.edit_forms import EditForm
from judge.server.web.forms import Form, message_field


class UploadForm(Form):
    package = forms.FileField(widget=forms.FileInput({"accept": ".zip,.kpp"}))
    name = IdField(required=False)


class SettersForm(EditForm):
    setters = UsersField(max_length=1000, required=False)
    open_to_hacks = forms.BooleanField(required=False)

    def __init__(self, task: Task, **arguments: Any) -> None:
        names = ", ".join(task.problem.setters.order_by("username").values_list("username", flat=True))
        super().__init__(initial={"setters": names, "open_to_hacks": task.open_to_hacks}, **arguments)


class NewListForm(Form):
    title = forms.CharField(max_length=100)


class ListForm(EditForm):
    title = forms.CharField(max_length=100)
    description = message_field(required=False, rows=3)
    problems = forms.CharField(
        required=False, widget=forms.Textarea({"rows": 12, "class": "code", "autocapitalize": "off"})
    )
    public = forms.BooleanField(required=False)

    def __init__(self, problem_list: ProblemList, problems: Sequence[Problem], **arguments: Any) -> None:
        stored = {name: getattr(problem_list, name) for name in ("title", "description", "public")}
        super().__init__(
            initial=stored | {"problems": "\n".join(each.name for each in problems)}, **arguments
        )
