from fractions import Fraction
from itertools import count

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from judge.model import Verdict
from judge.standings.model import Contest, Rules, Step, Submission, Task, Team
from judge.standings.ranking import rank

MINUTE = 60_000
TEAMS = tuple(Team(name, name) for name in "ABCD")
TASKS = (Task("p", "P", max_score=Fraction(100)), Task("q", "Q", max_score=Fraction(100)))
ICPC = Contest("test", TASKS, TEAMS, duration_ms=300 * MINUTE, freeze_ms=240 * MINUTE)
IOI = replace(ICPC, rules=Rules.IOI)
_ids = count()


def sent(team, task, minute, verdict, second=0):
    time_ms = minute * MINUTE + round(second * 1000)
    return Submission(str(next(_ids)), team, task, time_ms, verdict and Verdict(verdict))


def scored(team, task, minute, *scores):
    total = Fraction(sum(scores))
    groups = {str(index): Fraction(score) for index, score in enumerate(scores)}
    return replace(sent(team, task, minute, "AC" if total == 100 else "WA"), score=total, groups=groups)


def table(standings):
    return [(row.rank, row.team.id, row.solved, row.penalty_min) for row in standings.rows]


def cell(standings, team, column=0):
    return next(row for row in standings.rows if row.team.id == team).cells[column]


def test_minutes_are_floored_for_each_solve_and_the_earlier_last_solve_wins():
    solves = [
        sent("A", "p", 0, "AC", 59),
        sent("A", "q", 10, "AC", 59),
        sent("B", "p", 4, "AC"),
        sent("B", "q", 6, "AC"),
    ]
    assert table(rank(ICPC, solves))[:2] == [(1, "B", 2, 10), (2, "A", 2, 10)]


def test_a_rejudge_moves_the_penalty_and_the_first_solve():
    first, *rest = [
        sent("A", "p", 10, "TLE"),
        sent("A", "p", 20, "TLE"),
        sent("A", "p", 30, "AC"),
        sent("B", "p", 15, "AC"),
    ]
    before, after = rank(ICPC, [first, *rest]), rank(ICPC, [replace(first, verdict=Verdict.AC), *rest])
    assert (cell(before, "A").penalty_min, cell(after, "A").penalty_min) == (70, 10)
    assert [cell(before, team).first_to_solve for team in "AB"] == [False, True]
    assert [cell(after, team).first_to_solve for team in "AB"] == [True, False]


@pytest.mark.parametrize(
    ("verdict", "penalty", "attempts", "pending"),
    [
        *((verdict, 25, 2, 0) for verdict in ("WA", "TLE", "MLE", "OLE", "RTE")),
        ("CE", 5, 1, 0),
        ("JE", 5, 1, 1),
        (None, 5, 1, 1),
    ],
)
def test_what_an_earlier_submission_costs(verdict, penalty, attempts, pending):
    result = cell(rank(ICPC, [sent("A", "p", 1, verdict), sent("A", "p", 5, "AC")]), "A")
    assert (result.penalty_min, result.attempts, result.pending) == (penalty, attempts, pending)


def test_attempts_within_a_minute_go_by_exact_time_and_later_ones_change_nothing():
    solve = sent("A", "p", 7, "AC", 30)
    others = [sent("A", "p", 7, "WA", 30.001), sent("A", "p", 7, "WA", 29.999), sent("A", "p", 9, None)]
    result = cell(rank(ICPC, [solve, *others]), "A")
    assert (result.penalty_min, result.pending, result.submission) == (27, 0, solve.id)


def test_equal_teams_share_a_rank_in_alphabetical_order():
    contest = replace(ICPC, teams=(Team("A", "x"), Team("B", "Zed"), Team("C", "amy"), Team("D", "d")))
    solves = [sent("A", "p", 1, "AC"), sent("B", "p", 2, "AC", 1), sent("C", "p", 2, "AC", 50)]
    standings = rank(contest, [*solves, sent("D", "p", 1, "WA")])
    assert table(standings) == [(1, "A", 1, 1), (2, "C", 1, 2), (2, "B", 1, 2), (4, "D", 0, 0)]


def test_ties_are_listed_as_the_unicode_collation_algorithm_lists_them():
    names = [
        "_x",
        "~x",
        "😀",
        "1",
        "a b",
        "a_b",
        "a-b",
        "ab",
        "Ab",
        "Émile",
        "eve",
        "Łódź",
        "Øst",
        "Zed",
        "가나",
    ]
    teams = tuple(Team(str(id), name) for id, name in enumerate(reversed(names)))
    assert [row.team.name for row in rank(replace(ICPC, teams=teams), []).rows] == names


def test_a_penalty_from_the_judges_counts():
    contest = replace(ICPC, teams=(Team("A", "A", added_penalty_min=30), Team("B", "B")))
    standings = rank(contest, [sent("A", "p", 1, "AC"), sent("B", "p", 20, "AC")])
    assert table(standings) == [(1, "B", 1, 20), (2, "A", 1, 31)]


def test_the_edges_of_the_contest_and_of_the_freeze():
    edges = [
        sent("A", "p", 0, "AC", -0.001),
        sent("B", "p", 239, "AC", 59.999),
        sent("C", "p", 240, "AC"),
        sent("D", "p", 300, "AC"),
    ]
    full, frozen = rank(ICPC, edges), rank(ICPC, edges, frozen=True)
    assert [cell(full, team).solved for team in "ABCD"] == [False, True, True, False]
    assert [cell(frozen, team).solved for team in "ABCD"] == [False, True, False, False]
    assert [cell(frozen, team).pending for team in "ABCD"] == [0, 0, 1, 0]
    assert cell(frozen, "C").submission is None


