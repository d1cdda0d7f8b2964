import csv
import io
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from judge.classroom.people import Directory, Person
from judge.classroom.roster import Roster
from judge.classroom.rules import Grade
from judge.errors import UsageError

CANVAS = b"Student,ID,SIS User ID,Section,HW 1 (5),HW 2 (6),Final Score\nAnn,1,007,A,3,,\n"


def filled(content, score=Fraction(25, 2), column=None):
    roster = Roster(content, "list.csv")
    grade = Grade(parts=(), maximum=Fraction(100), raw=score)
    return roster.filled(roster.column(column), {person.id: grade for person in roster.people})


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("id,name\r\n007,김\r\n\r\n008\r\n", "id,name,Grade\r\n007,김,12.5\r\n\r\n008,,12.5\r\n"),
        ('Class 3\n\n"ID", Score\n 7 , "1"', 'Class 3\n\n"ID", Score\n 7 ,"12.5"'),
        ("sep=;\rname;score;x\rAnn;1,5;a\r", "sep=;\rname;score;x\rAnn;12,5;a\r"),
        (
            "id,score,max points\n(text),,(pt)\n1.0,,\uff18\nTotal,,8\n",
            "id,score,max points\n(text),,(pt)\n1.0,1,\uff18\nTotal,,8\n",
        ),
        ("학번|이름|점수\n1|김|\n1|김|\n", "학번|이름|점수\n1|김|12.5\n1|김|12.5\n"),
    ],
)
def test_only_the_grades_change(before, after, encoding):
    mark = "\ufeff" * (encoding == "utf-16-be")
    assert filled((mark + before).encode(encoding)) == (mark + after).encode(encoding)


@given(st.lists(st.text('a ,;"\n\r\t김', max_size=6), min_size=2, max_size=2), st.sampled_from(",;\t"))
def test_any_other_cell_survives(cells, separator):
    def table(score):
        file = io.StringIO()
        rows = [["id", "note", "score", "more"], ["1", cells[0], score, cells[1]], ["2", "", score, ""]]
        csv.writer(file, delimiter=separator).writerows(rows)
        return file.getvalue().encode()

    assert filled(table("")) == table("12.5")


def test_a_translated_moodle_worksheet():
    header = "ID;Vollständiger Name;E-Mail-Adresse;Status;Bewertung;Bestwertung;Änderbar;Zuletzt geändert\n"
    content = f"{header}Teilnehmer/in12;Ann Lee;a@example.edu;-;;10,00;Ja;-\n".encode()
    assert [(each.platform_id, each.name) for each in Roster(content, "").people] == [("12", "Ann Lee")]
    assert filled(content, column="bewertung") == content.replace(b";;", b";1,25;")


def test_a_maximum_that_cannot_be_read_is_not_ignored():
    with pytest.raises(UsageError, match="'#REF!', which is not a number"):
        filled(b"id,score,max points\n1,,#REF!\n")


def test_the_column_is_never_guessed():
    roster = Roster(CANVAS, "list.csv")
    assert [roster.column(name).place for name in ("hw 1", "HW 2 (6)")] == [4, 5]
    assert roster.column(None, ["HW 2"]).place == 5
    for wanted, cause in ((None, "several columns"), ("HW", "no column is named 'HW'")):
        with pytest.raises(UsageError, match=rf"{cause}.*--column: 'HW 1 \(5\)', 'HW 2 \(6\)'"):
            roster.column(wanted)
    grades = {"1": Grade(parts=(), maximum=None, raw=Fraction(4))}
    assert [len(roster.replaced(roster.column(name), grades)) for name in ("HW 1", "HW 2")] == [1, 0]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"PK\3\4", "workbook"),
        (b"007,Ann\n008,Bo\n", "no row names the columns"),
        (b"id,name\n", "nobody below"),
        ("id,name\n1,김\n".encode("cp949"), "list.csv:2: not UTF-8"),
        (b"id,name\n1,Lee, Ann\n", "list.csv:2: more cells"),
    ],
)
def test_a_roster_that_cannot_be_read(content, cause):
    with pytest.raises(UsageError, match=cause):
        Roster(content, "list.csv")


@pytest.mark.parametrize(
    ("text", "ids"),
    [
        ("7", "007"),
        ("ann marie LEE", "007"),
        ("leeannmarie", "007"),
        ("20_김철수", "20"),
        ("김 철수", "20 21"),
        ("Renée", "30"),
        ("Rènee", "30 31"),
        ("Ann", ""),
    ],
)
def test_finding_a_student(text, ids):
    names = {"007": "Lee, Ann Marie", "20": "철수 김", "21": "김철수", "30": "Renée", "31": "Renee"}
    directory = Directory(Person(id, name, (id,)) for id, name in names.items())
    assert [person.id for person in directory.find(text)] == ids.split()
