"""Hydro's statements, which are Markdown with the samples in fenced blocks."""

import json
import re
from contextlib import suppress
from pathlib import Path
from urllib.parse import unquote

from judge.model import Markup, Sample, Statement
from judge.packages.findings import read_small_text
from judge.packages.paths import may_show
from judge.packages.site_data import language_of

_FILE_NAME = re.compile(r"problem(?:[_.-]([a-z]{2})(?:[_-]\w+)?)?\.(md|pdf)")
_SAMPLE_FENCE = re.compile(r" {0,3}(`{3,}) *(input|output)(\d{1,3}) *")
_ONLY_A_PDF = re.compile(r"\s*@\[(?:pdf|doc)\]\(file://([^)?]+\.pdf)[^)]*\)\s*")


def read_statements(
    folder: Path, content: str | None, attachments: dict[str, Path]
) -> tuple[tuple[Statement, ...], tuple[Sample, ...]]:
    """`content` is the statement in problem.yaml, which counts only if there is no file."""
    texts: dict[str, str] = {}
    statements: dict[str, Statement] = {}
    for path in sorted(folder.glob("problem*")):
        if (named := _FILE_NAME.fullmatch(path.name)) and may_show(path, folder):
            if named[2] == "pdf":
                statements[named[1] or "en"] = Statement(named[1] or "en", Markup.PDF, path)
            else:
                text = read_small_text(path)
                texts.setdefault(named[1] or language_of(text), text)
    samples: tuple[Sample, ...] = ()
    for language, text in (texts or _by_language(content or "")).items():
        if (link := _ONLY_A_PDF.fullmatch(text)) and (pdf := attachments.get(unquote(link[1]))):
            statements[language] = Statement(language, Markup.PDF, pdf)
            continue
        text, found = _without_samples(text)
        samples = samples or found
        text = re.sub(r"""(?<=[("'])file://([^\s?)"']+)(?:\?[^\s)"']*)?""", r"\1", text)
        pictures = folder / "additional_file" if attachments else None
        statements[language] = Statement(language, Markup.MARKDOWN, text.encode(errors="replace"), pictures)
    return tuple(statements.values()), samples


def _by_language(content: str) -> dict[str, str]:
    with suppress(ValueError, RecursionError, AttributeError):
        return {key[:2]: text for key, text in json.loads(content).items() if isinstance(text, str)}
    return {language_of(content): content} if content else {}


def _without_samples(text: str) -> tuple[str, tuple[Sample, ...]]:
    """Puts a mark in place of each pair of blocks such as `input1` and `output1`."""
    kept: list[str] = []
    found: dict[str, dict[str, bytes]] = {}
    lines = iter(text.splitlines())
    for line in lines:
        if (fence := _SAMPLE_FENCE.fullmatch(line)) is None:
            kept.append(line)
            continue
        if fence[3] not in found:
            kept += ("", "{{nextsample}}", "")
        block = []
        for inner in lines:
            if inner.strip().startswith(fence[1]):
                break
            block.append(f"{inner}\n")
        found.setdefault(fence[3], {})[fence[2]] = "".join(block).encode(errors="replace")
    samples = (
        Sample(f"sample{number}", each.get("input", b""), each.get("output", b""), judged=False)
        for number, each in found.items()
    )
    return "\n".join([*kept, ""]), tuple(samples)
