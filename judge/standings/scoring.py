"""Scores one team's submissions to one problem."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cache, partial
from itertools import accumulate
from math import lcm

from judge.model import Verdict
from judge.standings.model import MINUTE_MS, Cell, Contest, Rules, Step, Submission, Task

UNSETTLED = frozenset({None, Verdict.JE})
_AC, _CE = Verdict.AC, Verdict.CE  # looking up an enum's member is slow

# Each rise in a team's score: its time in milliseconds, and its size in the Scorer's units.
Gains = list[tuple[int, int]]


class Scorer:
    """Counts scores in integer units of 1/N point, where N is the common denominator of all the scores.

    This is as exact as using fractions, and far faster.
    """

    def __init__(self, contest: Contest, submissions: Sequence[Submission]) -> None:
        self._penalty_min = contest.penalty_min
        self._pass_fail = contest.rules is Rules.ICPC
        self._by_group = contest.rules is Rules.IOI
        denominators = {task.max_score.denominator for task in contest.tasks if task.max_score}
        if not self._pass_fail:
            denominators |= {each.score.denominator for each in submissions if each.score is not None}
        if self._by_group:
            denominators |= {score.denominator for each in submissions for score in each.groups.values()}
        self._point = lcm(*denominators)  # the units in one point
        self._score = cache(partial(Fraction, denominator=self._point))

    def cell(self, task: Task, history: Sequence[Submission], gains: Gains) -> Cell:
        """Scores a team's submissions to a task, given in order of time.

        Adds each rise in score to `gains`.
        """
        return (
            self._pass_fail_cell(history, gains)
            if self._pass_fail
            else self._scored_cell(task, history, gains)
        )

    def history(self, gains: Gains) -> tuple[Step, ...]:
        gains = sorted(gains)
        totals = map(self._score, accumulate([units for _, units in gains]))
        return tuple(map(Step, [time_ms for time_ms, _ in gains], totals))

    def _units(self, score: Fraction) -> int:
        numerator, denominator = score.as_integer_ratio()
        return numerator * self._point // denominator

    def _pass_fail_cell(self, history: Sequence[Submission], gains: Gains) -> Cell:
        rejections = pending = 0
        for submission in history:
            verdict = submission.verdict
            if verdict in UNSETTLED:
                pending += 1
            elif verdict is _AC:
                time_ms = submission.time_ms
                if time_ms is not None:
                    gains.append((time_ms, self._point))
                return Cell(
                    solved=True,
                    score=self._score(self._point),
                    attempts=rejections + 1,
                    pending=pending,
                    time_ms=time_ms,
                    penalty_min=(time_ms or 0) // MINUTE_MS + rejections * self._penalty_min,
                    submission=submission.id,
                    verdict=verdict,
                )
            elif submission.penalised or (submission.penalised is None and verdict is not _CE):
                rejections += 1
        shown, verdict = _last_judged(history)
        return Cell(attempts=rejections, pending=pending, submission=shown, verdict=verdict)

    def _scored_cell(self, task: Task, history: Sequence[Submission], gains: Gains) -> Cell:
        full = None if task.max_score is None else self._units(task.max_score)
        score = best_score = groups_total = attempts = pending = 0
        best: Submission | None = None
        best_of_group: dict[str, int] = {}
        layouts: set[tuple[str, ...]] = set()
        time_ms = None
        solved = False
        for submission in history:
            if submission.verdict in UNSETTLED:
                pending += not solved
                continue
            attempts += not solved
            accepted = submission.verdict is _AC
            if submission.score is not None:
                own = self._units(submission.score)
            else:
                own = accepted * (self._point if full is None else full)
            if own > best_score or (accepted and not solved and own == best_score):
                best, best_score = submission, own
            if self._by_group and own and groups_total != full:
                groups_total = self._raise_groups(best_of_group, layouts, submission)
                if full is not None and groups_total > full:  # the problem's groups have been changed
                    groups_total = full
            if best_score > score or groups_total > score:
                gain, time_ms = max(best_score, groups_total) - score, submission.time_ms
                score += gain
                if time_ms is not None:
                    gains.append((time_ms, gain))
            if not solved and (score >= full if full else accepted):
                solved, time_ms = True, submission.time_ms
        shown, verdict = (best.id, best.verdict) if best else _last_judged(history)
        return Cell(solved, self._score(score), attempts, pending, time_ms, submission=shown, verdict=verdict)

    def _raise_groups(
        self, best_of_group: dict[str, int], layouts: set[tuple[str, ...]], submission: Submission
    ) -> int:
        """Keeps the best score of each group, and returns their sum.

        `layouts` holds the groups' names in each version of the problem. Only groups that were in one
        version together are added up, so that a renamed group counts once.
        """
        for name, score in submission.groups.items():
            units = self._units(score)
            if units > best_of_group.get(name, 0):
                best_of_group[name] = units
        if submission.names_all_groups and submission.groups:
            layouts.add(tuple(submission.groups))
        if len(layouts) < 2:
            return sum(best_of_group.values())
        return max(sum(best_of_group.get(name, 0) for name in layout) for layout in layouts)


def _last_judged(history: Sequence[Submission]) -> tuple[str | None, Verdict | None]:
    for submission in reversed(history):
        if submission.verdict is not None:
            return submission.id, submission.verdict
    return None, None
