"""UI text in the language of the request at hand. Outside a request, that is English."""

from django.utils.translation import get_language

from judge.reports.translation import Translator

_translator = Translator(get_language)
gettext = _translator.gettext
ngettext = _translator.ngettext
language = _translator.language
