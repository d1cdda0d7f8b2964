"""Grades homework, with the code that `judge grade` uses. Grades are worked out at each reading."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction

from django.utils import timezone
from msgspec.structs import replace

from judge import spreadsheet
from judge.classroom import gradebook
from judge.classroom.people import Person
from judge.classroom.roster import Roster, UnclearColumn
from judge.classroom.rules import Attempt, Grade, Terms, awaits_deadline, eligible, grade_student
from judge.classroom.similarity import SimilarPair, similar_pairs
from judge.errors import UsageError
from judge.model import Frozen, SubmissionResult, Verdict
from judge.naming import alphabetical_order
from judge.records.store import Record
from judge.server.courses.enrolling import match
from judge.server.models import Course, Enrolment, Homework, HomeworkProblem, Judgement, Submission
from judge.server.models.batches import batches
from judge.server.refusals import Refusal
from judge.server.text import gettext as _
from judge.standings.model import Task

_MOST_NAMES = 10
_NOT_DUE = "not due yet"


class FailedTest(Frozen):
    name: str
    failed: int
    ran: int  # judging may stop before a test that can no longer change the score
    verdicts: list[tuple[Verdict, int]]
    example: int  # the id of a submission that fails it


def students_of(course: Course) -> list[Enrolment]:
    found = course.enrolments.filter(role=Enrolment.Role.STUDENT).select_related("user")
    return sorted(found, key=lambda each: (alphabetical_order(each.name), each.pk))


def person_of(student: Enrolment) -> Person:
    """A student who is not on the roster has an id that cannot be taken for one of the roster's."""
    return Person(student.roster_id or f"({student.user and student.user.username})", student.name)


class Gradebook:
    """The grades of some students for one homework. It hides nothing, so ask `access` before showing it."""

    def __init__(self, homework: Homework, students: Sequence[Enrolment]) -> None:
        self.homework, self.students = homework, students
        policy = homework.policy
        self.terms = defaultdict(
            Terms, {each.enrolment_id: each.under(policy) for each in homework.terms.all()}
        )
        self.verdicts: dict[str, Verdict | None] = {}  # by the attempt's id; None: it is being judged
        self._sent = attempts = self._attempts()
        # Work from an account that is not on the roster may be that of any row that has no account.
        is_unclear = any(attempts[each.user_id] for each in students if not each.roster_id)
        self.grades = {
            each.pk: grade_student(
                policy, self.terms[each.pk], attempts[each.user_id], undecided=is_unclear and not each.user_id
            )
            for each in students
        }
        now = timezone.now()
        # The ids of the students whose grade is only what they have so far. It is in no total or upload.
        self.not_due = {pk for pk in self.grades if awaits_deadline(policy, self.terms[pk], now)}

    def _attempts(self) -> dict[int | None, list[Attempt]]:
        """By the user's id. A judge error, or a submission that is waiting, has an open score."""
        tasks = {each.task_id: each.task for each in self.homework.problems}
        current = Judgement.objects.filter(current=True, submission__task__in=tasks)
        if len(self.students) == 1:
            current = current.filter(submission__user=self.students[0].user)
        of_submission = (f"submission__{name}" for name in ("pk", "user", "task", "received"))
        rows = current.values_list(*of_submission, "verdict", "score_text", "version__max_score_text")
        attempts = defaultdict(list)
        for pk, user, task, received, verdict, score, maximum in rows.order_by("submission"):
            self.verdicts[str(pk)] = Verdict(verdict) if verdict else None
            known = Fraction(score or 0) if verdict and verdict != Verdict.JE else None
            out_of = Fraction(maximum) if maximum else tasks[task].version.max_score
            attempts[user].append(Attempt(str(pk), tasks[task].name, received, known, out_of))
        return attempts

    def needing_rejudge(self) -> list[Enrolment]:
        """Those with an attempt that may count, but was judged on a package that has been replaced."""
        outdated: set[str] = set()
        for problem in self.homework.problems:
            judged = Judgement.objects.filter(current=True, submission__task=problem.task).exclude(verdict="")
            older = judged.exclude(version__package=problem.task.version.package_id)
            outdated.update(map(str, older.values_list("submission", flat=True)))

        def needs_it(student: Enrolment) -> bool:
            counting = eligible(self.homework.policy, self.terms[student.pk], self._sent[student.user_id])
            return any(each.id in outdated for each in counting)

        return list(filter(needs_it, self.students))

    @property
    def mean(self) -> Fraction | None:
        """It leaves out the students whose extension is still running."""
        extended = {pk for pk in self.not_due if self.terms[pk].due}
        scores = [
            each.score for pk, each in self.grades.items() if each.score is not None and pk not in extended
        ]
        return sum(scores, Fraction(0)) / len(scores) if scores else None

    def csv(self) -> bytes:
        people = _people(self.students)
        grades = {person.id: self.grades[pk] for pk, person in people.items()}
        tasks = [Task(name, name, "", points) for name, points in self.homework.policy.points.items()]
        judged = {id: (id, verdict) for id, verdict in self.verdicts.items()}
        standings = gradebook.class_standings(self.homework.title, tasks, [*people.values()], grades, judged)
        notes = {people[pk].id: [_NOT_DUE] for pk in self.not_due}
        return gradebook.grades_csv(standings, grades, notes)

    def _counted(self, problem: HomeworkProblem) -> Iterator[tuple[Enrolment, int, SubmissionResult]]:
        """Each student's attempt that counts, with its id and result, unless its score is open."""
        authors = {
            int(part.attempt.id): student
            for student in self.students
            for part in self.grades[student.pk].parts
            if part.problem == problem.task.name and part.attempt and part.raw is not None
        }
        for batch in batches(list(authors)):
            counting = Judgement.objects.filter(submission__in=batch, current=True).order_by("submission")
            for each in counting.iterator(chunk_size=200):
                if result := each.result:
                    yield authors[each.submission_id], each.submission_id, result

    def failed_tests(self, problem: HomeworkProblem) -> tuple[list[FailedTest], Counter[Verdict]]:
        """The tests that somebody fails, the most failed first, and the verdicts of the whole submissions."""
        by_test: dict[str, Counter[Verdict]] = defaultdict(Counter)
        examples: dict[str, int] = {}
        overall: Counter[Verdict] = Counter()
        for _student, pk, result in self._counted(problem):
            overall[result.verdict] += 1
            for test in result.tests:
                by_test[test.name][test.verdict] += 1
                if test.verdict is not Verdict.AC:
                    examples.setdefault(test.name, pk)
        failed = []
        for name, example in examples.items():
            verdicts = [each for each in by_test[name].most_common() if each[0] is not Verdict.AC]
            count = sum(times for _verdict, times in verdicts)
            failed.append(FailedTest(name, count, by_test[name].total(), verdicts, example))
        return sorted(failed, key=lambda each: -each.failed), overall

    def similar(self) -> list[SimilarPair]:
        return similar_pairs(record for each in self.homework.problems for record in self._records(each))

    def _records(self, problem: HomeworkProblem) -> Iterator[Record]:
        for student, pk, result in self._counted(problem):
            sent, who = Submission.objects.get(pk=pk), person_of(student)
            label = f"{who.name} ({student.user and student.user.username})"
            yield Record(
                str(pk), label, sent.received, problem.task.name, "", sent.name, sent.sources(), result
            )


