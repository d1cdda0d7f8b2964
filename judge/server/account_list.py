"""Reads a list of people or teams, as a spreadsheet saves it."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice

from judge.errors import UsageError
from judge.model import MIB, Frozen
from judge.naming import fold, tidy

MAX_BYTES = 16 * MIB
_SEPARATORS = ",;\t|"
_ROWS_ABOVE_HEADER = 50
# The headings of each column, in order of preference, in lower case with nothing between the words.
_HEADINGS = {
    "name": "username login loginname userid user account handle id studentid studentnumber teamid "
    "아이디 학번 name team 이름",
    "display_name": "displayname fullname teamname name team student 팀명 팀 이름 성명",
    "first_name": "firstname givenname",
    "last_name": "lastname surname familyname",
    "affiliation": "affiliation organization organisation institution university school class 소속 학교",
    "password": "password 비밀번호",
    "role": "role type 역할",
}


class Entry(Frozen):
    place: str  # the file and line, for messages
    name: str
    display_name: str = ""
    affiliation: str = ""
    password: str = ""  # empty: one is made up
    role: str = ""


def read_roster(content: bytes, filename: str) -> list[Entry]:
    if len(content) > MAX_BYTES:
        raise UsageError(f"{filename}: a list of accounts may be at most {MAX_BYTES // MIB} MiB")
    try:
        text = content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise UsageError(f"{filename}:{line}: not UTF-8 text; save the list as CSV UTF-8") from None
    separator, header_number, header = _find_header(filename, text)
    columns = _columns(header)
    entries = []
    for number, row in _rows(filename, text, separator, strict=True):
        if number <= header_number or not any(row) or row == header:
            continue
        place = f"{filename}:{number}"
        if any(row[len(header) :]):
            raise UsageError(f"{place}: more cells than the header has; quote any that holds '{separator}'")
        cells = {column: row[at] for column, at in columns.items() if at < len(row)}
        in_parts = f"{cells.pop('first_name', '')} {cells.pop('last_name', '')}"
        cells["display_name"] = tidy(cells.get("display_name") or in_parts)
        cells["affiliation"] = tidy(cells.get("affiliation", ""))
        entries.append(Entry(place, cells.pop("name", ""), **cells))
    if not entries:
        raise UsageError(f"{filename}: there is nobody below the header")
    return entries


def _rows(filename: str, text: str, separator: str, *, strict: bool) -> Iterator[tuple[int, list[str]]]:
    file = io.StringIO(text, newline="")
    reader = csv.reader(file, delimiter=separator, skipinitialspace=True, strict=strict)
    try:
        for row in reader:
            yield reader.line_num, [cell.strip() for cell in row]
    except csv.Error as error:
        raise UsageError(f"{filename}:{reader.line_num}: not CSV ({error}); look for a stray quote") from None


def _find_header(filename: str, text: str) -> tuple[str, int, list[str]]:
    """The first of the rows that name the most columns, since a title may be a word such as "Team"."""
    candidates = [
        (separator, number, row)
        for separator in _SEPARATORS
        for number, row in islice(_rows(filename, text, separator, strict=False), _ROWS_ABOVE_HEADER)
        if "name" in _columns(row)
    ]
    if not candidates:
        raise UsageError(
            f"{filename}: the first row must name the columns, such as: username,name,affiliation"
        )
    return max(candidates, key=lambda each: (len(_columns(each[2])), -each[1]))


def _columns(header: list[str]) -> dict[str, int]:
    headings = [re.sub(r"[\W_]+", "", fold(cell)) for cell in header]
    columns: dict[str, int] = {}
    for column, spellings in _HEADINGS.items():
        places = (headings.index(spelling) for spelling in spellings.split() if spelling in headings)
        if (place := next((at for at in places if at not in columns.values()), None)) is not None:
            columns[column] = place
    return columns
