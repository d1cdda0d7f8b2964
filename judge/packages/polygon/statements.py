"""Titles, statements and the samples as they are shown."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import msgspec

from judge.errors import PackageError
from judge.model import Content, Frozen, Markup, Sample, Statement, TestCase
from judge.packages.findings import LANGUAGE_CODES, read_small, read_small_text
from judge.packages.paths import may_show
from judge.packages.polygon.manifest import Manifest
from judge.packages.samples import samples_of

_MARKUPS = {"text/html": Markup.HTML, "application/x-tex": Markup.LATEX, "application/pdf": Markup.PDF}
_SECTIONS = ("legend", "input", "output", "interaction", "scoring", "notes")
_HEADINGS = {
    "en": ("", "Input", "Output", "Interaction", "Scoring", "Note"),
    "ru": (
        "",
        "Входные данные",
        "Выходные данные",
        "Протокол взаимодействия",
        "Система оценки",
        "Примечание",
    ),
    "ko": ("", "입력", "출력", "인터랙션", "채점", "노트"),
}


class _Example(Frozen):
    input: str | None = None
    output: str | None = None


class _Properties(Frozen):
    """The parts of a statement, as problem-properties.json holds them."""

    legend: str | None = None
    input: str | None = None
    output: str | None = None
    interaction: str | None = None
    scoring: str | None = None
    notes: str | None = None
    tutorial: str | None = None
    examples: tuple[_Example, ...] = msgspec.field(default=(), name="sampleTests")


def read_titles(manifest: Manifest) -> dict[str, str]:
    names = manifest.root.iterfind("names/name")
    return {_code(name.get("language", "")): title for name in names if (title := name.get("value"))}


def read_statements(manifest: Manifest) -> tuple[Statement, ...]:
    """Builds each statement from its sections if it can, since the whole files repeat limits and samples."""
    statements: list[Statement] = []
    for language in _languages(manifest):
        with manifest.findings.collecting():
            statements += _assembled(manifest.folder, language)
    assembled = {statement.language for statement in statements}
    for kind, markup in _MARKUPS.items():
        for element in manifest.root.iterfind("statements/statement"):
            code = _code(element.get("language", ""))
            if element.get("type") != kind or (code in assembled and markup is not Markup.PDF):
                continue
            if (path := manifest.file(element, needed=False)) and may_show(path, manifest.folder):
                with manifest.findings.collecting():
                    content = (
                        path if markup is Markup.PDF else _as_utf8(path, element.get("charset", "utf-8"))
                    )
                    statements.append(Statement(code, markup, content, path.parent))
    return tuple(statements)


def read_editorials(manifest: Manifest) -> tuple[Statement, ...]:
    """Polygon calls them tutorials."""
    editorials = []
    for language in _languages(manifest):
        with manifest.findings.collecting():
            source, [text] = _sections(manifest.folder, language, ("tutorial",))
            if text.strip():
                editorials.append(Statement(_code(language), Markup.LATEX, text.encode(), source))
    return tuple(editorials)


def read_samples(manifest: Manifest, tests: Sequence[TestCase]) -> tuple[Sample, ...]:
    """Prefers the statement's own examples, which may differ from the tests and always have an output."""
    samples = [test for test in tests if test.sample]
    for language in _languages(manifest):
        shown = _examples(manifest.folder, language, len(samples))
        if len(shown) == len(samples):
            return tuple(Sample(test.name, *example) for test, example in zip(samples, shown, strict=True))
    return samples_of(samples)


def _code(language: str) -> str:
    return LANGUAGE_CODES.get(language, language or "en")


def _languages(manifest: Manifest) -> list[str]:
    """The languages of the statements, by Polygon's names, with English first."""
    folders = (manifest.folder / "statements", manifest.folder / "statement-sections")
    names = {path.name for folder in folders for path in folder.glob("[!.]*") if path.is_dir()}
    return sorted(names, key=lambda name: (name != "english", name))


def _properties(folder: Path, language: str) -> _Properties:
    # If it cannot be read, the other forms of the statement remain.
    with suppress(PackageError, msgspec.DecodeError, RecursionError):
        if may_show(path := folder / "statements" / language / "problem-properties.json", folder):
            return msgspec.json.decode(read_small_text(path), type=_Properties)
    return _Properties()


def _sections(folder: Path, language: str, names: tuple[str, ...]) -> tuple[Path, list[str]]:
    """The folder that has these sections, and their texts: from the JSON file, or else from a file each."""
    properties, source = _properties(folder, language), folder / "statements" / language
    texts = [getattr(properties, name) or "" for name in names]
    if not any(texts):
        source = folder / "statement-sections" / language
        paths = (source / f"{name}.tex" for name in names)
        texts = [read_small_text(path) if may_show(path, folder) else "" for path in paths]
    return source, [text.replace("\r\n", "\n") for text in texts]


def _assembled(folder: Path, language: str) -> Iterator[Statement]:
    source, texts = _sections(folder, language, _SECTIONS)
    if any(texts):
        headings = _HEADINGS.get(_code(language), _HEADINGS["en"])
        parts = [
            f"\\section*{{{heading}}}\n{text}" if heading and text.strip() else text
            for heading, text in zip(headings, texts, strict=True)
        ]
        parts.insert(_SECTIONS.index("notes"), "\\remainingsamples")
        yield Statement(_code(language), Markup.LATEX, "\n\n".join(parts).encode(), source)


def _examples(folder: Path, language: str, count: int) -> Sequence[tuple[Content, Content]]:
    for parent in ("statements", "statement-sections"):
        inputs = (folder / parent / language / f"example.{number:02}" for number in range(1, count + 1))
        pairs = [(path, path.with_name(f"{path.name}.a")) for path in inputs]
        if all(may_show(path, folder) for pair in pairs for path in pair):
            return pairs
    examples = _properties(folder, language).examples
    return [((each.input or "").encode(), (each.output or "").encode()) for each in examples]


def _as_utf8(path: Path, charset: str) -> bytes:
    try:
        return read_small(path).decode(charset, errors="replace").encode(errors="replace")
    except (LookupError, UnicodeError):
        raise PackageError(f"{path}: problem.xml gives it the unknown charset {charset}") from None