class Upload:
    """The grades for one column of the teacher's own export. Raises Refusal rather than guess the column."""

    def __init__(self, book: Gradebook, roster: Roster, wanted: str) -> None:
        self._book, self._roster = book, roster
        self._rows = match(roster.people, book.students)
        self.grades = {
            id: book.grades[row.pk] for id, row in self._rows.items() if row.pk not in book.not_due
        }
        try:
            self.column = roster.column(wanted or None, [book.homework.title])
        except UnclearColumn as error:
            raise Refusal(_("Type the column to fill. It is one of {names}.", names=error.choices)) from None
        except UsageError as error:
            raise Refusal(str(error)) from None

    def doubts(self) -> Iterator[str]:
        """What the teacher should know before uploading the file."""
        book, roster, placed = self._book, self._roster, set(self._rows.values())
        early = {id: row for id, row in self._rows.items() if id not in self.grades}
        known = {id for id, grade in self.grades.items() if grade.excused or grade.score is not None}
        if names := some(each.name for each in book.students if each not in placed):
            yield _("Students who are not in this file:") + f" {names}"
        if names := some(each.label for each in roster.people if not (each.id in known or each.id in early)):
            doubt = _("Rows that stay as they are, since their total is open or they are not in the course:")
            yield f"{doubt} {names}"
        if names := some(each.name for each in early.values()):
            yield _("Rows that stay as they are, since the student's deadline has not passed:") + f" {names}"
        if names := some(each.name for each in book.needing_rejudge()):
            yield _("Students whose work needs a rejudge, as a problem has changed:") + f" {names}"
        if names := some(each.label for each in roster.replaced(self.column, self.grades)):
            yield _("Grades in the file that would be replaced:") + f" {names}"


def some(names: Iterable[str]) -> str:
    found = list(names)
    return "; ".join(found[:_MOST_NAMES]) + (f"; … ({len(found)})" if found[_MOST_NAMES:] else "")


def grade_of(homework: Homework, student: Enrolment) -> Grade:
    # Whether a row without an account is open depends on the rest of the class.
    students = [student] if student.user_id else students_of(homework.course)
    return Gradebook(homework, students).grades[student.pk]


def totals(books: Iterable[Gradebook], student: Enrolment) -> tuple[Fraction | None, Fraction | None]:
    """Their score over several homework, and its maximum. What is excused or not due yet is in neither."""
    due = (book.grades[student.pk] for book in books if student.pk not in book.not_due)
    grades = [grade for grade in due if not grade.excused]

    def whole(parts: list[Fraction | None]) -> Fraction | None:
        return None if None in parts else sum(filter(None, parts), Fraction(0))

    return whole([each.score for each in grades]), whole([each.maximum for each in grades])


def course_csv(books: Sequence[Gradebook], students: Sequence[Enrolment]) -> bytes:
    def cell(book: Gradebook, student: Enrolment) -> object:
        if student.pk in book.not_due:
            return _NOT_DUE
        grade = book.grades[student.pk]
        return "excused" if grade.excused else gradebook.rounded(grade.score)

    rows: list[list[object]] = [
        ["student", "id", *(each.homework.title for each in books), "total", "out of"]
    ]
    for each in students:
        scores = [cell(book, each) for book in books]
        rows.append([each.name, person_of(each).id, *scores, *map(gradebook.rounded, totals(books, each))])
    return spreadsheet.write(rows)


def _people(students: Sequence[Enrolment]) -> dict[int, Person]:
    """By the enrolment's id. Rows that come from two different rosters can have the same id there."""
    people = {each.pk: person_of(each) for each in students}
    uses = Counter(each.id for each in people.values())
    return {
        pk: each if uses[each.id] == 1 else replace(each, id=f"{each.id} #{pk}")
        for pk, each in people.items()
    }
