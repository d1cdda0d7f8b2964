"""An account becomes an administrator, or ceases to be one."""

from judge.server.models import Problem, User
from tests.server.queue.sums import WRONG
from tests.server.site.browsing import form_with


def set_role(season, by, who, role, status=302):
    path = f"/organise/users/{who}"
    return season.post(by, path, status, **form_with("role", season.text(by, path)) | {"role": role})


def test_the_last_active_administrator_cannot_step_down(season):
    User.objects.create(username="gone", role="organiser", is_active=False)
    assert "Appoint another" in set_role(season, "olga", "olga", "contestant", 400).text
    set_role(season, "olga", "ada", "organiser")
    assert set_role(season, "olga", "olga", "contestant").url == "/users/olga"
    assert [season.status(who, "/organise/users") for who in ("ada", "olga")] == [200, 403]


def test_an_entrant_is_appointed_only_after_the_contest_whose_results_then_stay(season):
    season.send("ada", season.contest("cup"))
    assert "competes in Cup" in set_role(season, "olga", "ada", "organiser", 400).text
    season.minute = 100
    before = season.board("cup"), season.api(None, "cup/submissions")
    set_role(season, "olga", "ada", "organiser")
    assert (season.board("cup"), season.api(None, "cup/submissions")) == before


def test_the_archive_counts_an_account_only_while_it_is_a_contestant(season):
    def figures():
        return Problem.objects.values_list("tried_count", "solved_count").get(), season.board("practice")

    task = season.publish()
    season.send("ada", task), season.send("bob", task, WRONG), season.send("cyd", task)
    counts, board = figures()
    assert counts == (3, 2)
    for who in ("ada", "bob"):
        set_role(season, "olga", who, "organiser")
    assert figures() == ((1, 1), {"cyd": board["cyd"]})
    for who in ("ada", "bob"):
        set_role(season, "olga", who, "contestant")
    assert figures() == (counts, board)
