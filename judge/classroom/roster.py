"""Reads a course platform's list of students or grades, and fills one column of it. It opens no file."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction

from msgspec.structs import replace

from judge import spreadsheet
from judge.classroom.people import Person
from judge.classroom.rules import Grade
from judge.errors import UsageError
from judge.model import MIB, Frozen, round_score
from judge.naming import fold, tidy
from judge.standings.logs.times import parse_number

MAX_BYTES = 16 * MIB
_HEADINGS = {
    "id": "identifier id orgdefinedid sid 식별자",
    "number": "studentid studentnumber studentno idnumber sisuserid rosteridentifier 학번",
    "login": "username sisloginid login loginid githubusername userid netid 아이디",
    "mail": "email emailaddress mail 이메일 이메일주소",
    "name": "student fullname name studentname 이름 성명",
    "given": "firstname givenname",
    "family": "lastname surname familyname 성",
    "group": "group groupname team teamname 그룹 모둠 조",
    "submitted": "lastmodifiedsubmission submissiontimestamp submissiontime submitted submittedat",
    "grade": "grade pointsawarded score points mark 성적 점수",
    "maximum": "maximumgrade pointsavailable maxpoints 최대성적 최고성적",
}
_ID_COLUMNS = ("id", "number", "login", "mail")
# The heading of a column of grades, on the platforms that have one column for each assignment.
_GRADE_HEADINGS = {
    "canvas": r"(?P<title>.+?) ?[(\uff08]\d+[)\uff09]",
    "blackboard": r"(?P<title>.+?) *\[[^\]:]+: *(?P<maximum>[\d.,]+)[^\]]*\] *\| *\d+",
    "brightspace": r"(?P<title>.+?)[ _]points[ _]grade(?:.*?max.?points\W*(?P<maximum>[\d.,]+).*)?",
}
_PARTICIPANT = re.compile(r"(?:\D{4,}(?<![A-Z_-])|[^\x00-\x7f]\D+)([1-9]\d*)")
_LEAST_MOODLE_COLUMNS = 8
# What stands in place of an id or a name in a row that a spreadsheet's user added.
_NOT_A_STUDENT = re.compile(
    r"\W*|[(\[].*[)\]]|(?:(?:grand )?totals?|average|합계|총계|평균):?", re.IGNORECASE
)
_EXCUSED = "EX"


class Column(Frozen):
    place: int  # one past the last column, for a new one
    heading: str
    title: str
    maximum: Fraction | None = None
    decimal_comma: bool = False
    maximum_text: str = ""


class UnclearColumn(UsageError):
    """No one column can be chosen. `choices` lists the headings that could be meant."""

    def __init__(self, cause: str, choices: str) -> None:
        super().__init__(f"{cause}; choose one with --column: {choices}")
        self.choices = choices


class Roster:
    """`platform` is the id of the platform that exported it, or "" for any other list of students."""

    def __init__(self, content: bytes, name: str) -> None:
        if len(content) > MAX_BYTES:
            raise UsageError(f"{name}: a roster may be at most {MAX_BYTES // MIB} MiB")
        if content.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0")):
            raise UsageError(f"{name}: this is a workbook or a zip; export the roster as CSV")
        sheet = spreadsheet.read(content, name, _HEADINGS, set())
        if sheet is None:
            raise UsageError(f"{name}: the roster is empty")
        self.name, self._content, self._sheet = name, content, sheet
        self._rows, self._columns = list(sheet.rows), dict(sheet.columns)
        self.platform = self._platform()
        if self.platform == "moodle":  # its headings are translated, but these two always come first
            self._columns = {"id": 0, "name": 1} | self._columns
        if not self._columns.keys() & {*_ID_COLUMNS, "name", "family"}:
            raise UsageError(f"{name}: no row names the columns; add a header such as: id,name,email")
        self._rows_of: dict[str, list[spreadsheet.Row]] = defaultdict(list)
        self.people = list(self._read_people())
        if not self.people:
            raise UsageError(f"{name}: there is nobody below the header")

    @property
    def has_many_assignments(self) -> bool:
        """Whether it is a whole course's gradebook, in which a column is named for its assignment."""
        return self.platform in (*_GRADE_HEADINGS, "gradescope")

    def column(self, wanted: str | None = None, titles: Sequence[str] = ()) -> Column:
        """The column to fill. Where several could be meant, one of the assignment's `titles` may decide."""
        header, found = self._sheet.header, list(self._grade_columns())
        if wanted:
            chosen = [each for each in found if fold(wanted) in (fold(each.heading), fold(each.title))]
            places = [at for at, heading in enumerate(header) if fold(heading) == fold(wanted)]
            chosen = chosen or [self._column(at, header[at]) for at in places]
        else:
            chosen = [each for each in found if fold(each.title) in map(fold, titles)] or found
        if len(chosen) == 1:
            if (text := chosen[0].maximum_text) and chosen[0].maximum is None:
                raise UsageError(
                    f"{self.name}: the maximum of the column '{chosen[0].heading}' is '{text}', "
                    "which is not a number; judge can fill only a column of points"
                )
            return chosen[0]
        if not chosen and self.platform in ("", "github"):
            return Column(len(header), wanted or "Grade", wanted or "Grade")
        choices = ", ".join(f"'{each.heading}'" for each in chosen or found) or ", ".join(header)
        cause = "several columns could take the grades" if chosen else "no column is clearly for the grades"
        if wanted and not chosen:
            cause = f"no column is named '{wanted}'"
        raise UnclearColumn(f"{self.name}: {cause}", choices)

    def submitted(self, person: Person, column: Column) -> str:
        """When the person handed in, as the roster spells it, or "" if it does not say."""
        place = self._beside(column.heading, "Submission Time") or self._columns.get("submitted")
        return "" if place is None else self._rows_of[person.id][0][1][place].strip("-")

    def filled(self, column: Column, grades: Mapping[str, Grade]) -> bytes:
        """The roster with the grades, which are by person's id, in the column. No other byte changes.

        Scores are scaled to the column's maximum. The cell of an open score stays as it is, and so does
        one that says that the student is excused.
        """
        cells = {line: text for _, line, _, text in self._new_cells(column, grades)}
        if column.place == len(self._sheet.header):
            cells = {line: "" for line, _ in self._rows} | cells
            cells[self._sheet.header_line] = spreadsheet.as_cell_text(column.heading)
        return spreadsheet.with_cells(self._content, self._sheet, column.place, cells)

    def replaced(self, column: Column, grades: Mapping[str, Grade]) -> list[Person]:
        """Those for whom the column already holds another score than `filled` gives, other than zero."""
        cells = self._new_cells(column, grades)
        return [person for person, _, old, new in cells if _number(old) and _number(old) != _number(new)]

    def _new_cells(
        self, column: Column, grades: Mapping[str, Grade]
    ) -> Iterator[tuple[Person, int, str, str]]:
        """Yields a person, their line, and the cell's old and new text."""
        for person in self.people:
            if (grade := grades.get(person.id)) is None:
                continue
            if (score := grade.score) is not None:
                if column.maximum and grade.maximum:
                    score *= column.maximum / grade.maximum
                text = str(round_score(score)).replace(".", "," if column.decimal_comma else ".")
            elif grade.excused and self.platform == "canvas":
                text = _EXCUSED
            else:
                continue
            for line, row in self._rows_of[person.id]:
                old = row[column.place] if column.place < len(row) else ""
                if old.upper() != _EXCUSED or grade.override is not None:
                    yield person, line, old, text

    def _platform(self) -> str:
        headings, header = set(self._sheet.headings), self._sheet.header
        if "githubusername" in headings:
            return "github"
        if "endoflineindicator" in headings or "orgdefinedid" in headings:
            return "brightspace"
        if any(self._beside(heading, "Max Points") for heading in header):
            return "gradescope"
        if any(re.search(r"\] *\| *\d+$", heading) for heading in header):
            return "blackboard"
        has_assignment = any(re.fullmatch(_GRADE_HEADINGS["canvas"], heading) for heading in header)
        if "id" in headings and (
            headings & {"sisuserid", "sisloginid"} or (has_assignment and "section" in headings)
        ):
            return "canvas"
        # Moodle translates its headings, but each identifier is a word and a number: "Participant 7".
        cells = [row[self._columns.get("id", 0)] for _, row in self._rows]
        cells = [cell for cell in cells if not _NOT_A_STUDENT.fullmatch(cell)]
        is_numbered = cells and all(map(_PARTICIPANT.fullmatch, cells))
        if is_numbered and ("maximumgrade" in headings or len(header) >= _LEAST_MOODLE_COLUMNS):
            return "moodle"
        return ""

    def _read_people(self) -> Iterator[Person]:
        seen: dict[Person, Person] = {}
        for line, row in self._rows:
            cells = defaultdict(str, {key: tidy(row[at]) for key, at in self._columns.items()})
            ids = {key: id for key in _ID_COLUMNS if (id := _as_id(cells[key]))}
            platform_id = ""
            if self.platform == "moodle":
                platform_id = _PARTICIPANT.sub(r"\1", ids.get("id", ""))
            elif self.platform == "canvas":
                platform_id = ids.pop("id", "")
                if not platform_id and not ids:
                    continue  # such as the row of points possible
            name = cells["name"] or tidy(f"{cells['given']} {cells['family']}")
            if cells["family"] not in name:  # beside a column of family names, "Name" holds the given ones
                name = f"{name} {cells['family']}"
            login = ids.get("login", "") if self.platform == "blackboard" else ""
            id = platform_id or login or next(iter(ids.values()), name)
            if _NOT_A_STUDENT.fullmatch(id) and _NOT_A_STUDENT.fullmatch(name):
                continue
            read = Person(id, name or id, tuple(ids.values()), platform_id, cells["group"])
            # Two rows with the same ids are one person, but two with only the same name may be two.
            if read not in seen or not (ids or platform_id):
                seen[read] = replace(read, id=f"{id}, line {line}") if id in self._rows_of else read
                yield seen[read]
            self._rows_of[seen[read].id].append((line, row))

    def _grade_columns(self) -> Iterator[Column]:
        pattern = _GRADE_HEADINGS.get(self.platform)
        for place, heading in enumerate(self._sheet.header):
            if pattern:
                if match := re.fullmatch(pattern, heading, re.IGNORECASE | re.DOTALL):
                    yield self._column(place, match["title"], match.groupdict().get("maximum") or "")
            elif self._beside(heading, "Max Points") or place == self._columns.get("grade"):
                yield self._column(place, heading)

    def _column(self, place: int, title: str, maximum: str = "") -> Column:
        heading = self._sheet.header[place]
        maxima = self._beside(heading, "Max Points") or self._columns.get("maximum")
        if maxima is None and self.platform == "moodle" and place + 1 < len(self._sheet.header):
            maxima = place + 1
        students = dict(row for rows in self._rows_of.values() for row in rows)
        cells = [row[place] for row in students.values()]
        if maxima is not None:
            given = [row[maxima] for row in students.values() if row[maxima]]
            maximum = next(filter(_number, given), next(iter(given), ""))
        elif self.platform == "canvas":  # the row of points possible has a label, and is above the students
            above = (row[place] for line, row in self._rows if line < min(students) and row[0])
            maximum = next(above, "")
        has_comma = any(re.fullmatch(r"\d+,\d\d?", text) for text in (maximum, *cells))
        return Column(place, heading, title, _number(maximum), has_comma, maximum)

    def _beside(self, heading: str, suffix: str) -> int | None:
        """The place of a column such as Gradescope's `Homework 1 - Max Points`."""
        wanted = spreadsheet.heading_key(heading + suffix)
        is_there = spreadsheet.heading_key(heading) and wanted in self._sheet.headings
        return self._sheet.headings.index(wanted) if is_there else None


def _as_id(text: str) -> str:
    """Drops the `#` that Brightspace puts before an id, and the `.0` that some programs put after it."""
    return re.sub(r"^#|(?<=\d)\.0$", "", unicodedata.normalize("NFKC", text))


def _number(text: str) -> Fraction | None:
    with suppress(ValueError):
        return parse_number(fold(text))
    return None
