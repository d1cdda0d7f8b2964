"""Forms that edit something stored, and notice when someone else has changed it meanwhile."""

from hashlib import sha256
from http import HTTPStatus
from typing import Any

from django import forms
from django.http import QueryDict

from judge.server.refusals import Refusal
from judge.server.text import gettext as _
from judge.server.web.forms import Form


def mark_of(stored: object) -> str:
    """A page sends this back, so that the site can tell whether `stored` has changed since."""
    return sha256(repr(stored).encode()).hexdigest()[:10]


def is_outdated(sent: QueryDict, stored: object) -> bool:
    """Whether a form's `seen` is the mark of an earlier value, as when a reload sends the form again."""
    return sent.get("seen", mark_of(stored)) != mark_of(stored)


class EditForm(Form):
    """Give it the stored values as `initial`, both to show it and to take it back.

    The `errors` macro puts `seen`, a mark of each of those values, into the page. If a mark that comes back
    differs, the form is refused once, and shows what is stored now beside what was typed.
    """

    @property
    def seen(self) -> str:
        return " ".join(map(self._mark, self._stored_fields()))

    def keep_if_left_out(self, *names: str) -> None:
        """A request without these fields leaves their stored values as they are."""
        if left_out := [name for name in names if self.is_bound and name not in self.data]:
            filled = QueryDict(mutable=True)
            filled.update(self.data)
            filled.update({name: self.initial[name] for name in left_out})
            self.data = filled

    def full_clean(self) -> None:
        super().full_clean()
        sent = self.data.get("seen", "").split()  # a script may send none
        stale = [name for name in self._stored_fields() if sent and self._mark(name) not in sent]
        for name in stale:
            self.add_error(name, _("Someone else changed this to: {value}", value=self.shown(name)))
        if stale:
            self.add_error(None, _("This changed while you were editing. Saving again replaces that change."))
            self.refusal = Refusal("", HTTPStatus.CONFLICT)

    def shown(self, name: str) -> str:
        """A field's stored value, in words."""
        field, value = self.fields[name], self.initial[name]
        if isinstance(field, forms.BooleanField):
            return _("Yes") if value else _("No")
        labels: dict[Any, Any] = dict(getattr(field, "choices", ()))
        values = value if isinstance(value, list) else [value]
        return ", ".join(str(labels.get(each, each)) for each in values if each is not None)[:300] or "–"

    def _stored_fields(self) -> list[str]:
        return [name for name in self.fields if name in self.initial]

    def _mark(self, name: str) -> str:
        return mark_of((name, self.initial[name]))
