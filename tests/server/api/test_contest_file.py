from datetime import UTC, datetime, timedelta

import pytest
from msgspec.structs import replace

from judge.config import load_config
from judge.contest_file import read_contest_file
from judge.contest_file.values import parse_length
from judge.errors import PackageError
from judge.server.apply_contest_file import is_bundled_practice, open_contest, practice_contest
from judge.server.models import Contest
from tests.conftest import write_files

CONFIG = load_config()
CLEAN = """\
name: Spring Cup
start_time: 2026-04-01T10:00:00+09:00
duration: 5:00:00
scoreboard_freeze_duration: 1:00:00
penalty_time: 20
problems: [sums, tree]
"""


@pytest.fixture
def read(tmp_path):
    for name in ("sums", "problems/tree"):
        write_files(tmp_path / name, {"1.in": "1 2\n", "1.ans": "3\n"})

    def read(text=CLEAN, *changes):
        for old, new in changes:
            assert old in text
            text = text.replace(old, new)
        (tmp_path / "contest.yaml").write_bytes(text.encode())
        return read_contest_file(tmp_path / "contest.yaml", CONFIG)

    return read


def test_a_clean_file(read, tmp_path):
    file = read()
    assert file.settings.start == datetime(2026, 4, 1, 1, tzinfo=UTC)
    assert (file.settings.duration, file.settings.freeze_duration) == (timedelta(hours=5), timedelta(hours=1))
    assert [each.path for each in file.problems] == [tmp_path / "sums", tmp_path / "problems/tree"]


@pytest.mark.parametrize(
    "change",
    [
        ("\n", "\r\n"),
        ("name:", "\ufeffName:"),
        ("start_time: 2026-04-01T10:00:00+09:00", "start-time: 1 April 2026 10:00 AM GMT+9"),
        ("duration: 5:00:00", "end: '2026-04-01 06:00Z'"),
        ("5:00:00", "5:00"),
        ("5:00:00", "4h 60 min"),
        ("scoreboard_freeze_duration: 1:00:00", "freeze: 1시간"),
        ("20\n", "0:20:00\nscoreboard_type: Pass-Fail\nbanner: []\nlanguages: []\ndescription:\n"),
        ("[sums, tree]", "\n- {id: sums, ordinal: 1, name: Sums}\n- path: problems/tree"),
        ("[sums, tree]", "\n- {ID: sums, Test-Data-Count: 1}\n- Path: problems/tree"),
    ],
)
def test_other_spellings_mean_the_same(read, change):
    assert read(CLEAN, change) == read()


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        (("5:00:00", "300"), ":3: duration: '300' is not a length of time"),
        (("5:00:00", "0"), ":3: duration: the contest must end after"),
        (("5:00:00", "0:30:00"), ":4: scoreboard_freeze_duration: it must be within"),
        (("duration: 5", "duraton: 5"), ":3: duraton: unknown key. Did you mean 'duration'?"),
        (("duration: 5:00:00\n", ""), ":2: start_time: a contest that starts needs a duration"),
        (
            ("2026-04-01T10:00:00+09:00", "01/04/2026 10:00"),
            ":2: start_time: '01/04/2026 10:00' may have the day",
        ),
        (("2026-04-01T10:00:00+09:00", "10:00"), ":2: start_time: '10:00' needs a date"),
        (("2026-04-01T10:00:00+09:00", "null"), ":2: start_time: give a date and time"),
        (("time: 20\n", "time: 20:00\n"), ":5: penalty_time: '20:00' may be h:mm or m:ss"),
        (("penalty_time: 20", "Freeze: 2h"), ":5: Freeze: this says the same as"),
        (("penalty_time: 20", "scoreboard-type: acm"), ":5: scoreboard-type: 'acm' is not one of icpc, ioi"),
        (("penalty_time: 20", "languages: [pyton]"), ":5: languages: unknown language 'pyton'. Did you mean"),
        (("penalty_time: 20", "id: a b"), ":5: id: 'a b' cannot be an id"),
        (("[sums, tree]", "\n- sums\n- lgo"), ":8: problems: there is no problem or folder named 'lgo'"),
        (("tree", "~nobody-here/x"), ":6: problems: there is no problem or folder named"),
        (("tree", "{id: tree, Lable: B}"), ":6: problems.Lable: unknown key. Did you mean 'label'?"),
        (("tree", "sums"), ":6: problems: 'sums' is listed twice"),
        (("name: Spring Cup", "name:"), ":1: name: the contest needs a name"),
        ((CLEAN, "- a list"), ":1: a contest file has keys"),
    ],
)
def test_a_fault_has_its_file_line_and_key(read, change, fault):
    with pytest.raises(PackageError) as raised:
        read(CLEAN, change)
    assert f"contest.yaml{fault}" in str(raised.value)


