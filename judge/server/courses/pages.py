"""What the pages of a course share: finding it, and who may open each."""

import io
from collections.abc import Callable
from enum import Enum, auto
from functools import wraps
from http import HTTPStatus
from typing import Any

from django.http import FileResponse, Http404, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404

from judge.server.access.courses import Attendee, courses_of
from judge.server.models import Homework, HomeworkProblem
from judge.server.refusals import Refusal
from judge.server.text import gettext as _
from judge.server.web.pages import View, Visit, Who, page
from judge.server.web.templating import url


class For(Enum):
    MEMBERS = auto()
    STAFF = auto()  # teachers and assistants
    TEACHERS = auto()


class CourseVisit:
    """One request for a page of a course, and perhaps of one of its homework."""

    def __init__(self, visit: Visit, course_id: int, homework_id: int | None) -> None:
        self.visit = visit
        self.course = get_object_or_404(courses_of(visit.visitor), pk=course_id)
        self.attendee = Attendee(visit.visitor, self.course)
        self._homework: Homework | None = None
        if homework_id is not None:
            self.turn_to(pk=homework_id)

    def turn_to(self, **conditions: int) -> None:
        self._homework = get_object_or_404(self.attendee.homework(), **conditions)

    @property
    def homework(self) -> Homework:
        assert self._homework is not None
        return self._homework

    def problem(self, name: str) -> HomeworkProblem:
        for each in self.homework.problems:
            if each.task.name == name:
                return each
        raise Http404

    def require(self, who: For) -> None:
        if who is For.TEACHERS and not self.attendee.is_teacher:
            raise Refusal(_("This is for the course's teachers."), HTTPStatus.FORBIDDEN)
        if who is For.STAFF and not self.attendee.is_staff:
            raise Refusal(_("This is for the course's teachers and assistants."), HTTPStatus.FORBIDDEN)

    def url(self, route: str, *arguments: object, **query: object) -> str:
        """The address of a page of this course. A route that starts with `homework` is of this homework."""
        within = [self.homework.pk] if route.startswith("homework") else []
        return url(route, self.course.pk, *within, *arguments, **query)

    def done(self, route: str, *arguments: object, notice: str = "") -> HttpResponse:
        return self.visit.done(self.url(route, *arguments), notice)

    @property
    def context(self) -> dict[str, object]:
        return {"at": self.url, "course": self.course, "attendee": self.attendee, "homework": self._homework}

    def render(self, template: str, **context: object) -> HttpResponse:
        return self.visit.render(f"courses/{template}", **self.context, **context)


def course_page(who: For, *methods: str) -> Callable[[View], View]:
    """Like `page`, for a function that takes a CourseVisit. To an outsider, the page is missing."""

    def decorate(view: View) -> View:
        @page(Who.USERS, *methods)
        @wraps(view)
        def handle(
            visit: Visit, course_id: int, homework_id: int | None = None, **rest: Any
        ) -> HttpResponseBase:
            here = CourseVisit(visit, course_id, homework_id)
            here.require(who)
            return view(here, **rest)

        return handle

    return decorate


def download(content: bytes, name: str) -> FileResponse:
    kind = "text/csv" if name.endswith(".csv") else "application/octet-stream"
    return FileResponse(io.BytesIO(content), as_attachment=True, filename=name, content_type=kind)