@pytest.mark.parametrize(("minute", "is_first"), [(4, False), (6, True)])
def test_nobody_is_first_while_an_earlier_submission_is_unjudged(minute, is_first):
    standings = rank(ICPC, [sent("A", "p", 5, "AC"), sent("B", "p", minute, None)])
    assert cell(standings, "A").first_to_solve is is_first


def test_unlisted_teams_and_tasks_count_for_nothing():
    standings = rank(ICPC, [sent("jury", "p", 0, "AC"), sent("A", "z", 0, "AC"), sent("A", "p", 9, "AC")])
    assert table(standings)[0] == (1, "A", 1, 9)
    assert cell(standings, "A").first_to_solve


@pytest.mark.parametrize(("rules", "score", "solved"), [(Rules.IOI, 100, True), (Rules.BEST, 70, False)])
def test_best_of_each_group_or_best_submission(rules, score, solved):
    submissions = [scored("A", "p", 1, 30, 0), scored("A", "p", 2, 0, 70), scored("A", "p", 3, 0, 0)]
    row = rank(replace(ICPC, rules=rules), submissions).rows[0]
    assert (row.score, row.cells[0].solved, row.cells[0].submission) == (score, solved, submissions[1].id)
    assert row.history == (Step(MINUTE, 30), Step(2 * MINUTE, score))


def test_scores_are_exact_and_time_breaks_no_tie():
    third = Fraction(100, 3)
    thirds = [scored("A", "p", 9, *(third * (group == won) for group in range(3))) for won in range(3)]
    standings = rank(IOI, [*thirds, scored("B", "q", 1, 100), scored("C", "q", 1, third)])
    assert [(row["rank"], row["score"]) for row in standings.to_json()["rows"]] == [
        (1, 100),
        (1, 100),
        (3, 33.33),
        (4, 0),
    ]


def test_a_judge_error_scores_nothing_and_stays_pending():
    broken = replace(scored("A", "p", 1, 30, 0), verdict=Verdict.JE)
    result = cell(rank(IOI, [broken]), "A")
    assert (result.score, result.attempts, result.pending, result.submission) == (0, 0, 1, broken.id)


def test_the_summary():
    submissions = [
        sent("A", "p", 1, "WA"),
        sent("A", "p", 3, "AC"),
        sent("B", "p", 4, None),
        sent("C", "p", 5, "CE"),
    ]
    summary = rank(ICPC, submissions).summary[0]
    assert (summary.solved, summary.tried, summary.attempts, summary.pending) == (1, 2, 2, 1)
    assert (summary.first_solve_ms, summary.mean_score) == (3 * MINUTE, Fraction(1, 4))


# Few distinct times, so that ties and both edges come up often.
times = st.sampled_from([-1, 0, 59_999, MINUTE, 20 * MINUTE, 240 * MINUTE, 250 * MINUTE, 300 * MINUTE])
outcomes = st.tuples(
    st.sampled_from([None, *Verdict]), st.sampled_from([0, 15, 30]), st.sampled_from([0, 70])
)
contests = st.sampled_from([replace(ICPC, rules=rules) for rules in Rules])


def with_outcome(submission, outcome):
    verdict, *scores = outcome
    groups = dict(zip("xy", map(Fraction, (30, 70) if verdict is Verdict.AC else scores), strict=True))
    return replace(submission, verdict=verdict, score=sum(groups.values()), groups=groups)


logs = st.lists(st.tuples(st.sampled_from("ABCD"), st.sampled_from("pq"), times, outcomes), max_size=20).map(
    lambda rows: [with_outcome(Submission(str(id), *row[:3], None), row[3]) for id, row in enumerate(rows)]
)


@given(contests, logs, st.randoms(use_true_random=False), st.booleans())
def test_the_order_of_arrival_does_not_matter(contest, submissions, random, frozen):
    shuffled = random.sample(submissions, len(submissions))
    assert rank(contest, shuffled, frozen=frozen) == rank(contest, submissions, frozen=frozen)


@given(contests, logs, st.data())
def test_a_frozen_board_reveals_nothing(contest, submissions, data):
    other = [
        with_outcome(each, data.draw(outcomes)) if each.time_ms >= contest.freeze_ms else each
        for each in submissions
    ]
    assert rank(contest, other, frozen=True) == rank(contest, submissions, frozen=True)


@given(contests, logs)
def test_totals_and_ranks_agree_with_the_rules_as_written(contest, submissions):
    def merit(team):
        score = penalty = last = 0
        for task in "pq":
            own = [
                each
                for each in sorted(submissions, key=lambda each: each.time_ms)
                if (each.team, each.task) == (team, task)
                and 0 <= each.time_ms < contest.duration_ms
                and each.verdict not in (None, Verdict.JE)
            ]
            verdicts = [each.verdict for each in own]
            if contest.rules is Rules.IOI:
                score += sum(max((each.groups[group] for each in own), default=0) for group in "xy")
            elif contest.rules is Rules.BEST:
                score += max((each.score for each in own), default=0)
            elif "AC" in verdicts:
                at = verdicts.index("AC")
                minute = own[at].time_ms // MINUTE
                score, last = score + 1, max(last, minute)
                penalty += minute + 20 * (at - verdicts[:at].count("CE"))
        return -score, penalty, last

    for row in rank(contest, submissions).rows:
        assert (-row.score, row.penalty_min) == merit(row.team.id)[:2]
        assert row.rank == 1 + sum(merit(team) < merit(row.team.id) for team in "ABCD")
        assert (row.history[-1].score if row.history else 0) == row.score
