"""Who may see and do what. The pages and the API both ask here."""

from datetime import datetime
from functools import cached_property

from django.db.models import F, Q, QuerySet
from django.http import HttpRequest
from django.utils import timezone
from msgspec.structs import replace

from judge.model import Evidence, SubmissionResult, TestResult, Verdict
from judge.reports.secrecy import without_secrets
from judge.server.models import (
    Announcement,
    Clarification,
    Comment,
    Contest,
    Feedback,
    Hack,
    IssueReport,
    Judgement,
    Phase,
    Problem,
    ProblemVersion,
    Role,
    Submission,
    User,
)
from judge.server.models.rows import row_where


def contest_for(request: HttpRequest) -> Contest:
    """The contest that a request is about. The site shows one at a time."""
    return Contest.current()


class Viewer:
    """What one user, or the public, may see and do in a contest at one moment."""

    def __init__(self, contest: Contest, user: User | None, now: datetime | None = None) -> None:
        self.contest = contest
        self.user = user
        self.now = now or timezone.now()
        self.phase = contest.phase(self.now)
        self.is_organiser = user is not None and user.is_organiser
        self.sees_problems = self.is_organiser or self.phase is not Phase.BEFORE
        self.frozen = not self.is_organiser and contest.is_frozen(self.now)
        thawed = contest.thawed is not None and self.now >= contest.thawed
        # Verdicts of submissions received from this time on are hidden. It is set before the freeze too,
        # since the freeze may begin while a slow request is being answered.
        self.hidden_from = None if self.is_organiser or thawed else contest.freeze

    def owns(self, submission: Submission) -> bool:
        return self.user is not None and submission.user_id == self.user.pk

    def problems(self) -> QuerySet[Problem]:
        problems = Problem.objects.filter(contest=self.contest).select_related("version")
        if self.is_organiser:
            return problems
        return problems.filter(visible=True) if self.sees_problems else problems.none()

    def problem(self, name: str) -> Problem | None:
        """The problem of this name, if the viewer may see it."""
        problem = row_where(Problem, "contest_id = %s AND name = %s", self.contest.pk, name)
        if problem is None or not (self.is_organiser or (problem.visible and self.sees_problems)):
            return None
        problem.version = row_where(ProblemVersion, "id = %s", problem.version_id)
        return problem

    def submissions(
        self, *, by: User | None = None, of: Problem | None = None, trials: bool = False
    ) -> QuerySet[Submission]:
        """The submissions that the viewer may know of. `trials` adds runs on a user's own input."""
        found = Submission.objects.all()
        # SQLite may pick any index that fits. Adding 0 to a column leaves it only the most selective one.
        if by:
            found = found.filter(user=by).alias(to=F("problem") + 0, within=F("contest") + 0)
            found = found.filter(to=of.pk) if of else found.filter(within=self.contest.pk)
        else:
            found = found.filter(problem=of) if of else found.filter(contest=self.contest)
        if not trials:
            found = found.filter(kind=Submission.Kind.SOLUTION)
        if self.is_organiser:
            return found
        if not self.sees_problems:
            return found.none()
        public = Q(
            kind=Submission.Kind.SOLUTION,
            user__role=Role.CONTESTANT,
            user__is_active=True,
            received__gte=self.contest.origin,
        )
        return found.filter(public | Q(user=self.user) if self.user else public, problem__visible=True)

    def with_visible_verdicts(self, submissions: QuerySet[Submission]) -> QuerySet[Submission]:
        """Leaves out those whose verdict is frozen. Apply it before filtering or counting by verdict."""
        if self.hidden_from is None:
            return submissions
        early = Q(received__lt=self.hidden_from)
        return submissions.filter(early | Q(user=self.user) if self.user else early)

    def sees_verdict(self, submission: Submission) -> bool:
        """If this is false, show nothing about the submission's judging, not even whether it has begun."""
        return self.hidden_from is None or submission.received < self.hidden_from or self.owns(submission)

    def sees_source(self, submission: Submission) -> bool:
        return self.is_organiser or self.owns(submission) or self.may_hack(submission)

    def feedback(self, submission: Submission) -> Feedback:
        if self.is_organiser:
            return Feedback.TESTS
        if not self.owns(submission):
            return Feedback.VERDICT
        return Feedback.TESTS if self.phase is Phase.ENDED else Feedback(self.contest.feedback)

    def progress(self, submission: Submission, judgement: Judgement) -> list[str]:
        """The verdicts of the tests judged so far, if the viewer may see them."""
        return list(judgement.progress) if self.feedback(submission) is Feedback.TESTS else []

    def result(self, submission: Submission, judgement: Judgement) -> SubmissionResult | None:
        """As much of the result as may be seen; None while it is pending or frozen."""
        result = judgement.result if self.sees_verdict(submission) else None
        if result is None or self.is_organiser:
            return result
        result = without_secrets(result)
        if not self.owns(submission):
            # A compiler's messages quote the source.
            return replace(result, compile_output="", message="", groups=(), tests=())
        if submission.kind == Submission.Kind.TRIAL:
            return result if self.trials_are_checked else _unchecked(result)
        feedback = self.feedback(submission)
        if feedback is Feedback.VERDICT:
            return replace(result, groups=(), tests=())
        if feedback is Feedback.GROUPS:
            return replace(result, tests=tuple(test for test in result.tests if test.sample))
        return result

    @property
    def trials_are_checked(self) -> bool:
        """False during a contest, when a checked trial would tell the right answer for any input."""
        return self.is_organiser or self.phase is not Phase.RUNNING

    @property
    def discussion_is_open(self) -> bool:
        return self.phase in (Phase.PRACTICE, Phase.ENDED)

    @property
    def hacks_are_open(self) -> bool:
        """A hack during the freeze would show that its author has solved the problem."""
        return self.sees_problems and not self.contest.is_frozen(self.now)

    def may_hack_on(self, problem: Problem) -> bool:
        if self.user is None or not (problem.open_to_hacks and self.hacks_are_open):
            return False
        return self.is_organiser or problem.pk in self.solved

    def may_hack(self, submission: Submission) -> bool:
        problem = submission.problem
        return self.may_hack_on(problem) and self.hack_targets(problem).filter(pk=submission.pk).exists()

    def hack_targets(self, problem: Problem) -> QuerySet[Submission]:
        return _accepted(self.with_visible_verdicts(self.submissions(of=problem)))

    def hacks(self) -> QuerySet[Hack]:
        found = Hack.objects.filter(problem__in=self.problems().values("pk"))
        if self.is_organiser:
            return found
        public = Q(hacker__role=Role.CONTESTANT, target__user__role=Role.CONTESTANT)
        if self.hidden_from:
            public &= Q(received__lt=self.hidden_from)
        return found.filter(public | Q(hacker=self.user) if self.user else public)

    def sees_hack_input(self, hack: Hack) -> bool:
        """Only its author and the organisers do, since the input may have become a secret test."""
        return self.is_organiser or (self.user is not None and hack.hacker_id == self.user.pk)

    @cached_property
    def solved(self) -> set[int]:
        """The primary keys of the problems that this user has solved, in time or not."""
        if self.user is None:
            return set()
        own = Submission.objects.filter(user=self.user, kind=Submission.Kind.SOLUTION)
        return set(_accepted(own).values_list("problem_id", flat=True))

    def clarifications(self) -> QuerySet[Clarification]:
        found = Clarification.objects.filter(contest=self.contest)
        if self.is_organiser:
            return found
        public = Q(public=True, answered__isnull=False)
        return found.filter(public | Q(author=self.user) if self.user else public, self._on_known_problem())

    def announcements(self) -> QuerySet[Announcement]:
        found = Announcement.objects.filter(contest=self.contest)
        return found if self.is_organiser else found.filter(self._on_known_problem())

    def comments(self) -> QuerySet[Comment]:
        if not (self.discussion_is_open or self.is_organiser):
            return Comment.objects.none()
        return Comment.objects.filter(problem__in=self.problems().values("pk"))

    def issue_reports(self) -> QuerySet[IssueReport]:
        found = IssueReport.objects.filter(problem__contest=self.contest)
        if self.is_organiser:
            return found
        return found.filter(author=self.user) if self.user else found.none()

    def _on_known_problem(self) -> Q:
        return Q(problem=None) | Q(problem__visible=True) if self.sees_problems else Q(problem=None)


def _accepted(submissions: QuerySet[Submission]) -> QuerySet[Submission]:
    return submissions.filter(judgements__current=True, judgements__verdict=Verdict.AC)


def _unchecked(result: SubmissionResult) -> SubmissionResult:
    """A trial's result without the checker's opinion. AC then means only that the program ran to its end."""

    def ran(verdict: Verdict) -> Verdict:
        return Verdict.AC if verdict is Verdict.WA else verdict

    def own_part(test: TestResult) -> TestResult:
        found = test.evidence and Evidence(
            input=test.evidence.input,
            output=test.evidence.output and replace(test.evidence.output, mark=None),
            stderr=test.evidence.stderr,
            dialogue=test.evidence.dialogue,
        )
        message = "" if ran(test.verdict) is Verdict.AC else test.message
        return TestResult(
            test.name, ran(test.verdict), test.time_s, test.wall_s, test.memory_mib, message, evidence=found
        )

    return replace(result, verdict=ran(result.verdict), groups=(), tests=tuple(map(own_part, result.tests)))
