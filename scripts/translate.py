"""Updates judge/locale/pages.*.po from the code and the templates, and lists what is left to translate."""

import re
import sys
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path

from babel.messages import Catalog, Message
from babel.messages.extract import DEFAULT_KEYWORDS, extract_from_file
from babel.messages.pofile import read_po, write_po

SOURCE = Path(__file__).resolve().parent.parent / "judge"
CATALOGUES = sorted(SOURCE.glob("locale/pages.*.po"))
KEYWORDS = DEFAULT_KEYWORDS | {"_translate": None, "gettext_noop": None}
HEADER = """msgid ""
msgstr ""
"Language: {0.locale}\\n"
"Plural-Forms: {0.plural_forms}\\n"
"Content-Type: text/plain; charset=utf-8\\n"

"""


def messages_in(folder: Path) -> Iterator[str | tuple[str, ...]]:
    """Yields each text that is marked for translation, or a pair of its singular and its plural."""
    files = [("jinja2.ext:babel_extract", path) for path in folder.rglob("*.html")]
    files += [("python", path) for path in folder.rglob("*.py") if b"gettext" in path.read_bytes()]
    for method, path in files:
        for _, message, _, _ in extract_from_file(method, path, KEYWORDS, options={"silent": "false"}):
            yield message


def updated(path: Path, folder: Path = SOURCE) -> tuple[bytes, list[str]]:
    """Returns what the catalogue at `path` should hold, and the texts that lack a sound translation."""
    old, new = read_po(BytesIO(path.read_bytes())), BytesIO()
    catalogue = Catalog(old.locale)
    for text in messages_in(folder):
        known = old.get(text)
        is_known = known is not None and known.pluralizable != isinstance(text, str)
        catalogue.add(text, known.string if is_known else None)
    for message in catalogue:
        message.flags.clear()
    # Dates, line numbers and wrapped lines would make changes by different people conflict.
    write_po(new, catalogue, width=0, omit_header=True, sort_output=True)
    lacking = [_last(each.id) for each in catalogue if each.id and not _is_translated(each)]
    return HEADER.format(old).encode() + new.getvalue().rstrip() + b"\n", lacking


def _is_translated(message: Message) -> bool:
    text, translation = _last(message.id), _last(message.string or "")
    return bool(translation) and set(re.findall(r"\{\w+\}", text)) == set(re.findall(r"\{\w+\}", translation))


def _last(forms: str | tuple[str, ...] | list[str]) -> str:
    return forms if isinstance(forms, str) else forms[-1]


if __name__ == "__main__":
    faults = []
    for path in CATALOGUES:
        content, lacking = updated(path)
        path.write_bytes(content)
        faults += [f"{path}: translate this, with the same placeholders: {text}" for text in lacking]
    sys.exit("\n".join(faults) or 0)
