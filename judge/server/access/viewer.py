"""What somebody may see and do in one contest, or in the archive."""

from datetime import datetime
from functools import cached_property

from django.db import connection
from django.db.models import F, Q, QuerySet

from judge.model import SubmissionResult, Verdict
from judge.reports.secrecy import without_secrets
from judge.server.access import results, rules
from judge.server.access.visitor import Visitor
from judge.server.models import (
    Announcement,
    Clarification,
    Comment,
    Contest,
    Feedback,
    Hack,
    IssueReport,
    Judgement,
    Manager,
    Notice,
    Participation,
    Phase,
    Problem,
    ProblemVersion,
    Role,
    Submission,
    Task,
    User,
    window_of,
)
from judge.server.models.rows import row_where, row_with_id

# A user's open virtual run in a contest, or else their live participation. A manager has neither.
_PARTICIPATION = """
id IN (
    SELECT participation_id FROM server_member m WHERE user_id = %s AND contest_id = %s
    AND NOT EXISTS (SELECT 1 FROM server_manager WHERE user_id = m.user_id AND contest_id = m.contest_id)
)
AND (NOT is_virtual OR (%s AND own_end > %s)) ORDER BY is_virtual DESC LIMIT 1
"""


class Viewer:
    """One user, or the public, in a contest that `Visitor.contest` let them see, at one moment."""

    def __init__(
        self,
        contest: Contest,
        user: User | None,
        now: datetime | None = None,
        *,
        visitor: Visitor | None = None,
    ) -> None:
        self.contest = contest
        self.user = user
        self.visitor = visitor or Visitor(user, now)
        self.now = self.visitor.now
        self.participation: Participation | None = None
        if user and not (user.is_admin or contest.is_archive):
            run_is_open = self.visitor.may_replay(contest), connection.ops.adapt_datetimefield_value(self.now)
            self.participation = row_where(Participation, _PARTICIPATION, user.pk, contest.pk, *run_is_open)
        # An administrator, or a manager of this contest.
        self.is_organiser = self.participation is None and self.visitor.manages(contest)
        self.window = window_of(contest, self.participation)
        self.phase = self.window.phase(self.now)  # on the viewer's own clock
        self.has_closed = contest.phase(self.now) is Phase.ENDED  # everyone's time is up
        self.sees_problems = self.is_organiser or self.has_closed or self._is_let_in()
        self.frozen = not self.is_organiser and contest.is_frozen(self.now)
        thawed = contest.thawed is not None and self.now >= contest.thawed
        # Verdicts of submissions received from this time on are hidden. It is set before the freeze too,
        # since the freeze may begin while a slow request is being answered.
        self.hidden_from = None if self.is_organiser or thawed else contest.freeze

    @classmethod
    def of(cls, visitor: Visitor, contest: Contest) -> "Viewer":
        return cls(contest, visitor.user, visitor=visitor)

    def _is_let_in(self) -> bool:
        if self.phase is Phase.BEFORE:
            return False
        if self.contest.window:
            return self.participation is not None and self.participation.own_start is not None
        return self.participation is not None or self.contest.entry == Contest.Entry.OPEN

    def as_public(self) -> "Viewer":
        """The public's view, but of the problems that this viewer sees. It is for what viewers share."""
        public = Viewer(self.contest, None, self.now)
        public.sees_problems = self.sees_problems
        return public

    @property
    def team_id(self) -> str | None:
        """Their id in the standings, if they are on the scoreboard."""
        if self.contest.is_archive:
            return self.user.username if self.user and not self.user.is_admin else None
        live = self.participation and not self.participation.is_virtual
        return self.participation.handle if self.participation and live else None

    @property
    def is_replaying(self) -> bool:
        """Whether they are in a virtual run."""
        return self.participation is not None and self.participation.is_virtual

    @property
    def may_withdraw(self) -> bool:
        """Whether they may take their entry back: only one that they made, before they saw a problem."""
        entry, contest = self.participation, self.contest
        is_by_choice = contest.public and contest.entry != Contest.Entry.LIST
        return entry is not None and entry.ranked and is_by_choice and not self.sees_problems

    def virtual_runs(self) -> QuerySet[Participation]:
        """Their own, the latest first."""
        if self.user is None:
            return Participation.objects.none()
        own = self.user.memberships.filter(contest=self.contest, is_virtual=True)
        return Participation.objects.filter(pk__in=own.values("participation")).order_by("-pk")

    @property
    def enters_by_acting(self) -> bool:
        """Whether a first submission or question would enter them in the contest."""
        if self.user is None or self.participation or self.is_organiser:
            return False
        return self.contest.enters_on_submission and self.phase is not Phase.ENDED

    def is_jury(self, problem_id: int) -> bool:
        """Whether they see everything of the problem here, including its secret tests."""
        return self.is_organiser or (self.contest.is_archive and self.visitor.may_edit(problem_id))

    # Problems.

    def tasks(self) -> QuerySet[Task]:
        if not self.sees_problems:
            return Task.objects.none()
        return self.contest.tasks.filter(self._known_tasks("")).select_related("version")

    def task(self, name: str) -> Task | None:
        """The task of this name, if the viewer may see it."""
        if self.contest.is_archive:
            return self.tasks().filter(name=name).first()
        task = row_where(Task, "contest_id = %s AND name = %s", self.contest.pk, name)
        if task is None or not self.sees_task(task):
            return None
        task.contest, task.version = self.contest, row_with_id(ProblemVersion, task.version_id)
        return task

    def sees_task(self, task: Task) -> bool:
        if self.contest.is_archive:
            return self.visitor.problems().filter(pk=task.problem_id).exists()
        return self.is_organiser or (task.visible and self.sees_problems)

    def _known_tasks(self, prefix: str) -> Q:
        if self.contest.is_archive:
            return self.visitor.problem_filter(f"{prefix}problem__")
        return Q() if self.is_organiser else Q(**{f"{prefix}visible": True})

    def is_locked(self, problem_id: int) -> bool:
        """Whether a contest, this one or another, forbids whatever could give the solution away."""
        return self.phase in (Phase.BEFORE, Phase.RUNNING) or bool(self.visitor.locks_on(problem_id))

    def _hides_hints(self, problem_id: int) -> bool:
        """Whether the editorial and the discussion must stay closed to them."""
        return self.is_locked(problem_id) or self.visitor.has_homework_on(problem_id)

    def may_submit_to(self, task: Task) -> bool:
        """Nobody may try a solution where it costs nothing, while another contest is using the problem."""
        if self.is_jury(task.problem_id) or (self.phase is Phase.RUNNING and not self.is_replaying):
            return True
        return self.visitor.locks_on(task.problem_id) <= {self.contest.pk}

    def trials_are_checked(self, problem_id: int) -> bool:
        """False during a contest, when a checked trial would tell the right answer for any input."""
        return self.is_jury(problem_id) or not self.is_locked(problem_id)

    def sees_editorial(self, task: Task) -> bool:
        if self.is_jury(task.problem_id):
            return True
        return not (self.frozen or self._hides_hints(task.problem_id))

    def discussion_is_open(self, task: Task) -> bool:
        return not self._hides_hints(task.problem_id)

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
