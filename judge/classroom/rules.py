"""Turns one student's attempts into a grade. Nothing here reads a file or a clock.

Every time has a time zone. A score of None is open: it is not known yet, and it is not a zero.
"""

from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, datetime, timedelta
from enum import StrEnum
from fractions import Fraction

from msgspec.structs import replace

from judge.model import Frozen

PERIODS = {"day": timedelta(days=1), "hour": timedelta(hours=1)}  # for which lateness can be charged
_ZERO = Fraction(0)
_ON_TIME = timedelta(0)
_EARLIEST = datetime.min.replace(tzinfo=UTC)


class Counted(StrEnum):
    LAST = "last"
    BEST = "best"


class LateRule(Frozen, kw_only=True):
    percent: Fraction = _ZERO  # of the maximum, for each period begun after the deadline
    period: timedelta = PERIODS["day"]
    grace: timedelta = _ON_TIME  # work that is no later than this is on time
    floor_percent: Fraction = _ZERO  # a penalty never takes a score below this share of the maximum
    cutoff: datetime | None = None  # later attempts are ignored

    def penalty(self, score: Fraction, maximum: Fraction, periods: int) -> Fraction:
        above_floor = max(_ZERO, score - maximum * self.floor_percent / 100)
        return min(maximum * self.percent * periods / 100, above_floor)


class Policy(Frozen, kw_only=True):
    """An assignment's rules, which are the same for the whole class."""

    points: Mapping[str, Fraction | None]  # what each problem is worth, in order; None: it has no maximum
    due: datetime | None = None
    late: LateRule = LateRule()
    counted: Counted = Counted.LAST

    @property
    def maximum(self) -> Fraction | None:
        return _sum(self.points.values())


class Terms(Frozen, kw_only=True):
    """What the teacher decided about one student."""

    due: datetime | None = None  # an extension
    score: Fraction | None = None  # replaces the total
    marks: Mapping[str, Fraction] = {}  # replace the points of single problems, with no late penalty
    excused: bool = False
    comment: str = ""


class Attempt(Frozen):
    id: str
    problem: str
    when: datetime | None = None
    score: Fraction | None = None
    max_score: Fraction | None = None  # the problem's own, from which `score` is scaled to its points
    marked_late: bool = False  # the platform calls it late, without giving the time


class Part(Frozen):
    """The result for one problem."""

    problem: str
    points: Fraction | None
    attempt: Attempt | None  # the one that counts
    raw: Fraction | None
    mark: Fraction | None = None  # the teacher's
    tries: int = 0  # the attempts that could have counted, up to the first with full marks

    @property
    def score(self) -> Fraction | None:
        return self.raw if self.mark is None else self.mark


class Grade(Frozen, kw_only=True):
    parts: tuple[Part, ...]
    maximum: Fraction | None
    raw: Fraction | None  # the sum of the parts, as judged
    penalty: Fraction = _ZERO
    periods_late: int = 0
    override: Fraction | None = None  # the total with the teacher's marks, if there are any
    excused: bool = False
    comment: str = ""

    @property
    def score(self) -> Fraction | None:
        """The final score. An excused student has none."""
        if self.excused:
            return None
        if self.override is not None:
            return self.override
        return None if self.raw is None else self.raw - self.penalty

    @property
    def is_adjusted(self) -> bool:
        """Whether there is more to tell than the raw score."""
        return bool(self.penalty or self.override is not None or self.excused or self.comment)


