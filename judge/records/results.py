"""Converts judged records into standings."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import timedelta

from judge.model import Problem, SubmissionResult, Verdict
from judge.records.store import Record
from judge.standings.model import Contest, Rules, Standings, Submission, Task, Team
from judge.standings.ranking import rank


def judged_submission(
    id: str, team: str, task: str, time_ms: int | None, result: SubmissionResult
) -> Submission:
    groups = {group.name: group.score for group in result.groups}
    # Groups of different submissions may be combined only where the problem's score is their sum.
    adds_up = sum(groups.values()) == result.score and result.max_score == sum(
        group.max_score or 0 for group in result.groups
    )
    groups = groups if adds_up else {}
    return Submission(id, team, task, time_ms, result.verdict, result.score, groups, names_all_groups=True)


def rank_untimed(
    name: str, problems: Iterable[Problem], people: Iterable[str], records: Iterable[Record], language: str
) -> Standings:
    """Standings for work such as homework, where time does not matter. Each person's best record counts."""
    tasks = tuple(Task(each.name, each.name, each.title(language), each.root.max_score) for each in problems)
    teams = tuple(Team(who, who) for who in people)
    submissions = [judged_submission(each.id, each.who, each.problem, None, each.result) for each in records]
    return rank(Contest(name, tasks, teams, Rules.BEST), submissions)


def rank_records(
    name: str,
    records: Sequence[Record],
    *,
    rules: Rules = Rules.BEST,
    titles: Mapping[str, str] | None = None,
) -> Standings:
    """Standings whose clock starts at the first record. A cell's `submission` is the id of a record."""
    records = sorted(records, key=lambda record: record.when)
    # Each problem's maximum score comes from its latest record. A judge error may not have it.
    worth = {each.problem: each.result.max_score for each in records if each.result.verdict is not Verdict.JE}
    tasks = tuple(
        Task(problem, problem, (titles or {}).get(problem, ""), worth.get(problem))
        for problem in sorted({record.problem for record in records})
    )
    teams = tuple(Team(who, who) for who in sorted({record.who for record in records}))
    submissions = [
        judged_submission(
            each.id,
            each.who,
            each.problem,
            (each.when - records[0].when) // timedelta(milliseconds=1),
            each.result,
        )
        for each in records
        if not each.changed_rules
    ]
    return rank(Contest(name, tasks, teams, rules), submissions)
