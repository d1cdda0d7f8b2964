"""Joining a course, and its grades from the first attempt to the upload file."""

import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from judge.server import throttle
from judge.server.backups import back_up, restore
from judge.server.courses import enrolling
from judge.server.courses.grades import Gradebook, students_of
from judge.server.models import Enrolment, Homework, Judgement, Package, Problem, Worker
from judge.server.refusals import Refusal
from tests.server.conftest import empty_database
from tests.server.courses.term import CANVAS, DAY, PACKAGE
from tests.server.queue.sums import LUCKY, RIGHT
from tests.server.storage.test_backups import everything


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


def test_taking_a_row_keeps_what_was_decided_for_the_row_and_for_the_account(term):
    term.roster()
    row = Enrolment.objects.get(roster_name="Lee, Ann")
    for_row = {"due": term.typed(200), "comment": "For the row", "problem-sum": "7"}
    term.post("abe", f"{term.work}/students/{row.pk}", **for_row)
    term.decide("ada", comment="For the account", score="0")
    term.post("ada", "/courses", code=code_of("Lee, Ann"))
    kept = term.row("ada").terms.values_list("due", "comment", "marks", "score").get()
    assert kept == (term.at(200), "For the account", {"sum": "7"}, "0")


def test_the_staff_hear_of_work_that_was_judged_on_a_replaced_package(term):
    def pages(expected):
        upload = term.post("abe", f"{term.work}/upload", expected).getvalue().decode()
        return term.text("abe", f"{term.work}/gradebook"), upload

    term.roster()
    for who, name in (("ada", "Lee, Ann"), ("bob", "Ray, Bob")):
        term.post(who, "/courses", code=code_of(name))
        term.hand_in(who, LUCKY)
    term.upload({**PACKAGE, "quiet1.out": "3\n"})
    term.minute = 5
    term.hand_in("bob", LUCKY)
    term.minute = 101
    book, upload = pages(409)
    assert "has changed: <bdi>Lee, Ann</bdi>" in book
    assert "has changed: Lee, Ann" in upload and "Ray, Bob" not in upload
    term.post("abe", f"{term.work}/rejudge")
    term.judge()
    assert "has changed" not in "".join(pages(200))


def test_penalties_extensions_and_marks_survive_a_rejudge(term):
    term.rules(late_percent="10")
    term.hand_in("ada", RIGHT)
    term.minute = 100 + DAY + 1
    term.hand_in("ada", LUCKY)
    term.hand_in("bob", RIGHT)
    assert (term.grade("ada"), term.grade("bob")) == ((25, 10, None, 15), (50, 10, None, 40))
    own = term.text("ada", term.work)
    assert own.count(">Late<") == 1 and "/ 100" not in own
    assert "scores 50 of 50" in term.text("bob", f"{term.home}/submissions/{term.latest.pk}")
    assert "<dd>50</dd>" in term.text("bob", f"{term.work}/problems/sum")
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
    term.minute = 101
    assert "Students who are not in this file: bob" in upload(409)
    assert upload(200, anyway="on") == CANVAS.replace("A,,4", "A,5,4")
    row = Enrolment.objects.get(roster_name="Ray, Bob")
    assert "It is not a zero" in term.text("abe", f"{term.work}/students/{row.pk}")
    term.post("tess", f"{term.home}/people/{term.row('bob').pk}", row=row.pk)
    filled = CANVAS.replace("A,,4", "A,5,4").replace("A,,2", "A,0,2")
    assert upload(200) == filled.replace("A,,3", "A,10,3")
    term.latest.judgements.update(verdict="JE", score_text="0")
    assert term.grade("bob") == (None, 0, None, None)
    assert upload(200, anyway="on") == filled
    fresh = SimpleUploadedFile("new.csv", CANVAS.replace("Loops", "Week 1").encode())
    asked = upload(400, export=fresh)
    assert "Type the column to fill" in asked and 'name="had_export"' in asked
    assert "Choose the file again" in upload(400, had_export="", anyway="on")


