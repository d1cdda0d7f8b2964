"""What somebody may see and do in a course. To everyone outside it, it does not exist."""

from collections.abc import Sequence
from datetime import datetime
from fractions import Fraction
from itertools import takewhile
from typing import TypeVar

from django.db.models import Exists, OuterRef, Q, QuerySet
from msgspec.structs import replace

from judge.classroom.rules import Terms, cutoff_for
from judge.model import SubmissionResult, TestCase, TestResult, Verdict, Visibility
from judge.reports.secrecy import without_secrets
from judge.server.access.viewer import Viewer
from judge.server.access.visitor import Visitor
from judge.server.models import Course, Enrolment, Homework, HomeworkProblem, Submission

_Test = TypeVar("_Test", TestCase, TestResult)


def courses_of(visitor: Visitor) -> QuerySet[Course]:
    if visitor.is_admin:
        return Course.objects.all()
    return Course.objects.filter(enrolments__user=visitor.user) if visitor.user else Course.objects.none()


def may_make_courses(visitor: Visitor) -> bool:
    return visitor.is_admin or visitor.site.teaching_open


def is_set(now: datetime) -> Q:
    """A filter for the homework that students see."""
    has_problems = Exists(HomeworkProblem.objects.filter(homework=OuterRef("pk")))
    return Q(has_problems, Q(opens=None) | Q(opens__lte=now))


class Attendee:
    """One user in a course that `courses_of` gave them. An administrator may do what its teacher may."""

    def __init__(self, visitor: Visitor, course: Course) -> None:
        self.visitor, self.course, self.now = visitor, course, visitor.now
        self.enrolment = course.enrolments.filter(user=visitor.user).first()
        role = self.enrolment.role if self.enrolment else None
        self.is_teacher = visitor.is_admin or role == Enrolment.Role.TEACHER
        self.is_staff = self.is_teacher or role == Enrolment.Role.ASSISTANT

    def homework(self) -> QuerySet[Homework]:
        found = self.course.homework.order_by("due", "pk")
        return found if self.is_staff else found.filter(is_set(self.now))

    def submissions(self) -> QuerySet[Submission]:
        tasks = HomeworkProblem.objects.filter(homework__in=self.homework().order_by()).values("task")
        found = Submission.objects.filter(task__in=tasks)
        return found if self.is_staff else found.filter(user=self.visitor.user)

    def terms(self, homework: Homework) -> Terms:
        """Their own."""
        stored = self.enrolment and homework.terms.filter(enrolment=self.enrolment).first()
        return stored.under(homework.policy) if stored else Terms()

    def may_submit(self, homework: Homework) -> bool:
        """The staff may try a problem at any time. Their work is in no gradebook."""
        cutoff = cutoff_for(homework.policy, self.terms(homework))
        return self.is_staff or cutoff is None or self.now <= cutoff

    def as_submitter(self, homework: Homework) -> Viewer:
        """Only for `submitting.submit`: it knows nothing of what a course hides."""
        viewer = Viewer.of(self.visitor, homework.contest)
        viewer.sees_problems = True
        return viewer

    def results_come(self, homework: Homework) -> datetime:
        return homework.results_come(self.terms(homework))

    def sees_scores(self, homework: Homework) -> bool:
        """If this is false, show nothing that a hidden test decides, such as which attempt is the best."""
        return self.is_staff or self.now > self.results_come(homework)

    def sees_secret_tests(self, problem: HomeworkProblem) -> bool:
        """Anyone can make a course, so teaching a problem of the site does not open its secret tests."""
        return self.is_staff and (problem.is_own or self.visitor.is_admin)

    def result(self, problem: HomeworkProblem, whole: SubmissionResult) -> SubmissionResult:
        """As much of a result as they may see, for one of their `submissions`."""
        homework = problem.homework
        if self.sees_secret_tests(problem):
            return whole
        if not self.sees_scores(homework):
            return _on_visible_tests(whole)
        if not problem.is_own:
            return without_secrets(whole)
        if homework.reveals_data:
            tests = (replace(test, sample=test.sample or not test.visibility) for test in whole.tests)
            whole = replace(whole, tests=tuple(tests))
        released = {Visibility.AFTER_DUE_DATE, *[Visibility.AFTER_PUBLISHED] * homework.published}
        return without_secrets(whole, released)


def shown_at_once(tests: Sequence[_Test], *, are_unit_tests: bool) -> tuple[_Test, ...]:
    """Whether a test after a secret one is run at all can depend on how that one went. Unit tests all run."""
    certain = tests if are_unit_tests else takewhile(lambda test: test.sample, tests)
    return tuple(test for test in certain if test.sample)


def _on_visible_tests(whole: SubmissionResult) -> SubmissionResult:
    """The result as if there were no other tests. It has no score."""
    tests = shown_at_once(whole.tests, are_unit_tests=any(test.visibility for test in whole.tests))
    verdict = next((test.verdict for test in tests if test.verdict is not Verdict.AC), Verdict.AC)
    ran_nothing = not whole.tests and whole.verdict in (Verdict.CE, Verdict.JE)
    return without_secrets(
        SubmissionResult(
            whole.problem,
            whole.language,
            whole.sandbox,
            whole.verdict if ran_nothing else verdict,
            Fraction(0),
            None,
            whole.limits,
            whole.compile_output,
            whole.message if ran_nothing else "",
            tests=tests,
        )
    )
