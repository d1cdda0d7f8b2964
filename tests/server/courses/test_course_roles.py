"""Every page of a course against every role, and what each may learn."""

import re

import pytest
from django.urls import reverse

from judge.server.courses.urls import urlpatterns
from judge.server.models import Homework, Problem, Site
from tests.server.courses.term import PACKAGE
from tests.server.queue.sums import LUCKY, RIGHT

ROLES = ("tess", "abe", "ada", "bob", "cyd")  # teacher, assistant, the author, a classmate, an outsider


def members(status):
    return status, status, status, status, 404


def staff(status):
    return status, status, 403, 403, 404


def teachers(status):
    return status, 403, 403, 403, 404


READ_ONLY = (405,) * 5
# By route: each role's status for GET and for an empty POST.
ROUTES = {
    "courses": ((200,) * 5, (400,) * 5),
    "course": (members(200), READ_ONLY),
    "course-settings": (teachers(200), teachers(400)),
    "course-people": (staff(200), teachers(400)),
    "course-person": (teachers(200), teachers(409)),
    "course-codes": (teachers(200), READ_ONLY),
    "course-grades": (staff(200), READ_ONLY),
    "course-sheet": (staff(200), READ_ONLY),
    "course-new-homework": (teachers(200), teachers(400)),
    "course-submission": ((200, 200, 200, 404, 404), (400, 400, 403, 404, 404)),
    "course-source": ((200, 200, 200, 404, 404), READ_ONLY),
    "homework": (members(200), READ_ONLY),
    "homework-rules": (teachers(200), teachers(400)),
    "homework-problems": (teachers(200), teachers(400)),
    "homework-problem": (members(200), members(400)),
    "homework-pdf": (members(404), READ_ONLY),
    "homework-file": (members(404), READ_ONLY),
    "homework-grades": (staff(200), READ_ONLY),
    "homework-sheet": (staff(200), READ_ONLY),
    "homework-student": (staff(200), staff(302)),
    "homework-failures": (staff(200), READ_ONLY),
    "homework-similar": (staff(200), READ_ONLY),
    "homework-upload": (staff(200), staff(400)),
    "homework-rejudge": (READ_ONLY, staff(302)),
    "homework-publish": (READ_ONLY, teachers(409)),
    "course-leave": (READ_ONLY, (409, 302, 409, 302, 404)),
}


def addresses(term):
    known = {
        "course_id": term.course.pk,
        "homework_id": Homework.objects.get().pk,
        "name": "sum",
        "file": "x",
    }
    found = {}
    for each in urlpatterns:
        known["pk"] = term.latest.pk if "submissions" in str(each.pattern) else term.row("ada").pk
        found[each.name] = reverse(each.name, kwargs={key: known[key] for key in each.pattern.converters})
    return found


def test_every_route_against_every_role(term):
    term.hand_in("ada", LUCKY)
    paths, clients = addresses(term), [term.client(role) for role in ROLES]
    assert set(paths) == set(ROUTES)
    assert all(
        term.client().get(path).url.startswith("/login") for path in paths.values() if path != "/courses"
    )
    found = {
        name: tuple(
            tuple(getattr(client, method)(paths[name]).status_code for client in clients)
            for method in ("get", "post")
        )
        for name in ROUTES
    }
    assert found == ROUTES


def test_the_rest_of_the_site_knows_nothing_of_a_course(term):
    address = term.hand_in("ada", RIGHT + "# ADAS_SOURCE")
    term.post("abe", address, text="A_REMARK")
    term.minute, slug, pk = 200, Homework.objects.get().contest.slug, term.latest.pk
    name = Problem.objects.get().name
    missing = [f"/contests/{slug}", f"/submissions/{pk}", f"/archive/{name}", "/archive/sum"]
    missing += [f"/api/contests/{slug}/{end}" for end in ("submissions", "event-feed?stream=false")]
    lists = ["/archive", "/archive?q=homework", "/contests", "/ranking", "/users/ada", "/submissions"]
    lists += ["/api/contests", "/api/contests/practice/problems", "/api/contests/practice/submissions"]
    for who in (None, "cyd", "bob", "ada", "olga"):
        assert {term.status(who, path) for path in missing} == {404}
        text = "".join(term.text(who, path) for path in lists)
        assert not re.search(f"Hidden Course|Homework sum|Loops|ADAS_SOURCE|{slug}|{name}", text)
    assert "Hidden Course" not in term.text("cyd", "/courses")
    assert ["Loops" in term.text(who, "/inbox") for who in ("ada", "bob", "cyd")] == [True, False, False]
    assert not re.search(r"\bada\b", term.text("bob", term.home) + term.text("bob", term.work))
    term.users["ada"].refresh_from_db()
    assert term.users["ada"].solved_count == 0
    assert term.publish("sum").name == "sum" and Problem.objects.get(name=name).status == "course"


