"""Reads a CSV log of submissions."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import datetime
from fractions import Fraction
from functools import lru_cache
from itertools import pairwise
from pathlib import Path

from msgspec.structs import replace

from judge.errors import UsageError, suggestion
from judge.model import Frozen, Verdict
from judge.naming import fold, natural_order, squeeze, tidy, usual_spellings
from judge.standings.logs.table import Line, Table, read_table
from judge.standings.logs.times import (
    Stopwatch,
    is_clock,
    is_moment,
    is_number,
    parse_clock_ms,
    parse_elapsed_ms,
    parse_number,
    unclear_points,
)
from judge.standings.logs.verdicts import TYPED_AS_PENDING, TYPED_VERDICTS
from judge.standings.model import Contest, Rules, Submission, Task, Team

USUAL_MAX_SCORE = Fraction(100)
_AFTER_ROUNDING = Fraction(99, 100)  # rounded cells can leave a score this far below the sum of its groups
_FAULTS_SHOWN = 20


class Log(Frozen):
    contest: Contest
    submissions: list[Submission]
    files: dict[str, tuple[int, str]] = {}  # by submission id: its line, and the file to judge
    warnings: tuple[str, ...] = ()


def read_log(name: str, content: bytes, start: datetime | None = None) -> Log:
    """`start` is the start of the contest, for a log that gives dates or times of day."""
    table = read_table(name, content)
    if not table.lines:
        raise UsageError(f"{name}: there are no submissions below the header")
    reader = _LineReader(name, table, start)
    submissions, faults = [], _unclear_numbers(name, table.lines)
    for line in table.lines:
        try:
            submissions.append(reader.submission(line))
        except ValueError as error:
            faults.append(f"{name}:{line.number}: {error}")
    refuse(faults)
    if _is_newest_first(submissions):  # ids settle the order of submissions with the same time
        submissions = [replace(each, id=str(id)) for id, each in enumerate(reversed(submissions))][::-1]
    files = {
        each.id: (line.number, line.file)
        for line, each in zip(table.lines, submissions, strict=True)
        if line.file and each.verdict is None and each.score is None
    }
    is_scored = any(submission.score is not None for submission in submissions)
    worth = _worth(submissions, reader.max_scores) if is_scored else {}
    tasks = tuple(
        Task(id, id, "", worth.get(id)) for id in sorted(set(reader.tasks.values()), key=natural_order)
    )
    teams = tuple(Team(id, reader.names.get(id, id)) for id in sorted(set(reader.teams.values())))
    contest = Contest(Path(name).stem, tasks, teams, Rules.IOI if is_scored else Rules.ICPC)
    if is_scored:
        submissions = [_with_verdict(each, worth.get(each.task)) for each in submissions]
    return Log(contest, submissions, files, reader.warnings())


def refuse(faults: Sequence[str]) -> None:
    """Raises one UsageError that lists the faults, if there are any."""
    if len(faults) > _FAULTS_SHOWN:
        faults = [*faults[:_FAULTS_SHOWN], f"and {len(faults) - _FAULTS_SHOWN} more"]
    if faults:
        raise UsageError("\n".join(faults))


class _LineReader:
    def __init__(self, name: str, table: Table, start: datetime | None) -> None:
        self.teams = usual_spellings(line.team for line in table.lines)
        self.tasks = usual_spellings((line.problem for line in table.lines), squeeze)
        self.names: dict[str, str] = {}
        self.max_scores: dict[str, Fraction] = {}
        self._name = name
        self._table = table
        self._assumed_minutes = False
        self._stopwatch = None
        if start and "time" in table.columns:
            try:
                self._stopwatch = Stopwatch(start, {_time_text(line) for line in table.lines})
            except ValueError as error:
                raise UsageError(f"{name}: {error}") from error

    def submission(self, line: Line) -> Submission:
        if not line.team or not line.problem:
            raise ValueError(
                f"the {'problem' if line.team else 'team'} is missing; fill it in, or remove the row"
            )
        id, team, task = str(line.number), self.teams[line.team], self.tasks[line.problem]
        if line.name:
            self.names[team] = tidy(line.name)
        if line.max_score:
            self.max_scores[task] = _score(line.max_score)
        groups = {group: _score(text) for group, text in line.groups.items()} if line.groups else {}
        score = _score(line.score) if line.score else sum(groups.values(), Fraction(0)) if groups else None
        if groups and score is not None and score < sum(groups.values()) * _AFTER_ROUNDING:
            groups = {}  # points were deducted, and scoring by groups would give them back
        verdict = _verdict(line.verdict)
        if line.verdict and verdict is None:  # pending, whatever it has scored so far
            score, groups = None, {}
        time_ms = self._time_ms(_time_text(line)) if "time" in self._table.columns else None
        return Submission(id, team, task, time_ms, verdict, score, groups)

    def _time_ms(self, text: str) -> int:
        if not text:
            raise ValueError("the time is missing")
        if self._stopwatch:
            return self._stopwatch.elapsed_ms(text)
        if is_clock(text):
            return parse_clock_ms(text)
        if is_moment(text):
            raise ValueError(
                f"'{text}' is a date or a time of day; say when the contest began: --start '2026-04-01 10:00'"
            )
        unit = self._table.time_unit
        self._assumed_minutes |= unit is None and is_number(text)
        return parse_elapsed_ms(text, unit)

    def warnings(self) -> tuple[str, ...]:
        warnings = [
            f"{self._name}: '{spelling}' is taken to be '{usual}'"
            for spelling, usual in self.teams.items()
            if tidy(spelling) != usual
        ]
        alike = usual_spellings(self.teams.values(), lambda team: re.sub(r"\W", "", fold(team)) or team)
        warnings += [
            f"{self._name}: '{team}' and '{usual}' are taken to be different teams"
            for team, usual in alike.items()
            if team != usual
        ]
        if self._assumed_minutes:
            warnings.append(
                f"{self._name}: times are read as minutes; "
                "head the column 'minutes' or 'seconds' to say which they are"
            )
        if "time" not in self._table.columns:
            warnings.append(f"{self._name}: there is no column 'time', so the rows are taken to be in order")
        return tuple(warnings)


def _unclear_numbers(name: str, lines: Sequence[Line]) -> list[str]:
    def numbers(line: Line) -> tuple[str, ...]:
        return line.time, line.score, line.max_score, *line.groups.values()

    unclear = unclear_points({text for line in lines for text in numbers(line)})
    return [
        f"{name}:{line.number}: '{text}' may be {text.replace('.', '')}, as other numbers here have a "
        "decimal comma; write it with no point"
        for line in (lines if unclear else ())
        for text in numbers(line)
        if text in unclear
    ]


def _is_newest_first(submissions: Sequence[Submission]) -> bool:
    times_ms = [each.time_ms or 0 for each in submissions]
    return times_ms[0] > times_ms[-1] and all(above >= below for above, below in pairwise(times_ms))


def _time_text(line: Line) -> str:
    day, time = line.date, line.time
    return f"{day} {time}" if day and time and not is_number(time) else time


@lru_cache(maxsize=1024)
def _score(text: str) -> Fraction:
    score = parse_number(text)
    if score < 0:
        raise ValueError(f"a score cannot be negative, and this is {text}")
    return score


@lru_cache(maxsize=1024)
def _verdict(text: str) -> Verdict | None:
    word = squeeze(text).strip("?!.")
    if word in TYPED_VERDICTS or word in TYPED_AS_PENDING:
        return TYPED_VERDICTS.get(word)
    for name in ("wronganswer", "timelimitexceeded", "memorylimitexceeded", "runtimeerror"):
        if word.startswith(f"{name}ontest"):
            return TYPED_VERDICTS[name]
    hint = (
        suggestion(text.upper(), list(Verdict))
        or f" Use one of {', '.join(Verdict)}, or none if it is pending."
    )
    raise ValueError(f"unknown verdict '{text}'.{hint}")


def _worth(submissions: Sequence[Submission], stated: Mapping[str, Fraction]) -> dict[str, Fraction | None]:
    """Finds each problem's full marks, where the log does not state them.

    They are the score of an accepted submission, or else 100. Neither is used if a submission, or the best
    groups of several, would score more.
    """
    by_task = defaultdict(list)
    for submission in submissions:
        by_task[submission.task].append(submission)
    worth: dict[str, Fraction | None] = {}
    for task, own in by_task.items():
        best = max(each.score or Fraction(0) for each in own)
        groups = {group for each in own for group in each.groups}
        combined = sum(max(each.groups.get(group, 0) for each in own) for group in groups)
        least = max(best, combined * _AFTER_ROUNDING)
        if best and any(each.verdict is Verdict.AC and each.score == least for each in own):
            worth[task] = best
        else:
            worth[task] = USUAL_MAX_SCORE if least <= USUAL_MAX_SCORE else None
    return worth | dict(stated)


def _with_verdict(submission: Submission, max_score: Fraction | None) -> Submission:
    """A score without a verdict is accepted if it is full marks."""
    if submission.verdict is not None or submission.score is None:
        return submission
    is_full = max_score is not None and submission.score >= max_score
    return replace(submission, verdict=Verdict.AC if is_full else Verdict.WA)
