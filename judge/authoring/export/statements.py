"""The statements, in a markup that the format's version allows, with their pictures."""

import re
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote

from judge.authoring.export.bundle import Bundle
from judge.authoring.export.latex import escape, markdown_to_latex, verbatim
from judge.markup import with_dollar_maths
from judge.model import Markup, Statement, read_content
from judge.packages.links import is_public
from judge.packages.paths import checked_links, files_below
from judge.text import decode_lossy

_SAMPLE_MARK = re.compile(r"\{\{\s*(samples|nextsample|remainingsamples)\s*\}\}")
_LATEX_SAMPLE_MARK = re.compile(r"\\(nextsample|remainingsamples)\b")
_LATEX_FILES = (".png", ".jpg", ".jpeg", ".pdf", ".tex")
_WEB_PICTURES = (".svg", ".gif", ".webp")
_PREFERENCE = (Markup.MARKDOWN, Markup.LATEX, Markup.PDF, Markup.HTML, Markup.TEXT)


def add_statements(bundle: Bundle) -> list[str]:
    """Adds the statements to the bundle, and returns their languages."""
    statements: dict[str, Statement] = {}
    for each in sorted(bundle.problem.statements, key=lambda each: _PREFERENCE.index(each.markup)):
        statements.setdefault(each.language, each)
    if not statements:
        statements["en"] = Statement("en", Markup.MARKDOWN, b"")
        bundle.notes.append("The problem has no statement, so the package's is empty.")
    folder = "problem_statement" if bundle.legacy else "statement"
    for language, statement in statements.items():
        stem = f"{folder}/problem.{language}"
        if statement.markup is Markup.PDF:
            bundle.files[f"{stem}.pdf"] = statement.content
            continue
        text = decode_lossy(read_content(statement.content)).replace("\r\n", "\n")
        for suffix, converted in _versions(bundle, statement, text):
            bundle.files[f"{stem}.{suffix}"] = converted.encode()
        for name, path in _used_files(statement, text, bundle.problem.folder).items():
            bundle.files.setdefault(f"{folder}/{name}", path)
            if bundle.legacy and path.suffix.lower() in _WEB_PICTURES:
                bundle.notes.append(f"LaTeX cannot show {name} in {stem}.tex: use PNG, JPEG or PDF.")
    return list(statements)


def _used_files(statement: Statement, text: str, package: Path) -> dict[str, Path]:
    """The files beside the statement that its text names, with or without their suffix."""
    with checked_links(package):
        files = files_below(statement.folder, needed=()) if statement.folder else {}
    text = unquote(text)
    return {
        name: path
        for name, path in files.items()
        if path.suffix.lower() in (*_LATEX_FILES, *_WEB_PICTURES)
        and is_public(path, package)
        and re.search(
            rf"""[({{"'/< ]{re.escape(name)}|[{{/]{re.escape(name.removesuffix(path.suffix))}\}}""", text
        )
    }


def _versions(bundle: Bundle, statement: Statement, text: str) -> Iterator[tuple[str, str]]:
    heading = f"\\problemname{{{escape(bundle.problem.title(statement.language))}}}\n\n"
    if statement.markup is Markup.LATEX:
        text = _LATEX_SAMPLE_MARK.sub("", text) if bundle.legacy else text  # problemtools lacks these
        yield "tex", text if "\\problemname" in text else heading + text
        return
    if statement.markup is Markup.TEXT:
        text = re.sub(r"(?m)^(?=.)", "    ", text)
    # Other tools ignore Markdown in a legacy package, and judge prefers it.
    yield "md", re.sub(r"\{\{\s*samples\s*\}\}", "{{remainingsamples}}", with_dollar_maths(text))
    if bundle.legacy:
        yield (
            "tex",
            heading + markdown_to_latex(_SAMPLE_MARK.sub("", text)) + "".join(_unjudged_samples(bundle)),
        )


def _unjudged_samples(bundle: Bundle) -> Iterator[str]:
    """Every sample in a legacy package is judged, so the others can only be part of the text."""
    for sample in bundle.problem.samples:
        for title, content in (("Example Input", sample.input), ("Example Output", sample.output)):
            if not sample.judged and content and (text := read_content(content).decode(errors="replace")):
                yield f"\\section*{{{title}}}\n\n{verbatim(text)}"
