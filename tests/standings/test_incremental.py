from fractions import Fraction

from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from judge.model import Verdict
from judge.standings.incremental import RunningStandings
from judge.standings.model import Contest, Rules, Submission, Task, Team
from judge.standings.ranking import rank

TASKS = (Task("a", "A", max_score=Fraction(3)), Task("b", "B", max_score=Fraction(3)))


@st.composite
def submissions(draw):
    """An id keeps its team, task and time, as it does when it is judged again."""
    number = draw(st.integers(0, 23))
    verdict = draw(st.sampled_from([None, Verdict.AC, Verdict.AC, Verdict.WA, Verdict.CE, Verdict.JE]))
    groups = {"x": Fraction(draw(st.integers(0, 3)), 3), "y": Fraction(draw(st.integers(0, 1)))}
    if verdict is Verdict.AC:
        groups = {"x": Fraction(1), "y": Fraction(2)}
    time_ms = (number * 7 % 11 - 1) * 50_000
    return Submission(
        str(number), "pqr"[number % 3], "ab"[number % 2], time_ms, verdict, sum(groups.values()), groups
    )


TEAMS = st.builds(Team, st.sampled_from("pqr"), st.sampled_from(["Ann", "Bo"]))
STEPS = st.lists(
    st.one_of(submissions(), submissions(), TEAMS, st.sampled_from("pqr")), min_size=10, max_size=40
)


@given(STEPS, st.sampled_from(Rules), st.booleans())
def test_every_step_gives_what_ranking_from_scratch_does(steps, rules, frozen):
    teams = {each: Team(each, each) for each in "pq"}
    contest = Contest("c", TASKS, tuple(teams.values()), rules, duration_ms=450_000, freeze_ms=300_000)
    running, known = RunningStandings(contest, frozen=frozen), {}
    for step in steps:
        if isinstance(step, Submission):
            known[step.id] = step
            running.set_submission(step)
        elif isinstance(step, Team):
            teams[step.id] = step
            running.set_team(step)
        else:
            teams.pop(step, None)
            running.remove_team(step)
        expected = rank(replace(contest, teams=tuple(teams.values())), known.values(), frozen=frozen)
        assert running.standings() == expected
