"""UI text in the language of the request at hand. Outside a request, that is English."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from django.utils.translation import get_language

from judge.reports.translation import Translator

_remembered = ContextVar("language", default="")
_translator = Translator(lambda: _remembered.get() or get_language())
gettext = _translator.gettext
ngettext = _translator.ngettext
language = _translator.language


@contextmanager
def remembering_language() -> Iterator[None]:
    """Asks Django for the language once. Asking for each text would be a tenth of a page's cost."""
    token = _remembered.set(language())
    try:
        yield
    finally:
        _remembered.reset(token)
