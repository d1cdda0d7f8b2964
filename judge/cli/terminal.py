"""Writes to the terminal. Users' text goes through `printable`, so that it cannot drive the terminal."""

import json
import os
import sys
from collections.abc import Collection, Sequence
from pathlib import Path

import click
import msgspec

from judge.errors import JudgeError, describe_error
from judge.model import Verdict
from judge.model.results import JSON_FORMAT
from judge.naming import storable
from judge.reports.formatting import columns, visible

printable = visible
_VERDICT_COLOURS = {Verdict.AC: "green", Verdict.CE: "yellow", Verdict.JE: "magenta"}


def paint(text: str, colour: str | None = None, *, bold: bool = False, dim: bool = False) -> str:
    """Styled text for `echo`, which drops the style unless it writes to a terminal."""
    if os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb":
        return text
    return click.style(text, fg=colour, bold=bold or None, dim=dim or None)


def paint_verdict(verdict: Verdict, text: str | None = None) -> str:
    return paint(text or verdict.value, _VERDICT_COLOURS.get(verdict, "red"), bold=True)


def echo(text: str = "", *, err: bool = False) -> None:
    encoding = getattr(sys.stderr if err else sys.stdout, "encoding", None) or "utf-8"
    click.echo(text.encode(encoding, "replace").decode(encoding), err=err)


def warn(message: str) -> None:
    echo(f"{paint('Warning:', 'yellow', bold=True)} {printable(message)}", err=True)


def print_written(path: Path) -> None:
    echo(f"Wrote {printable(storable(str(path)))}", err=True)


def print_error(error: JudgeError | OSError) -> None:
    faults = getattr(error, "faults", ())
    text = (
        "\n  ".join([f"found {len(faults)} faults:", *faults]) if len(faults) > 1 else describe_error(error)
    )
    echo(f"{paint('Error:', 'red', bold=True)} {printable(text)}", err=True)


def emit_json(value: object) -> None:
    try:
        click.echo(msgspec.json.format(json.dumps(value)))  # json's own indenting is several times slower
    except msgspec.DecodeError:  # it holds a path that is not UTF-8
        click.echo(json.dumps(value, indent=2))


def emit_facts(**facts: object) -> None:
    """Prints them as JSON, after the number of the format."""
    emit_json({"format": JSON_FORMAT, **facts})


def width(text: str) -> int:
    """The number of terminal columns that `text` takes, ignoring its colour codes."""
    return columns(click.unstyle(text))


def clipped(text: str, most: int) -> str:
    return text if len(text) <= most else text[: max(0, most - 1)] + "…"


def print_table(
    rows: Sequence[Sequence[str]],
    header: Sequence[str] = (),
    *,
    right: Collection[int] = (),
    indent: str = "",
) -> None:
    """Cells may be painted, and must have been through `printable`. `right` lists columns to align right."""
    rows = [[paint(cell, dim=True) for cell in header], *rows] if header else rows
    rows = [[cell.replace("\n", " ") for cell in row] for row in rows]
    widths = [max(map(width, column)) for column in zip(*rows, strict=True)]
    lines = []
    for row in rows:
        gaps = [" " * (most - width(cell)) for cell, most in zip(row, widths, strict=True)]
        cells = (
            gaps[index] + cell if index in right else cell + gaps[index] for index, cell in enumerate(row)
        )
        lines.append((indent + "  ".join(cells)).rstrip())
    if lines:
        echo("\n".join(lines))
