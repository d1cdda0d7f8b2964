"""Translates the text of pages with gettext. The catalogues are the .po files in judge/locale/."""

from collections.abc import Callable
from functools import cache
from gettext import GNUTranslations, NullTranslations
from io import BytesIO
from pathlib import Path

LANGUAGES = {"en": "English", "ko": "한국어"}
LOCALE = Path(__file__).parent.with_name("locale")


@cache
def _translations(language: str) -> NullTranslations:
    """Compiles the catalogue in memory, so that there is no .mo file to fall out of date."""
    if language == "en":
        return NullTranslations()
    from babel.messages import mofile, pofile  # slow to import, and English does not need it

    compiled = BytesIO()
    with (LOCALE / f"pages.{language}.po").open("rb") as source:
        mofile.write_mo(compiled, pofile.read_po(source))
    compiled.seek(0)
    return GNUTranslations(compiled)


def interface_language(language: str | None) -> str:
    """The language in which to write a page for a reader of `language`, a tag such as "ko-KR"."""
    primary = (language or "").partition("-")[0].lower()
    return primary if primary in LANGUAGES else "en"


def gettext_noop(message: str) -> str:
    """Marks `message` for the catalogue, where it is defined in one place and translated in another."""
    return message


class Translator:
    """Returns plain text, which templates escape. If `language` is a function, it is called at each use."""

    def __init__(self, language: str | Callable[[], str | None]) -> None:
        self._language = language

    def language(self) -> str:
        return interface_language(self._language() if callable(self._language) else self._language)

    def gettext(self, message: str, /, **values: object) -> str:
        """Translates `message`, and fills in each `{name}` from `values`."""
        text = _translations(self.language()).gettext(message)
        return text.format(**values) if values else text

    def ngettext(self, singular: str, plural: str, count: int, /, **values: object) -> str:
        """Translates the form that suits `count`, which also fills in `{n}`."""
        text = _translations(self.language()).ngettext(singular, plural, count)
        return text.format(n=f"{count:,}", **values)
