"""The statements, in a markup that the format's version allows, with their pictures."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from urllib.parse import unquote

from judge.authoring.export.bundle import Bundle, portable
from judge.authoring.export.latex import escape, markdown_to_latex, verbatim
from judge.markup import with_dollar_maths
from judge.model import Content, Markup, Statement, read_content
from judge.packages.findings import MARKUPS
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
    statements = _by_language(bundle.problem.statements)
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


def add_editorials(bundle: Bundle) -> None:
    """The legacy format has no place for them, and other tools ignore this folder there."""
    for language, editorial in _by_language(bundle.problem.editorials).items():
        content = read_content(editorial.content)
        suffix = next(suffix for suffix, markup in MARKUPS.items() if markup is editorial.markup)
        bundle.files[f"solution/solution.{language}.{suffix}"] = content
        used = _used_files(editorial, decode_lossy(content), bundle.problem.folder)
        bundle.files |= {f"solution/{name}": path for name, path in used.items()}


def add_handouts(bundle: Bundle, pdfs: Mapping[str, bytes]) -> None:
    """DOMjudge shows one PDF, so those in other languages join the attachments."""
    taken = {name.rpartition("/")[2] for name in bundle.files if name.startswith("attachments/")}
    others = {f"statement.{language}.pdf": pdf for language, pdf in list(pdfs.items())[1:]}
    handouts: dict[str, Content] = {**bundle.problem.attachments, **others}
    for name, content in handouts.items():
        if bundle.files.get(f"attachments/{name}") != read_content(content):
            # DOMjudge knows an attachment by its own name, whichever folder it lies in.
            *folders, own = name.split("/")
            taken.add(own := portable(own, taken))
            bundle.files["/".join(("attachments", *map(portable, folders), own))] = content
    if pdfs:
        bundle.files["problem.pdf"] = next(iter(pdfs.values()))


def _by_language(texts: tuple[Statement, ...]) -> dict[str, Statement]:
    best: dict[str, Statement] = {}
    for each in sorted(texts, key=lambda each: _PREFERENCE.index(each.markup)):
        best.setdefault(each.language, each)
    return best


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
