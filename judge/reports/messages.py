"""Translates finished messages, such as a checker's, when a page is drawn.

Judging writes and stores English, and knows nothing of this module. An entry of a catalogue is a pattern,
such as "line {line}: expected {wanted}". Each placeholder matches any text, which is translated in turn.
Text in double quotes, and what matches a placeholder whose name ends in "text", is never changed.
"""

import logging
import re
from collections.abc import Iterator
from functools import lru_cache
from html import escape, unescape
from io import StringIO
from pathlib import Path

from msgspec.structs import replace

from judge.errors import UsageError
from judge.model import Frozen, Problem, SubmissionResult, TestResult, Verdict
from judge.reports.translation import LOCALE
from judge.text import decode

_MAX_CATALOGUE_BYTES = 256 << 10
_MAX_MESSAGE_CHARACTERS = 10_000  # the lines after these stay as they are
_MAX_STEPS = 200  # how many parts of one line are looked up, which bounds its cost
_SURE_LETTERS = 12  # a message is translated if patterns cover half of it, or this many letters
_MAX_JOINED_LETTERS = 12  # that a pattern of one short word may leave untranslated
_PLACEHOLDER = re.compile(r"\{(\w+)\}")
_QUOTED = re.compile(r'(?<![^\s(])".{0,200}?"(?![^\s,.:;)])', re.DOTALL)
# A line of `Evidence.calls`. Strings in the call are skipped, unless one was cut short and has no end.
_CALL = re.compile(r"""((?>'(?:\\.|[^'\\])*'|"[^"]*"|.)+?|.+?) (gave|raised|did not return)( .*|$)""")
_PATH = re.compile(r"(?<!\S)\S*(?:/|\w\.\w)\S*")  # of a file or a key: it needs no translation
_SVG_TEXT = re.compile(r"(<text\b[^<>]*>)([^<>]+)(?=</text>)")

_Catalogues = tuple[tuple[Path, int], ...]  # each file with the time of its last change, so that edits count


class _Pattern(Frozen):
    literals: tuple[str, ...]  # the text before, between and after the placeholders
    names: tuple[str, ...]
    translation: str

    def rank(self) -> tuple[bool, bool, int]:
        """Decides between patterns that translate equally much: the least wins.

        First come those that are exact or protect a user's text, then those that only split a message at
        its punctuation, then those with the most fixed text.
        """
        fixed = "".join(self.literals)
        is_open = bool(self.names) and not any(name.endswith("text") for name in self.names)
        return is_open, _letters(fixed) > 0, -len(fixed)

    def match(self, message: str, masked: str) -> list[str] | None:
        """What each placeholder matches. Unlike a regular expression, this takes linear time."""
        first, *others = self.literals
        if not others:
            return [] if message == first else None
        if not (message.startswith(first) and message.endswith(others[-1])):
            return None
        values, start, end = [], len(first), len(message) - len(others[-1])
        for literal in others[:-1]:
            found = masked.find(_masked(literal), start + 1, end)
            if found < 0 or not message.startswith(literal, found):
                return None
            values.append(message[start:found])
            start = found + len(literal)
        return [*values, message[start:end]] if start < end else None


def translate_message(message: str, language: str, problem: Problem | None = None) -> str:
    """Uses judge's own catalogues, and that of `problem`. A message that is mostly unknown stays as it is."""
    return _translate(message, _catalogues(language, problem, faults=True))


def translate_picture(svg: str, language: str, problem: Problem | None = None) -> str:
    """Translates the captions and labels of a visualiser's picture."""
    catalogues = _catalogues(language, problem)

    def translate(found: re.Match[str]) -> str:
        text = unescape(found[2])
        translation = _translate(text, catalogues)
        return found[0] if translation == text else found[1] + escape(translation)

    return _SVG_TEXT.sub(translate, svg) if catalogues else svg


def translate_result(result: SubmissionResult, language: str, problem: Problem | None) -> SubmissionResult:
    """Returns a copy for display, with its messages and pictures translated."""
    has_fault = Verdict.JE in (result.verdict, *(test.verdict for test in result.tests))
    catalogues = _catalogues(language, problem, faults=has_fault)
    if not catalogues:
        return result

    def translate_call(line: str) -> str:
        found = _CALL.fullmatch(line)
        return f"{found[1]} {_translate(found[2], catalogues)}{found[3]}" if found else line

    def translate(test: TestResult) -> TestResult:
        evidence = test.evidence
        if evidence and evidence.picture:
            evidence = replace(evidence, picture=translate_picture(evidence.picture, language, problem))
        if evidence and (calls := evidence.calls):
            evidence = replace(evidence, calls=replace(calls, lines=tuple(map(translate_call, calls.lines))))
        return replace(test, message=_translate(test.message, catalogues), evidence=evidence)

    # When judge stops a compiler, it adds the reason as the last line of the compiler's output.
    log, newline, last_line = result.compile_output.rpartition("\n")
    return replace(
        result,
        message=_translate(result.message, catalogues),
        compile_output=log + newline + _translate(last_line, catalogues),
        tests=tuple(map(translate, result.tests)),
    )


