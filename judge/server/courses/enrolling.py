"""Makes courses, and puts people in them. Nothing here changes an account."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from http import HTTPStatus
from typing import Any

from django.db import transaction
from django.utils.crypto import get_random_string

from judge.classroom.people import Directory, Person
from judge.classroom.roster import Roster
from judge.naming import fold
from judge.server import throttle
from judge.server.models import Course, CourseRoster, Enrolment, User
from judge.server.refusals import Refusal, as_refusal
from judge.server.text import gettext as _

MAX_STUDENTS = 5000
NEW_COURSES = throttle.Limit("course", 10, 3600)
_CODE_LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"  # none looks like another


def new_code() -> str:
    return get_random_string(12, _CODE_LETTERS)


def spelled(code: str) -> str:
    """As people are given it."""
    return "-".join(re.findall("....", code.upper()))


@contextmanager
def _locked(course_id: int) -> Iterator[None]:
    with transaction.atomic():
        list(Course.objects.select_for_update().filter(pk=course_id).values_list("pk"))
        yield


def create_course(teacher: User, **fields: Any) -> Course:
    NEW_COURSES.charge(teacher)
    with transaction.atomic():
        course = Course.objects.create(code=new_code(), **fields)
        course.enrolments.create(user=teacher, role=Enrolment.Role.TEACHER)
    return course


def join(user: User, typed: str) -> Course:
    """Takes a course's code, or the personal code of a row of its roster. Raises Refusal."""
    guesser, code = (user.pk, "course"), re.sub(r"[\W_]+", "", fold(typed))
    throttle.WRONG_CODES.check(guesser)
    course = Course.objects.filter(code=code).first() or Course.objects.filter(enrolments__code=code).first()
    if course is None:
        throttle.WRONG_CODES.spend(guesser)
        raise Refusal(_("No course has that code. A personal code works only once."), HTTPStatus.FORBIDDEN)
    with _locked(course.pk):
        own = course.enrolments.filter(user=user).first()
        if course.code == code and own is None:
            _require_room(course.enrolments.count() + 1)
            course.enrolments.create(user=user)
        elif course.code != code:
            row = course.enrolments.filter(code=code).first()
            link(own or course.enrolments.create(user=user), row)
    return course


def link(student: Enrolment, row: Enrolment | None) -> None:
    """Gives a student a free row of the roster, with what the staff decided about either.

    Where they decided the same thing for both, what they gave the account holds.
    """
    with _locked(student.course_id):
        student.refresh_from_db()
        if student.role != Enrolment.Role.STUDENT or student.roster_id:
            raise Refusal(_("This account cannot take a row of the roster."), HTTPStatus.CONFLICT)
        if row is None or not Enrolment.objects.filter(pk=row.pk, user=None).exists():
            raise Refusal(_("That row of the roster is taken."), HTTPStatus.CONFLICT)
        for theirs in row.terms.filter(homework__in=student.terms.values("homework")):
            own = student.terms.get(homework=theirs.homework_id)
            for name in ("due", "score", "excused", "comment"):
                setattr(own, name, getattr(own, name) or getattr(theirs, name))
            own.marks = theirs.marks | own.marks
            own.save()
            theirs.delete()
        student.terms.update(enrolment=row)
        student.delete()
        Enrolment.objects.filter(pk=row.pk).update(user=student.user, code=None)


def remove(enrolment: Enrolment) -> None:
    """An account's row of the roster stays, with a new personal code. Its submissions are kept too."""
    with _locked(enrolment.course_id):
        teachers = enrolment.course.enrolments.filter(role=Enrolment.Role.TEACHER)
        if not teachers.exclude(pk=enrolment.pk).exists():
            raise Refusal(_("A course needs a teacher. Add another first."), HTTPStatus.CONFLICT)
        if enrolment.user_id and enrolment.roster_id:
            Enrolment.objects.filter(pk=enrolment.pk).update(user=None, code=new_code())
        else:
            enrolment.delete()


def add_staff(course: Course, users: Sequence[User], role: str) -> None:
    with _locked(course.pk):
        for user in users:
            if course.enrolments.filter(user=user).exclude(roster_id="").exists():
                raise Refusal(_("{name} is a student on the roster.", name=user.username))
            course.enrolments.update_or_create(user=user, defaults={"role": role})
        if not course.enrolments.filter(role=Enrolment.Role.TEACHER).exists():
            raise Refusal(_("A course needs a teacher. Add another first."), HTTPStatus.CONFLICT)


def read_roster(content: bytes, name: str) -> Roster:
    with as_refusal():
        roster = Roster(content, name)
    _require_room(len(roster.people))
    if any("\0" in "".join((each.id, each.name, *each.ids)) for each in roster.people):
        raise Refusal(_("{name} is not a text file. Export the roster as CSV.", name=name))
    return roster


def stored_roster(course: Course) -> Roster | None:
    stored = CourseRoster.objects.filter(course=course).first()
    return Roster(bytes(stored.content), stored.name) if stored else None


def import_roster(course: Course, content: bytes, name: str) -> tuple[int, int]:
    """Returns how many rows are new, and how many are kept although this roster lacks them.

    A row that it lacks is dropped, unless it has an account, an extension, a mark or a comment.
    """
    people = read_roster(content, name).people
    with _locked(course.pk):
        rows = list(course.enrolments.exclude(roster_id=""))
        known = match(people, rows)
        for person in people:
            row = known.setdefault(person.id, Enrolment(course=course, code=new_code()))
            row.roster_id, row.roster_name, row.roster_ids = person.id, person.name, list(person.ids)
        listed = [row for row in known.values() if row.pk]
        new = [row for row in known.values() if not row.pk]
        missing = {row.pk for row in rows} - {row.pk for row in listed}
        course.enrolments.filter(pk__in=missing, user=None, terms=None).delete()
        Enrolment.objects.bulk_update(listed, ["roster_id", "roster_name", "roster_ids"], batch_size=200)
        Enrolment.objects.bulk_create(new, batch_size=200)
        CourseRoster.objects.update_or_create(course=course, defaults={"name": name, "content": content})
        return len(new), course.enrolments.filter(pk__in=missing).count()


def match(people: Sequence[Person], rows: Sequence[Enrolment]) -> dict[str, Enrolment]:
    """The row of each person in an export, by the person's id. It never chooses between two.

    An account's name plays no part, since its owner chooses it.
    """
    directory = Directory(people)

    def fitting(row: Enrolment) -> list[Person]:
        same = directory.people.get(row.roster_id)
        if same and (same.name, list(same.ids)) == (row.roster_name, row.roster_ids):
            return [same]
        namesakes = [each for each in directory.named(row.roster_name) if not (each.ids and row.roster_ids)]
        return directory.with_ids(row.roster_ids) or namesakes

    pairs = [(found[0].id, row) for row in rows if row.roster_id and len(found := fitting(row)) == 1]
    claims = Counter(id for id, _row in pairs)
    return {id: row for id, row in pairs if claims[id] == 1}


def _require_room(people: int) -> None:
    if people > MAX_STUDENTS:
        raise Refusal(_("A course may have at most {n} people.", n=MAX_STUDENTS), HTTPStatus.CONFLICT)
