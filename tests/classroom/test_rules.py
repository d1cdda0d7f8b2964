from datetime import UTC, datetime, timedelta
from fractions import Fraction
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from judge.classroom.rules import Attempt, Counted, LateRule, Policy, Terms, grade_student

DUE = datetime(2025, 3, 10, 23, 59, tzinfo=UTC)
HOUR = timedelta(hours=1)
DAY = 24 * HOUR


def policy(points=None, counted=Counted.LAST, due=DUE, **late):
    rule = LateRule(percent=Fraction(10), **late)
    return Policy(points=points or {"sum": Fraction(100)}, due=due, late=rule, counted=counted)


def attempt(score, late_by=0 * HOUR, problem="sum"):
    known = None if score is None else Fraction(score)
    return Attempt(f"{problem} {score} {late_by}", problem, DUE + late_by, known, Fraction(100))


def score(rules, *attempts, **terms):
    return grade_student(rules, Terms(**terms), attempts).score


@pytest.mark.parametrize(
    ("raw", "late_by", "rule", "final"),
    [
        (90, 0 * HOUR, {}, 90),
        (90, timedelta(seconds=1), {}, 80),
        (90, DAY, {}, 80),
        (90, 25 * HOUR, {"floor_percent": 50}, 70),
        (60, 25 * HOUR, {"floor_percent": 50}, 50),
        (40, 25 * HOUR, {"floor_percent": 50}, 40),
        (15, 30 * DAY, {}, 0),
        (90, 2.5 * HOUR, {"period": HOUR}, 60),
        (90, HOUR, {"grace": HOUR}, 90),
        (90, 24.5 * HOUR, {"grace": HOUR}, 70),
        (90, HOUR, {"grace": HOUR, "cutoff": DUE}, 90),
        (90, 2 * HOUR, {"grace": HOUR, "cutoff": DUE}, 0),
        (90, 2 * DAY, {"cutoff": DUE + 2 * DAY}, 70),
        (90, 2 * DAY + HOUR, {"cutoff": DUE + 2 * DAY}, 0),
    ],
)
def test_the_late_rule(raw, late_by, rule, final):
    assert score(policy(**rule), attempt(raw, late_by)) == final


def test_lateness_is_real_time_when_the_clocks_change():
    due = datetime(2025, 3, 8, 23, 59, tzinfo=ZoneInfo("America/New_York"))
    sent = Attempt("a", "sum", due + 24.5 * HOUR, Fraction(100), Fraction(100))  # 23.5 hours later
    assert score(policy(due=due), sent) == 90


def test_an_extension_moves_the_deadline_and_the_cutoff():
    rules = policy(cutoff=DUE + DAY)
    assert score(rules, attempt(90, 3 * DAY), due=DUE + 3 * DAY) == 90
    assert score(rules, attempt(50), attempt(90, 3 * DAY)) == 50


def test_a_mark_of_lateness_costs_one_period_only_where_that_is_certain():
    marked = Attempt("a", "sum", None, Fraction(100), Fraction(100), marked_late=True)
    assert score(policy(), marked) == 90
    assert score(policy(grace=HOUR), marked) == score(policy(), marked, due=DUE + DAY) == 100
    assert (score(policy(cutoff=DUE), marked), score(policy(cutoff=DUE + HOUR), marked)) == (0, 90)
    assert score(policy(cutoff=DUE), marked, due=DUE + DAY) == 100


def test_the_best_attempt_has_the_largest_share_of_its_own_maximum():
    earlier_version = Attempt("a", "sum", DUE - HOUR, Fraction(40), Fraction(50))
    assert score(policy(counted=Counted.BEST), earlier_version, attempt(60)) == 80


def test_the_last_attempt_counts_unless_the_best_does():
    attempts = attempt(95, -HOUR), attempt(100, HOUR), attempt(30, 2 * HOUR)
    assert score(policy(), *attempts) == 20
    grade = grade_student(policy(counted=Counted.BEST), Terms(), attempts)
    assert (grade.score, grade.penalty, grade.parts[0].attempt) == (95, 0, attempts[0])


def test_weights_and_a_late_problem_beside_one_on_time():
    rules = policy({"sum": Fraction(30), "logo": Fraction(70)})
    assert score(rules, attempt(50, HOUR), attempt(100, HOUR, "logo")) == 75
    grade = grade_student(rules, Terms(), [attempt(10, HOUR), attempt(100, problem="logo")])
    assert (grade.raw, grade.penalty, grade.score, grade.periods_late) == (73, 3, 70, 1)


def test_raw_score_penalty_and_override_stay_apart():
    grade = grade_student(policy(), Terms(score=Fraction(85)), [attempt(70, HOUR)])
    assert (grade.raw, grade.penalty, grade.override, grade.score) == (70, 10, 85, 85)
    assert score(policy(), attempt(70, HOUR), marks={"sum": Fraction(75)}) == 75
    assert score(policy(), attempt(70), excused=True) is None


def test_a_judge_error_leaves_the_score_open_until_it_cannot_matter():
    best = policy(counted=Counted.BEST)
    assert score(policy(), attempt(50), attempt(None, HOUR)) is None
    assert score(best, attempt(None, -HOUR), attempt(50)) is None
    assert score(best, attempt(None, -HOUR), attempt(100)) == 100
    assert score(policy(), attempt(None, -HOUR), attempt(50)) == 50
    assert score(policy(), attempt(None), marks={"sum": Fraction(40)}) == 40


ATTEMPTS = st.builds(
    attempt, st.integers(0, 100), st.integers(-2, 99).map(lambda hours: hours * HOUR), st.sampled_from("ab")
)


@given(st.lists(ATTEMPTS, max_size=5), ATTEMPTS)
def test_another_attempt_never_lowers_a_score_when_the_best_counts(attempts, another):
    rules = policy({"a": Fraction(40), "b": Fraction(60)}, Counted.BEST, floor_percent=Fraction(20))
    grade = grade_student(rules, Terms(), [*attempts, another])
    assert 0 <= score(rules, *attempts) <= grade.score <= grade.raw <= 100