def _catalogues(language: str, problem: Problem | None, *, faults: bool = False) -> _Catalogues:
    """The many patterns for `faults` are kept away from ordinary verdicts, which they could only garble."""
    language = language.partition("-")[0].lower()
    if language == "en" or not language.isalpha():
        return ()
    folders = (problem.folder, LOCALE) if problem else (LOCALE,)
    paths = [folder / f"messages.{language}.po" for folder in folders]
    paths += [LOCALE / f"faults.{language}.po"] if faults else []
    return tuple((path, path.stat().st_mtime_ns) for path in paths if path.is_file())


@lru_cache(maxsize=64)
def _patterns(catalogues: _Catalogues) -> list[_Pattern]:
    return sorted((each for path, _ in catalogues for each in read_patterns(path)), key=_Pattern.rank)


def read_patterns(path: Path) -> Iterator[_Pattern]:
    """A fault in the file is only logged, as a page in English is better than no page."""
    from babel.messages.pofile import PoFileError, read_po  # slow to import, and English does not need it

    warn = logging.getLogger(__name__).warning
    try:
        if path.stat().st_size > _MAX_CATALOGUE_BYTES:
            raise ValueError(f"it is larger than {_MAX_CATALOGUE_BYTES >> 10} KiB")
        catalogue = read_po(StringIO(decode(path.read_bytes(), path), newline=None), abort_invalid=True)
    except (OSError, UsageError, ValueError, LookupError, PoFileError) as error:
        warn("%s is not used, as it is not a .po file in UTF-8 that judge can read: %r", path, str(error))
        return
    for entry in catalogue:
        if entry.id and entry.string and isinstance(entry.id, str) and isinstance(entry.string, str):
            pieces = _PLACEHOLDER.split(entry.id)
            if set(_PLACEHOLDER.findall(entry.string)) <= set(pieces[1::2]):
                yield _Pattern(tuple(pieces[::2]), tuple(pieces[1::2]), entry.string)
            else:
                warn("%s:%s: this msgstr has a placeholder that its msgid lacks", path, entry.lineno)


@lru_cache(maxsize=4096)
def _translate(message: str, catalogues: _Catalogues) -> str:
    start = f"{message}\n"[:_MAX_MESSAGE_CHARACTERS].rpartition("\n")[0] if catalogues else ""
    lines = (line and _translate_line(line, _patterns(catalogues)) for line in start.split("\n"))
    return "\n".join(lines) + message[len(start) :]


def _translate_line(line: str, patterns: list[_Pattern]) -> str:
    patterns = [each for each in patterns if all(literal in line for literal in each.literals)]
    known: dict[str, tuple[str, int]] = {}

    def best(text: str) -> tuple[str, int]:
        """The translation that leaves the fewest letters untranslated, and how many it leaves."""
        if text in known:
            return known[text]
        masked = _masked(text)
        known[text] = text, _letters(masked)
        for pattern in patterns:
            if known[text][1] == 0 or len(known) > _MAX_STEPS:
                break
            if (values := pattern.match(text, masked)) is not None:
                parts = {
                    name: (value, 0) if name.endswith("text") else best(value)
                    for name, value in zip(pattern.names, values, strict=True)
                }
                left = sum(count for _, count in parts.values())
                # "{one} or {other}" is for short terms, and must not split an unknown sentence.
                is_stray = 0 < _letters("".join(pattern.literals)) <= 3 and left > _MAX_JOINED_LETTERS
                if left < known[text][1] and not is_stray:
                    known[text] = _filled(pattern.translation, parts), left
        return known[text]

    translation, left = best(line)
    return translation if _letters(_masked(line)) - left >= min(left, _SURE_LETTERS) else line


def _filled(translation: str, parts: dict[str, tuple[str, int]]) -> str:
    return _PLACEHOLDER.sub(lambda found: parts[found[1]][0], translation)


def _masked(text: str) -> str:
    """Blanks out what is between double quotes, so that no pattern matches there."""
    return _QUOTED.sub(lambda found: '"' + "\0" * (len(found[0]) - 2) + '"', text)


def _letters(text: str) -> int:
    return sum(map(str.isalpha, _PATH.sub("", text)))