def test_lengths_of_time():
    minutes = [
        parse_length(text) / timedelta(minutes=1) for text in ("1,5 h", "1d", "90s", "1h30m", "100:00")
    ]
    assert minutes == [90, 1440, 1.5, 90, 6000]


def test_a_restart_applies_only_what_changed_in_the_file(db, read):
    first = open_contest(read())
    assert first.slug == "spring-cup"
    Contest.objects.filter(featured=True).update(duration=timedelta(hours=6))
    again = open_contest(
        read(CLEAN, ("time: 20\n", "time: 10\n"), ("Spring", "Sprung"), ("sums, tree", "tree"))
    )
    assert (again.pk, again.name, again.duration, again.penalty_min) == (
        first.pk,
        "Sprung Cup",
        timedelta(hours=6),
        10,
    )
    assert list(again.tasks.values_list("name", "label", "visible")) == [
        ("tree", "A", True),
        ("sums", "B", False),
    ]
    assert [each.problem.versions.count() for each in again.tasks.all()] == [1, 1]


def test_a_contest_that_starts_now_does_not_start_again(db, read):
    file = read(CLEAN, ("2026-04-01T10:00:00+09:00", "now"))
    assert open_contest(file).phase() == "running"
    Contest.objects.filter(featured=True).update(start=(earlier := datetime(2020, 1, 1, tzinfo=UTC)))
    assert open_contest(file).start == earlier


def test_a_later_start_freezes_again(db, read):
    Contest.objects.filter(featured=True).update(thawed=open_contest(read()).end)
    assert open_contest(read()).thawed
    assert open_contest(read(CLEAN, ("-04-", "-05-"))).thawed is None


def test_another_contest_leaves_the_last_one_stored(db, read):
    spring = open_contest(read())
    autumn = open_contest(read(CLEAN, ("Spring Cup", "2026 가을"), ("-04-", "-10-")))
    assert Contest.current() == autumn != spring and autumn.slug.startswith("2026-")
    assert open_contest(read()) == spring == Contest.current()


def test_practice_has_only_the_bundled_problems_and_no_clock(read, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "tree" not in [each.name for each in practice_contest().problems]
    assert (
        "logo" in [each.name for each in practice_contest().problems]
        and practice_contest().settings.duration is None
    )


def test_a_contest_named_practice_is_not_the_practice_site(db, read):
    site = open_contest(replace(practice_contest(), problems=()))
    rehearsal = open_contest(read(CLEAN, ("Spring Cup", "Practice")))
    assert rehearsal != site and rehearsal == open_contest(read(CLEAN, ("Spring Cup", "Practice")))
    taken_over = open_contest(read(f"{CLEAN}id: practice\n"))
    assert [is_bundled_practice(each) for each in (site, rehearsal, taken_over)] == [True, False, False]


def test_a_file_that_loses_its_duration_stops_the_clock(db, read):
    assert open_contest(read("name: Cup\nduration: 2h\n")).phase() == "running"
    assert open_contest(read("name: Cup\n")).phase() == "practice"


def test_a_new_start_in_the_file_has_an_end_though_the_site_had_none(db, read):
    open_contest(read())
    Contest.objects.filter(featured=True).update(start=None, duration=None, freeze_duration=None)
    assert open_contest(read()).start is None
    assert open_contest(read(CLEAN, ("-04-", "-05-"))).end == datetime(2026, 5, 1, 6, tzinfo=UTC)


def test_a_thaw_in_the_file_never_falls_inside_a_contest_extended_on_the_site(db, read):
    open_contest(read())
    Contest.objects.filter(featured=True).update(duration=timedelta(hours=6))
    contest = open_contest(read(CLEAN + "scoreboard_thaw_time: 2026-04-01 15:30 +09:00\n"))
    assert contest.is_frozen(contest.end - timedelta(seconds=1))


def test_a_file_that_fails_half_way_changes_nothing(db, read, monkeypatch):
    before = open_contest(read())
    monkeypatch.setattr("judge.server.apply_contest_file._arrange", lambda *arguments: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        open_contest(read(f"{CLEAN}id: another\n"))
    assert Contest.objects.get(slug=before.slug) == before == Contest.current()
    assert not Contest.objects.filter(slug="another").exists()
