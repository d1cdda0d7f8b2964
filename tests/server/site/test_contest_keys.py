"""The keys of a contest file that concern entry, people and the site's own problems."""

from datetime import timedelta

import pytest

from judge.config import load_config
from judge.contest_file import read_contest_file
from judge.errors import PackageError, UsageError
from judge.server.apply_contest_file import open_contest
from judge.server.models import Contest, Problem, User
from judge.server.problems.editing import package_of
from tests.conftest import write_files


@pytest.fixture
def read(tmp_path):
    def read(text, for_site=True):
        (tmp_path / "contest.yaml").write_text(f"name: Cup\nduration: 5h\n{text}\n")
        return read_contest_file(tmp_path / "contest.yaml", load_config(), for_site=for_site)

    return read


def test_the_settings_are_applied(season, read):
    contest = open_contest(read("code: 0042\nwindow: 90 min\nrated: Yes\nmanagers: ada, Bob"))
    assert (contest.entry, contest.entry_code, contest.rated) == ("code", "0042", True)
    assert contest.window == timedelta(minutes=90) and contest.managers.count() == 2
    contest = open_contest(read("Team-Size: 3\npublic: no\nmanagers: [bob]"))
    assert (contest.entry, contest.team_size, contest.public, contest.window) == ("open", 3, False, None)
    assert contest.managers.get().username == "bob"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("entry: code", "go together"),
        ("entry: open\ncode: x", "go together"),
        ("entry: invite", "not one of open, code, list"),
        ("window: 6h", "within the contest's duration"),
        ("team_size: three", "from 1 to 20"),
        ("rated: yes\nteam_size: 2", "has no teams"),
        ("entrants: [{name: Pair, members: [ada, bob]}]", "team_size"),
        ("team_size: 2\nentrants: [{members: [ada, bob]}]", "needs a name"),
        ("entrants: [ada, Ada]", "listed already"),
        ("entrants: ada\nmanagers: ada", "listed already"),
        ("problems: [{site: sum, path: sum}]", "either"),
    ],
)
def test_a_slip_is_named(read, text, cause):
    with pytest.raises(PackageError, match=f"contest.yaml.*{cause}"):
        read(text)


def test_entrants_follow_the_file_and_a_missing_account_is_tried_again(season, read):
    def entered(entrants):
        warnings.clear()
        contest = open_contest(read(f"team_size: 2\nentrants: [{entrants}]"), warn=warnings.append)
        assert contest.entry == "list"
        return sorted(contest.participations.values_list("name", flat=True))

    warnings, pair = [], "{name: Pair, members: [bob, dan]}"
    assert entered(f"ada, {pair}") == ["ada"] and "no account named dan" in warnings[0]
    User.objects.create(username="dan")
    assert entered(f"ada, {pair}") == entered(f"ada, {pair}") == ["Pair", "ada"] and not warnings
    assert entered("{name: Pair, members: [ada, dan]}, cyd") == ["Pair", "cyd"] and not warnings
    assert season.users["ada"].memberships.get().participation.name == "Pair"


def test_a_problem_of_the_site_is_named_or_numbered(season, read):
    problem = season.publish().problem
    with pytest.raises(UsageError, match=r"no problem 'summ'.*'sum'"):
        open_contest(read("problems: [{site: summ}]"))
    assert not Contest.objects.filter(slug="cup").exists()
    for site in ("sum", problem.number):
        task = open_contest(read(f"problems: [{{site: {site}, id: first, label: X}}]")).tasks.get()
        assert (task.problem, task.name, task.label) == (problem, "first", "X")
    with pytest.raises(PackageError, match="needs the package's `path`"):
        read("problems: [{site: sum}]", for_site=False)
    Problem.objects.update(status="course")
    with pytest.raises(UsageError, match="no problem"):
        open_contest(read(f"id: other\nproblems: [{{site: {problem.number}}}]"))


@pytest.mark.parametrize(
    "files",
    [
        {"data/secret/1.in": "1\n", "data/secret/1.ans": "", "submissions/accepted/a.py": ""},
        {"init.yml": "test_cases: [{in: 1.in}]", "1.in": "1\n"},
    ],
)
def test_the_listed_time_limit_applies_to_a_package_that_states_none(season, read, tmp_path, files):
    write_files(tmp_path / "open", files)
    open_contest(read("problems: [open]"))
    for contest, time_s in (("a", 2), ("a", 7), ("b", 3)):
        listed = f"id: {contest}\nproblems: [{{path: open, time_limit: {time_s}}}]"
        package = package_of(open_contest(read(listed)).tasks.get())
        assert (package.limits.time_s, package.time_rule) == (time_s, None)
    assert Contest.objects.get(slug="a").tasks.get().version.time_limit_s == 7
    assert Problem.objects.count() == 1
