"""A course that is made through its pages, and really judged."""

import io
import zipfile
from datetime import UTC

from django.core.files.uploadedfile import SimpleUploadedFile

from judge.server.courses.grades import Gradebook, students_of
from judge.server.models import Course, Homework, Submission, User
from tests.server.site.season import Season

PACKAGE = {
    "problem.yaml": "title: Homework sum\ntime_limit: 5\nscoring: each\n",
    "sample1.in": "1 2\n",
    "sample1.out": "3\n",
    "quiet1.in": "70001 1\n",
    "quiet1.out": "70002\n",
    "quiet3.in": "4 4\n",
    "quiet3.out": "8\n",
    "quiet2.in": "2 1\n",
    "quiet2.out": "3\n",
}
CANVAS = (
    "Student,ID,SIS User ID,SIS Login ID,Section,Loops (11),Other (12)\r\n"
    "    Points Possible,,,,,10,5\r\n"
    '"Lee, Ann",1,2026001,ann@example.org,A,,4\r\n'
    '"Ray, Bob",2,2026002,bob,A,,3\r\n'
    '"Cho, Dee",3,2026003,dee,A,,2\r\n'
)
DAY = 24 * 60


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return content.getvalue()


class Term(Season):
    """tess teaches, and abe assists. ada and bob are students, and cyd is not. The deadline is minute 100."""

    def __init__(self, *arguments):
        super().__init__(*arguments)
        self._zero = self._zero.replace(microsecond=0)
        self.users |= {name: User.objects.create(username=name) for name in ("tess", "abe")}
        self.post("tess", "/courses", name="Hidden Course")
        self.course = Course.objects.get()
        self.home = f"/courses/{self.course.pk}"
        self.post("tess", f"{self.home}/people", action="staff", users="Abe", role="assistant")
        for name in ("ada", "bob"):
            self.post(name, "/courses", code=self.course.code)
        self.post("tess", f"{self.home}/homework/new", title="Loops", due=self.typed(100))
        self.work = f"{self.home}/homework/{Homework.objects.get().pk}"
        self.upload(PACKAGE, points="50")

    def typed(self, minute):
        return f"{self.at(minute).astimezone(UTC):%Y-%m-%dT%H:%M:%S}"

    def post(self, who, path, expected=302, **fields):
        response = self.client(who).post(path, fields)
        assert response.status_code == expected, response.getvalue().decode()[-3000:]
        return response

    def upload(self, files, name="sum", expected=302, **fields):
        package = SimpleUploadedFile(f"{name}.zip", zipped(files))
        return self.post("tess", f"{self.work}/problems", expected, package=package, **fields)

    def roster(self, text=CANVAS, expected=302):
        return self.post(
            "tess", f"{self.home}/people", expected, roster=SimpleUploadedFile("c.csv", text.encode())
        )

    def rules(self, **fields):
        self.post("tess", f"{self.work}/rules", **{"title": "Loops", "due": self.typed(100), **fields})

    def row(self, who):
        return self.course.enrolments.get(user=self.users[who])

    def decide(self, who, **fields):
        self.post("abe", f"{self.work}/students/{self.row(who).pk}", **fields)

    def hand_in(self, who, source, problem="sum"):
        """Gives the submission's address."""
        address = self.post(who, f"{self.work}/problems/{problem}", source=source, language="python").url
        self.judge()
        self.latest = Submission.objects.latest("pk")
        return address

    def grade(self, who):
        grade = Gradebook(Homework.objects.get(), students_of(self.course)).grades[self.row(who).pk]
        return grade.raw, grade.penalty, grade.override, grade.score
