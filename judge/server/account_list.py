"""Reads a list of people or teams, as a spreadsheet saves it."""

from judge import spreadsheet
from judge.errors import UsageError
from judge.model import MIB, Frozen
from judge.naming import tidy

MAX_BYTES = 16 * MIB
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
    sheet = spreadsheet.read(content, filename, _HEADINGS, {"name"})
    if sheet is None:
        raise UsageError(
            f"{filename}: the first row must name the columns, such as: username,name,affiliation"
        )
    entries = []
    for line, row in sheet.rows:
        cells = {column: row[at] for column, at in sheet.columns.items()}
        in_parts = f"{cells.pop('first_name', '')} {cells.pop('last_name', '')}"
        cells["display_name"] = tidy(cells.get("display_name") or in_parts)
        cells["affiliation"] = tidy(cells.get("affiliation", ""))
        entries.append(Entry(f"{filename}:{line}", cells.pop("name"), **cells))
    if not entries:
        raise UsageError(f"{filename}: there is nobody below the header")
    return entries
