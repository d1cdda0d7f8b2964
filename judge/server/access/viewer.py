"""What somebody may see and do of the submissions, hacks and messages of a contest, or of the archive."""

from functools import cached_property

from django.db.models import F, Q, QuerySet

from judge.model import SubmissionResult, Verdict
from judge.reports.secrecy import without_secrets
from judge.server.access import results, rules
from judge.server.access.place import Place
from judge.server.models import (
    Announcement,
    Clarification,
    Comment,
    Feedback,
    Hack,
    IssueReport,
    Judgement,
    Manager,
    Notice,
    Phase,
    Problem,
    Role,
    Submission,
    Task,
    User,
)


class Viewer(Place):
    # Submissions.

    def owns(self, submission: Submission) -> bool:
        """Whether they or their team made it."""
        return self.owns_work_of(submission.user_id, submission.participation_id)

    def owns_work_of(self, user_id: int, participation_id: int | None) -> bool:
        if self.participation and participation_id == self.participation.pk:
            return True
        return self.user is not None and user_id == self.user.pk

    def own_filter(self) -> Q:
        """A filter for the submissions that they own."""
        if self.user is None:
            return Q(pk__in=[])
        own = Q(user=self.user)
        is_team = self.participation and self.participation.user_id is None
        return own | Q(participation=self.participation) if is_team else own

    def submissions(
        self, *, by: User | None = None, of: Task | None = None, trials: bool = False
    ) -> QuerySet[Submission]:
        """The submissions here that the viewer may know of.

        `trials` adds what only its author knows of: runs on their own input and, in the archive, submissions
        to a problem that has been withdrawn.
        """
        if not self.sees_problems:
            return Submission.objects.none()
        found = Submission.objects.all()
        # SQLite may pick any index that fits. Adding 0 to a column leaves it only the most selective one.
        if by:
            found = found.alias(within=F("contest") + 0).filter(user=by, within=self.contest.pk)
            found = found.filter(problem=of.problem_id) if of else found
        else:
            found = found.filter(task=of) if of else found.filter(contest=self.contest)
        if not trials:
            found = found.filter(kind=Submission.Kind.SOLUTION)
        if self.is_organiser:
            return found
        known = self._known_tasks("" if self.contest.is_archive else "task__")
        if trials and self.contest.is_archive:
            known |= Q(self.own_filter(), problem__status=Problem.Status.DRAFT)
        return found.filter(self._shown_to_all() | self.own_filter(), known)

    def _shown_to_all(self, prefix: str = "") -> Q:
        contest, shown = self.contest, rules.is_listed(self.contest, prefix)
        if self.is_replaying:  # only what the replayed scoreboard has shown
            reached = contest.origin + (self.now - self.window.start)
            shown &= Q((f"{prefix}received__lt", min(reached, contest.freeze or reached)))
        return shown

    def with_visible_verdicts(self, submissions: QuerySet[Submission]) -> QuerySet[Submission]:
        """Leaves out those whose verdict is frozen. Apply it before filtering or counting by verdict."""
        if self.hidden_from is None:
            return submissions
        return submissions.filter(Q(received__lt=self.hidden_from) | self.own_filter())

    def sees_verdict(self, submission: Submission) -> bool:
        """If this is false, show nothing about the submission's judging, not even whether it has begun."""
        return self.hidden_from is None or submission.received < self.hidden_from or self.owns(submission)

    def sees_source(self, submission: Submission) -> bool:
        return self.is_jury(submission.problem_id) or self.owns(submission) or self.may_hack(submission)

    def feedback(self, submission: Submission) -> Feedback:
        if self.is_jury(submission.problem_id):
            return Feedback.TESTS
        return self.own_feedback if self.owns(submission) else Feedback.VERDICT

    @property
    def own_feedback(self) -> Feedback:
        is_finished = self.has_closed and self.phase is Phase.ENDED
        return Feedback.TESTS if self.is_organiser or is_finished else Feedback(self.contest.feedback)

    def progress(self, submission: Submission, judgement: Judgement) -> list[str]:
        """The verdicts of the tests judged so far, if the viewer may see them."""
        return list(judgement.progress) if self.feedback(submission) is Feedback.TESTS else []

    def result(self, submission: Submission, judgement: Judgement) -> SubmissionResult | None:
        """As much of the result as may be seen; None while it is pending or frozen."""
        result = judgement.result if self.sees_verdict(submission) else None
        if result is None or self.is_jury(submission.problem_id):
            return result
        result = without_secrets(result)
        if not self.owns(submission):
            return results.for_others(result)
        if submission.kind == Submission.Kind.TRIAL:
            return result if self.trials_are_checked(submission.problem_id) else results.unchecked(result)
        return results.with_feedback(result, self.feedback(submission))

    @cached_property
    def solved(self) -> set[int]:
        """The ids of the problems that they have solved here, or for the archive anywhere in the open."""
        if self.user and self.contest.is_archive:
            return set(self.user.attempts.exclude(solved=None).values_list("problem", flat=True))
        return set(_accepted(self._own_solutions()).values_list("problem", flat=True))

    @cached_property
    def tried(self) -> set[int]:
        """Like `solved`, whatever the verdict."""
        own = self.user.attempts if self.user and self.contest.is_archive else self._own_solutions()
        return set(own.values_list("problem", flat=True))

    def _own_solutions(self) -> QuerySet[Submission]:
        own = Q(participation=self.participation) if self.is_replaying else self.own_filter()
        found = Submission.objects.alias(within=F("contest") + 0)
        return found.filter(own, within=self.contest.pk, kind=Submission.Kind.SOLUTION)

    # Hacks.

    def hacks_are_open(self, task: Task) -> bool:
        """A hack during the freeze would show that its author has solved the problem.

        Hackers read sources, so hacks are also closed during a virtual run, and while another contest or
        their homework is using the problem.
        """
        if not self.sees_problems or self.contest.is_frozen(self.now) or self.is_replaying or self._is_out():
            return False
        is_timed_elsewhere = self.visitor.locks_on(task.problem_id) - {self.contest.pk}
        is_competing = self.phase is Phase.RUNNING
        return not is_timed_elsewhere and (is_competing or not self.visitor.has_homework_on(task.problem_id))

    def _is_out(self) -> bool:
        """Whether others still compete, while their own time is up or they are disqualified."""
        is_disqualified = self.participation is not None and not self.participation.ranked
        return not (self.has_closed or self.is_organiser) and (self.phase is Phase.ENDED or is_disqualified)

    def may_hack_on(self, task: Task) -> bool:
        if self.user is None or not (task.open_to_hacks and self.hacks_are_open(task)):
            return False
        return self.is_jury(task.problem_id) or task.problem_id in self.solved

    def may_hack(self, submission: Submission) -> bool:
        task = submission.task
        return self.may_hack_on(task) and self.hack_targets(task).filter(pk=submission.pk).exists()

    def hack_targets(self, task: Task) -> QuerySet[Submission]:
        return _accepted(self.with_visible_verdicts(self.submissions(of=task)))

    def hacks(self) -> QuerySet[Hack]:
        found = Hack.objects.filter(self._on_known_task(), task__contest=self.contest)
        if self.is_organiser:
            return found
        by_manager = Q(hacker__in=Manager.objects.filter(contest=self.contest).values("user"))
        public = Q(self._shown_to_all("target__"), ~by_manager, hacker__role=Role.CONTESTANT)
        if self.hidden_from:
            public &= Q(received__lt=self.hidden_from)
        if self.user is None:
            return found.filter(public)
        suffered = Notice.objects.filter(user=self.user, kind=Notice.Kind.HACKED).values("hack")
        return found.filter(public | Q(hacker=self.user) | Q(pk__in=suffered))

    def sees_hack_input(self, hack: Hack) -> bool:
        """Only its author and the jury do, since the input may have become a secret test."""
        return self.is_jury(hack.task.problem_id) or (
            self.user is not None and hack.hacker_id == self.user.pk
        )

    # Messages.

    def clarifications(self) -> QuerySet[Clarification]:
        found = Clarification.objects.filter(contest=self.contest)
        if self.is_organiser:
            return found
        known = Q(public=True, answered__isnull=False)
        if self.participation:
            known |= Q(author__in=self.participation.members.values("user"))
        elif self.user:
            known |= Q(author=self.user)
        return found.filter(known, self._on_known_topic())

    def announcements(self) -> QuerySet[Announcement]:
        found = Announcement.objects.filter(contest=self.contest)
        return found if self.is_organiser else found.filter(self._on_known_topic())

    def _on_known_topic(self) -> Q:
        """A message about a withdrawn problem is still shown, since it often tells why."""
        if self.sees_problems and not self.contest.is_archive:
            return Q()
        return Q(task=None) | self._on_known_task()

    def comments(self, task: Task) -> QuerySet[Comment]:
        """A problem has one discussion, but for what is written in a contest that is not public."""
        if not (self.is_jury(task.problem_id) or self.discussion_is_open(task)):
            return Comment.objects.none()
        shared = Q(task__contest__public=True) | Q(task=task)
        return Comment.objects.filter(shared, task__problem=task.problem_id)

    def issue_reports(self) -> QuerySet[IssueReport]:
        found = IssueReport.objects.filter(task__contest=self.contest)
        if self.is_organiser:
            return found
        if self.user is None:
            return found.none()
        own_problems = self.visitor.own_problems if self.contest.is_archive else ()
        return found.filter(Q(author=self.user) | Q(task__problem__in=own_problems))

    def _on_known_task(self) -> Q:
        return self._known_tasks("task__") if self.sees_problems else Q(pk__in=[])


def _accepted(submissions: QuerySet[Submission]) -> QuerySet[Submission]:
    return submissions.filter(judgements__current=True, judgements__verdict=Verdict.AC)
