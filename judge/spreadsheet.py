"""Reads and edits CSV files as people and spreadsheets save them, and writes ones that are safe to open."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Mapping, Set
from contextlib import suppress
from itertools import islice

from judge.errors import UsageError
from judge.model import MIB, Frozen
from judge.naming import fold
from judge.text import decode, marked_encoding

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
    header: list[str]  # its cells as they are spelled
    separator: str


def read(content: bytes, name: str, headings: Mapping[str, str], required: Set[str]) -> Sheet | None:
    """Finds the header and the rows below it. Returns None if no row names all the `required` columns.

    `headings` gives the accepted headings of each column, best first and separated by spaces. The header
    is the first of the rows that name the most columns, because a title above it may be a word like "Team".
    """
    text = decode(content, name, save_as="CSV UTF-8", encoding=marked_encoding(content)).removeprefix(
        "\ufeff"
    )
    candidates = []
    for separator in _SEPARATORS:
        with suppress(UsageError):  # this may be the wrong separator
            for line, row in islice(_rows(name, text[:MIB], separator, strict=False), _ROWS_ABOVE_HEADER):
                found = list(map(heading_key, row))
                if required <= (columns := _columns(found, headings)).keys():
                    body = _body(name, text, separator, line, row)
                    candidates.append(Sheet(line, found, columns, body, row, separator))
    return max(candidates, key=lambda sheet: (len(sheet.columns), -sheet.header_line), default=None)


def heading_key(heading: str) -> str:
    return re.sub(r"[\W_]+", "", fold(heading))


def with_cells(content: bytes, sheet: Sheet, place: int, cells: Mapping[int, str]) -> bytes:
    """The file that `sheet` was read from, with new text in one column of the rows that start on these lines.

    Every other byte stays. The csv module cannot do that, as it forgets how each cell was quoted.
    """
    encoding, separator = marked_encoding(content), sheet.separator
    text = content.decode(encoding)
    cell = re.compile(rf'(?:\ufeff? *"(?:[^"]|"")*+")?[^{separator}\r\n]*')
    pieces, copied, start = [], 0, 0
    for line, line_text in enumerate(io.StringIO(text, newline=""), 1):
        if line in cells:
            end, lacking, old = start - 1, 0, ""
            for index in range(place + 1):
                if index and not text.startswith(separator, end):
                    lacking = place + 1 - index
                    break
                found = cell.match(text, end + 1)
                assert found is not None
                old, end = found[0], found.end()
            new = cells[line]
            if old.endswith('"') or re.search(rf'["{separator}\r\n]', new):
                new = '"' + new.replace('"', '""') + '"'
            pieces += [text[copied : end if lacking else end - len(old)], separator * lacking, new]
            copied = end
        start += len(line_text)
    return "".join([*pieces, text[copied:]]).encode(encoding)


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
        [as_cell_text(cell) if isinstance(cell, str) else cell for cell in row] for row in rows
    )
    return file.getvalue().encode("utf-8-sig")


def as_cell_text(text: str) -> str:
    # In countries that separate cells with semicolons, a spreadsheet starts a new cell even inside quotes.
    return re.sub(r";(?=[\s\"]*[=+\-@])", ";'", f"'{text}" if _NOT_KEPT_AS_TEXT.fullmatch(text) else text)