def periods_late(policy: Policy, terms: Terms, attempt: Attempt) -> int:
    """How many periods began between the student's deadline and the attempt."""
    due = terms.due or policy.due
    if attempt.when is None:
        # A mark of lateness proves one period, unless grace or an extension might cover it.
        return int(attempt.marked_late and not terms.due and not policy.late.grace)
    late_by = attempt.when.astimezone(UTC) - due.astimezone(UTC) if due else _ON_TIME
    return -(-late_by // policy.late.period) if late_by > policy.late.grace else 0


def cutoff_for(policy: Policy, terms: Terms) -> datetime | None:
    """Work that is on time always counts, so grace or an extension can move a student's cut-off."""
    cutoff, due = policy.late.cutoff, terms.due or policy.due
    return max(cutoff, due + policy.late.grace) if cutoff and due else cutoff


def is_past_cutoff(policy: Policy, terms: Terms, attempt: Attempt) -> bool:
    if (cutoff := cutoff_for(policy, terms)) is None:
        return False
    if attempt.when is None:  # a mark of lateness proves it only where no late work is taken
        return cutoff == policy.due and periods_late(policy, terms, attempt) > 0
    return attempt.when > cutoff


def awaits_deadline(policy: Policy, terms: Terms, now: datetime) -> bool:
    """Whether it is too early for a grade: the student still has time, and the teacher has not given one."""
    due = terms.due or policy.due
    is_given = terms.excused or terms.score is not None or terms.marks.keys() >= policy.points.keys()
    return due is not None and now <= due + policy.late.grace and not is_given


def eligible(policy: Policy, terms: Terms, attempts: Iterable[Attempt]) -> list[Attempt]:
    """The attempts that may count. Their scores play no part, so only these need to be judged."""
    allowed = [
        each for each in attempts if each.problem in policy.points and not is_past_cutoff(policy, terms, each)
    ]
    if policy.counted is Counted.BEST:
        return allowed
    last = {each.problem: each.when for each in sorted(allowed, key=lambda each: each.when or _EARLIEST)}
    return [each for each in allowed if each.when == last[each.problem]]


def grade_student(
    policy: Policy, terms: Terms, attempts: Iterable[Attempt], *, undecided: bool = False
) -> Grade:
    """`undecided` leaves the total open, as when some work may or may not be this student's."""
    counting = eligible(policy, terms, attempts)
    parts, penalty, periods = _settle(policy, terms, counting, {})
    raw = None if undecided else _sum(part.raw for part in parts)
    override = terms.score
    if override is None and terms.marks and not undecided:
        marked, still_lost, _ = _settle(policy, terms, counting, terms.marks)
        total = _sum(part.score for part in marked)
        override = None if total is None else total - still_lost
    return Grade(
        parts=tuple(replace(part, mark=terms.marks.get(part.problem)) for part in parts),
        maximum=policy.maximum,
        raw=raw,
        penalty=_ZERO if raw is None else penalty,
        periods_late=periods,
        override=override,
        excused=terms.excused,
        comment=terms.comment,
    )


def _settle(
    policy: Policy, terms: Terms, attempts: Sequence[Attempt], marks: Mapping[str, Fraction]
) -> tuple[list[Part], Fraction, int]:
    """Returns the parts, the penalty and the periods of lateness that are best for the student.

    For each lateness that occurs, this scores the work that had come in by then. So handing in one
    problem late never costs the points of a problem that was on time.
    """
    lateness = {each.id: periods_late(policy, terms, each) for each in attempts}

    def parts_by(periods: int, *, fill_in: bool = False) -> list[Part]:
        parts = []
        for problem, points in policy.points.items():
            own = [each for each in attempts if each.problem == problem]
            arrived = [each for each in own if lateness[each.id] <= periods] or (own if fill_in else [])
            best = max(arrived, key=_merit, default=None)
            tries = own.index(best) + 1 if best and _merit(best)[0] else len(own)
            parts.append(Part(problem, points, best, scaled(best, points), marks.get(problem), tries))
        return parts

    def total_by(periods: int) -> Fraction | None:
        total = _sum(part.score for part in parts_by(periods))
        if total is None:
            return None
        lost = policy.late.penalty(total, policy.maximum or total, periods)
        return total - lost

    totals = {periods: total_by(periods) for periods in sorted({0, *lateness.values()})}
    known = {periods: total for periods, total in totals.items() if total is not None}
    if len(known) < len(totals):
        return parts_by(max(totals)), _ZERO, max(totals)
    chosen = max(known, key=known.__getitem__)
    # Late work that gains nothing is still shown, with a penalty as large as its score.
    parts = parts_by(chosen, fill_in=True)
    periods = max((lateness[part.attempt.id] for part in parts if part.attempt), default=0)
    return parts, (_sum(part.score for part in parts) or _ZERO) - known[chosen], periods


def _merit(attempt: Attempt) -> tuple[bool, bool, Fraction]:
    """Whether it has full marks, whether it is open, and its share of its own maximum.

    So an open score beats a partial one, since it might turn out better.
    """
    is_open = attempt.score is None
    share = (attempt.score or _ZERO) / (attempt.max_score or 1)
    return not is_open and attempt.score == attempt.max_score, is_open, share


def scaled(attempt: Attempt | None, points: Fraction | None) -> Fraction | None:
    """Its score, out of the points that its problem has in the assignment."""
    if attempt is None:
        return _ZERO
    if attempt.score is None or points is None or not attempt.max_score:
        return attempt.score
    return attempt.score * points / attempt.max_score


def _sum(scores: Iterable[Fraction | None]) -> Fraction | None:
    total = _ZERO
    for score in scores:
        if score is None:
            return None
        total += score
    return total
