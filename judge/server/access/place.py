"""Where somebody stands in a contest, or in the archive: their role, their clock and their problems."""

from datetime import datetime
from typing import Self

from django.db import connection
from django.db.models import Q, QuerySet

from judge.server.access.visitor import Visitor
from judge.server.models import (
    Contest,
    Participation,
    Phase,
    ProblemVersion,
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


class Place:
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
    def of(cls, visitor: Visitor, contest: Contest) -> Self:
        return cls(contest, visitor.user, visitor=visitor)

    def _is_let_in(self) -> bool:
        if self.phase is Phase.BEFORE:
            return False
        if self.contest.window:
            return self.participation is not None and self.participation.own_start is not None
        return self.participation is not None or self.contest.entry == Contest.Entry.OPEN

    def as_public(self) -> Self:
        """The public's view, but of the problems that this viewer sees. It is for what viewers share."""
        public = type(self)(self.contest, None, self.now)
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