def test_a_grade_is_in_no_total_or_upload_until_the_students_own_deadline(term):
    def state(who):
        rows = term.client("abe").get(f"{term.home}/grades.csv").getvalue().decode().splitlines()
        upload = term.post("abe", f"{term.work}/upload", 200, anyway="on").getvalue().decode().splitlines()
        [row], [cells] = ([each for each in lines if who in each] for lines in (rows, upload))
        return *row.split(",")[-3:], cells.split(",")[-2]

    term.rules(grace=5)
    term.roster()
    for who, name in (("ada", "Lee, Ann"), ("bob", "Ray, Bob")):
        term.post(who, "/courses", code=code_of(name))
    term.decide("bob", due=term.typed(200))
    term.hand_in("ada", LUCKY)
    waiting = "not due yet", "0", "0", ""
    for term.minute, ann, bob in [
        (105, waiting, waiting),
        (106, ("25", "25", "50", "5"), waiting),
        (206, ("25", "25", "50", "5"), ("0", "0", "50", "0")),
    ]:
        assert (state("Lee"), state("Ray")) == (ann, bob)
    term.minute = 150
    assert "has not passed: Ray, Bob<" in term.post("abe", f"{term.work}/upload", 409).text
    assert term.text("abe", f"{term.home}/gradebook").count("Not due yet") == 1
    assert Gradebook(Homework.objects.get(), students_of(term.course)).mean == 12.5  # of Ann and Dee
    for given in ({"score": "40"}, {"problem-sum": "40"}):
        term.decide("bob", due=term.typed(200), **given)
        assert state("Ray") == ("40", "40", "50", "8")


def test_a_teacher_can_take_a_problem_that_the_archive_has_corrected(term):
    def offers():
        pages = (term.text("tess", f"{term.work}/{end}") for end in ("problems", "gradebook"))
        return ['name="existing" value="add"' in each for each in pages]

    titled = {"problem.yaml": "title: A & B\ntime_limit: 5\nscoring: each\n"}
    term.publish("add", {**PACKAGE, **titled, "quiet1.out": "0\n"})
    term.post("tess", f"{term.work}/problems", existing="add", points="10")
    term.hand_in("ada", RIGHT, "add")
    assert offers() == [False, False]
    term.publish("add", PACKAGE, hidden=True)
    assert offers() == [False, False]
    term.publish("add", PACKAGE)
    assert offers() == [True, True] and term.grade("ada")[0] == 7.5
    assert re.findall(r"A &\S* B", term.text("tess", f"{term.work}/problems")) == ["A &amp; B"] * 2
    term.post("tess", f"{term.work}/problems", existing="add")
    assert offers() == [False, False] and "needs a rejudge" in term.text("abe", f"{term.work}/gradebook")
    term.post("abe", f"{term.work}/rejudge")
    term.judge()
    assert term.grade("ada")[0] == 10


def test_a_backup_holds_a_course(term, home, tmp_path, monkeypatch):
    monkeypatch.setenv("JUDGE_HOME", str(home))
    term.rules(late_percent="12.5", grace=5)
    term.roster()
    term.post("ada", "/courses", code=code_of("Lee, Ann"))
    term.decide("ada", due=term.typed(150), **{"problem-sum": "7.5"})
    term.post("abe", term.hand_in("ada", LUCKY), text="안녕")
    Worker.objects.update(stopped=term.at(0))
    before = everything()
    back_up(tmp_path / "site.zip")
    empty_database()
    restore(tmp_path / "site.zip")
    assert everything() == before and term.grade("ada") == (25, 0, 7.5, 7.5)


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


def test_homework_is_deleted_with_its_packages_unless_it_has_students_work(term):
    term.hand_in("tess", RIGHT)
    term.hand_in("ada", RIGHT)
    term.post("tess", f"{term.work}/rules", 409, action="delete")
    term.latest.delete()
    Judgement.objects.update(state="cancelled", finished=None)  # as when a rejudge overtakes it
    name = Problem.objects.get().name
    term.post("tess", f"{term.work}/rules", action="delete")
    term.post("tess", f"{term.home}/settings", action="delete")
    assert not (Enrolment.objects.exists() or Problem.objects.exists() or Package.objects.exists())
    feed = term.client().get("/api/contests/practice/event-feed?stream=false")
    assert feed.status_code == 200 and name.encode() not in feed.getvalue()


def test_late_work_is_taken_only_at_a_price_or_before_a_cutoff(term):
    def send(expected):
        term.post("ada", f"{term.work}/problems/sum", expected, source=RIGHT, language="python")

    term.minute = 110
    send(403)
    for rule in ({"grace": 10}, {"late_percent": 5}, {"cutoff": term.typed(110)}):
        term.rules(**rule)
        send(302)


def test_students_hear_of_a_new_deadline_and_of_grades_that_they_can_see(term):
    term.rules(due=term.typed(90))
    assert "Your deadline for Loops has changed" in term.text("ada", "/inbox")
    term.decide("bob", due=term.typed(200))
    term.minute = 91
    term.post("tess", f"{term.work}/publish")
    assert ["are published" in term.text(who, "/inbox") for who in ("ada", "bob")] == [True, False]