def test_a_site_can_keep_the_making_of_courses_to_its_administrators(term):
    Site.change(teaching_open=False)
    assert "Teach a course" not in term.text("cyd", "/courses")
    term.post("cyd", "/courses", 403, name="Mine")
    term.post("olga", "/courses", name="Ours")
    term.post("cyd", "/courses", code=term.course.code)


def test_homework_is_missing_until_it_opens(term):
    term.rules(opens=term.typed(10))
    term.decide("ada", comment="Early")
    assert "Loops" not in term.text("ada", term.home) + term.text("ada", "/inbox")
    assert term.status("ada", f"{term.work}/problems/sum") == 404
    term.minute = 10
    assert "Homework sum" in term.text("ada", term.work)


def test_hidden_tests_change_no_page_until_the_students_own_time_is_up(term):
    term.rules(cutoff=term.typed(200), counted="best", reveals_data="on")
    term.decide("bob", due=term.typed(300))
    right, lucky, bobs = term.hand_in("ada", RIGHT), term.hand_in("ada", LUCKY), term.hand_in("bob", LUCKY)

    def verdict(who, address):
        return re.sub(r"\d+(\.\d+)?", "", term.text(who, f"{address}?live=1"))

    term.minute = 200
    assert verdict("ada", right) == verdict("ada", lucky)
    pages = "".join(term.text("ada", path) for path in (term.home, term.work, lucky))
    assert "1 passed, 0 failed" in pages and not re.search("70001|quiet|Wrong answer|Your grade", pages)
    term.minute = 201
    assert "70001" in term.text("ada", lucky) and "Your grade" in term.text("ada", term.work)
    assert "Wrong answer" not in term.text("bob", bobs)
    term.post("ada", f"{term.work}/problems/sum", 403, source=RIGHT, language="python")
    term.hand_in("bob", LUCKY)
    term.minute = 301
    term.rules(cutoff=term.typed(200))
    assert "Wrong answer" in term.text("bob", bobs) and "70001" not in term.text("bob", bobs)


@pytest.mark.slow
def test_unit_tests_are_released_by_their_visibility(term):
    marks = ("visible", "after_due_date", "after_published", "hidden")
    tests = "".join(
        f"    def test_{each}(self):\n        self.assertEqual(bank.one(), 1)\n" for each in marks
    )
    visibility = ", ".join(f'"*test_{each}": {each}' for each in marks)
    files = {
        "problem.yaml": f"unit_tests: {{file: test_bank.py, module: bank, visibility: {{{visibility}}}}}",
        "test_bank.py": f"import unittest\nimport bank\nclass T(unittest.TestCase):\n{tests}",
    }
    term.upload(files, "bank")
    address = term.hand_in("ada", "def one():\n    return 2\n", "bank")

    def shown(who="ada"):
        return tuple(each for each in marks if f"test_{each}" in term.text(who, address))

    assert shown() == marks[:1], term.latest.judgements.get().result
    term.minute = 101
    term.rules(reveals_data="on")
    assert shown() == marks[:2]
    term.post("tess", f"{term.work}/publish")
    assert shown() == marks[:3] and shown("abe") == marks


def test_teaching_a_problem_of_the_site_does_not_open_its_secrets(term):
    term.publish("draft", PACKAGE, hidden=True)
    term.publish("open", {**PACKAGE, "sample1.in": "2 1\n"})
    term.post("tess", f"{term.work}/problems", 400, existing="draft")
    term.post("tess", f"{term.work}/problems", existing="open")
    term.upload(PACKAGE, "open", 400)
    term.rules(reveals_data="on")
    address = term.hand_in("ada", LUCKY, "open")
    term.minute = 101
    text = term.text("tess", address) + term.text("ada", address) + term.text("tess", f"{term.work}/failures")
    assert "Wrong answer" in text and not re.search("70001|quiet1", text)
