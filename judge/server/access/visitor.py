"""What somebody may see of the site as a whole."""

from datetime import datetime
from functools import cached_property

from django.db.models import F, Q, QuerySet
from django.utils import timezone

from judge.server.access import inbox, rules
from judge.server.models import (
    Attempt,
    Contest,
    Homework,
    ListEntry,
    Manager,
    Participation,
    Phase,
    Problem,
    ProblemList,
    RatingChange,
    Role,
    Setter,
    Site,
    Submission,
    Tag,
    Task,
    User,
    window_of,
)
from judge.server.models.rows import has_row, row_where


class Visitor:
    """One user, or the public, at one moment. What is hidden from them must look as if it did not exist."""

    def __init__(self, user: User | None, now: datetime | None = None) -> None:
        self.user = user
        self.now = now or timezone.now()
        self.is_admin = user is not None and user.is_admin
        self._locks: dict[int, set[int]] = {}

    @cached_property
    def site(self) -> Site:
        return Site.current()

    @property
    def may_visit(self) -> bool:
        """False on a private site until they log in. Every page and API route checks this first."""
        return self.user is not None or not self.site.private

    @property
    def unread(self) -> str:
        """The number of unread entries in their inbox, as pages show it. It is empty if there are none."""
        count = inbox.unread_count(self.user, self.now) if self.user else 0
        return f"{inbox.MOST_COUNTED}+" if count > inbox.MOST_COUNTED else str(count or "")

    def contests(self) -> QuerySet[Contest]:
        """This includes the archive's row, and never the row that holds a homework's submissions."""
        if self.is_admin:
            return Contest.objects.filter(homework=None)
        known = Q(public=True)
        if self.user:
            entries = self.user.memberships.filter(is_virtual=False)
            for rows in (entries, Manager.objects.filter(user=self.user)):
                known |= Q(pk__in=rows.values("contest"))
        return Contest.objects.filter(known)

    def contest(self, slug: str | None) -> Contest | None:
        """The contest with this id, if they may know of it. Without an id, the featured one."""
        if slug is None:
            featured = Contest.current()
            return featured if self.sees(featured) else Contest.archive()
        found = row_where(Contest, "slug = %s", slug) if slug.isprintable() else None
        if found is None and Contest(slug=slug).is_archive:
            return Contest.archive()
        return found if found and self.sees(found) else None

    def sees(self, contest: Contest) -> bool:
        return contest.public or self.contests().filter(pk=contest.pk).exists()

    def manages(self, contest: Contest) -> bool:
        if self.user is None or self.is_admin:
            return self.is_admin
        return has_row(Manager, "contest_id = %s AND user_id = %s", contest.pk, self.user.pk)

    @property
    def may_upload_packages(self) -> bool:
        if self.user is None or self.is_admin:
            return self.is_admin
        return any(has_row(table, "user_id = %s", self.user.pk) for table in (Manager, Setter))

    def problem_filter(self, prefix: str = "") -> Q:
        """A filter for the problems that they see in the archive. `prefix` is the lookup to the problem."""
        if self.is_admin:
            return ~Q(**{f"{prefix}status": Problem.Status.COURSE})
        public = rules.is_public(self.now, prefix)
        return public | Q(**{f"{prefix}pk__in": self.own_problems}) if self.own_problems else public

    def problems(self) -> QuerySet[Problem]:
        return Problem.objects.filter(self.problem_filter())

    @cached_property
    def own_problems(self) -> set[int]:
        """The ids of the problems of which they are a setter."""
        return set(self.user.set_problems.values_list("pk", flat=True)) if self.user else set()

    def may_edit(self, problem_id: int) -> bool:
        return self.is_admin or problem_id in self.own_problems

    def submissions(self, *, by: User | None = None, of: int | None = None) -> QuerySet[Submission]:
        """The submissions to public problems, wherever they were made. `of` is a problem's id.

        Every one of their verdicts may be shown.
        """
        found = Submission.objects.all()
        if by:
            found = found.filter(user=by)
        if of:
            found = found.filter(problem=of)
        shown = Q(user__role=Role.CONTESTANT, user__is_active=True) & ~Q(participation__ranked=False)
        return found.alias(author=F("user") + 0).filter(  # adding 0 keeps SQLite off the index of users
            rules.is_in_the_open(),
            rules.is_public(self.now, "problem__"),
            shown | Q(author=self.user.pk) if self.user else shown,
        )

    def attempts(self) -> QuerySet[Attempt]:
        """Who has tried and solved which public problem."""
        return Attempt.objects.filter(rules.is_public(self.now, "problem__"))

    def rating_changes(self) -> QuerySet[RatingChange]:
        """A worker takes a while to drop those of a contest that has been hidden or frozen again."""
        return RatingChange.objects.filter(rules.is_over(self.now, "contest__"), contest__public=True)

    def own_attempts(self) -> QuerySet[Attempt]:
        return self.user.attempts.all() if self.user else Attempt.objects.none()

    def tags(self) -> QuerySet[Tag]:
        """Leaves out those of the problems that they are being timed on. Narrow it to `problems` too."""
        if not self._open_contests:
            return Tag.objects.all()
        timed = Task.objects.filter(contest__in=self._open_contests).exclude(problem__in=self.own_problems)
        return Tag.objects.exclude(problem__in=timed.values("problem"))

    def problem_lists(self) -> QuerySet[ProblemList]:
        public = Q(public=True, owner__is_active=True)
        return ProblemList.objects.filter(public | Q(owner=self.user) if self.user else public)

    def may_edit_list(self, problem_list: ProblemList) -> bool:
        return self.user is not None and (self.is_admin or problem_list.owner_id == self.user.pk)

    def list_entries(self) -> QuerySet[ListEntry]:
        """Those whose problems they see. Narrow it to `problem_lists` too."""
        return ListEntry.objects.filter(self.problem_filter("problem__"))

    @cached_property
    def _open_contests(self) -> set[int]:
        """The ids of the contests with a clock in which their own window is open."""
        if self.user is None:
            return set()
        may_be_open = Q(own_end__gt=self.now) | ~rules.has_closed(self.now, "contest__")
        own = Participation.objects.filter(may_be_open, members__user=self.user, contest__start__lte=self.now)
        return {
            each.contest_id
            for each in own.select_related("contest")
            if self.now in window_of(each.contest, each)
            and (not each.is_virtual or self.may_replay(each.contest))
        }

    def may_replay(self, contest: Contest) -> bool:
        """A virtual run ends if its contest is hidden from its runner, reopened or frozen again."""
        return contest.is_over(self.now) and self.sees(contest)

    def has_homework_on(self, problem_id: int) -> bool:
        if self.user is None:
            return False
        using = Homework.objects.filter(placed__task__problem=problem_id)
        return using.filter(rules.is_open_for(self.user, self.now)).exists()

    def locks_on(self, problem_id: int) -> set[int]:
        """The ids of the contests whose rules follow this problem, for this visitor, to every address.

        These are the running contests that use the problem, and those in which the visitor's own window is
        open, as in a virtual run. While there is one, nothing may give the problem's solution away.
        """
        if problem_id not in self._locks:
            timed = Contest.objects.filter(tasks__problem=problem_id, start__lte=self.now).in_bulk()
            locks = {pk for pk, each in timed.items() if each.phase(self.now) is Phase.RUNNING}
            if timed.keys() - locks:
                locks |= timed.keys() & self._open_contests
            self._locks[problem_id] = locks
        return self._locks[problem_id]
