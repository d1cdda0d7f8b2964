"""A finished contest's standings change only when its manager confirms a preview."""

import shutil
from pathlib import Path

import pytest

from judge.config import load_config
from judge.contest_file import read_contest_file
from judge.errors import UsageError
from judge.server.apply_contest_file import open_contest
from judge.server.final_standings import Unconfirmed
from judge.server.models import Contest, Problem, Rejudge, User
from judge.server.problems.editing import add_problem
from tests.server.queue.sums import HACKABLE, LUCKY, SUM, WRONG
from tests.server.site.browsing import form_with

ORGANISE = "/contests/cup/organise"
STRICTER = HACKABLE | {"cases/2.in": "5 5\n", "cases/2.ans": "10\n"}


@pytest.fixture
def task(season):
    """ada solved it at minute 10 after a rejection, and bob at 40. cyd manages it. It is over."""
    task = season.contest("cup")
    task.contest.managers.add(season.users["cyd"])
    season.minute = 10
    season.send("ada", task, WRONG), season.send("ada", task, LUCKY)
    season.minute = 40
    season.send("bob", task)
    season.minute = 200
    return task


def entry_of(task, name):
    return f"{ORGANISE}/entrants/{task.contest.participations.get(handle=name).pk}"


@pytest.mark.parametrize(
    ("page", "field", "value"),
    [
        ("contest", "duration", "0:30"),
        ("contest", "penalty_min", 60),
        ("contest", "rules", "ioi"),
        ("contest", "freeze_duration", "1:30"),
        ("problems/sum", "visible", ""),
        ("entrant", "disqualified", "on"),
    ],
)
def test_a_change_waits_for_its_confirmation(season, task, page, field, value):
    path = entry_of(task, "ada") if page == "entrant" else f"{ORGANISE}/{page}"
    before, form = season.board("cup"), form_with("seen", season.text("cyd", path))
    preview = season.post("cyd", path, 409, **form | {field: value}).text
    season.post("cyd", path, 409, **form | {field: value, "confirmed": "yes"})
    assert season.board("cup") == before and "Nothing has been saved yet" in preview
    season.post("cyd", path, **form_with("confirmed", preview))
    assert season.board("cup") != before


def test_a_preview_that_is_out_of_date_confirms_nothing(season, task):
    path = f"{ORGANISE}/contest"
    form = form_with("seen", season.text("cyd", path))
    preview = season.post("cyd", path, 409, **form | {"penalty_min": 60}).text
    assert "30 → </span><strong>70" in preview
    other = season.post("olga", entry_of(task, "bob"), 409, extra_min=0, disqualified="on").text
    season.post("olga", entry_of(task, "bob"), **form_with("confirmed", other))
    season.post("cyd", path, 409, **form_with("confirmed", preview))
    season.post("cyd", path, **form | {"name": "A new name needs no preview"})


def test_nothing_else_moves_them(season, task):
    before = season.board("cup")
    second = season.contest("second", 200)
    season.send("cyd", second), season.send("bob", second, WRONG)
    User.objects.create(username="newcomer")
    add_problem(second.contest, season.package(files=STRICTER))
    season.post("olga", "/contests/second/organise/rejudges"), season.judge()
    season.post("olga", f"/contests/second/organise/rejudges/{Rejudge.objects.get().pk}", action="apply")
    season.post("cyd", f"{ORGANISE}/entrants", 409, users="newcomer")
    body = {"id": "cup", "start_time": season.at(900).isoformat()}
    assert season.client("cyd").patch("/api/contests/cup", body, "application/json").status_code == 403
    season.minute = 400
    season.send("ada", task)
    assert season.board("cup") == before
    season.post("cyd", f"{ORGANISE}/problems/sum", 400, label="A", ordinal=0, visible="on", version=2)


def test_a_version_can_be_pinned_and_taken_back(season, task):
    def rejudge():
        path = season.post("cyd", f"{ORGANISE}/rejudges").url
        season.judge()
        return path

    def pin(number):
        form = form_with("version", season.text("cyd", f"{ORGANISE}/problems/sum"))
        season.post("cyd", f"{ORGANISE}/problems/sum", **form | {"version": number})

    add_problem(season.archive, season.package(files=STRICTER))
    before, outdated = season.board("cup"), rejudge()
    pin(2)
    stricter = rejudge()
    assert season.board("cup") == before and "What would change" in season.text("cyd", stricter)
    season.post("cyd", stricter, action="apply")
    assert season.board("cup")["ada"][0] == 0 and "Applied" in season.text("cyd", stricter)

    assert "What would change" not in season.text("cyd", outdated)
    season.post("cyd", outdated, action="apply")
    assert season.board("cup")["ada"][0] == 0 and "Overtaken" in season.text("cyd", outdated)
    pin(1)
    season.post("cyd", rejudge(), action="apply")
    assert season.board("cup") == before and "Overtaken" in season.text("cyd", stricter)
    listed = season.text("cyd", f"{ORGANISE}/rejudges")
    assert (listed.count("Overtaken"), listed.count("Applied")) == (2, 1)


def test_a_file_for_next_week_does_not_rewrite_this_week(season, tmp_path):
    def add(start, more="", **options):
        text = f"name: Weekly\nstart: {season.at(start).isoformat()}\nduration: 1h\nproblems: [{package}]\n"
        (tmp_path / "contest.yaml").write_text(text + more)
        return open_contest(read_contest_file(tmp_path / "contest.yaml", load_config()), **options)

    package = season.package()
    season.minute = 10
    season.send("ada", add(0).tasks.get())
    season.minute = 200
    before = season.board("weekly")
    add(0, "description: Thanks.\n")
    with pytest.raises(
        Unconfirmed, match=r"ada: rank 1 \(1 solved, penalty 10\) -> rank 1 \(0 solved"
    ) as error:
        add(300)
    assert isinstance(error.value, UsageError)
    assert add(300, "id: weekly-2\n") == Contest.current() and season.board("weekly") == before
    assert add(300, token=error.value.preview.token).phase() == "before"


def test_a_rejudge_counts_nothing_twice_and_a_later_start_drops_earlier_solves(season, task):
    before, path = season.board("cup"), season.post("cyd", f"{ORGANISE}/rejudges").url
    season.judge(), season.post("cyd", path, action="apply")
    assert season.board("cup") == before and Problem.objects.get().solved_count == 2
    form = form_with("seen", season.text("cyd", f"{ORGANISE}/contest"))
    form["start"] = f"{season.at(20):%Y-%m-%dT%H:%M:%S}"
    preview = season.post("cyd", f"{ORGANISE}/contest", 409, **form).text
    season.post("cyd", f"{ORGANISE}/contest", **form_with("confirmed", preview))
    assert season.board("cup") == {"bob": (1, "0:20:00.000"), "ada": (0, "0:00:00.000")}
    assert Problem.objects.get().solved_count == 1


def test_another_problem_joins_only_after_a_preview(season, task, tmp_path):
    with Path(shutil.make_archive(tmp_path / "extra", "zip", season.package(files=STRICTER))).open(
        "rb"
    ) as file:
        season.post("cyd", f"{ORGANISE}/problems", package=file)
    path = f"{ORGANISE}/problems/extra"
    preview = season.post("cyd", path, 409, **form_with("seen", season.text("cyd", path)) | {"visible": "on"})
    assert season.status("ada", "/contests/cup/problems/extra") == 404
    season.post("cyd", path, **form_with("confirmed", preview.text))
    assert season.status("ada", "/contests/cup/problems/extra") == 200
    season.post("cyd", f"{ORGANISE}/problems", 409, existing=season.publish("easy", SUM).name)
