"""The contestants' forms. Their labels are in the templates."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from django import forms
from django.conf import settings
from django.core.files.uploadedfile import UploadedFile
from django.db.models import QuerySet

from judge.config import Language
from judge.server.judging.submitting import unzip
from judge.server.models import Submission, Task
from judge.server.refusals import Refusal
from judge.server.text import gettext as _
from judge.server.text import language
from judge.text import decode_lossy

MAX_MESSAGE_LENGTH = 4000
MOST_CHOICES = 200
VERBATIM = {"spellcheck": "false", "autocapitalize": "off", "autocorrect": "off"}


class _Lines(forms.Textarea):
    def value_from_datadict(self, data: Mapping[str, Any], files: Any, name: str) -> Any:
        """A browser counts a line break as one character, but sends it as two."""
        text = data.get(name)
        return text and text.replace("\r\n", "\n")


class Form(forms.Form):
    refusal: Refusal | None = None

    def __init__(self, *args: Any, **arguments: Any) -> None:
        super().__init__(*args, **arguments)
        for field in self.fields.values():
            if isinstance(field.widget, forms.Textarea):
                field.widget = _Lines(field.widget.attrs)

    def full_clean(self) -> None:
        super().full_clean()
        if self.errors:
            self.refusal = Refusal("")

    @contextmanager
    def attempt(self) -> Iterator[dict[str, Any]]:
        """Gives a valid form's values. A Refusal in the block goes on the form, so nothing typed is lost."""
        try:
            yield self.cleaned_data
        except Refusal as refusal:
            self.refusal = refusal
            self.add_error(None, str(refusal))

    def offer(self, field: str, choices: Mapping[str, str]) -> None:
        chooser = self.fields[field]
        assert isinstance(chooser, forms.ChoiceField)
        chooser.choices = list(choices.items())


def message_field(*, required: bool = True, rows: int = 4) -> forms.CharField:
    widget = forms.Textarea({"rows": rows})
    return forms.CharField(max_length=MAX_MESSAGE_LENGTH, required=required, widget=widget)


def _code_field(rows: int) -> forms.CharField:
    widget = forms.Textarea({"rows": rows, "class": "code", "wrap": "off", **VERBATIM})
    return forms.CharField(required=False, strip=False, widget=widget)


def _typed(text: str) -> bytes:
    """Text from a form as a file. People leave out the last newline."""
    return (text if not text or text.endswith("\n") else f"{text}\n").encode()


class InputForm(Form):
    input = _code_field(rows=5)
    input_file = forms.FileField(required=False, allow_empty_file=True)

    def input_bytes(self) -> bytes:
        upload, typed = self.cleaned_data["input_file"], self.cleaned_data["input"]
        if upload and typed.strip():
            raise Refusal(_("Either type the input or choose a file, not both."))
        return bytes(upload.read()) if upload else _typed(typed)


class _ManyFiles(forms.FileInput):
    allow_multiple_selected = True


class SubmitForm(InputForm):
    most_bytes = settings.DATA_UPLOAD_MAX_MEMORY_SIZE
    language = forms.ChoiceField(required=False)
    source = _code_field(rows=14)
    upload = forms.Field(required=False, widget=_ManyFiles)

    def __init__(self, languages: Mapping[str, Language], recent: Sequence[str], **arguments: Any) -> None:
        """`recent` has the ids of the languages that the user has submitted in, the latest first."""
        super().__init__(**arguments)
        self.languages = languages
        self.earlier: Submission | None = None
        self.edited = ""  # the name of its file that the form shows
        self._files: dict[str, bytes] = {}
        self._preferred = [id for id in dict.fromkeys([*recent, *languages]) if id in languages]
        self.offer(
            "language", {"": _("From the file name")} | {key: each.name for key, each in languages.items()}
        )

    def start_from(self, earlier: Submission, file: str) -> None:
        """Fills the form in. Of several files it shows `file` or the main one, and sends the others along."""
        files, known = earlier.sources(), self.languages.get(earlier.language)
        programs = [name for name in files if known and name.endswith(known.extensions)]
        self.earlier, self._files = earlier, files
        self.edited = next(name for name in (file, earlier.entry, *programs, *files) if name in files)
        self.initial = {
            "language": earlier.language,
            "source": decode_lossy(files[self.edited]),
            "input": decode_lossy(bytes(earlier.input or b"")),
        }

    @property
    def other_files(self) -> list[str]:
        return [name for name in self._files if name != self.edited]

    def entry(self) -> str:
        is_edit = self.other_files and not self.cleaned_data["upload"]
        return self.earlier.entry if self.earlier and is_edit else ""

    def extensions(self) -> list[tuple[str, tuple[str, ...]]]:
        """Each language's id and extensions. When a file is chosen, editor.js selects the first that fits."""
        return [(id, self.languages[id].extensions) for id in self._preferred]

    def sources(self) -> dict[str, bytes]:
        uploads: list[UploadedFile[bytes]] = self.cleaned_data["upload"] or []
        pasted, chosen = self.cleaned_data["source"], self.cleaned_data["language"]
        if uploads and pasted.strip():
            raise Refusal(_("Either paste the source or choose a file, not both."))
        if len(uploads) == 1 and str(uploads[0].name).lower().endswith(".zip"):
            return unzip(uploads[0].read())
        if uploads or not pasted.strip():
            return {str(each.name): each.read() for each in uploads}
        if self.other_files:
            return {**self._files, self.edited: _typed(pasted)}
        if not chosen:
            raise Refusal(_("Choose the language of the source that you pasted."))
        return {f"main{self.languages[chosen].extensions[0]}": _typed(pasted)}


class TextForm(Form):
    text = message_field()


class TopicForm(TextForm):
    """A message about one problem, or about the contest."""

    problem = forms.ChoiceField(required=False)

    def __init__(self, problems: QuerySet[Task], **arguments: Any) -> None:
        super().__init__(**arguments)
        self._problems = {each.name: each for each in problems}
        self.offer("problem", {"": _("The contest in general")} | problem_choices(problems))

    def clean_problem(self) -> Task | None:
        return self._problems.get(self.cleaned_data["problem"])


def offered(tasks: QuerySet[Task], chosen: str) -> QuerySet[Task]:
    """The tasks for a menu. Of a large archive, that is only the one whose name is `chosen`."""
    return tasks.filter(name=chosen) if tasks[MOST_CHOICES:].exists() else tasks


def problem_choices(problems: QuerySet[Task]) -> dict[str, str]:
    return {each.name: f"{each.mark}. {each.version.title(language())}" for each in problems}
