"""Joining a course, and its grades from the first attempt to the upload file."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from judge.server import throttle
from judge.server.courses import enrolling
from judge.server.models import Enrolment
from judge.server.refusals import Refusal
from tests.server.courses.term import CANVAS, DAY, PACKAGE
from tests.server.queue.sums import LUCKY, RIGHT


def code_of(name):
    return enrolling.spelled(Enrolment.objects.get(roster_name=name).code)


def test_guessing_codes_is_limited(make_user):
    course, ada = enrolling.create_course(make_user("tess"), name="C"), make_user("ada")
    statuses = []
    for code in ["wrong", "", *["x"] * (throttle.WRONG_CODES.burst - 2), course.code]:
        with pytest.raises(Refusal) as refused:
            enrolling.join(ada, code)
        statuses.append(refused.value.status)
    assert statuses == [403] * throttle.WRONG_CODES.burst + [429]


def test_a_row_of_the_roster_goes_only_to_the_holder_of_its_code(term):
    term.decide("ada", comment="Kept")
    term.roster()
    assert term.row("bob").roster_id == ""  # although the roster has that login
    code = code_of("Lee, Ann")
    term.post("ada", "/courses", code=f" {code.lower()} ")
    assert (term.row("ada").name, term.row("ada").terms.get().comment) == ("Lee, Ann", "Kept")
    term.post("cyd", "/courses", 403, code=code)
    term.post("ada", "/courses", 409, code=code_of("Ray, Bob"))
    assert code_of("Ray, Bob") not in term.text("abe", f"{term.home}/people")
    term.roster(
        CANVAS.replace("Lee, Ann", "Li, Ann").replace('"Cho, Dee",3,2026003,dee', "Eve,4,2026004,eve")
    )
    names = term.course.enrolments.exclude(roster_id="").values_list("roster_name", "user__username")
    assert set(names) == {("Li, Ann", "ada"), ("Ray, Bob", None), ("Eve", None)}
    term.post("tess", f"{term.home}/people/{term.row('ada').pk}", action="remove")
    assert term.status("ada", term.home) == 404 and code_of("Li, Ann") != code
    term.post("tess", f"{term.home}/settings", action="no-code")
    term.post("cyd", "/courses", 403, code=term.course.code)


def test_penalties_extensions_and_marks_survive_a_rejudge(term):
    term.rules(late_percent="10")
    term.hand_in("ada", RIGHT)
    term.minute = 100 + DAY + 1
    term.hand_in("ada", LUCKY)
    term.hand_in("bob", RIGHT)
    assert (term.grade("ada"), term.grade("bob")) == ((25, 10, None, 15), (50, 10, None, 40))
    assert "quiet1" in term.text("abe", f"{term.work}/failures")
    term.decide("bob", due=term.typed(2 * DAY))
    term.decide("ada", score="33.5", comment="Well tried")
    term.upload({**PACKAGE, "quiet1.out": "3\n", "quiet3.out": "3\n"})
    term.post("abe", f"{term.work}/rejudge")
    term.judge()
    assert (term.grade("ada"), term.grade("bob")) == ((50, 10, 33.5, 33.5), (25, 0, None, 25))
    assert "under way" not in term.text("abe", f"{term.work}/gradebook")
    sheet = term.client("abe").get(f"{term.work}/grades.csv").getvalue().decode()
    assert "ada,(ada),50,50,10,33.5,33.5,1,late,Well tried" in sheet
    term.rules(late_percent="10", counted="best")
    term.decide("bob", excused="on")
    assert b"bob,(bob),excused,0,0" in term.client("abe").get(f"{term.home}/grades.csv").getvalue()


def test_the_upload_file_fills_one_column_and_never_guesses(term):
    def upload(expected, **fields):
        return term.post("tess", f"{term.work}/upload", expected, **fields).getvalue().decode()

    term.roster()
    term.post("ada", "/courses", code=code_of("Lee, Ann"))
    term.hand_in("ada", LUCKY)
    term.hand_in("bob", RIGHT)
    assert "Students who are not in this file: bob" in upload(409)
    assert upload(200, anyway="on") == CANVAS.replace("A,,4", "A,5,4")
    row = Enrolment.objects.get(roster_name="Ray, Bob")
    term.post("tess", f"{term.home}/people/{term.row('bob').pk}", row=row.pk)
    filled = CANVAS.replace("A,,4", "A,5,4").replace("A,,2", "A,0,2")
    assert upload(200) == filled.replace("A,,3", "A,10,3")
    term.latest.judgements.update(verdict="JE", score_text="0")
    assert term.grade("bob") == (None, 0, None, None)
    assert upload(200, anyway="on") == filled
    fresh = SimpleUploadedFile("new.csv", CANVAS.replace("Loops", "Week 1").encode())
    assert "type one of these" in upload(400, export=fresh)


def test_copied_sources_are_listed(term):
    for who, name in (("ada", "total"), ("bob", "s")):
        term.hand_in(who, f"{name} = 0\nfor x in input().split():\n    {name} += int(x)\nprint({name})\n")
    assert "100%" in term.text("abe", f"{term.work}/similar")


def test_bad_input_is_refused_with_its_cause(term):
    assert "at most 128 MiB" in term.upload({"1.in": b"0" * (129 << 20)}, expected=400).text
    assert "judge-upload" not in term.upload({"notes.txt": "x"}, expected=400).text
    assert "c.csv" in term.roster("a;b\n1;2\n", 400).text
    for fields in ({"cutoff": term.typed(50)}, {"late_percent": "101"}, {"due": "0001-01-01T00:00"}):
        term.post("tess", f"{term.work}/rules", 400, **{"title": "T", "due": term.typed(100), **fields})
    term.post("tess", f"{term.home}/settings", 409, action="delete")
    term.post("tess", f"{term.work}/rules", action="delete")
    term.post("tess", f"{term.home}/settings", action="delete")
    assert not Enrolment.objects.exists()
