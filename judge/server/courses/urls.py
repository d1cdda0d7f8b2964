"""The addresses of the courses' pages."""

from django.urls import path

from judge.server.courses.views import courses, grading, homework
from judge.server.web.urls import Page

_COURSE_PAGES: list[Page] = [
    ("", courses.home, "course"),
    ("/settings", courses.settings, "course-settings"),
    ("/people", courses.people, "course-people"),
    ("/people/<key:pk>", courses.person, "course-person"),
    ("/codes.csv", courses.codes, "course-codes"),
    ("/leave", courses.leave, "course-leave"),
    ("/gradebook", grading.course_grades, "course-grades"),
    ("/grades.csv", grading.course_sheet, "course-sheet"),
    ("/homework/new", homework.create, "course-new-homework"),
    ("/submissions/<key:pk>", homework.submission, "course-submission"),
    ("/submissions/<key:pk>/source", homework.source, "course-source"),
]
_HOMEWORK_PAGES: list[Page] = [
    ("", homework.overview, "homework"),
    ("/rules", homework.rules, "homework-rules"),
    ("/problems", homework.problems, "homework-problems"),
    ("/problems/<name:name>", homework.statement, "homework-problem"),
    ("/problems/<name:name>/statement.pdf", homework.statement_pdf, "homework-pdf"),
    ("/problems/<name:name>/files/<path:file>", homework.attachment, "homework-file"),
    ("/gradebook", grading.grades, "homework-grades"),
    ("/grades.csv", grading.sheet, "homework-sheet"),
    ("/students/<key:pk>", grading.student, "homework-student"),
    ("/failures", grading.failures, "homework-failures"),
    ("/similar", grading.similar, "homework-similar"),
    ("/upload", grading.upload, "homework-upload"),
    ("/rejudge", grading.rejudge, "homework-rejudge"),
    ("/publish", grading.publish, "homework-publish"),
]
_COURSE = "courses/<key:course_id>"

urlpatterns = [
    path("courses", courses.index, name="courses"),
    *(path(f"{_COURSE}{end}", view, name=name) for end, view, name in _COURSE_PAGES),
    *(
        path(f"{_COURSE}/homework/<key:homework_id>{end}", view, name=name)
        for end, view, name in _HOMEWORK_PAGES
    ),
]
