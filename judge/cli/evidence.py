"""Shows a test's input, output and expected output."""

import os
import shutil
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from pathlib import Path

from judge.cli.terminal import clipped, echo, paint, printable, width
from judge.grading.excerpts import BRIEF_LINES
from judge.model import Evidence, Excerpt
from judge.reports.formatting import file_size

_BLANKS = str.maketrans({" ": "·", "\t": "→"})
_INDENT = "  "
_BLANK_LETTERS = "\u115f\u1160\u2800\u3164\uffa0"  # Unicode counts these as printable
_BATCH_LINES = 1000


def _plain(text: str) -> str:
    """Gives a sign to each character that would look like a space, or like nothing."""
    text = text.replace("\t", " ")
    if not text.isascii() or "\x7f" in text:
        text = "".join(f"<U+{ord(each):04X}>" if _is_invisible(each) else each for each in text)
    return printable(text)


def _with_blanks(text: str) -> str:
    return _plain(text.translate(_BLANKS))


def _turn(line: str) -> str:
    """Sets a dialogue's line apart from the sign that says who wrote it."""
    return _plain(f"{line[0]} {line[1:]}" if line.startswith(("<", ">")) else line)


def print_evidence(evidence: Evidence, *, whole: bool = False) -> None:
    show = partial(print_excerpt, whole=whole)
    compared = _with_blanks if evidence.blanks_matter else _plain
    show("Test", evidence.assertion)
    show("Calls", evidence.calls, from_end=True)
    show("Input", evidence.input)
    show("Dialogue (< from the judge, > from the program)", evidence.dialogue, from_end=True, spell=_turn)
    if evidence.output and (evidence.output.size_bytes or not evidence.stderr):
        show("Output", evidence.output, "red", spell=compared)
    show("Expected", evidence.expected, "green", spell=compared)
    show("One right output", evidence.one_answer)
    show("Standard error", evidence.stderr, from_end=True)


def print_excerpt(
    title: str,
    excerpt: Excerpt | None,
    colour: str | None = None,
    *,
    spell: Callable[[str], str] = _plain,
    from_end: bool = False,
    whole: bool = False,
) -> None:
    """`spell` makes a line ready to print. With `whole`, prints all of the file, if it was kept."""
    if excerpt is None:
        return
    if whole and excerpt.path:
        echo(f"\n{paint(title, bold=True)}")
        _print_whole(excerpt.path, spell)
        return
    most = len(excerpt.lines) if whole else BRIEF_LINES
    start = max(0, len(excerpt.lines) - most) if from_end else 0
    shown = range(start, min(len(excerpt.lines), start + most))
    more = excerpt.more or shown.stop < len(excerpt.lines)
    digits = len(str(excerpt.first_line + shown.stop))
    columns = max(64, shutil.get_terminal_size((120, 0)).columns - digits - len(_INDENT) - 4)
    is_cut = more or excerpt.first_line + start > 1 or any(_is_cut(line, columns) for line in excerpt.lines)
    note = "empty" if not excerpt.lines else file_size(excerpt.size_bytes) if is_cut else ""
    if is_cut and excerpt.path:
        note += f", all in {printable(_short(excerpt.path))}"
    echo(f"\n{paint(title, bold=True)}{paint(f' ({note})', dim=True) if note else ''}")
    for index in shown:
        line = excerpt.lines[index]
        gutter = paint(f"{_INDENT}{excerpt.first_line + index:>{digits}} │ ", dim=True)
        if not (excerpt.mark and excerpt.mark[0] == index):
            echo(gutter + clipped(spell(line), columns))
            continue
        _, begin, end = excerpt.mark
        before, marked, after = map(spell, (line[:begin], line[begin:end], line[end:]))
        if len(before + marked + after) > columns and len(before) > columns // 2:
            before = "…" + before[-(columns // 2) :]
        marked = clipped(marked, columns - len(before))
        echo(
            gutter
            + before
            + paint(marked, colour, bold=True)
            + clipped(after, columns - len(before + marked))
        )
        pointer = " " * width(before) + paint("^" * max(1, width(marked)), colour, bold=True)
        echo(paint(f"{_INDENT}{'':>{digits}} │ ", dim=True) + pointer)
    if more:
        echo(paint(f"{_INDENT}{'':>{digits}} ⋮", dim=True))


def whole_text(excerpt: Excerpt | None) -> str:
    """The file's lines, each with a line end. Without a kept file, they are those of the excerpt."""
    lines = () if excerpt is None else _lines(excerpt.path) if excerpt.path else excerpt.lines
    return "".join(f"{line}\n" for line in lines)


def _lines(path: str) -> Iterator[str]:
    with Path(path).open(encoding="utf-8-sig", errors="replace", newline="\n") as file:
        yield from (line.removesuffix("\n").removesuffix("\r") for line in file)


def _print_whole(path: str, spell: Callable[[str], str]) -> None:
    digits = len(str(sum(1 for _ in _lines(path))))
    rows = (
        paint(f"{_INDENT}{number:>{digits}} │ ", dim=True) + spell(line)
        for number, line in enumerate(_lines(path), 1)
    )
    while batch := list(islice(rows, _BATCH_LINES)):
        echo("\n".join(batch))


def _is_invisible(character: str) -> bool:
    return character > "~" and (not character.isprintable() or character in _BLANK_LETTERS)


def _is_cut(line: str, columns: int) -> bool:
    return len(line) > columns or "…" in (line[:1], line[-1:])


def _short(path: str) -> str:
    relative = os.path.relpath(path)
    return path if relative.startswith("..") else relative
