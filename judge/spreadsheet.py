"""Reads CSV files as people and spreadsheets save them, and writes CSV files that are safe to open."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Mapping, Set
from contextlib import suppress
from itertools import islice

from judge.errors import UsageError
from judge.model import MIB, Frozen
from judge.naming import fold
from judge.text import decode

_SEPARATORS = ",;\t|"
_ROWS_ABOVE_HEADER = 50
# What a spreadsheet would run as a formula, or turn into another number or a date.
_NOT_KEPT_AS_TEXT = re.compile(r"[=+\-@\t\r].*|0\d+|\d{12,}|\d+([-/.:,]\d+)+|\d+[eE][+-]?\d+", re.DOTALL)

Row = tuple[int, list[str]]  # the number of the row's first line, and its cells


class Sheet(Frozen):
    header_line: int
    headings: list[str]  # the header's cells, in lower case with nothing between the words
    columns: dict[str, int]  # the position of each column that was found
    rows: Iterator[Row]  # those below the header that are not empty, each as wide as the header


def read(content: bytes, name: str, headings: Mapping[str, str], required: Set[str]) -> Sheet | None:
    """Finds the header and the rows below it. Returns None if no row names all the `required` columns.

    `headings` gives the accepted headings of each column, best first and separated by spaces. The header
    is the first of the rows that name the most columns, because a title above it may be a word like "Team".
    """
    text = decode(content, name, save_as="CSV UTF-8")
    candidates = []
    for separator in _SEPARATORS:
        with suppress(UsageError):  # this may be the wrong separator
            for line, row in islice(_rows(name, text[:MIB], separator, strict=False), _ROWS_ABOVE_HEADER):
                found = [re.sub(r"[\W_]+", "", fold(cell)) for cell in row]
                if required <= (columns := _columns(found, headings)).keys():
                    candidates.append(Sheet(line, found, columns, _body(name, text, separator, line, row)))
    return max(candidates, key=lambda sheet: (len(sheet.columns), -sheet.header_line), default=None)


def _rows(name: str, text: str, separator: str, *, strict: bool) -> Iterator[Row]:
    file = io.StringIO(text, newline="")
    reader = csv.reader(file, delimiter=separator, skipinitialspace=True, strict=strict)
    line = 1
    try:
        for row in reader:
            yield line, list(map(str.strip, row))
            line = reader.line_num + 1
    except csv.Error as error:
        raise UsageError(f"{name}:{line}: not CSV ({error}); look for a stray quote") from None


def _body(name: str, text: str, separator: str, header_line: int, header: list[str]) -> Iterator[Row]:
    width = len(header)
    for line, row in _rows(name, text, separator, strict=True):
        if line <= header_line or not any(row) or row == header:  # files may be joined end to end
            continue
        if any(row[width:]):
            raise UsageError(
                f"{name}:{line}: more cells than the header has; quote any cell that holds '{separator}'"
            )
        yield line, row if len(row) == width else (row + [""] * width)[:width]


def _columns(found: list[str], headings: Mapping[str, str]) -> dict[str, int]:
    columns: dict[str, int] = {}
    for column, spellings in headings.items():
        places = (found.index(spelling) for spelling in spellings.split() if spelling in found)
        if (place := next((at for at in places if at not in columns.values()), None)) is not None:
            columns[column] = place
    return columns


def write(rows: Iterable[Iterable[object]], *, line_end: str = "\r\n") -> bytes:
    """Text cells stay text in a spreadsheet. The file has a byte order mark, or Excel would misread UTF-8."""
    file = io.StringIO()
    csv.writer(file, lineterminator=line_end).writerows(
        [_as_cell_text(cell) if isinstance(cell, str) else cell for cell in row] for row in rows
    )
    return file.getvalue().encode("utf-8-sig")


def _as_cell_text(text: str) -> str:
    # In countries that separate cells with semicolons, a spreadsheet starts a new cell even inside quotes.
    return re.sub(r";(?=[\s\"]*[=+\-@])", ";'", f"'{text}" if _NOT_KEPT_AS_TEXT.fullmatch(text) else text)
